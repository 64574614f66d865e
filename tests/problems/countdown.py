"""Countdown numbers: a shrinking sorted tuple, operators in a dict."""

import operator
from itertools import combinations
from statesearch import Problem

OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}


class Countdown(Problem):
    def __init__(self, numbers, target):
        self.initial = tuple(sorted(numbers))
        self.target = target

    def is_goal(self, numbers):
        return self.target in numbers

    def successors(self, numbers):
        for i, j in combinations(range(len(numbers)), 2):
            b, a = numbers[i], numbers[j]
            rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
            for symbol, op in OPS.items():
                if symbol == "/" and a % b or symbol == "-" and a == b:
                    continue
                c = op(a, b)
                yield f"{a} {symbol} {b} = {c}", tuple(sorted(rest + [c])), 1


def small():
    return Countdown([3, 6, 25, 50], 225)


def large():
    return Countdown([3, 6, 7, 25, 50, 75, 100], 2999)
