"""A whole state space as an explicit graph, so that it can be searched backwards without `predecessors`."""

import math
from collections.abc import Iterable
from typing import Any

from attrs import frozen

from statesearch.engine.contract import checked_moves
from statesearch.engine.limits import Meter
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

    def backward_from(self, goals: Iterable[int]) -> Space:
        """The states' numbers, with every edge turned round."""
        into: list[list[Edge]] = [[] for _ in self.states]
        for number, edges in enumerate(self.edges):
            for action, child, cost in edges:
                into[child].append((action, number, cost))
        return Space(self, list(goals), into.__getitem__)


class Explorer:
    """Lists states breadth first. After a limit has stopped it, `explore` goes on where it was."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._numbers = {state: number for number, state in enumerate(dict.fromkeys(space.starts))}
        self.graph = StateGraph(list(self._numbers), [])

    def explore(self, meter: Meter, most: float = math.inf, expansions: float = math.inf) -> StateGraph:
        """Stops once more than `most` states are known, or after so many expansions."""
        graph, numbers, before = self.graph, self._numbers, len(self.graph.edges)
        while not graph.complete and len(numbers) <= most and len(graph.edges) < expansions:
            meter.check_expansions(len(graph.edges) - before + 1)
            edges = []
            for action, child, cost in checked_moves(self._space, graph.states[len(graph.edges)]):
                if cost != math.inf:
                    number = numbers.setdefault(child, len(numbers))
                    if number == len(graph.states):
                        graph.states.append(child)
                    edges.append((action, number, cost))
            graph.edges.append(edges)
        return graph


def explore(space: Space, meter: Meter, most: float = math.inf, expansions: float = math.inf) -> StateGraph:
    return Explorer(space).explore(meter, most, expansions)
