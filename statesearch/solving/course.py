"""The course of one search: it follows the plan, and turns what the algorithms find into results."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

from attrs import Factory, define, evolve

from statesearch.algorithms.base import Algorithm, Outcome, forward, ratio_rounded_up
from statesearch.algorithms.evidence import overestimate_on
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.algorithms.starts import checked_starts
from statesearch.engine.driver import ALLOWANCE, Driver, Progress, Slices
from statesearch.engine.loops import Path, Space
from statesearch.engine.memory import memory_used
from statesearch.errors import LimitReached
from statesearch.heuristics.recipes import (
    HeuristicSpec,
    claims_consistency,
    heuristic_has_lapsed,
    may_be_admissible,
)
from statesearch.heuristics.spelling import (
    heuristic_assumptions,
    heuristic_name,
)
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost, Heuristic, zero
from statesearch.result import Origin, Result, Status
from statesearch.solving.plans import (
    Attempt,
    heuristic_for,
    in_words,
    plan_for,
    unsolvable_assumptions,
    why_unsolvable,
)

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


@define
class _Trust:
    """What the claims of one attempt rest on."""

    in_algorithm: list[str] = Factory(list)
    in_heuristic: list[str] = Factory(list)
    overestimates: bool = False  # then the heuristic proves nothing
    evidence: str = ""  # if a solution showed that, where


class Course:
    def __init__(
        self,
        problem: AnyProblem,
        algorithm: Algorithm | str | None,
        heuristic: HeuristicSpec,
        starts: Iterable[Any] | None,
        on_solution: Callable[[Result], object] | None = None,
    ) -> None:
        self._problem, self._on_solution = problem, on_solution
        self._starts = checked_starts(problem, starts)
        self._own_starts = () if starts is None else self._starts
        self._plan = plan_for(problem, algorithm, heuristic, from_initial=starts is None)
        self._names = "", ""
        self._trust = _Trust()
        self._space: Space | None = None
        self._best: Outcome | None = None  # outlives a change of engine

    def truthful(self, progress: Progress) -> Progress:
        return evolve(progress, bound=None) if self._trust.overestimates else progress

    def results(self, driver: Driver) -> Generator[Result | None, None, None]:
        """None after each slice, and a result at each limit. The last result is then repeated for ever."""
        self._driver = driver
        if not self._own_starts and (reason := why_unsolvable(self._problem)):
            self._names = str(self._plan[0].algorithm), heuristic_name(self._plan[0].heuristic)
            self._trust = _Trust(unsolvable_assumptions(self._problem))
            last = self._unsolvable(reason, False)
        else:
            last = self._result((yield from self._follow_plan()))
        while True:
            yield last

    def _follow_plan(self) -> Generator[Result | None, None, Outcome]:
        driver = self._driver
        for attempt in self._plan:
            limits, is_last = driver.meter.limits, attempt is self._plan[-1]
            has_limit = limits.time is not None or limits.expansions is not None
            driver.allow(None if is_last and has_limit else attempt.expansions)
            outcome = yield from self._attempt(attempt, is_last)
            if outcome and not (outcome.path or outcome.limit) and self._is_misled(outcome):
                outcome = yield from self._attempt(evolve(attempt, heuristic=zero), is_last)
            if outcome:
                break
        assert outcome
        return outcome

    def _is_misled(self, outcome: Outcome) -> bool:
        """Whether the way may lead through a state that a bad heuristic took for a dead end."""
        return self._trust.overestimates and (self._driver.met_dead_end or outcome.met_dead_end)

    def _attempt(self, attempt: Attempt, is_last: bool) -> Generator[Result | None, None, Outcome | None]:
        """None if it gives way to the next."""
        while True:
            try:
                algorithm, space = self._prepare(attempt)
                with closing(self._driver.attempt(partial(algorithm.search, space, self._driver))) as work:
                    return (yield from self._relay(work, is_last))
            except LimitReached as reached:  # outside a loop, so there is nothing to go on with
                yield self._stopped(reached.limit, 0, self._starts[:1])

    def _prepare(self, attempt: Attempt) -> tuple[Algorithm, Space]:
        problem = self._problem
        algorithm, spec = resolve_algorithm(problem, attempt.algorithm), attempt.heuristic
        is_default = spec in (None, "default")
        is_proven_default = is_default and is_proven(problem, "heuristic")
        if not algorithm.informed or (is_default and not is_proven_default and heuristic_has_lapsed(problem)):
            spec = zero
        self._names = str(algorithm), heuristic_name(spec)
        self._trust, self._space = _Trust(), None
        heuristic: Heuristic | None
        if is_proven_default and spec is not zero:  # short queries come this way, and have no time to spare
            heuristic, assumptions = problem.heuristic, []
        else:
            heuristic = heuristic_for(problem, spec, self._own_starts, self._driver)
            assumptions = heuristic_assumptions(problem, spec) if heuristic else []
        self._trust = _Trust(algorithm.assumptions(problem), assumptions, not may_be_admissible(heuristic))
        is_proven_right = heuristic is not None and not assumptions and not self._trust.overestimates
        is_consistent = is_proven_right and claims_consistency(heuristic or zero)
        self._space = forward(problem, heuristic, self._starts, is_consistent)
        if self._space.heuristic_after and isinstance(spec, str) and heuristic_has_lapsed(problem):
            self._space = evolve(
                self._space, heuristic_after=None
            )  # it speaks of the moves that were replaced
        return algorithm, self._space

    def _relay(self, work: Slices[Outcome], is_last: bool) -> Generator[Result | None, None, Outcome | None]:
        while True:
            try:
                news = next(work)
            except StopIteration as stop:
                outcome: Outcome = stop.value
                if outcome.path and outcome.factor is not None:
                    self._audit(outcome.path)
                return outcome
            if isinstance(news, Outcome):
                self._improved(news)
            elif news.limit is None:
                yield None
            elif news.limit == ALLOWANCE and not is_last:
                return None
            else:
                limit = "expansions" if news.limit == ALLOWANCE else news.limit
                yield self._stopped(limit, news.standing.bound(), news.standing.closest())
                if is_last:
                    self._driver.allow(None)  # whoever asks to go on does not want it given up

    def _stopped(self, limit: str, bound: Cost, closest: list[Any]) -> Result:
        best = self._best
        return self._result(
            _with_bound(best, bound, limit) if best else Outcome(None, None, bound, closest, limit)
        )

    def _audit(self, path: Path) -> None:
        """Stop trusting an unproven heuristic if this path shows that it overestimates."""
        trust = self._trust
        if trust.in_heuristic and not trust.overestimates:
            assert self._space
            trust.evidence = overestimate_on(path, self._space, self._driver.meter.deadline)
            trust.overestimates = bool(trust.evidence)

    def _improved(self, outcome: Outcome) -> None:
        assert outcome.path
        if self._best is None or self._best.path is None or outcome.path.cost < self._best.path.cost:
            self._best = _with_bound(outcome, outcome.lower_bound, None)
            self._audit(outcome.path)
            if self._on_solution:
                self._on_solution(self._result(self._best))

    def _result(self, outcome: Outcome) -> Result:
        path, trust, limit = outcome.path, self._trust, outcome.limit
        if path is None and not limit:
            reason = "no goal can be reached"
            if self._problem.is_goal(self._starts[0]) is None:
                reason += " (is_goal returned None; is a `return` missing?)"
            return self._unsolvable(reason, self._driver.met_dead_end or outcome.met_dead_end)
        factor, bound = (None, 0) if trust.overestimates else (outcome.factor, outcome.lower_bound)
        claims_nothing = factor is None and not bound
        assumes = "" if claims_nothing else in_words(trust.in_algorithm + trust.in_heuristic)
        if path is None:
            return self._report(
                Status.LIMIT,
                lower_bound=bound,
                closest=outcome.closest,
                reason=self._advice(str(limit)),
                limit=limit,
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
            limit=limit,
            assumes=assumes,
        )

    def _unsolvable(self, reason: str, met_dead_end: bool) -> Result:
        """A heuristic has a part in this only where it was infinite."""
        trust = self._trust
        assumptions = trust.in_algorithm + (trust.in_heuristic if met_dead_end else [])
        return self._report(Status.UNSOLVABLE, reason=reason, assumes=in_words(assumptions))

    def _advice(self, limit: str) -> str:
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
            engine=driver.engine,
            stats=driver.stats(),
            algorithm=self._names[0],
            heuristic=self._names[1],
            why_python=driver.why_python,
            origin=Origin(self._problem),
            **findings,
        )


def _with_bound(best: Outcome, bound: Cost, limit: str | None) -> Outcome:
    """A solution's factor shrinks as the lower bound rises."""
    assert best.path and best.factor
    bound = min(max(bound, best.lower_bound), best.path.cost)
    return Outcome(best.path, min(best.factor, ratio_rounded_up(best.path.cost, bound)), bound, limit=limit)
