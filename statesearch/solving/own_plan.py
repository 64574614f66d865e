"""The plan for a user's own problem, when no algorithm is named.

It is A*, with a *shortcut* to try where the states multiply steadily or have filled the memory: IDA* with a
perimeter, or a search from both ends. A shortcut that fails, or does not pay, gives way to A* again.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from time import perf_counter
from typing import Any

from statesearch.algorithms.backward import can_go_backward, relies_on_undoing
from statesearch.algorithms.backward_claims import require_claims
from statesearch.algorithms.claims import Move, sample_moves
from statesearch.engine.choice import Auto
from statesearch.engine.contract import drops_too_far, estimate
from statesearch.engine.driver import Driver
from statesearch.engine.limits import NO_LIMIT, Limits
from statesearch.engine.loops import Counters, Space
from statesearch.heuristics.perimeter import Perimeter, PerimeterEstimate, perimeter_in
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.heuristics.spelling import Maximum
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, zero
from statesearch.solving.plans import Attempt, Plan, Turn, next_checkpoint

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


class OwnPlan(Plan):
    def __init__(self, problem: AnyProblem, heuristic: HeuristicSpec, starts: Sequence[Any]) -> None:
        super().__init__([Attempt("astar", heuristic)])
        self._problem, self._starts = problem, starts
        self._astar = self.attempt  # the one to come back to
        self._can_go_backward = can_go_backward(problem)
        self._ratios: dict[int, float] = {}  # A*'s states for each expansion, by the expansions at a review
        self._stored = 0  # by A*, when it last gave way
        self._expanded = 0  # by all the attempts, at that moment
        self._waits_for = 0  # the states that A* must store before it gives way again
        self._is_blind = True  # whether A* has no heuristic, or only a perimeter
        self._was_refused = False  # whether IDA* had to stay in Python; it is then no match for a compiled A*
        self._has_run_out = False  # whether A* has run out of memory

    @property
    def is_on_a_shortcut(self) -> bool:
        return self.attempt.algorithm != "astar"

    def next_review(self, expanded: int, limits: Limits) -> int | None:
        may_move_on = self.attempt.algorithm == "ida" or (self._can_go_backward and not self.is_on_a_shortcut)
        return next_checkpoint(expanded) if may_move_on else None

    def review(self, space: Space, driver: Driver) -> Turn:
        if not self.is_on_a_shortcut:
            return self._review_astar(space, driver)
        if self._has_run_out:
            return self._review_last_resort(space, driver)
        return self._review_deepening(space, driver)

    def without_memory(self, space: Space, driver: Driver) -> Turn:
        if self.is_on_a_shortcut:
            return Turn.MOVE_ON if self.gives_up_shortcut() else Turn.OUT_OF_MEMORY
        self._has_run_out = True
        work = driver.work()
        shortcut = self._shortcut(space, work, self._gains_by_going_backward(work))
        return self._take(shortcut, driver) if shortcut else Turn.OUT_OF_MEMORY

    def gives_up_shortcut(self) -> bool:
        if self._has_run_out or not self.is_on_a_shortcut:
            return False
        self._waits_for = NO_LIMIT
        self._return_to_astar()
        return True

    def fall_back(self, problem: AnyProblem, doubt: str) -> None:
        if self.is_on_a_shortcut and self._can_go_backward:
            self.doubt = doubt
            self._return_to_astar()
        else:
            super().fall_back(problem, doubt)
        self._can_go_backward = False

    def _review_astar(self, space: Space, driver: Driver) -> Turn:
        work, limits = driver.work(), driver.meter.limits
        self._ratios[work.expanded] = work.stored / work.expanded
        self._is_blind = space.heuristic is None or isinstance(space.heuristic, PerimeterEstimate)
        small = SMALL if self._is_blind else SMALL_WITH_A_HEURISTIC
        if limits.time is not None and limits.time < _FRAME_SECONDS:
            small *= _LATER_IN_A_FRAME
        if work.stored < max(small, self._waits_for) or not self._grows_steadily(work):
            return Turn.GO_ON
        if driver.meter.room() < _PLENTY_OF_MEMORY or (self._was_refused and not driver.why_python):
            return Turn.GO_ON
        if not self._gains_by_going_backward(work):
            self._waits_for = 10 * work.stored
            return Turn.GO_ON
        is_slow = _is_slow_backward(self._problem, self._starts[0])
        shortcut = None if is_slow else self._shortcut(space, work, goes_backward=True)
        if shortcut is None:
            self._waits_for = NO_LIMIT
            return Turn.GO_ON
        turn = self._take(shortcut, driver)  # first, so that an error in the test is the shortcut's
        tester = _driver_for_claims(driver)
        driver.set_up(
            lambda: require_claims(self._problem, self._starts, space.heuristic, work.generated, tester)
        )
        return turn

    def _review_deepening(self, space: Space, driver: Driver) -> Turn:
        """IDA* may do work in proportion to the states that A* is known to have ahead of it.

        Where moves can be undone, those around the goals count too, for as long as they multiply.
        """
        allowed: float = _EXPANSIONS_FOR_A_STATE * self._stored
        perimeter = perimeter_in(space.heuristic)
        forecast = perimeter and perimeter.forecast
        if forecast and forecast.growth >= _MULTIPLYING and relies_on_undoing(self._problem):
            allowed += forecast.states
        expanded = driver.stats().expanded
        if expanded - self._expanded <= allowed:
            return Turn.GO_ON
        self._was_refused = bool(driver.why_python)
        # A* with a heuristic is hard to beat, so there IDA* gets no second try while memory lasts.
        self._waits_for = 2 * expanded if self._is_blind else NO_LIMIT
        return self._return_to_astar()

    def _review_last_resort(self, space: Space, driver: Driver) -> Turn:
        """A* cannot come back, so IDA* goes on until it is clearly getting nowhere."""
        perimeter, limits = perimeter_in(space.heuristic), driver.meter.limits
        forecast = perimeter and perimeter.forecast
        may_grow = perimeter and perimeter.growth and perimeter.growth.is_possible()
        has_limit = limits.time is not None or limits.expansions is not None
        patience = _PATIENCE * max(SMALL, driver.earlier.expanded, forecast.expanded if forecast else 0)
        if may_grow or has_limit or self.is_insisted_on or driver.work().expanded <= patience:
            return Turn.GO_ON
        return Turn.OUT_OF_MEMORY

    def _grows_steadily(self, work: Counters) -> bool:
        """A cube's states do. On a map, or in a space that is filling up, their growth is falling."""
        earlier = max((count for count in self._ratios if 10 * count <= work.expanded), default=None)
        if earlier is None:
            return False
        return self._ratios[work.expanded] >= max(_MULTIPLYING, _STEADY * self._ratios[earlier])

    def _gains_by_going_backward(self, work: Counters) -> bool:
        """Not if there are more goals than states so far. With none, A* will find out whether that is so."""
        goals = optional_hook(self._problem, "goals")
        if not (goals and self._can_go_backward):
            return False
        listed = goals()
        return isinstance(listed, Iterable) and 0 < sum(1 for _ in islice(listed, work.stored)) < work.stored

    def _shortcut(self, space: Space, work: Counters, goes_backward: bool) -> Attempt | None:
        """The one that suits the problem, if any does."""
        if work.stored >= _MULTIPLYING * max(work.expanded, 1) and self._suits_deepening(space):
            heuristic = zero if space.heuristic is None else self.attempt.heuristic
            if goes_backward and not perimeter_in(space.heuristic):
                heuristic = _with_a_perimeter(heuristic)
            return Attempt("ida", heuristic)
        return Attempt("bidirectional", zero) if goes_backward and space.heuristic is None else None

    def _suits_deepening(self, space: Space) -> bool:
        """A heuristic that drops too far may be there to make A* hasty, and would not do that for IDA*."""
        moves = list(sample_moves(space, _MOVES_TRIED))
        if not (may_be_admissible(space.heuristic) and _has_even_steps(space, moves)):
            return False
        if self._has_run_out or perimeter_in(space.heuristic):  # a perimeter's filters drop by chance
            return True
        return not any(
            drops_too_far(estimate(space, move.state), move.cost, estimate(space, move.child))
            for move in moves
        )

    def _take(self, shortcut: Attempt, driver: Driver) -> Turn:
        self._stored, self._expanded = driver.work().stored, driver.stats().expanded
        self._astar, self.attempt, self.adds_to_what_went_before = self.attempt, shortcut, True
        return Turn.MOVE_ON

    def _return_to_astar(self) -> Turn:
        self.attempt, self.adds_to_what_went_before = self._astar, False
        return Turn.MOVE_ON


def _driver_for_claims(search: Driver) -> Driver:
    """The test takes many times the work of the search so far, so it is compiled where that can be done."""
    limits, engine, seconds = search.meter.limits, "auto", _SECONDS_FOR_CLAIMS
    if search.why_python:
        engine, seconds = "python", _SECONDS_FOR_CLAIMS / 10
    elif search.engine == "compiled" and limits.time is None:
        engine = Auto.FROM_THE_START
    return Driver(engine, Limits(max(0, min(seconds, search.meter.time_left() / 2)), memory=limits.memory))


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
        all(_is_whole(Fraction(amount) * steps / Fraction(least)) for amount in amounts)
        for steps in range(1, _MOST_STEPS_IN_A_MOVE + 1)
    )


def _is_whole(number: Fraction) -> bool:
    return abs(number - round(number)) < 1e-9
