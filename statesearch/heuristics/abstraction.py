"""Abstraction tables, or pattern databases (Culberson and Schaeffer, 1998), for any problem."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from statesearch.engine.loops import Space
from statesearch.enumeration.state_graph import Explorer, StateGraph
from statesearch.heuristics import recent_tables
from statesearch.heuristics.building import Building, meter, resumed, swept
from statesearch.heuristics.goal_tables import Table, costs_to_goals, table_of
from statesearch.heuristics.recipes import Recipe, TableRecipe
from statesearch.hooks import is_reversible, optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Cost, Heuristic, state_count
from statesearch.spaces.backward import backward, backward_assumptions, can_go_backward
from statesearch.spaces.backward_claims import require_claims_near
from statesearch.spaces.model import forward
from statesearch.spaces.past_goals import forgiving_goals


@frozen(eq=False)
class Projected:
    project: Callable[[Any], Any]
    table: Table

    def __call__(self, state: Any) -> Cost:
        return self.table(self.project(state))


@frozen(eq=False)
class _Built:
    estimate: Projected
    key: str
    reached: frozenset[Any] | None  # the starts that it was explored from, if it was


def keep_for(recipe: Recipe, estimate: Projected, key: str | None, reached: frozenset[Any] | None) -> None:
    """Keep a recipe's estimate for its next search."""
    if key:
        recent_tables.remember(recent_tables.key_of(recipe), _Built(estimate, key, reached))


def kept_for(recipe: Recipe, key: str | None, starts: Sequence[Any]) -> Projected | None:
    """The recipe's last estimate, if it serves these projected starts under the same key."""
    built: _Built | None = recent_tables.recall(recent_tables.key_of(recipe))
    if built is None or built.key != key:
        return None
    table = built.estimate.table
    is_known = built.reached is None or all(start in built.reached or table(start) for start in starts)
    return built.estimate if is_known else None


def explored_table(space: Space, is_goal: Callable[[Any], object]) -> Building[Table]:
    """Without a way backward: the costs of all that the starts can reach, and zero for the rest."""
    explorer = Explorer(space)

    def explore_on() -> StateGraph:
        meter().start()
        return explorer.explore(meter())

    graph = yield from resumed(explore_on)
    goals = [k for k, state in enumerate(graph.states) if is_goal(state)]
    found = yield from swept(graph.backward_from(goals), size_is_known=False, engine="python")
    costs = dict(found.pairs())
    return table_of({state: costs.get(k, math.inf) for k, state in enumerate(graph.states)}, 0)


@frozen(eq=False)
class Abstraction(TableRecipe):
    """Estimates a state by the true cost of its projection in a smaller problem.

    It is admissible and consistent if every goal projects to a goal, and every move to a move that
    costs no more, or to no move at all. Give the smaller problem `goals`, and `predecessors` or
    `reversible`, to have the table built by compiled code; add `space_key` to keep it on disk.

    Keep the object to use its table again.
    """

    smaller: AnyProblem
    project: Callable[[Any], Any]

    def __str__(self) -> str:
        return "abstraction"

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return ["the abstraction keeps every move and every goal"]

    def building(self, problem: AnyProblem, starts: Sequence[Any]) -> Building[Heuristic]:
        starts = starts or [problem.initial]
        projected, key = list(map(self.project, starts)), self._key()
        if kept := kept_for(self, key, projected):
            return kept
        if can_go_backward(self.smaller):
            require_claims_near(self.smaller, projected, backward_assumptions(self.smaller))
            table, reached = (yield from self._from_goals(key)), None
        else:
            table = yield from explored_table(
                forgiving_goals(forward(self.smaller, None, projected)), self.smaller.is_goal
            )
            reached = frozenset(projected)
        estimate = Projected(self.project, table)
        keep_for(self, estimate, key, reached)
        return estimate

    def _key(self) -> str | None:
        hooks = "successors", "is_goal", "predecessors", "goals", "state_index", "space_key"
        functions = [optional_hook(self.smaller, name) for name in hooks]
        return footprint(*functions, is_reversible(self.smaller)).key

    def _from_goals(self, key: str | None) -> Building[Table]:
        space, space_key = backward(self.smaller, "an abstraction"), optional_hook(self.smaller, "space_key")
        count = state_count(self.smaller) if space.state_index else 0
        return costs_to_goals(str(self), space, count, (space_key(), key) if space_key and key else None)
