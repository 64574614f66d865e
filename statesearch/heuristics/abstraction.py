"""Abstraction tables, or pattern databases (Culberson and Schaeffer, 1998), for any problem."""

import math
from collections.abc import Callable
from typing import Any

from attrs import Factory, evolve, field, frozen

from statesearch.algorithms.base import backward, forward
from statesearch.algorithms.explore import explore
from statesearch.algorithms.sweep import sweep
from statesearch.heuristics.recipes import Recipe
from statesearch.heuristics.tables import Report, cached_table, meter, reporter, table_driver
from statesearch.problem import AnyProblem, Cost, Heuristic, optional_hook

_FORMAT = 1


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
    _built: list[Heuristic] = field(default=Factory(list), init=False, repr=False)

    def __str__(self) -> str:
        return "abstraction"

    def build(self, problem: AnyProblem) -> Heuristic:
        start = self.project(problem.initial)
        for built in self._built:
            if not isinstance(built, _ByState) or built.otherwise or start in built.table:
                return built
        reversible = optional_hook(self.smaller, "predecessors") and optional_hook(self.smaller, "goals")
        self._built[:] = [self._from_goals() if reversible else self._from_start(start)]
        return self._built[0]

    def _from_start(self, start: object) -> Heuristic:
        graph = explore(evolve(forward(self.smaller), starts=[start]), meter())
        costs = graph.distances_to(k for k, state in enumerate(graph.states) if self.smaller.is_goal(state))
        return _ByState(
            self.project, {state: costs.get(k, math.inf) for k, state in enumerate(graph.states)}, 0
        )

    def _from_goals(self) -> Heuristic:
        space = backward(self.smaller, "an abstraction")
        count: int = getattr(self.smaller, "state_count", 0)

        def search(report: Report) -> Any:
            return sweep(space, table_driver(lambda progress: report(progress.stats.expanded, count)))

        space_key = optional_hook(self.smaller, "space_key")
        if not space.starts:
            return _ByState(self.project, {}, math.inf)
        if not (space.state_index and space_key):
            return _ByState(self.project, dict(search(reporter(str(self)))), math.inf)

        def fill(report: Report) -> Any:
            import numpy as np

            table = np.full(count, math.inf)
            found = search(report)
            indices, costs = found.loop.spread()
            table[indices] = costs
            report(count, count)
            return table

        goals = sorted(map(space.state_index, space.starts))
        depends_on = "abstraction", _FORMAT, type(self.smaller).__qualname__, space_key(), count, goals
        return _ByIndex(
            self.project, space.state_index, cached_table(str(self), fill, 16 * count, *depends_on).cast("d")
        )
