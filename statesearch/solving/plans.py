"""What a search will try, and with which heuristic."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.engine.driver import Driver
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.heuristics.spelling import (
    find_heuristic,
    resolve_heuristic,
)
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Heuristic, Problem, zero


@frozen
class Attempt:
    """A step of a problem's `default_plan`. After so many expansions it gives way to the next.

    On the last step, `expansions` is where to give up if the caller set no limit.
    """

    algorithm: Algorithm | str = "astar"
    heuristic: HeuristicSpec = None
    expansions: int | None = None


def plan_for(
    problem: AnyProblem,
    algorithm: Algorithm | str | None,
    heuristic: HeuristicSpec,
    from_initial: bool = True,
) -> Sequence[Attempt]:
    """Raises if a name is unknown. A problem's own plan speaks of its initial state."""
    if heuristic not in (None, "default"):
        find_heuristic(problem, heuristic)
    if algorithm is None and from_initial and (hook := optional_hook(problem, "default_plan")):
        return hook(heuristic)  # type: ignore[no-any-return]
    return [Attempt(resolve_algorithm(problem, "astar" if algorithm is None else algorithm), heuristic)]


def heuristic_for(
    problem: AnyProblem, spec: HeuristicSpec, starts: Sequence[Any], driver: Driver
) -> Heuristic | None:
    """None for one that is always zero."""
    heuristic = driver.set_up(lambda: resolve_heuristic(problem, spec, starts))
    is_zero = heuristic is zero or getattr(heuristic, "__func__", None) is Problem.heuristic
    return None if is_zero else heuristic


def why_unsolvable(problem: AnyProblem) -> str:
    hook = optional_hook(problem, "why_unsolvable")
    return (hook and hook()) or ""


def unsolvable_assumptions(problem: AnyProblem) -> list[str]:
    return [] if is_proven(problem, "why_unsolvable") else ["why_unsolvable() is right"]


def in_words(assumptions: list[str]) -> str:
    return ", and ".join(dict.fromkeys(assumptions)) if assumptions else ""
