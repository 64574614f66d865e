"""`solve`, and the other ways to start a search."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any

from attrs import Factory, define, evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome, forward
from statesearch.algorithms.every_optimum import OptimalSolutions, search_all
from statesearch.algorithms.evidence import overestimate_on
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.engine.driver import Driver, Progress, Slices, finish
from statesearch.engine.limits import NO_LIMIT, Limits, current_meter
from statesearch.engine.loops import Path, Space
from statesearch.engine.memory import memory_used
from statesearch.errors import LimitReached
from statesearch.heuristics.recipes import HeuristicSpec, heuristic_has_lapsed, may_be_admissible
from statesearch.heuristics.spelling import (
    find_heuristic,
    heuristic_assumptions,
    heuristic_name,
    resolve_heuristic,
)
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Heuristic, Problem, initial_state, zero
from statesearch.result import Event, Observer, Origin, Result, Status

_QUICKER = (
    "a stronger heuristic, or weighted:2, anytime or beam:1000 for a solution that may not be the cheapest"
)
_LAPSED = "this class changes the moves or goals, so its inherited heuristic is used only if you name it"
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
    """All the cheapest solutions: iterate over them, or read `count`. A limit raises `LimitReached`.

    A heuristic that is known to overestimate, or turns out to, is done without.
    """
    driver = Driver(engine, Limits(time_limit, expansion_limit, memory_limit))
    start = initial_state(problem)
    if _why_unsolvable(problem):
        assumes = _in_words(_unsolvable_assumptions(problem))
        return OptimalSolutions(None, driver.engines.name, start, {}, driver.meter.limits, assumes)

    def search(estimate: Heuristic | None, assumptions: list[str]) -> OptimalSolutions | None:
        space = forward(problem, estimate)
        found = finish(driver.attempt(lambda: search_all(space, driver, audited=bool(assumptions))))
        if found is None or not (found or driver.met_dead_end):
            return found
        return evolve(found, assumes=_in_words(assumptions))

    estimate, found = _heuristic_for(problem, heuristic, driver), None
    if may_be_admissible(estimate):
        found = search(estimate, heuristic_assumptions(problem, heuristic) if estimate else [])
    if found is None:
        found = search(None, [])
    assert found is not None
    return found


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


def _unsolvable_assumptions(problem: AnyProblem) -> list[str]:
    return [] if is_proven(problem, "why_unsolvable") else ["why_unsolvable() is right"]


def _in_words(assumptions: list[str]) -> str:
    return ", and ".join(dict.fromkeys(assumptions))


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


@define
class _Trust:
    """What the claims of one attempt rest on."""

    in_algorithm: list[str] = Factory(list)
    in_heuristic: list[str] = Factory(list)
    overestimates: bool = False  # then the heuristic proves nothing
    evidence: str = ""  # if a solution showed that, where


class _Search:
    def __init__(
        self, problem: AnyProblem, driver: Driver, on_solution: Callable[[Result], object] | None = None
    ) -> None:
        self._problem, self._driver, self._on_solution = problem, driver, on_solution
        self._names = "", ""
        self._trust = _Trust()
        self._space: Space | None = None
        self._best: Outcome | None = None  # outlives a change of engine
        driver.on_solution = self._improved

    def run(self, algorithm: Algorithm | str | None, heuristic: HeuristicSpec) -> Slices[Result]:
        problem, driver = self._problem, self._driver
        initial_state(problem)
        plan = plan_for(problem, algorithm, heuristic)
        self._names = str(plan[0].algorithm), heuristic_name(plan[0].heuristic)
        if reason := _why_unsolvable(problem):
            self._trust = _Trust(_unsolvable_assumptions(problem))
            return self._unsolvable(reason)
        limits = driver.meter.limits
        for attempt in plan:
            bounded = attempt is plan[-1] and (limits.time is not None or limits.expansions is not None)
            driver.allowance = NO_LIMIT if attempt.expansions is None or bounded else attempt.expansions
            outcome = yield from self._attempt(attempt)
            if self._trust.overestimates and driver.met_dead_end and not (outcome.path or driver.limit):
                # The way may lead through a state that this heuristic took for a dead end.
                outcome = yield from self._attempt(evolve(attempt, heuristic=zero))
            if driver.limit != "allowance":
                return self._result(outcome)
        driver.limit = "expansions"
        return self._result(outcome)

    def _attempt(self, attempt: Attempt) -> Slices[Outcome]:
        problem, driver = self._problem, self._driver
        algorithm, spec = resolve_algorithm(problem, attempt.algorithm), attempt.heuristic
        if not algorithm.informed or (spec in (None, "default") and heuristic_has_lapsed(problem)):
            spec = zero
        self._names = str(algorithm), heuristic_name(spec)
        self._trust, self._space = _Trust(), None
        try:
            heuristic = _heuristic_for(problem, spec, driver)
            self._trust = _Trust(
                algorithm.assumptions(problem),
                heuristic_assumptions(problem, spec) if heuristic else [],
                overestimates=not may_be_admissible(heuristic),
            )
            driver.bound_holds = not self._trust.overestimates
            self._space = space = forward(problem, heuristic)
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
        if outcome.path and outcome.factor is not None:
            self._audit(outcome.path)
        return outcome

    def _audit(self, path: Path) -> None:
        """Stop trusting an unproven heuristic if this path shows that it overestimates."""
        trust = self._trust
        if trust.in_heuristic and not trust.overestimates:
            assert self._space
            trust.evidence = overestimate_on(path, self._space, self._driver.meter.deadline)
            trust.overestimates = bool(trust.evidence)
            self._driver.bound_holds = not trust.overestimates

    def _improved(self, path: Path, factor: float | None) -> None:
        if self._best is None or self._best.path is None or path.cost < self._best.path.cost:
            self._best = Outcome(path, factor, self._driver.bound())
            self._audit(path)
            if self._on_solution:
                self._on_solution(self._result(self._best))

    def _result(self, outcome: Outcome) -> Result:
        driver, path, trust = self._driver, outcome.path, self._trust
        if path is None and not driver.limit:
            reason = "no goal can be reached"
            if self._problem.is_goal(self._problem.initial) is None:
                reason += " (is_goal returned None; is a `return` missing?)"
            return self._unsolvable(reason)
        factor, bound = (None, 0) if trust.overestimates else (outcome.factor, outcome.lower_bound)
        claims_nothing = factor is None and not bound
        assumes = "" if claims_nothing else _in_words(trust.in_algorithm + trust.in_heuristic)
        if path is None:
            return self._report(
                Status.LIMIT,
                lower_bound=bound,
                closest=outcome.closest,
                reason=self._advice(),
                assumes=assumes,
            )
        return self._report(
            Status.SOLVED,
            cost=path.cost,
            states=path.states,
            actions=path.actions,
            path=self._problem.reconstruct_path(path.states, path.actions),
            factor=factor,
            lower_bound=path.cost if factor == 1 else bound,
            reason=trust.evidence,
            assumes=assumes,
        )

    def _unsolvable(self, reason: str) -> Result:
        """A heuristic has a part in this only where it was infinite."""
        trust = self._trust
        assumptions = trust.in_algorithm + (trust.in_heuristic if self._driver.met_dead_end else [])
        return self._report(Status.UNSOLVABLE, reason=reason, assumes=_in_words(assumptions))

    def _advice(self) -> str:
        limit = str(self._driver.limit)
        if self._space is None:
            return (
                "the heuristic's table was not finished; raise the limit, or choose one that needs no table"
            )
        if limit == "memory" and not self._driver.stats().expanded:
            return f"the process has {memory_used() >> 20} MB before any search; give a limit such as 2GB"
        if self._names[1] == "zero" and heuristic_has_lapsed(self._problem):
            return f"{_LAPSED}; or {_ADVICE[limit]}"
        return _ADVICE[limit]

    def _report(self, status: Status, **findings: Any) -> Result:
        driver = self._driver
        return Result(
            status,
            engine=driver.engines.name,
            stats=driver.stats(),
            algorithm=self._names[0],
            heuristic=self._names[1],
            limit=driver.limit,
            why_python=driver.engines.why_python,
            origin=Origin(self._problem),
            **findings,
        )
