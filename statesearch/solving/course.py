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
from statesearch.algorithms.symmetry import real_path, reduced, require_symmetry, symmetry_assumptions
from statesearch.engine.driver import ALLOWANCE, Driver, Progress, Slices
from statesearch.engine.limits import NO_LIMIT
from statesearch.engine.loops import Path, Space
from statesearch.engine.memory import memory_used
from statesearch.errors import LimitReached
from statesearch.heuristics.perimeter import Growth, perimeter_in, with_ball_as_grown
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
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic, zero
from statesearch.result import Origin, Result, Status
from statesearch.solving.advice import general_advice, hooks_to_add
from statesearch.solving.own_plan import OwnPlan
from statesearch.solving.plans import (
    Attempt,
    Plan,
    Turn,
    heuristic_for,
    in_words,
    is_left_to_us,
    next_checkpoint,
    plan_for,
    unsolvable_assumptions,
    why_unsolvable,
)

_LAPSED = "this class changes the moves or goals, so its inherited heuristic is used only if you name it"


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
        self._request = algorithm, heuristic
        self._plan = self._new_plan()
        self._names = "", ""
        self._trust = _Trust()
        self._space: Space | None = None
        self._best: Outcome | None = None  # outlives a change of engine
        self._is_reduced = False  # whether the space is of canonical states
        self._growth: Growth | None = None
        self._noted = 0  # how many of the driver's expansions the growth has been told of
        self._earlier = Outcome(lower_bound=0)  # what was known when the search last started again
        self._hooks_to_add: str | None = None
        self._has_begun = False

    def _new_plan(self) -> Plan:
        plan = plan_for(self._problem, *self._request, from_initial=not self._own_starts)
        is_ours = is_left_to_us(self._problem, self._request[0])
        return OwnPlan(self._problem, self._request[1], self._starts) if is_ours else plan

    def truthful(self, progress: Progress) -> Progress:
        return evolve(progress, bound=None) if self._trust.overestimates else progress

    def results(self, driver: Driver) -> Generator[Result | None, None, None]:
        """None after each slice, and a result at each limit. The last result is then repeated for ever."""
        if self._has_begun:  # an exception has ended the last try
            self._plan = self._new_plan()
        self._driver, self._has_begun = driver, True
        if not self._own_starts and (reason := why_unsolvable(self._problem)):
            self._names = str(self._plan.attempt.algorithm), heuristic_name(self._plan.attempt.heuristic)
            self._trust = _Trust(unsolvable_assumptions(self._problem))
            last = self._unsolvable(reason, False)
        else:
            last = self._result((yield from self._follow_plan()))
        while True:
            yield last

    def _follow_plan(self) -> Generator[Result | None, None, Outcome]:
        plan = self._plan
        while True:
            outcome = yield from self._attempt(plan.attempt)
            if outcome and not (outcome.path or outcome.limit) and self._is_misled(outcome):
                plan.attempt = evolve(plan.attempt, heuristic=zero)
            elif outcome:
                return outcome

    def _is_misled(self, outcome: Outcome) -> bool:
        """Whether the way may lead through a state that a bad heuristic took for a dead end."""
        return self._trust.overestimates and (self._driver.met_dead_end or outcome.met_dead_end)

    def _attempt(self, attempt: Attempt) -> Generator[Result | None, None, Outcome | None]:
        """None if it gives way to the next. It starts again whenever its perimeter has grown."""
        driver = self._driver
        while True:
            try:
                algorithm, space = self._prepare(attempt)
                while True:
                    self._allow_until_review(0)
                    with closing(driver.attempt(partial(algorithm.search, space, driver))) as work:
                        outcome = yield from self._relay(work)
                    if outcome or not self._growth or self._plan.attempt is not attempt:
                        return outcome
                    yield from self._grow(self._growth)
                    heuristic = with_ball_as_grown(space.heuristic)
                    self._space = space = evolve(
                        space, heuristic=heuristic, fetch_ahead=getattr(heuristic, "fetch_ahead", None)
                    )
            except LimitReached as reached:  # outside a loop, so there is nothing to go on with
                yield self._stopped(reached.limit, 0, self._starts[:1])

    def _grow(self, growth: Growth) -> Generator[Result | None, None, None]:
        """If memory runs short, the search goes on with the perimeter that it has."""
        driver = self._driver
        driver.allow(None)
        try:
            with closing(growth.grow(driver)) as work:
                for pause in work:
                    if pause.limit == "memory":
                        raise MemoryError
                    yield pause.limit and self._stopped(pause.limit, 0, [])
        except (LimitReached, MemoryError):
            growth.stop()
        self._noted = driver.stats().expanded

    def _prepare(self, attempt: Attempt) -> tuple[Algorithm, Space]:
        problem = self._problem
        algorithm, spec = resolve_algorithm(problem, attempt.algorithm), attempt.heuristic
        is_default = spec in (None, "default")
        is_proven_default = is_default and is_proven(problem, "heuristic")
        if not algorithm.informed or (is_default and not is_proven_default and heuristic_has_lapsed(problem)):
            spec = zero
        self._names = str(algorithm), heuristic_name(spec)
        earlier, self._trust, self._space, self._growth = self._trust, _Trust(), None, None
        self._is_reduced = algorithm.searches_the_space and optional_hook(problem, "canonical") is not None
        if self._is_reduced:
            require_symmetry(problem, self._starts)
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
        if self._is_reduced:
            self._space = reduced(self._space)
            self._trust.in_algorithm = self._trust.in_algorithm + symmetry_assumptions(problem)
        if self._earlier.lower_bound and (
            earlier.overestimates or (earlier.in_heuristic and not assumptions)
        ):
            self._earlier = evolve(
                self._earlier, lower_bound=0
            )  # this attempt does not assume what it rested on
        perimeter = None if is_proven_default else perimeter_in(heuristic)
        if perimeter and algorithm.follows_the_heuristic and not self._driver.observer:
            self._growth, self._noted = perimeter.growth, self._driver.stats().expanded
        return algorithm, self._space

    def _relay(self, work: Slices[Outcome]) -> Generator[Result | None, None, Outcome | None]:
        while True:
            try:
                news = next(work)
            except StopIteration as stop:
                outcome: Outcome = stop.value
                self._note_search()
                if outcome.path and outcome.factor is not None:
                    self._audit(outcome.path)
                return self._as_played(outcome)
            if isinstance(news, Outcome):
                self._improved(news)
            elif news.limit is None:
                yield None
            else:
                turn = self._turn_at(news.limit)
                if turn is Turn.MOVE_ON:
                    self._earlier = self._known(news.standing.bound(), news.standing.closest())
                    return None
                if turn is not Turn.GO_ON:
                    given_up = "expansions" if news.limit == ALLOWANCE else news.limit
                    limit = "memory" if turn is Turn.OUT_OF_MEMORY else given_up
                    yield self._stopped(limit, news.standing.bound(), news.standing.closest())
                    self._plan.is_insisted_on = True
                self._allow_until_review(self._driver.work().expanded)

    def _turn_at(self, limit: str) -> Turn:
        """A search that is being watched keeps to one algorithm, unless its problem has a plan."""
        driver, plan, space = self._driver, self._plan, self._space
        assert space
        if limit == "memory" and not driver.observer:
            return plan.without_memory(space, driver.work())
        if limit != ALLOWANCE:
            return Turn.GIVE_UP
        self._note_search()
        work = driver.work()
        turn = plan.review(space, work, driver.stats().expanded - work.expanded, driver.meter.limits)
        return Turn.MOVE_ON if turn is not Turn.MOVE_ON and self._growth and self._growth.is_due() else turn

    def _allow_until_review(self, expanded: int) -> None:
        driver = self._driver
        is_watched = driver.observer is not None and isinstance(self._plan, OwnPlan)
        review = None if is_watched else self._plan.next_review(expanded, driver.meter.limits)
        driver.allow(min(next_checkpoint(expanded), review or NO_LIMIT) if self._growth else review)

    def _note_search(self) -> None:
        if self._growth:
            expanded = self._driver.stats().expanded
            self._growth.note_search(max(0, expanded - self._noted))
            self._noted = expanded

    def _as_played(self, outcome: Outcome) -> Outcome:
        if outcome.path and self._is_reduced:
            return evolve(outcome, path=real_path(self._problem, self._starts, outcome.path))
        return evolve(outcome, closest=self._real_states(outcome.closest)) if self._is_reduced else outcome

    def _real_states(self, states: list[Any]) -> list[Any]:
        if not (self._is_reduced and self._space and states) or states == self._starts[:1]:
            return states
        return real_path(self._problem, self._starts, Path(states, [], None)).states

    def _known(self, bound: Cost, closest: list[Any]) -> Outcome:
        """This, with whatever was known before the search started again."""
        earlier = self._earlier
        bound = max(bound or 0, earlier.lower_bound) if earlier.lower_bound else bound
        closest = self._real_states(closest) if len(closest) > 1 or not earlier.closest else earlier.closest
        return Outcome(None, None, bound, closest)

    def _stopped(self, limit: str, bound: Cost, closest: list[Any]) -> Result:
        best, known = self._best, self._known(bound, closest)
        return self._result(
            _with_bound(best, known.lower_bound, limit) if best else evolve(known, limit=limit)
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
            self._best = _with_bound(self._as_played(outcome), outcome.lower_bound, None)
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
        general = general_advice(limit, self._names[0])
        if self._names[1] == "zero" and heuristic_has_lapsed(self._problem):
            return f"{_LAPSED}; or {general}"
        if limit == "width" or is_proven(self._problem, "heuristic") or not self._driver.stats().expanded:
            return general
        if self._hooks_to_add is None:
            self._hooks_to_add = hooks_to_add(self._problem, self._starts)
        if self._hooks_to_add:
            return f"{self._hooks_to_add}; or {general}"
        if self._request[0] is not None and not perimeter_in(self._space.heuristic):
            return f"name no algorithm, so that the search can start from the goals too; or {general}"
        return f"add a Pattern, or `canonical(state)` if the puzzle is symmetric; or {general}"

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
