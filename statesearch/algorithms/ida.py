"""Iterative-deepening A* (Korf, 1985)."""

import math
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.explore import explore
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import DepthFirstLoop, Space, Stop
from statesearch.errors import LimitReached

_SUSPICIOUS, _FEW_STATES = 1_000_000, 10_000


@frozen
class IDAStar(Algorithm):
    """Optimal, in memory proportional to the depth. Slow where many paths lead to each state."""

    def make_loop(self, space: Space, driver: Driver) -> DepthFirstLoop:
        return driver.depth_first(space)

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        loop = self.make_loop(space, driver)
        estimates = [estimate(space, start) for start in space.starts]
        bound, met_dead_end = min(estimates), math.inf in estimates
        standing, is_probed = Standing(lambda: bound, loop.closest), False
        while bound != math.inf:
            over = min((h for h in estimates if h > bound), default=math.inf)
            for start in [start for start, h in zip(space.starts, estimates, strict=True) if h <= bound]:
                loop.begin([start], 0, bound)
                stop = yield from driver.drive(
                    loop, standing, None if is_probed else _SUSPICIOUS - loop.expanded
                )
                if stop is Stop.PAUSED:
                    is_probed = True
                    if loop.least_distinct() <= _FEW_STATES and (
                        proof := _proof_of_no_solution(space, driver)
                    ):
                        return proof
                    stop = yield from driver.drive(loop, standing)
                if stop is Stop.GOAL:
                    return Outcome(loop.solution(), 1)
                over = min(over, loop.next_bound())
            bound = over
        return Outcome(met_dead_end=met_dead_end)

    def __str__(self) -> str:
        return "ida"


def _proof_of_no_solution(space: Space, driver: Driver) -> Outcome | None:
    """Even a small space has too many paths to try them all, so see whether it is small and has no goal."""
    is_goal, dead_ends = space.is_goal, []
    assert is_goal

    def onward(state: object) -> Any:
        if estimate(space, state) == math.inf:
            dead_ends.append(state)
            return ()
        return () if is_goal(state) else space.successors(state)

    try:
        graph = explore(evolve(space, successors=onward), driver.meter, _FEW_STATES)
    except LimitReached:  # the search meets the same limit next, and reports it with its bound
        return None
    if graph.complete and not any(map(is_goal, graph.states)):
        return Outcome(met_dead_end=bool(dead_ends))
    return None
