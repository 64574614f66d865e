"""Picks landmarks, and builds, keeps and finds again the table of every state's costs from and to them."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from statesearch.edits import edits_of
from statesearch.engine.limits import setup_progress
from statesearch.heuristics import recent_tables
from statesearch.heuristics.building import Building, costs_by_index, finish, listed, swept
from statesearch.heuristics.tables import Report, cached_table, require_room
from statesearch.hooks import is_proven, optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.locking import imported
from statesearch.problem import AnyProblem, Cost, state_count
from statesearch.spaces.backward import way_back
from statesearch.spaces.model import forward

_FORMAT = 3
_MOST_PARTS = 8
_PRICE_OF_AN_ENTRY = 4  # in expansions, which take about twice as long as working it out


class Table(NamedTuple):
    """A row for each state: minus its cost from each pivot, and then its cost to each."""

    numbers: Any
    width: int
    is_two_way: bool  # then the costs to the pivots are left out, since they are the same as those from them

    def row(self, index: int) -> Sequence[Cost]:
        return self.numbers[self.width * index : self.width * (index + 1)]  # type: ignore[no-any-return]

    def largest_rounded(self, entries: Iterable[Cost]) -> float:
        """The size of the largest of these that may have been rounded; 0 if none may."""
        if getattr(self.numbers, "format", "") == "f":  # single precision is used only where all is exact
            return 0
        return max((abs(each) for each in entries if type(each) is float and math.isfinite(each)), default=0)

    @property
    def relative_error(self) -> float:
        """Each step may round a path's sum by its last bit, and there are fewer steps than rows."""
        return sys.float_info.epsilon * len(self.numbers) / self.width


