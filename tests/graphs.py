"""Small explicit graphs, and answers for them by brute force."""

import array
import math
import re

from hypothesis import strategies as st

from statesearch import Problem


class Named(Problem):
    """From S to G, over edges written like `S>A 4, A>G 1`."""

    initial = "S"

    def __init__(self, text, number=int, **estimates):
        self.edges = [(a, b, number(cost)) for a, b, cost in re.findall(r"(\w+)>(\w+) ([^,]+)", text)]
        self.estimates = estimates

    def is_goal(self, node):
        return node == "G"

    def successors(self, node):
        return [(k, b, cost) for k, (a, b, cost) in enumerate(self.edges) if a == node]

    def heuristic(self, node):
        return self.estimates.get(node, 0)


class Numbered(Problem):
    """From node 0. An action is the number of its edge."""

    initial = 0

    def __init__(self, edges, targets, estimates, code="q"):
        self.tails, self.heads = (array.array("q", [edge[k] for edge in edges]) for k in (0, 1))
        self.costs = array.array(code, [edge[2] for edge in edges])
        self.is_target = bytes(node in targets for node in range(len(estimates)))
        self.estimates = array.array("d", estimates)
        self.edges, self.targets = edges, targets

    def __repr__(self):
        return f"Numbered({self.edges}, {self.targets}, {list(self.estimates)}, {self.costs.typecode!r})"

    def is_goal(self, node):
        return self.is_target[node]

    def successors(self, node):
        for k, tail in enumerate(self.tails):
            if tail == node:
                yield k, self.heads[k], self.costs[k]

    def predecessors(self, node):
        for k, head in enumerate(self.heads):
            if head == node:
                yield k, self.tails[k], self.costs[k]

    def goals(self):
        return self.targets

    def heuristic(self, node):
        return self.estimates[node]


def bellman_ford(count, edges, sources):
    cost = [0 if node in sources else math.inf for node in range(count)]
    for _ in range(count):
        for a, b, weight in edges:
            cost[b] = min(cost[b], cost[a] + weight)
    return cost


def to_goal(problem):
    return bellman_ford(
        len(problem.estimates), [(b, a, cost) for a, b, cost in problem.edges], problem.targets
    )


@st.composite
def problems(draw, admissible=True):
    """Any estimate up to the true cost may come, so most of these heuristics are inconsistent."""
    count = draw(st.integers(1, 9))
    nodes = st.integers(0, count - 1)
    code = draw(st.sampled_from("qd"))
    costs = st.sampled_from(
        [0, 1, 1, 2, 3, 7, 300, 5000] if code == "q" else [0.0, 0.1, 0.2, 0.3, 1.0, 2.5, 1e-12]
    )
    edges = draw(st.lists(st.tuples(nodes, nodes, costs), min_size=count, max_size=24))
    targets = sorted({count - 1, *draw(st.lists(nodes, max_size=1))})
    true = to_goal(Numbered(edges, targets, [0] * count, code))
    shares = st.sampled_from([0, 0.5, 1, 1, -1] if admissible else [0, 0.5, 1, 1, 1, 2])
    estimates = [
        draw(st.sampled_from([0, 4, cost])) if cost == math.inf else cost * draw(shares) for cost in true
    ]
    return Numbered(edges, targets, estimates, code)


def assert_legal(problem, solution):
    assert solution.states[0] == problem.initial
    assert problem.is_goal(solution.states[-1])
    total = 0
    for state, action, child in zip(solution.states[:-1], solution.actions, solution.states[1:], strict=True):
        total += min(cost for a, other, cost in problem.successors(state) if (a, other) == (action, child))
    assert math.isclose(total, solution.cost, rel_tol=1e-9)


def observable(result):
    stats = result.stats
    counters = stats.expanded, stats.generated, stats.reopened, stats.stored
    ending = result.status, result.limit, result.lower_bound, result.closest, result.factor
    return result.cost, type(result.cost), result.states, result.actions, counters, ending
