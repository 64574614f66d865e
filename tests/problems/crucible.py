"""Push a crucible across a city with the least heat loss and limited straight runs."""

import random
from collections import namedtuple

from statesearch import Problem

State = namedtuple("State", "row col dr dc run")


class Crucible(Problem):
    initial = State(0, 0, 0, 0, 0)

    def __init__(self, text, min_run=1, max_run=3):
        self.grid = [[int(ch) for ch in line] for line in text.splitlines()]
        self.end = (len(self.grid) - 1, len(self.grid[0]) - 1)
        self.min_run, self.max_run = min_run, max_run

    def is_goal(self, s):
        return (s.row, s.col) == self.end and s.run >= self.min_run

    def successors(self, s):
        for arrow, (dr, dc) in zip(">v<^", [(0, 1), (1, 0), (0, -1), (-1, 0)]):
            if (dr, dc) == (-s.dr, -s.dc):
                continue  # no reversing
            straight = (dr, dc) == (s.dr, s.dc)
            if straight and s.run == self.max_run:
                continue
            if not straight and 0 < s.run < self.min_run:
                continue
            r, c = s.row + dr, s.col + dc
            if 0 <= r < len(self.grid) and 0 <= c < len(self.grid[0]):
                yield arrow, State(r, c, dr, dc, s.run + 1 if straight else 1), self.grid[r][c]

    def heuristic(self, s):
        return self.end[0] - s.row + self.end[1] - s.col


def make_input(n, seed):
    rng = random.Random(seed)
    return "\n".join("".join(rng.choices("123456789", k=n)) for _ in range(n))


def small():
    return Crucible(make_input(10, 17))


def large():
    return Crucible(make_input(100, 17), min_run=4, max_run=10)
