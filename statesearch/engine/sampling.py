"""Finds some of a space's moves in Python, to test a claim or compiled code on."""

import math
import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from statesearch.engine.contract import checked_moves
from statesearch.engine.loops import Space
from statesearch.problem import Cost

_SECONDS = 0.25  # slow hooks get a smaller sample
_STEPS_IN_A_WALK = 100


class Move(NamedTuple):
    state: Any
    action: Any
    child: Any
    cost: Cost


MovesFrom: TypeAlias = Callable[[Any], list[Move]]


def moves_in(space: Space) -> MovesFrom:
    """A function that lists a state's moves, and remembers those that it listed last."""
    return lru_cache(maxsize=4096)(partial(_possible_moves, space))


def _possible_moves(space: Space, state: object) -> list[Move]:
    return [Move(state, *move) for move in checked_moves(space, state) if move[2] != math.inf]


def sample_moves(space: Space, count: int, seconds: float = _SECONDS) -> Iterator[Move]:
    """Half are the nearest to the starts, and the rest lie on random walks. None leaves a goal."""
    deadline, listed = perf_counter() + seconds, moves_in(space)

    def moves_from(state: object) -> list[Move]:
        return [] if space.is_goal and space.is_goal(state) else listed(state)

    starts = list(space.starts[:count])
    near = islice(_breadth_first(moves_from, starts), count // 2)
    for part in near, _on_walks(moves_from, starts, count // 2):
        for move in part:
            yield move
            if perf_counter() > deadline:
                return


def _breadth_first(moves_from: MovesFrom, starts: list[Any]) -> Iterator[Move]:
    seen, waiting = set(starts), deque(starts)
    while waiting:
        for move in moves_from(waiting.popleft()):
            yield move
            if move.child not in seen:
                seen.add(move.child)
                waiting.append(move.child)


def _on_walks(moves_from: MovesFrom, starts: list[Any], steps: int) -> Iterator[Move]:
    rng = random.Random(0)
    moves: list[Move] = []
    for step in range(steps if starts else 0):
        if not moves or step % _STEPS_IN_A_WALK == 0:
            moves = moves_from(rng.choice(starts))
        if moves:
            yield (move := rng.choice(moves))
            moves = moves_from(move.child)


def sample_states(space: Space, count: int, seconds: float) -> list[Any]:
    """The first start, and the ends of some moves. If a hook raises, the sample ends there."""
    states = [space.starts[0]]
    with suppress(Exception):  # a search that gets so far will report it
        for move in sample_moves(space, count, seconds):
            states.append(move.child)
    return states
