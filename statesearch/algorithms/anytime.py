"""Anytime weighted A* (Hansen and Zhou, 2007)."""

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.best_first import BestFirst, lower_bound, valid_weight
from statesearch.engine.contract import is_noise
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import Path, Space, Stop
from statesearch.problem import Cost


@frozen
class Anytime(Algorithm):
    """Weighted A* that goes on after a solution, through every state that might still beat it."""

    weight: float = field(default=3, validator=valid_weight)

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        weighted = BestFirst(1, self.weight)
        order = weighted.reopening_order
        (loop,) = driver.best_first(order, space)
        best: Path | None = None

        def bound() -> Cost:
            least = lower_bound(order, space, loop)
            return min(least, best.cost) if best else least

        while (yield from driver.drive(loop, Standing(bound, loop.closest))) is Stop.GOAL:
            path = loop.solution()
            if best is None or (path.cost < best.cost and not is_noise(path.cost, best.cost)):
                best = path
                loop.restrict(cutoff=best.cost)
                yield Outcome(best, weighted.pohls_factor, bound())
        return Outcome(best, 1) if best else Outcome(closest=loop.closest())

    def __str__(self) -> str:
        return f"anytime:{float(self.weight):g}"
