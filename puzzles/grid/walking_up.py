"""The open cells that stand for goals which may be on a wall."""

from collections.abc import Iterable, Sequence
from typing import Any

from puzzles.grid.moves import Cell
from puzzles.grid.terrain import GridMap, followers_of


class WalkUp:
    """`cells` has the open cells that are fewest steps from each goal, counted as if there were no walls.

    The map tells it of each edit, and it changes that list in place.
    """

    def __init__(self, ground: GridMap, goals: Sequence[Cell], moves: int) -> None:
        self._ground, self._goals, self._moves = ground, goals, moves
        self.cells: list[Cell] = []
        self._reach = 0  # the most steps that any of the cells has ever been from its goal
        self._find_cells()
        followers_of(ground).add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        followers_of(self._ground).add(self)

    def is_touched_by(self, cells: Iterable[Cell]) -> bool:
        return any(
            max(abs(x - goal_x), abs(y - goal_y)) <= self._reach
            for x, y in cells
            for goal_x, goal_y in self._goals
        )

    def after_edit(self, cells: Iterable[Cell]) -> None:
        if self.is_touched_by(cells):
            self._find_cells()

    def _find_cells(self) -> None:
        self.cells[:] = [cell for goal in self._goals for cell in self._nearest_open(*goal)]

    def _nearest_open(self, x: int, y: int) -> list[Cell]:
        kinds, reach = self._ground.kinds_by_row(), 1
        while reach < 2 * sum(kinds.shape):
            left, top = max(x - reach, 0), max(y - reach, 0)
            ys, xs = kinds[top : y + reach + 1, left : x + reach + 1].nonzero()
            xs, ys = xs + left, ys + top
            across, down = abs(xs - x), abs(ys - y)
            steps = across.clip(min=down) if self._moves == 8 else across + down
            if len(steps) and (least := int(steps.min())) <= reach:
                self._reach = max(self._reach, least)
                return list(zip(xs[steps == least].tolist(), ys[steps == least].tolist(), strict=True))
            reach *= 2
        self._reach = reach
        return []
