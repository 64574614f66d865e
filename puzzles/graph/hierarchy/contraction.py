"""Takes a graph's nodes out one by one, and adds the shortcuts that keep the distances between the rest.

An *arc* is an edge or a shortcut. The edge `e` is the arc `-1 - e`, and shortcuts are numbered from 0.
"""

import math
from typing import Any, NamedTuple

from puzzles.graph.dijkstra import NO_NODE, Dijkstra, Edges
from statesearch.heap import Heap

MOST_NEIGHBOURS = 100  # in each direction; a node with more stays in the core
_WORK_FOR_A_WITNESS = 2000  # edges looked at; a search that gives up costs only a needless shortcut
_MOST_HOPS = 1 << 30
CONTRACTED, SHORTCUTS, WORK, TRIED, PLANNED = range(5)  # the places in `tally`


class Lists(NamedTuple):
    """The arcs that leave each node, or those that enter it. A list that is full moves to the end."""

    edges: Edges
    arcs: Any
    room_end: Any  # for each node
    used: Any  # an array of one

    def has_room_at(self, node: int) -> bool:
        return bool(self.used[0] + 2 * self.edges.degree(node) + 2 <= len(self.arcs))

    def put(self, node: int, end: int, weight: float, arc: int) -> None:
        """It replaces any arc with the same ends."""
        edges = self.edges
        place = edges.find(node, end)
        if place < 0:
            if edges.last[node] == self.room_end[node]:
                self._move(node)
            place = edges.last[node]
            edges.last[node] += 1
        edges.ends[place], edges.weights[place], self.arcs[place] = end, weight, arc

    def remove(self, node: int, end: int) -> None:
        place = self.edges.find(node, end)
        self.edges.last[node] -= 1
        self._copy(self.edges.last[node], place)

    def _move(self, node: int) -> None:
        edges, start, degree = self.edges, self.used[0], self.edges.degree(node)
        for offset in range(degree):
            self._copy(edges.first[node] + offset, start + offset)
        edges.first[node], edges.last[node] = start, start + degree
        self.used[0] = self.room_end[node] = start + 2 * degree + 2

    def _copy(self, source: int, target: int) -> None:
        ends, weights = self.edges.ends, self.edges.weights
        ends[target], weights[target], self.arcs[target] = ends[source], weights[source], self.arcs[source]


