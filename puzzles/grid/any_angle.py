"""The algorithm `any-angle`: a path of straight lines that turns only at the centres of cells."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from puzzles.grid.moves import Cell, Corners
from puzzles.grid.sight import Sight
from puzzles.grid.terrain import GridMap
from puzzles.grid.theta_star import LATEST, NEAREST, STORED, ThetaStar
from statesearch import Event, InputError
from statesearch.algorithms.specialised import ArraySearch, Request
from statesearch.edits import Edit, Outdated
from statesearch.result import Kind
from statesearch.routines import Routines


class Line(NamedTuple):
    """A straight move, in cells."""

    dx: int
    dy: int


class AnyAngleSearch(ArraySearch):
    """Its states are the cells where the path turns."""

    _has_outlived_edits = False

    def __init__(self, ground: GridMap, goals: Sequence[Cell], corners: Corners, request: Request) -> None:
        if ground.least != ground.most:
            raise InputError("any-angle needs every open cell to cost the same; use astar on this map")
        self._ground, self._corners, self._starts = ground, corners, request.starts
        self._theta = theta = ThetaStar.towards(list(map(self._number, goals)), self._sight())
        self.routines = Routines(theta)
        for start, length in self._head_starts().items():
            cell = theta.tally[NEAREST] = self._number(start)
            theta.is_reached[cell], theta.tally[STORED] = 1, theta.tally[STORED] + 1
            theta.lengths[cell] = theta.unchecked_lengths[cell] = length
            theta.parents[cell] = theta.unchecked_parents[cell] = cell
            theta.open(cell)

    def advance(self, expansions: int) -> bool:
        return bool(self.routines.call(ThetaStar.advance, expansions))

    def counts(self) -> tuple[int, int, int, int]:
        expanded, generated, reopened, stored = self._theta.tally[:4]
        return expanded, generated, reopened, stored

    def solution(self) -> tuple[list[Cell], list[Line], Any] | None:
        if not self._theta.heap.size[0]:
            return None
        turns = self._pulled_tight(self._turns_to(self._theta.heap.first()))
        if self._still_clear(turns) != turns:
            raise Outdated
        cells = list(map(self._cell, turns))
        moves = [Line(x - from_x, y - from_y) for (from_x, from_y), (x, y) in pairwise(cells)]
        return (
            cells,
            moves,
            self._starts[cells[0]] + self._ground.least * sum(math.hypot(*move) for move in moves),
        )

    def latest(self) -> Event:
        cell = self._theta.tally[LATEST]
        parent = self._theta.parents[cell]
        cost = self._ground.least * self._theta.lengths[cell]
        return Event(
            Kind.EXPAND, self._cell(cell), cost, parent=None if parent == cell else self._cell(parent)
        )

    def closest(self) -> list[Cell]:
        return list(map(self._cell, self._still_clear(self._turns_to(self._theta.tally[NEAREST]))))

    def outlives(self, edit: Edit) -> bool:
        """Lines that have been blocked can only have made its lengths too low, which `solution` finds out."""
        if self._ground.least != self._ground.most:
            return False
        if self._theta.sight.around.obj is not self._ground.around:
            self._theta = self._theta._replace(sight=self._sight())
            self.routines = Routines(self._theta)
        for cell in map(self._number, edit.gained):
            if self._theta.is_reached[cell]:
                self._theta.open(cell)
        self._has_outlived_edits = True
        return True

    def _head_starts(self) -> dict[Cell, float]:
        """Each start's cost as a length. A gap beyond the length of any path is cut down to that."""
        longest, unit = 2.0 * len(self._ground.around), self._ground.least
        starts = sorted(self._starts, key=self._starts.__getitem__)
        lengths = {starts[0]: 0.0}
        for cheaper, dearer in pairwise(starts):
            gap = float(self._starts[dearer] - self._starts[cheaper])
            lengths[dearer] = lengths[cheaper] + (longest if gap > longest * unit else gap / (unit or 1))
        return lengths

    def _turns_to(self, cell: int) -> list[int]:
        turns, parents = [cell], self._theta.parents
        while parents[turns[-1]] != turns[-1]:
            turns.append(parents[turns[-1]])
        return turns[::-1]

    def _pulled_tight(self, turns: list[int]) -> list[int]:
        """Without each turn whose two neighbours see one another."""
        if len(turns) > 2 and self._sees(turns[0], turns[-1]):
            return [turns[0], turns[-1]]
        kept: list[int] = []
        for cell in turns:
            while len(kept) > 1 and self._sees(kept[-2], cell):
                kept.pop()
            kept.append(cell)
        return kept

    def _still_clear(self, turns: list[int]) -> list[int]:
        for place in range(1, len(turns) if self._has_outlived_edits else 0):
            if not self._sees(turns[place - 1], turns[place]):
                return turns[:place]
        return turns

    def _sees(self, cell: int, other: int) -> bool:
        return bool(self.routines.call(ThetaStar.sees, cell, other))

    def _sight(self) -> Sight:
        return Sight.on(self._ground.around, self._ground.width, self._corners)

    def _number(self, cell: Cell) -> int:
        return cell[1] * self._ground.width + cell[0]

    def _cell(self, number: int) -> Cell:
        return number % self._ground.width, number // self._ground.width
