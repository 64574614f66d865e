"""State-space search: write the puzzle once in ordinary Python, and solve it at native speed."""

from statesearch import _import_path  # noqa: F401
from statesearch.algorithms.anytime import Anytime
from statesearch.algorithms.beam import Beam
from statesearch.algorithms.best_first import BestFirst, BreadthFirst, DepthFirst
from statesearch.algorithms.bidirectional import Bidirectional
from statesearch.algorithms.ida import IDAStar
from statesearch.algorithms.reformulated import Reformulated
from statesearch.algorithms.sweep import distances
from statesearch.errors import CannotCompile, InputError, LimitReached, ProblemError, StateSearchError
from statesearch.heuristics.abstraction import Abstraction
from statesearch.heuristics.differential import Differential
from statesearch.heuristics.recipes import Inadmissible, Recipe
from statesearch.heuristics.spelling import Maximum
from statesearch.hooks import vouch
from statesearch.lab.check import check_heuristic
from statesearch.lab.compare import compare
from statesearch.lab.show import show
from statesearch.problem import Problem
from statesearch.result import Event, Result, Stats, Status
from statesearch.solving import Attempt, Steps, optimal_solutions, solve
from statesearch.views.notebook import result_html

Result._repr_html_ = result_html  # type: ignore[attr-defined]

__all__ = [
    "Abstraction",
    "Anytime",
    "Attempt",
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
    "LimitReached",
    "Maximum",
    "Problem",
    "ProblemError",
    "Recipe",
    "Reformulated",
    "Result",
    "StateSearchError",
    "Stats",
    "Status",
    "Steps",
    "check_heuristic",
    "compare",
    "distances",
    "optimal_solutions",
    "show",
    "solve",
    "vouch",
]
