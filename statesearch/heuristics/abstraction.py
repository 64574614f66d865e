"""Abstraction tables, or pattern databases (Culberson and Schaeffer, 1998), for any problem."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, field, frozen

from statesearch.algorithms.base import backward, forward
from statesearch.algorithms.explore import explore
from statesearch.algorithms.sweep import Distances, sweep
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import Space
from statesearch.heuristics.recipes import Recipe
from statesearch.heuristics.tables import (
    Report,
    cached_table,
    is_consistent,
    meter,
    reporter,
    table_driver,
)
from statesearch.hooks import optional_hook
from statesearch.inspection.footprint import Footprint, footprint
from statesearch.problem import AnyProblem, Cost, Heuristic, state_count

_FORMAT = 1
_BYTES_TO_BUILD = 16  # for each state, at the least
_STATES_CHECKED = 1000


@frozen(eq=False)
class _ByState:
    project: Callable[[Any], Any]
    table: dict[Any, Cost]
    otherwise: Cost

    def __call__(self, state: Any) -> Cost:
        return self.table.get(self.project(state), self.otherwise)


@frozen(eq=False)
class _ByIndex:
    project: Callable[[Any], Any]
    index: Callable[[Any], int]
    table: Any

    def __call__(self, state: Any) -> Cost:
        return self.table[self.index(self.project(state))]


@frozen(eq=False)
class Abstraction(Recipe):
    """Estimates a state by the true cost of its projection in a smaller problem.

    It is admissible and consistent if every goal projects to a goal, and every move to a move that
    costs no more, or to no move at all. Give the smaller problem `predecessors` and `goals` to have
    the table built by compiled code; add `state_index` and `space_key` to keep it on disk.
    """

    smaller: AnyProblem
    project: Callable[[Any], Any]
    _built: list[tuple[Heuristic, Footprint]] = field(default=Factory(list), init=False, repr=False)

    def __str__(self) -> str:
        return "abstraction"

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return ["the abstraction keeps every move and every goal"]

    def build(self, problem: AnyProblem) -> Heuristic:
        return self.build_from(problem, [problem.initial])

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        projected, before = list(map(self.project, starts)), self._footprint()
        for built, made_from in self._built:
            covers_start = (
                not isinstance(built, _ByState) or built.otherwise or built.table.keys() >= set(projected)
            )
            if covers_start and made_from.still_holds(before):
                return built
        reversible = optional_hook(self.smaller, "predecessors") and optional_hook(self.smaller, "goals")
        built = self._from_goals(before) if reversible else self._from_starts(projected)
        self._built[:] = [(built, before.common_with(self._footprint()))]
        return built

    def _footprint(self) -> Footprint:
        hooks = "successors", "is_goal", "predecessors", "goals", "state_index", "space_key"
        return footprint(*(optional_hook(self.smaller, name) for name in hooks))

    def _from_starts(self, starts: list[Any]) -> Heuristic:
        meter().start()
        graph = explore(forward(self.smaller, None, starts), meter())
        goals = [k for k, state in enumerate(graph.states) if self.smaller.is_goal(state)]
        costs = graph.distances_to(goals, table_driver(size_is_known=False).meter.limits)
        return _ByState(
            self.project, {state: costs.get(k, math.inf) for k, state in enumerate(graph.states)}, 0
        )

    def _from_goals(self, made_from: Footprint) -> Heuristic:
        space = backward(self.smaller, "an abstraction")
        index, space_key = space.state_index, optional_hook(self.smaller, "space_key")
        count = state_count(self.smaller) if index else 0
        is_kept = bool(index and space_key and made_from.complete)

        def search(report: Report) -> Distances:
            driver = table_driver(is_kept, lambda progress: report(progress.stats.expanded, count))
            return sweep(space, driver)

        def fill(report: Report) -> Any:
            import numpy as np

            table = np.full(count, math.inf)
            indices, costs = search(report).by_index()
            table[indices] = costs
            report(count, count)
            return table

        if not space.starts:
            return _ByState(self.project, {}, math.inf)
        if not is_kept:
            return _ByState(self.project, dict(search(reporter(str(self))).pairs(meter())), math.inf)
        assert index and space_key
        depends_on = "abstraction", _FORMAT, space_key(), count, made_from.digest
        table = cached_table(
            str(self),
            fill,
            _BYTES_TO_BUILD * count,
            *depends_on,
            is_sound=lambda table: _fits(table.cast("d"), space),
        )
        return _ByIndex(self.project, index, table.cast("d"))


def _fits(table: Any, backward_space: Space) -> bool:
    """Whether the table agrees with the moves as they are now, on the states around the goals."""
    index = backward_space.state_index
    assert index
    graph = explore(backward_space, Meter(Limits()), _STATES_CHECKED)
    rows = list(map(index, graph.states))
    moves = [
        (rows[previous], rows[number], cost)
        for number, edges in enumerate(graph.edges)
        for _, previous, cost in edges
    ]
    return is_consistent(table, 1, moves) and not any(table[index(goal)] for goal in backward_space.starts)
