"""Additive pattern databases (Korf and Felner, 2002).

A table holds the fewest moves *of one group's tiles* that bring them home from each placement. No
move counts for two groups, so the sum is admissible. It is not always consistent, since each entry
is the least over all places of the blank.
"""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from attrs import field, frozen

from puzzles.tiles.board import Frame
from puzzles.tiles.pattern_sums import Groups, Ranked, Sparse, Views
from statesearch import InputError, Recipe
from statesearch.heuristics.tables import Report, cached_table, has_table, require_room

_FORMAT = 1
_MOST_CELLS = 62  # sets of cells are the bits of an integer


def _partition(parts: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(part if isinstance(part, int) else tuple(part) for part in parts)


@frozen
class PatternDatabase(Recipe):
    """`partition` gives the size of each group, as in `(6, 6, 3)`, or the tiles of each."""

    partition: tuple[Any, ...] = field(default=(), converter=_partition)

    @classmethod
    def suited_to(cls, frame: Frame) -> "PatternDatabase":
        """The largest groups whose tables build in seconds."""
        cells = len(frame.goal)
        size = max(k for k in range(1, 7) if math.perm(cells, k) <= 7_000_000)
        full, rest = divmod(cells - 1, size)
        return cls([size] * full + [rest] * (rest > 0))

    def with_argument(self, text: str) -> "PatternDatabase":
        if re.fullmatch(r"[0-9]{1,2}(-[0-9]{1,2})*", text):
            return PatternDatabase(map(int, text.split("-")))
        if re.fullmatch(r"[0-9]{1,4}([./][0-9]{1,4})*", text):
            return PatternDatabase(map(int, group.split(".")) for group in text.split("/"))
        raise InputError(
            f"cannot read pdb:{text}; give sizes, as in pdb:6-6-3, or tiles, as in pdb:1.2.3.4/5.6.7.8"
        )

    def __str__(self) -> str:
        if all(isinstance(part, int) for part in self.partition):
            return f"pdb:{'-'.join(map(str, self.partition))}".rstrip(":")
        return "pdb:" + "/".join(".".join(map(str, part)) for part in self.partition)

    def check(self, problem: Any) -> None:
        for cells in _groups(self, problem.frame) if self.partition else ():
            if not has_table(*_depends_on(problem.frame, cells, self._is_sparse(problem.frame))):
                require_room(_table_name(str(self), cells), _peak_bytes(problem.frame, cells))

    def is_built(self, frame: Frame) -> bool:
        return all(
            has_table(*_depends_on(frame, cells, self._is_sparse(frame))) for cells in _groups(self, frame)
        )

    def build(self, problem: Any) -> Ranked | Sparse:
        frame: Frame = problem.frame
        if not self.partition:
            return PatternDatabase.suited_to(frame).build(problem)
        self.check(problem)
        groups = _groups(self, frame)
        sparse = self._is_sparse(frame)
        tables = tuple(_table(str(self), frame, cells, sparse) for cells in groups)
        return (Sparse if sparse else Ranked)(_views(frame, groups), tables)

    def _is_sparse(self, frame: Frame) -> bool:
        return len(frame.goal) <= 16 and max(map(len, _groups(self, frame))) <= 6


@lru_cache(maxsize=32)
def _groups(database: PatternDatabase, frame: Frame) -> Groups:
    """Each group's home cells, on the board turned so that the blank's home is towards the top left."""
    count, turned = len(frame.goal), _turn(frame)
    if count > _MOST_CELLS:
        raise InputError(f"pattern databases cover boards of up to {_MOST_CELLS} cells; use linear-conflict")
    if not all(isinstance(part, int) for part in database.partition):
        tiles = [tile for part in database.partition for tile in part]
        if (
            len(set(tiles)) < len(tiles)
            or not all(0 < tile < count for tile in tiles)
            or not all(database.partition)
        ):
            raise InputError(f"{database}: a group holds tiles from 1 to {count - 1}, and no tile is in two")
        return tuple(
            tuple(sorted(turned[frame.goal.index(tile)] for tile in part)) for part in database.partition
        )
    if sum(database.partition) != count - 1 or min(database.partition) < 1:
        raise InputError(f"{database} does not fit: the sizes must add up to the {count - 1} tiles")
    # Neighbours hinder each other most. The first group takes rows from the blank on, the rest columns.
    free = [cell for cell in range(count) if cell != turned[frame.goal.index(0)]]
    groups = []
    for size in database.partition:
        groups.append(tuple(sorted(free[:size])))
        free = sorted(free[size:], key=lambda cell: (cell % frame.columns, cell))
    return tuple(groups)


@lru_cache(maxsize=32)
def _turn(frame: Frame) -> tuple[int, ...]:
    """Where each cell lands. Goals that mirror each other then share their tables."""
    row, column = frame.homes[0]
    rows = range(frame.rows)[:: -1 if 2 * row >= frame.rows else 1]
    columns = range(frame.columns)[:: -1 if 2 * column >= frame.columns else 1]
    return tuple(r * frame.columns + c for r in rows for c in columns)


def _depends_on(frame: Frame, cells: tuple[int, ...], sparse: bool) -> tuple[object, ...]:
    return "tiles", _FORMAT, frame.rows, frame.columns, _turn(frame)[frame.goal.index(0)], cells, sparse


def _table(name: str, frame: Frame, cells: tuple[int, ...], sparse: bool) -> memoryview:
    def build(report: Report) -> Any:
        from puzzles.tiles.pattern_builder import build_table, spread_out

        table = build_table(frame.rows, frame.columns, _turn(frame)[frame.goal.index(0)], cells, report)
        return spread_out(table, len(frame.goal), len(cells)) if sparse else table

    return cached_table(
        _table_name(name, cells), build, _peak_bytes(frame, cells), *_depends_on(frame, cells, sparse)
    )


def _table_name(name: str, cells: tuple[int, ...]) -> str:
    return f"the table of {len(cells)} tiles for {name}"


def _peak_bytes(frame: Frame, cells: tuple[int, ...]) -> int:
    """A byte for each placement, and three sets of cells while building."""
    count = len(frame.goal)
    return math.perm(count, len(cells)) * (1 + 3 * (2 if count <= 16 else 4 if count <= 32 else 8))


@lru_cache(maxsize=32)
def _views(frame: Frame, groups: Groups) -> Views:
    landings = [_turn(frame)]
    row, column = divmod(landings[0][frame.goal.index(0)], frame.columns)
    if frame.rows == frame.columns and row == column:
        landings.append(tuple(cell % frame.rows * frame.rows + cell // frame.rows for cell in landings[0]))
    return tuple(
        (lands, tuple(tuple(frame.goal[lands.index(cell)] for cell in cells) for cells in groups))
        for lands in landings
    )
