"""The plan for a user's own problem, when no algorithm is named. Each of its steps is optimal.

It starts as A*. Where the states multiply and the costs go up in even steps, it moves on to IDA*: early if a
perimeter can guide that, and otherwise when memory runs out. With no heuristic and slower growth, it searches
from both ends.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from statesearch.algorithms.backward import backward, can_go_backward, require_way_back
from statesearch.algorithms.claims import sample_moves
from statesearch.engine.contract import estimate
from statesearch.engine.limits import Limits
from statesearch.engine.loops import Counters, Space
from statesearch.heuristics.perimeter import Perimeter, is_only_a_perimeter, perimeter_in
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.heuristics.spelling import Maximum
from statesearch.problem import AnyProblem, zero
from statesearch.solving.plans import Attempt, Plan, Turn, next_checkpoint

SMALL = 100_000  # states that A* may store before another algorithm is thought of
SMALL_WITH_A_HEURISTIC = 1_000_000
_STORED_FOR_AN_EXPANSION = 1.5  # at least, if the states multiply
_MOST_STEPS_IN_A_MOVE = 24  # IDA* takes an iteration for each
_MOVES_TRIED = 400
_PATIENCE = 50  # once no perimeter can grow, IDA* gets so many times the expansions of all that went before


class OwnPlan(Plan):
    adds_to_what_went_before = True

    def __init__(self, problem: AnyProblem, heuristic: HeuristicSpec, starts: Sequence[Any]) -> None:
        super().__init__([Attempt("astar", heuristic)])
        self._problem, self._starts = problem, starts
        self._has_even_steps: bool | None = None
        self._has_deepened = self._has_run_out = False

    def next_review(self, expanded: int, limits: Limits) -> int | None:
        return next_checkpoint(expanded)

    def review(self, space: Space, work: Counters, earlier: int, limits: Limits) -> Turn:
        if self.attempt.algorithm == "ida":
            return self._review_deepening(space, work, earlier, limits)
        is_blind = space.heuristic is None or is_only_a_perimeter(space.heuristic)
        if work.stored < (SMALL if is_blind else SMALL_WITH_A_HEURISTIC) or not can_go_backward(
            self._problem
        ):
            return Turn.GO_ON
        if not self._has_deepened and self._suits_deepening(space, work):
            return self._deepen(space)
        if space.heuristic is None and self.attempt.algorithm == "astar":
            require_way_back(backward(self._problem, ""), self._starts)
            self.attempt = Attempt("bidirectional", zero)
            return Turn.MOVE_ON
        return Turn.GO_ON

    def without_memory(self, space: Space, work: Counters) -> Turn:
        self._has_run_out = True
        if self.attempt.algorithm != "ida" and self._suits_deepening(space, work):
            return self._deepen(space)
        return Turn.OUT_OF_MEMORY

    def _review_deepening(self, space: Space, work: Counters, earlier: int, limits: Limits) -> Turn:
        """IDA* that gets nowhere gives way to A*, unless that has had all the memory already."""
        perimeter = perimeter_in(space.heuristic)
        if perimeter and perimeter.growth and perimeter.growth.is_possible():
            return Turn.GO_ON
        if work.expanded <= _PATIENCE * max(SMALL, earlier, perimeter.expanded if perimeter else 0):
            return Turn.GO_ON
        if not self._has_run_out:
            self.attempt = Attempt("astar", self.attempt.heuristic)
            return Turn.MOVE_ON
        has_limit = limits.time is not None or limits.expansions is not None
        return Turn.GO_ON if has_limit or self.is_insisted_on else Turn.OUT_OF_MEMORY

    def _deepen(self, space: Space) -> Turn:
        heuristic, self._has_deepened = self.attempt.heuristic, True
        if can_go_backward(self._problem) and not perimeter_in(space.heuristic):
            if heuristic in (None, "default"):
                heuristic = Perimeter()
            else:
                heuristic = (
                    Maximum(heuristic, Perimeter(alone=True)) if space.heuristic else Perimeter(alone=True)
                )
        self.attempt = Attempt("ida", heuristic)
        return Turn.MOVE_ON

    def _suits_deepening(self, space: Space, work: Counters) -> bool:
        """A heuristic that overestimates is there to make A* hasty, and would not do the same for IDA*."""
        if work.stored < _STORED_FOR_AN_EXPANSION * max(work.expanded, 1) or not may_be_admissible(
            space.heuristic
        ):
            return False
        if self._has_even_steps is None:
            self._has_even_steps = _has_even_steps(space)
        return self._has_even_steps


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
