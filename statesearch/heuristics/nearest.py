"""Lists the states nearest to the goals, by their fingerprints, and tells how fast their number grows."""

import math
from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Space, Stop
from statesearch.engine.runs import Run
from statesearch.locking import imported
from statesearch.problem import Cost

# With less growth from one cost to the next, deepening would mostly do the same work again.
BUSHY = 1.4


@frozen(eq=False)
class Nearest:
    """Every state that costs less than `beyond`, or all of them if that is infinite."""

    fingerprints: Any
    costs: Any
    beyond: Cost
    stored: int  # with those that were met and not expanded
    expanded: int

    @property
    def growth(self) -> float:
        """By what factor the highest cost has raised the count."""
        before = int((self.costs < self.costs.max(initial=0)).sum())
        return len(self.costs) / before if before else 1


def fingerprinted(space: Space) -> Space:
    """So that a loop's `by_index` gives fingerprints."""
    index: Callable[[Any], int] = _fingerprint_of_key if space.is_keyed else fingerprint
    return evolve(space, state_index=index, is_index_dense=False)


def _fingerprint_of_key(pair: Any) -> int:
    return fingerprint(pair[0])


class NearestRun(Run):
    """Dijkstra's algorithm, for so many expansions."""

    found: Nearest  # once it has ended

    def __init__(self, space: Space, expansions: int, driver: Driver) -> None:
        self._expansions = expansions
        (self._loop,) = driver.best_first(Order(1, 0), fingerprinted(space))

    def advance(self, budget: Budget) -> Stop:
        loop = self._loop
        stop = loop.advance(budget.pausing_after(self._expansions - loop.expanded))
        if stop is not Stop.EMPTY and loop.expanded < self._expansions:
            return stop
        beyond = math.inf if stop is Stop.EMPTY else loop.lowest()
        fingerprints, costs = map(imported("numpy").asarray, loop.by_index())
        is_within = costs < beyond
        self.found = Nearest(
            fingerprints[is_within], costs[is_within], beyond, loop.counters().stored, loop.expanded
        )
        return Stop.EMPTY
