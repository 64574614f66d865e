"""`solve`, and the other ways to start a search."""

import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, Generic

from statesearch.algorithms.base import Algorithm
from statesearch.edits import Watch
from statesearch.engine.driver import Driver, Progress
from statesearch.engine.limits import Limits
from statesearch.errors import InputError
from statesearch.heuristics.recipes import (
    HeuristicSpec,
)
from statesearch.problem import Action, AnyProblem, Problem, State
from statesearch.result import Event, Observer, Result
from statesearch.solving.course import Course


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

    `algorithm` defaults to the problem's own plan. Without one it is A*, from which a big search may
    move on to other optimal algorithms. `heuristic` is a function of a state, or a name that the problem
    offers. `engine` is "auto", "python" or "compiled". `memory_limit`, in bytes or as "2GB", bounds the
    whole process. `observer` is told every event, `on_solution` each better solution of an anytime
    search, and `progress` how things stand, ten times a second.
    `jobs` is how many threads share a compiled IDA* search.
    """
    limits, watch = Limits.named(time_limit, expansion_limit, memory_limit), Watch(problem)
    report = progress and (lambda now: progress(weak_course.truthful(now)))
    driver = Driver(engine, limits, observer, report, jobs=_checked_jobs(jobs))
    course = Course(problem, algorithm, heuristic, starts, driver, on_solution)
    weak_course: Course = weakref.proxy(course)  # a cycle would keep the problem and its open files alive
    with closing(course.results()) as results:
        result = _next_result(results)
    watch.require_unchanged()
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
        if isinstance(starts, Iterator):  # it is read again after an exception
            starts = list(starts)
        import psutil  # noqa: F401  # or else a slice would have to wait for it, to look at the memory

        self._problem = problem
        self._new_course = partial(Course, problem, algorithm, heuristic, starts, on_solution=on_solution)
        self._new_driver = partial(
            Driver, engine, Limits(), observer, jobs=_checked_jobs(jobs), resumable=True
        )
        self._begin()

    def _begin(self) -> None:
        self._driver = self._new_driver()
        self._results = self._new_course(self._driver).results()
        self._watch = Watch(self._problem)

    def run(
        self,
        *,
        time_limit: float | None = None,
        expansion_limit: int | None = None,
        memory_limit: int | str | None = None,
    ) -> Result[State, Action]:
        """Search until the end or a limit, which counts from this call. The counters are those of all calls.

        After an exception, Ctrl-C or an edit to a map, the next call starts the search again.
        """
        return _next_result(self._slices(Limits(time_limit, expansion_limit, memory_limit)))

    def _slices(self, limits: Limits) -> Iterator[Result | None]:
        self._driver.resume(limits)
        while True:
            if self._watch.has_changed():
                self._begin()
                self._driver.resume(limits)
            try:
                result = next(self._results)
                self._watch.require_unchanged()
            except BaseException:
                self._begin()
                raise
            finally:
                self._driver.suspend()
            yield result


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
        search = Search(problem, algorithm, heuristic, starts=starts, observer=self._events.append)
        self._slices = search._slices(Limits.named(**limits))

    def __next__(self) -> Event:
        while not self._events and self.result is None:
            self.result = next(self._slices)
        if not self._events:
            raise StopIteration
        return self._events.popleft()


def _next_result(results: Iterator[Result | None]) -> Result:
    while (result := next(results)) is None:
        pass
    return result


def _checked_jobs(jobs: object) -> int:
    if not isinstance(jobs, int) or not 1 <= jobs <= 1024:
        raise InputError(f"the number of jobs must be from 1 to 1024, not {jobs!r}")
    return jobs
