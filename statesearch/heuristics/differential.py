"""Differential heuristics, or landmarks (Goldberg and Harrelson, 2005; Sturtevant and others, 2009)."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import field, frozen

from statesearch.compiler.data.shared_arrays import fetch
from statesearch.edits import Watch, watch_on
from statesearch.errors import InputError
from statesearch.heuristics.building import Building
from statesearch.heuristics.landmark_tables import TableBuilder
from statesearch.heuristics.recipes import (
    NEVER_OVERESTIMATES,
    Recipe,
    TableRecipe,
    claims_consistency,
    default_heuristic,
    may_be_admissible,
)
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost, Heuristic, zero
from statesearch.spaces.backward import backward_assumptions

_COLUMNS_IN_A_LINE = 16  # of the processor's cache, in single precision
# A difference of at least this share of the entries has an error that counts as noise in a sum of costs.
# Allowing for it there too would spoil the ties, and a search on a map would expand several times as much.
_TRUSTED_SHARE = 1e-3


@frozen(eq=False)
class Landmarks:
    """Each column holds every state's cost to a pivot, or minus its cost from one.

    Either way the triangle inequality makes `column[state] - column[goal]` a lower bound. An
    infinite difference proves a dead end. Where the costs are the same both ways, the opposite
    difference is a lower bound too.
    """

    index: Callable[[Any], int]
    table: Any
    highest: tuple[Cost, ...]  # in each column, among the goals
    lowest: tuple[Cost, ...]  # the same; but empty, unless the costs are the same both ways
    base: Heuristic
    nothing: Cost  # zero, of the table's type
    trusted_from: Cost  # a smaller difference may be mostly the rounding of the entries
    rounding: Cost  # the most that this can be, which is then taken off
    starts: Sequence[Any]
    watch: Watch
    is_dense: bool  # whether `index` is the problem's `state_index`
    is_of_reachable_states = True

    @property
    def admissible(self) -> bool:
        """Someone may keep it while the map changes."""
        return not self.watch.has_saving()

    @property
    def consistent(self) -> bool:
        """Not if the rounding may be large beside the whole search's cost."""
        is_swamped = self.rounding and any(self._difference(each) < self.trusted_from for each in self.starts)
        return claims_consistency(self.base) and not is_swamped

    @property
    def fetch_ahead(self) -> Callable[[Any], None] | None:
        """That pays only where the row is found quickly, and lies in an array."""
        return self._fetch if self.is_dense and not isinstance(self.table, tuple) else None

    def _fetch(self, state: Any) -> None:
        width = len(self.highest)
        for column in range(0, width, _COLUMNS_IN_A_LINE):
            fetch(self.table, self.index(state) * width + column)

    def __call__(self, state: Any) -> Cost:
        bound = self._difference(state)
        if bound < self.trusted_from:
            bound = max(bound - self.rounding, self.nothing)
        return max(self.base(state), bound)

    def _difference(self, state: Any) -> Cost:
        row = self.index(state) * len(self.highest)
        return self._two_way(row) if self.lowest else self._one_way(row)

    def _one_way(self, row: int) -> Cost:
        best = self.nothing
        for column, highest in enumerate(self.highest):
            gap = self.table[row + column] - highest
            best = gap if gap > best else best
        return best

    def _two_way(self, row: int) -> Cost:
        above = below = self.nothing
        for column, highest in enumerate(self.highest):
            cost = self.table[row + column]
            over, under = cost - highest, self.lowest[column] - cost
            above = over if over > above else above
            below = under if under > below else below
        return max(above, below)


@frozen
class Differential(TableRecipe):
    """The best bound from so many pivots, and never less than the problem's own heuristic.

    It visits every reachable state for each pivot, so it pays over many queries on one map.

    Each pivot, or landmark, is as far as possible from the others. It takes 16 bytes a state, or 8 if costs
    are the same both ways. Without `predecessors` or `reversible` it has only the costs from the pivots. With
    float costs, a bound that is under a thousandth of the costs it comes from is lowered by all that rounding
    may have added.

    The table is shared and kept on disk if the problem has `state_index` and `space_key`, as grids and graphs
    do. For a map that has been edited, it is kept in memory alone.
    """

    pivots: int = field(default=10)

    @pivots.validator
    def _few(self, _: object, value: object) -> None:
        if not isinstance(value, int) or not 1 <= value <= 256:
            raise InputError(f"a differential heuristic has 1 to 256 pivots, not {value!r}")

    def with_argument(self, text: str) -> Recipe:
        return Differential(int(text) if text.isdecimal() else text)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return f"differential:{self.pivots}"

    def assumptions(self, problem: AnyProblem) -> list[str]:
        unproven = _base(problem) is not zero and not is_proven(problem, "heuristic")
        return ([NEVER_OVERESTIMATES] if unproven else []) + backward_assumptions(problem)

    def building(self, problem: AnyProblem, starts: Sequence[Any]) -> Building[Heuristic]:
        starts = starts or [problem.initial]
        builder = TableBuilder(problem, starts, self.pivots, str(self))
        table, is_up_to_date = yield from builder.table()
        goals = builder.goal_indices() if is_up_to_date else []  # with none, the table is not read
        columns = list(zip(*map(table.row, goals), strict=True))
        highest = tuple(map(max, columns))
        lowest = tuple(map(min, columns)) if table.is_two_way else ()
        size = table.largest_rounded(highest + lowest)
        nothing = 0 if isinstance(table.numbers, tuple) else 0.0
        return Landmarks(
            builder.index,
            table.numbers,
            highest,
            lowest,
            _base(problem),
            nothing,
            size * _TRUSTED_SHARE or nothing,
            size * table.relative_error or nothing,
            starts,
            watch_on(problem),
            builder.dense,
        )


def _base(problem: AnyProblem) -> Heuristic:
    own = default_heuristic(problem)
    return own if may_be_admissible(own) else zero
