"""Depth-first search to a limit on steps, once or deeper and deeper: IDA* where each move costs 1."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.playing import played
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import Path, Space, Stop
from statesearch.errors import ProblemError

# For so many expansions it tries every path. Then it remembers states, or a map would take for ever.
_AS_IN_A_TEXTBOOK = 10_000


@frozen
class IterativeDeepening(Algorithm):
    """Finds a solution with the fewest steps, whatever they cost, in bounded memory."""

    informed = False

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        return search_to_depths(count(), space, driver)

    def __str__(self) -> str:
        return "iddfs"


@frozen(eq=False)
class _Steps:
    moves: Callable[[Any], Any]

    def successors(self, state: Any) -> Iterator[tuple[Any, Any, int]]:
        for action, child, cost in self.moves(state):
            if cost != math.inf:
                yield action, child, 1


def search_to_depths(depths: Iterable[int], space: Space, driver: Driver) -> Slices[Outcome]:
    """Tries each depth in turn. If something lay beyond the last, that is a limit and no proof."""
    steps = evolve(
        space, successors=_Steps(space.successors).successors, heuristic=None, heuristic_after=None
    )
    loop = driver.depth_first(steps, remembered=0)
    patience: int | None = _AS_IN_A_TEXTBOOK
    for depth in depths:
        is_cut_off = False
        for start in space.starts:
            loop.begin([start], 0, depth)
            stop = yield from driver.drive(
                loop, Standing(lambda: 0, loop.closest), patience and patience - loop.expanded
            )
            if stop is Stop.PAUSED:
                loop, patience = driver.depth_first(steps), None
                loop.begin([start], 0, depth)
                stop = yield from driver.drive(loop, Standing(lambda: 0, loop.closest))
            if stop is Stop.GOAL:
                return Outcome(_with_costs(space, loop.solution().states))
            is_cut_off |= loop.next_bound() != math.inf
        if not is_cut_off:
            return Outcome()
    return Outcome(lower_bound=0, closest=loop.closest(), limit="depth")


def _with_costs(space: Space, states: list[Any]) -> Path:
    path = played(space, states)
    if len(path.states) < len(states):
        raise ProblemError(
            f"successors gave other states the second time, at {path.states[-1]!r:.200}; "
            "a class of states needs __eq__ and __hash__, and a hook must always give the same answer"
        )
    return path
