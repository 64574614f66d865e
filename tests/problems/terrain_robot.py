"""Cheapest route for a rover over a height map, where climbing costs extra energy."""

import math
import random
from dataclasses import dataclass, field, replace

import numpy as np

from statesearch import Problem

COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}


@dataclass(frozen=True)
class Point:
    x: int
    y: int


@dataclass
class Rover(Problem):
    heights: np.ndarray = field(repr=False)
    initial: Point
    goal: Point
    max_slope: float = 0.7

    def is_goal(self, p):
        return p == self.goal

    def successors(self, p):
        rows, cols = self.heights.shape
        for heading, (dx, dy) in COMPASS.items():
            q = replace(p, x=p.x + dx, y=p.y + dy)
            if 0 <= q.x < cols and 0 <= q.y < rows:
                run, rise = math.hypot(dx, dy), self.heights[q.y, q.x] - self.heights[p.y, p.x]
                if abs(rise) / run <= self.max_slope:
                    yield heading, q, math.sqrt(run**2 + rise**2) + 5.0 * max(0.0, rise)

    def heuristic(self, p):
        return math.dist((p.x, p.y), (self.goal.x, self.goal.y))


def small():
    return Rover(np.array([[0, 0.5, 2], [0.4, 3, 1], [0.6, 0.9, 1.2]]), Point(0, 0), Point(2, 2))


def large():
    rng, n = random.Random(3), 300
    heights = np.array([[rng.random() for _ in range(n)] for _ in range(n)])
    return Rover(heights, Point(0, 0), Point(n - 1, n - 1))