class Contraction(NamedTuple):
    """A node that is taken out keeps its own lists, which then hold its arcs to the nodes above it."""

    out: Lists
    into: Lists
    witness: Dijkstra  # over the arcs of `out`
    queue: Heap  # a key is checked when it comes to the top
    levels: Any  # for each node, the longest chain of contracted neighbours below it
    order: Any  # the nodes that have been contracted
    halves: Any  # two arcs for each shortcut
    hops: Any  # how many edges each shortcut stands for
    planned: Any  # for each shortcut that the latest node needs, its two places in `into` and `out`
    is_wanted: Any  # for each node, whether a witness search is looking for it
    tally: Any

    def advance(self, work: int) -> bool:
        """Look at about so many edges, and say whether there is nothing more to contract."""
        stop = self.tally[WORK] + work
        while self.queue.size[0] and self.tally[WORK] < stop:
            node = self.queue.pop()
            self.tally[WORK] += 1
            self.tally[TRIED] += 1
            if max(self.out.edges.degree(node), self.into.edges.degree(node)) > MOST_NEIGHBOURS:
                continue
            priority = self._plan(node)
            if priority > self.queue.least():
                self.queue.push(node, priority)
            elif self._add_planned():
                self._take_out(node)
            else:
                self.queue.clear()
        return not self.queue.size[0]

    def _plan(self, node: int) -> float:
        """Find the shortcuts that a node needs. It goes early if it is low, and they are few and short."""
        into, out, tally = self.into, self.out, self.tally
        tally[PLANNED] = added_hops = removed_hops = 0
        for leaving in range(out.edges.first[node], out.edges.last[node]):
            self.is_wanted[out.edges.ends[leaving]] = 1
            removed_hops += self._hops(out.arcs[leaving])
        for entering in range(into.edges.first[node], into.edges.last[node]):
            removed_hops += self._hops(into.arcs[entering])
            added_hops += self._plan_from(entering, node)
        for leaving in range(out.edges.first[node], out.edges.last[node]):
            self.is_wanted[out.edges.ends[leaving]] = 0
        removed = out.edges.degree(node) + into.edges.degree(node)
        return float(self.levels[node] + tally[PLANNED] / max(removed, 1) + added_hops / max(removed_hops, 1))

    def _plan_from(self, entering: int, node: int) -> int:
        """The shortcuts that begin with one arc. Returns their hops."""
        edges, tally, hops = self.out.edges, self.tally, 0
        source, first_weight = self.into.edges.ends[entering], self.into.edges.weights[entering]
        self._search_around(node, source, first_weight)
        for leaving in range(edges.first[node], edges.last[node]):
            if first_weight + edges.weights[leaving] < self.witness.costs[edges.ends[leaving]]:
                self.planned[2 * tally[PLANNED]], self.planned[2 * tally[PLANNED] + 1] = entering, leaving
                tally[PLANNED] += 1
                hops += self._hops(self.into.arcs[entering]) + self._hops(self.out.arcs[leaving])
        return hops

    def _search_around(self, node: int, source: int, first_weight: float) -> None:
        """Look for witnesses: other ways from the source to the node's neighbours, that cost no more."""
        search, edges = self.witness, self.out.edges
        wanted, bound, work = edges.degree(node), -1.0, 0
        for leaving in range(edges.first[node], edges.last[node]):
            if edges.ends[leaving] != source:
                bound = max(bound, first_weight + edges.weights[leaving])
        search.clear()
        search.offer(source, 0.0, NO_NODE)
        search.costs[node] = -1.0  # so that no way to it is taken
        while wanted and search.heap.least() <= bound and work < _WORK_FOR_A_WITNESS:
            nearest = search.heap.pop()
            wanted -= self.is_wanted[nearest]
            work += 1 + search.expand(nearest)
        search.costs[node] = math.inf
        self.tally[WORK] += work

    def _add_planned(self) -> bool:
        """False if they do not all fit. Those that do are harmless."""
        into, out, tally = self.into, self.out, self.tally
        for k in range(tally[PLANNED]):
            entering, leaving, arc = self.planned[2 * k], self.planned[2 * k + 1], tally[SHORTCUTS]
            source, target = into.edges.ends[entering], out.edges.ends[leaving]
            if arc == len(self.hops) or not (out.has_room_at(source) and into.has_room_at(target)):
                return False
            first, second = into.arcs[entering], out.arcs[leaving]
            self.halves[2 * arc], self.halves[2 * arc + 1] = first, second
            self.hops[arc] = min(self._hops(first) + self._hops(second), _MOST_HOPS)
            weight = into.edges.weights[entering] + out.edges.weights[leaving]
            out.put(source, target, weight, arc)
            into.put(target, source, weight, arc)
            tally[SHORTCUTS] += 1
            tally[WORK] += out.edges.degree(source) + into.edges.degree(target)
        return True

    def _take_out(self, node: int) -> None:
        self._leave(node, self.out.edges, self.into)
        self._leave(node, self.into.edges, self.out)
        self.order[self.tally[CONTRACTED]] = node
        self.tally[CONTRACTED] += 1

    def _leave(self, node: int, own: Edges, theirs: Lists) -> None:
        for place in range(own.first[node], own.last[node]):
            neighbour = own.ends[place]
            self.tally[WORK] += theirs.edges.degree(neighbour)
            theirs.remove(neighbour, node)
            self.levels[neighbour] = max(self.levels[neighbour], self.levels[node] + 1)
            if not self.queue.holds(neighbour):  # it had too many neighbours
                self.queue.push(neighbour, float(self.levels[neighbour]))

    def _hops(self, arc: int) -> int:
        return 1 if arc < 0 else int(self.hops[arc])
