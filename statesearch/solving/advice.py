"""What to try after a limit. For a user's own problem, that depends on its hooks and its moves."""

from collections.abc import Sequence
from typing import Any

from statesearch.algorithms.backward import way_back
from statesearch.algorithms.claims import first_unmatched, moves_in, sample_moves
from statesearch.engine.loops import Space
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem

_QUICKER = (
    "a stronger heuristic, or weighted:2, anytime or beam:1000 for a solution that may not be the cheapest"
)
_MOVES_TRIED, _LEAST_MOVES_TRIED, _SECONDS = 200, 4, 0.02


def general_advice(limit: str, algorithm: str) -> str:
    if limit == "width":
        return "the beam ran dry, which proves nothing; try a wider one"
    if limit == "memory" and not algorithm.startswith("ida"):
        return f"try ida, which needs little memory, {_QUICKER}"
    return f"try {_QUICKER}"


def hooks_to_add(problem: AnyProblem, starts: Sequence[Any]) -> str:
    """What would let a search go backward from the goals; empty if it can."""
    has_goals = optional_hook(problem, "goals") is not None
    if way_back(problem):
        return (
            ""
            if has_goals
            else "add `goals()`, listing the goal states, so that the search can start there too"
        )
    and_goals = "" if has_goals else " and `goals()`"
    if _looks_reversible(problem, starts):
        return f"these moves look reversible; add `reversible = True`{and_goals}"
    return f"add `predecessors(state)`{and_goals}, so that the search can start from the goals too"


def _looks_reversible(problem: AnyProblem, starts: Sequence[Any]) -> bool:
    space = Space(problem, starts, problem.successors, problem.is_goal)
    tried = []

    def noted() -> Any:
        for move in sample_moves(space, _MOVES_TRIED, _SECONDS):
            tried.append(move)
            yield move

    try:
        return first_unmatched(noted(), moves_in(space)) is None and len(tried) >= _LEAST_MOVES_TRIED
    except Exception:  # the search had not come this far, and advice must not cost it its result
        return False
