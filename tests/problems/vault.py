"""AoC 2019/18, searching key to key: dict grid, frozenset of keys, cached BFS."""

import random
from collections import deque
from functools import cache
from string import ascii_lowercase
from statesearch import Problem


def make(n, keys, seed):
    rng = random.Random(seed)
    grid = {(x, y): "#" for x in range(n) for y in range(n)}
    stack = [(n // 2 | 1, n // 2 | 1)]
    start = stack[0]
    grid[start] = "@"
    order = []
    while stack:
        x, y = stack.pop(rng.randrange(len(stack)))
        for dx, dy in (2, 0), (-2, 0), (0, 2), (0, -2):
            if grid.get(p := (x + dx, y + dy)) == "#" and 0 < p[0] < n - 1 and 0 < p[1] < n - 1:
                grid[p] = grid[x + dx // 2, y + dy // 2] = "."
                stack.append(p)
                order.append(p)
    spots = sorted(rng.sample(range(len(order)), keys + keys // 3))
    left, held = list(ascii_lowercase[:keys]), []
    for k, i in enumerate(spots):
        if held and (k % 4 == 3 or not left):
            grid[order[i]] = held.pop(0).upper()
        else:
            held.append(left.pop())
            grid[order[i]] = held[-1]
    return grid


class Vault(Problem):
    def __init__(self, grid):
        self.grid = grid
        self.where = {c: p for p, c in grid.items() if c.islower() or c == "@"}
        self.keys = frozenset(self.where) - {"@"}
        self.initial = ("@", frozenset())

    @cache
    def routes(self, source):
        found, seen = [], {self.where[source]}
        queue = deque([(self.where[source], 0, frozenset())])
        while queue:
            (x, y), d, needs = queue.popleft()
            c = self.grid[x, y]
            if c.islower() and d:
                found.append((c, d, needs))
            if c.isalpha() and d:
                needs |= {c.lower()}
            for p in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if p not in seen and self.grid[p] != "#":
                    seen.add(p)
                    queue.append((p, d + 1, needs))
        return found

    def is_goal(self, state):
        return state[1] == self.keys

    def successors(self, state):
        at, have = state
        for key, distance, needs in self.routes(at):
            if key not in have and needs <= have:
                yield key, (key, have | {key}), distance


def small():
    return Vault(make(15, 6, 1))


def large():
    return Vault(make(41, 17, 2))
