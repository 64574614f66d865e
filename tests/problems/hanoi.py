"""Towers of Hanoi with four pegs (Reve's puzzle)."""

from itertools import permutations

from statesearch import Problem


class Hanoi(Problem):
    def __init__(self, disks):
        self.disks = disks
        self.initial = (tuple(range(disks, 0, -1)), (), (), ())

    def is_goal(self, pegs):
        return len(pegs[-1]) == self.disks

    def successors(self, pegs):
        for src, dst in permutations(range(4), 2):
            if not pegs[src]:
                continue
            disk = pegs[src][-1]
            if pegs[dst] and pegs[dst][-1] < disk:
                continue
            new_pegs = list(pegs)
            new_pegs[src] = pegs[src][:-1]
            new_pegs[dst] = pegs[dst] + (disk,)
            yield (src, dst), tuple(new_pegs), 1

    def heuristic(self, pegs):
        return sum(len(peg) for peg in pegs[:-1])


def small():
    return Hanoi(4)


def large():
    return Hanoi(9)
