"""The open nodes, in order of priority."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from math import inf
from typing import Any, TypeAlias

from statesearch.engine.contract import checked_estimate
from statesearch.engine.loops import NONE, OPEN, SET_ASIDE, Order
from statesearch.engine.python.nodes import Nodes
from statesearch.problem import Cost

Rank: TypeAlias = Callable[[int, Cost, Cost], tuple[Cost, Cost]]  # of a node, with its g and h


class Frontier:
    """A heap with an entry for each priority and tie, which has a bucket of the nodes that share those.

    Fractions are seldom equal. So from the first such priority on, each node has an entry of its own.

    It hides the nodes whose priority is above `ceiling`, and sets aside those whose g + h is not
    below `cutoff`. A tie is h times a sign; or, with a sign of 0, any other number.
    """

    def __init__(self, nodes: Nodes, order: Order, rank: Rank | None) -> None:
        """Unless the order is plain, `rank` gives a node's priority and tie."""
        self.ceiling: Cost = None
        self.cutoff: Cost = None
        self.key: Cost = inf  # this and the next two are those of the node that `first` last gave
        self.tie: Cost = 0
        self.top = NONE
        self.least_h: Cost = inf
        self.nearest = 0
        self.met_dead_end = False
        self._nodes, self._order, self._rank = nodes, order, rank
        self._g_weight, self._h_weight, self._tie_sign = order.g_weight, order.h_weight, order.tie
        self._costs = nodes.costs
        self._heap: list[tuple[Cost, Cost, int, Any]] = []  # the age, and then a bucket or a node
        self._buckets: dict[tuple[Cost, Cost], Any] | None = {}
        self._age, self._ageing = 0, -1 if order.newest else 1
        self._end = -1 if order.newest else 0  # of a bucket, from which nodes leave
        # This is for a new key, so that one lookup finds its bucket or files one.
        self._spare_bucket: Any = [] if self._end else deque()

    def first(self) -> int:
        if not self._heap:
            self.key = inf
            return NONE
        self.key, self.tie, _, held = self._heap[0]
        if self.ceiling is not None and self.key > self.ceiling:
            return NONE
        self.top = node = held if self._buckets is None else held[self._end]
        if self.cutoff is not None:
            nodes = self._nodes
            if nodes.status[node] == OPEN and nodes.g(node) + self._tie_sign * self.tie >= self.cutoff:
                nodes.status[node] = SET_ASIDE
        return node  # type: ignore[no-any-return]

    def pop(self) -> int:
        """Take away the node that `first` has just given."""
        if self._buckets is None:
            heappop(self._heap)
            return self.top
        priority, tie, _, bucket = self._heap[0]
        del bucket[self._end]
        if not bucket:
            heappop(self._heap)
            del self._buckets[priority, tie]
        return self.top

    def push(self, node: int, h: Cost) -> None:
        if type(h) is not int or h < 0:
            if isinstance(h, float) and h >= 0.0:
                h = float(h)  # it may be NumPy's
            else:
                h = checked_estimate(h, self._nodes.state[node], self._order.floor())
            if h == inf:
                self.met_dead_end, self._nodes.status[node] = True, SET_ASIDE
                return
        if h < self.least_h:
            self.least_h, self.nearest = h, node
        g = self._costs[node]
        if self.cutoff is not None and g + h >= self.cutoff:
            self._nodes.status[node] = SET_ASIDE
            return
        if self._rank is None:
            priority, tie = self._g_weight * g + self._h_weight * h, self._tie_sign * h
        else:
            priority, tie = self._rank(node, g, h)
        if self._buckets is None:
            self._age = age = self._age + self._ageing
            heappush(self._heap, (priority, tie, age, node))
            return
        bucket = self._buckets.setdefault((priority, tie), self._spare_bucket)
        bucket.append(node)
        if bucket is self._spare_bucket:
            heappush(self._heap, (priority, tie, 0, bucket))
            self._spare_bucket = [] if self._end else deque()
            if type(priority) is float and not priority.is_integer():
                self._do_without_buckets()

    def add(self, node: int, priority: Cost, tie: Cost) -> None:
        """For a whole priority that no other node has, after `clear`."""
        assert self._buckets is not None
        self._buckets[priority, tie] = bucket = [node] if self._end else deque([node])
        heappush(self._heap, (priority, tie, 0, bucket))

    def clear(self) -> None:
        self._heap, self._buckets = [], {}

    def _do_without_buckets(self) -> None:
        entries, self._heap, self._buckets = self._heap, [], None
        for priority, tie, _, bucket in entries:
            for node in bucket:
                self._age += self._ageing
                heappush(self._heap, (priority, tie, self._age, node))


class Waiting:
    """It stands before a frontier, and holds new nodes back until they have their estimates."""

    def __init__(self, frontier: Frontier, status: list[int]) -> None:
        self.first, self.pop, self._status = frontier.first, frontier.pop, status
        self.nodes: list[int] = []

    def push(self, node: int, _: Cost) -> None:
        self._status[node] = SET_ASIDE
        self.nodes.append(node)
