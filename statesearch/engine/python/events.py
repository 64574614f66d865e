"""Nodes and a frontier that tell an observer what the loop does with them."""

import math
from typing import Any

from statesearch.engine.contract import checked_cost, checked_estimate
from statesearch.engine.loops import CLOSED, NONE, OPEN, Order, Space
from statesearch.engine.python.frontier import Frontier, Rank
from statesearch.engine.python.nodes import Nodes
from statesearch.problem import Cost
from statesearch.result import Event, Kind, Observer


class WatchedNodes(Nodes):
    def __init__(self, space: Space, order: Order, observer: Observer) -> None:
        super().__init__(order.revisit)
        self.observer, self.backward = observer, space.backward
        self.changes: dict[int, Kind] = {}  # what has happened to each node that is yet to be pushed
        self.estimates: dict[int, Cost] = {}

    def refile(self, node: int, number: int) -> None:
        super().refile(node, number)
        self.estimates[number] = self.estimates[node]

    def reopen(self, node: int) -> None:
        super().reopen(node)
        self.changes[node] = Kind.REOPEN

    def reach(self, state: object, parent: int, action: object, cost: Cost) -> int:
        known, before = self.find(state), self.state[parent]
        step = checked_cost(cost, before, action)
        if known != NONE or step == math.inf:
            g = math.inf if step == math.inf else self.g(parent) + step
            self.observer(Event(Kind.GENERATE, state, g, None, None, before, action, False, self.backward))
        change = Kind.GENERATE
        if known != NONE:
            change = Kind.REOPEN if self.status[known] == CLOSED else Kind.IMPROVE
        node = super().reach(state, parent, action, cost)
        if node != NONE:
            self.changes.setdefault(node, change)
        return node


class WatchedFrontier(Frontier):
    _nodes: WatchedNodes

    def __init__(self, nodes: WatchedNodes, order: Order, rank: Rank | None) -> None:
        super().__init__(nodes, order, rank)
        self._pushed = self._layer = 0

    def push(self, node: int, h: Cost) -> None:
        nodes, order = self._nodes, self._order
        nodes.estimates[node] = h = checked_estimate(h, nodes.state[node], order.floor())
        super().push(node, h)
        self._pushed += 1
        rank: tuple[Any, ...] = ()
        if nodes.status[node] == OPEN:
            g = nodes.g(node)
            plain = order.g_weight * g + order.h_weight * h, order.tie * h
            priority, tie = self._rank(node, g, h) if self._rank else plain
            rank = self._layer, priority, tie, -self._pushed if order.newest else self._pushed
        self.tell(nodes.changes.pop(node, Kind.START), node, rank)

    def begin_layer(self) -> None:
        """A beam's next nodes all come after those that it has now."""
        self._layer += 1

    def tell(self, kind: Kind, node: int, rank: tuple[Any, ...] = ()) -> None:
        nodes = self._nodes
        parent, action = nodes.parents[node], nodes.actions[node]
        g, h = nodes.g(node), nodes.estimates[node]
        before = None if parent == NONE else nodes.state[parent]
        is_new = kind in (Kind.START, Kind.GENERATE, Kind.REOPEN) and nodes.status[node] == OPEN
        f = self._order.shown(g, h, nodes.state[node])
        nodes.observer(Event(kind, nodes.state[node], g, h, f, before, action, is_new, nodes.backward, rank))
