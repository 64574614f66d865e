"""Best-first search and its presets, with breadth-first and depth-first as two more orders."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import field, frozen

from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import BestFirstLoop, Order, Revisit, Space, Stop
from statesearch.errors import InputError, unknown
from statesearch.problem import Cost

# Among states of equal f: what h counts for, and then whether the newest goes first.
TIES = {
    "low-h": (1, True),
    "low-h-oldest": (1, False),
    "high-h": (-1, True),
    "newest": (0, True),
    "oldest": (0, False),
}


def valid_weight(_: object, attribute: Any, value: Any) -> None:
    if not (isinstance(value, int | float | Fraction) and (value == 0 or 1e-6 <= value <= 1e9)):
        raise InputError(
            f"{attribute.name} must be 0, or a number from 0.000001 to 1000000000, not {value!r}"
        )


def ratio_rounded_up(cost: Cost, least: Cost) -> float:
    """A factor of 1 or more. As it is printed, it is never below the exact ratio."""
    if cost <= least:
        return 1
    exact = Fraction(cost) / Fraction(least) if least else math.inf
    if exact > 1e300:
        return math.inf
    nearest = float(exact)
    return nearest if Fraction(repr(nearest)) >= exact else math.nextafter(nearest, math.inf)


def _known_ties(_: object, __: object, value: str) -> None:
    if value not in TIES:
        raise unknown("tie-breaking", value, TIES)


@frozen
class BestFirst(Algorithm):
    """Expands the state with the least `f = g_weight * g + h_weight * h`. The default is A*."""

    g_weight: float = field(default=1, validator=valid_weight)
    h_weight: float = field(default=1, validator=valid_weight)
    ties: str = field(default="low-h", validator=_known_ties)

    @property
    def informed(self) -> bool:
        return self.h_weight > 0

    @cached_property
    def factor(self) -> float | None:
        """Pohl's bound on weighted A*. It holds for an inconsistent heuristic because states reopen."""
        return ratio_rounded_up(self.order.h_weight, self.order.g_weight) if self.g_weight else None

    @cached_property
    def order(self) -> Order:
        # Whole weights keep integer and fractional costs exact.
        g, h = (Fraction(weight).limit_denominator(10**6) for weight in (self.g_weight, self.h_weight))
        unit = math.lcm(g.denominator, h.denominator)
        revisit = Revisit.REOPEN if g else Revisit.IMPROVE
        return Order(int(g * unit), int(h * unit), *TIES[self.ties], revisit, unit)

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        return search_in_order(self.order, self.factor, space, driver)

    def __str__(self) -> str:
        presets = {(1, 0): "dijkstra", (0, 1): "greedy", (1, 1): "astar"}
        general = (
            f"weighted:{float(self.h_weight):g}"
            if self.g_weight == 1
            else f"best-first:{float(self.g_weight):g},{float(self.h_weight):g}"
        )
        name = presets.get((self.g_weight, self.h_weight), general)  # type: ignore[arg-type]
        return name if self.ties == "low-h" else f"{name}/{self.ties}"


@frozen
class BreadthFirst(Algorithm):
    """Finds a solution with the fewest steps, whatever they cost."""

    informed = False

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        return search_in_order(Order(0, 0, 0, newest=False, revisit=Revisit.KEEP), None, space, driver)

    def __str__(self) -> str:
        return "bfs"


@frozen
class DepthFirst(Algorithm):
    """Follows each state's first successor first, and expands no state twice."""

    informed = False

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        return search_in_order(Order(0, 0, 0, newest=False, revisit=Revisit.DEEPEN), None, space, driver)

    def __str__(self) -> str:
        return "dfs"


def search_in_order(order: Order, factor: float | None, space: Space, driver: Driver) -> Slices[Outcome]:
    (loop,) = driver.best_first(order, space)
    driver.bound = lambda: lower_bound(order, space, loop)
    stop = yield from driver.drive(loop)
    if stop is Stop.GOAL:
        return Outcome(loop.solution(), factor)
    return Outcome(None, None, driver.bound(), loop.closest()) if stop is Stop.LIMIT else Outcome()


def lower_bound(order: Order, space: Space, loop: BestFirstLoop) -> Cost:
    """Some open state lies on a cheapest path with its true g, so its key is at most weight * cost."""
    at_start = estimate(space, space.starts[0])
    if order.revisit is not Revisit.REOPEN:
        return at_start
    lowest, weight = loop.lowest(), max(order.g_weight, order.h_weight)
    return max(at_start, lowest if weight == 1 else lowest / weight)
