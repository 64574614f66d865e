"""What a search costs before it has done any work."""

from benchmarks import textbook
from benchmarks.harness import WORKS, Done, Work
from statesearch import Problem, solve

SEARCHES = 20_000


class ThreeSteps(Problem):
    initial = 0

    def is_goal(self, place):
        return place == 3

    def successors(self, place):
        yield "left", place - 1, 1
        yield "right", place + 1, 1

    def heuristic(self, place):
        return abs(3 - place)


def repeated(cost_of):
    problem = ThreeSteps()
    cost_of(problem)
    return lambda: Done(sorted({cost_of(problem) for _ in range(SEARCHES)}))


WORKS["three-steps"] = Work(
    f"{SEARCHES:,} searches of three steps",
    {
        "heapq": lambda: repeated(lambda problem: textbook.astar(problem)[0]),
        "statesearch in Python": lambda: repeated(lambda problem: solve(problem, engine="python").cost),
        "statesearch compiled": lambda: repeated(lambda problem: solve(problem, engine="compiled").cost),
    },
)
