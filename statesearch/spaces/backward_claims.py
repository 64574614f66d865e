"""Tests `goals`, `predecessors` and `reversible` on states that a search can reach.

The test is itself a search, whose goal is a state at which one of them is false. So a long test is compiled.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import Budget, Order, Path, Space, Stop
from statesearch.engine.rounding import is_same_cost
from statesearch.engine.runs import Run
from statesearch.engine.sampling import moves_in
from statesearch.errors import FalseClaim, LimitReached
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic
from statesearch.spaces.backward import (
    BACKWARD_CLAIMS,
    goals_disagree,
    listed_goals,
    relies_on_undoing,
    way_back,
)
from statesearch.spaces.moves import first_unmatched, move_in_words, not_reversible

_FEW_MOVES, _SECONDS_FOR_A_FEW = 600, 0.25


@frozen(eq=False)
class _Claims:
    moves: Callable[[Any], Any]
    is_goal: Callable[[Any], object]
    moves_back: Callable[[Any], Any] | None
    goals: frozenset[Any] | None

    def successors(self, state: Any) -> Iterable[tuple[Any, Any, Cost]]:
        if not self.is_goal(state):
            yield from self.moves(state)

    def are_false_at(self, state: Any) -> bool:
        if self.is_listed_wrongly(state):
            return True
        for _, child, cost in list(self.successors(state)):
            if cost != math.inf and not self._leads_back(child, state, cost):
                return True
        return False

    def is_listed_wrongly(self, state: Any) -> bool:
        return self.goals is not None and bool(self.is_goal(state)) != (state in self.goals)

    def _leads_back(self, child: Any, state: Any, cost: Cost) -> bool:
        if self.moves_back is None:
            return True
        for _, previous, cost_back in self.moves_back(child):
            if previous == state and is_same_cost(cost_back, cost):
                return True
        return False


def require_claims_near(problem: AnyProblem, states: Sequence[Any], assumptions: Sequence[str]) -> None:
    """If they are among the assumptions, test them at these states and a few moves on.

    Slow hooks get a shorter test.
    """
    if not BACKWARD_CLAIMS.isdisjoint(assumptions):
        require_claims(problem, states, None, _FEW_MOVES, Driver("python", Meter(Limits(_SECONDS_FOR_A_FEW))))


def require_claims(
    problem: AnyProblem, starts: Sequence[Any], heuristic: Heuristic | None, moves: int, driver: Driver
) -> None:
    """Raise `FalseClaim` if one is false on the first so many moves that A* meets.

    The test ends sooner at the driver's limits, or if it was to be compiled and cannot be.
    """
    goals = frozenset(listed_goals(problem, "")) if optional_hook(problem, "goals") else None
    claims = _Claims(problem.successors, problem.is_goal, way_back(problem), goals)
    space = Space(claims, starts, claims.successors, claims.are_false_at, heuristic)

    with suppress(LimitReached):
        false_at = driver.complete(lambda: _ClaimsTest(space, moves, driver)).false_at
        if false_at:
            raise FalseClaim(_in_words(problem, claims, false_at.states[-1]))


class _ClaimsTest(Run):
    false_at: Path | None = None

    def __init__(self, space: Space, moves: int, driver: Driver) -> None:
        self._starts, self._moves, self._driver = len(space.starts), moves, driver
        (self._loop,) = driver.best_first(Order(), space)

    def advance(self, budget: Budget) -> Stop:
        loop = self._loop
        stop = loop.advance(budget.pausing_after(max(self._starts - loop.expanded, 1 + loop.expanded // 4)))
        if stop is Stop.GOAL:
            self.false_at = loop.solution()
        has_enough = loop.counters().generated >= self._moves or self._driver.why_python
        return Stop.EMPTY if stop is Stop.PAUSED and has_enough and loop.expanded >= self._starts else stop


def _in_words(problem: AnyProblem, claims: _Claims, state: Any) -> str:
    if claims.is_listed_wrongly(state):
        return goals_disagree(problem, state)
    assert claims.moves_back
    ahead, behind = Space(problem, [], claims.moves), Space(problem, [], claims.moves_back, backward=True)
    move = first_unmatched(moves_in(ahead)(state), moves_in(behind))
    assert move
    if relies_on_undoing(problem):
        return not_reversible(problem, move)
    return f"predecessors lacks {move_in_words(problem, move)} at cost {move.cost}"
