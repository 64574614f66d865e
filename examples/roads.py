"""The smallest example of A*: statesearch solve examples/roads.py:Roads --trace"""

from statesearch import Problem, solve

ROADS = {"A": {"B": 1, "C": 5}, "B": {"D": 7}, "C": {"D": 10}, "D": {}}
ESTIMATES = {"A": 6, "B": 4, "C": 2, "D": 0}


class Roads(Problem):
    initial = "A"

    def is_goal(self, town):
        return town == "D"

    def successors(self, town):
        for other, distance in ROADS[town].items():
            yield f"to {other}", other, distance

    def heuristic(self, town):
        return ESTIMATES[town]


if __name__ == "__main__":
    result = solve(Roads())
    print(result.path, result.cost)
