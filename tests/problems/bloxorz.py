"""Bloxorz with switches: NamedTuple with a string pose, match on tuples, list of strings as the map."""

import random
from typing import NamedTuple
from statesearch import Problem


class Block(NamedTuple):
    x: int
    y: int
    pose: str = "up"
    bridges: frozenset = frozenset()

    @property
    def cells(self):
        match self.pose:
            case "up":
                return [(self.x, self.y)]
            case "ew":
                return [(self.x, self.y), (self.x + 1, self.y)]
            case _:
                return [(self.x, self.y), (self.x, self.y + 1)]

    def roll(self, move):
        match self.pose, move:
            case "up", "L":
                dx, dy, pose = -2, 0, "ew"
            case "up", "R":
                dx, dy, pose = 1, 0, "ew"
            case "up", "U":
                dx, dy, pose = 0, -2, "ns"
            case "up", "D":
                dx, dy, pose = 0, 1, "ns"
            case "ew", "L":
                dx, dy, pose = -1, 0, "up"
            case "ew", "R":
                dx, dy, pose = 2, 0, "up"
            case "ns", "U":
                dx, dy, pose = 0, -1, "up"
            case "ns", "D":
                dx, dy, pose = 0, 2, "up"
            case pose, "L" | "R":
                dx, dy = (1 if move == "R" else -1), 0
            case pose, _:
                dx, dy = 0, (1 if move == "D" else -1)
        return self._replace(x=self.x + dx, y=self.y + dy, pose=pose)


class Bloxorz(Problem):
    def __init__(self, rows):
        self.rows = rows
        self.initial = Block(2, 2)

    def is_goal(self, block):
        return block.pose == "up" and self.rows[block.y][block.x] == "*"

    def successors(self, block):
        for move in "LRUD":
            new = block.roll(move)
            tiles = [self.rows[y][x] for x, y in new.cells]
            if " " in tiles or tiles == ["~"]:
                continue
            if any(t.isupper() and t.lower() not in new.bridges for t in tiles):
                continue
            yield move, new._replace(bridges=new.bridges ^ {t for t in tiles if t.islower()}), 1


def level(n, switches, seed):
    rng = random.Random(seed)
    g = [
        [rng.choices(". ~", (16, 1, 2))[0] if 2 <= x < n - 2 and 2 <= y < n - 2 else " " for x in range(n)]
        for y in range(n)
    ]
    for i, s in enumerate(switches):
        g[rng.randrange(3, n // 2)][rng.randrange(3, n - 3)] = s
        g[n // 2 + 2 * i + 1][2 : n - 2] = s.upper() * (n - 4)
        g[n // 2 + 2 * i + 2][2 : n - 2] = s.upper() * (n - 4)
    g[2][2], g[n - 4][n - 4] = ".", "*"
    return ["".join(row) for row in g]


def small():
    return Bloxorz(level(16, "a", 1))


def large():
    return Bloxorz(level(60, "abcde", 1))
