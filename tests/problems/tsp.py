"""TSP by (city, unvisited), with a cached spanning-tree bound and float distances."""

import math
import random
from functools import lru_cache
from statesearch import Problem


class Tour(Problem):
    def __init__(self, n, seed):
        rng = random.Random(seed)
        self.cities = [(rng.uniform(0, 100), rng.uniform(0, 100)) for _ in range(n)]
        self.initial = (0, frozenset(range(1, n)))

    def d(self, a, b):
        return math.dist(self.cities[a], self.cities[b])

    def is_goal(self, state):
        return state == (0, frozenset())

    def successors(self, state):
        city, todo = state
        for nxt in todo or {0}:
            yield nxt, (nxt, todo - {nxt}), self.d(city, nxt)

    @lru_cache(maxsize=None)
    def tree(self, cities):
        best = {c: self.d(0, c) for c in cities}
        total = 0.0
        while best:
            c = min(best, key=best.get)
            total += best.pop(c)
            for other in best:
                best[other] = min(best[other], self.d(c, other))
        return total

    def heuristic(self, state):
        city, todo = state
        return self.tree(todo) + min((self.d(city, c) for c in todo), default=self.d(city, 0))


def small():
    return Tour(8, 1)


def large():
    return Tour(22, 2)
