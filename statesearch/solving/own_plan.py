"""The plan for a user's own problem, when no algorithm is named. Each of its steps is optimal.

It starts as A*. Where the states multiply and the costs go up in even steps, it moves on to IDA*: early if a
perimeter can guide that, and otherwise when memory runs out. Where they grow more slowly it stays with A*, or
goes back to it; and with no heuristic it then searches from both ends.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from statesearch.algorithms.backward import backward, can_go_backward, require_way_back
from statesearch.algorithms.claims import sample_moves
from statesearch.engine.contract import estimate
from statesearch.engine.limits import Limits
from statesearch.engine.loops import Counters, Space
from statesearch.heuristics.perimeter import Perimeter, PerimeterEstimate, perimeter_in
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.heuristics.spelling import Maximum
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, zero
from statesearch.solving.plans import Attempt, Plan, Turn, next_checkpoint

SMALL = 100_000  # states that A* may store before another algorithm is thought of
SMALL_WITH_A_HEURISTIC = 1_000_000
_STORED_FOR_AN_EXPANSION = 1.5  # at least, if the states multiply
_STEEP = 2  # with less growth from one cost to the next, storing the states is quicker while they fit
_FRAME_SECONDS, _LATER_IN_A_FRAME = 0.1, 20  # a change would overrun so short a limit, and so waits longer
_MOST_STEPS_IN_A_MOVE = 24  # IDA* takes an iteration for each
_MOVES_TRIED = 400
_PATIENCE = 50  # once no perimeter can grow, IDA* gets so many times the expansions of all that went before


class OwnPlan(Plan):
    def __init__(self, problem: AnyProblem, heuristic: HeuristicSpec, starts: Sequence[Any]) -> None:
        super().__init__([Attempt("astar", heuristic)])
        self._problem, self._starts = problem, starts
        self._has_even_steps: bool | None = None
        self._first, self._can_go_backward = self.attempt, can_go_backward(problem)
        self._has_deepened = self._has_run_out = self._was_blind = False

    def next_review(self, expanded: int, limits: Limits) -> int | None:
        may_move_on = self.attempt.algorithm == "ida" or self._can_go_backward
        return next_checkpoint(expanded) if may_move_on else None

    def review(self, space: Space, work: Counters, earlier: int, limits: Limits) -> Turn:
        if self.attempt.algorithm == "ida":
            return self._review_deepening(space, work, earlier, limits)
        is_blind = space.heuristic is None or isinstance(space.heuristic, PerimeterEstimate)
        small = SMALL if is_blind else SMALL_WITH_A_HEURISTIC
        if limits.time is not None and limits.time < _FRAME_SECONDS:
            small *= _LATER_IN_A_FRAME
        if work.stored < small or not self._gains_by_going_backward(work):
            return Turn.GO_ON
        if not self._has_deepened and self._suits_deepening(space, work):
            return self._deepen(work, space)
        if space.heuristic is None and self.attempt.algorithm == "astar":
            return self._search_from_both_ends()
        return Turn.GO_ON

    def without_memory(self, space: Space, work: Counters) -> Turn:
        self._has_run_out = True
        if self.attempt.algorithm != "ida" and self._suits_deepening(space, work):
            return self._deepen(work, space)
        return Turn.OUT_OF_MEMORY

    def _review_deepening(self, space: Space, work: Counters, earlier: int, limits: Limits) -> Turn:
        """While there is memory, IDA* keeps the job only where the states multiply too fast to be stored."""
        perimeter = perimeter_in(space.heuristic)
        forecast = perimeter and perimeter.forecast
        may_grow = perimeter and perimeter.growth and perimeter.growth.is_possible()
        patience = _PATIENCE * max(SMALL, earlier, forecast.expanded if forecast else 0)
        is_stuck = not may_grow and work.expanded > patience
        if self._has_run_out:
            has_limit = limits.time is not None or limits.expansions is not None
            return Turn.OUT_OF_MEMORY if is_stuck and not (has_limit or self.is_insisted_on) else Turn.GO_ON
        if not is_stuck and not (forecast and forecast.growth < _STEEP):
            return Turn.GO_ON
        if self._was_blind:
            return self._search_from_both_ends()
        self.attempt, self.adds_to_what_went_before = self._first, False
        return Turn.MOVE_ON

    def _gains_by_going_backward(self, work: Counters) -> bool:
        """Not if there are more goals than states so far. With none, A* will find out whether that is so."""
        goals = optional_hook(self._problem, "goals")
        if not (goals and self._can_go_backward):
            return False
        listed = goals()
        return not isinstance(listed, Iterable) or 0 < len(list(islice(listed, work.stored))) < work.stored

    def _search_from_both_ends(self) -> Turn:
        require_way_back(backward(self._problem, "bidirectional search"), self._starts)
        self.attempt, self.adds_to_what_went_before = Attempt("bidirectional", zero), True
        return Turn.MOVE_ON

    def _deepen(self, work: Counters, space: Space) -> Turn:
        self._has_deepened, self._was_blind = True, space.heuristic is None
        heuristic = zero if self._was_blind else self._first.heuristic
        if self._gains_by_going_backward(work) and not perimeter_in(space.heuristic):
            heuristic = _with_a_perimeter(heuristic)
        self.attempt, self.adds_to_what_went_before = Attempt("ida", heuristic), True
        return Turn.MOVE_ON

    def _suits_deepening(self, space: Space, work: Counters) -> bool:
        """A heuristic that overestimates is there to make A* hasty, and would not do the same for IDA*."""
        multiplies = work.stored >= _STORED_FOR_AN_EXPANSION * max(work.expanded, 1)
        if not (multiplies and may_be_admissible(space.heuristic)):
            return False
        if self._has_even_steps is None:
            self._has_even_steps = _has_even_steps(space)
        return self._has_even_steps


def _with_a_perimeter(heuristic: HeuristicSpec) -> HeuristicSpec:
    if heuristic in (None, "default"):
        return Perimeter()
    return Perimeter(alone=True) if heuristic is zero else Maximum(heuristic, Perimeter(alone=True))


def _has_even_steps(space: Space) -> bool:
    """Whether the costs and the estimates in a sample are all multiples of one step that is not tiny."""
    moves = list(sample_moves(space, _MOVES_TRIED))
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
