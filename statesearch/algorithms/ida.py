"""Iterative-deepening A* (Korf, 1985)."""

import math
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.explore import explore
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Space, Stop
from statesearch.errors import LimitReached

SUSPICIOUS, _FEW_STATES = 1_000_000, 10_000


@frozen
class IDAStar(Algorithm):
    """Optimal, in memory proportional to the depth. Slow where many paths lead to each state."""

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        loop = driver.depth_first(space)
        bound = estimate(space, space.starts[0])
        driver.bound, driver.met_dead_end = lambda: bound, bound == math.inf
        while bound != math.inf:
            loop.begin(space.starts, 0, bound)
            left = SUSPICIOUS - loop.expanded
            stop = yield from driver.drive(loop, left if left > 0 else None)
            if stop is Stop.PAUSED:
                if is_hopeless(space, driver):
                    break
                stop = yield from driver.drive(loop)
            if stop is Stop.GOAL:
                return Outcome(loop.solution(), 1)
            if stop is Stop.LIMIT:
                return Outcome(None, None, bound, loop.closest())
            bound = loop.next_bound()
        return Outcome()

    def __str__(self) -> str:
        return "ida"


def is_hopeless(space: Space, driver: Driver) -> bool:
    """Even a small space has too many paths to try them all, so see whether it is small and has no goal."""
    is_goal = space.is_goal
    assert is_goal

    def onward(state: object) -> Any:
        if estimate(space, state) == math.inf:
            driver.met_dead_end = True
            return ()
        return () if is_goal(state) else space.successors(state)

    try:
        graph = explore(evolve(space, successors=onward), driver.meter, _FEW_STATES)
    except LimitReached:  # the search meets the same limit next, and reports it with its bound
        return False
    return graph.complete and not any(map(is_goal, graph.states))
