"""Reads an algorithm's short spelling."""

from collections.abc import Callable
from functools import lru_cache

from attrs import evolve

from statesearch.algorithms.anytime import Anytime
from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.beam import Beam
from statesearch.algorithms.best_first import BestFirst, BreadthFirst, DepthFirst
from statesearch.algorithms.bidirectional import Bidirectional
from statesearch.algorithms.ida import IDAStar
from statesearch.errors import InputError, unknown
from statesearch.hooks import optional_hook

# Each name, an example of it, and what makes the algorithm from the numbers after the colon.
ALGORITHMS: dict[str, tuple[str, Callable[..., Algorithm]]] = {
    "astar": ("astar", lambda: BestFirst(1, 1)),
    "dijkstra": ("dijkstra", lambda: BestFirst(1, 0)),
    "greedy": ("greedy", lambda: BestFirst(0, 1)),
    "weighted": ("weighted:2", lambda weight: BestFirst(1, weight)),
    "best-first": ("best-first:1,10", lambda g, h: BestFirst(g, h)),
    "bfs": ("bfs", BreadthFirst),
    "dfs": ("dfs", DepthFirst),
    "ida": ("ida", IDAStar),
    "bidirectional": ("bidirectional", Bidirectional),
    "anytime": ("anytime:3", Anytime),
    "beam": ("beam:100", Beam),
}
_OTHER_NAMES = {"a*": "astar", "ida*": "ida", "ucs": "dijkstra", "uniform-cost": "dijkstra"}


def resolve_algorithm(problem: object, algorithm: Algorithm | str) -> Algorithm:
    if isinstance(algorithm, Algorithm):
        return algorithm
    if not isinstance(algorithm, str):
        raise InputError(
            f'an algorithm is a name such as "astar" or an object such as BestFirst(), not {algorithm!r}'
        )
    found = _parse(algorithm)
    if found is None:
        hook = optional_hook(problem, "named_algorithms")
        offered = hook() if hook else {}
        found = offered.get(algorithm.strip().lower())
        if found is None:
            raise unknown(
                "algorithm", algorithm, [*(example for example, _ in ALGORITHMS.values()), *offered]
            )
    return found


@lru_cache(maxsize=64)
def _parse(text: str) -> Algorithm | None:
    spelling, _, ties = text.strip().lower().partition("/")
    name, _, numbers = spelling.partition(":")
    name = _OTHER_NAMES.get(name, name)
    if name not in ALGORITHMS:
        return None
    example, make = ALGORITHMS[name]
    try:
        algorithm = make(
            *(int(each) if each.isdigit() else float(each) for each in numbers.split(",") if numbers)
        )
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(f"cannot read the algorithm {text!r}; write it like {example}") from None
    if ties and not isinstance(algorithm, BestFirst):
        raise InputError(f"{name} has no choice of tie-breaking")
    return evolve(algorithm, ties=ties) if isinstance(algorithm, BestFirst) and ties else algorithm
