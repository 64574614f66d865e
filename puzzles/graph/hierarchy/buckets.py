"""Many-to-many costs in a hierarchy (Knopp, Sanders, Schultes, Schulz and Wagner, 2007).

An upward search from each column leaves its cost in a *bucket* at every node that it settles. An upward
search from a row then reads the buckets at its own nodes.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from puzzles.graph.dijkstra import NO_NODE
from puzzles.graph.hierarchy.query import Upward
from puzzles.graph.hierarchy.table import Hierarchy
from statesearch.routines import Routines, as_array, new_array


class Buckets(NamedTuple):
    side: Upward
    settled: Any  # the ranks that the latest search has not stalled at
    first: Any  # where each rank's bucket begins in the next two
    columns: Any
    costs: Any
    matrix: Any  # row by row

    def climb(self, rank: int) -> int:
        """Returns how many ranks it has settled."""
        search, count = self.side.search, 0
        search.clear()
        search.offer(rank, 0.0, NO_NODE)
        while search.heap.size[0]:
            node = search.heap.pop()
            if not self.side.is_stalled(node):
                search.expand(node)
                self.settled[count] = node
                count += 1
        return count

    def fill_row(self, offset: int, settled_count: int) -> None:
        for k in range(settled_count):
            node = self.settled[k]
            so_far = self.side.search.costs[node]
            for place in range(self.first[node], self.first[node + 1]):
                cell = offset + self.columns[place]
                self.matrix[cell] = min(self.matrix[cell], so_far + self.costs[place])


class BucketRows:
    """Fills a matrix of infinities. With `is_backward`, its rows are goals and its columns are starts."""

    def __init__(
        self, hierarchy: Hierarchy, columns: Sequence[int], is_backward: bool, matrix: Any, engine: str
    ) -> None:
        self._hierarchy, self._is_backward, self._engine = hierarchy, is_backward, engine
        self._matrix, self._width = as_array("d", matrix.ravel()), len(columns)
        self._buckets = new_array("q", 0), new_array("i", 0), new_array("d", 0)
        routines, ranks, costs = self._routines(not is_backward), [], []
        settled, found = np.asarray(routines.arrays.settled), np.asarray(routines.arrays.side.search.costs)
        for node in columns:
            ranks.append(settled[: self._climb(routines, node)].copy())
            costs.append(found[ranks[-1]])
        numbers = np.repeat(np.arange(len(columns)), list(map(len, ranks)))
        all_ranks = np.concatenate(ranks)
        order = all_ranks.argsort(kind="stable")
        first = np.r_[0, np.bincount(all_ranks, minlength=len(hierarchy.order)).cumsum()]
        self._buckets = (
            as_array("q", first),
            as_array("i", numbers[order]),
            as_array("d", np.concatenate(costs)[order]),
        )

    def filler(self) -> Callable[[int, int], None]:
        """For one thread: a function of a row's number and its node."""
        routines = self._routines(self._is_backward)

        def fill(row: int, node: int) -> None:
            routines.call(Buckets.fill_row, row * self._width, self._climb(routines, node))

        return fill

    def _routines(self, is_backward: bool) -> Routines[Buckets]:
        side, settled = self._hierarchy.upward(is_backward), new_array("i", len(self._hierarchy.order))
        return Routines(Buckets(side, settled, *self._buckets, self._matrix))

    def _climb(self, routines: Routines[Buckets], node: int) -> int:
        routines.choose(self._engine)
        return routines.call(Buckets.climb, self._hierarchy.ranks[node])
