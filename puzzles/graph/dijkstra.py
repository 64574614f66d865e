"""Dijkstra's algorithm in flat arrays, for the many short searches of hierarchies and matrices."""

import math
from typing import Any, NamedTuple

from statesearch.heap import Heap
from statesearch.routines import new_array

NO_NODE = -1


class Edges(NamedTuple):
    """Those at node `n` lie from `first[n]` up to `last[n]` in the other two. The weights are floats."""

    first: Any
    last: Any
    ends: Any
    weights: Any

    def degree(self, node: int) -> int:
        return int(self.last[node] - self.first[node])

    def find(self, node: int, end: int) -> int:
        """Where the edge between two nodes lies; or -1."""
        for place in range(self.first[node], self.last[node]):
            if self.ends[place] == end:
                return place
        return -1


class Dijkstra(NamedTuple):
    """One search after another. Each clears only what the last one reached."""

    edges: Edges
    heap: Heap
    costs: Any
    parents: Any
    reached: Any
    reached_count: Any  # an array of one

    @classmethod
    def over(cls, edges: Edges) -> "Dijkstra":
        size = len(edges.first)
        costs, parents, reached = new_array("d", size, math.inf), new_array("i", size), new_array("i", size)
        return cls(edges, Heap.below(size), costs, parents, reached, new_array("q", 1))

    def clear(self) -> None:
        for place in range(self.reached_count[0]):
            self.costs[self.reached[place]] = math.inf
        self.reached_count[0] = 0
        self.heap.clear()

    def offer(self, node: int, cost: float, parent: int) -> None:
        known = self.costs[node]
        if cost < known:
            if known == math.inf:
                self.reached[self.reached_count[0]] = node
                self.reached_count[0] += 1
            self.costs[node], self.parents[node] = cost, parent
            self.heap.push(node, cost)

    def expand(self, node: int) -> int:
        """Returns how many edges it has looked at."""
        edges, cost = self.edges, self.costs[node]
        for place in range(edges.first[node], edges.last[node]):
            self.offer(edges.ends[place], cost + edges.weights[place], node)
        return edges.degree(node)
