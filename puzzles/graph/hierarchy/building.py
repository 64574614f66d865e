"""Sets up a contraction, keeps it to its budgets, and turns what it leaves into a table."""

from typing import Any

import numpy as np

from puzzles.graph.dijkstra import Dijkstra, Edges
from puzzles.graph.hierarchy.contraction import (
    CONTRACTED,
    MOST_NEIGHBOURS,
    SHORTCUTS,
    TRIED,
    WORK,
    Contraction,
    Lists,
)
from puzzles.graph.network import Graph
from statesearch.heap import Heap
from statesearch.heuristics.bundles import bundled
from statesearch.heuristics.tables import Report
from statesearch.routines import Routines, as_array, new_array

# The budgets, for each node and each edge. When one is spent, the nodes that are left are the core.
_SHORTCUTS, _ROOM_IN_LISTS, _WORK = 3, 6, 2000
PEAK_BYTES = 400
_REVIEWS = 50  # how often the work is held against its budget
_WORK_AT_ONCE = {False: 2000, True: 200_000}  # in Python, and compiled


class Builder:
    """It can go on after a limit."""

    _work_before = _tried_before = 0  # at the last review

    def __init__(self, graph: Graph) -> None:
        count, self._size = len(graph.names), len(graph.names) + len(graph.sources)
        edges = _useful_edges(graph)
        out = self._lists(count, graph.sources[edges], graph.targets[edges], graph.weights[edges], edges)
        into = self._lists(count, graph.targets[edges], graph.sources[edges], graph.weights[edges], edges)
        queue = Heap.below(count)
        queue.items[1:] = as_array("i", np.arange(count))
        queue.places[:] = as_array("i", np.arange(1, count + 1))
        queue.size[0] = count
        self._routines = Routines(
            Contraction(
                out,
                into,
                Dijkstra.over(out.edges),
                queue,
                levels=new_array("i", count),
                order=new_array("i", count),
                halves=new_array("i", 2 * _SHORTCUTS * self._size),
                hops=new_array("i", _SHORTCUTS * self._size),
                planned=new_array("q", 2 * MOST_NEIGHBOURS**2),
                is_wanted=new_array("B", count),
                tally=new_array("q", 5),
            )
        )

    def finish(self, engine: str, report: Report) -> bytes:
        """The table, as `Hierarchy` reads it."""
        routines, contraction = self._routines, self._routines.arrays
        while self._may_get_through():
            routines.choose(engine)
            if routines.call(Contraction.advance, _WORK_AT_ONCE[routines.is_compiled]):
                break
            report(contraction.tally[CONTRACTED], len(contraction.order))
        return _table(contraction)

    def _may_get_through(self) -> bool:
        """Nodes only get dearer, and most are tried twice. So it is soon clear if the budget will not do."""
        contraction, budget = self._routines.arrays, _WORK * self._size
        work, tried = contraction.tally[WORK], contraction.tally[TRIED]
        if work - self._work_before < budget / _REVIEWS:
            return True
        work_for_each = (work - self._work_before) / (tried - self._tried_before)
        self._work_before, self._tried_before = work, tried
        return bool(work + 2 * work_for_each * contraction.queue.size[0] < budget)

    def _lists(self, count: int, near: Any, far: Any, weights: Any, edges: Any) -> Lists:
        order, bounds = near.argsort(kind="stable"), np.r_[0, np.bincount(near, minlength=count).cumsum()]
        columns = [new_array(code, _ROOM_IN_LISTS * self._size) for code in "idi"]
        for column, values in zip(columns, (far, weights, -1 - edges), strict=True):
            np.asarray(column)[: len(order)] = values[order]
        first, last, room_end = (as_array("i", each) for each in (bounds[:-1], bounds[1:], bounds[1:]))
        return Lists(Edges(first, last, *columns[:2]), columns[2], room_end, as_array("q", [len(order)]))


def _useful_edges(graph: Graph) -> Any:
    """The cheapest from each node to each other one, unless that is infinite."""
    pairs = graph.sources * len(graph.names) + graph.targets
    edges = np.flatnonzero((graph.sources != graph.targets) & (graph.weights < np.inf))
    edges = edges[np.lexsort((graph.weights[edges], pairs[edges]))]
    return edges[np.diff(pairs[edges], prepend=-1) != 0]


def _table(contraction: Contraction) -> bytes:
    """Nodes go by their ranks, so that the few that every query meets lie together."""
    count, contracted = len(contraction.order), contraction.tally[CONTRACTED]
    order = np.asarray(contraction.order)[:contracted]
    order = np.r_[order, np.setdiff1d(np.arange(count), order, assume_unique=True)]
    ranks = np.empty(count, np.int32)
    ranks[order] = np.arange(count)
    arrays = [
        as_array("i", order),
        as_array("i", ranks),
        contraction.halves[: 2 * contraction.tally[SHORTCUTS] + 2],
    ]
    for lists in contraction.out, contraction.into:
        first, last, ends, weights = map(np.asarray, lists.edges)
        degrees = (last - first)[order]
        bounds = np.r_[0, degrees.cumsum()]
        places = np.repeat(first[order] - bounds[:-1], degrees) + np.arange(bounds[-1])
        places = np.r_[places, 0]  # since a memoryview of nothing cannot be cast
        columns = bounds, ranks[ends[places]], weights[places], np.asarray(lists.arcs)[places]
        arrays += map(as_array, "iidi", columns)
    return b"".join(bundled({"core": count - contracted}, arrays))
