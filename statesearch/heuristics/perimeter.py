"""A heuristic for any problem that can go backward: how far a state is from a region around the goals.

The idea is Dillenburg and Nelson's (1994) and Manzini's (1995). Rokicki's twsearch keeps only hashes.
"""

import math
from collections.abc import Sequence
from typing import Any

from attrs import field, frozen

from statesearch.engine.limits import parse_bytes
from statesearch.errors import InputError
from statesearch.heuristics.building import Building
from statesearch.heuristics.perimeter_growth import PerimeterEstimate, PerimeterGrowth
from statesearch.heuristics.recipes import (
    NEVER_OVERESTIMATES,
    Larger,
    Recipe,
    TableRecipe,
    default_heuristic,
    may_be_admissible,
)
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost, Heuristic, zero
from statesearch.spaces.backward import backward, backward_assumptions
from statesearch.spaces.symmetry import symmetry_assumptions


@frozen
class Perimeter(TableRecipe):
    """The costs of the states around the goals, found by searching backward. It is admissible for any costs.

    The problem needs `goals`, and `predecessors` or `reversible`. The estimate is the larger of its own and
    that of the problem's heuristic, unless it is `alone`.

    It starts small. Once searches have done a third of the work that a wider one would take, it is widened,
    and the search starts again. That counts as searching. It stays within `memory`, and within half of what
    is free. It does not grow under an observer, or when processes share a search. With a `radius`, it is
    built first, to hold every state within that cost, and stays so.

    Problems with the same moves and goals share a perimeter, and a compiled one is kept on disk. So the
    counters of a growing one depend on earlier searches: in an experiment, give a radius.

    The nearest states get exact costs. Where states multiply, the rest take about two bytes each, in filters
    that can mistake a far state for a near one. That only lowers an estimate, but can make it inconsistent.
    """

    radius: Cost = None
    memory: int = field(default=1 << 30, converter=parse_bytes)
    alone: bool = field(default=False, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.radius is not None and not (
            isinstance(self.radius, int | float) and 0 <= self.radius < math.inf
        ):
            raise InputError(
                f"a perimeter's radius is a cost, as in perimeter:7, not {self.radius!r:.60}; "
                'a size is given as memory="2GB"'
            )
        if not (isinstance(self.memory, int | float) and self.memory > 0):
            raise InputError(
                f'a perimeter\'s memory is a number of bytes, or text such as "2GB", not {self.memory!r}'
            )

    def with_argument(self, text: str) -> Recipe:
        is_decimal = text.replace(".", "", 1).isdecimal()
        return Perimeter(int(text) if text.isdecimal() else float(text) if is_decimal else text)

    def __str__(self) -> str:
        return "perimeter" if self.radius is None else f"perimeter:{self.radius}"

    def check(self, problem: AnyProblem) -> None:
        backward(problem, "a perimeter")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        is_unproven = self._own(problem) is not zero and not is_proven(problem, "heuristic")
        own = [NEVER_OVERESTIMATES] if is_unproven else []
        return own + backward_assumptions(problem) + symmetry_assumptions(problem)

    def building(self, problem: AnyProblem, starts: Sequence[Any]) -> Building[Heuristic]:
        growth = PerimeterGrowth(problem, str(self), self.radius, self.memory)
        if self.radius is not None:
            yield from growth.reach_radius()
        own, estimate = self._own(problem), growth.estimate()
        return estimate if own is zero else Larger(own, estimate)

    def _own(self, problem: AnyProblem) -> Heuristic:
        own = default_heuristic(problem)
        return own if may_be_admissible(own) and not self.alone else zero


def perimeter_in(heuristic: Heuristic | None) -> PerimeterEstimate | None:
    if isinstance(heuristic, Larger):
        return perimeter_in(heuristic.first) or perimeter_in(heuristic.second)
    return heuristic if isinstance(heuristic, PerimeterEstimate) else None


def with_grown_perimeter(heuristic: Heuristic) -> Heuristic:
    if isinstance(heuristic, Larger):
        return Larger(with_grown_perimeter(heuristic.first), with_grown_perimeter(heuristic.second))
    if isinstance(heuristic, PerimeterEstimate) and heuristic.growth:
        return heuristic.growth.estimate()
    return heuristic
