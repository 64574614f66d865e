"""Anytime weighted A* (Hansen and Zhou, 2007)."""

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.best_first import BestFirst, lower_bound, ratio_rounded_up, valid_weight
from statesearch.engine.contract import is_noise
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Path, Space, Stop


@frozen
class Anytime(Algorithm):
    """Weighted A* that goes on after a solution, through every state that might still beat it."""

    weight: float = field(default=3, validator=valid_weight)

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        weighted = BestFirst(1, self.weight)
        (loop,) = driver.best_first(weighted.order, space)
        best: Path | None = None

        def bound() -> object:
            least = lower_bound(weighted.order, space, loop)
            return min(least, best.cost) if best else least

        def factor(path: Path) -> float:
            assert weighted.factor
            return min(ratio_rounded_up(path.cost, driver.bound()), weighted.factor)

        driver.bound = bound
        while (stop := (yield from driver.drive(loop))) is Stop.GOAL:
            path = loop.solution()
            if best is None or (path.cost < best.cost and not is_noise(path.cost, best.cost)):
                best = path
                loop.restrict(to_beat=best.cost)
                driver.on_solution(best, factor(best))
        if stop is Stop.LIMIT:
            return Outcome(best, factor(best) if best else None, driver.bound(), loop.closest())
        return Outcome(best, 1)

    def __str__(self) -> str:
        return f"anytime:{float(self.weight):g}"
