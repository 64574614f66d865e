"""Collect every key in a maze where door 'A' opens only with key 'a'."""

import random
import string

from statesearch import Problem


class Vault(Problem):
    def __init__(self, maze):
        self.maze = maze
        self.all_keys = {ch for row in maze for ch in row if ch.islower()}
        for y, row in enumerate(maze):
            if "@" in row:
                self.initial = (row.index("@"), y, frozenset())

    def is_goal(self, state):
        return state[2] == self.all_keys

    def successors(self, state):
        x, y, keys = state
        for step, nx, ny in (("N", x, y - 1), ("S", x, y + 1), ("W", x - 1, y), ("E", x + 1, y)):
            tile = self.maze[ny][nx]
            if tile == "#" or (tile.isupper() and tile.lower() not in keys):
                continue
            if tile.islower():
                yield step, (nx, ny, keys | {tile}), 1
            else:
                yield step, (nx, ny, keys), 1


def small():
    return Vault(
        [
            "#############",
            "#c.B..@..#.b#",
            "#.###.##.#A##",
            "#.#a..#.....#",
            "#############",
        ]
    )


def large():
    rng = random.Random(2)
    size, keys = 45, string.ascii_lowercase[:9]
    cells = ["#" if rng.random() < 0.25 else "." for _ in range(size * size)]
    items = "@" + keys + keys.upper()
    for item, where in zip(items, rng.sample(range(len(cells)), len(items))):
        cells[where] = item
    rows = ["#" + "".join(cells[i : i + size]) + "#" for i in range(0, len(cells), size)]
    return Vault(["#" * (size + 2), *rows, "#" * (size + 2)])
