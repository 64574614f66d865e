"""What every algorithm is, and what it hands back."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from attrs import Factory, evolve, frozen

from statesearch.algorithms.custom import CustomLoop, Run, Task
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import Path, Space, Stop
from statesearch.errors import InputError, ProblemError
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic, initial_state


@frozen(slots=False)
class Outcome:
    """With no path and no limit, this is a proof that there is no solution."""

    path: Path | None = None
    factor: float | None = None
    lower_bound: Cost = None
    closest: list[Any] = Factory(list)
    limit: str | None = None
    met_dead_end: bool = False  # outside the loops, which say so for themselves


class Algorithm:
    """Subclass it and write `run`. Its `str` is its name in results.

    The bundled algorithms override `search` instead, and build on the loops of the engine.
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
        return type(self).search is Algorithm.search

    def run(self, task: Task) -> Run:
        """Search from `task.starts`. `moves = yield state` expands a state.

        Return a `Solution`, or None if there is none.
        """
        raise ProblemError(f"{self} needs a method run(self, task)")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        """What its guarantee takes on trust, in words, apart from the heuristic."""
        return [f"{self} is complete and keeps to its factor"] if self.has_own_loop else []

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        """Yields the driver's pauses, and an `Outcome` for each solution that it means to improve on."""
        loop = driver.adopt(CustomLoop(self.run, space, driver.observer))
        stop = yield from driver.drive(loop, Standing(lambda: least_estimate(space), loop.closest))
        if stop is not Stop.GOAL:
            return Outcome()
        path = loop.solution()
        assert loop.found
        return Outcome(path, checked_factor(loop.found.factor))

    def __str__(self) -> str:
        return type(self).__name__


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


def least_estimate(space: Space) -> Cost:
    return min(estimate(space, start) for start in space.starts)


def forward(
    problem: AnyProblem,
    heuristic: Heuristic | None = None,
    starts: Sequence[Any] = (),
    is_consistent: bool = False,
) -> Space:
    """A problem's space, from these states or else from its initial one."""
    if heuristic is not None and heuristic == problem.heuristic:
        after = optional_hook(problem, "heuristic_after")
    else:
        after = getattr(heuristic, "after", None)
    index = optional_hook(problem, "state_index")
    starts = starts or [initial_state(problem)]
    space = Space(
        problem,
        starts,
        problem.successors,
        problem.is_goal,
        heuristic,
        after,
        index,
        is_consistent=is_consistent,
    )
    return with_heuristic(space, heuristic) if hasattr(heuristic, "fetch_ahead") else space


def with_heuristic(space: Space, heuristic: Any) -> Space:
    """For one that reads a big table, which compiled code can do sooner if it is told how."""
    fetch_ahead, screen = (getattr(heuristic, name, None) for name in ("fetch_ahead", "screen"))
    return evolve(space, heuristic=heuristic, fetch_ahead=fetch_ahead, screen=screen)
