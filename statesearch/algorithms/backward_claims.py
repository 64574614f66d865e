"""Tests `goals`, `predecessors` and `reversible` on states that a search can reach.

The test is itself a search, whose goal is a state at which one of them is false. So a long test is compiled.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from attrs import frozen

from statesearch.algorithms.backward import (
    backward_assumptions,
    goals_disagree,
    listed_goals,
    relies_on_undoing,
    way_back,
)
from statesearch.algorithms.claims import (
    first_unmatched,
    is_same_cost,
    move_in_words,
    moves_in,
    not_reversible,
)
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.limits import Limits
from statesearch.engine.loops import Order, Space, Stop
from statesearch.errors import FalseClaim, LimitReached
from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic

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


def require_claims_near(problem: AnyProblem, states: Sequence[Any], assumptions: list[str]) -> None:
    """If they are among the assumptions, test them at these states and a few moves on.

    Slow hooks get a shorter test.
    """
    if assumptions and set(assumptions) & set(backward_assumptions(problem)):
        require_claims(problem, states, None, _FEW_MOVES, Driver("python", Limits(_SECONDS_FOR_A_FEW)))


def require_claims(
    problem: AnyProblem, starts: Sequence[Any], heuristic: Heuristic | None, moves: int, driver: Driver
) -> None:
    """Raise `FalseClaim` if one is false on the first so many moves that A* meets.

    The test ends sooner at the driver's limits, or if it was to be compiled and cannot be.
    """
    goals = frozenset(listed_goals(problem, "")) if optional_hook(problem, "goals") else None
    claims = _Claims(problem.successors, problem.is_goal, way_back(problem), goals)
    space = Space(claims, starts, claims.successors, claims.are_false_at, heuristic)

    def search() -> Slices[None]:
        (loop,) = driver.best_first(Order(), space)
        stop = yield from driver.drive(loop, Standing(), len(starts))
        while stop is Stop.PAUSED and loop.counters().generated < moves and not driver.why_python:
            stop = yield from driver.drive(loop, Standing(), 1 + loop.expanded // 4)
        if stop is Stop.GOAL:
            raise FalseClaim(_in_words(problem, claims, loop.solution().states[-1]))

    with suppress(LimitReached):
        driver.complete(search)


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
