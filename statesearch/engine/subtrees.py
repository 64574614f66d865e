"""Cuts an iteration of IDA* into subtrees, for several workers to search."""

import math
from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.loops import Budget, Counters, Path, Space, Stop
from statesearch.engine.rounding import slack
from statesearch.problem import Cost

_MOST_SUBTREES, _DEEPEST_CUT = 4000, 40
_GROWTH = 6  # about how many times as long an iteration takes as the one before
_SECONDS_FOR_A_SUBTREE = 0.005


class SplitDepthFirst:
    """A depth-first loop that does the top of the tree itself. A subclass has the rest searched.

    Nothing cheaper than the bound exists, so whichever solution turns up first is optimal.
    """

    def __init__(self, space: Space, workers: int) -> None:
        self.space, self.workers = space, workers
        self.waiting: deque[Path] = deque()  # the path to each subtree that no worker has yet
        self._deeper: deque[Path] = deque()  # while a level is being cut, the children of its first part
        self._cheapest: dict[Any, Cost] = {}  # the states that this iteration has been cut at
        self.bound: Cost = 0
        self.over: Cost = math.inf
        self.own = Counters()
        self.found_dead_end = False
        self._seconds = 0.0  # that this iteration has taken
        self._wanted = 1

    def search_subtrees(self, pause_at: int, limit: int, seconds: float) -> Stop:
        raise NotImplementedError

    def counters(self) -> Counters:
        raise NotImplementedError

    @property
    def expanded(self) -> int:
        return self.counters().expanded

    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        self.waiting, self.bound, self.over = deque([Path(list(path), [], g)]), bound, math.inf
        self._cheapest = {}
        subtrees = int(_GROWTH * self._seconds * self.workers / _SECONDS_FOR_A_SUBTREE)
        self._wanted, self._seconds = min(max(subtrees, 2 * self.workers), _MOST_SUBTREES), 0.0

    def advance(self, budget: Budget) -> Stop:
        began, seconds = perf_counter(), budget.seconds
        pause_at, limit = self.expanded + budget.pause_after, self.expanded + budget.limit
        while self._should_cut(limit):
            if perf_counter() > began + seconds:
                return Stop.PAUSED
            self._cut(self.waiting.popleft())
            if not self.waiting:
                self.waiting, self._deeper = self._deeper, deque()
        # The subtrees stay in depth-first order, so the last iteration ends about where one loop's would.
        self.waiting.extendleft(reversed(self._deeper))
        self._wanted, self._deeper = 0, deque()
        try:
            return self.search_subtrees(pause_at, limit, seconds)
        finally:
            self._seconds += perf_counter() - began

    def has_forgotten(self) -> bool:
        return False

    def next_bound(self) -> Cost:
        return self.over

    def joined(self, prefix: Path, rest: Path) -> Path:
        return Path(prefix.states + rest.states[1:], prefix.actions + rest.actions, rest.cost)

    def _should_cut(self, limit: int) -> bool:
        if not 0 < len(self.waiting) + len(self._deeper) < self._wanted or self.expanded >= limit:
            return False
        path, is_goal = self.waiting[0], self.space.is_goal
        return len(path.states) < _DEEPEST_CUT and not (is_goal and is_goal(path.states[-1]))

    def _cut(self, path: Path) -> None:
        moves = [move for move in checked_moves(self.space, path.states[-1]) if move[1] not in path.states]
        self.own = self.own.then(Counters(1, len(moves), 0, len(path.states)))
        for action, child, cost in moves:
            if self._cheapest.get(child, math.inf) <= path.cost + cost:
                continue
            h = estimate(self.space, child)
            self.found_dead_end |= h == math.inf
            f = math.inf if math.inf in (h, cost) else path.cost + cost + h
            if f <= slack(self.bound):
                self._cheapest[child] = path.cost + cost
                self._deeper.append(Path([*path.states, child], [*path.actions, action], path.cost + cost))
            else:
                self.over = min(self.over, f)
