"""Compiled IDA*: deep, paused, and shared among threads."""

import math
import threading

import pytest
from hypothesis import given

from puzzles.tiles import Tiles
from statesearch import InputError, Problem, Search, solve
from statesearch.engine.loops import Budget
from statesearch.engine.subtrees import SplitDepthFirst
from statesearch.spaces.model import forward
from tests.graphs import assert_legal, observable, problems, to_goal

BOARD = Tiles([1, 2, 3, 4, 9, 5, 12, 7, 13, 0, 6, 8, 14, 11, 10, 15])
KORFS_SECOND = Tiles([13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6], "blank-first")


class Ladder(Problem):
    """Each rung also has a free move far back, which only the test for cycles can stop."""

    initial = 0

    def __init__(self, height):
        self.height = height

    def is_goal(self, n):
        return n == self.height

    def successors(self, n):
        yield "slip", n // 2, 0
        yield "climb", n + 1, 0


def test_cycles_are_still_found_after_the_stack_has_grown():
    python, compiled = (solve(Ladder(30_000), "ida", engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert compiled.stats.expanded == 30_000


@pytest.mark.long
def test_a_million_steps_deep():
    assert len(solve(Ladder(1_000_000), "ida", engine="compiled").actions) == 1_000_000


@given(problems())
def test_threads_find_the_least_cost(problem):
    result = solve(problem, "ida", engine="compiled", jobs=3)
    assert (result.cost if result else math.inf) == pytest.approx(to_goal(problem)[0])
    if result:
        assert_legal(problem, result)


def test_subtrees_are_handed_out_in_depth_first_order():
    class Listing(SplitDepthFirst):
        def counters(self):
            return self.own

        def search_subtrees(self, pause_at, limit, seconds):
            return [path.actions for path in self.waiting]

    class Binary(Problem):
        initial = 1

        def is_goal(self, n):
            return False

        def successors(self, n):
            return [(bit, 2 * n + bit, 1) for bit in (0, 1)]

    loop = Listing(forward(Binary()), workers=3)
    loop.begin([1], 0, 9)
    assert loop.advance(Budget(60, 99, 99)) == [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [1, 0], [1, 1]]


def test_threads_need_no_pickling_and_leave_none_behind():
    result = solve(
        KORFS_SECOND, "ida", lambda state: KORFS_SECOND.heuristic(state), engine="compiled", jobs=2
    )
    assert_legal(KORFS_SECOND, result)
    assert (result.cost, result.optimal) == (55, True)
    assert not [each for each in threading.enumerate() if each.name.startswith("statesearch_")]


@pytest.mark.parametrize("limit", [0, 1, 7, 1999, 2000, 123_457])
def test_threads_keep_to_the_expansion_limit_and_go_on_after_it(limit):
    search = Search(KORFS_SECOND, "ida", "linear-conflict", engine="compiled", jobs=2)
    for total in (limit, 2 * limit):
        result = search.run(expansion_limit=limit)
        assert (result.limit, result.stats.expanded) == ("expansions", total)
    assert search.run().cost == 55


def test_python_hooks_run_in_one_thread():
    assert observable(solve(BOARD, "ida", engine="python", jobs=4)) == observable(
        solve(BOARD, "ida", engine="python")
    )
    with pytest.raises(InputError, match="jobs"):
        solve(BOARD, jobs=0)
