"""The 15-puzzle with the Manhattan distance heuristic."""

import random

from statesearch import Problem

GOAL = tuple(range(1, 16)) + (0,)
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class FifteenPuzzle(Problem):
    def __init__(self, shuffles, seed):
        rng = random.Random(seed)
        board = GOAL
        for _ in range(shuffles):
            board = rng.choice(list(self.successors(board)))[1]
        self.initial = board

    def is_goal(self, state):
        return state == GOAL

    def successors(self, state):
        blank = state.index(0)
        row, col = divmod(blank, 4)
        for name, (dr, dc) in MOVES.items():
            r, c = row + dr, col + dc
            if 0 <= r < 4 and 0 <= c < 4:
                tiles = list(state)
                tiles[blank], tiles[r * 4 + c] = tiles[r * 4 + c], tiles[blank]
                yield name, tuple(tiles), 1

    def heuristic(self, state):
        return sum(
            abs(i // 4 - (tile - 1) // 4) + abs(i % 4 - (tile - 1) % 4)
            for i, tile in enumerate(state)
            if tile != 0
        )


def small():
    return FifteenPuzzle(30, seed=1)


def large():
    return FifteenPuzzle(150, seed=2)
