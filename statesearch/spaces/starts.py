"""Checks the states that a caller gives as `starts`."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from statesearch.engine.contract import checked_cost
from statesearch.errors import InputError, ProblemError
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic, Problem, initial_state, require_hashable

SIGNS_OF_A_STRANGER = (AttributeError, LookupError, TypeError, ValueError)


def checked_starts(problem: AnyProblem, starts: Iterable[Any] | None, name: str = "starts") -> list[Any]:
    """The states of the argument `name`, each once. With none given, that is the initial one."""
    return starts_with_costs(problem, starts, name)[0]


def starts_with_costs(
    problem: AnyProblem, starts: Iterable[Any] | None, name: str = "starts"
) -> tuple[list[Any], dict[Any, Cost]]:
    """The same states, and the cost of each that is not free. Only a mapping of starts gives costs."""
    if starts is None:
        return [initial_state(problem)], {}
    if isinstance(starts, str | bytes) or not isinstance(starts, Iterable):
        raise InputError(f"{name} is a list of states, as in {name}=[{starts!r}]")
    try:
        states = [_checked(problem, start, "start" if name == "starts" else "value") for start in starts]
    except InputError as error:
        if isinstance(starts, tuple):
            raise InputError(f"{error}; for one, write {name}=[{starts!r}]") from None
        raise
    if not states:
        raise InputError(f"{name} is empty; give at least one state")
    if name != "starts" or not isinstance(starts, Mapping):
        return list(dict.fromkeys(states)), {}
    costs = cheapest(zip(states, map(_checked_cost, starts, starts.values()), strict=True))
    if not costs:
        raise InputError("every start has an infinite cost; give at least one that can be used")
    return list(costs), {state: cost for state, cost in costs.items() if cost}


def cheapest(starts: Iterable[tuple[Any, Cost]]) -> dict[Any, Cost]:
    """The least cost of each of these states, unless that is infinite."""
    costs: dict[Any, Cost] = {}
    for state, cost in starts:
        if cost < costs.get(state, math.inf):
            costs[state] = cost
    return costs


def _checked_cost(start: object, cost: Cost) -> Cost:
    try:
        return checked_cost(cost, start, None)
    except ProblemError:
        raise InputError(
            f"the start {start!r:.80} has the cost {cost!r:.60}; a cost is a number from 0 to 1e280"
        ) from None


def _checked(problem: AnyProblem, start: object, role: str) -> Any:
    """The problem's own `as_state` decides. Without one, a state is whatever the hooks can work on."""
    try:
        if as_state := optional_hook(problem, "as_state"):
            return as_state(start)
        require_hashable(start)
        if type(problem).is_goal is Problem.is_goal or not problem.is_goal(start):
            list(problem.successors(start))
    except (InputError, ProblemError) as error:
        raise InputError(f"the {role} {start!r} is no valid state: {error}") from None
    except SIGNS_OF_A_STRANGER as error:
        raise InputError(
            f"the {role} {start!r} is no valid state: {type(error).__name__}: {error}"
        ) from error
    return start


def require_estimates(problem: AnyProblem, heuristic: Heuristic, starts: Iterable[Any]) -> None:
    """The heuristic is one more hook that must work on each start, and is known only later."""
    if optional_hook(problem, "as_state"):
        return
    for start in starts:
        if hasattr(problem, "initial") and start == problem.initial:  # a failure there is the heuristic's own
            continue
        try:
            heuristic(start)
        except SIGNS_OF_A_STRANGER as error:
            raise InputError(
                f"the start {start!r} is no valid state, or else the heuristic is at fault: "
                f"there it raises {type(error).__name__}: {error}"
            ) from error
