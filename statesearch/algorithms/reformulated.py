"""An algorithm that a problem offers: A* over another problem with the same cheapest cost."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirstRun
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Path, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError
from statesearch.hooks import is_proven
from statesearch.problem import Heuristic, zero
from statesearch.result import Event
from statesearch.spaces.model import forward
from statesearch.spaces.playing import confirmed

_A_STAR = Order()


@frozen
class Reformulated(Algorithm):
    """`rewrite(heuristic)` gives the other problem, which has two more methods.

    `original(state)` is the state that one of its own stands for, and `restore(states)` turns a path
    into the first problem's `(states, actions, cost)`. Where `rewrite` gives None, this is plain A*.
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
        if list(space.starts) != [space.problem.initial]:
            raise InputError(f"{self.name} searches only from the problem's own start; use astar with starts")
        other = driver.meter.set_up(lambda: self.rewrite(space.heuristic or zero))  # it may build a table
        if other is None:
            return BestFirstRun(_A_STAR, 1, space, driver)
        return _ReformulatedRun(other, space if self.assumptions(space.problem) else None, driver)

    def __str__(self) -> str:
        return self.name


class _ReformulatedRun(BestFirstRun):
    def __init__(self, other: Any, to_confirm_in: Space | None, driver: Driver) -> None:
        super().__init__(
            _A_STAR, 1, forward(other, other.heuristic), driver, translate=partial(_restored, other)
        )
        self._other, self._to_confirm_in = other, to_confirm_in

    def advance(self, budget: Budget) -> Stop:
        stop = self.loop.advance(budget)
        if stop is Stop.GOAL:
            path = Path(*self._other.restore(self.loop.solution().states))
            self.outcome = Outcome(confirmed(self._to_confirm_in, path) if self._to_confirm_in else path, 1)
        elif stop is Stop.EMPTY:
            self.outcome = Outcome(closest=self.closest())
        return stop

    def closest(self) -> Sequence[Any]:
        states: list[Any] = self._other.restore(self.loop.closest())[0]
        return states


def _restored(other: Any, event: Event) -> Event:
    parent = None if event.parent is None else other.original(event.parent)
    return evolve(event, state=other.original(event.state), parent=parent)
