"""Runs the best-first loop in Python, and reads its results."""

import gc
import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from attrs import define

from statesearch.engine.batches import Batches
from statesearch.engine.best_first import best_first, first_open, is_past_meeting, narrow, shuffled_tie
from statesearch.engine.contract import checked_priority, checked_tie, explain
from statesearch.engine.loops import (
    CLOSED,
    FINAL,
    NONE,
    OPEN,
    Budget,
    Counters,
    Order,
    Path,
    Revisit,
    Space,
    Stop,
)
from statesearch.engine.python.events import WatchedFrontier, WatchedNodes
from statesearch.engine.python.frontier import Frontier, Waiting
from statesearch.engine.python.mutation import guarded, may_change, require_still_filed
from statesearch.engine.python.nodes import ByKey, Nodes
from statesearch.engine.slips import STATES_TO_TELL, swapped_move, warn_of_twins, warn_once
from statesearch.problem import Cost, zero
from statesearch.result import Kind, Observer


@define
class _Meeting:
    cost: Cost
    other_lowest: Cost
    node: int = NONE
    twin: int = NONE


class PythonBestFirst:
    """It is the loop's `space`, with hooks that it may have wrapped, and also the loop's `budget`."""

    engine = "python"
    _meeting: _Meeting | None = None
    _has_looked_for_slips = False

    def __init__(self, space: Space, order: Order, observer: Observer | None = None) -> None:
        self.space = space = guarded(space)
        self.is_goal: Callable[[Any], object] = space.is_goal or zero
        self.successors, self.heuristic = space.successors, space.heuristic or zero
        self.expanded = 0
        self._most_stored = self._settled = 0  # nodes before any narrowing, and after the last
        self.seconds = 0.0  # that it has searched for
        self._watched: WatchedFrontier | None = None
        rank = None if order.is_plain else partial(self._rank, order)
        if observer is None:
            self._nodes = Nodes(order.revisit)
            self._frontier = Frontier(self._nodes, order, rank)
        else:
            self._nodes = nodes = WatchedNodes(space, order, observer)
            self._frontier = self._watched = WatchedFrontier(nodes, order, rank)
            self.successors = _announced(space, self._watched)
        if space.is_keyed:
            self._nodes.numbers = ByKey()
        self._waiting = Waiting(self._frontier, self._nodes.status) if space.batched else None
        for state in dict.fromkeys(space.starts) if len(space.starts) > 1 else space.starts:
            node = self._nodes.start(state, space.start_cost(state) if space.start_costs else 0)
            (self._waiting or self._frontier).push(node, self.heuristic(state))
        if space.batched:
            self._batches = Batches(space.batched)
        if space.heuristic_after and space.heuristic and order.tie == 1:
            self.heuristic = _incremental(space, self._nodes, self._frontier)

    def _rank(self, order: Order, node: int, g: Cost, h: Cost) -> tuple[Cost, Cost]:
        if order.priority:
            priority = checked_priority(order.priority(g, h, self._nodes.state[node]), g, h)
        elif order.revisit is Revisit.DEEPEN:
            priority = -self.expanded
        else:
            priority = order.g_weight * g + order.h_weight * h
        if order.seed:
            priority = float(priority) + shuffled_tie(self.expanded * order.newest, node, order.seed)
        if order.ties:
            return priority, checked_tie(order.ties(g, h, self._nodes.state[node]), g, h)
        return priority, self._frontier.tie + 1 if order.counts_steps else order.tie * h

    def must_pause(self) -> bool:
        if self._waiting and len(self._waiting.nodes) >= self._batches.due_at:
            return True
        return self.expanded >= self._pause_at or perf_counter() > self._deadline

    def _file_waiting(self) -> None:
        assert self._waiting
        nodes, waiting, self._waiting.nodes = self._nodes, self._waiting.nodes, []
        estimates = self._batches.estimates([nodes.state[node] for node in waiting])
        for node, h in dict(zip(waiting, estimates, strict=True)).items():  # one may be there twice
            nodes.status[node] = OPEN
            self._frontier.push(node, h)
        self._batches.lowest = self.lowest()

    @property
    def met_dead_end(self) -> bool:
        return self._frontier.met_dead_end

    def counters(self) -> Counters:
        nodes = self._nodes
        stored = max(len(nodes.state), self._most_stored)
        return Counters(self.expanded, nodes.generated, nodes.reopened, stored)

    def advance(self, budget: Budget) -> Stop:
        nodes, frontier = self._nodes, self._frontier
        began, was_collecting = perf_counter(), gc.isenabled()
        seconds, limit, pause_after = budget
        self._deadline = began + seconds
        self.limit, self._pause_at = self.expanded + limit, self.expanded + pause_after
        try:
            gc.disable()  # a search keeps what it makes, so looking for garbage between slices is enough
            stop = best_first(self, nodes, self._waiting or frontier, self)
        except Exception as error:
            explain(self.space, nodes.state[frontier.top], error)
            raise
        finally:
            if was_collecting:
                gc.enable()
        waiting = self._waiting and len(self._waiting.nodes)
        if waiting and (stop in FINAL or waiting >= self._batches.due_at):
            self._file_waiting()
            stop = Stop.PAUSED
        self.seconds += perf_counter() - began
        if stop is Stop.GOAL:
            self._goal = frontier.top
            nodes.status[self._goal] = CLOSED
            if self._watched and not self._meeting:
                self._watched.tell(Kind.GOAL, self._goal)
            return stop
        if stop is Stop.EMPTY and frontier.key == math.inf and any(map(may_change, nodes.state[:1])):
            require_still_filed(nodes.numbers, nodes.numbers)
        if not self._has_looked_for_slips:
            self._look_for_slips(stop)
        return stop

    def _look_for_slips(self, stop: Stop) -> None:
        nodes, problem = self._nodes, self.space.problem
        if len(nodes.state) > STATES_TO_TELL:
            self._has_looked_for_slips = True
            if len(nodes.state) > nodes.generated:
                warn_of_twins(problem, nodes.state[:STATES_TO_TELL])
        elif stop is Stop.EMPTY and self.space.is_goal and nodes.parents[-1:] == [0]:
            words = swapped_move(nodes.state[0], nodes.actions[-1], nodes.state[-1])
            if words:
                warn_once(problem, words)

    def restrict(self, ceiling: Cost = None, cutoff: Cost = None) -> None:
        self._frontier.ceiling, self._frontier.cutoff = ceiling, cutoff

    def look_for(self, other: "PythonBestFirst", cost: Cost) -> None:
        self._meeting = meeting = _Meeting(cost, other.lowest())
        nodes, frontier, other_nodes = self._nodes, self._frontier, other._nodes
        is_goal = self.space.is_goal or zero
        self.is_goal = lambda state: is_past_meeting(
            meeting, frontier.top, is_goal(state), nodes, other_nodes
        )

    def meeting(self) -> tuple[Cost, int, int] | None:
        met = self._meeting
        return (met.cost, met.node, met.twin) if met and met.node != NONE else None

    def lowest(self) -> Cost:
        if self._waiting and self._waiting.nodes:
            return self._batches.lowest
        first_open(self._nodes, self._frontier)
        return self._frontier.key

    def keep_within(self, other: "PythonBestFirst") -> None:
        space, region = self.space, other._nodes
        self.successors = lambda state: [
            (action, child, math.inf if region.find(child) == NONE else cost)
            for action, child, cost in space.successors(state)
        ]

    def narrow(self, width: int) -> Cost:
        if self._waiting and self._waiting.nodes:  # the starts
            self._file_waiting()
        if self._watched:
            self._watched.begin_layer()
        states = self._nodes.state
        self._most_stored = max(self._most_stored, len(states))
        least_dropped = narrow(self._nodes, self._frontier, width, self._settled, len(states), {}, {}, {})
        self._settled = len(states)
        return least_dropped

    def least_estimate(self) -> Cost:
        return self._frontier.least_h

    def path(self, node: int) -> Path:
        return self._nodes.path(node)

    def solution(self) -> Path:
        path = self._nodes.path(self._goal)
        require_still_filed(() if self.space.is_keyed else path.states, self._nodes.numbers)
        return path

    def states_to_goal(self) -> list[Any]:
        return self.path(self._goal).states

    def reopen(self, states: Collection[Any]) -> None:
        nodes, heuristic = self._nodes, self.space.heuristic or zero
        for node in map(nodes.find, states):
            nodes.reopen(node)
            self._frontier.push(node, heuristic(nodes.state[node]))

    def closest(self) -> list[Any]:
        return self.path(self._frontier.nearest).states

    def sample(self) -> Sequence[Any]:
        states = self._nodes.state
        return states[:: len(states) // 20 + 1]

    def can_find(self, state: object) -> bool:
        return True

    def find(self, state: object) -> tuple[int, Cost] | None:
        node = self._nodes.find(state)
        return (node, self._nodes.g(node)) if node != NONE and self._nodes.status[node] == CLOSED else None

    def closed(self, numbers: range) -> list[tuple[int, Any, Cost]]:
        nodes = self._nodes
        return [(node, nodes.state[node], nodes.g(node)) for node in numbers if nodes.status[node] == CLOSED]

    def closed_between(self, numbers: range, least: Cost, most: Cost) -> list[Any]:
        return [state for _, state, g in self.closed(numbers) if least <= g <= most]

    def closed_costs(self, numbers: range) -> Counter[Cost]:
        return Counter(g for _, _, g in self.closed(numbers))

    def by_index(self) -> tuple[Any, Any]:
        assert self.space.state_index
        closed = self.closed(range(len(self._nodes.state)))
        return [self.space.state_index(state) for _, state, _ in closed], [g for _, _, g in closed]

    def close(self) -> None:
        del self._nodes, self._frontier, self._waiting, self._watched
        del self.is_goal, self.successors, self.heuristic


def _incremental(space: Space, nodes: Nodes, frontier: Frontier) -> Callable[[Any], Cost]:
    """The estimate for the node that has just been reached, from that of its parent, which is the tie."""
    after: Any = space.heuristic_after
    plain: Any = space.heuristic

    def heuristic(child: object) -> Cost:
        if frontier.tie > 0:
            return after(frontier.tie, nodes.state[frontier.top], nodes.latest_action, child)
        return plain(child)

    return heuristic


def _announced(space: Space, frontier: WatchedFrontier) -> Callable[[Any], Any]:
    def successors(state: object) -> Any:
        frontier.tell(Kind.EXPAND, frontier.top)
        return space.successors(state)

    return successors
