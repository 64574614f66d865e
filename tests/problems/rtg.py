"""AoC 2016/11. Pairs (chip floor, generator floor) are interchangeable, so keep them sorted."""

from itertools import chain, combinations
from statesearch import Problem


def safe(pairs):
    generators = {g for _, g in pairs}
    return all(c == g or c not in generators for c, g in pairs)


class RTG(Problem):
    def __init__(self, pairs):
        self.initial = (0, tuple(sorted(pairs)))

    def is_goal(self, state):
        return all(p == (3, 3) for p in state[1])

    def successors(self, state):
        lift, pairs = state
        items = list(chain.from_iterable(pairs))
        here = [i for i, f in enumerate(items) if f == lift]
        for to in (lift + 1, lift - 1):
            if to not in range(4):
                continue
            for load in chain(combinations(here, 2), combinations(here, 1)):
                moved = [to if i in load else f for i, f in enumerate(items)]
                new = tuple(sorted(zip(moved[::2], moved[1::2])))
                if safe(new):
                    yield (to, load), (to, new), 1


def small():
    return RTG([(0, 1), (0, 2)])


def large():
    return RTG([(0, 0)] * 4 + [(2, 1)] * 4)
