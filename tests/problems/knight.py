"""Fewest knight moves between opposite corners of a big board with holes in it."""

import random

import attrs

from statesearch import Problem

JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


@attrs.define
class Knight(Problem):
    size: int
    holes: set
    initial: tuple = (0, 0)

    @property
    def target(self):
        return (self.size - 1, self.size - 1)

    def is_goal(self, square):
        return square == self.target

    def successors(self, square):
        x, y = square
        for dx, dy in JUMPS:
            dest = (x + dx, y + dy)
            if all(0 <= v < self.size for v in dest) and dest not in self.holes:
                yield (dx, dy), dest, 1

    def heuristic(self, square):
        tx, ty = self.target
        return max(abs(tx - square[0]), abs(ty - square[1])) // 2


def random_board(size, seed):
    rng = random.Random(seed)
    holes = {(rng.randrange(size), rng.randrange(size)) for _ in range(size * size // 3)}
    return Knight(size, holes - {(0, 0), (size - 1, size - 1)})


def small():
    return random_board(20, seed=1)


def large():
    return random_board(800, seed=1)
