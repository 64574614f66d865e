"""Beam search."""

import math

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.improving import ImprovingRun
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Path, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError
from statesearch.problem import Cost

_PATIENCE = 100_000


@frozen
class Beam(Algorithm):
    """Goes a step deeper at a time, keeping only the `width` states with the least g + h.

    It forgets the rest. After a solution it goes on, since more steps may cost less. It stops with the limit
    `width` if it runs out of states, or goes about 100,000 steps with no lower estimate.
    """

    width: int = field(default=100)

    @width.validator
    def _positive(self, _: object, value: object) -> None:
        if not isinstance(value, int) or value < 1:
            raise InputError(f"the width of a beam must be a whole number, 1 or more, not {value!r}")

    def start_run(self, space: Space, driver: Driver) -> Run:
        return BeamRun(self.width, _PATIENCE, space, driver)

    def __str__(self) -> str:
        return f"beam:{self.width}"


class BeamRun(ImprovingRun):
    """After a solution it goes on, since a path with more steps may cost less.

    It wanders, and gives up, if it has gone `patience` more layers since its lowest estimate than before.
    """

    wanders = False

    def __init__(
        self, width: int, patience: int, space: Space, driver: Driver, best: Path | None = None, seed: int = 0
    ) -> None:
        """Unless the `seed` is 0, it breaks ties at random."""
        super().__init__(Order(newest=not seed, is_layered=True, seed=seed), None, space, driver, best)
        self._width, self._patience = width, patience
        self._is_in_a_layer = False
        self._least_dropped: Cost = math.inf  # every path that it has missed costs at least this
        self._least_h: Cost = math.inf
        self._narrowed = self._narrowed_at_least_h = 0  # layers, from the first that dropped a state

    def advance(self, budget: Budget) -> Stop:
        if not (self._is_in_a_layer or self._begin_layer()):
            return Stop.EMPTY
        stop = self.search(budget, ceiling=-1)  # so the next layer waits until this one is done
        self._is_in_a_layer = stop is not Stop.EMPTY
        return stop if self._is_in_a_layer else Stop.PAUSED

    def _begin_layer(self) -> bool:
        """If there is none, or the beam wanders, it sets the outcome."""
        loop = self.loop
        loop.restrict(cutoff=self.best and self.best.cost)
        if loop.least_estimate() < self._least_h:
            self._least_h, self._narrowed_at_least_h = loop.least_estimate(), self._narrowed
        self.wanders = self._narrowed > 2 * self._narrowed_at_least_h + self._patience
        if self.wanders or loop.lowest() == math.inf:
            self._end(min(self._least_dropped, loop.lowest()))
            return False
        dropped = loop.narrow(self._width)
        if self.order.seed and dropped != math.inf:  # a key with a random part is no exact bound
            dropped = 0
        self._least_dropped = min(self._least_dropped, dropped)
        self._narrowed += self._least_dropped != math.inf
        return True

    def _end(self, least_missed: Cost) -> None:
        bound, best = max(least_missed, self.lower_bound()), self.best
        if best:
            self.outcome = Outcome(best, None, min(bound, best.cost))
        elif bound == math.inf:
            self.outcome = Outcome(closest=self.closest())
        else:
            self.outcome = Outcome(None, None, bound, self.closest(), "width")
