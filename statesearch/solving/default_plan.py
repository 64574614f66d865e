"""The plan for a user's own problem, when no algorithm is named.

It is A*, with a *shortcut* to try where the states multiply steadily or have filled the memory: IDA* with a
perimeter, or a search from both ends. A shortcut that fails, or does not pay, gives way to A* again.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice
from time import perf_counter
from typing import Any

from statesearch.batched import batched_form
from statesearch.engine.choice import Auto
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver
from statesearch.engine.limits import NO_LIMIT, Limits, Meter
from statesearch.engine.loops import Counters, Space
from statesearch.engine.rounding import drops_too_far, is_nearly_whole
from statesearch.engine.sampling import Move, sample_moves
from statesearch.errors import LimitReached
from statesearch.heuristics.by_name import Maximum
from statesearch.heuristics.perimeter import Perimeter, perimeter_in
from statesearch.heuristics.perimeter_growth import PerimeterEstimate
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, zero
from statesearch.solving.attempts import Attempt
from statesearch.solving.plans import AttemptsInTurn, next_checkpoint
from statesearch.spaces.backward import can_go_backward, relies_on_undoing
from statesearch.spaces.backward_claims import require_claims

SMALL = 100_000  # states that A* may store before a shortcut is thought of
SMALL_WITH_A_HEURISTIC = 1_000_000
_FRAME_SECONDS, _LATER_IN_A_FRAME = 0.1, 20  # a change would overrun so short a limit, and so waits longer
_PLENTY_OF_MEMORY = 512 << 20  # with less, A* soon ends anyway, and a shortcut might take what it needs
_MULTIPLYING = 1.5  # states stored for each expansion
_STEADY = 0.8  # the share of that ratio which is left after ten times as many expansions
_EXPANSIONS_FOR_A_STATE = 2  # that IDA* may make before A* has its next turn
_MOST_STEPS_IN_A_MOVE = 24  # IDA* takes an iteration for each
_SLOW = 100  # times as long for a call
_MOVES_TRIED = 400
_SECONDS_FOR_CLAIMS = 3.0
_PATIENCE = 50  # with memory gone, IDA* gets so many times the expansions of all that went before


class DefaultPlan(AttemptsInTurn):
    _astar: Attempt  # the one to come back to
    _stored = 0  # by A*, when it last gave way
    _expanded = 0  # by all the attempts, at that moment
    _waits_for = 0  # the states that A* must store before it gives way again
    _is_blind = True  # whether A* has no heuristic, or only a perimeter
    _was_refused = False  # whether IDA* had to stay in Python; it is then no match for a compiled A*
    _has_run_out = False  # whether A* has run out of memory

    @cached_property
    def _can_go_backward(self) -> bool:
        return can_go_backward(self.model.problem)

    @cached_property
    def _ratios(self) -> dict[int, float]:
        """A*'s states for each expansion, by the expansions at a review."""
        return {}

    def next_review(self, reviewed_at: int) -> int:
        may_change = self.current.attempt.algorithm == "ida" if self.is_on_a_shortcut else self.model.goals
        return next_checkpoint(reviewed_at) if may_change else NO_LIMIT

    def review(self, work: Counters) -> None:
        space = self.current.space
        assert space
        if self.is_on_a_shortcut and self._has_run_out:
            self._review_last_resort(space, work)
        elif self.is_on_a_shortcut:
            self._review_deepening(space)
        elif self._can_go_backward:
            self._review_astar(space, work)

    def find_room(self) -> bool:
        if super().find_room():
            return True
        space, work = self.current.space, self.driver.work()
        if self.is_on_a_shortcut and not self._has_run_out:
            self._return_to_astar(waits_for=NO_LIMIT)
            return True
        if self.is_on_a_shortcut or space is None:
            return False
        self._has_run_out = True
        shortcut = self._shortcut(space, work, self._gains_by_going_backward(work))
        if shortcut:
            self._take(shortcut, work)
        return shortcut is not None

    def fall_back(self, doubt: str) -> None:
        if self.is_on_a_shortcut and self._can_go_backward:
            self.doubt = doubt
            self._return_to_astar(waits_for=NO_LIMIT)
        else:
            self.is_on_a_shortcut = False
            super().fall_back(doubt)
        self._can_go_backward = False

    def _review_astar(self, space: Space, work: Counters) -> None:
        problem, starts, driver = self.model.problem, self.model.starts, self.driver
        self._ratios[work.expanded] = work.stored / work.expanded
        self._is_blind = space.heuristic is None or isinstance(space.heuristic, PerimeterEstimate)
        small = SMALL if self._is_blind else SMALL_WITH_A_HEURISTIC
        if driver.meter.limits.time is not None and driver.meter.limits.time < _FRAME_SECONDS:
            small *= _LATER_IN_A_FRAME
        if work.stored < max(small, self._waits_for) or not self._grows_steadily(work):
            return
        if driver.meter.room() < _PLENTY_OF_MEMORY or (self._was_refused and not driver.why_python):
            return
        if not self._gains_by_going_backward(work):
            self._waits_for = 10 * work.stored
            return
        is_slow = _is_slow_backward(problem, starts[0])
        shortcut = None if is_slow else self._shortcut(space, work, goes_backward=True)
        if shortcut is None:
            self._waits_for = NO_LIMIT
            return
        tester = _driver_for_claims(driver)
        self._take(shortcut, work)  # first, so that an error in the test is the shortcut's
        driver.meter.set_up(lambda: require_claims(problem, starts, space.heuristic, work.generated, tester))

    def _review_deepening(self, space: Space) -> None:
        """IDA* may do work in proportion to the states that A* is known to have ahead of it.

        Where moves can be undone, those around the goals count too, for as long as they multiply.
        """
        allowed: float = _EXPANSIONS_FOR_A_STATE * self._stored
        perimeter = perimeter_in(space.heuristic)
        if perimeter and perimeter.forecast.growth >= _MULTIPLYING and relies_on_undoing(self.model.problem):
            allowed += perimeter.forecast.states
        expanded = self.driver.counters().expanded
        if expanded - self._expanded > allowed:
            self._was_refused = bool(self.driver.why_python)
            # A* with a heuristic is hard to beat, so there IDA* gets no second try while memory lasts.
            self._return_to_astar(waits_for=2 * expanded if self._is_blind else NO_LIMIT)

    def _review_last_resort(self, space: Space, work: Counters) -> None:
        """A* cannot come back, so IDA* goes on until it is clearly getting nowhere."""
        perimeter = perimeter_in(space.heuristic)
        may_grow = perimeter and perimeter.growth and perimeter.growth.is_possible()
        before = max(SMALL, self.driver.earlier.expanded, perimeter.forecast.expanded if perimeter else 0)
        if work.expanded > _PATIENCE * before and not (may_grow or self.has_a_limit()):
            raise LimitReached("memory")

    def _grows_steadily(self, work: Counters) -> bool:
        """A cube's states do. On a map, or in a space that is filling up, their growth is falling."""
        earlier = max((count for count in self._ratios if 10 * count <= work.expanded), default=None)
        if earlier is None:
            return False
        return self._ratios[work.expanded] >= max(_MULTIPLYING, _STEADY * self._ratios[earlier])

    def _gains_by_going_backward(self, work: Counters) -> bool:
        """Not if there are more goals than states so far. With none, A* will find out whether that is so."""
        goals = self.model.goals
        if not (goals and self._can_go_backward):
            return False
        listed = goals()
        return isinstance(listed, Iterable) and 0 < sum(1 for _ in islice(listed, work.stored)) < work.stored

    def _shortcut(self, space: Space, work: Counters, goes_backward: bool) -> Attempt | None:
        """The one that suits the problem, if any does."""
        if work.stored >= _MULTIPLYING * max(work.expanded, 1) and self._suits_deepening(space):
            heuristic = zero if space.heuristic is None else self.current.attempt.heuristic
            if goes_backward and not perimeter_in(space.heuristic):
                heuristic = _with_a_perimeter(heuristic)
            return Attempt("ida", heuristic)
        return Attempt("bidirectional", zero) if goes_backward and space.heuristic is None else None

    def _suits_deepening(self, space: Space) -> bool:
        """A heuristic that drops too far may be there to make A* hasty, and would not do that for IDA*."""
        if batched_form(space.heuristic):  # IDA* would ask it about one state at a time
            return False
        moves = list(sample_moves(space, _MOVES_TRIED))
        if not (may_be_admissible(space.heuristic) and _has_even_steps(space, moves)):
            return False
        if self._has_run_out or perimeter_in(space.heuristic):  # a perimeter's filters drop by chance
            return True
        return not any(
            drops_too_far(estimate(space, move.state), move.cost, estimate(space, move.child))
            for move in moves
        )

    def _take(self, shortcut: Attempt, work: Counters) -> None:
        self._stored, self._expanded = work.stored, self.driver.counters().expanded
        self._astar, self.is_on_a_shortcut = self.current.attempt, True
        self.switch_to(shortcut, builds_on_it=True)

    def _return_to_astar(self, waits_for: int) -> None:
        self._waits_for, self.is_on_a_shortcut = waits_for, False
        self.switch_to(self._astar)


