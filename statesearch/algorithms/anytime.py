"""Anytime weighted A* (Hansen and Zhou, 2007)."""

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirst, BestFirstRun, valid_weight
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Path, Space, Stop
from statesearch.engine.rounding import is_noise
from statesearch.engine.runs import Outcome, Run
from statesearch.problem import Cost


@frozen
class Anytime(Algorithm):
    """Weighted A* that goes on after a solution, through every state that might still beat it."""

    weight: float = field(default=3, validator=valid_weight)

    def start_run(self, space: Space, driver: Driver) -> Run:
        weighted = BestFirst(1, self.weight)
        return _AnytimeRun(weighted.reopening_order, weighted.pohls_factor, space, driver)

    def __str__(self) -> str:
        return f"anytime:{float(self.weight):g}"


class _AnytimeRun(BestFirstRun):
    _best: Path | None = None

    def advance(self, budget: Budget) -> Stop:
        stop, best = self.loop.advance(budget), self._best
        if stop is Stop.GOAL:
            path = self.loop.solution()
            if best is None or (path.cost < best.cost and not is_noise(path.cost, best.cost)):
                self._best = path
                self.loop.restrict(cutoff=path.cost)
                self.outcome = Outcome(path, self.factor, self.lower_bound())
            return Stop.PAUSED
        if stop is Stop.EMPTY:
            self.outcome = Outcome(best, 1) if best else Outcome(closest=self.closest())
        return stop

    def lower_bound(self) -> Cost:
        least = super().lower_bound()
        return min(least, self._best.cost) if self._best else least
