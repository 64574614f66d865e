"""Changes a map's cells in place, in time that does not depend on its size."""

import copy
import heapq
import math
from collections import Counter
from decimal import Decimal
from itertools import compress
from numbers import Real
from typing import Any

from puzzles.grid.moves import OPPOSITES, STEPS, Cell
from statesearch import InputError
from statesearch.immutable import ReadOnlyArray

WALL, LAND, WATER = range(3)  # no move leads from land to water, or back


def checked_cost(cost: Any) -> float:
    """A whole number becomes an integer, so that a map of integers stays one."""
    is_number = isinstance(cost, Real | Decimal) and not isinstance(cost, bool)
    if not (is_number and cost == cost and (0 <= cost < 2**53 or cost == math.inf)):
        raise InputError(f"a cost is a number from 0 to 2**53, or math.inf for a wall, not {cost!r}")
    return int(cost) if float(cost).is_integer() else float(cost)


class _Costs:
    """How many open cells have each cost. The heaps drop a cost that is gone when it comes to the top."""

    def __init__(self, counts: Counter[float]) -> None:
        self._counts = counts
        self._build_heaps()

    def copy(self) -> "_Costs":
        return _Costs(self._counts.copy())

    def add(self, cost: float) -> None:
        self._counts[cost] += 1
        if self._counts[cost] == 1:
            heapq.heappush(self._lowest, cost)
            heapq.heappush(self._highest, -cost)
        if len(self._lowest) + len(self._highest) > 4 * len(self._counts):
            self._build_heaps()

    def remove(self, cost: float) -> None:
        self._counts[cost] -= 1
        if not self._counts[cost]:
            del self._counts[cost]

    def extremes(self) -> tuple[float, float]:
        """The least and the most."""
        if not self._counts:
            return 1, 1
        while self._lowest[0] not in self._counts:
            heapq.heappop(self._lowest)
        while -self._highest[0] not in self._counts:
            heapq.heappop(self._highest)
        return self._lowest[0], -self._highest[0]

    def _build_heaps(self) -> None:
        self._lowest, self._highest = list(self._counts), [-cost for cost in self._counts]
        heapq.heapify(self._lowest)
        heapq.heapify(self._highest)


class Editor:
    """Holds the arrays of a map that has been edited.

    Until then they are immutable, so that a search which outlives its call need not copy them.
    """

    def __init__(self, width: int, kinds: bytes, costs: Any, around: bytes) -> None:
        self._width, self._height, self._first_kinds = width, len(kinds) // width, kinds
        self.kinds, self.around = ReadOnlyArray("B", kinds), ReadOnlyArray("B", around)
        self.costs: Any = None if costs is None else ReadOnlyArray(costs.typecode, costs)
        counts: Counter[float] = Counter(() if costs is None else compress(costs, kinds))
        if costs is None and (open_cells := len(kinds) - kinds.count(WALL)):
            counts[1] = open_cells
        self.open_costs = _Costs(counts)

    def copy(self) -> "Editor":
        twin = copy.copy(self)
        twin.kinds, twin.around, twin.costs = map(copy.copy, (self.kinds, self.around, self.costs))
        twin.open_costs = self.open_costs.copy()
        return twin

    def set_cost(self, cells: list[Cell], cost: float) -> None:
        if cost != math.inf:
            cost = self._make_room_for(cost)
        for x, y in cells:
            at = y * self._width + x
            if self.kinds[at] != WALL:
                self.open_costs.remove(1 if self.costs is None else self.costs[at])
            if cost == math.inf:
                self._set_kind(x, y, WALL)
                continue
            self.open_costs.add(cost)
            if self.costs is not None:
                self.costs.put(at, cost)
            if self.kinds[at] == WALL:
                self._set_kind(x, y, self._first_kinds[at] or LAND)

    def _make_room_for(self, cost: float) -> float:
        """Give the array of costs a type that holds this one. Returns the cost as the array has it."""
        import numpy as np

        code = "d" if isinstance(cost, float) else "q"
        if self.costs is None:
            if cost == 1:
                return cost
            self.costs = ReadOnlyArray(code, ReadOnlyArray(code, [1]) * len(self.kinds))
        elif self.costs.typecode not in ("d", code):
            code = "d" if self.costs.typecode == "f" else code
            self.costs = ReadOnlyArray(code, np.asarray(self.costs).astype(code).tobytes())
        return float(cost) if self.costs.typecode == "d" else cost

    def _set_kind(self, x: int, y: int, kind: int) -> None:
        """Also mends the bits that say which neighbours are of the same kind."""
        at, bits = y * self._width + x, 0
        self.kinds.put(at, kind)
        for way, (dx, dy) in enumerate(STEPS):
            if 0 <= x + dx < self._width and 0 <= y + dy < self._height:
                other, back = at + dy * self._width + dx, 1 << OPPOSITES[way]
                if kind != WALL and self.kinds[other] == kind:
                    bits |= 1 << way
                    self.around.put(other, self.around[other] | back)
                else:
                    self.around.put(other, self.around[other] & ~back)
        self.around.put(at, bits)
