"""What to try after a limit. For a user's own problem, that depends on its hooks and its moves."""

from collections.abc import Sequence
from typing import Any

from statesearch.algorithms.anytime import Anytime
from statesearch.algorithms.ida_star import IDAStar
from statesearch.algorithms.specialised import Specialised
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Space
from statesearch.engine.memory import memory_used
from statesearch.engine.sampling import moves_in, sample_moves
from statesearch.heuristics.perimeter import perimeter_in
from statesearch.heuristics.recipes import heuristic_has_lapsed
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem
from statesearch.solving.attempts import RunningAttempt
from statesearch.spaces.backward import way_back
from statesearch.spaces.moves import first_unmatched

_ANYTIME = "anytime with a time limit, for a solution that may not be the cheapest"
_LAPSED = "this class changes the moves or goals, so its inherited heuristic is used only if you name it"
_MOVES_TRIED, _SECONDS = 200, 0.02


class Adviser:
    """For one search, which may meet many limits. It tries the moves only once."""

    def __init__(self, is_named: bool) -> None:
        self._is_named = is_named  # whether the caller chose the algorithm
        self._hooks_to_add: str | None = None

    def after(self, limit: str, attempt: RunningAttempt, driver: Driver) -> str:
        problem, has_searched = attempt.model.problem, driver.stats().expanded > 0
        if attempt.is_building:
            return (
                "the heuristic's table was not finished; raise the limit, or choose one that needs no table"
            )
        if isinstance(attempt.algorithm, Specialised):
            return f"{attempt.algorithm} needs more; raise the limit"
        if attempt.space is None or (limit == "memory" and not has_searched):
            return f"the process has {memory_used() >> 20} MB before any search; give a limit such as 2GB"
        if limit == "depth":
            return "no solution has so few steps; try a greater depth, or iddfs"
        if limit == "width":
            return "the beam ran dry or wandered, which proves nothing; try a wider one, or anytime"
        has_none = not attempt.space.heuristic and attempt.algorithm.informed
        general = "add a heuristic" if has_none else "try a stronger heuristic"
        is_anytime = attempt.algorithm == Anytime()
        general += ", or raise the limit" if is_anytime else f"; or name {_ANYTIME}"
        if limit == "memory" and not (is_anytime or isinstance(attempt.algorithm, IDAStar)):
            general = f"try ida, which needs little memory; or {general}"
        if attempt.heuristic_name == "zero" and heuristic_has_lapsed(problem):
            return f"{_LAPSED}; or {general}"
        if is_proven(problem, "heuristic") or not has_searched:
            return general
        if self._hooks_to_add is None:
            self._hooks_to_add = _hooks_to_add(problem, attempt.model.starts)
        if self._hooks_to_add:
            return f"{self._hooks_to_add}; or {general}"
        if self._is_named and not perimeter_in(attempt.space.heuristic):
            return f"name no algorithm, so that the search can move on to a perimeter; or {general}"
        pattern = "a bigger Pattern" if "pattern" in attempt.heuristic_name else "a Pattern"
        symmetry = (
            ""
            if optional_hook(problem, "canonical")
            else ", or `canonical(state)` if the puzzle is symmetric"
        )
        return f"add {pattern}{symmetry}; or {general}"


def _hooks_to_add(problem: AnyProblem, starts: Sequence[Any]) -> str:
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
    try:
        return first_unmatched(sample_moves(space, _MOVES_TRIED, _SECONDS), moves_in(space)) is None
    except Exception:  # the search had not come this far, and advice must not cost it its result
        return False
