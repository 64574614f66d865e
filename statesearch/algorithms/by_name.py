"""Reads an algorithm's short spelling."""

import inspect
from collections.abc import Callable
from functools import lru_cache

from attrs import evolve

from statesearch.algorithms.anytime import Anytime
from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.beam import Beam
from statesearch.algorithms.best_first import BestFirst, BreadthFirst, DepthFirst
from statesearch.algorithms.bidirectional import Bidirectional
from statesearch.algorithms.ida_star import IDAStar
from statesearch.algorithms.iterative_deepening import IterativeDeepening
from statesearch.errors import InputError, unknown
from statesearch.hooks import optional_hook
from statesearch.plugins import is_file_spec, load_object

DEFAULT = "default"  # the same as naming none; outside a plan, that is A*
# Each name, an example of it, and what makes the algorithm from the numbers after the colon.
ALGORITHMS: dict[str, tuple[str, Callable[..., Algorithm]]] = {
    DEFAULT: (DEFAULT, lambda: BestFirst(1, 1)),
    "astar": ("astar", lambda: BestFirst(1, 1)),
    "dijkstra": ("dijkstra", lambda: BestFirst(1, 0)),
    "greedy": ("greedy", lambda: BestFirst(0, 1)),
    "weighted": ("weighted:2", lambda weight: BestFirst(1, weight)),
    "best-first": ("best-first:1,10", lambda g, h: BestFirst(g, h)),
    "bfs": ("bfs", BreadthFirst),
    "dfs": ("dfs", DepthFirst),
    "iddfs": ("iddfs", IterativeDeepening),
    "ida": ("ida", IDAStar),
    "bidirectional": ("bidirectional", Bidirectional),
    "anytime": ("anytime", Anytime),
    "beam": ("beam:100", Beam),
}
_OTHER_NAMES = {"a*": "astar", "ida*": "ida", "ucs": "dijkstra", "uniform-cost": "dijkstra"}


def resolve_algorithm(problem: object, algorithm: Algorithm | str) -> Algorithm:
    if isinstance(algorithm, Algorithm):
        return algorithm
    if isinstance(algorithm, type) and issubclass(algorithm, Algorithm):
        raise InputError(f"give an instance of the algorithm, as in {algorithm.__name__}(), not its class")
    if not isinstance(algorithm, str):
        raise InputError(
            f'an algorithm is a name such as "astar" or an object such as BestFirst(), not {algorithm!r}'
            + ("; pass a heuristic as heuristic=..." if callable(algorithm) else "")
        )
    found = _from_file(algorithm) if is_file_spec(algorithm) else _parse(algorithm)
    if found is None:
        hook = optional_hook(problem, "named_algorithms")
        offered = hook() if hook else {}
        found = offered.get(algorithm.strip().lower())
        if found is None and algorithm.strip().lower().startswith("perimeter"):
            raise InputError(f"{algorithm} is a heuristic, not an algorithm")
        if found is None:
            raise unknown(
                "algorithm", algorithm, [*(example for example, _ in ALGORITHMS.values()), *offered]
            )
    return found


def _from_file(spec: str) -> Algorithm:
    """`file.py:NAME` names an algorithm, or a class or a function that makes one."""
    found = load_object(spec)
    if callable(found) and not isinstance(found, Algorithm):
        try:
            inspect.signature(found).bind()
        except TypeError as error:
            raise InputError(
                f"{spec} needs arguments ({error}); give them as in {spec}:1.5,2, "
                "or name an instance of an Algorithm, such as BestFirst(priority=...)"
            ) from None
        found = found()
    if not isinstance(found, Algorithm):
        raise InputError(f"{spec} gives {type(found).__name__}, where an Algorithm is needed")
    return found


@lru_cache(maxsize=64)
def _parse(text: str) -> Algorithm | None:
    spelling, *options = text.strip().lower().split("/")
    name, _, numbers = spelling.partition(":")
    name = _OTHER_NAMES.get(name, name)
    if name not in ALGORITHMS:
        return None
    example, make = ALGORITHMS[name]
    try:
        texts = numbers.split(",") if numbers else []
        algorithm = make(*(int(each) if each.removeprefix("-").isdigit() else float(each) for each in texts))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"cannot read the algorithm {text!r}; write it like {example}") from None
    for option in options:
        if not isinstance(algorithm, BestFirst):
            raise InputError(f"{name} has no choice of tie-breaking or reopening")
        if option in ("reopen", "no-reopen"):
            algorithm = evolve(algorithm, reopen=option == "reopen")
        else:
            algorithm = evolve(algorithm, ties=option)
    return algorithm
