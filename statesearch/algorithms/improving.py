"""Searches that go on after a solution, through the states that might still beat it."""

import math

from statesearch.algorithms.best_first import BestFirstRun
from statesearch.edits import Edit
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Path, Space, Stop
from statesearch.engine.rounding import is_noise
from statesearch.engine.runs import Outcome
from statesearch.problem import Cost


def beats(path: Path, best: Path | None) -> bool:
    return best is None or (path.cost < best.cost and not is_noise(path.cost, best.cost))


class ImprovingRun(BestFirstRun):
    """With an order that reopens states, this is anytime weighted A* (Hansen and Zhou, 2007)."""

    def __init__(
        self, order: Order, factor: float | None, space: Space, driver: Driver, best: Path | None = None
    ) -> None:
        """`best` is the solution to beat."""
        super().__init__(order, factor, space, driver)
        self.best = best

    def advance(self, budget: Budget) -> Stop:
        stop = self.search(budget)
        if stop is Stop.EMPTY:
            self.outcome = Outcome(self.best, 1) if self.best else Outcome(closest=self.closest())
        return stop

    def search(self, budget: Budget, ceiling: Cost = None) -> Stop:
        """Advance the loop. At a goal, it notes any better solution, and only pauses."""
        self.loop.restrict(ceiling, self.best and self.best.cost)
        stop = self.loop.advance(budget)
        if stop is not Stop.GOAL:
            return stop
        if beats(path := self.loop.solution(), self.best):
            self.best = path
            self.outcome = Outcome(path, self.factor or math.inf, self.lower_bound())
        return Stop.PAUSED

    def outlives(self, edit: Edit) -> bool:
        return False

    def lower_bound(self) -> Cost:
        least = super().lower_bound()
        return min(least, self.best.cost) if self.best else least
