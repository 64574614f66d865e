"""State-space search: write the puzzle once in ordinary Python, and solve it at native speed."""

from statesearch import _import_path  # noqa: F401

# isort: split
import importlib
from typing import TYPE_CHECKING, Any

from statesearch.locking import importing

with importing():
    from statesearch.algorithms.anytime import Anytime
    from statesearch.algorithms.base import Algorithm
    from statesearch.algorithms.beam import Beam
    from statesearch.algorithms.best_first import BestFirst, BreadthFirst, DepthFirst
    from statesearch.algorithms.bidirectional import Bidirectional
    from statesearch.algorithms.custom import Solution, Task
    from statesearch.algorithms.ida_star import IDAStar
    from statesearch.algorithms.iterative_deepening import IterativeDeepening
    from statesearch.algorithms.reformulated import Reformulated
    from statesearch.batched import Batched
    from statesearch.enumeration.distances import distances
    from statesearch.errors import CannotCompile, InputError, LimitReached, ProblemError, StateSearchError
    from statesearch.heuristics.by_name import Maximum
    from statesearch.heuristics.differential import Differential
    from statesearch.heuristics.perimeter import Perimeter
    from statesearch.heuristics.recipes import Inadmissible, Recipe
    from statesearch.hooks import vouch
    from statesearch.problem import Problem
    from statesearch.result import Event, Result, Stats, Status
    from statesearch.solving.attempts import Attempt
    from statesearch.solving.search import Search, Steps, solve

if TYPE_CHECKING:
    from statesearch.heuristics.abstraction import Abstraction
    from statesearch.heuristics.pattern import Pattern
    from statesearch.lab.check.checking import check_heuristic
    from statesearch.lab.compare.comparison import compare
    from statesearch.lab.show import show, trace
    from statesearch.solving.solutions import optimal_solutions, solutions

# A program that only solves should not wait for these to be imported.
_IMPORTED_ON_USE = {
    "Abstraction": "statesearch.heuristics.abstraction",
    "Pattern": "statesearch.heuristics.pattern",
    "check_heuristic": "statesearch.lab.check.checking",
    "compare": "statesearch.lab.compare.comparison",
    "optimal_solutions": "statesearch.solving.solutions",
    "show": "statesearch.lab.show",
    "trace": "statesearch.lab.show",
    "solutions": "statesearch.solving.solutions",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module 'statesearch' has no attribute {name!r}")
    return getattr(importlib.import_module(_IMPORTED_ON_USE[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_IMPORTED_ON_USE]


def _result_html(result: Result) -> str:
    from statesearch.views.notebook import result_html

    return result_html(result)


Result._repr_html_ = _result_html  # type: ignore[attr-defined]

__all__ = [
    "Abstraction",
    "Algorithm",
    "Anytime",
    "Attempt",
    "Batched",
    "Beam",
    "BestFirst",
    "Bidirectional",
    "BreadthFirst",
    "CannotCompile",
    "DepthFirst",
    "Differential",
    "Event",
    "IDAStar",
    "Inadmissible",
    "InputError",
    "IterativeDeepening",
    "LimitReached",
    "Maximum",
    "Pattern",
    "Perimeter",
    "Problem",
    "ProblemError",
    "Recipe",
    "Reformulated",
    "Result",
    "Search",
    "Solution",
    "StateSearchError",
    "Stats",
    "Status",
    "Steps",
    "Task",
    "check_heuristic",
    "compare",
    "distances",
    "optimal_solutions",
    "show",
    "solutions",
    "solve",
    "trace",
    "vouch",
]
