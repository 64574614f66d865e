"""Sort a stack of pancakes by flipping the top k, using the gap heuristic."""

import random

from statesearch import Problem


class Pancakes(Problem):
    def __init__(self, stack):
        self.initial = tuple(stack)

    def is_goal(self, state):
        return list(state) == sorted(state)

    def successors(self, state):
        return [(f"flip {k}", state[:k][::-1] + state[k:], 1) for k in range(2, len(state) + 1)]

    def heuristic(self, state):
        # neighbours that differ by more than one need a flip between them
        return sum(1 for a, b in zip(state, state[1:]) if abs(a - b) > 1)  # noqa: RUF007


def small():
    return Pancakes([3, 6, 1, 5, 2, 4])


def large():
    return Pancakes(random.Random(3).sample(range(1, 18), 17))
