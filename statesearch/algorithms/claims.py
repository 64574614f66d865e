"""Tries what optional hooks claim, on a sample of moves, before a search relies on them.

`check_heuristic` makes the same tests on every state.
"""

import math
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from statesearch.algorithms.starts import SIGNS_OF_A_STRANGER
from statesearch.engine.contract import checked_moves
from statesearch.engine.loops import Space
from statesearch.problem import Cost, state_label

_SECONDS = 0.25  # slow hooks get a smaller sample
_STEPS_IN_A_WALK = 100
ROUNDING = 1e-9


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


def is_same_cost(one: Cost, other: Cost) -> bool:
    are_floats = isinstance(one, float) or isinstance(other, float)
    return math.isclose(one, other, rel_tol=ROUNDING) if are_floats else bool(one == other)


def first_unmatched(moves: Iterable[Move], other_way: MovesFrom) -> Move | None:
    """The first of these that the other function does not list in reverse, at the same cost."""
    for move in moves:
        if not any(
            back.child == move.state and is_same_cost(back.cost, move.cost) for back in other_way(move.child)
        ):
            return move
    return None


def move_in_words(problem: object, move: Move) -> str:
    ends = state_label(problem, move.state), state_label(problem, move.child)
    return f"the move {move.action!r} from {ends[0]} to {ends[1]}"


def not_reversible(problem: object, move: Move) -> str:
    return (
        f"reversible is True, but no move undoes {move_in_words(problem, move)} at its cost of {move.cost}; "
        "write predecessors(state) in its place"
    )


def asymmetry(problem: Any, canonical: Callable[[Any], Any], moves_from: MovesFrom, state: object) -> str:
    """How a state differs from its canonical one; empty if it does not."""
    twin, label = canonical(state), partial(state_label, problem)
    try:
        hash(twin)
        is_fixed, ends_here = canonical(twin) == twin, bool(problem.is_goal(twin))
        if is_fixed and twin == state:
            return ""
        theirs = {} if ends_here else _cheapest_by_class(canonical, moves_from(twin))
    except SIGNS_OF_A_STRANGER as error:
        return f"canonical must give a state, but the hooks fail on {twin!r:.80}: {error!r}"
    if not is_fixed:
        difference = f"{label(canonical(twin))} for that"
    elif ends_here != bool(problem.is_goal(state)):
        difference = "only one of them is a goal"
    else:
        mine = {} if ends_here else _cheapest_by_class(canonical, moves_from(state))
        move = _only_in(mine, theirs, twin) or _only_in(theirs, mine, twin)
        if move is None:
            return ""
        difference = f"only one of them has a move like {move_in_words(problem, move)} at cost {move.cost}"
    return f"canonical gives {label(twin)} for {label(state)}, but {difference}"


def _cheapest_by_class(canonical: Callable[[Any], Any], moves: list[Move]) -> dict[Any, Move]:
    dearest_first = sorted(moves, key=lambda move: move.cost, reverse=True)
    return {canonical(move.child): move for move in dearest_first}


def _only_in(these: dict[Any, Move], those: dict[Any, Move], own_class: object) -> Move | None:
    """A move within a state's own class leads nowhere new, and so does not count."""
    for child, move in these.items():
        if child != own_class and not (child in those and is_same_cost(those[child].cost, move.cost)):
            return move
    return None
