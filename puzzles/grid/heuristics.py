"""Distances on open ground to the nearest goal, times the least cost of a cell."""

import math
from collections.abc import Callable, Sequence

from attrs import frozen

from puzzles.grid.moves import Cell
from puzzles.grid.terrain import GridMap

_DIAGONAL_EXTRA = math.sqrt(2) - 1


def manhattan(across: int, down: int) -> float:
    return across + down


def octile(across: int, down: int) -> float:
    return max(across, down) + _DIAGONAL_EXTRA * min(across, down)


def euclidean(across: int, down: int) -> float:
    return math.sqrt(across * across + down * down)


def chebyshev(across: int, down: int) -> float:
    return max(across, down)


@frozen(eq=False)
class Nearest:
    distance: Callable[[int, int], float]
    goals: Sequence[Cell]
    map: GridMap
    admissible: bool = True

    @property
    def consistent(self) -> bool:
        """A distance obeys the triangle inequality, so it is enough that no step costs less than it."""
        return self.admissible

    def __call__(self, cell: Cell) -> float:
        return self.map.least * self.gap(cell)

    def gap(self, cell: Cell) -> float:
        """The distance alone."""
        x, y = cell
        if len(self.goals) == 1:
            goal_x, goal_y = self.goals[0]
            return self.distance(abs(x - goal_x), abs(y - goal_y))
        distances = (self.distance(abs(x - goal_x), abs(y - goal_y)) for goal_x, goal_y in self.goals)
        return min(distances, default=self.distance(0, 0))  # a zero of the same type as the others
