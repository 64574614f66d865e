"""A problem with its hooks looked up once, and the space that they make."""

import math
from collections.abc import Container, Mapping, Sequence
from typing import Any

from attrs import evolve

from statesearch.engine.contract import estimate
from statesearch.engine.loops import NO_START_COSTS, Space
from statesearch.hooks import (
    function_of,
    has_vouched,
    is_proven,
    is_vouched_for,
    optional_hook,
    untouched_hooks,
)
from statesearch.problem import AnyProblem, Cost, Heuristic, initial_state


class Model:
    """The hooks that every search asks about. One that is missing, or has lapsed, is None."""

    def __init__(
        self,
        problem: AnyProblem,
        given_starts: Sequence[Any] = (),
        start_costs: Mapping[Any, Cost] = NO_START_COSTS,
    ) -> None:
        self.problem, self.given_starts, self.start_costs = problem, given_starts, start_costs
        self.starts = given_starts or [initial_state(problem)]
        self.heuristic = problem.heuristic
        self.is_vouched_for = False  # whether its heuristic is a plug-in's, even if that has lapsed
        self.has_proven_heuristic = False
        self._untouched: Container[str] = ()
        if has_vouched(problem):
            self._untouched = untouched = untouched_hooks(problem)
            self.is_vouched_for = "heuristic" in untouched or is_vouched_for(problem, "heuristic")
            self.has_proven_heuristic = "heuristic" in untouched or is_proven(problem, "heuristic")
        self.default_plan = self._hook("default_plan") if hasattr(problem, "default_plan") else None
        self.why_unsolvable = self._hook("why_unsolvable") if hasattr(problem, "why_unsolvable") else None
        self.goals = self._hook("goals") if hasattr(problem, "goals") else None
        self.canonical = self._hook("canonical") if hasattr(problem, "canonical") else None
        self.heuristic_after = self._hook("heuristic_after") if hasattr(problem, "heuristic_after") else None
        self.state_index = self._hook("state_index") if hasattr(problem, "state_index") else None

    def _hook(self, name: str) -> Any:
        hook = getattr(self.problem, name)
        return hook if callable(hook) and name in self._untouched else optional_hook(self.problem, name)

    def space(self, heuristic: Heuristic | None, is_consistent: bool = False) -> Space:
        problem, is_own = self.problem, heuristic == self.heuristic
        after = self.heuristic_after if is_own else getattr(heuristic, "after", None)
        space = Space(
            problem,
            self.starts,
            problem.successors,
            problem.is_goal,
            heuristic,
            after,
            self.state_index,
            is_consistent,
        )
        space.start_costs = self.start_costs
        return with_heuristic(space, heuristic) if hasattr(function_of(heuristic), "fetch_ahead") else space


def forward(problem: AnyProblem, heuristic: Heuristic | None = None, starts: Sequence[Any] = ()) -> Space:
    """A problem's space, from these states or else from its initial one."""
    return Model(problem, starts).space(heuristic)


def with_heuristic(space: Space, heuristic: Any) -> Space:
    """For one that reads a big table, which compiled code can do sooner if it is told how."""
    fetch_ahead, screen = (getattr(heuristic, name, None) for name in ("fetch_ahead", "screen"))
    return evolve(space, heuristic=heuristic, fetch_ahead=fetch_ahead, screen=screen)


def estimate_from(space: Space, start: object) -> Cost:
    """For the whole cost of a solution that begins there."""
    h = estimate(space, start)
    return h if h == math.inf else space.start_cost(start) + h


def least_estimate(space: Space) -> Cost:
    return min(estimate_from(space, start) for start in space.starts)
