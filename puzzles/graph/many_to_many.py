"""The least cost from each of some nodes to each of some others."""

import math
import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from puzzles.graph.hierarchy.buckets import BucketRows
from puzzles.graph.hierarchy.table import hierarchy_of, is_there, will_pay
from puzzles.graph.network import Graph, as_graph
from puzzles.graph.rows import DijkstraRows, ExactRows
from statesearch import InputError

_Filler: TypeAlias = Callable[[], Callable[[int, int], None]]
_NODES_FOR_THREADS, _MOST_THREADS = 20_000, 8  # a smaller search is mostly Python, which threads cannot share
_PRICE_OF_A_CLIMB = 500  # a search up a hierarchy takes as long as so many expansions of Dijkstra's
_SAMPLED_ROWS = 2


def distance_matrix(
    graph: Graph | Any,
    starts: Iterable[Hashable],
    goals: Iterable[Hashable] | None = None,
    *,
    engine: str = "auto",
    jobs: int | None = None,
) -> Any:
    """A NumPy array with a row for each start and a column for each goal; infinity where there is no way.

    The goals are the starts, unless given. It uses a contraction hierarchy if one is there or will pay.
    `jobs` threads share the searches; by default, on a big graph, one for each core.

    With no hierarchy it searches from the starts or from the goals, whichever are fewer, and only as far as
    it must. A big graph has 20,000 nodes or more, and gets eight threads at most.

    >>> distance_matrix({"A": {"B": 1}, "B": {"C": 2}}, ["A", "C"], ["B", "C"]).tolist()
    [[1.0, 3.0], [inf, 0.0]]
    """
    graph = as_graph(graph)
    threads, sources = _threads(graph, jobs), _numbers(graph, starts, "starts")
    targets = sources if goals is None else _numbers(graph, goals, "goals")
    (rows, row_of), (columns, column_of) = _each_once(sources), _each_once(targets)
    if not (rows and columns):
        matrix = np.empty((len(rows), len(columns)))
    elif len(columns) < len(rows):
        matrix = _costs(graph, columns, rows, True, engine, threads).T
    else:
        matrix = _costs(graph, rows, columns, False, engine, threads)
    has_repeats = matrix.shape != (len(sources), len(targets))
    return np.ascontiguousarray(matrix[np.ix_(row_of, column_of)] if has_repeats else matrix)


def _costs(
    graph: Graph, rows: list[int], columns: list[int], is_backward: bool, engine: str, threads: int
) -> Any:
    """There are no more rows than columns."""
    matrix, pending = np.full((len(rows), len(columns)), math.inf), enumerate(rows)
    if not graph.fits_floats:
        _fill(ExactRows(graph, columns, is_backward, matrix, engine).filler, pending, 1)
        return matrix
    climbs = _PRICE_OF_A_CLIMB * (len(rows) + len(columns))
    most_saved = len(rows) * len(graph.names) - climbs
    if not (most_saved > 0 and is_there(graph, most_saved) and hierarchy_of(graph, engine).is_quick):
        # The first rows show how far the others will have to search.
        plain = DijkstraRows(graph, columns, is_backward, matrix, engine)
        _fill(plain.filler, islice(pending, _SAMPLED_ROWS), 1)
        saved = (len(rows) - _SAMPLED_ROWS) * min(plain.reached) - climbs
        pays = engine != "python" and saved > 0 and will_pay(graph, graph.edits.expansions + saved)
        if not (pays and hierarchy_of(graph, engine).is_quick):
            _fill(plain.filler, pending, threads)
            graph.edits.expansions += max(0, sum(plain.reached) - climbs)
            return matrix
    _fill(
        BucketRows(hierarchy_of(graph, engine), columns, is_backward, matrix, engine).filler, pending, threads
    )
    return matrix


def _fill(filler: _Filler, pending: Iterator[tuple[int, int]], threads: int) -> None:
    def work() -> None:
        fill = filler()
        for row, node in pending:
            fill(row, node)

    if threads == 1:
        return work()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for future in [pool.submit(work) for _ in range(threads)]:
                future.result()
        finally:
            deque(pending, maxlen=0)  # after Ctrl-C, this leaves the threads nothing to do


def _each_once(nodes: list[int]) -> tuple[list[int], Any]:
    """The nodes without repeats, and the place of each of the given ones among them."""
    places = {node: place for place, node in enumerate(dict.fromkeys(nodes))}
    return list(places), np.array([places[node] for node in nodes], int)


def _threads(graph: Graph, jobs: int | None) -> int:
    if jobs is None:
        return min(os.cpu_count() or 1, _MOST_THREADS) if len(graph.names) >= _NODES_FOR_THREADS else 1
    if not isinstance(jobs, int) or not 1 <= jobs <= 1024:
        raise InputError(f"the number of jobs must be from 1 to 1024, not {jobs!r}")
    return jobs


def _numbers(graph: Graph, names: Any, role: str) -> list[int]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"{role} is a list of nodes, as in [{names!r}]")
    return list(map(graph.number, names))
