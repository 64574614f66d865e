"""`solve`, and the other ways to start a search."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any

from attrs import frozen

from statesearch.algorithms.base import Algorithm, Outcome, forward
from statesearch.algorithms.every_optimum import OptimalSolutions, search_all
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.engine.driver import Driver, Progress, Slices, finish
from statesearch.engine.limits import NO_LIMIT, Limits, current_meter, memory_used
from statesearch.engine.loops import Path
from statesearch.errors import LimitReached
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.heuristics.spelling import find_heuristic, heuristic_name, resolve_heuristic
from statesearch.problem import AnyProblem, Heuristic, Problem, initial_state, optional_hook, zero
from statesearch.result import Event, Observer, Origin, Result, Status

_QUICKER = (
    "a stronger heuristic, or weighted:2, anytime or beam:1000 for a solution that may not be the cheapest"
)
_ADVICE = {
    "time": f"try {_QUICKER}",
    "expansions": f"try {_QUICKER}",
    "memory": f"try ida, which needs almost no memory, {_QUICKER}",
    "width": "the beam ran dry, which proves nothing; try a wider one",
}


@frozen
class Attempt:
    """A step of a problem's `default_plan`. After so many expansions it gives way to the next.

    On the last step, `expansions` is where to give up if the caller set no limit.
    """

    algorithm: Algorithm | str = "astar"
    heuristic: HeuristicSpec = None
    expansions: int | None = None


def solve(
    problem: AnyProblem,
    algorithm: Algorithm | str | None = None,
    heuristic: HeuristicSpec = None,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
    observer: Observer | None = None,
    on_solution: Callable[[Result], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Result:
    """Find a path from the problem's initial state to a goal.

    `algorithm` defaults to the problem's own plan, or A*. `heuristic` is a function of a state, or
    a name that the problem offers. `engine` is "auto", "python" or "compiled". `memory_limit`, in
    bytes or as "2GB", bounds the whole process. `observer` is told every event, `on_solution` each
    better solution of an anytime search, and `progress` how things stand, ten times a second.
    """
    driver = Driver(engine, Limits(time_limit, expansion_limit, memory_limit), observer, progress)
    return finish(_Search(problem, driver, on_solution).run(algorithm, heuristic))


class Steps(Iterator[Event]):
    """A search that goes on only as far as its events are read. At the end, `result` is set."""

    def __init__(
        self,
        problem: AnyProblem,
        algorithm: Algorithm | str = "astar",
        heuristic: HeuristicSpec = None,
        **limits: Any,
    ) -> None:
        self.result: Result | None = None
        self._events: deque[Event] = deque()
        bounds = Limits.named(**limits)
        self._work = _Search(problem, Driver("python", bounds, self._events.append, stepping=True)).run(
            algorithm, heuristic
        )

    def __next__(self) -> Event:
        while not self._events and self.result is None:
            try:
                next(self._work)
            except StopIteration as stop:
                self.result = stop.value
        if not self._events:
            raise StopIteration
        return self._events.popleft()


def optimal_solutions(
    problem: AnyProblem,
    heuristic: HeuristicSpec = None,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
) -> OptimalSolutions:
    """All the cheapest solutions: iterate over them, or read `count`. A limit raises `LimitReached`."""
    driver = Driver(engine, Limits(time_limit, expansion_limit, memory_limit))
    initial_state(problem)
    if _why_unsolvable(problem):
        return OptimalSolutions(problem.initial, None, {}, driver.engines.name)
    space = forward(problem, _heuristic_for(problem, heuristic, driver))
    return finish(driver.attempt(lambda: search_all(space, driver)))


def plan_for(
    problem: AnyProblem, algorithm: Algorithm | str | None, heuristic: HeuristicSpec
) -> Sequence[Attempt]:
    """What `solve` will try. Raises if a name is unknown."""
    if heuristic is not None:
        find_heuristic(problem, heuristic)
    if algorithm is None and (hook := optional_hook(problem, "default_plan")):
        return hook(heuristic)  # type: ignore[no-any-return]
    return [Attempt(resolve_algorithm(problem, "astar" if algorithm is None else algorithm), heuristic)]


def _why_unsolvable(problem: AnyProblem) -> str:
    hook = optional_hook(problem, "why_unsolvable")
    return (hook and hook()) or ""


def _heuristic_for(problem: AnyProblem, spec: HeuristicSpec, driver: Driver) -> Heuristic | None:
    began, token = perf_counter(), current_meter.set(driver.meter)
    try:
        heuristic = resolve_heuristic(problem, spec)
    finally:
        current_meter.reset(token)
        driver.table_seconds += perf_counter() - began
    return (
        None if heuristic is zero or getattr(heuristic, "__func__", None) is Problem.heuristic else heuristic
    )


class _Search:
    def __init__(
        self, problem: AnyProblem, driver: Driver, on_solution: Callable[[Result], object] | None = None
    ) -> None:
        self._problem, self._driver, self._on_solution = problem, driver, on_solution
        self._names = "", ""
        self._trusted = True
        self._best: Outcome | None = None  # outlives a change of engine
        driver.on_solution = self._improved

    def run(self, algorithm: Algorithm | str | None, heuristic: HeuristicSpec) -> Slices[Result]:
        problem, driver = self._problem, self._driver
        initial_state(problem)
        plan = plan_for(problem, algorithm, heuristic)
        self._names = str(plan[0].algorithm), heuristic_name(plan[0].heuristic)
        if reason := _why_unsolvable(problem):
            return self._result(Outcome(), reason)
        limits = driver.meter.limits
        for attempt in plan:
            bounded = attempt is plan[-1] and (limits.time is not None or limits.expansions is not None)
            driver.allowance = NO_LIMIT if attempt.expansions is None or bounded else attempt.expansions
            outcome = yield from self._attempt(attempt)
            if driver.limit != "allowance":
                return self._result(outcome)
        driver.limit = "expansions"
        return self._result(outcome)

    def _attempt(self, attempt: Attempt) -> Slices[Outcome]:
        problem, driver = self._problem, self._driver
        algorithm = resolve_algorithm(problem, attempt.algorithm)
        self._names = str(algorithm), heuristic_name(attempt.heuristic) if algorithm.informed else "zero"
        try:
            heuristic = _heuristic_for(problem, attempt.heuristic, driver) if algorithm.informed else None
            self._trusted = may_be_admissible(heuristic)
            space = forward(problem, heuristic)
            outcome = yield from driver.attempt(lambda: algorithm.search(space, driver))
        except LimitReached as reached:
            driver.limit, outcome = reached.limit, Outcome(None, None, 0, [problem.initial])
        best = self._best
        if (
            driver.limit
            and best
            and best.path
            and (outcome.path is None or best.path.cost < outcome.path.cost)
        ):
            return Outcome(best.path, best.factor, outcome.lower_bound)
        return outcome

    def _improved(self, path: Path, factor: float | None) -> None:
        if self._best is None or self._best.path is None or path.cost < self._best.path.cost:
            self._best = Outcome(path, factor, self._driver.bound())
            if self._on_solution:
                self._on_solution(self._result(self._best))

    def _result(self, outcome: Outcome, reason: str = "") -> Result:
        driver, path, limit = self._driver, outcome.path, self._driver.limit
        common: dict[str, Any] = {
            "engine": driver.engines.name,
            "algorithm": self._names[0],
            "heuristic": self._names[1],
            "limit": limit,
            "origin": Origin(self._problem),
            "why_python": driver.engines.why_python,
        }
        bound = outcome.lower_bound if self._trusted else 0
        if path is not None:
            factor = outcome.factor if self._trusted else None
            built = self._problem.reconstruct_path(path.states, path.actions)
            bound = path.cost if factor == 1 else bound
            solution = path.cost, path.states, path.actions, built
            return Result(
                Status.SOLVED, *solution, stats=driver.stats(), factor=factor, lower_bound=bound, **common
            )
        if limit:
            advice = _ADVICE[limit]
            if limit == "memory" and not driver.stats().expanded:
                advice = (
                    f"the process has {memory_used() >> 20} MB before any search; give a limit such as 2GB"
                )
            common |= {"lower_bound": bound, "closest": outcome.closest, "reason": advice}
            return Result(Status.LIMIT, stats=driver.stats(), **common)
        if not reason:
            silent = self._problem.is_goal(self._problem.initial) is None
            reason = "no goal can be reached" + " (is_goal returned None; is a `return` missing?)" * silent
        return Result(Status.UNSOLVABLE, stats=driver.stats(), reason=reason, **common)
