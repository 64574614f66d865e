"""Estimates from a table, or from where the nodes lie."""

import math
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from puzzles.graph.network import Graph
from puzzles.graph.places import Places
from statesearch import InputError


@frozen(eq=False)
class StraightLine:
    places: Places
    goals: tuple[int, ...]
    consistent = True

    def __call__(self, node: int) -> float:
        points, nearest = self.places.points, math.inf
        for goal in self.goals:
            x, y, z = (
                points[3 * node] - points[3 * goal],
                points[3 * node + 1] - points[3 * goal + 1],
                points[3 * node + 2] - points[3 * goal + 2],
            )
            nearest = min(nearest, x * x + y * y + z * z)
        return self.places.scale * math.sqrt(nearest) if self.goals else 0.0


@frozen(eq=False)
class RoundedDown:
    """Keeps whole and exact weights apart from floats. With whole weights it loses nothing."""

    line: StraightLine

    def __call__(self, node: int) -> int:
        return int(self.line(node))


def estimate_table(graph: Graph, estimates: Mapping[Any, Any]) -> tuple[Any, ...]:
    """A node that is left out is estimated at zero."""
    if callable(estimates):
        raise InputError(
            "estimates is a dict by node; give a function of one node to solve, as heuristic=..."
        )
    table = [0] * len(graph.names)
    for name, estimate in estimates.items():
        table[graph.number(name)] = estimate
    return tuple(table)
