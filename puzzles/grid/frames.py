"""Where a map lies in the world, as ROS has it."""

import math
from typing import Any

from attrs import frozen

from puzzles.grid.moves import Cell
from statesearch import InputError

_NOISE = 1e-9  # of a cell; a place on the line between two cells belongs to the later one


@frozen
class Frame:
    """The map's bottom left corner is at (x, y), in metres, and its rows run at the angle `yaw`."""

    width: int
    height: int
    resolution: float
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def cell_at(self, place: Any) -> Cell:
        """The cell that holds a place, which is (x, y) in metres."""
        try:
            x, y = map(float, place)
        except (TypeError, ValueError):
            raise InputError(f"a place is (x, y) in metres, not {place!r:.60}") from None
        across, up = _turned((x - self.x) / self.resolution, (y - self.y) / self.resolution, -self.yaw)
        if not (0 <= across + _NOISE < self.width and 0 <= up + _NOISE < self.height):
            (left, bottom), (right, top) = self._place(0, 0), self._place(self.width, self.height)
            corners = f"{left:g},{bottom:g} and {right:g},{top:g}"
            raise InputError(f"the place {x:g},{y:g} is off the map, whose corners are {corners}, in metres")
        return int(across + _NOISE), self.height - 1 - int(up + _NOISE)

    def place_of(self, cell: Cell) -> tuple[float, float]:
        """The centre of a cell, in metres."""
        return self._place(cell[0] + 0.5, self.height - cell[1] - 0.5)

    def _place(self, across: float, up: float) -> tuple[float, float]:
        x, y = _turned(across * self.resolution, up * self.resolution, self.yaw)
        return round(self.x + x, 9) + 0.0, round(self.y + y, 9) + 0.0  # adding makes -0.0 plain


def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)
