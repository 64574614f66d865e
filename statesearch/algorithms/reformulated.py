"""An algorithm that a problem offers: A* over another problem with the same cheapest cost."""

from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome, forward
from statesearch.algorithms.best_first import BestFirst
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Path, Space
from statesearch.hooks import is_proven
from statesearch.problem import Heuristic, zero
from statesearch.result import Event

_A_STAR = BestFirst()


@frozen
class Reformulated(Algorithm):
    """`rewrite(heuristic)` gives the other problem, which has two more methods.

    `original(state)` is the state that one of its own stands for, and `restore(states)` turns a path
    into the first problem's `(states, actions, cost)`.
    """

    name: str
    rewrite: Callable[[Heuristic], Any]

    def assumptions(self, problem: Any) -> list[str]:
        if is_proven(problem, "named_algorithms") and self in problem.named_algorithms().values():
            return []
        return [f"{self.name} searches a problem with the same least cost"]

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        other = self.rewrite(space.heuristic or zero)

        def translated(event: Event) -> Event:
            parent = None if event.parent is None else other.original(event.parent)
            return evolve(event, state=other.original(event.state), parent=parent)

        with driver.engines.relaying(translated):
            outcome = yield from _A_STAR.search(forward(other, other.heuristic), driver)
        path = outcome.path and Path(*other.restore(outcome.path.states))
        closest = other.restore(outcome.closest)[0] if outcome.closest else []
        return Outcome(path, outcome.factor, outcome.lower_bound, closest)

    def __str__(self) -> str:
        return self.name
