"""`solve`, and the other ways to start a search."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Generic

from statesearch.algorithms.anytime import Anytime
from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirst
from statesearch.algorithms.by_name import DEFAULT, resolve_algorithm
from statesearch.edits import Outdated, watch_on
from statesearch.engine.driver import STEP, Driver, Progress
from statesearch.engine.faults import Fault
from statesearch.engine.limits import Limits, Meter, limits_named
from statesearch.errors import LimitReached
from statesearch.heuristics.by_name import find_heuristic
from statesearch.heuristics.recipes import (
    HeuristicSpec,
)
from statesearch.locking import imported
from statesearch.problem import Action, AnyProblem, Problem, State
from statesearch.result import Event, Observer, Result, Status
from statesearch.solving.attempts import Attempt
from statesearch.solving.closest import ClosestSearch, closest_search
from statesearch.solving.default_plan import DefaultPlan
from statesearch.solving.plans import AttemptsInTurn
from statesearch.spaces.model import Model
from statesearch.spaces.starts import starts_with_costs

_PLAIN_A_STAR = Attempt(BestFirst())


def solve(
    problem: Problem[State, Action],
    algorithm: Algorithm | str | None = None,
    heuristic: HeuristicSpec = None,
    *,
    starts: Iterable[Any] | None = None,
    engine: str = "auto",
    jobs: int = 1,
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
    observer: Observer | None = None,
    on_solution: Callable[[Result[State, Action]], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Result[State, Action]:
    """Find a path from the problem's initial state, or from the nearest of `starts`, to a goal.

    - `algorithm` is a name or an `Algorithm`. The default finds a cheapest solution.
    - `heuristic` is a function of a state, a name or a `Recipe`, in place of the problem's own.
    - `starts` is a list of states, or a dict that gives each the cost so far. For a graph they are names.
    - `engine` is "auto", "python" or "compiled".
    - `jobs` is how many threads share a compiled IDA* or anytime search.
    - `time_limit` is in seconds. `memory_limit`, in bytes or as "2GB", bounds the whole process.
    - `observer` is told every event, `on_solution` each better result of an anytime search, and
      `progress` how things stand, ten times a second.

    The hooks `why_unsolvable` and `default_plan` describe the problem's own start, so with `starts` they are
    not used, and `jps` is refused. A start raises `InputError` if `as_state` refuses it, or if the hooks
    raise a `LookupError`, `TypeError`, `ValueError` or `AttributeError` on it.
    """
    meter = Meter(limits_named(time_limit, expansion_limit, memory_limit), jobs)
    driver, watch = Driver(engine, meter, observer, progress), watch_on(problem)
    given = () if starts is None else starts_with_costs(problem, starts)
    plan = _plan_for(problem, algorithm, heuristic, given, driver, on_solution)
    try:
        result = plan.result(driver.drive(plan))
        if result.status is Status.UNSOLVABLE and (closest := closest_search(result, plan.current, driver)):
            result = closest.result(driver.drive(closest))
    finally:
        driver.close()
    watch.end_search(result.stats.expanded)
    return result


class Search(Generic[State, Action]):
    """A search that goes on where it stopped. The arguments are those of `solve`."""

    def __init__(
        self,
        problem: Problem[State, Action],
        algorithm: Algorithm | str | None = None,
        heuristic: HeuristicSpec = None,
        *,
        engine: str = "auto",
        starts: Iterable[Any] | None = None,
        jobs: int = 1,
        observer: Observer | None = None,
        on_solution: Callable[[Result[State, Action]], object] | None = None,
    ) -> None:
        imported("psutil")  # or else a slice would have to wait for it, to look at the memory
        self._problem, self._engine, self._observer = problem, engine, observer
        self._jobs = jobs
        given = () if starts is None else starts_with_costs(problem, starts)  # an edit may wall one up
        self._new_plan = partial(_plan_for, problem, algorithm, heuristic, given, on_solution=on_solution)
        self._begin()

    def __del__(self) -> None:
        if hasattr(self, "_driver"):
            self._driver.stop_building()

    def _begin(self) -> None:
        self._driver = Driver(self._engine, Meter(Limits(), self._jobs, is_resumable=True), self._observer)
        self._plan: AttemptsInTurn | ClosestSearch = self._new_plan(self._driver)
        self._watch = watch_on(self._problem)
        self._answer: Result | None = None

    def run(
        self,
        *,
        time_limit: float | None = None,
        expansion_limit: int | None = None,
        memory_limit: int | str | None = None,
    ) -> Result[State, Action]:
        """Search until the end or a limit, which counts from this call. The counters are those of all calls.

        After an exception, Ctrl-C or an edit that spoils what it has found, the search starts again.
        """
        limits = Limits(time_limit, expansion_limit, memory_limit)
        result = self._go_on(limits, is_new=True)
        while result is None:
            result = self._go_on(limits, is_new=False)
        return result

    def _go_on(self, limits: Limits, is_new: bool) -> Result | None:
        """It gives None if it has only taken a step. The limits count from now if they are new."""
        try:
            if self._watch.has_changed() and not self._outlives_edits():
                self._start_again()
                is_new = True
            if self._answer is not None:
                return self._answer
            if is_new:
                self._driver.resume(limits)
            limit = self._driver.drive(self._plan)
            result = None if limit == STEP else self._plan.result(limit)
            self._watch.require_unchanged()
            return self._at_end(result) if result is not None and limit is None else result
        except Outdated:
            left = self._driver.limits_left()
            self._start_again()
            self._driver.resume(left)
            return None
        except BaseException:
            self._start_again()
            raise
        finally:
            self._driver.suspend()

    def _outlives_edits(self) -> bool:
        edit = self._watch.catch_up(self._problem)
        with suppress(Fault, LimitReached):  # a state does not fit compiled code, or there is no room for it
            return edit is not None and self._answer is None and self._plan.outlives(edit)
        return False

    def _start_again(self) -> None:
        self._driver.close()
        self._begin()

    def _at_end(self, result: Result) -> Result | None:
        is_proof = result.status is Status.UNSOLVABLE
        if is_proof and isinstance(self._plan, AttemptsInTurn):
            closest = closest_search(result, self._plan.current, self._driver)
            if closest:
                self._plan = closest
                return None
        self._driver.close()
        self._watch.end_search(result.stats.expanded)
        self._answer = result
        return result


class Steps(Iterator[Event]):
    """A search that goes on only as far as its events are read. At the end, `result` is set."""

    def __init__(
        self,
        problem: AnyProblem,
        algorithm: Algorithm | str = "astar",
        heuristic: HeuristicSpec = None,
        *,
        starts: Iterable[Any] | None = None,
        **limits: Any,
    ) -> None:
        self.result: Result | None = None
        self._events: deque[Event] = deque()
        self._search = Search(problem, algorithm, heuristic, starts=starts, observer=self._events.append)
        self._limits, self._has_begun = limits_named(**limits), False

    def __next__(self) -> Event:
        while not self._events and self.result is None:
            self.result = self._search._go_on(self._limits, is_new=not self._has_begun)
            self._has_begun = True
        if not self._events:
            raise StopIteration
        return self._events.popleft()


def attempts_for(model: Model, algorithm: Algorithm | str | None, heuristic: HeuristicSpec) -> list[Attempt]:
    """What has been asked for, by the caller or else by the problem. It raises if a name is unknown."""
    if heuristic not in (None, "default"):
        find_heuristic(model.problem, heuristic)
    if algorithm is None and model.default_plan and not model.given_starts:  # it speaks of the initial state
        return list(model.default_plan(heuristic))
    if algorithm is None and heuristic is None:
        return [_PLAIN_A_STAR]
    chosen = resolve_algorithm(model.problem, "astar" if algorithm is None else algorithm)
    if chosen == Anytime() and heuristic is None and model.default_plan and not model.given_starts:
        heuristic = next(iter(model.default_plan(None))).heuristic  # a plan starts with one that is ready
    return [Attempt(chosen, heuristic)]


def is_left_to_us(model: Model, algorithm: Algorithm | str | None) -> bool:
    """Whether nobody has said what to run. A plug-in that vouches for its hooks and has no plan wants A*."""
    return algorithm is None and not model.has_proven_heuristic and not model.default_plan


def _plan_for(
    problem: AnyProblem,
    algorithm: Algorithm | str | None,
    heuristic: HeuristicSpec,
    starts_and_costs: tuple[Any, ...],
    driver: Driver,
    on_solution: Callable[[Result], object] | None,
) -> AttemptsInTurn:
    algorithm = None if algorithm == DEFAULT else algorithm
    model = Model(problem, *starts_and_costs)
    kind = DefaultPlan if driver.observer is None and is_left_to_us(model, algorithm) else AttemptsInTurn
    return kind(model, attempts_for(model, algorithm, heuristic), driver, on_solution, algorithm is not None)