class TableBuilder:
    def __init__(self, problem: AnyProblem, starts: Sequence[Any], pivots: int, name: str) -> None:
        self.problem, self.pivots, self.name = problem, pivots, name
        self.spaces = [forward(problem, None, starts)]
        if predecessors := way_back(problem):
            self.spaces.append(evolve(self.spaces[0], successors=predecessors, backward=True))
        self._full_width = pivots * len(self.spaces)
        self._states: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._exact = False
        # A proven key covers all the data of the moves. Any other may have been forgotten in an edit.
        self._is_proven = all(
            is_proven(problem, name) for name in ("predecessors", "state_index", "space_key")
        )
        self.dense = self.spaces[0].state_index is not None
        self.index: Callable[[Any], int] = self.spaces[0].state_index or self._numbers.__getitem__

    def states(self) -> list[Any]:
        """Those that the start can reach."""
        finish(self._list_states())
        return self._states

    def _list_states(self) -> Building[None]:
        if self._states:
            return
        pairs = yield from listed((yield from swept(self.spaces[0], self.dense)))
        self._states = [state for state, _ in pairs]
        self._exact = not all(
            type(cost) is float or (type(cost) is int and cost <= 2**50) for _, cost in pairs
        )
        if not self.dense:
            self._numbers.update((state, number) for number, state in enumerate(self._states))

    def goal_indices(self) -> list[int]:
        hook = optional_hook(self.problem, "goals")
        goals = hook() if hook else filter(self.problem.is_goal, self.states())
        return [self.index(goal) for goal in goals if self.dense or goal in self._numbers]

    def table(self) -> Building[tuple[Table, bool]]:
        """The table, and whether it is up to date."""
        space_key = optional_hook(self.problem, "space_key") if self.dense else None
        if space_key is None:
            return (yield from self._table_for_one_query()), True
        edits, key = edits_of(self.problem) if self._is_proven else None, ("differential", self.pivots)
        if edits and edits.count:
            return edits.table(key, self._table_for_now, is_lower_bound=True)
        table, price = self._table_by_key(space_key())
        if edits:
            edits.keep(key, table, price)
        return table, True

    def _price(self) -> int:
        return _PRICE_OF_AN_ENTRY * self._full_width * len(self.states())

    def _table_for_now(self) -> tuple[Table, int]:
        """For a space that changes, and would otherwise fill the disk with tables."""
        return finish(self._table_for_one_query()), self._price()

    def _table_by_key(self, space_key: str) -> tuple[Table, int]:
        """A proven problem is known by its class, which is quicker to tell than the key of its code."""
        facts = space_key, self._full_width, self.pivots, self._is_proven
        moves: Any = type(self.problem) if self._is_proven else self._key()
        starts = list(map(self.index, self.spaces[0].starts))
        # A space that falls into parts has a table for each, and a batch finds it without listing the states.
        known: list[tuple[Table, int]] = recent_tables.recall((moves, facts)) or []
        for table, price in known:
            if all(any(map(math.isfinite, table.row(at))) for at in starts):
                return table, price
        key, count = self._key() if self._is_proven else moves, self._count()
        anchor = min(self.states(), key=self.index)
        if key is None or self._exact:
            return self._table_for_now()
        table, price = self._shared_table(count, anchor, facts, key), self._price()
        recent_tables.remember((moves, facts), [(table, price), *known[: _MOST_PARTS - 1]])
        return table, price

    def _key(self) -> str | None:
        hooks = [space.successors for space in self.spaces]
        return footprint(*hooks, self.index, data=not self._is_proven).key

    def _count(self) -> int:
        """How many rows the table has. If that is too many, it is refused before any is filled."""
        count = state_count(self.problem) if self.dense else len(self.states())
        require_room(self.name, self._peak_bytes(count))
        return count

    def _peak_bytes(self, count: int) -> int:
        """The table and a copy of it, and a few more numbers for each state."""
        return 8 * count * (2 * self._full_width + 8)

    def _as_table(self, numbers: Any, count: int) -> Table:
        width = len(numbers) // count
        return Table(numbers, width, is_two_way=width < self._full_width)

    def _table_for_one_query(self) -> Building[Table]:
        if not self.dense:
            yield from self._list_states()
        count = self._count()
        costs = (yield from self._fill(min(self.states(), key=self.index), count)).ravel()
        if self._exact:  # Decimal does not mix with infinity, and at a dead end any number is admissible
            most = max(abs(cost) for cost in costs if abs(cost) != math.inf)
            return self._as_table(tuple(max(-most, min(cost, most)) for cost in costs), count)
        costs = _smallest(costs)
        return self._as_table(memoryview(costs.tobytes()).cast(costs.dtype.char), count)

    def _shared_table(self, count: int, anchor: object, *depends_on: object) -> Table:
        def build(report: Report) -> bytes:
            """The numbers, and then the letter for their type."""
            costs = _smallest(finish(self._fill(anchor, count)))
            return b"".join([costs.data, costs.dtype.char.encode()])

        layout = "differential", _FORMAT, count, self.index(anchor)
        stored = cached_table(self.name, build, self._peak_bytes(count), layout, depends_on)
        return self._as_table(stored[:-1].cast("f" if stored[-1] == ord("f") else "d"), count)

    def _fill(self, anchor: object, count: int) -> Building[Any]:
        """Each pivot is the state farthest from those before it."""
        np = imported("numpy")
        table = np.empty((count, self._full_width), object if self._exact else float)
        candidates = np.fromiter(map(self.index, self._states), np.int64)
        order = candidates.argsort()
        gap, is_two_way = (yield from self._column(0, anchor, count))[candidates[order]], True
        for k in range(self.pivots):
            setup_progress.get()(self.name, k, self.pivots)
            pivot = self._states[order[gap.argmax()]]
            columns = []
            for side in range(len(self.spaces)):
                columns.append((yield from self._column(side, pivot, count)))
            is_two_way = is_two_way and np.array_equal(columns[0], columns[-1])
            for side, column in enumerate(columns):
                table[:, side * self.pivots + k] = column if side else -column
                gap = np.minimum(gap, column[candidates[order]]) if k or side else column[candidates[order]]
        setup_progress.get()(self.name, self.pivots, self.pivots)
        return np.ascontiguousarray(table[:, : self.pivots]) if is_two_way else table

    def _column(self, side: int, pivot: object, count: int) -> Building[Any]:
        np = imported("numpy")
        space = evolve(self.spaces[side], starts=[pivot])
        column = np.full(count, math.inf, object if self._exact else float)
        if self.dense:
            indices, costs = yield from costs_by_index(space)
        else:
            pairs = yield from listed((yield from swept(space, size_is_known=False)))
            known = {self.index(state): cost for state, cost in pairs if state in self._numbers}
            indices, costs = list(known), list(known.values())
        column[indices] = costs
        return column


def _smallest(table: Any) -> Any:
    """Single precision where it is exact: a search spends its time waiting for this table."""
    np = imported("numpy")
    with np.errstate(over="ignore"):
        single = table.astype(np.float32)
    return single if (single == table).all() else table
