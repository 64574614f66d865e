"""Beam search."""

import math

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirstRun
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Revisit, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError


@frozen
class Beam(Algorithm):
    """Goes a step deeper at a time, keeping only the `width` states with the least g + h."""

    width: int = field(default=100)

    @width.validator
    def _positive(self, _: object, value: object) -> None:
        if not isinstance(value, int) or value < 1:
            raise InputError(f"the width of a beam must be a whole number, 1 or more, not {value!r}")

    def start_run(self, space: Space, driver: Driver) -> Run:
        return _BeamRun(self.width, space, driver)

    def __str__(self) -> str:
        return f"beam:{self.width}"


class _BeamRun(BestFirstRun):
    def __init__(self, width: int, space: Space, driver: Driver) -> None:
        super().__init__(Order(revisit=Revisit.IMPROVE, is_layered=True), None, space, driver)
        self._width, self._dropped = width, 0
        self._is_in_a_layer = False

    def advance(self, budget: Budget) -> Stop:
        loop = self.loop
        if not self._is_in_a_layer:
            if loop.lowest() == math.inf:
                limit = "width" if self._dropped else None
                self.outcome = Outcome(None, None, self.lower_bound(), self.closest(), limit)
                return Stop.EMPTY
            self._dropped += loop.narrow(self._width)
            loop.restrict(ceiling=-1)  # so the next layer waits until this one is done
            self._is_in_a_layer = True
        stop = loop.advance(budget)
        if stop is Stop.GOAL:
            self.outcome = Outcome(loop.solution())
        elif stop is Stop.EMPTY:
            loop.restrict()
            self._is_in_a_layer = False
            return Stop.PAUSED
        return stop
