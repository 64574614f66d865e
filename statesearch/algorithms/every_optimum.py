"""Every optimal solution, and their number."""

import graphlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from statesearch.engine.contract import checked_moves, is_noise
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import CLOSED, NOISE, Order, Path, Space, Stop
from statesearch.errors import LimitReached
from statesearch.problem import Cost


class OptimalSolutions:
    """Iterate for the solutions, each a path that repeats no state and ends at the first goal it meets.

    `cost` is None if there are none. Two moves between the same states make two solutions.
    """

    def __init__(self, start: Any, cost: Cost, steps: dict[Any, list[tuple[Any, Any]]], engine: str) -> None:
        self.cost, self.engine = cost, engine
        self._start, self._steps = start, steps  # the moves that stay on an optimal path; a goal has none

    def __iter__(self) -> Iterator[Path]:
        if self.cost is None:
            return
        trail: dict[Any, Any] = {}  # each state on the path, and the action that led to it
        waiting: list[tuple[Any, ...]] = [(None, self._start, 0)]
        while waiting:
            action, state, depth = waiting.pop()
            while len(trail) > depth:
                trail.popitem()
            if state not in trail:
                trail[state] = action
                waiting += [(*step, depth + 1) for step in reversed(self._steps[state])]
                if not self._steps[state]:
                    yield Path(list(trail), list(trail.values())[1:], self.cost)

    @cached_property
    def count(self) -> int:
        """Counted without listing them, unless moves of cost zero form a cycle."""
        numbers = {state: number for number, state in enumerate(self._steps)}
        after = {
            numbers[state]: [numbers[child] for _, child in steps] for state, steps in self._steps.items()
        }
        ways: dict[int, int] = {}
        try:
            for node in graphlib.TopologicalSorter(after).static_order():
                ways[node] = sum(ways[child] for child in after[node]) or 1
        except graphlib.CycleError:
            return sum(1 for _ in self)
        return ways[numbers[self._start]] if ways else 0


def search_all(space: Space, driver: Driver) -> Slices[OptimalSolutions]:
    """A* goes on to the last state with f at the optimum. By then every state that matters has its true g."""
    (loop,) = driver.best_first(Order(), space)
    best = None
    while (stop := (yield from driver.drive(loop))) is Stop.GOAL:
        if best is None:
            best = loop.solution().cost
            loop.restrict(ceiling=best * (1 + NOISE) if isinstance(best, float) else best)
    if stop is Stop.LIMIT:
        raise LimitReached(str(driver.limit))
    states, costs, status = loop.reached() if best is not None else ([], [], [])
    g = {state: cost for state, cost, mark in zip(states, costs, status, strict=True) if mark == CLOSED}

    def tight(cost: Cost, least: Cost) -> bool:
        return bool(cost <= least or is_noise(least, cost))

    assert space.is_goal
    steps: dict[Any, list[tuple[Any, Any]]] = {}
    parents: dict[Any, list[Any]] = {}
    useful = []
    for state, cost in g.items():
        driver.meter.check()
        goal = space.is_goal(state)
        moves = [] if goal else checked_moves(space, state)
        steps[state] = [
            (action, child)
            for action, child, step in moves
            if child in g and step != float("inf") and tight(cost + step, g[child])
        ]
        for _, child in steps[state]:
            parents.setdefault(child, []).append(state)
        if goal and tight(cost, best):
            useful.append(state)
    reaches_goal = set(useful)
    for state in useful:
        fresh = set(parents.get(state, ())) - reaches_goal
        reaches_goal |= fresh
        useful += fresh
    kept = {state: [step for step in steps[state] if step[1] in reaches_goal] for state in useful}
    return OptimalSolutions(space.starts[0], best, kept, driver.engines.name)
