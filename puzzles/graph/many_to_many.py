"""The least cost from each of some nodes to each of some others."""

import math
import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from puzzles.graph.network import Graph, as_graph
from puzzles.graph.problem import Route
from statesearch import InputError, distances

_NODES_FOR_A_LOOK_UP = 2000  # looking up one node takes as long as putting so many in an array
_NODES_FOR_THREADS, _MOST_THREADS = 20_000, 8  # a smaller search is mostly Python, which threads cannot share


def distance_matrix(
    graph: Graph | Any,
    starts: Iterable[Hashable],
    goals: Iterable[Hashable] | None = None,
    *,
    engine: str = "auto",
    jobs: int | None = None,
) -> Any:
    """A NumPy array with a row for each start and a column for each goal; infinity where there is no way.

    The goals are the starts, unless given. It searches from whichever are fewer, as far as it must.
    `jobs` threads share the searches; by default, on a big graph, one for each core.

    >>> distance_matrix({"A": {"B": 1}, "B": {"C": 2}}, ["A", "C"], ["B", "C"]).tolist()
    [[1.0, 3.0], [inf, 0.0]]
    """
    import numpy as np

    graph = as_graph(graph)
    rows = _numbers(graph, starts, "starts")
    columns = rows if goals is None else _numbers(graph, goals, "goals")
    backward = len(set(columns)) < len(set(rows))
    near, far = (columns, rows) if backward else (rows, columns)
    wanted = [graph.names[node] for node in far]

    def costs_from(node: int) -> Any:
        route = Route(graph, graph.names[node], graph.names[node])
        found = distances(route, backward=backward, until=wanted, engine=engine, by_name=False)
        if len(far) * _NODES_FOR_A_LOOK_UP < len(graph.names):
            return [found.get(other, math.inf) for other in far]
        return found.to_array()[far]

    nodes = list(dict.fromkeys(near)) if far else []
    costs = dict(zip(nodes, _each(costs_from, nodes, _threads(graph, jobs)), strict=True))
    matrix = np.array([costs.get(node, ()) for node in near], float).reshape(len(near), len(far))
    return matrix.T.copy() if backward else matrix


def _threads(graph: Graph, jobs: int | None) -> int:
    if jobs is None:
        return min(os.cpu_count() or 1, _MOST_THREADS) if len(graph.names) >= _NODES_FOR_THREADS else 1
    if not isinstance(jobs, int) or not 1 <= jobs <= 1024:
        raise InputError(f"the number of jobs must be from 1 to 1024, not {jobs!r}")
    return jobs


def _each(work: Callable[[int], Any], nodes: list[int], threads: int) -> list[Any]:
    if threads == 1:
        return list(map(work, nodes))
    first = list(map(work, nodes[:1]))  # alone, as it is the one that compiles
    with ThreadPoolExecutor(threads) as pool:
        return first + list(pool.map(work, nodes[1:]))


def _numbers(graph: Graph, names: Any, role: str) -> list[int]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"{role} is a list of nodes, as in [{names!r}]")
    return list(map(graph.number, names))
