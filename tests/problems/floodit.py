"""Flood-It: tuple of row tuples, a deque flood fill in successors."""

import random
from collections import deque
from statesearch import Problem


class FloodIt(Problem):
    def __init__(self, n, colours, seed):
        rng = random.Random(seed)
        self.n = n
        self.initial = tuple(tuple(rng.randrange(colours) for _ in range(n)) for _ in range(n))

    def neighbours(self, r, c):
        for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= nr < self.n and 0 <= nc < self.n:
                yield nr, nc

    def is_goal(self, board):
        return self.heuristic(board) == 0

    def successors(self, board):
        region, border, queue = {(0, 0)}, set(), deque([(0, 0)])
        while queue:
            for r, c in self.neighbours(*queue.popleft()):
                if board[r][c] != board[0][0]:
                    border.add(board[r][c])
                elif (r, c) not in region:
                    region.add((r, c))
                    queue.append((r, c))
        for colour in sorted(border):
            yield (
                colour,
                tuple(
                    tuple(colour if (r, c) in region else v for c, v in enumerate(row))
                    for r, row in enumerate(board)
                ),
                1,
            )

    def heuristic(self, board):
        return len({v for row in board for v in row}) - 1


def small():
    return FloodIt(5, 4, 1)


def large():
    return FloodIt(11, 5, 3)
