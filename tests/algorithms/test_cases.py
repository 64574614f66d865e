"""Inputs on which other solvers have gone wrong."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import pytest

from statesearch import BestFirst, InputError, Problem, ProblemError, Steps, optimal_solutions, solve
from tests.graphs import Named

OPTIMAL = ["astar", "dijkstra", "ida", "anytime", "bidirectional"]
IDS = {name: number for number, name in enumerate("SABMG")}


class Reversible(Problem):
    """The same edges as `Named`, by number and in both directions."""

    initial = IDS["S"]

    def __init__(self, text, number=int, **estimates):
        self.edges = [(IDS[a], IDS[b], cost) for a, b, cost in Named(text, number).edges]
        self.estimates = [estimates.get(name, 0) for name in IDS]

    def is_goal(self, node):
        return node == IDS["G"]

    def goals(self):
        return [IDS["G"]]

    def successors(self, node):
        return [(k, b, cost) for k, (a, b, cost) in enumerate(self.edges) if a == node]

    def predecessors(self, node):
        return [(k, a, cost) for k, (a, b, cost) in enumerate(self.edges) if b == node]

    def heuristic(self, node):
        return self.estimates[node]


CASES = {
    "inconsistent heuristic": (Reversible("S>A 4, S>B 1, B>A 2, A>G 5", B=7), 8, [1, 2, 3]),
    "goal tested too early": (Reversible("S>G 3, S>A 1, A>G 1"), 2, [1, 2]),
    "a queued state improves": (Reversible("S>A 9, S>B 1, S>G 4, B>A 1, A>G 1"), 3, [1, 3, 4]),
    "bidirectional stop": (Reversible("S>M 2, M>S 2, M>G 2, G>M 2, S>G 3, G>S 3"), 3, [4]),
    "one-way edges": (Reversible("S>A 1, A>G 1, G>S 1"), 2, [0, 1]),
    "zero-cost cycle": (Reversible("S>A 0, A>S 0, A>A 0, A>G 1"), 1, [0, 3]),
    "tiny weight": (Reversible("S>A 0, A>G 1e-12, S>G 1", float), 1e-12, [0, 1]),
    "parallel edges": (Reversible("S>G 5, S>G 2, S>G 7"), 2, [1]),
    "no path, with a cycle": (Reversible("S>A 1, A>S 1"), None, []),
    "real costs": (Reversible("S>G 0.75, S>A 0.25, A>G 0.25", float), 0.5, [1, 2]),
    "a gain of one in ten trillion": (Reversible("S>A 1e13, A>G 2, A>G 1", float), 1e13 + 1, [0, 2]),
    "an impassable edge": (Reversible("S>G inf", float), None, []),
    "a negative estimate at the goal": (Reversible("S>G 3, S>A 1, A>G 1", G=-5), 2, [1, 2]),
}


@pytest.mark.parametrize("algorithm", OPTIMAL)
@pytest.mark.parametrize("name", CASES)
def test_case(name, algorithm, engine):
    problem, cost, actions = CASES[name]
    result = solve(problem, algorithm, engine=engine)
    assert (result.status, result.cost, result.actions) == (
        "unsolvable" if cost is None else "solved",
        cost,
        actions,
    )


def test_astar_reopens_a_closed_state(engine):
    assert solve(CASES["inconsistent heuristic"][0], engine=engine).stats.reopened == 1


def test_the_textbook_example(engine):
    result = solve(Named("S>B 1, S>C 5, B>G 7, C>G 10", S=6, B=4, C=2), engine=engine)
    assert (result.path, result.cost, result.guarantee) == (["S", "B", "G"], 8, "optimal")


class Table(Problem):
    def __init__(self, start, goal, edges):
        self.initial, self.goal, self.edges = start, goal, edges

    def is_goal(self, state):
        return state is self.goal or (type(state) is type(self.goal) and state == self.goal)

    def successors(self, state):
        return [(None, b, cost) for a, b, cost in self.edges if a == state]


@pytest.mark.parametrize("algorithm", ["astar", "ida", "bfs", "dfs", "greedy", "beam:3"])
def test_states_need_no_order_and_may_be_falsy(algorithm):
    chain = ["S", 0, None, "", ()]
    result = solve(Table("S", (), [(a, b, 1) for a, b in pairwise(chain)]), algorithm)
    assert (result.cost, result.states) == (4, chain)
    assert (
        solve(Table("S", "G", [("S", 1j, 1), ("S", 2j, 1), (1j, "G", 1), (2j, "G", 1)]), algorithm).cost == 2
    )


def test_states_with_equal_hashes_stay_apart():
    assert hash(-1) == hash(-2)
    assert solve(Table(-1, -3, [(-1, -2, 1), (-2, -3, 1)]), engine="python").cost == 2


@pytest.mark.parametrize("algorithm", [*OPTIMAL, "bfs", "dfs"])
def test_zero_is_a_value(algorithm, engine):
    problem = Reversible("S>G 1")
    assert solve(problem, algorithm, engine=engine, expansion_limit=0).limit == "expansions"
    assert solve(problem, algorithm, engine=engine, time_limit=0).limit == "time"
    assert solve(problem, algorithm, engine=engine, memory_limit=0).limit == "memory"
    problem.initial = IDS["G"]
    result = solve(problem, algorithm, engine=engine)
    assert (result.status, result.cost, result.states, result.actions) == ("solved", 0, [IDS["G"]], [])


@pytest.mark.parametrize("algorithm", [*OPTIMAL, "weighted:1.5"])
@pytest.mark.parametrize("number", [Fraction, Decimal])
def test_exact_costs_stay_exact(number, algorithm):
    result = solve(Reversible("S>A 0.1, A>G 0.2, S>B 0.1", number, B=math.inf), algorithm)
    assert (result.cost, type(result.cost)) == (number("0.3"), number)


def test_huge_whole_costs_stay_exact():
    assert solve(Named(f"S>A {10**30}, A>G 2, A>G 1")).cost == 10**30 + 1


class Corridor(Problem):
    initial = 0

    def __init__(self, length):
        self.length = length

    def is_goal(self, cell):
        return cell == self.length

    def successors(self, cell):
        return [(step, cell + step, 1) for step in (-1, 1) if cell + step >= 0]

    def heuristic(self, cell):
        return self.length - cell


@pytest.mark.parametrize("algorithm", ["dfs", "ida", "astar"])
def test_paths_may_be_long(algorithm, engine):
    length = 5000 if engine == "python" else 200_000
    assert solve(Corridor(length), algorithm, engine=engine).cost == length


@pytest.mark.parametrize(("algorithm", "order"), [("bfs", "SBCDEF"), ("dfs", "SBDCEF")])
def test_the_order_of_visits(algorithm, order):
    steps = Steps(Named("S>B 1, S>C 1, B>D 1, C>E 1, C>F 1"), algorithm)
    assert "".join(event.state for event in steps if event.kind == "expand") == order


def test_depth_first_goes_down_to_a_state_that_is_already_waiting(engine):
    assert solve(Named("S>A 1, S>B 1, A>B 1, B>G 1"), "dfs", engine=engine).states == list("SABG")


def test_optimal_solutions_are_counted_without_listing_them():
    class Lattice(Problem):
        initial = (0, 0)

        def is_goal(self, cell):
            return cell == (40, 40)

        def successors(self, cell):
            return [
                (k, (cell[0] + k, cell[1] + 1 - k), 1)
                for k in (0, 1)
                if max(cell[0] + k, cell[1] + 1 - k) <= 40
            ]

    found = optimal_solutions(Lattice())
    assert found.count == math.comb(80, 40)
    assert len(next(iter(found)).actions) == 80


def test_an_algorithm_is_its_spelling():
    assert [str(BestFirst(*weights)) for weights in [(1, 0), (0, 1), (1, 1), (1, 10), (2, 3)]] == [
        "dijkstra",
        "greedy",
        "astar",
        "weighted:10",
        "best-first:2,3",
    ]
    assert solve(Named("S>G 1"), BestFirst(h_weight=10)).guarantee == "within a factor of 10"


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ("astra", ("did you mean 'astar'")),
        ("weighted", "weighted:2"),
        ("weighted:-1", "h_weight"),
        ("beam:0", "width"),
        ("weighted:nan", "h_weight"),
        ("astar/new", "newest"),
        ("ida/oldest", "no choice"),
        ("jps", ("unknown algorithm")),
    ],
)
def test_a_bad_spelling_is_explained(spelling, message):
    with pytest.raises(InputError, match=message):
        solve(Named("S>G 1"), spelling)


def test_bidirectional_search_names_the_hooks_that_it_needs():
    with pytest.raises(ProblemError, match=r"predecessors.*goals"):
        solve(Named("S>G 1"), "bidirectional")
