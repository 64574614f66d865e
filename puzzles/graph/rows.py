"""Fills a matrix of costs with a Dijkstra search for each row."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from puzzles.graph.dijkstra import NO_NODE, Dijkstra, Edges
from puzzles.graph.network import Graph
from puzzles.graph.problem import Route
from statesearch import distances
from statesearch.routines import Routines, as_array, new_array

_AT_ONCE = {False: 1000, True: 100_000}  # expansions in Python, and compiled


class Row(NamedTuple):
    search: Dijkstra
    columns: Any
    is_column: Any  # for each node
    matrix: Any  # row by row
    wanted: Any  # an array of one: how many columns are still to be settled

    def begin(self, node: int) -> None:
        self.search.clear()
        self.search.offer(node, 0.0, NO_NODE)
        self.wanted[0] = len(self.columns)

    def advance(self, expansions: int, offset: int) -> bool:
        """Says whether the row, which begins at this offset, is filled."""
        search = self.search
        for _ in range(expansions):
            if not (self.wanted[0] and search.heap.size[0]):
                for column in range(len(self.columns)):
                    self.matrix[offset + column] = search.costs[self.columns[column]]
                return True
            node = search.heap.pop()
            self.wanted[0] -= self.is_column[node]
            search.expand(node)
        return False


class DijkstraRows:
    """With `is_backward`, the rows are goals and the columns are starts. No column comes twice."""

    def __init__(
        self, graph: Graph, columns: Sequence[int], is_backward: bool, matrix: Any, engine: str
    ) -> None:
        adjacency = graph.incoming if is_backward else graph.outgoing
        first, ends, weights = map(as_array, "iid", (adjacency.first, adjacency.ends, adjacency.weights))
        self._edges, self._engine = Edges(first[:-1], first[1:], ends, weights), engine
        self._columns, self._is_column = as_array("i", columns), new_array("B", len(graph.names))
        np.asarray(self._is_column)[np.asarray(self._columns)] = 1
        self._matrix = as_array("d", matrix.ravel())
        self.reached: list[int] = []  # how many nodes each search has reached

    def filler(self) -> Callable[[int, int], None]:
        """For one thread: a function of a row's number and its node."""
        search = Dijkstra.over(self._edges)
        routines = Routines(Row(search, self._columns, self._is_column, self._matrix, new_array("q", 1)))

        def fill(row: int, node: int) -> None:
            routines.call(Row.begin, node)
            is_filled = False
            while not is_filled:
                routines.choose(self._engine)
                is_filled = bool(
                    routines.call(Row.advance, _AT_ONCE[routines.is_compiled], row * len(self._columns))
                )
            self.reached.append(search.reached_count[0])

        return fill


class ExactRows:
    """The same for weights that floats cannot hold, such as fractions. Only each whole cost is rounded."""

    def __init__(
        self, graph: Graph, columns: Sequence[int], is_backward: bool, matrix: Any, engine: str
    ) -> None:
        self._graph, self._wanted, self._matrix = graph, graph.names_of(columns), matrix
        self._is_backward, self._engine = is_backward, engine

    def filler(self) -> Callable[[int, int], None]:
        return self._fill

    def _fill(self, row: int, node: int) -> None:
        name = self._graph.names[node]
        route = Route(self._graph, name, name)
        found = distances(route, backward=self._is_backward, until=self._wanted, engine=self._engine)
        self._matrix[row] = [found.get(other, math.inf) for other in self._wanted]
