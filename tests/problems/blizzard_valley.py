"""Cross a valley full of wrapping blizzards; the time is part of the state."""

import math
import random

from statesearch import Problem

STEPS = {"wait": (0, 0), "up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class BlizzardValley(Problem):
    def __init__(self, height, width, seed):
        rng = random.Random(seed)
        self.rows = ["".join(rng.choices("<>^v.", [4, 4, 4, 4, 5], k=width)) for _ in range(height)]
        self.h, self.w = height, width
        self.period = math.lcm(height, width)
        self.entrance, self.exit = (-1, 0), (height, width - 1)
        self.initial = (self.entrance, 0)

    def is_clear(self, r, c, t):
        if (r, c) in (self.entrance, self.exit):
            return True
        return (
            r in range(self.h)
            and c in range(self.w)
            and self.rows[r][(c - t) % self.w] != ">"
            and self.rows[r][(c + t) % self.w] != "<"
            and self.rows[(r - t) % self.h][c] != "v"
            and self.rows[(r + t) % self.h][c] != "^"
        )

    def is_goal(self, state):
        return state[0] == self.exit

    def successors(self, state):
        (r, c), t = state
        t = (t + 1) % self.period
        for name, (dr, dc) in STEPS.items():
            if self.is_clear(r + dr, c + dc, t):
                yield name, ((r + dr, c + dc), t), 1

    def heuristic(self, state):
        pos, _ = state
        return sum(abs(a - b) for a, b in zip(pos, self.exit))


def small():
    return BlizzardValley(6, 10, seed=24)


def large():
    return BlizzardValley(60, 200, seed=24)
