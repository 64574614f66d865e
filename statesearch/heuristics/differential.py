"""Differential heuristics, or landmarks (Goldberg and Harrelson, 2005; Sturtevant and others, 2009)."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, field, frozen

from statesearch.algorithms.base import forward
from statesearch.algorithms.sweep import Distances, sweep
from statesearch.errors import InputError
from statesearch.heuristics.recipes import Recipe, may_be_admissible
from statesearch.heuristics.tables import Report, cached_table, reporter, require_room, table_driver
from statesearch.problem import AnyProblem, Cost, Heuristic, optional_hook, zero

_FORMAT = 2
# Tables in use, each with its space and number of pivots. A batch finds its table here.
_recent: deque[tuple[object, Sequence[float]]] = deque(maxlen=8)


@frozen(eq=False)
class Landmarks:
    """Each column holds every state's cost to a pivot, or minus its cost from one.

    Either way the triangle inequality makes `column[state] - column[goal]` a lower bound. An
    infinite difference proves a dead end.
    """

    index: Callable[[Any], int]
    table: Any
    at_goals: tuple[Cost, ...]
    base: Heuristic
    nothing: Cost  # zero, of the table's type

    def __call__(self, state: Any) -> Cost:
        at, best = self.index(state) * len(self.at_goals), self.nothing
        for goal in self.at_goals:
            gap = self.table[at] - goal
            best, at = gap if gap > best else best, at + 1
        return max(self.base(state), best)


@frozen
class Differential(Recipe):
    """The best bound from so many pivots, and never less than the problem's own heuristic.

    It visits every reachable state for each pivot, so it pays over many queries on one map.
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

    def build(self, problem: AnyProblem) -> Heuristic:
        builder = _Builder(problem, self.pivots, str(self))
        table, width = builder.table(), builder.width
        rows = [table[width * at : width * (at + 1)] for at in builder.goal_indices()]
        at_goals = tuple(map(max, zip(*rows, strict=True))) if rows else ()
        return Landmarks(
            builder.index,
            table,
            at_goals,
            problem.heuristic if may_be_admissible(problem.heuristic) else zero,
            0 if isinstance(table, tuple) else 0.0,
        )


class _Builder:
    def __init__(self, problem: AnyProblem, pivots: int, name: str) -> None:
        self.problem, self.pivots, self.name = problem, pivots, name
        self.spaces = [forward(problem)]
        if predecessors := optional_hook(problem, "predecessors"):
            self.spaces.append(evolve(self.spaces[0], successors=predecessors, backward=True))
        self.width = pivots * len(self.spaces)
        self._states: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._exact = False
        self.dense = self.spaces[0].state_index is not None
        self.index: Callable[[Any], int] = self.spaces[0].state_index or self._numbers.__getitem__

    def states(self) -> list[Any]:
        """Those that the start can reach."""
        if not self._states:
            reached = sweep(self.spaces[0], table_driver())
            self._states = list(reached)
            kinds = set(map(type, reached.values()))
            self._exact = not kinds <= {int, float} or max(reached.values()) > 2**50
            if not self.dense:
                self._numbers.update((state, number) for number, state in enumerate(self._states))
        return self._states

    def goal_indices(self) -> list[int]:
        hook = optional_hook(self.problem, "goals")
        goals = hook() if hook else filter(self.problem.is_goal, self.states())
        return [self.index(goal) for goal in goals if self.dense or goal in self._numbers]

    def table(self) -> Any:
        space_key = optional_hook(self.problem, "space_key") if self.dense else None
        shared = space_key and (type(self.problem).__qualname__, space_key(), self.width, self.pivots)
        if shared:
            at = self.width * self.index(self.problem.initial)
            for key, table in list(_recent):
                if key == shared and any(map(math.isfinite, table[at : at + self.width])):
                    return table
        anchor = min(self.states(), key=self.index)
        count = self.problem.state_count if self.dense else len(self._states)  # type: ignore[attr-defined]
        size = 8 * count * (self.width + 8)
        if not shared or self._exact:
            require_room(self.name, size)
            columns = self._fill(anchor, count, reporter(self.name)).ravel()
            if self._exact:  # Decimal does not mix with infinity, and at a dead end any number is admissible
                most = max(abs(cost) for cost in columns if abs(cost) != math.inf)
                return tuple(max(-most, min(cost, most)) for cost in columns)
            return columns.data
        depends_on = "differential", _FORMAT, shared, self.index(anchor)
        stored = cached_table(
            self.name, lambda report: _smallest(self._fill(anchor, count, report)), size, *depends_on
        )
        table = stored.cast("d") if len(stored) == 8 * count * self.width else stored.cast("f")
        _recent.appendleft((shared, table))
        return table

    def _fill(self, anchor: object, count: int, report: Report) -> Any:
        """Each pivot is the state farthest from those before it."""
        import numpy as np

        table = np.empty((count, self.width), object if self._exact else float)
        candidates = np.fromiter(map(self.index, self._states), np.int64)
        order = candidates.argsort()
        gap = self._column(0, anchor, count)[candidates[order]]
        for k in range(self.pivots):
            report(k, self.pivots)
            pivot = self._states[order[gap.argmax()]]
            for side in range(len(self.spaces)):
                column = self._column(side, pivot, count)
                table[:, k * len(self.spaces) + side] = column if side else -column
                gap = np.minimum(gap, column[candidates[order]]) if k or side else column[candidates[order]]
        report(self.pivots, self.pivots)
        return table

    def _column(self, side: int, pivot: object, count: int) -> Any:
        import numpy as np

        found: Distances = sweep(evolve(self.spaces[side], starts=[pivot]), table_driver())
        column = np.full(count, math.inf, object if self._exact else float)
        if self.dense:
            indices, costs = found.loop.spread()
        else:
            known = [state for state in found if state in self._numbers]
            indices, costs = list(map(self.index, known)), [found[state] for state in known]
        column[indices] = costs
        return column


def _smallest(table: Any) -> Any:
    """Single precision where it is exact: a search spends its time waiting for this table."""
    import numpy as np

    with np.errstate(over="ignore"):
        single = table.astype(np.float32)
    return single if (single == table).all() else table
