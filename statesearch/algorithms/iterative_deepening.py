"""Depth-first search to a limit on steps, once or deeper and deeper: IDA* where each move costs 1."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.engine.driver import Driver
from statesearch.engine.iteration import Iteration
from statesearch.engine.loops import Budget, Path, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import ProblemError
from statesearch.problem import Cost
from statesearch.spaces.playing import played

# For so many expansions it tries every path. Then it remembers states, or a map would take for ever.
_AS_IN_A_TEXTBOOK = 10_000


@frozen
class IterativeDeepening(Algorithm):
    """Finds a solution with the fewest steps, whatever they cost, in bounded memory.

    It is IDA* with no heuristic and every move counted as 1, so in its trace g is the number of steps. For
    10,000 expansions it tries every path, as in a textbook. After that it remembers states.
    """

    informed = False

    def start_run(self, space: Space, driver: Driver) -> Run:
        return DeepeningRun(space, driver, 0, math.inf)

    def __str__(self) -> str:
        return "iddfs"


@frozen(eq=False)
class _Steps:
    moves: Callable[[Any], Any]

    def successors(self, state: Any) -> Iterator[tuple[Any, Any, int]]:
        for action, child, cost in self.moves(state):
            if cost != math.inf:
                yield action, child, 1


class DeepeningRun(Run):
    """Tries each depth from the first to the last. If something lay beyond, that is a limit and no proof."""

    def __init__(self, space: Space, driver: Driver, first: int, last: float) -> None:
        self._space, self._driver, self._last = space, driver, last
        self._steps = evolve(
            space, successors=_Steps(space.successors).successors, heuristic=None, heuristic_after=None
        )
        self._loop, self._remembers = driver.depth_first(self._steps, remembered=0), False
        self._iteration = Iteration(self._loop, space.starts, first)

    def advance(self, budget: Budget) -> Stop:
        depth = self._iteration.bound
        if not self._remembers and self._loop.expanded >= _AS_IN_A_TEXTBOOK:
            self._loop, self._remembers = self._driver.depth_first(self._steps), True
            self._iteration = Iteration(self._loop, self._space.starts, depth)
        if not self._remembers:
            budget = budget.pausing_after(_AS_IN_A_TEXTBOOK - self._loop.expanded)
        stop = self._iteration.advance(budget)
        if stop is Stop.GOAL:
            self.outcome = Outcome(_with_costs(self._space, self._loop.solution().states))
        elif stop is Stop.EMPTY and self._iteration.next_bound == math.inf:
            self.outcome = Outcome()
        elif stop is Stop.EMPTY and depth == self._last:
            self.outcome = Outcome(lower_bound=0, closest=self.closest(), limit="depth")
        elif stop is Stop.EMPTY:
            self._iteration = Iteration(self._loop, self._space.starts, depth + 1)
            return Stop.PAUSED
        return stop

    def lower_bound(self) -> Cost:
        return 0

    def closest(self) -> Sequence[Any]:
        return self._loop.closest()


def _with_costs(space: Space, states: list[Any]) -> Path:
    path = played(space, states)
    if len(path.states) < len(states):
        raise ProblemError(
            f"successors gave other states the second time, at {path.states[-1]!r:.200}; "
            "a class of states needs __eq__ and __hash__, and a hook must always give the same answer"
        )
    return path