def _driver_for_claims(search: Driver) -> Driver:
    """The test takes many times the work of the search so far, so it is compiled where that can be done."""
    limits, engine, seconds = search.meter.limits, "auto", _SECONDS_FOR_CLAIMS
    if search.why_python:
        engine, seconds = "python", _SECONDS_FOR_CLAIMS / 10
    elif search.engine == "compiled" and limits.time is None:
        engine = Auto.ON_THE_QUICK_BUILD
    return Driver(
        engine, Meter(Limits(max(0, min(seconds, search.meter.time_left() / 2)), memory=limits.memory))
    )


def _is_slow_backward(problem: AnyProblem, state: Any) -> bool:
    """Whether `predecessors` is far slower than `successors`, as when it goes through all the states."""
    predecessors = optional_hook(problem, "predecessors")
    if predecessors is None:
        return False

    def seconds(hook: Callable[[Any], Any]) -> float:
        began = perf_counter()
        with suppress(Exception):  # the shortcut will say what is wrong with it
            list(hook(state))
        return perf_counter() - began

    # One slow call may only have filled a table, or met the garbage collector.
    return all(seconds(predecessors) > _SLOW * seconds(problem.successors) for _ in range(2))


def _with_a_perimeter(heuristic: HeuristicSpec) -> HeuristicSpec:
    if heuristic in (None, "default"):
        return Perimeter()
    return Perimeter(alone=True) if heuristic is zero else Maximum(heuristic, Perimeter(alone=True))


def _has_even_steps(space: Space, moves: list[Move]) -> bool:
    """Whether the costs and the estimates in a sample are all multiples of one step that is not tiny."""
    costs = {move.cost for move in moves} - {0}
    amounts = costs | {estimate(space, move.child) for move in moves} - {math.inf}
    if not costs:
        return False
    least = min(costs)
    return any(
        all(is_nearly_whole(Fraction(amount) * steps / Fraction(least)) for amount in amounts)
        for steps in range(1, _MOST_STEPS_IN_A_MOVE + 1)
    )
