"""The course of one search: it runs the plan's attempts in turn, and lets a perimeter grow between starts."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any, TypeAlias, TypeVar

from attrs import evolve

from statesearch.algorithms.base import Algorithm, Outcome, ratio_rounded_up
from statesearch.algorithms.spelling import DEFAULT
from statesearch.algorithms.starts import SIGNS_OF_A_STRANGER, checked_starts
from statesearch.edits import edits_of
from statesearch.engine.driver import ALLOWANCE, Driver, Progress, Slices, Standing
from statesearch.engine.limits import NO_LIMIT
from statesearch.errors import CannotCompile, FalseClaim, FalsePath, LimitReached, ProblemError
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result, Status
from statesearch.solving.advice import Adviser
from statesearch.solving.closest import with_closest
from statesearch.solving.own_plan import OwnPlan
from statesearch.solving.plans import (
    Plan,
    Turn,
    is_left_to_us,
    next_checkpoint,
    plan_for,
    unsolvable_assumptions,
    why_unsolvable,
)
from statesearch.solving.reporting import result_of, unsolvable
from statesearch.solving.stage import Stage

T = TypeVar("T")
Results: TypeAlias = Generator[Result | None, None, T]  # None after each slice, and a result at each limit
_NOTHING_KNOWN = Outcome(lower_bound=0)
# A backward search may meet these on states that the start cannot reach.
_FAILURES = (*SIGNS_OF_A_STRANGER, ArithmeticError, AssertionError, CannotCompile, ProblemError)


class Course:
    def __init__(
        self,
        problem: AnyProblem,
        algorithm: Algorithm | str | None,
        heuristic: HeuristicSpec,
        starts: Iterable[Any] | None,
        driver: Driver,
        on_solution: Callable[[Result], object] | None = None,
    ) -> None:
        self._problem, self._driver, self._on_solution = problem, driver, on_solution
        algorithm = None if algorithm == DEFAULT else algorithm
        self._starts = checked_starts(problem, starts)
        self._own_starts = () if starts is None else self._starts
        self._plan: Plan = plan_for(problem, algorithm, heuristic, from_initial=starts is None)
        if (
            not self._plan.is_the_problems_own
            and is_left_to_us(problem, algorithm)
            and driver.observer is None
        ):
            self._plan = OwnPlan(problem, heuristic, self._starts)
        self._stage = Stage(problem, self._plan, self._starts)
        self._adviser = Adviser(is_named=algorithm is not None)
        self._best: Outcome | None = None  # outlives a change of engine
        self._earlier = _NOTHING_KNOWN  # the bound and the closest path when the search last started again
        self._noted = 0  # how many of the driver's expansions the perimeter has been told of

    def truthful(self, progress: Progress) -> Progress:
        return evolve(progress, bound=None) if self._stage.trust.overestimates else progress

    def results(self) -> Results[None]:
        """The last result is repeated for ever."""
        if not self._own_starts and (reason := why_unsolvable(self._problem)):
            last = unsolvable(reason, unsolvable_assumptions(self._problem), self._stage, self._driver)
        else:
            last = self._result((yield from self._follow_plan()))
            if last.status is Status.UNSOLVABLE:
                last = yield from with_closest(last, self._stage, self._driver)
            if edits := edits_of(self._problem):
                edits.note_search(last.stats.expanded)
        while True:
            yield last

    def _follow_plan(self) -> Results[Outcome]:
        plan = self._plan
        while True:
            was_on_a_shortcut = plan.is_on_a_shortcut
            try:
                outcome = yield from self._attempt()
            except _FAILURES as error:
                is_excused = plan.is_on_a_shortcut and not isinstance(error, FalseClaim)
                if not (is_excused or isinstance(error, FalsePath)):
                    raise
                plan.fall_back(self._problem, f"{plan.attempt.algorithm} failed: {str(error) or repr(error)}")
            else:
                if outcome and self._stands(outcome):
                    return outcome
            if self._stage.trust.overestimates or not plan.adds_to_what_went_before:
                self._earlier = _NOTHING_KNOWN
            if self._stage.growth and not plan.is_on_a_shortcut:
                self._stage.growth.release()
            if was_on_a_shortcut:
                self._driver.forget_refusal()
            self._stage = Stage(self._problem, plan, self._starts)

    def _stands(self, outcome: Outcome) -> bool:
        """False, with the plan changed, if it found no path and a false claim may be the cause."""
        if outcome.path or outcome.limit:
            return True
        plan, met_dead_end = self._plan, self._driver.met_dead_end or outcome.met_dead_end
        if doubt := self._stage.doubt_about_no_path(met_dead_end):
            plan.fall_back(self._problem, doubt)
        elif met_dead_end and self._stage.trust.overestimates:
            plan.do_without_heuristic()
        else:
            return True
        return False

    def _attempt(self) -> Results[Outcome | None]:
        """None if it gives way to the next."""
        while True:
            try:
                self._stage.prepare(self._driver, self._own_starts)
                return (yield from self._search())
            except LimitReached as reached:  # outside a loop, so there is nothing to go on with
                if reached.limit == "memory" and self._plan.gives_up_shortcut():
                    return None
                yield self._stopped(reached.limit, Standing(lambda: 0))

    def _search(self) -> Results[Outcome | None]:
        driver, stage = self._driver, self._stage
        while True:
            assert stage.space
            self._noted = driver.stats().expanded if stage.growth else 0
            self._allow_until_review(0)
            with closing(driver.attempt(partial(stage.algorithm.search, stage.space, driver))) as work:
                ending = yield from self._relay(work)
            if ending is not Turn.GROW:
                return ending if isinstance(ending, Outcome) else None
            yield from self._grow()
            stage.take_up_growth()

    def _grow(self) -> Results[None]:
        """If memory runs short, the search goes on with the perimeter that it has."""
        growth = self._stage.growth
        assert growth
        self._driver.allow(None)
        try:
            with closing(growth.grow(self._driver)) as work:
                for pause in work:
                    if pause.limit == "memory":
                        raise MemoryError
                    yield self._stopped(pause.limit, Standing(lambda: 0)) if pause.limit else None
        except (LimitReached, MemoryError):
            growth.stop()

    def _relay(self, work: Slices[Outcome]) -> Results[Outcome | Turn]:
        while True:
            try:
                news = next(work)
            except StopIteration as stop:
                outcome: Outcome = stop.value
                self._note_search()
                if outcome.path and outcome.factor is not None:
                    self._stage.audit(outcome.path, self._driver.meter.deadline)
                return self._stage.as_played(outcome)
            if isinstance(news, Outcome):
                self._improved(news)
            elif news.limit is None:
                yield None
            elif (turn := self._turn_at(news.limit)) in (Turn.MOVE_ON, Turn.GROW):
                self._earlier = self._known(news.standing)
                return turn
            else:
                if turn is not Turn.GO_ON:
                    limit = "expansions" if news.limit == ALLOWANCE else news.limit
                    yield self._stopped("memory" if turn is Turn.OUT_OF_MEMORY else limit, news.standing)
                    self._plan.is_insisted_on = True
                self._allow_until_review(self._driver.work().expanded)

    def _turn_at(self, limit: str) -> Turn:
        driver, space, growth = self._driver, self._stage.space, self._stage.growth
        assert space
        if limit == "memory":
            return self._plan.without_memory(space, driver)
        if limit != ALLOWANCE:
            return Turn.GIVE_UP
        self._note_search()
        turn = self._plan.review(space, driver)
        return Turn.GROW if turn is Turn.GO_ON and growth and growth.is_due() else turn

    def _allow_until_review(self, expanded: int) -> None:
        review = self._plan.next_review(expanded, self._driver.meter.limits)
        if self._stage.growth:
            review = min(next_checkpoint(expanded), NO_LIMIT if review is None else review)
        self._driver.allow(review)

    def _note_search(self) -> None:
        if self._stage.growth:
            expanded = self._driver.stats().expanded
            self._stage.growth.note_search(max(0, expanded - self._noted))
            self._noted = expanded

    def _known(self, standing: Standing) -> Outcome:
        """How things stand, with whatever was known before the search started again."""
        earlier, now = (
            self._earlier,
            self._stage.as_played(Outcome(None, None, standing.bound(), standing.closest())),
        )
        bound = max(now.lower_bound or 0, earlier.lower_bound) if earlier.lower_bound else now.lower_bound
        closest = now.closest if len(now.closest) > 1 else earlier.closest or now.closest or self._starts[:1]
        return Outcome(None, None, bound, closest)

    def _stopped(self, limit: str, standing: Standing) -> Result:
        known = self._known(standing)
        if self._best:
            return self._result(_with_bound(self._best, known.lower_bound, limit))
        return self._result(evolve(known, limit=limit))

    def _improved(self, outcome: Outcome) -> None:
        assert outcome.path
        if self._best is None or self._best.path is None or outcome.path.cost < self._best.path.cost:
            self._best = _with_bound(self._stage.as_played(outcome), outcome.lower_bound, None)
            self._stage.audit(outcome.path, self._driver.meter.deadline)
            if self._on_solution:
                self._on_solution(self._result(self._best))

    def _result(self, outcome: Outcome) -> Result:
        needs_advice = outcome.limit and not outcome.path
        advice = self._adviser.after(str(outcome.limit), self._stage, self._driver) if needs_advice else ""
        if self._plan.doubt:
            advice = f"{self._plan.doubt}. So A* took over" + (f"; {advice}" if advice else "")
        return result_of(outcome, self._stage, self._driver, advice)


def _with_bound(best: Outcome, bound: Cost, limit: str | None) -> Outcome:
    """A solution's factor shrinks as the lower bound rises."""
    assert best.path and best.factor
    bound = min(max(bound, best.lower_bound), best.path.cost)
    return Outcome(best.path, min(best.factor, ratio_rounded_up(best.path.cost, bound)), bound, limit=limit)
