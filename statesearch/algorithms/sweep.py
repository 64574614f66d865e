"""Dijkstra's algorithm from one state to all."""

import math
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from attrs import evolve

from statesearch.algorithms.base import forward
from statesearch.engine.driver import Driver, Progress, Slices, finish
from statesearch.engine.limits import Limits
from statesearch.engine.loops import CLOSED, BestFirstLoop, Order, Path, Space, Stop
from statesearch.errors import InputError, LimitReached
from statesearch.problem import AnyProblem, Cost


class Distances(Mapping[Any, Cost]):
    """Each reachable state's least cost from the start."""

    def __init__(self, loop: BestFirstLoop, driver: Driver) -> None:
        self.loop, self.stats, self.engine = loop, driver.stats(), driver.engines.name
        self._asked = 0
        weakref.finalize(self, loop.close).atexit = False

    @cached_property
    def _reached(self) -> tuple[dict[Any, int], list[Cost]]:
        states, costs, status = self.loop.reached()
        return {state: node for node, state in enumerate(states) if status[node] == CLOSED}, costs

    def _find(self, state: object) -> tuple[int, Cost]:
        """A few look-ups ask the loop. For many, it pays to build every state."""
        self._asked += 1
        if self._asked < 100 and (found := self.loop.find(state)):
            return found
        nodes, costs = self._reached
        return nodes[state], costs[nodes[state]]

    def __getitem__(self, state: object) -> Cost:
        return self._find(state)[1]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._reached[0])

    def __len__(self) -> int:
        return self.stats.expanded

    def __repr__(self) -> str:
        return f"<Distances to {len(self):,} states>"

    def path(self, state: object) -> Path:
        """A cheapest way to a state: its `states`, `actions` and `cost`."""
        return self.loop.path(self._find(state)[0])

    def counts(self) -> dict[Cost, int]:
        """How many states lie at each distance, nearest first."""
        return dict(sorted(Counter(self.values()).items()))


def sweep(space: Space, driver: Driver, budget: Cost = math.inf) -> Distances:
    def search() -> Slices[BestFirstLoop]:
        (loop,) = driver.best_first(
            Order(1, 0), evolve(space, is_goal=None, heuristic=None, heuristic_after=None)
        )
        loop.restrict(ceiling=budget)
        driver.bound = loop.lowest
        if (yield from driver.drive(loop)) is Stop.LIMIT:
            message = (
                f"the {driver.limit} limit was reached after {loop.expanded:,} states, "
                f"at cost {loop.lowest()}"
            )
            raise LimitReached(str(driver.limit), message)
        driver.keep(loop)
        return loop

    return Distances(finish(driver.attempt(search)), driver)


def distances(
    problem: AnyProblem,
    budget: Cost = None,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Distances:
    """Map every state within `budget` of the start to its cost. A limit raises `LimitReached`."""
    if budget is not None and not budget >= 0:
        raise InputError(f"the budget must be zero or more, not {budget!r}")
    driver = Driver(engine, Limits(time_limit, expansion_limit, memory_limit), progress=progress)
    return sweep(forward(problem), driver, math.inf if budget is None else budget)
