"""AoC 2024/16 with complex numbers."""

import random
from statesearch import Problem


class Reindeer(Problem):
    def __init__(self, text):
        cells = {complex(x, y): c for y, row in enumerate(text.splitlines()) for x, c in enumerate(row)}
        self.open = {z for z, c in cells.items() if c != "#"}
        (start,) = (z for z, c in cells.items() if c == "S")
        (self.end,) = (z for z, c in cells.items() if c == "E")
        self.initial = (start, 1 + 0j)

    def is_goal(self, state):
        return state[0] == self.end

    def successors(self, state):
        z, d = state
        if z + d in self.open:
            yield "forward", (z + d, d), 1
        yield "left", (z, d * -1j), 1000
        yield "right", (z, d * 1j), 1000

    def heuristic(self, state):
        gap = self.end - state[0]
        return abs(gap.real) + abs(gap.imag)


def maze(n, seed):
    rng = random.Random(seed)
    rows = [
        ["#" if x in (0, n - 1) or y in (0, n - 1) or rng.random() < 0.25 else "." for x in range(n)]
        for y in range(n)
    ]
    for i in range(1, 4):
        for j in range(1, 4):
            rows[n - 1 - i][j] = rows[i][n - 1 - j] = "."
    rows[n - 2][1], rows[1][n - 2] = "S", "E"
    return "\n".join(map("".join, rows))


def small():
    return Reindeer(maze(21, 1))


def large():
    return Reindeer(maze(301, 3))
