"""What every algorithm is."""

import math
from fractions import Fraction
from typing import Any

from statesearch.algorithms.custom import CustomLoop, Task, UsersSearch
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError, ProblemError
from statesearch.problem import AnyProblem, Cost
from statesearch.spaces.model import least_estimate


class Algorithm:
    """A way to search. Its `str` is its name in results.

    A user's subclass has `run`, a generator that does all of the searching, in Python. The bundled
    algorithms have `start_run` instead, and build on the engines' loops.
    """

    @property
    def informed(self) -> bool:
        """Whether it reads the heuristic."""
        return True

    @property
    def searches_forward(self) -> bool:
        """Whether it looks for a path by the problem's `successors` and `is_goal` alone."""
        return True

    def merges_symmetric_states(self, problem: AnyProblem) -> bool:
        """Whether it may be given a space of canonical states."""
        return True

    @property
    def follows_the_heuristic(self) -> bool:
        """Whether it would gain if the heuristic grew. Workers in other processes have their own."""
        return True

    @property
    def has_own_loop(self) -> bool:
        """Whether `run` does the searching, which is then always in Python."""
        return type(self).start_run is Algorithm.start_run

    def run(self, task: Task) -> UsersSearch:
        """Search from `task.starts`. `moves = yield state` expands a state.

        Return a `Solution`, or None if there is none.

        Nothing checks a solution's factor, or a claim that there is no solution, so the result lists them in
        `assumes`. Starts with costs are refused.
        """
        raise ProblemError(f"{self} needs a method run(self, task)")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        """What its guarantee takes on trust, in words, apart from the heuristic."""
        return [f"{self} is complete and keeps to its factor"] if self.has_own_loop else []

    def start_run(self, space: Space, driver: Driver) -> Run:
        """Begin a search of this space, on loops that the driver makes."""
        return _UsersRun(driver.adopt(CustomLoop(self.run, space, driver.observer)), space)

    def __str__(self) -> str:
        return type(self).__name__


class _UsersRun(Run):
    def __init__(self, loop: CustomLoop, space: Space) -> None:
        self._loop, self._space = loop, space

    def advance(self, budget: Budget) -> Stop:
        stop = self._loop.advance(budget)
        if stop is Stop.GOAL:
            path = self._loop.solution()
            assert self._loop.found
            self.outcome = Outcome(path, checked_factor(self._loop.found.factor))
        elif stop is Stop.EMPTY:
            self.outcome = Outcome()
        return stop

    def lower_bound(self) -> Cost:
        return least_estimate(self._space)


def checked_factor(factor: Any) -> float | None:
    if factor is None:
        return None
    if not (isinstance(factor, int | float | Fraction) and 1 <= factor < math.inf):
        raise InputError(f"a factor is a number, 1 or more, not {factor!r}")
    return factor if isinstance(factor, float) else ratio_rounded_up(factor, 1)


def ratio_rounded_up(cost: Cost, least: Cost) -> float:
    """A factor of 1 or more. As it is printed, it is never below the exact ratio."""
    if cost <= least:
        return 1
    exact = Fraction(cost) / Fraction(least) if least else math.inf
    if exact > 1e300:
        return math.inf
    nearest = float(exact)
    return nearest if Fraction(repr(nearest)) >= exact else math.nextafter(nearest, math.inf)
