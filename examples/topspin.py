"""TopSpin: put a ring of tokens in order, by turning a few neighbours round at a time.

statesearch solve examples/topspin.py:shuffled
"""

import random

from statesearch import Problem


class TopSpin(Problem):
    reversible = True  # a turn undoes itself

    def __init__(self, ring, window=4):
        self.initial = tuple(ring)
        self.goal = tuple(sorted(ring))
        size = len(self.goal)
        self.turns = [list(range(size)) for _ in range(size)]
        for first, turn in enumerate(self.turns):
            for k in range(window):
                turn[(first + k) % size] = (first + window - 1 - k) % size

    @classmethod
    def scrambled(cls, size, turns, seed, window=4):
        rng, puzzle = random.Random(seed), cls(range(size), window)
        for turn in rng.choices(puzzle.turns, k=turns):
            puzzle.initial = tuple(puzzle.initial[i] for i in turn)
        return puzzle

    def is_goal(self, ring):
        return ring == self.goal

    def goals(self):
        return [self.goal]

    def successors(self, ring):
        for first, turn in enumerate(self.turns):
            yield first, tuple(ring[i] for i in turn), 1


def shuffled(size=12, seed=1):
    return TopSpin.scrambled(size, 1000, seed)
