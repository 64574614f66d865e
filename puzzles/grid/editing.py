"""Changes a map's cells in place, in time that does not depend on its size."""

import copy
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


class Editor:
    """Holds the arrays of a map that has been edited.

    Until then they are immutable, so that a search which outlives its call need not copy them.
    """

    least: float
    most: float

    def __init__(self, width: int, kinds: bytes, costs: Any, around: bytes) -> None:
        self._width, self._height, self._first_kinds = width, len(kinds) // width, kinds
        self.kinds, self.around = ReadOnlyArray("B", kinds), ReadOnlyArray("B", around)
        self.costs: Any = None if costs is None else ReadOnlyArray(costs.typecode, costs)
        # How many open cells have each cost.
        self._counts: Counter[float] = Counter(() if costs is None else compress(costs, kinds))
        if costs is None and (open_cells := len(kinds) - kinds.count(WALL)):
            self._counts[1] = open_cells
        self._find_extremes()

    def copy(self) -> "Editor":
        twin = copy.copy(self)
        twin.kinds, twin.around, twin.costs = map(copy.copy, (self.kinds, self.around, self.costs))
        twin._counts = self._counts.copy()
        return twin

    def set_cost(self, cells: list[Cell], cost: float) -> None:
        if cost != math.inf:
            cost = self._make_room_for(cost)
        for x, y in cells:
            at = y * self._width + x
            if self.kinds[at] != WALL:
                self._forget(1 if self.costs is None else self.costs[at])
            if cost == math.inf:
                self._set_kind(x, y, WALL)
                continue
            self._counts[cost] += 1
            if self.costs is not None:
                self.costs.put(at, cost)
            if self.kinds[at] == WALL:
                self._set_kind(x, y, self._first_kinds[at] or LAND)
        if self.least not in self._counts or self.most not in self._counts:
            self._find_extremes()
        elif cost != math.inf:
            self.least, self.most = min(self.least, cost), max(self.most, cost)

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

    def _forget(self, cost: float) -> None:
        self._counts[cost] -= 1
        if not self._counts[cost]:
            del self._counts[cost]

    def _find_extremes(self) -> None:
        self.least = min(self._counts, default=1)
        self.most = max(self._counts, default=1)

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
