"""State-space search: write the puzzle once in ordinary Python, and solve it at native speed."""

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
from statesearch.problem import Problem
from statesearch.result import Event, Result, Stats, Status
from statesearch.solving import Attempt, Steps, optimal_solutions, solve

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
    "distances",
    "optimal_solutions",
    "solve",
]
