"""Gets a graph's hierarchy: from memory, from the cache or by building it. Says when that pays."""

from weakref import WeakKeyDictionary

from puzzles.graph.dijkstra import Dijkstra, Edges
from puzzles.graph.hierarchy.building import PEAK_BYTES, Builder
from puzzles.graph.hierarchy.query import Query, RealPath, Upward
from puzzles.graph.network import Graph
from statesearch import LimitReached
from statesearch.heuristics.building import meter
from statesearch.heuristics.bundles import unbundled
from statesearch.heuristics.tables import Report, cached_table, has_table, reporter
from statesearch.routines import Routines, as_array, new_array

_NAME = "contraction hierarchy"
_EDGES_FOR_THE_CACHE = 1000
_MOST_EDGES_BY_DEFAULT = 10_000_000
# What building costs, in expansions of a compiled Dijkstra: for compiling, and for each edge.
_PRICE, _PRICE_OF_AN_EDGE = 5_000_000, 120
_SMALL_CORE = 1000


class Hierarchy:
    def __init__(self, graph: Graph, table: memoryview) -> None:
        facts, (self.order, self.ranks, self._halves, *sides) = unbundled(table)
        self.core = facts["core"]  # how many nodes were not contracted
        self._up, self._down = (
            Edges(bounds[:-1], bounds[1:], ends, weights)
            for bounds, ends, weights, _ in (sides[:4], sides[4:])
        )
        self._arcs = sides[3], sides[7]
        self._targets, self._weights = as_array("i", graph.targets), as_array("d", graph.weights).toreadonly()
        self.idle: list[Routines[Query]] = []  # the arrays of queries that have ended

    @property
    def is_quick(self) -> bool:
        """A query may go through the whole core."""
        return bool(self.core <= _SMALL_CORE)

    def upward(self, is_backward: bool) -> Upward:
        own, other = (self._down, self._up) if is_backward else (self._up, self._down)
        return Upward(Dijkstra.over(own), self._arcs[is_backward], other)

    def query(self) -> Routines[Query]:
        try:
            return self.idle.pop()
        except IndexError:
            count = len(self.order)
        columns = (new_array("i", size) for size in (2 * count, count, count, count))
        path = RealPath(self._halves, self._targets, *columns)
        forward, backward = self.upward(is_backward=False), self.upward(is_backward=True)
        best, tally = new_array("d", 1), new_array("q", 5)
        return Routines(Query(forward, backward, path, self.order, self._weights, best, tally))


_finished: WeakKeyDictionary[Graph, Hierarchy] = WeakKeyDictionary()
_unfinished: WeakKeyDictionary[Graph, Builder] = WeakKeyDictionary()


def hierarchy_of(graph: Graph, engine: str) -> Hierarchy:
    """At a limit it raises `LimitReached`, and the next call goes on from there."""

    def build(report: Report) -> bytes:
        meter().start()
        builder = _unfinished.pop(graph, None) or Builder(graph)
        try:
            return builder.finish(engine, report)
        except LimitReached:
            _unfinished[graph] = builder
            raise

    if graph not in _finished:
        if len(graph.sources) < _EDGES_FOR_THE_CACHE:
            table = memoryview(build(reporter(_NAME)))
        else:
            peak = PEAK_BYTES * (len(graph.names) + len(graph.sources))
            table = cached_table(_NAME, build, peak, _NAME, graph.key)
        _finished[graph] = Hierarchy(graph, table)
    return _finished[graph]


def is_there(graph: Graph, expansions: float) -> bool:
    """In memory; or in the cache, if searches of so many expansions would repay a look."""
    is_worth_a_look = len(graph.sources) >= _EDGES_FOR_THE_CACHE and expansions > _PRICE / 10 + len(
        graph.sources
    )
    return graph in _finished or (is_worth_a_look and has_table(_NAME, graph.key))


def will_pay(graph: Graph, expansions: float) -> bool:
    """Whether building it takes less time than so many expansions, and there is room for it."""
    edges = len(graph.sources)
    if edges > _MOST_EDGES_BY_DEFAULT or expansions < _PRICE + _PRICE_OF_AN_EDGE * edges:
        return False
    return meter().room() > PEAK_BYTES * (len(graph.names) + edges)
