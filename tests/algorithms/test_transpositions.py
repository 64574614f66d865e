import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.tiles import Tiles
from statesearch import IDAStar, InputError, Problem, solve
from tests.graphs import assert_legal, observable, problems, to_goal


@given(problems(), st.sampled_from([0, 1, 2, 3, 5, None]))
def test_a_table_of_any_size_keeps_ida_optimal_and_the_engines_alike(problem, size):
    python, compiled = (solve(problem, IDAStar(size), engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert (python.cost if python else math.inf) == pytest.approx(to_goal(problem)[0])
    if python:
        assert_legal(problem, python)


class Field(Problem):
    """The number of paths doubles with each step, and the number of cells does not."""

    initial = 0, 0

    def __init__(self, size, goal):
        self.size, self.goal = size, goal

    def is_goal(self, cell):
        return cell == self.goal

    def successors(self, cell):
        x, y = cell
        for dx, dy in (1, 0), (0, 1), (-1, 0), (0, -1):
            if 0 <= x + dx < self.size and 0 <= y + dy < self.size:
                yield (dx, dy), (x + dx, y + dy), 1


def test_each_iteration_expands_a_cell_about_once(engine):
    result = solve(Field(30, (29, 29)), "ida", engine=engine)
    assert result.cost == 58
    assert result.stats.expanded < 58 * 900


def test_it_ends_soon_where_there_is_no_goal(engine):
    result = solve(Field(30, (30, 30)), "ida", engine=engine)
    assert result.status == "unsolvable"
    assert result.stats.expanded < 60 * 900


def test_it_rules_out_all_of_an_eight_puzzle():
    class Unchecked(Tiles):
        why_unsolvable = None

    result = solve(
        Unchecked([2, 1, 3, 4, 5, 6, 7, 8, 0]), "ida", engine="compiled", expansion_limit=30_000_000
    )
    assert (result.status, result.stats.stored) == ("unsolvable", 181_440 - 1)  # all but the start


def test_the_engines_forget_the_same_states():
    board = Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1])
    python, compiled = (solve(board, "ida:300", engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert 300 <= python.stats.stored <= 375
    assert python.stats.expanded < solve(board, "ida:0").stats.expanded


@pytest.mark.parametrize("spelling", ["ida:1.5", "ida:-1", "ida:many"])
def test_a_bad_size_is_refused(spelling):
    with pytest.raises(InputError):
        solve(Field(2, (1, 1)), spelling)
