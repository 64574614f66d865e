"""The least cost from each of some nodes to each of some others."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

from puzzles.graph.network import Graph, as_graph
from puzzles.graph.problem import Route
from statesearch import InputError, distances

_NODES_FOR_A_LOOK_UP = 2000  # looking up one node takes as long as putting so many in an array


def distance_matrix(
    graph: Graph | Any,
    starts: Iterable[Hashable],
    goals: Iterable[Hashable] | None = None,
    *,
    engine: str = "auto",
) -> Any:
    """A NumPy array with a row for each start and a column for each goal; infinity where there is no way.

    The goals are the starts, unless given. It searches from whichever are fewer, as far as it must.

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
    costs = {}
    for node in set(near) if far else ():
        name = graph.names[node]
        found = distances(
            Route(graph, name, name), backward=backward, until=wanted, engine=engine, by_name=False
        )
        if len(far) * _NODES_FOR_A_LOOK_UP < len(graph.names):
            costs[node] = [found.get(other, math.inf) for other in far]
        else:
            costs[node] = found.to_array()[far]
        del found  # so that the next search takes over its memory
    matrix = np.array([costs.get(node, ()) for node in near], float).reshape(len(near), len(far))
    return matrix.T.copy() if backward else matrix


def _numbers(graph: Graph, names: Any, role: str) -> list[int]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"{role} is a list of nodes, as in [{names!r}]")
    return list(map(graph.number, names))
