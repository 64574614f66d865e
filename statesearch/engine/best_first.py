"""Best-first search in Python, for any hashable state. This loop is the reference for the compiled one."""

import math
from collections import Counter, deque
from heapq import heappop, heappush
from time import perf_counter
from typing import Any

from statesearch.engine.contract import PLAIN, checked_cost, checked_estimate, estimate, explain, is_noise
from statesearch.engine.loops import CLOSED, OPEN, SET_ASIDE, Order, Path, Revisit, Space, Stop
from statesearch.problem import Cost
from statesearch.result import Event, Kind, Observer


class PythonBestFirst:
    """States are numbered as they are met, and what is known of them stands in lists.

    The frontier is a heap of keys `(f, tie)`, each with a bucket of states. A state that improves
    is simply added again; its older entry comes out later, and finds it closed.
    """

    def __init__(self, space: Space, order: Order, observer: Observer | None = None) -> None:
        self.space, self.order, self.observer = space, order, observer
        self.expanded = self.generated = self.reopened = self.stored = 0
        self.met_dead_end = False
        self.numbers: dict[Any, int] = {}
        self.g: list[Cost] = []
        self.status: list[int] = []
        self.links: list[tuple[Any, int, Any, Cost]] = []  # state, parent, action, cost of the step
        self.keys: list[tuple[Cost, Cost]] = []
        self.buckets: dict[tuple[Cost, Cost], Any] = {}
        self.ceiling: Cost = math.inf
        self.to_beat: Cost = math.inf
        self.other: PythonBestFirst | None = None
        self.met: tuple[Cost, int, int] | None = None
        self.goal = self.nearest = 0
        self.least_h: Cost = math.inf
        self._first = -1 if order.newest else 0
        self._other_lowest: Cost = 0
        self._best_meeting: Cost = math.inf
        self._estimates: dict[int, Cost] = {}  # kept only for an observer
        self._told = self._layer = 0  # how often an observer was told, and a beam narrowed
        for state in dict.fromkeys(space.starts):
            self._start(state)

    def advance(self, pause_at: int, limit: int, seconds: float) -> Stop:
        space, order, watched = self.space, self.order, self.observer is not None
        successors, is_goal, heuristic = space.successors, space.is_goal, space.heuristic
        after = space.heuristic_after if order.tie == 1 else None
        g_weight, h_weight, tie, floor = order.g_weight, order.h_weight, order.tie, order.floor
        deepen, reopen = order.revisit is Revisit.DEEPEN, order.revisit is Revisit.REOPEN
        new_bucket, first = list if order.newest else deque, self._first
        numbers, g_of, status, links = self.numbers, self.g, self.status, self.links
        keys, buckets, least_h = self.keys, self.buckets, self.least_h
        restricted = self.other is not None or self.ceiling != math.inf or self.to_beat != math.inf
        expanded, generated, stored = self.expanded, self.generated, len(g_of)
        deadline, inf = perf_counter() + seconds, math.inf
        state = good_cost = g_of  # no hook has returned this
        h = base = 0
        try:
            while keys:
                if expanded >= pause_at or perf_counter() > deadline:
                    return Stop.PAUSED
                key = keys[0]
                bucket = buckets[key]
                node = bucket[first]
                if restricted and status[node] == OPEN and self._restricted(node, key):
                    return Stop.CEILING
                live = status[node] == OPEN
                if live:
                    state = links[node][0]
                    found = is_goal is not None and is_goal(state)
                    if expanded >= limit and not found:
                        return Stop.LIMIT
                del bucket[first]
                if not bucket:
                    del buckets[heappop(keys)]
                if not live:
                    continue
                status[node] = CLOSED
                g, parent_h = g_of[node], key[1]
                if watched:
                    self._tell(Kind.GOAL if found else Kind.EXPAND, node, None)
                if found:
                    self.goal = node
                    return Stop.GOAL
                expanded += 1
                if deepen:
                    base = -expanded

                for action, child, cost in successors(state):
                    generated += 1
                    if cost is not good_cost:
                        if type(cost) not in PLAIN or not 0 <= cost < inf:
                            cost = checked_cost(cost, state, action)
                            if cost == inf:
                                if watched:
                                    self._tell_duplicate(child, inf, state, action)
                                continue
                        good_cost = cost
                    child_g = g + cost
                    number = numbers.setdefault(child, stored)
                    if number == stored:
                        stored += 1
                        g_of.append(child_g)
                        status.append(OPEN)
                        links.append((child, node, action, cost))
                        kind = _GENERATE
                    else:
                        if watched:
                            self._tell_duplicate(child, child_g, state, action)
                        if child_g >= g_of[number] and not deepen:
                            continue
                        if not (reopen and status[number] == OPEN) and not self._takes(number, node, child_g):
                            continue
                        kind = Kind.REOPEN if status[number] == CLOSED else Kind.IMPROVE
                        self.reopened += status[number] == CLOSED
                        g_of[number], status[number] = child_g, OPEN
                        links[number] = (links[number][0], node, action, cost)

                    if heuristic is not None:
                        h = (
                            after(parent_h, state, action, child)
                            if after and parent_h > 0
                            else heuristic(child)
                        )
                        if type(h) not in PLAIN or not h >= 0:
                            h = checked_estimate(h, child, floor)
                        if h < least_h:
                            least_h, self.nearest = h, number
                    if h == inf or (restricted and child_g + h >= self.to_beat):
                        status[number] = SET_ASIDE
                        self.met_dead_end |= h == inf
                        if watched:
                            self._tell(kind, number, h)
                        continue
                    key = (g_weight * child_g + h_weight * h + base, tie * h)
                    bucket = buckets.get(key)
                    if bucket is None:
                        bucket = buckets[key] = new_bucket()
                        heappush(keys, key)
                    bucket.append(number)
                    if watched:
                        self._tell(kind, number, h, key)
            return Stop.EMPTY
        except (TypeError, ValueError) as error:
            explain(space, state, error)
            raise
        finally:
            self.expanded, self.generated, self.stored, self.least_h = expanded, generated, stored, least_h

    def _takes(self, known: int, parent: int, g: Cost) -> bool:
        """Whether a known state takes the path through this parent. See `Revisit`."""
        revisit, cheaper = self.order.revisit, bool(g < self.g[known])
        if self.status[known] == CLOSED:
            return revisit is Revisit.REOPEN and not is_noise(g, self.g[known])
        if self.links[known][1] == parent:
            return cheaper
        return revisit is not Revisit.KEEP

    def _restricted(self, node: int, key: tuple[Cost, Cost]) -> bool:
        """Whether to stop here. A state that cannot beat the best solution is set aside instead."""
        if key[0] > self.ceiling:
            return True
        if self.other is not None:
            if self._other_lowest == math.inf or key[0] + self._other_lowest >= self._best_meeting:
                return True
            twin = self.other.numbers.get(self.links[node][0])
            if twin is not None and self.g[node] + self.other.g[twin] < self._best_meeting:
                self._best_meeting = self.g[node] + self.other.g[twin]
                self.met = self._best_meeting, node, twin
        if self.g[node] + key[1] >= self.to_beat:
            self.status[node] = SET_ASIDE
        return False

    def _start(self, state: object) -> None:
        h, node, order = estimate(self.space, state, self.order.floor), len(self.g), self.order
        self.numbers[state] = node
        self.g.append(0)
        self.status.append(SET_ASIDE if h == math.inf else OPEN)
        self.links.append((state, -1, None, 0))
        self.stored, self.least_h = node + 1, min(self.least_h, h)
        key = None if h == math.inf else (order.h_weight * h, order.tie * h)
        if key:
            self._push(key, node)
        else:
            self.met_dead_end = True
        if self.observer is not None:
            self._tell(Kind.START, node, h, key)

    def _tell(self, kind: Kind, node: int, h: Cost, key: tuple[Cost, Cost] | None = None) -> None:
        """`key` is given when the state has just been put on the frontier."""
        assert self.observer is not None
        order, (state, parent, action, _) = self.order, self.links[node]
        h = self._estimates[node] = self._estimates[node] if h is None else h
        f = h if h == math.inf else order.g_weight * self.g[node] + order.h_weight * h
        f = None if not (order.g_weight or order.h_weight) else f if order.unit == 1 else f / order.unit
        new = kind in (Kind.START, Kind.GENERATE, Kind.REOPEN) and self.status[node] == OPEN
        before = self.links[parent][0] if parent >= 0 else None
        self._told += 1
        rank = (self._layer, *key, -self._told if order.newest else self._told) if key else ()
        self.observer(Event(kind, state, self.g[node], h, f, before, action, new, self.space.backward, rank))

    def _tell_duplicate(self, state: object, g: Cost, parent: object, action: object) -> None:
        assert self.observer is not None
        self.observer(Event(Kind.GENERATE, state, g, None, None, parent, action, False, self.space.backward))

    def counters(self) -> tuple[int, int, int, int]:
        return self.expanded, self.generated, self.reopened, self.stored

    def restrict(self, ceiling: Cost = math.inf, to_beat: Cost = math.inf) -> None:
        self.ceiling, self.to_beat = ceiling, to_beat

    def face(self, other: "PythonBestFirst", to_beat: Cost) -> None:
        self.other, self.met = other, None
        self._other_lowest, self._best_meeting = other.lowest(), to_beat

    def meeting(self) -> tuple[Cost, int, int] | None:
        return self.met

    def lowest(self) -> Cost:
        while self.keys and self.status[self.buckets[self.keys[0]][self._first]] != OPEN:
            self._pop()
        return self.keys[0][0] if self.keys else math.inf

    def narrow(self, width: int) -> int:
        """Put the best states ahead of all that are to come, and drop the rest. Returns how many."""
        best: dict[int, Cost] = {}
        self._layer += 1
        while self.keys:
            tie, node = self.keys[0][1], self._pop()
            if self.status[node] == OPEN:
                best.setdefault(node, tie)
        for place, (node, tie) in enumerate(best.items()):
            if place < width:
                self._push((-math.inf, tie), node)
            else:
                self.status[node] = SET_ASIDE
        return max(0, len(best) - width)

    def _push(self, key: tuple[Cost, Cost], node: int) -> None:
        if key not in self.buckets:
            self.buckets[key] = [] if self.order.newest else deque()
            heappush(self.keys, key)
        self.buckets[key].append(node)

    def _pop(self) -> int:
        bucket = self.buckets[self.keys[0]]
        node: int = bucket[self._first]
        del bucket[self._first]
        if not bucket:
            del self.buckets[heappop(self.keys)]
        return node

    def path(self, node: int) -> Path:
        steps = []
        while node >= 0:
            steps.append(self.links[node])
            node = self.links[node][1]
        steps.reverse()
        cost = 0
        for step in steps:  # not sum(), which rounds floats otherwise than the search did
            cost += step[3]
        states, _, actions, costs = map(list, zip(*steps, strict=True))
        return Path(states, actions[1:], cost, costs[1:])

    def can_find(self, state: object) -> bool:
        return True

    def find(self, state: object) -> tuple[int, Cost] | None:
        node = self.numbers.get(state)
        return None if node is None or self.status[node] != CLOSED else (node, self.g[node])

    def solution(self) -> Path:
        return self.path(self.goal)

    def closest(self) -> list[Any]:
        return self.path(self.nearest).states

    def closed(self, nodes: range) -> list[tuple[int, Any, Cost]]:
        return [(node, self.links[node][0], self.g[node]) for node in nodes if self.status[node] == CLOSED]

    def closed_costs(self, nodes: range) -> Counter[Cost]:
        return Counter(self.g[node] for node in nodes if self.status[node] == CLOSED)

    def spread(self) -> tuple[Any, Any]:
        assert self.space.state_index
        closed = [node for node, status in enumerate(self.status) if status == CLOSED]
        return [self.space.state_index(self.links[node][0]) for node in closed], [
            self.g[node] for node in closed
        ]

    def close(self) -> None:
        self.numbers, self.g, self.status, self.links, self.keys, self.buckets = {}, [], [], [], [], {}
        self.other = None


_GENERATE = Kind.GENERATE  # looking up an enum member is slow
