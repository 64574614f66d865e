"""Beam search."""

import math

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.engine.best_first import PythonBestFirst
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Order, Revisit, Space, Stop
from statesearch.errors import InputError


@frozen
class Beam(Algorithm):
    """Goes a step deeper at a time, keeping only the `width` states with the least g + h."""

    width: int = field(default=100)

    @width.validator
    def _positive(self, _: object, value: object) -> None:
        if not isinstance(value, int) or value < 1:
            raise InputError(f"the width of a beam must be a whole number, 1 or more, not {value!r}")

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        observer = driver.engines.python_only("beam search")
        loop = driver.adopt(PythonBestFirst(space, Order(revisit=Revisit.IMPROVE), observer))
        loop.restrict(ceiling=-1)  # only the states that `narrow` has kept lie below this
        dropped, stop = 0, Stop.CEILING
        while stop is Stop.CEILING and loop.lowest() != math.inf:
            dropped += loop.narrow(self.width)
            stop = yield from driver.drive(loop)
        if stop is Stop.GOAL:
            return Outcome(loop.solution())
        if dropped and stop is not Stop.LIMIT:
            driver.limit = "width"
        return Outcome(None, None, estimate(space, space.starts[0]), loop.closest())

    def __str__(self) -> str:
        return f"beam:{self.width}"
