"""A whole state space as an explicit graph, so that it can be searched backwards without `predecessors`."""

import math
from collections.abc import Iterable
from typing import Any

from attrs import frozen

from statesearch.algorithms.sweep import Distances, sweep
from statesearch.engine.contract import checked_moves
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import Space
from statesearch.problem import Cost

Edge = tuple[Any, int, Cost]  # action, the number of the state at the other end, cost


@frozen
class StateGraph:
    """States are numbered in breadth-first order. Those beyond `len(edges)` were not expanded."""

    states: list[Any]
    edges: list[list[Edge]]

    @property
    def complete(self) -> bool:
        return len(self.edges) == len(self.states)

    def distances_to(self, goals: Iterable[int], limits: Limits) -> Distances:
        """Each state's number, mapped to its cost to the nearest goal. Paths run from the goal."""
        into: list[list[Edge]] = [[] for _ in self.states]
        for number, edges in enumerate(self.edges):
            for action, child, cost in edges:
                into[child].append((action, number, cost))
        return sweep(Space(self, list(goals), into.__getitem__), Driver("python", limits))


def explore(space: Space, meter: Meter, most: float = math.inf, expansions: float = math.inf) -> StateGraph:
    """Stops once more than `most` states are known, or after so many expansions."""
    numbers = {state: number for number, state in enumerate(dict.fromkeys(space.starts))}
    graph = StateGraph(list(numbers), [])
    for state in graph.states:
        if len(numbers) > most or len(graph.edges) >= expansions:
            break
        meter.check_expansions(len(graph.edges) + 1)
        edges = []
        for action, child, cost in checked_moves(space, state):
            if cost != math.inf:
                number = numbers.setdefault(child, len(numbers))
                if number == len(graph.states):
                    graph.states.append(child)
                edges.append((action, number, cost))
        graph.edges.append(edges)
    return graph
