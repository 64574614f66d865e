"""The part of a space that A* has been through, as a graph that can be followed backward."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any, TypeAlias

from statesearch.algorithms.sweep import batches
from statesearch.engine.contract import checked_moves
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.limits import Meter
from statesearch.engine.loops import BestFirstLoop, Order, Space, Stop
from statesearch.hooks import is_proven
from statesearch.problem import Cost

Arrival: TypeAlias = tuple[Any, Any, Cost]  # an action, the state that it was taken in, and its cost
END = object()  # every goal leads here, for nothing
_LEAST_GROWTH = 64  # expansions


class Explored:
    """A solution that costs less than the `horizon` has only closed states, and `g` is exact for each.

    The moves into a state keep their places as it grows.
    """

    def __init__(self, problem: Any) -> None:
        self.horizon: Cost = 0
        self.age = 0  # how often it has grown
        self.must_grow = False  # while this is so, it may not be read
        self._goals: dict[Any, None] = {}
        self._g: dict[Any, Cost] = {}
        self._arrivals: dict[Any, list[Arrival]] = {}
        self._listed: set[Any] = set()  # the states whose moves are among the arrivals
        self._loop: BestFirstLoop | None = None
        # Without predecessors that can be trusted, the moves of every closed state are turned round.
        self._predecessors: Callable[[Any], Iterable[Arrival]] | None = (
            problem.predecessors if is_proven(problem, "predecessors") else None
        )

    def g(self, state: Any) -> Cost:
        """None unless the state is closed."""
        if self._predecessors and state not in self._g:
            assert self._loop
            found = self._loop.find(state)
            self._g[state] = found and found[1]
        return self._g.get(state)

    def is_goal(self, state: Any) -> bool:
        return state in self._goals

    def arrivals(self, state: Any) -> list[Arrival]:
        if state is END:
            return [(None, goal, 0) for goal in self._goals]
        if self._predecessors and state not in self._arrivals:
            self._arrivals[state] = list(self._predecessors(state))
        return self._arrivals.get(state, [])

    def growth(self, space: Space, driver: Driver) -> Slices[None]:
        """Yields None each time that it has grown, and the driver's pauses on the way."""

        def grow() -> Slices[None]:
            (loop,) = driver.best_first(Order(), space)
            while True:
                self.must_grow = True
                yield from self._search_on(loop, driver)
                self._loop, self._g = loop, {}
                if not self._predecessors:
                    yield from driver.retrying(lambda: self._turn_round(loop, space, driver.meter))
                self.horizon, self.age, self.must_grow = loop.lowest(), self.age + 1, False
                yield None

        with closing(driver.attempt(grow)) as work:
            yield from work

    def _search_on(self, loop: BestFirstLoop, driver: Driver) -> Slices[None]:
        """To the first goal; and after that by a share, so that few rounds reach any horizon."""
        is_first = not self._goals
        enough = loop.expanded + max(_LEAST_GROWTH, loop.expanded // 4)
        while is_first or loop.expanded < enough:
            stop = yield from driver.drive(loop, Standing(), None if is_first else enough - loop.expanded)
            if stop is not Stop.GOAL:
                return
            self._goals[loop.solution().states[-1]] = None
            if is_first:
                return

    def _turn_round(self, loop: BestFirstLoop, space: Space, meter: Meter) -> None:
        self._g = {state: g for nodes in batches(loop, meter) for _, state, g in loop.closed(nodes)}
        for state in self._g:
            if state not in self._listed and state not in self._goals:
                meter.check()
                for action, child, cost in checked_moves(space, state):
                    if cost != math.inf:
                        self._arrivals.setdefault(child, []).append((action, state, cost))
                self._listed.add(state)
