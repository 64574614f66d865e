"""Lists the states nearest to the goals, by their fingerprints, and tells how fast their number grows."""

import math
from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import Order, Space, Stop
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


def nearest(space: Space, driver: Driver, expansions: int) -> Slices[Nearest]:
    import numpy as np

    (loop,) = driver.best_first(Order(1, 0), fingerprinted(space))
    stop = yield from driver.drive(loop, Standing(), expansions)
    beyond = math.inf if stop is Stop.EMPTY else loop.lowest()
    fingerprints, costs = map(np.asarray, loop.by_index())
    is_within = costs < beyond
    return Nearest(fingerprints[is_within], costs[is_within], beyond, loop.counters().stored, loop.expanded)
