"""One iteration of IDA* in Python: depth first within a bound on f."""

import math
from collections.abc import Sequence
from itertools import islice, pairwise
from time import perf_counter
from typing import Any, TypeAlias

from attrs import evolve

from statesearch.engine.contract import PLAIN, checked_cost, checked_estimate, estimate, explain
from statesearch.engine.loops import COST_LIMIT, Budget, Counters, Path, Space, Stop
from statesearch.engine.python.mutation import changed_since_stored, guarded
from statesearch.engine.python.transpositions import Transpositions
from statesearch.engine.rounding import slack
from statesearch.engine.transpositions import TablePolicy
from statesearch.problem import Cost
from statesearch.result import Event, Kind, Observer

_Node: TypeAlias = tuple[Any, Any, Cost, Cost, int, int]  # state, action, g, h, depth, the state's hash


class PythonDepthFirst:
    """The move straight back is not generated, and no state is entered twice on one path."""

    engine = "python"
    seconds = 0.0  # that it has searched for

    def __init__(self, space: Space, policy: TablePolicy, observer: Observer | None = None) -> None:
        self.space, self.observer, self.table = guarded(space), observer, Transpositions(policy)
        self.expanded = self.generated = self.stored = 0
        self.met_dead_end = False
        self.waiting: list[_Node] = []
        self.trail: dict[Any, _Node] = {}  # the path to the state being expanded, in order
        self.bound: Cost = None
        self.over: Cost = math.inf
        self.least_h: Cost = math.inf
        self.nearest: list[Any] = []
        self.root = 0
        self.unchanged = 0  # how much of `nearest` is still on the trail

    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        if slack(bound) != self.bound:
            self.table.begin_iteration()
        self.root, self.bound, self.over = len(path) - 1, slack(bound), math.inf
        self.trail = {state: (state, None, 0, 0, depth, hash(state)) for depth, state in enumerate(path[:-1])}
        h, self.unchanged = estimate(self.space, path[-1]), 0
        self.waiting = [(path[-1], None, g, h, self.root, hash(path[-1]))]
        if self.observer is not None:
            self.observer(Event(Kind.START, path[-1], g, h, g + h, new=True, bound=bound))

    def advance(self, budget: Budget) -> Stop:
        pause_at, limit = self.expanded + budget.pause_after, self.expanded + budget.limit
        space, observer, waiting, trail, bound = (
            self.space,
            self.observer,
            self.waiting,
            self.trail,
            self.bound,
        )
        successors, is_goal, heuristic, after = (
            space.successors,
            space.is_goal,
            space.heuristic,
            space.heuristic_after,
        )
        table, policy = self.table, self.table.policy
        began, inf = perf_counter(), math.inf
        deadline = began + budget.seconds
        state: Any = None
        child_h = 0
        try:
            while waiting:
                state, action, g, h, depth, _ = waiting[-1]
                while len(trail) > depth:
                    trail.popitem()
                if depth < self.unchanged:
                    self.unchanged = depth
                if state in trail:
                    waiting.pop()
                    continue
                if self.expanded >= pause_at or perf_counter() > deadline:
                    return Stop.PAUSED
                found = is_goal is not None and is_goal(state)
                if self.expanded >= limit and not found:
                    return Stop.LIMIT
                parent = next(reversed(trail), None)
                trail[state] = waiting.pop()
                if depth >= self.stored:
                    self.stored = depth + 1
                if observer is not None:
                    observer(Event(Kind.GOAL if found else Kind.EXPAND, state, g, h, g + h, parent, action))
                if found:
                    return Stop.GOAL
                if h < self.least_h:
                    self.nearest[self.unchanged :] = list(
                        islice(reversed(trail), len(trail) - self.unchanged)
                    )[::-1]
                    self.least_h, self.unchanged = h, len(trail)
                if len(table.known) >= policy.capacity > 0:
                    self.stored = max(self.stored, len(table.known))
                    table.make_room(self.expanded)
                self.expanded += 1

                children, horizon = [], policy.horizon
                for action, child, cost in successors(state):
                    if type(cost) not in PLAIN or not 0 <= cost < COST_LIMIT:
                        cost = checked_cost(cost, state, action)
                    if (depth and child == parent) or cost == inf:
                        continue
                    self.generated += 1
                    if heuristic is not None:
                        child_h = after(h, state, action, child) if after and h > 0 else heuristic(child)
                        if type(child_h) not in PLAIN or not child_h >= 0:
                            child_h = checked_estimate(child_h, child)
                    if child_h == inf:
                        f, self.met_dead_end = inf, True
                    else:
                        f = g + cost + child_h
                    is_kept = f <= bound and not (g + cost < horizon and table.is_repeat(child, g + cost))
                    if is_kept:
                        children.append((child, action, g + cost, child_h, depth + 1, hash(child)))
                    elif bound < f < self.over and not (
                        g + cost < horizon and table.has_reached(child, g + cost)
                    ):
                        self.over = f
                    if observer is not None:
                        event = Event(Kind.GENERATE, child, g + cost, child_h, f, state, action, is_kept)
                        observer(evolve(event, rank=(-depth, self.generated)))
                waiting += reversed(children)
            return Stop.EMPTY
        except Exception as error:
            explain(space, state, error)
            raise
        finally:
            self.seconds += perf_counter() - began

    def counters(self) -> Counters:
        return Counters(self.expanded, self.generated, 0, max(self.stored, len(self.table.known)))

    def sample(self) -> list[Any]:
        return list(islice(reversed(self.trail), 20))

    def has_forgotten(self) -> bool:
        return self.table.policy.has_forgotten

    def next_bound(self) -> Cost:
        return self.over

    def solution(self) -> Path:
        for state, *_, code in self.trail.values():
            if hash(state) != code:
                raise changed_since_stored(state)
        nodes = list(self.trail.values())[self.root :]
        states, actions, g = ([node[k] for node in nodes] for k in range(3))
        return Path(states, actions[1:], g[-1], [after - before for before, after in pairwise(g)])

    def closest(self) -> list[Any]:
        return self.nearest or list(self.space.starts[:1])

    def close(self) -> None:
        self.stored = self.counters().stored
        self.waiting, self.trail, self.table.known = [], {}, {}
