"""One iteration of a depth-first search that deepens, as IDA* and some tables have."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from statesearch.engine.contract import estimate
from statesearch.engine.loops import Budget, DepthFirstLoop, Space, Stop
from statesearch.problem import Cost, zero


class Iteration:
    """Goes through all that lies within a bound on g + h, from each start in turn."""

    def __init__(
        self,
        loop: DepthFirstLoop,
        starts: Iterable[Any],
        bound: Cost,
        start_cost: Callable[[Any], Cost] = zero,
    ) -> None:
        self.bound, self._start_cost = bound, start_cost
        self.next_bound: Cost = math.inf  # the least g + h that has been over the bound
        self._loop, self._starts = loop, deque(starts)
        self._has_begun = False  # from the first of those starts

    def advance(self, budget: Budget) -> Stop:
        if not self._starts:
            return Stop.EMPTY
        if not self._has_begun:
            self._loop.begin([self._starts[0]], self._start_cost(self._starts[0]), self.bound)
            self._has_begun = True
        stop = self._loop.advance(budget)
        if stop is not Stop.EMPTY:
            return stop
        self.next_bound = min(self.next_bound, self._loop.next_bound())
        self._starts.popleft()
        self._has_begun = False
        return Stop.PAUSED if self._starts else Stop.EMPTY


def filling(loop: DepthFirstLoop, space: Space, bound: Cost) -> Iteration:
    """For a space with no goal, whose heuristic writes each state to a table."""
    for start in space.starts:
        estimate(space, start)  # threads would skip the start
    return Iteration(loop, space.starts, bound)
