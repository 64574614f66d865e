"""The shape of a board and its goal, and what follows from those alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from operator import index
from typing import Any, TypeAlias

from attrs import frozen

from statesearch import InputError

State: TypeAlias = tuple[int, ...]  # the tile on each cell, row by row; 0 is the blank
MOST_CELLS = 1024
GOALS = ("blank-last", "blank-first", "snail")
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


@frozen(eq=False)
class Frame:
    rows: int
    columns: int
    goal: State

    @cached_property
    def homes(self) -> tuple[tuple[int, int], ...]:
        """The row and column of each tile in the goal."""
        cells = {tile: cell for cell, tile in enumerate(self.goal)}
        return tuple(divmod(cells[tile], self.columns) for tile in range(len(self.goal)))

    @cached_property
    def moves(self) -> tuple[tuple[tuple[str, int], ...], ...]:
        """For each cell of the blank: where it can go, by direction and cell."""
        return tuple(
            tuple(
                (name, (row + down) * self.columns + column + right)
                for name, (down, right) in DIRECTIONS.items()
                if 0 <= row + down < self.rows and 0 <= column + right < self.columns
            )
            for row in range(self.rows)
            for column in range(self.columns)
        )

    def can_reach_goal(self, state: State) -> bool:
        """A move swaps two cells and takes the blank a step, so those parities agree (Johnson, 1879)."""
        if 1 in (self.rows, self.columns):  # in a line, no tile can pass another
            return [tile for tile in state if tile] == [tile for tile in self.goal if tile]
        cells, swaps = (
            [row * self.columns + column for row, column in (self.homes[tile] for tile in state)],
            0,
        )
        for cell in range(len(cells)):
            while (other := cells[cell]) != cell:
                cells[cell], cells[other], swaps = cells[other], other, swaps + 1
        return (swaps + sum(divmod(state.index(0), self.columns)) + sum(self.homes[0])) % 2 == 0


def flatten(board: Iterable[Any]) -> tuple[State, tuple[int, int] | None]:
    """The tiles of a flat or nested board, and its size if it has rows."""
    parts = list(board)
    try:
        if not parts or not isinstance(parts[0], Iterable):
            return tuple(map(index, parts)), None
        rows = [tuple(map(index, row)) for row in parts]
    except TypeError:
        raise InputError(
            "a board is a list of whole numbers, or a list of rows of them, with 0 for the blank"
        ) from None
    if len(set(map(len, rows))) > 1:
        raise InputError(f"the rows differ in length: {', '.join(str(len(row)) for row in rows[:20])}")
    return tuple(tile for row in rows for tile in row), (len(rows), len(rows[0]))


def check_tiles(tiles: State, what: str) -> None:
    if not 2 <= len(tiles) <= MOST_CELLS:
        raise InputError(f"the {what} has {len(tiles)} cells; it needs 2 to {MOST_CELLS}")
    missing = sorted(set(range(len(tiles))) - set(tiles))
    if missing:
        odd = next(tile for tile, count in Counter(tiles).items() if count > 1 or not 0 <= tile < len(tiles))
        wrong = "twice" if 0 <= odd < len(tiles) else f"among {len(tiles)} cells"
        lacking = "blank (0)" if missing[0] == 0 else missing[0]
        raise InputError(
            f"the {what} has {odd} {wrong} and no {lacking}; it needs each of 0 to {len(tiles) - 1} once"
        )


def named_goal(name: str, rows: int, columns: int) -> State:
    """In the snail, the tiles wind clockwise from the top left, and the blank is at the end."""
    count = rows * columns
    if name == "blank-first":
        return tuple(range(count))
    tiles = (*range(1, count), 0)
    if name == "blank-last":
        return tiles
    rest = [tuple(range(first, first + columns)) for first in range(0, count, columns)]
    spiral: list[int] = []
    while rest:
        spiral.extend(rest[0])
        rest = list(zip(*rest[1:], strict=True))[::-1]  # turned to the left
    return tuple(tile for _, tile in sorted(zip(spiral, tiles, strict=True)))


def frame_for(tiles: State, size: Sequence[int] | None, goal: str | Iterable[Any]) -> Frame:
    check_tiles(tiles, "board")
    count, side = len(tiles), math.isqrt(len(tiles))
    if size is None and side * side != count:
        raise InputError(
            f"{count} cells do not make a square; give the size as rows x columns, such as --size 2x3"
        )
    rows, columns = size or (side, side)
    if rows * columns != count or rows < 1:
        raise InputError(f"a board of {rows}x{columns} has {rows * columns} cells, and this has {count}")
    if isinstance(goal, str) and goal not in GOALS:
        raise InputError(f"unknown goal {goal!r}; use {', '.join(GOALS)} or the tiles themselves")
    target = named_goal(goal, rows, columns) if isinstance(goal, str) else flatten(goal)[0]
    if len(target) != count:
        raise InputError(f"the goal has {len(target)} cells and the board has {count}")
    check_tiles(target, "goal")
    return _shared(rows, columns, target)


_shared = lru_cache(maxsize=16)(Frame)  # so that a batch works out each table once
