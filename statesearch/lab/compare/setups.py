"""An algorithm with a heuristic, and running one so that its time can be compared with another's."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.by_name import resolve_algorithm
from statesearch.engine.choice import Auto
from statesearch.errors import InputError, unknown
from statesearch.heuristics.by_name import find_heuristic, heuristic_name
from statesearch.heuristics.recipes import HeuristicSpec, Recipe
from statesearch.plugins import is_file_spec, load_object
from statesearch.problem import AnyProblem
from statesearch.result import Result
from statesearch.solving.search import solve

_NOTICEABLE_SETUP, _SHORT_SEARCH = 0.005, 0.05  # in seconds


@frozen
class Setup:
    algorithm: Algorithm | str
    heuristic: HeuristicSpec = None

    def __str__(self) -> str:
        return str(self.algorithm) + (
            "" if self.heuristic is None else f" with {heuristic_name(self.heuristic)}"
        )


def setup_name(algorithm: str, heuristic: str) -> str:
    """As an experiment's tables have it."""
    return f"{algorithm} with {heuristic}"


def matching_setup(wanted: str, names: Iterable[str]) -> str:
    """The one with this name; or the only one with this algorithm, or this heuristic."""
    names = list(dict.fromkeys(names))
    spelling = wanted.strip().replace("@", " with ")
    found = [name for name in names if name == spelling or spelling in name.split(" with ")]
    if len(found) > 1:
        raise InputError(
            f"the baseline {wanted!r} may be {' or '.join(map(repr, found[:5]))}; write it in full"
        )
    if not found:
        raise unknown("baseline", wanted, names)
    return found[0]


def heuristic_from(spec: HeuristicSpec) -> HeuristicSpec:
    """As it is, except that `file.py:NAME` is loaded."""
    if not (isinstance(spec, str) and is_file_spec(spec)):
        return spec
    found: HeuristicSpec = load_object(spec)
    if not (callable(found) or isinstance(found, str | Recipe)):
        raise InputError(
            f"{spec} gives {found!r:.40}, where a heuristic is needed; "
            "with arguments, name a function that returns a function of a state"
        )
    return found


def as_list(given: Any) -> list[Any]:
    """One name, or one algorithm or heuristic, stands for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def setups_for(
    problem: AnyProblem, algorithms: Iterable[Algorithm | str], heuristics: Iterable[HeuristicSpec]
) -> list[Setup]:
    """Each algorithm with each heuristic. One that reads none runs once, and `astar@octile` keeps its own."""
    heuristics, found = as_list(heuristics) or [None], []
    for algorithm in as_list(algorithms) or ["astar"]:
        own = None
        if isinstance(algorithm, str) and "@" in algorithm:
            algorithm, _, own = algorithm.partition("@")
        informed = resolve_algorithm(problem, algorithm).informed
        for heuristic in [own] if own else heuristics:
            find_heuristic(problem, heuristic_from(heuristic))
            setup = Setup(algorithm, heuristic if informed else None)
            found += [setup] * (setup not in found)
    return found


def solve_steadily(problem: AnyProblem, setup: Setup, engine: str = "auto", **options: Any) -> Result:
    """Under `auto`, compile from the start if that can be done, so that no time goes on changing engine.

    The first search on new code or tables finds everything cold, which would swamp a short one. So such a
    search is done again, and the first counts as set-up.
    """
    engine = Auto.FROM_THE_START.instead_of(engine)
    search = partial(
        solve, problem, setup.algorithm, heuristic_from(setup.heuristic), engine=engine, **options
    )
    first = search()
    if (
        first.stats.setup_seconds < _NOTICEABLE_SETUP
        or first.stats.seconds > _SHORT_SEARCH
        or first.limit == "time"
    ):
        return first
    second = search()
    setup_seconds = first.stats.setup_seconds + first.stats.seconds + second.stats.setup_seconds
    return evolve(second, stats=evolve(second.stats, setup_seconds=setup_seconds))
