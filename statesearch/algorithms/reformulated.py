"""An algorithm that a problem offers: A* over another problem with the same cheapest cost."""

from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm, Outcome, forward
from statesearch.algorithms.best_first import lower_bound, search_in_order
from statesearch.algorithms.playing import confirmed
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import Order, Path, Space, Stop
from statesearch.errors import InputError
from statesearch.hooks import is_proven
from statesearch.problem import Heuristic, zero
from statesearch.result import Event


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

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        if list(space.starts) != [space.problem.initial]:
            raise InputError(f"{self.name} searches only from the problem's own start; use astar with starts")
        other = driver.set_up(lambda: self.rewrite(space.heuristic or zero))  # it may build a table
        if other is None:
            return (yield from search_in_order(Order(), 1, space, driver))

        def translated(event: Event) -> Event:
            parent = None if event.parent is None else other.original(event.parent)
            return evolve(event, state=other.original(event.state), parent=parent)

        theirs, order = forward(other, other.heuristic), Order()
        (loop,) = driver.best_first(order, theirs, translate=translated)
        standing = Standing(
            lambda: lower_bound(order, theirs, loop), lambda: other.restore(loop.closest())[0]
        )
        if (yield from driver.drive(loop, standing)) is Stop.GOAL:
            path = Path(*other.restore(loop.solution().states))
            return Outcome(confirmed(space, path) if self.assumptions(space.problem) else path, 1)
        return Outcome(closest=standing.closest())

    def __str__(self) -> str:
        return self.name
