"""Two searches that go only upwards in a hierarchy, and the real path between them. Nodes are ranks."""

from typing import Any, NamedTuple

from puzzles.graph.dijkstra import NO_NODE, Dijkstra, Edges

EXPANDED, GENERATED, MEETING, LATEST, IS_BACKWARD = range(5)  # the places in `tally`


class Upward(NamedTuple):
    """A search along the arcs that lead up from a start, or against those that lead down to a goal."""

    search: Dijkstra
    arcs: Any  # the number of each of those
    downward: Edges  # the other kind

    def is_stalled(self, node: int) -> bool:
        """Whether a way from above is cheaper. No cheapest path goes up through such a node."""
        edges, costs = self.downward, self.search.costs
        for place in range(edges.first[node], edges.last[node]):
            if costs[edges.ends[place]] + edges.weights[place] < costs[node]:
                return True
        return False

    def arc_to(self, node: int) -> int:
        return int(self.arcs[self.search.edges.find(self.search.parents[node], node)])


class RealPath(NamedTuple):
    """Turns arcs into edges. Here nodes have the graph's own numbers."""

    halves: Any
    targets: Any  # of each edge
    stack: Any  # of the arcs that are still to be walked
    nodes: Any
    edges: Any
    places: Any  # where each node was last put in `nodes`

    def walk(self, depth: int, length: int) -> int:
        """Add the arcs on the stack to a path of so many edges, and return its new length."""
        while depth:
            depth -= 1
            arc = self.stack[depth]
            while arc >= 0:
                self.stack[depth] = self.halves[2 * arc + 1]
                arc, depth = self.halves[2 * arc], depth + 1
            node = self.targets[-1 - arc]
            place = self.places[node]
            if place <= length and self.nodes[place] == node:
                length = place  # the path has gone round a loop that costs nothing
            else:
                self.edges[length] = -1 - arc
                length += 1
                self.nodes[length], self.places[node] = node, length
        return length


class Query(NamedTuple):
    forward: Upward
    backward: Upward
    path: RealPath
    order: Any  # the node of each rank
    weights: Any  # of each edge
    best: Any  # an array of one: the cost of the cheapest meeting so far
    tally: Any

    def clear(self) -> None:
        self.forward.search.clear()
        self.backward.search.clear()

    def advance(self, expansions: int) -> bool:
        """Says whether no cheaper meeting is left."""
        stop = self.tally[EXPANDED] + expansions
        while True:
            ahead, behind = self.forward.search.heap.least(), self.backward.search.heap.least()
            if min(ahead, behind) >= self.best[0]:
                return True
            if self.tally[EXPANDED] == stop:
                return False
            self.tally[IS_BACKWARD] = int(behind < ahead)
            if behind < ahead:
                self._step(self.backward, self.forward)
            else:
                self._step(self.forward, self.backward)

    def unpack(self) -> int:
        """Fill in `path`, and return its length. `best` becomes the sum along it, as A* would add it up."""
        forward, backward, path = self.forward, self.backward, self.path
        start, depth = self.tally[MEETING], 0
        while forward.search.parents[start] != NO_NODE:
            path.stack[depth] = forward.arc_to(start)
            start, depth = forward.search.parents[start], depth + 1
        path.nodes[0], path.places[self.order[start]] = self.order[start], 0
        node, length = self.tally[MEETING], path.walk(depth, 0)
        while backward.search.parents[node] != NO_NODE:
            path.stack[0] = backward.arc_to(node)
            node, length = backward.search.parents[node], path.walk(1, length)
        cost = forward.search.costs[start]
        for place in range(length):
            cost += self.weights[path.edges[place]]
        self.best[0] = cost
        return length

    def _step(self, side: Upward, other: Upward) -> None:
        node = self.tally[LATEST] = side.search.heap.pop()
        self.tally[EXPANDED] += 1
        cost = side.search.costs[node] + other.search.costs[node]
        if cost < self.best[0]:
            self.best[0], self.tally[MEETING] = cost, node
        if not side.is_stalled(node):
            self.tally[GENERATED] += side.search.expand(node)
