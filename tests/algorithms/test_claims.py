"""A result claims only what holds, and says what it takes on trust."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.graph import Route
from puzzles.tiles import Tiles
from statesearch import (
    BestFirst,
    Inadmissible,
    Maximum,
    check_heuristic,
    optimal_solutions,
    solve,
)
from statesearch.result import Kind
from statesearch.views.trace import Trace
from tests.graphs import Named, problems, to_goal

INFORMED = ["astar", "ida", "anytime", "weighted:2", "greedy", "beam:2"]
TRUSTED = "the heuristic never overestimates"


@pytest.mark.parametrize("algorithm", INFORMED)
@given(problem=problems(admissible=False), dead_end=st.integers(0, 8), limit=st.none() | st.integers(0, 4))
def test_a_heuristic_that_is_known_to_overestimate_proves_nothing(algorithm, problem, dead_end, limit):
    marked = Inadmissible(lambda node: math.inf if node == dead_end else problem.heuristic(node))
    result = solve(problem, algorithm, marked, engine="python", expansion_limit=limit)
    least = to_goal(problem)[0]
    assert result.status != "unsolvable" or least == math.inf
    assert (result.lower_bound or 0) <= least * (1 + 1e-9)
    assert not result.optimal or math.isclose(result.cost, least)
    assert not result.assumes


@given(problems(admissible=False))
def test_optimal_solutions_do_without_such_a_heuristic(problem):
    found = optimal_solutions(problem, Inadmissible(problem.heuristic), engine="python")
    assert (found.cost if found else math.inf) == pytest.approx(to_goal(problem)[0])


@pytest.mark.parametrize("algorithm", ["astar", "ida", "anytime", "weighted:2"])
@given(problem=problems(admissible=False))
def test_no_guarantee_stands_on_a_path_that_refutes_the_heuristic(algorithm, problem):
    result = solve(problem, algorithm, engine="python")
    if result:
        steps = [problem.costs[action] for action in result.actions]
        excess = max(problem.heuristic(node) - sum(steps[k:]) for k, node in enumerate(result.states))
        if excess > 1e-6:
            assert (result.guarantee, result.lower_bound) == ("none", 0)
            assert "overestimates" in result.reason
        elif excess <= 0:
            assert (result.factor is not None, result.assumes) == (True, TRUSTED)


def test_evidence_is_found_on_both_engines_and_inside_a_maximum(engine):
    problem = Named("S>A 2, A>G 2, S>G 7", S=8, A=9)
    for heuristic in (None, Maximum("default", "zero")):
        result = solve(problem, heuristic=heuristic, engine=engine)
        assert (result.cost, result.guarantee) == (7, "none")
    assert optimal_solutions(problem, engine=engine).cost == 4


def test_estimates_that_a_route_has_found_too_high_are_not_trusted():
    route = Route({"S": {"A": 2, "G": 7}, "A": {"G": 2}}, "S", "G", estimates={"A": math.inf})
    assert (solve(route).guarantee, optimal_solutions(route).cost) == ("none", 4)


def test_only_what_is_unproven_is_assumed():
    board, own = Tiles([1, 2, 3, 4, 5, 6, 0, 7, 8]), Named("S>A 1, A>G 1", A=1)
    assert [solve(board, heuristic=each).assumes for each in (None, "linear-conflict", "zero")] == [""] * 3
    assert solve(Tiles([2, 1, 3, 0])).assumes == solve(own, "dijkstra").assumes == ""
    assert solve(own, "greedy").assumes == ""
    assert solve(board, heuristic=lambda state: 0).assumes == optimal_solutions(own).assumes == TRUSTED
    assert solve(Named("S>A 1, A>G 1", A=math.inf)).assumes == TRUSTED
    assert solve(Named("S>A 1", A=5)).assumes == ""


@given(st.fractions(1, 50, max_denominator=10**5), st.integers(1, 7))
def test_a_stated_factor_is_never_below_the_true_one(weight, g_weight):
    result = solve(Named("S>G 1", S=1), BestFirst(g_weight, weight * g_weight), engine="python")
    stated = 1 if result.optimal else Fraction(result.guarantee.split()[-1])
    assert weight <= stated <= weight * Fraction(1001, 1000)


def test_only_success_is_true():
    good, bad = Named("S>G 1"), Named("S>A 1")
    assert [bool(solve(good)), bool(solve(bad)), bool(solve(good, expansion_limit=0))] == [True, False, False]
    assert [bool(optimal_solutions(each)) for each in (good, bad)] == [True, False]
    assert [bool(check_heuristic(Named("S>G 1", S=each))) for each in (1, 2)] == [True, False]


TIES = ["low-h", "low-h-oldest", "high-h", "newest", "oldest"]


@pytest.mark.parametrize("algorithm", [*(f"astar/{ties}" for ties in TIES), "greedy/oldest", "bfs", "dfs"])
@given(problem=problems())
def test_the_trace_lists_first_what_is_expanded_next(algorithm, problem):
    trace, taken = Trace(problem), []

    def observe(event):
        trace(event)
        if event.kind in (Kind.EXPAND, Kind.GOAL):
            taken.append(str(event.state))

    solve(problem, algorithm, observer=observe)
    firsts = [re.match(r"\d*", row[5])[0] for row in trace.rows]
    assert firsts[:-1] == taken[1:]
