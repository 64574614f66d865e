"""An algorithm that a problem offers: A* over another problem with the same cheapest cost."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirstRun
from statesearch.edits import Edit, Outdated
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Path, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError
from statesearch.hooks import is_proven
from statesearch.problem import Cost, Heuristic, zero
from statesearch.result import Event
from statesearch.spaces.model import forward
from statesearch.spaces.playing import confirmed
from statesearch.spaces.touched import Touched

_A_STAR = Order()


@frozen
class Reformulated(Algorithm):
    """`rewrite(heuristic)` gives the other problem, which has two more methods.

    `original(state)` is the state that one of its own stands for, and `restore(states)` turns a path
    into the first problem's `(states, actions, cost)`. Where `rewrite` gives None, this is plain A*.
    If it `has_keyed_states`, each is a pair, and of those with the same first part only the cheapest is kept.

    If no edit reaches the other problem's data, it may have `least_cost_through(state)`: a lower bound on
    any solution through that state of the first problem, after any edit. A `Search` then outlives edits.
    """

    name: str
    rewrite: Callable[[Heuristic], Any]
    searches_forward = False

    def merges_symmetric_states(self, problem: Any) -> bool:
        return False

    def assumptions(self, problem: Any) -> list[str]:
        if is_proven(problem, "named_algorithms") and self in problem.named_algorithms().values():
            return []
        return [f"{self.name} searches a problem with the same least cost"]

    def start_run(self, space: Space, driver: Driver) -> Run:
        if list(space.starts) != [space.problem.initial] or space.start_costs:
            raise InputError(f"{self.name} searches only from the problem's own start; use astar with starts")
        other = driver.meter.set_up(lambda: self.rewrite(space.heuristic or zero))  # it may build a table
        if other is None:
            return BestFirstRun(_A_STAR, 1, space, driver)
        return _ReformulatedRun(other, space, not self.assumptions(space.problem), driver)

    def __str__(self) -> str:
        return self.name


class _ReformulatedRun(BestFirstRun):
    _least_new: Cost = math.inf  # no solution that takes a move which an edit has added costs less

    def __init__(self, other: Any, original: Space, is_proven: bool, driver: Driver) -> None:
        space = forward(other, other.heuristic)
        space.is_keyed = getattr(other, "has_keyed_states", False)
        super().__init__(_A_STAR, 1, space, driver, translate=partial(_restored, other))
        self._other, self._original, self._is_proven = other, original, is_proven

    def advance(self, budget: Budget) -> Stop:
        stop = self.loop.advance(budget)
        if stop is Stop.GOAL:
            path = Path(*self._other.restore(self.loop.states_to_goal()))
            if path.cost > self._least_new:
                raise Outdated
            path = (self.touched and self.touched.replayed(path.states, path.cost)) or path
            self.outcome = Outcome(path if self._is_proven else confirmed(self._original, path), 1)
        elif stop is Stop.EMPTY:
            if self._least_new < math.inf:
                raise Outdated
            self.outcome = Outcome(closest=self.closest())
        return stop

    def outlives(self, edit: Edit) -> bool:
        through = getattr(self._other, "least_cost_through", None)
        if through is None:
            return False
        self._least_new = min([self._least_new, *map(through, edit.gained)])
        self.touched = self.touched or Touched(self._original)
        self.touched.states |= edit.touched
        return bool(self._least_new >= super().lower_bound())

    def lower_bound(self) -> Cost:
        return min(super().lower_bound(), self._least_new)

    def closest(self) -> Sequence[Any]:
        states: list[Any] = self._other.restore(self.loop.closest())[0]
        return self.touched.walkable(states) if self.touched else states


def _restored(other: Any, event: Event) -> Event:
    parent = None if event.parent is None else other.original(event.parent)
    return evolve(event, state=other.original(event.state), parent=parent)
