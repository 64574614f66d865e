"""The pancake puzzle, with three heuristics: gaps, an abstraction table, and the larger of the two.

statesearch solve examples/pancakes.py:shuffled
statesearch compare examples/pancakes.py:shuffled --heuristic gaps --heuristic table --heuristic both
"""

import random
from itertools import pairwise

from statesearch import Abstraction, Maximum, Problem, solve


class Pancakes(Problem):
    """Sort a stack by flipping the top of it."""

    def __init__(self, stack):
        self.initial = tuple(stack)
        self.goal = tuple(sorted(stack))

    def is_goal(self, stack):
        return stack == self.goal

    def successors(self, stack):
        for count in range(2, len(stack) + 1):
            yield count, stack[:count][::-1] + stack[count:], 1

    def predecessors(self, stack):
        return self.successors(stack)  # a flip undoes itself

    def goals(self):
        return [self.goal]

    def heuristic(self, stack):
        """A flip parts only one pair of neighbours, so each pair that does not belong needs its own."""
        return sum(abs(a - b) > 1 for a, b in pairwise(stack))

    def named_heuristics(self):
        # With the small pancakes all made alike, there are few enough stacks to solve every one.
        alike = max(self.goal) - 4

        def blur(stack):
            return tuple(max(size, alike) for size in stack)

        table = Abstraction(Pancakes(blur(self.goal)), blur)
        return {"gaps": self.heuristic, "table": table, "both": Maximum(self.heuristic, table)}


def shuffled(count=10, seed=1):
    return Pancakes(random.Random(seed).sample(range(1, count + 1), count))


if __name__ == "__main__":
    for name in ("gaps", "table", "both"):
        result = solve(shuffled(), heuristic=name)
        print(f"{name}: {result.cost} flips, {result.stats.expanded} expanded")
