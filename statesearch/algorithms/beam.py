"""Beam search."""

import math

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm, Outcome, least_estimate
from statesearch.engine.driver import Driver, Slices, Standing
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
        (loop,) = driver.best_first(Order(revisit=Revisit.IMPROVE, is_layered=True), space)
        standing, dropped = Standing(lambda: least_estimate(space), loop.closest), 0
        while loop.lowest() != math.inf:
            dropped += loop.narrow(self.width)
            loop.restrict(ceiling=-1)  # so the next layer waits until this one is done
            if (yield from driver.drive(loop, standing)) is Stop.GOAL:
                return Outcome(loop.solution())
            loop.restrict()
        if dropped:
            return Outcome(None, None, standing.bound(), loop.closest(), "width")
        return Outcome(closest=loop.closest())

    def __str__(self) -> str:
        return f"beam:{self.width}"
