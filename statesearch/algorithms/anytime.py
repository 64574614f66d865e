"""The best answer that the time allows."""

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirst, valid_weight
from statesearch.algorithms.improving import ImprovingRun
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Space
from statesearch.engine.runs import Run


@frozen
class Anytime(Algorithm):
    """Finds a solution soon, and then better ones, until the last is proved the cheapest.

    Several methods take turns. With a `weight`, it is weighted A* alone.

    If no heuristic is named, a problem with a `default_plan` gives the one that its plan starts with.
    """

    weight: float | None = field(default=None)

    @weight.validator
    def _valid_if_given(self, attribute: object, value: object) -> None:
        if value is not None:
            valid_weight(self, attribute, value)

    @property
    def follows_the_heuristic(self) -> bool:
        return self.weight is not None

    def start_run(self, space: Space, driver: Driver) -> Run:
        from statesearch.algorithms.portfolio.turns import PortfolioRun  # which would slow every start

        if self.weight is None:
            return PortfolioRun(space, driver)
        weighted = BestFirst(1, self.weight)
        return ImprovingRun(weighted.reopening_order, weighted.pohls_factor, space, driver)

    def __str__(self) -> str:
        return "anytime" if self.weight is None else f"anytime:{float(self.weight):g}"
