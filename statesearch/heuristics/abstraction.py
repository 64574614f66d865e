"""Abstraction tables, or pattern databases (Culberson and Schaeffer, 1998), for any problem."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, field, frozen

from statesearch.algorithms.backward import backward, backward_assumptions, can_go_backward
from statesearch.algorithms.backward_claims import require_claims_near
from statesearch.algorithms.base import forward
from statesearch.algorithms.explore import explore
from statesearch.algorithms.past_goals import forgiving_goals
from statesearch.engine.loops import Space
from statesearch.heuristics.goal_tables import Table, costs_to_goals, table_of
from statesearch.heuristics.recipes import Recipe
from statesearch.heuristics.tables import meter, table_driver
from statesearch.hooks import is_reversible, optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Cost, Heuristic, state_count


@frozen(eq=False)
class Projected:
    project: Callable[[Any], Any]
    table: Table

    def __call__(self, state: Any) -> Cost:
        return self.table(self.project(state))


@frozen(eq=False)
class Built:
    """A table that a recipe keeps for its next search."""

    estimate: Projected
    key: str | None
    reached: frozenset[Any] | None = None  # the starts that it was explored from, if it was

    def serves(self, key: str | None, starts: Sequence[Any]) -> bool:
        if key is None or key != self.key:
            return False
        table = self.estimate.table
        return self.reached is None or all(start in self.reached or table(start) for start in starts)


def explored_table(space: Space, is_goal: Callable[[Any], object]) -> Table:
    """Without a way backward: the costs of all that the starts can reach, and zero for the rest."""
    meter().start()
    graph = explore(space, meter())
    goals = [k for k, state in enumerate(graph.states) if is_goal(state)]
    costs = graph.distances_to(goals, table_driver(size_is_known=False).meter.limits)
    return table_of({state: costs.get(k, math.inf) for k, state in enumerate(graph.states)}, 0)


@frozen(eq=False)
class Abstraction(Recipe):
    """Estimates a state by the true cost of its projection in a smaller problem.

    It is admissible and consistent if every goal projects to a goal, and every move to a move that
    costs no more, or to no move at all. Give the smaller problem `goals`, and `predecessors` or
    `reversible`, to have the table built by compiled code; add `space_key` to keep it on disk.
    """

    smaller: AnyProblem
    project: Callable[[Any], Any]
    _built: list[Built] = field(default=Factory(list), init=False, repr=False)

    def __str__(self) -> str:
        return "abstraction"

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return ["the abstraction keeps every move and every goal"]

    def build(self, problem: AnyProblem) -> Heuristic:
        return self.build_from(problem, [problem.initial])

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        projected, key = list(map(self.project, starts)), self._key()
        for built in self._built:
            if built.serves(key, projected):
                return built.estimate
        if can_go_backward(self.smaller):
            require_claims_near(self.smaller, projected, backward_assumptions(self.smaller))
            table, reached = self._from_goals(key), None
        else:
            table = explored_table(
                forgiving_goals(forward(self.smaller, None, projected)), self.smaller.is_goal
            )
            reached = frozenset(projected)
        estimate = Projected(self.project, table)
        self._built[:] = [Built(estimate, key, reached)]
        return estimate

    def _key(self) -> str | None:
        hooks = "successors", "is_goal", "predecessors", "goals", "state_index", "space_key"
        functions = [optional_hook(self.smaller, name) for name in hooks]
        return footprint(*functions, is_reversible(self.smaller)).key

    def _from_goals(self, key: str | None) -> Table:
        space, space_key = backward(self.smaller, "an abstraction"), optional_hook(self.smaller, "space_key")
        count = state_count(self.smaller) if space.state_index else 0
        return costs_to_goals(str(self), space, count, (space_key(), key) if space_key and key else None)
