"""Heuristics that need no table. None counts the blank, so a move changes each by one at most."""

from functools import lru_cache

from puzzles.tiles.board import Frame, State
from statesearch.immutable import Immutable


class Misplaced(Immutable):
    consistent = True

    def __init__(self, frame: Frame) -> None:
        self.goal = frame.goal

    def __call__(self, state: State) -> int:
        return sum(1 for tile, wanted in zip(state, self.goal, strict=True) if tile and tile != wanted)


class Manhattan(Immutable):
    consistent = True

    def __init__(self, frame: Frame) -> None:
        self.columns, self.steps = frame.columns, _steps(frame)

    def __call__(self, state: State) -> int:
        cells = len(state)
        return sum(self.steps[tile * cells + cell] for cell, tile in enumerate(state))

    def after(self, estimate: int, state: State, action: str, child: State) -> int:
        """Only one tile has moved. The action tells from where, sooner than a look for the blank would."""
        target, cells = state.index(0), len(state)  # compiled code knows a state's length beforehand
        step = self.columns if action in ("up", "down") else 1
        source = target - step if action in ("up", "left") else target + step
        if not 0 <= source < cells or child[source]:  # a subclass may name its moves otherwise
            source = child.index(0)
        row = state[source] * cells
        return estimate + self.steps[row + target] - self.steps[row + source]


@lru_cache(maxsize=16)
def _steps(frame: Frame) -> tuple[int, ...]:
    """How far each tile is from home on each cell."""
    return tuple(
        abs(cell // frame.columns - row) + abs(cell % frame.columns - column) if tile else 0
        for tile, (row, column) in enumerate(frame.homes)
        for cell in range(len(frame.goal))
    )


class LinearConflict(Immutable):
    """Manhattan, plus two for each tile that must leave its home line to let the others pass.

    That is the tiles outside the longest run in order (Hansson, Mayer and Yung, 1992). Counting two
    for every *pair* out of order overestimates.
    """

    consistent = True

    def __init__(self, frame: Frame) -> None:
        self.manhattan = Manhattan(frame)
        self.rows, self.columns, self.homes = frame.rows, frame.columns, frame.homes

    def __call__(self, state: State) -> int:
        leaving = sum(self._leaving(state, row, False) for row in range(self.rows))
        leaving += sum(self._leaving(state, column, True) for column in range(self.columns))
        return self.manhattan(state) + 2 * leaving

    def after(self, estimate: int, state: State, action: str, child: State) -> int:
        """Only the line that the tile belongs in can change, if it crosses into it or out of it."""
        source, target = child.index(0), state.index(0)
        sideways = source // self.columns == target // self.columns
        row, column = self.homes[state[source]]
        line = column if sideways else row
        change = self._leaving(child, line, sideways) - self._leaving(state, line, sideways)
        return self.manhattan.after(estimate, state, action, child) + 2 * change

    def _leaving(self, state: State, line: int, is_column: bool) -> int:
        # Patience sorting, with the top of each pile as a bit.
        cell, step, length = (
            (line, self.columns, self.rows) if is_column else (line * self.columns, 1, self.columns)
        )
        tops = leaving = 0
        for _ in range(length):
            row, column = self.homes[state[cell]]
            if state[cell] and line == (column if is_column else row):
                bit = 1 << (row if is_column else column)
                higher = tops & -bit
                tops = tops ^ (higher & -higher) | bit
                leaving += higher != 0
            cell += step
        return leaving
