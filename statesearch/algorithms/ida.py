"""Iterative-deepening A* (Korf, 1985)."""

import math

from attrs import frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Space, Stop


@frozen
class IDAStar(Algorithm):
    """Optimal, in memory proportional to the depth. Slow where many paths lead to each state."""

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        loop = driver.depth_first(space)
        bound = estimate(space, space.starts[0])
        driver.bound = lambda: bound
        while bound != math.inf:
            loop.begin(space.starts, 0, bound)
            stop = yield from driver.drive(loop)
            if stop is Stop.GOAL:
                return Outcome(loop.solution(), 1)
            if stop is Stop.LIMIT:
                return Outcome(None, None, bound, loop.closest())
            bound = loop.next_bound()
        return Outcome()

    def __str__(self) -> str:
        return "ida"
