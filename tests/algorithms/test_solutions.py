"""`solutions` gives what listing every path by brute force gives, in order."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, GridMap
from puzzles.tiles import Tiles
from statesearch import LimitReached, Problem, ProblemError, optimal_solutions, solutions, solve
from statesearch.enumeration import explored
from tests.graphs import Named, assert_legal, problems


def by_brute_force(problem):
    waiting, found = [([problem.initial], (), 0)], {}
    while waiting:
        states, actions, cost = waiting.pop()
        if problem.is_goal(states[-1]):
            found[actions] = cost
            continue
        for action, child, step in problem.successors(states[-1]):
            if child not in states:
                waiting.append(([*states, child], (*actions, action), cost + step))
    return found


def assert_lists_them_all(problem, engine, growth=1):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(explored, "_LEAST_GROWTH", growth)  # so that even a small space has many horizons
        found = list(solutions(problem, engine=engine))
    expected = by_brute_force(problem)
    assert len(found) == len(expected)
    assert {tuple(each.actions): each.cost for each in found} == pytest.approx(expected)
    for each in found:
        assert_legal(problem, each)
    return [each.cost for each in found]


@pytest.mark.parametrize("engine", ["python", "compiled"])
@given(problems(), st.sampled_from([1, 64]))
def test_any_problem(engine, problem, growth):
    costs = assert_lists_them_all(problem, engine, growth)
    assert costs == sorted(costs)


@pytest.mark.parametrize("engine", ["python", "compiled"])
@given(problems())
def test_a_route_whose_predecessors_are_proven(engine, problem):
    graph = Graph.from_edges(problem.edges, nodes=range(len(problem.estimates)))
    costs = assert_lists_them_all(Route(graph, 0, goals=problem.targets), engine)
    assert costs == sorted(costs)


@given(problems(admissible=False))
def test_a_heuristic_that_overestimates_loses_and_repeats_none(problem):
    assert_lists_them_all(problem, "python")


def test_rounding_does_not_disturb_the_order(engine):
    costs = assert_lists_them_all(Grid(np.full((3, 3), 0.1), (0, 0), (2, 1)), engine)
    assert costs == sorted(costs)


@pytest.mark.parametrize("number", [Fraction, Decimal])
def test_exact_costs_stay_exact(number):
    found = solutions(Named("S>A 0.1, A>G 0.2, S>G 0.4, A>S 0", number))
    assert [each.cost for each in found] == [number("0.3"), number("0.4")]


def test_a_refuted_heuristic_is_done_without():
    found = list(solutions(Named("S>G 5, S>A 1, A>G 1", S=9, A=9)))
    assert [(each.cost, each.assumes) for each in found] == [(2, ""), (5, "")]
    assert next(solutions(Named("S>G 5", S=1))).assumes == "the heuristic never overestimates"


class Doubling(Problem):
    initial = 1

    def is_goal(self, n):
        return n % 7 == 0

    def successors(self, n):
        yield "add", n + 1, 1
        yield "double", 2 * n, 1


def test_an_endless_space_with_endless_goals(engine):
    found = list(islice(solutions(Doubling(), engine=engine), 30))
    assert [each.cost for each in found[:4]] == [4, 4, 5, 5]
    assert len({tuple(each.actions) for each in found}) == 30


def test_the_cheapest_are_the_optimal_solutions():
    board = Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1])
    found = list(islice(solutions(board), 41))
    assert sorted(each.actions for each in found[:40]) == sorted(
        each.actions for each in optimal_solutions(board)
    )
    assert found[40].cost == 33
    assert list(solutions(Tiles([2, 1, 3, 0]))) == []


def test_it_goes_on_after_a_limit(engine):
    found, costs, stops = solutions(Doubling(), engine=engine, expansion_limit=3), [], 0
    while len(costs) < 50:
        try:
            costs.append(next(found).cost)
        except LimitReached:
            stops += 1
    assert stops > 3
    assert costs == [each.cost for each in islice(solutions(Doubling()), 50)]


def test_it_goes_on_after_ctrl_c():
    class Interrupted(Doubling):
        calls = 0

        def successors(self, n):
            self.calls += 1
            if self.calls in (5, 90):
                raise KeyboardInterrupt
            return super().successors(n)

    found, seen, stops = solutions(Interrupted(), engine="python"), [], 0
    while len(seen) < 200:
        try:
            seen.append(next(found))
        except KeyboardInterrupt:
            stops += 1
    assert (stops, len({tuple(each.actions) for each in seen})) == (2, 200)
    assert [each.cost for each in seen] == [each.cost for each in islice(solutions(Doubling()), 200)]


def test_a_change_of_engine_changes_nothing(eager):
    grid = Grid(np.random.default_rng(3).integers(1, 9, (90, 90)), (0, 0), (60, 70), moves=4)
    auto, python = (list(islice(solutions(grid, engine=each), 20)) for each in ("auto", "python"))
    assert auto == python
    assert auto[0].cost == solve(grid).cost


def test_a_route_has_its_path_by_name():
    roads = {"A": {"B": 1, "C": 5}, "B": {"D": 7}, "C": {"D": 10}}
    assert ["".join(each.path) for each in solutions(Route(roads, "A", "D"))] == ["ABD", "ACD"]


def test_an_edit_between_two_solutions_is_an_error():
    ground = GridMap.from_array(np.ones((3, 3), bool))
    found = solutions(Grid(ground, (0, 0), (2, 2)))
    next(found)
    ground.set_cost((1, 1), math.inf)
    with pytest.raises(ProblemError, match="edited"):
        next(found)
