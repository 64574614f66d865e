"""Straight lines between the centres of cells."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from puzzles.grid.moves import NAMES, Cell, Corners, exits

_NORTH, _EAST, _SOUTH, _WEST, _NORTH_EAST, _SOUTH_EAST, _SOUTH_WEST, _NORTH_WEST = range(8)  # as in NAMES


class Sight(NamedTuple):
    """A line is clear if a unit could walk through the cells that it crosses.

    Where it passes exactly through a corner, that is a diagonal step. Cells go by `y * width + x`.
    """

    around: Any
    allowed: Any  # for each value of `around`, a bit for each step that the rule for corners allows
    width: int

    @classmethod
    def on(cls, around: Any, width: int, corners: Corners) -> "Sight":
        return cls(memoryview(around).toreadonly(), memoryview(_allowed(corners)), width)

    def may_step(self, cell: int, way: int) -> bool:
        return bool(self.allowed[self.around[cell]] >> way & 1)

    def is_clear(self, cell: int, end: int) -> bool:
        dx, dy = end % self.width - cell % self.width, end // self.width - cell // self.width
        if dx > 0:
            sideways, step_x, diagonal = _EAST, 1, _SOUTH_EAST if dy > 0 else _NORTH_EAST
        else:
            sideways, step_x, diagonal = _WEST, -1, _SOUTH_WEST if dy > 0 else _NORTH_WEST
        upright, step_y = (_SOUTH, self.width) if dy > 0 else (_NORTH, -self.width)
        across, down = abs(dx), abs(dy)
        lead = across - down  # above zero if the line leaves this cell sideways
        while cell != end:
            if lead > 0:
                way, step, lead = sideways, step_x, lead - 2 * down
            elif lead < 0:
                way, step, lead = upright, step_y, lead + 2 * across
            else:
                way, step, lead = diagonal, step_x + step_y, 2 * (across - down)
            if not self.may_step(cell, way):
                return False
            cell += step
        return True


@cache
def _allowed(corners: Corners) -> bytes:
    return bytes(sum(1 << NAMES.index(step[0]) for step in steps) for steps in exits(8, corners))


def cells_along(start: Cell, end: Cell) -> Iterator[Cell]:
    """For drawing a line: one cell in each row or column that it crosses."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    count = max(abs(dx), abs(dy), 1)
    for k in range(count + 1):
        yield x + round(dx * k / count), y + round(dy * k / count)
