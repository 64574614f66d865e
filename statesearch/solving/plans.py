"""A plan that makes attempts in turn, until one of them gives an answer that can be trusted."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve

from statesearch.edits import Edit
from statesearch.engine.driver import Driver
from statesearch.engine.limits import NO_LIMIT
from statesearch.engine.loops import FINAL, Budget, Counters, Stop
from statesearch.engine.runs import Outcome, Plan, Run
from statesearch.errors import FalseClaim, FalsePath, GivesWay, LimitReached
from statesearch.heuristics.by_name import without_tables
from statesearch.problem import Cost, zero
from statesearch.result import Result
from statesearch.solving.advice import Adviser
from statesearch.solving.attempts import Attempt, RunningAttempt, in_words
from statesearch.solving.results import no_goal_in_reach, result_of, unsolvable_assumptions, with_bound
from statesearch.spaces.backward import BACKWARD_FAILURES
from statesearch.spaces.model import Model

_FIRST_CHECKPOINT = 256
_NOTHING_KNOWN = Outcome(lower_bound=0)


class AttemptsInTurn(Plan):
    """It stops its run at fixed counts of expansions, and there `review` may change course."""

    is_insisted_on = False  # whoever asks to go on after a limit does not want it given up
    _known = _NOTHING_KNOWN  # the bound and the closest path from earlier runs
    _best: Outcome | None = None  # of an algorithm that goes on after a solution
    _adviser: Adviser | None = None

    def __init__(
        self,
        model: Model,
        attempts: list[Attempt],
        driver: Driver,
        on_solution: Callable[[Result], object] | None,
        is_named: bool = False,
    ) -> None:
        """It `is_named` if the caller chose the algorithm."""
        self.model, self.driver, self._on_solution, self._is_named = model, driver, on_solution, is_named
        self.current, self._later = RunningAttempt(model, attempts[0]), attempts[1:]
        self.run, self._reviewed_at = None, 0  # that counts the expansions of the current run
        self.is_on_a_shortcut = False  # whether nobody asked for this attempt, so that it may fail
        self.doubt = ""  # why it has fallen back to A*, if it has
        # That hook speaks of the problem's own start.
        self._why_unsolvable = model.why_unsolvable and not model.given_starts and model.why_unsolvable()

    def advance(self, budget: Budget) -> Stop:
        if self._why_unsolvable:
            return Stop.EMPTY
        try:
            if self.run is None:
                self.run = self.current.start_run(self.driver)
            until_review = self._expansions_until_review()
            stop = self.run.advance(budget if until_review == NO_LIMIT else budget.limited_to(until_review))
            if stop in FINAL:
                return self._end_of_run(self.run, stop)
            if stop is Stop.LIMIT and until_review < budget.limit:
                self._at_checkpoint()
                return Stop.PAUSED
            if self.run.outcome:
                self._note_solution(self.run.outcome)
            return stop
        except GivesWay as reason:
            self.fall_back(str(reason))
            return Stop.PAUSED
        except BACKWARD_FAILURES as error:
            is_excused = self.is_on_a_shortcut and not isinstance(error, FalseClaim)
            if not (is_excused or isinstance(error, FalsePath)):
                raise
            self.fall_back(f"{self.current.attempt.algorithm} failed: {str(error) or repr(error)}")
            return Stop.PAUSED

    def find_room(self) -> bool:
        """A perimeter that has no room to grow stays as it is."""
        current = self.current
        if not (current.growth and current.is_growing):
            return super().find_room()
        current.growth.stop()
        current.is_growing = False
        self._end_run()
        return True

    def outlives(self, edit: Edit) -> bool:
        model, current = self.model, self.current
        if model.why_unsolvable and not model.given_starts and model.why_unsolvable():
            return False
        self._known = _NOTHING_KNOWN
        return bool(self.run and current.outlives(edit) and self.driver.rebind() and self.run.outlives(edit))

    def lower_bound(self) -> Cost:
        if self.current.overestimates:
            return None
        now = self.run.lower_bound() if self.run and self.current.is_searching else 0
        return max(now or 0, self._known.lower_bound) if self._known.lower_bound else now

    def closest(self) -> Sequence[Any]:
        now = self.run.closest() if self.run else ()
        now = self.current.as_played(Outcome(closest=now)).closest
        return now if len(now) > 1 else self._known.closest or now or self.model.starts[:1]

    def result(self, limit: str | None) -> Result:
        """The answer; or, at a limit, how things stand."""
        if self._why_unsolvable:
            proof = result_of(Outcome(), self.current, self.driver, self._why_unsolvable)
            return evolve(proof, assumes=in_words(unsolvable_assumptions(self.model.problem)))
        if limit is None:
            assert self.outcome
            return self._result_of(self.outcome)
        self.is_insisted_on = True
        if self._best:
            return self._result_of(with_bound(self._best, self.lower_bound() or 0, limit))
        return self._result_of(Outcome(None, None, self.lower_bound(), self.closest(), limit))

    # What the default plan does otherwise.

    def next_review(self, reviewed_at: int) -> int:
        """The count of the run's expansions at which `review` is to be called."""
        most = self.current.attempt.expansions
        if most is None or (not self._later and self.has_a_limit()):
            return NO_LIMIT
        return most

    def review(self, work: Counters) -> None:
        if work.expanded >= self.next_review(0):
            if not self._later:
                raise LimitReached("expansions")
            self.switch_to(self._later.pop(0))

    def fall_back(self, doubt: str) -> None:
        """Go on with an A* that relies on no optional hook."""
        self.doubt, self._later = doubt, []
        heuristic = without_tables(self.model.problem, self.current.attempt.heuristic)
        self.switch_to(Attempt("astar", heuristic), trusts_claims=False)

    # For both.

    def has_a_limit(self) -> bool:
        """Whether the caller decides when to give up."""
        limits = self.driver.meter.limits
        return limits.time is not None or limits.expansions is not None or self.is_insisted_on

    def switch_to(self, attempt: Attempt, trusts_claims: bool = True, builds_on_it: bool = False) -> None:
        """One that `builds_on_it` assumes all that the current attempt does, and so keeps its bound."""
        keeps_bound = builds_on_it and not self.current.overestimates
        self._known = self._standing() if keeps_bound else _NOTHING_KNOWN
        if self.current.growth and not builds_on_it:
            self.current.growth.release()
        self._end_run()
        self.current = RunningAttempt(self.model, attempt, trusts_claims and self.current.trusts_claims)

    def _standing(self) -> Outcome:
        return Outcome(None, None, self.lower_bound(), self.closest())

    def _end_run(self) -> None:
        self.driver.end_run()
        self.run, self._reviewed_at = None, 0

    def _expansions_until_review(self) -> int:
        review = self.next_review(self._reviewed_at)
        if self.current.growth:
            review = min(review, next_checkpoint(self._reviewed_at))
        if review == NO_LIMIT or not self.current.is_searching:
            return NO_LIMIT
        return review - self.driver.expanded_by_run()

    def _at_checkpoint(self) -> None:
        current, work = self.current, self.driver.work()
        self._note_work()
        self.review(work)
        if self.current is current and current.growth and current.growth.is_due():
            self._known = self._standing()
            self._end_run()
            current.is_growing = True

    def _note_work(self) -> None:
        """A perimeter grows in step with the searches that use it."""
        expanded = self.driver.expanded_by_run()
        if self.current.growth:
            self.current.growth.note_search(max(0, expanded - self._reviewed_at))
        self._reviewed_at = expanded

    def _end_of_run(self, run: Run, stop: Stop) -> Stop:
        current, outcome = self.current, run.outcome
        if outcome is None:  # it has built a table
            current.take_up(run, self.driver)
            self._end_run()
            return Stop.PAUSED
        if current.growth:
            self._note_work()
        if outcome.path and outcome.factor is not None:
            current.audit(outcome.path, self.driver.meter.deadline)
        elif not (outcome.path or outcome.limit):
            outcome.met_dead_end |= self.driver.met_dead_end
            if doubt := current.doubt_about_no_path(outcome.met_dead_end):
                self.fall_back(doubt)
                return Stop.PAUSED
            if outcome.met_dead_end and current.overestimates:
                self.switch_to(evolve(current.attempt, heuristic=zero))
                return Stop.PAUSED
        self.outcome = current.as_played(outcome)
        return stop

    def _note_solution(self, outcome: Outcome) -> None:
        """After a change of engine the run finds its earlier solutions again, which are no news."""
        assert outcome.path
        if self._best is None or self._best.path is None or outcome.path.cost < self._best.path.cost:
            self._best = with_bound(self.current.as_played(outcome), outcome.lower_bound, None)
            self.current.audit(outcome.path, self.driver.meter.deadline)
            if self._on_solution:
                self._on_solution(self._result_of(self._best))

    def _result_of(self, outcome: Outcome) -> Result:
        if not (outcome.path or outcome.limit):
            return result_of(outcome, self.current, self.driver, no_goal_in_reach(self.model))
        advice = ""
        if outcome.limit and not outcome.path:
            self._adviser = self._adviser or Adviser(self._is_named)
            advice = self._adviser.after(outcome.limit, self.current, self.driver)
        if self.doubt:
            advice = f"{self.doubt}. So A* took over" + (f"; {advice}" if advice else "")
        return result_of(outcome, self.current, self.driver, advice)


def next_checkpoint(expanded: int) -> int:
    """They lie at fixed counts, so that what is decided at them does not depend on the engine."""
    checkpoint = _FIRST_CHECKPOINT
    while checkpoint <= expanded:
        checkpoint += checkpoint // 4
    return checkpoint
