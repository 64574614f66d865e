import itertools
import math

import pytest
from hypothesis import given

from puzzles.tiles import Tiles
from statesearch import check_heuristic, compare
from statesearch.lab.compare.comparison import branching_factor
from tests.graphs import Named, Numbered, assert_legal, bellman_ford, problems, to_goal


@given(problems(admissible=False))
def test_the_verdicts_equal_brute_force(problem):
    report, true, h = check_heuristic(problem), to_goal(problem), problem.estimates
    reached = [node for node, cost in enumerate(bellman_ford(len(h), problem.edges, [0])) if cost < math.inf]
    over = {node for node in reached if h[node] > true[node] * (1 + 1e-9)}
    drops = [
        a
        for a, b, cost in problem.edges
        if a in reached and h[a] > h[b] + cost and not math.isclose(h[a], h[b] + cost)
    ]
    assert (report.admissible, report.consistent, report.faults) == (not over, not drops, [])
    assert {each.state for each in report.overestimates} == over
    for nearest in report.overestimates[:1]:
        assert nearest.true_cost == min(true[node] for node in over)
        problem.initial = nearest.state
        assert_legal(problem, nearest.path)


@pytest.mark.long
def test_it_finds_the_seven_states_where_conflicts_per_pair_overestimate():
    problem = Tiles([1, 2, 3, 4, 5, 6, 7, 8, 0])
    lines = [(range(3 * k, 3 * k + 3), {3 * k + 1, 3 * k + 2, 3 * k + 3}) for k in range(3)]
    lines += [(range(k, 9, 3), {k + 1, k + 4, k + 7}) for k in range(3)]

    def per_pair(state):
        at_home = ([state[cell] for cell in cells if state[cell] in tiles] for cells, tiles in lines)
        return problem.heuristic(state) + 2 * sum(
            a > b for row in at_home for a, b in itertools.combinations(row, 2)
        )

    report = check_heuristic(problem, per_pair)
    assert (report.states, report.admissible, report.overestimated) == (181_440, False, 7)
    assert (3, 8, 1, 6, 5, 4, 0, 2, 7) in [each.state for each in report.overestimates]
    assert "the true cost is" in str(report)


def test_a_sample_never_says_admissible_and_still_finds_faults():
    problem = Tiles([*range(15, 2, -1), 1, 2, 0])
    report = check_heuristic(problem, max_states=500, samples=1000)
    assert (report.admissible, report.consistent) == (None, None)
    assert "no violation in" in str(report)
    assert "admissible" not in str(report)
    assert (
        check_heuristic(problem, lambda s: 2 * problem.heuristic(s), max_states=500, samples=1000).admissible
        is False
    )


CALLS = itertools.count(1)


class Chain(Numbered):
    def __init__(self):
        super().__init__([(0, 1, 1), (1, 2, 1)], [2], [2, 1, 0])


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        (
            {"successors": lambda self, n: [(0, min(n + 1, 2), next(CALLS))]},
            "called again",
        ),
        ({"predecessors": lambda self, n: []}, "predecessors lacks"),
        ({"predecessors": lambda self, n: [(0, k, 1) for k in range(n)]}, "successors lacks"),
        ({"heuristic_after": lambda self, h, n, action, child: h}, "incremental"),
        ({"goals": lambda self: [1]}, "goals and is_goal"),
        ({"state_index": lambda self, n: 0, "state_count": 3}, "same number"),
    ],
)
def test_hooks_that_disagree_are_caught(hooks, message):
    report = check_heuristic(type("Odd", (Chain,), hooks)())
    assert message in " ".join(report.faults)
    assert (report.passed, report.admissible) == (False, None)


def test_reports_display_in_a_notebook_with_names_as_text():
    problem = Named("S>G 1", S=5)
    problem.render = lambda node: f"<b>{node}"
    for shown in (
        check_heuristic(problem)._repr_html_(),
        compare(problem, ["astar", "greedy"])._repr_html_(),
    ):
        assert "<table>" in shown
        assert "<b>" not in shown


def test_the_effective_branching_factor():
    assert branching_factor(52, 5) == pytest.approx(1.917, abs=1e-3)
    assert branching_factor(5000, 5000) == pytest.approx(1)
