"""The Towers of Hanoi with four pegs, from plain to fastest. Run: python examples/hanoi.py DISKS"""

import sys
from itertools import permutations

from statesearch import Abstraction, Problem, solve

MOVES = list(permutations(range(4), 2))


class Plain(Problem):
    """Each peg is a tuple of its disks, from the bottom up."""

    def __init__(self, disks):
        self.disks = disks
        self.initial = (tuple(range(disks, 0, -1)), (), (), ())

    def is_goal(self, pegs):
        return len(pegs[3]) == self.disks

    def successors(self, pegs):
        for source, target in MOVES:
            if pegs[source] and (not pegs[target] or pegs[source][-1] < pegs[target][-1]):
                after = list(pegs)
                after[source], after[target] = pegs[source][:-1], pegs[target] + pegs[source][-1:]
                yield (source, target), tuple(after), 1


class Fixed(Problem):
    """The peg of each disk, from the smallest."""

    def __init__(self, disks):
        self.initial = (0,) * disks

    def is_goal(self, pegs):
        return all(peg == 3 for peg in pegs)

    def successors(self, pegs):
        tops = [pegs.index(peg) if peg in pegs else len(pegs) for peg in range(4)]
        for source, target in MOVES:
            if tops[source] < tops[target]:
                after = list(pegs)
                after[tops[source]] = target
                yield (source, target), tuple(after), 1


class Packed(Problem):
    """The same in two bits a disk."""

    initial = 0

    def __init__(self, disks):
        self.disks, self.state_count = disks, 4**disks

    def is_goal(self, pegs):
        return pegs == self.state_count - 1

    def successors(self, pegs):
        tops = [self.disks] * 4
        for disk in range(self.disks - 1, -1, -1):
            tops[pegs >> 2 * disk & 3] = disk
        for source, target in MOVES:
            if tops[source] < tops[target]:
                yield (source, target), pegs ^ (source ^ target) << 2 * tops[source], 1

    def state_index(self, pegs):
        return pegs

    # These three let a smaller puzzle serve as a table that is kept on disk.
    def predecessors(self, pegs):
        return [((target, source), before, 1) for (source, target), before, _ in self.successors(pegs)]

    def goals(self):
        return [self.state_count - 1]

    def space_key(self):
        return f"{self.disks} disks"


def with_table(disks):
    """Moves of the two smallest disks and moves of the others add up, so two tables do."""
    puzzle = Packed(disks)
    large = Abstraction(Packed(disks - 2), lambda pegs: pegs >> 4).build(puzzle)
    small = Abstraction(Packed(2), lambda pegs: pegs & 15).build(puzzle)
    return puzzle, lambda pegs: large(pegs) + small(pegs)


def versions(disks):
    return {
        "plain": (Plain(disks), None),
        "fixed": (Fixed(disks), None),
        "packed": (Packed(disks), None),
        "with a table": with_table(disks),
    }


if __name__ == "__main__":
    for name, (problem, heuristic) in versions(int(sys.argv[1])).items():
        result = solve(problem, heuristic=heuristic)
        print(f"{name}: {result.cost} moves, {result.stats}, {result.engine}")
