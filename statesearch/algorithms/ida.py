"""Iterative-deepening A* (Korf, 1985)."""

import math
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.explore import explore
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.limits import NO_LIMIT
from statesearch.engine.loops import DepthFirstLoop, Space, Stop
from statesearch.errors import InputError, LimitReached
from statesearch.problem import Cost

_SUSPICIOUS, _FEW_STATES = 1_000_000, 10_000
_MOST_REMEMBERED = 1_000_000_000


@frozen
class IDAStar(Algorithm):
    """Optimal, in bounded memory.

    It remembers up to `transpositions` states, so as to notice other ways to them. By default that is as
    many as repay it, in at most 128 MB.
    """

    transpositions: int | None = None

    def __attrs_post_init__(self) -> None:
        count = self.transpositions
        if count is not None and not (isinstance(count, int) and 0 <= count <= _MOST_REMEMBERED):
            raise InputError(
                f"transpositions is a number of states, from 0 to {_MOST_REMEMBERED:,}, not {count!r}"
            )

    def make_loop(self, space: Space, driver: Driver) -> DepthFirstLoop:
        return driver.depth_first(space, self.transpositions)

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
                    may_be_small = loop.counters().stored <= _FEW_STATES and not loop.has_forgotten()
                    if may_be_small and (proof := _proof_of_no_solution(space, driver)):
                        return evolve(proof, closest=loop.closest())
                    stop = yield from driver.drive(loop, standing)
                if stop is Stop.GOAL:
                    return Outcome(loop.solution(), 1)
                over = min(over, loop.next_bound())
            bound = over
        return Outcome(closest=loop.closest(), met_dead_end=met_dead_end)

    def __str__(self) -> str:
        return "ida" if self.transpositions is None else f"ida:{self.transpositions}"


def iteration(
    loop: DepthFirstLoop, space: Space, bound: Cost, driver: Driver, most: int = NO_LIMIT
) -> Slices[Cost | None]:
    """Go through all that lies within a bound, in a space with no goal. Returns the next bound.

    It gives up, and returns None, once the loop has made `most` expansions.
    """
    over = math.inf
    for start in space.starts:
        estimate(space, start)  # a table is filled through its heuristic, and threads would skip the start
        loop.begin([start], 0, bound)
        if (yield from driver.drive(loop, Standing(lambda: bound), most - loop.expanded)) is Stop.PAUSED:
            return None
        over = min(over, loop.next_bound())
    return over


def _proof_of_no_solution(space: Space, driver: Driver) -> Outcome | None:
    """With real costs even a small space takes countless iterations, so see whether it has no goal."""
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
