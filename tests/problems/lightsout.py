"""Lights Out with NumPy; the state is the array's bytes."""

import numpy as np
from statesearch import Problem


class LightsOut(Problem):
    def __init__(self, n, presses):
        self.n = n
        ys, xs = np.indices((n, n))
        self.masks = {(y, x): abs(ys - y) + abs(xs - x) <= 1 for y, x in np.ndindex(n, n)}
        board = np.zeros((n, n), bool)
        for p in presses:
            board ^= self.masks[p]
        self.initial = board.tobytes()

    def board(self, state):
        return np.frombuffer(state, bool).reshape(self.n, self.n)

    def is_goal(self, state):
        return not self.board(state).any()

    def successors(self, state):
        board = self.board(state)
        for cell, mask in self.masks.items():
            yield cell, (board ^ mask).tobytes(), 1

    def heuristic(self, state):
        return (int(self.board(state).sum()) + 4) // 5


def small():
    return LightsOut(3, [(0, 0), (1, 1), (2, 1)])


def large():
    return LightsOut(5, [(0, 0), (1, 1), (2, 1), (3, 3), (4, 0), (2, 2), (1, 3)])
