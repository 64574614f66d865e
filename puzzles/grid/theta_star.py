"""Lazy Theta* (Nash, Koenig and Tovey, 2010), changed so that its path is never longer than the grid's best.

Each cell has a path that is known to be clear. It may also have a shorter one, straight from a cell further
back, whose line is checked only when the cell comes to the top. A cell is opened again whenever a single
step improves it. So some cell of the grid's best path is always open, at no more than its cost on the grid.
"""

import math
from typing import Any, NamedTuple

from puzzles.grid.moves import STEPS
from puzzles.grid.sight import Sight
from statesearch.heap import Heap
from statesearch.routines import as_array, new_array

EXPANDED, GENERATED, REOPENED, STORED, LATEST, NEAREST = range(6)  # the places in `tally`
_NOISE = 1e-9
_DIAGONAL = math.sqrt(2)


class ThetaStar(NamedTuple):
    sight: Sight
    goals: Any
    steps: Any  # what each way adds to a cell's number
    heap: Heap
    is_reached: Any
    lengths: Any  # of each cell's clear path
    parents: Any  # the last turn on that path; a start is its own
    unchecked_lengths: Any
    unchecked_parents: Any  # the same as in `parents`, where there is nothing to check
    least_gap: Any  # an array of one: how near to a goal the search has come
    tally: Any

    @classmethod
    def towards(cls, goals: list[int], sight: Sight) -> "ThetaStar":
        size, steps = len(sight.around), [dy * sight.width + dx for dx, dy in STEPS]
        return cls(
            sight,
            as_array("q", goals),
            as_array("q", steps),
            Heap.below(size),
            is_reached=new_array("B", size),
            lengths=new_array("d", size),
            parents=new_array("i", size),
            unchecked_lengths=new_array("d", size),
            unchecked_parents=new_array("i", size),
            least_gap=new_array("d", 1, math.inf),
            tally=new_array("q", 6),
        )

    def advance(self, expansions: int) -> bool:
        """Says whether it has ended, with a goal at the top of the heap or with an empty heap."""
        heap, tally = self.heap, self.tally
        stop = tally[EXPANDED] + expansions
        while heap.size[0]:
            cell = heap.first()
            if self.unchecked_parents[cell] != self.parents[cell] and not self._is_confirmed(cell):
                self.open(heap.pop())
                continue
            gap = self._gap(cell)
            if gap < self.least_gap[0]:
                self.least_gap[0], tally[NEAREST] = gap, cell
            if gap == 0 and len(self.goals):
                return True
            if tally[EXPANDED] == stop:
                return False
            self._expand(heap.pop())
        return True

    def open(self, cell: int) -> None:
        self.heap.push(cell, self.unchecked_lengths[cell] + self._gap(cell))

    def sees(self, cell: int, other: int) -> bool:
        return self.sight.is_clear(cell, other)

    def _is_confirmed(self, cell: int) -> bool:
        """Check the shorter path, and keep it or drop it."""
        if self.sight.is_clear(cell, self.unchecked_parents[cell]):
            self.lengths[cell], self.parents[cell] = (
                self.unchecked_lengths[cell],
                self.unchecked_parents[cell],
            )
            return True
        self.unchecked_lengths[cell], self.unchecked_parents[cell] = self.lengths[cell], self.parents[cell]
        return False

    def _expand(self, cell: int) -> None:
        self.tally[EXPANDED] += 1
        self.tally[LATEST] = cell
        for way in range(8):
            if self.sight.may_step(cell, way):
                self.tally[GENERATED] += 1
                child, step = cell + self.steps[way], 1.0 if way < 4 else _DIAGONAL
                is_better = self._takes_step(child, self.lengths[cell] + step, cell)
                if is_better or self.heap.holds(child):
                    is_better |= self._takes_line(child, self.parents[cell])
                if is_better:
                    self.open(child)

    def _takes_step(self, cell: int, length: float, parent: int) -> bool:
        if not self.is_reached[cell]:
            self.is_reached[cell], self.unchecked_lengths[cell] = 1, math.inf
            self.tally[STORED] += 1
        elif length > self.lengths[cell] - _NOISE:
            return False
        elif not self.heap.holds(cell):
            self.tally[REOPENED] += 1
        self.lengths[cell], self.parents[cell] = length, parent
        if length < self.unchecked_lengths[cell]:
            self.unchecked_lengths[cell], self.unchecked_parents[cell] = length, parent
        return True

    def _takes_line(self, cell: int, parent: int) -> bool:
        """In a tie, the line wins, since it has one turn less."""
        length = self.lengths[parent] + self._distance(parent, cell)
        if parent in (cell, self.unchecked_parents[cell]) or length > self.unchecked_lengths[cell] + _NOISE:
            return False
        self.unchecked_lengths[cell] = min(length, self.unchecked_lengths[cell])
        self.unchecked_parents[cell] = parent
        return True

    def _gap(self, cell: int) -> float:
        gap = math.inf if len(self.goals) else 0.0
        for place in range(len(self.goals)):
            gap = min(gap, self._distance(cell, self.goals[place]))
        return gap

    def _distance(self, cell: int, other: int) -> float:
        width = self.sight.width
        dx, dy = cell % width - other % width, cell // width - other // width
        return math.sqrt(dx * dx + dy * dy)
