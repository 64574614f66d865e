"""A weighted graph, held in flat arrays."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from numbers import Integral
from typing import Any, NamedTuple

from puzzles.graph import other_libraries
from puzzles.graph.places import Places, place
from puzzles.graph.weights import as_array
from statesearch import InputError
from statesearch.cache import digest
from statesearch.edits import Edits
from statesearch.errors import unknown
from statesearch.immutable import Immutable, ImmutableArray

MOST_NODES, MOST_EDGES = 30_000_000, 100_000_000
_NOT_SQUARE = "a weight matrix is square, with a name for each row"


class Adjacency(NamedTuple):
    """The edges at node `n` are those from `first[n]` up to `first[n + 1]` of the other three."""

    first: ImmutableArray
    edges: ImmutableArray
    ends: ImmutableArray
    weights: Any


class Graph(Immutable):
    """Nodes are numbered from 0 in the order of `names`, and edges in the order given.

    An undirected graph holds each edge a second time, reversed, after all the others. A graph keeps
    its own copy of its edges, and they cannot be changed.
    """

    two_way_edges = 0  # in a graph that has one-way edges too

    def __init__(
        self,
        names: Sequence[Hashable],
        sources: Sequence[int],
        targets: Sequence[int],
        weights: Sequence[Any],
        undirected: bool = False,
    ) -> None:
        import numpy as np

        check_size(len(names), len(sources))
        self.names: Sequence[Hashable] = names if isinstance(names, range) else tuple(names)
        self.undirected = undirected
        tails, heads, costs = np.array(sources, np.int64), np.array(targets, np.int64), as_array(weights)
        if not len(tails) == len(heads) == len(costs):
            raise InputError("every edge needs a source, a target and a weight")
        if len(tails) and not 0 <= min(tails.min(), heads.min()) <= max(tails.max(), heads.max()) < len(
            names
        ):
            raise InputError(f"sources and targets are the numbers of nodes, from 0 to {len(names) - 1}")
        for edge in np.flatnonzero(costs != costs)[:1].tolist() or np.flatnonzero(costs < 0)[:1].tolist():
            ends = f"{names[tails[edge]]} -> {names[heads[edge]]}"
            raise InputError(f"the edge {ends} has weight {costs[edge]}; weights must be zero or more")
        if undirected:
            tails, heads, costs = np.r_[tails, heads], np.r_[heads, tails], np.r_[costs, costs]
        for column in (tails, heads, costs):
            column.setflags(write=False)
        self.sources, self.targets, self.weights = tails, heads, costs
        self.aliases: dict[str, int] = {}  # other names for nodes, shown in their place
        self.places: Places | None = None
        self.edits = Edits()  # there are none, but it counts the searches, which may repay a table

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Sequence[Any]] | Any,
        undirected: bool = False,
        nodes: Iterable[Hashable] = (),
        *,
        source: Hashable = None,
        target: Hashable = None,
        weight: Hashable = None,
    ) -> "Graph":
        """Each edge is `(source, target, weight)`, or a pair for weight 1; or a row of a pandas table.

        A table's columns are found as a file's are, unless `source`, `target` and `weight` name them.
        """
        if other_libraries.is_data_frame(edges):
            edges, two_way = other_libraries.frame_edges(edges, source, target, weight)
            if two_way and not undirected:
                return cls.from_mixed_edges(edges, two_way, nodes)
        elif (source, target, weight) != (None, None, None):
            raise InputError("source, target and weight name the columns of a table, and this is none")
        numbers = {name: number for number, name in enumerate(dict.fromkeys(nodes))}
        sources, targets, weights = [], [], []
        for edge in edges.tolist() if hasattr(edges, "tolist") else edges:
            if len(edge) not in (2, 3):
                raise InputError(f"an edge is (source, target, weight), not {edge!r}")
            sources.append(numbers.setdefault(edge[0], len(numbers)))
            targets.append(numbers.setdefault(edge[1], len(numbers)))
            weights.append(edge[2] if len(edge) == 3 else 1)
        return cls(list(numbers), sources, targets, weights, undirected)

    @classmethod
    def from_mixed_edges(
        cls, edges: Sequence[Sequence[Any]], two_way: Sequence[bool], nodes: Iterable[Hashable] = ()
    ) -> "Graph":
        """As `from_edges`, where each edge says for itself whether it runs both ways."""
        if all(two_way):
            return cls.from_edges(edges, True, nodes)
        back = [(edge[1], edge[0], *edge[2:]) for edge in compress(edges, two_way)]
        graph = cls.from_edges([*edges, *back], False, nodes)
        vars(graph)["two_way_edges"] = len(back)
        return graph

    @classmethod
    def from_adjacency(cls, neighbours: Mapping[Any, Any], undirected: bool = False) -> "Graph":
        """Each node has `{neighbour: weight}`, a list of `(neighbour, weight)`, or a list of neighbours."""

        def edge(node: Hashable, item: Any) -> tuple[Any, ...]:
            pair = isinstance(item, list) or (
                isinstance(item, tuple) and len(item) == 2 and item not in neighbours
            )
            return (node, *item) if pair else (node, item)

        edges: list[tuple[Any, ...]] = []
        for node, items in neighbours.items():
            edges += (
                [(node, *pair) for pair in items.items()]
                if isinstance(items, Mapping)
                else [edge(node, item) for item in items]
            )
        return cls.from_edges(edges, undirected, neighbours)

    @classmethod
    def from_matrix(
        cls, matrix: Any, names: Sequence[Hashable] | None = None, undirected: bool = False
    ) -> "Graph":
        """`matrix[source][target]` is a weight. None, NaN and infinity mean no edge.

        Zero means no edge too, unless one of those stands off the diagonal: then it is a free edge.
        In a SciPy sparse matrix, whatever is stored is an edge, even a zero.
        """
        if hasattr(matrix, "tocsr"):
            size = matrix.shape[0]
            if matrix.shape != (size, size) or (names is not None and len(names) != size):
                raise InputError(_NOT_SQUARE)
            check_size(size, matrix.nnz)
            return cls(
                range(size) if names is None else names, *other_libraries.sparse_edges(matrix), undirected
            )
        if other_libraries.is_data_frame(matrix):
            labels = list(matrix.columns)
            if set(getattr(matrix, "index", ())) == set(labels):
                matrix = matrix.loc[labels]
            matrix, names = matrix.to_numpy(), labels if names is None else names
        rows = [list(row) for row in (matrix.tolist() if hasattr(matrix, "tolist") else matrix)]
        if any(len(row) != len(rows) for row in rows) or (names is not None and len(names) != len(rows)):
            raise InputError(_NOT_SQUARE)
        cells = [(i, j, weight) for i, row in enumerate(rows) for j, weight in enumerate(row) if i != j]
        edges = [cell for cell in cells if cell[2] is not None and cell[2] == cell[2] and cell[2] != math.inf]
        if len(edges) == len(cells):
            edges = [edge for edge in edges if edge[2] != 0]
        columns: Any = list(zip(*edges, strict=True)) or [(), (), ()]
        return cls(
            range(len(rows)) if names is None else names, columns[0], columns[1], columns[2], undirected
        )

    @classmethod
    def from_networkx(cls, graph: Any, weight: Any = "weight") -> "Graph":
        """`weight` is an attribute's name, a function of an edge's ends and data, or None for 1 each.

        With no attribute called weight, it takes `cost`, `length` or the like, as it does in GraphML.
        If the edges have none of those, each costs 1. If only some have the weight, that is an error.
        """
        if callable(weight):
            return cls.from_edges(other_libraries.networkx_arcs(graph, weight), False, graph.nodes)
        return cls.from_edges(
            other_libraries.networkx_edges(graph, weight), not graph.is_directed(), graph.nodes
        )

    def locate(self, coordinates: Mapping[Any, Sequence[float]] | Any, geographic: bool = False) -> "Graph":
        """Give each node its (x, y), or its (latitude, longitude), from which routes get a heuristic."""
        vars(self)["places"] = place(self, coordinates, geographic)  # routes made earlier keep their own
        return self

    def nearest(self, where: Sequence[float]) -> Hashable:
        """The name of the node nearest to (x, y); or to (latitude, longitude) on a geographic graph."""
        return self.names[self._located().nearest(where)]

    def distance(self, where: Sequence[float], name: Hashable) -> float:
        """How far a place is from a node, in a straight line; in metres on a geographic graph."""
        return self._located().distance(where, self.number(name))

    def _located(self) -> Places:
        if self.places is None or not len(self.names):
            raise InputError("the nodes have no coordinates; give them with --coordinates, or graph.locate")
        return self.places

    @cached_property
    def outgoing(self) -> Adjacency:
        return self._adjacency(self.sources, self.targets)

    @cached_property
    def incoming(self) -> Adjacency:
        return self._adjacency(self.targets, self.sources)

    @cached_property
    def has_free_edges(self) -> bool:
        return bool(((self.weights == 0) & (self.sources != self.targets)).any())

    @cached_property
    def fits_floats(self) -> bool:
        """Whether floats can hold the cost of any path as well as the weights' own type does."""
        if self.weights.dtype == object:
            return False
        largest = self.weights.max(initial=0, where=self.weights < math.inf).item()
        return bool(largest * len(self.names) < (1e280 if self.weights.dtype == float else 2**52))

    @cached_property
    def key(self) -> str:
        weights = self.weights.tolist() if self.weights.dtype == object else self.weights.tobytes()
        return digest(
            len(self.names), self.sources.tobytes(), self.targets.tobytes(), self.weights.dtype, weights
        )

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _shown(self) -> dict[int, str]:
        return {number: alias for alias, number in self.aliases.items()}

    def find(self, name: Any) -> int | None:
        if not isinstance(self.names, range):
            return self._numbers.get(name, self.aliases.get(name))
        if isinstance(name, Integral) or (isinstance(name, str) and name.isdecimal() and len(name) < 12):
            return self.names.index(int(name)) if int(name) in self.names else None
        return self.aliases.get(name)

    def number(self, name: Any) -> int:
        """The state that stands for a node."""
        if not isinstance(name, Hashable):
            raise InputError(f"{name!r:.60} is no node's name; for several goals, write goals=[...]")
        found = self.find(name)
        if found is None and self.places and isinstance(name, tuple):
            raise InputError(f"unknown node {name!r}; for a place, write graph.nearest({name!r})")
        if found is None and isinstance(self.names, range) and not self.aliases:
            raise InputError(
                f"unknown node {name!r}; the nodes run from {self.names.start} to {self.names.stop - 1}"
            )
        if found is None:
            raise unknown("node", name, [*self.aliases, *self.names[:100_000]])
        return found

    def names_of(self, numbers: Iterable[int]) -> list[Hashable]:
        names = self.names
        if isinstance(names, range) and names.step == 1:  # adding is three times as fast as looking up
            first = names.start
            return [first + number for number in numbers]
        return [names[number] for number in numbers]

    def label(self, number: int) -> str:
        return self._shown.get(number) or str(self.names[number])

    def edge(self, number: int) -> tuple[Hashable, Hashable, Any]:
        """The source, target and weight of the edge that an action stands for."""
        return self.names[self.sources[number]], self.names[self.targets[number]], self.weights.item(number)

    def _adjacency(self, near: Any, far: Any) -> Adjacency:
        import numpy as np

        def packed(values: Any) -> Any:
            return (
                tuple(values)
                if values.dtype == object
                else ImmutableArray(values.dtype.char, values.tobytes())
            )

        order = near.argsort(kind="stable")
        first = np.r_[0, np.bincount(near, minlength=len(self.names)).cumsum()]
        first, edges, ends = (packed(each.astype(np.int32)) for each in (first, order, far[order]))
        small = self.weights.dtype == np.int64 and self.weights.max(initial=0) < 2**31
        return Adjacency(
            first, edges, ends, packed(self.weights[order].astype(np.int32 if small else self.weights.dtype))
        )


def check_size(nodes: int, edges: int) -> None:
    if not (0 <= nodes <= MOST_NODES and 0 <= edges <= MOST_EDGES):
        raise InputError(
            f"{nodes:,} nodes and {edges:,} edges; the limits are {MOST_NODES:,} and {MOST_EDGES:,}"
        )


def as_graph(graph: Any) -> Graph:
    if isinstance(graph, Graph):
        return graph
    if other_libraries.is_data_frame(graph):
        return Graph.from_matrix(graph) if other_libraries.is_matrix_frame(graph) else Graph.from_edges(graph)
    if hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    if isinstance(graph, Mapping) and not hasattr(graph, "shape"):  # one of SciPy's sparse forms is a dict
        return Graph.from_adjacency(graph)
    if not hasattr(graph, "shape"):
        raise InputError(
            "a list may hold edges or a matrix; say which with Graph.from_edges or Graph.from_matrix"
        )
    return Graph.from_matrix(graph)
