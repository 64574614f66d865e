"""The algorithm `hierarchy`."""

import math
from collections.abc import Sequence
from typing import Any

from puzzles.graph.dijkstra import NO_NODE
from puzzles.graph.hierarchy.query import EXPANDED, GENERATED, IS_BACKWARD, LATEST, Query
from puzzles.graph.hierarchy.table import Hierarchy, hierarchy_of, is_there, will_pay
from puzzles.graph.network import Graph
from statesearch import Event
from statesearch.algorithms.specialised import ArraySearch, Request
from statesearch.errors import GivesWay
from statesearch.result import Kind

_LARGEST_EXACT = 2**52


def begin(graph: Graph, goals: Sequence[int], request: Request) -> "RouteSearch":
    costs = request.starts.values()
    if not graph.fits_floats or not all(
        type(each) in (int, float) and each < _LARGEST_EXACT for each in costs
    ):
        raise GivesWay("a hierarchy adds up floats, which cannot hold these costs exactly")
    return RouteSearch(hierarchy_of(graph, request.engine), graph.weights.dtype != float, goals, request)


def may_serve(graph: Graph) -> bool:
    """Whether a hierarchy is there, or the queries to come would repay one."""
    expansions = graph.edits.expected_expansions()
    return (is_there(graph, expansions) or will_pay(graph, expansions)) and graph.fits_floats


def begin_by_default(graph: Graph, goals: Sequence[int], request: Request) -> "RouteSearch":
    """Nobody has asked for it. So it builds nothing for a caller in a hurry, and leaves A* to be studied."""
    may_build = request.engine != "python" and not request.has_limits
    if request.is_studied or not (may_build or is_there(graph, graph.edits.expected_expansions())):
        raise GivesWay
    if not hierarchy_of(graph, request.engine).is_quick:
        raise GivesWay
    search = begin(graph, goals, request)
    search.owes_the_closest = graph.places is not None
    return search


class RouteSearch(ArraySearch):
    factor = 1
    owes_the_closest = False  # if there is no path; only A* can tell which node comes closest

    def __init__(self, hierarchy: Hierarchy, is_whole: bool, goals: Sequence[int], request: Request) -> None:
        self._hierarchy, self._is_whole, self._starts = hierarchy, is_whole, request.starts
        self.routines = hierarchy.query()
        self._query: Query = self.routines.arrays
        self.routines.call(Query.clear)
        query = self._query
        query.best[0], query.tally[EXPANDED], query.tally[GENERATED] = math.inf, 0, 0
        for start, cost in request.starts.items():
            query.forward.search.offer(hierarchy.ranks[start], float(cost), NO_NODE)
        for goal in goals:
            query.backward.search.offer(hierarchy.ranks[goal], 0.0, NO_NODE)

    def advance(self, expansions: int) -> bool:
        return bool(self.routines.call(Query.advance, expansions))

    def counts(self) -> tuple[int, int, int, int]:
        query = self._query
        stored = query.forward.search.reached_count[0] + query.backward.search.reached_count[0]
        return query.tally[EXPANDED], query.tally[GENERATED], 0, stored

    def solution(self) -> tuple[list[int], list[int], Any] | None:
        query = self._query
        if query.best[0] == math.inf:
            if self.owes_the_closest:
                raise GivesWay
            return None
        length = self.routines.call(Query.unpack)
        nodes, edges = query.path.nodes[: length + 1].tolist(), query.path.edges[:length].tolist()
        is_whole = (self._is_whole or not edges) and type(self._starts[nodes[0]]) is int
        return nodes, edges, int(query.best[0]) if is_whole else query.best[0]

    def latest(self) -> Event:
        query = self._query
        rank, is_backward = query.tally[LATEST], bool(query.tally[IS_BACKWARD])
        cost = (query.backward if is_backward else query.forward).search.costs[rank]
        return Event(Kind.EXPAND, query.order[rank], cost, 0, cost, backward=is_backward)

    def lower_bound(self) -> float:
        query = self._query
        return float(
            min(query.best[0], query.forward.search.heap.least(), query.backward.search.heap.least())
        )

    def release(self) -> None:
        self._hierarchy.idle.append(self.routines)
