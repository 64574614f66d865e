"""Blocks world with the state as a set of (block, support) facts."""

import random

from statesearch import Problem

TABLE = "table"


def facts(towers):
    return frozenset(pair for tower in towers for pair in zip(tower, [TABLE, *tower]))


class BlocksWorld(Problem):
    """Towers are listed from the bottom up."""

    def __init__(self, start, goal):
        self.initial = facts(start)
        self.goal = facts(goal)

    def is_goal(self, state):
        return self.goal <= state

    def successors(self, state):
        on = dict(state)
        clear = sorted(set(on) - set(on.values()))
        for block in clear:
            for dest in clear + [TABLE]:
                if dest != block and dest != on[block]:
                    new_state = (state - {(block, on[block])}) | {(block, dest)}
                    yield f"move({block}, {on[block]}, {dest})", new_state, 1

    def heuristic(self, state):
        return len(self.goal - state)


def small():
    return BlocksWorld(["AC", "BED"], ["EDCBA"])


def large():
    rng = random.Random(1)
    a = rng.sample("ABCDEFGHIJ", 10)
    b = rng.sample("ABCDEFGHIJ", 10)
    return BlocksWorld([a[:4], a[4:]], [b[:7], b[7:]])
