import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.grid import Grid
from statesearch import InputError, solve
from tests.graphs import Named, assert_legal, bellman_ford, observable, problems


def fewest_steps(problem):
    steps = bellman_ford(len(problem.estimates), [(a, b, 1) for a, b, _ in problem.edges], [0])
    return min(steps[goal] for goal in problem.targets)


def on_both_engines(problem, algorithm):
    python, compiled = (solve(problem, algorithm, engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    if python:
        assert_legal(problem, python)
        assert python.guarantee == "none"
    return python


@given(problems())
def test_iterative_deepening_finds_the_fewest_steps(problem):
    result = on_both_engines(problem, "iddfs")
    assert (len(result.actions) if result else math.inf) == fewest_steps(problem)
    assert result.limit is None


@given(problems(), st.integers(0, 4))
def test_a_depth_limit_misses_no_solution_within_it_and_proves_nothing_beyond(problem, depth):
    result, fewest = on_both_engines(problem, f"dfs:{depth}"), fewest_steps(problem)
    assert (result.solved, len(result.actions) <= depth) == (fewest <= depth, True)
    assert result.limit == "depth" or not depth < fewest < math.inf


def test_a_depth_is_a_whole_number():
    with pytest.raises(InputError, match="depth"):
        solve(Named("S>G 1"), "dfs:1.5")


def test_a_small_search_is_the_textbooks_and_a_big_one_still_ends(engine):
    assert solve(Named("S>A 1, S>B 1, A>B 1, B>G 1"), "dfs:3").states == ["S", "A", "B", "G"]
    cells = np.ones((20, 20), bool)
    assert solve(Grid(cells, (0, 0), (19, 19), moves=4), "iddfs", engine=engine).cost == 38
    cells[18, 18:] = cells[18:, 18] = False
    assert solve(Grid(cells, (0, 0), (19, 19), moves=4), "iddfs", engine=engine).status == "unsolvable"
