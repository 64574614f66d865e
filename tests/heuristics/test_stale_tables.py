"""A table is never served for code or data other than what made it."""

import copy
import decimal
import functools
import os
from pathlib import Path

import numpy as np
import pytest

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, GridMap
from statesearch import Abstraction, InputError, Problem, check_heuristic, solve
from statesearch.heuristics import landmark_tables, tables

TOLLS = {}


def toll(cell):
    return TOLLS.get(cell, 1)


class Ring(Problem):
    """Its key forgets everything."""

    initial, state_count, goal, step_back = 0, 3000, 2000, 9

    def is_goal(self, cell):
        return cell == self.goal

    def goals(self):
        return [self.goal]

    def successors(self, cell):
        yield "on", (cell + 1) % 3000, toll(cell)
        yield "back", (cell - 1) % 3000, self.step_back

    def predecessors(self, cell):
        yield "on", (cell - 1) % 3000, toll((cell - 1) % 3000)
        yield "back", (cell + 1) % 3000, self.step_back

    def state_index(self, cell):
        return cell

    def space_key(self):
        return "ring"


def same(cell):
    return cell


@pytest.fixture(params=["landmarks", "abstraction"])
def is_sound(request, tmp_path, monkeypatch):
    """Whether the table that a problem gets, from whatever was kept, is admissible for it."""
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    landmark_tables._recent.clear()
    tables._mapped.clear()

    def is_sound(problem):
        heuristic = "differential:2" if request.param == "landmarks" else Abstraction(problem, same)
        return check_heuristic(problem, heuristic).admissible

    return is_sound


def test_a_change_to_data_that_the_key_forgot(is_sound, monkeypatch):
    problem = Ring()
    monkeypatch.setitem(TOLLS, 500, 700)  # too far from the start and the goal for a sample to find
    assert is_sound(problem)
    monkeypatch.setitem(TOLLS, 500, 1)
    assert is_sound(problem)
    problem.step_back = 1
    assert is_sound(problem)


def test_a_change_to_the_numbering(is_sound, monkeypatch):
    assert is_sound(Ring())
    monkeypatch.setattr(Ring, "state_index", lambda self, cell: cell * 7 % 3000)
    assert is_sound(Ring())


def test_a_change_to_a_helper(is_sound, monkeypatch):
    monkeypatch.setitem(globals(), "toll", lambda cell: 1 + 700 * (cell == 500))
    assert is_sound(Ring())
    monkeypatch.setitem(globals(), "toll", lambda cell: 1)
    assert is_sound(Ring())


def test_a_change_that_no_key_can_see_is_found_by_trying_the_moves(is_sound, monkeypatch):
    monkeypatch.setitem(globals(), "toll", lambda cell: decimal.getcontext().prec)
    for precision in (5, 1):
        with decimal.localcontext(prec=precision):
            assert is_sound(Ring())


@functools.singledispatch
def dispatched(cell):
    return 1


@pytest.mark.parametrize(
    "read",
    [
        lambda cell: int(os.environ["TOLL"]),
        lambda cell: int(Path("toll.txt").read_text()),
        lambda cell: int(np.loadtxt("toll.txt")),
        lambda cell: globals()["TOLLS"][0],
        dispatched,
    ],
)
def test_no_table_is_kept_for_hooks_that_reach_out_of_sight(read, is_sound, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(globals(), "toll", lambda cell: read(cell) if cell == 500 else 1)
    for value in (700, 1):
        monkeypatch.setenv("TOLL", str(value))
        monkeypatch.setitem(TOLLS, 0, value)
        Path("toll.txt").write_text(str(value))
        dispatched.register(int, lambda cell, value=value: value)
        assert is_sound(Ring())
    assert not list(tmp_path.glob("tables/*.statesearch"))


def test_queries_on_one_space_still_share_a_table(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    for start in (0, 7, 99):
        landmark_tables._recent.clear()
        problem = Ring()
        problem.initial, problem.goal = start, 1000 + start
        assert solve(problem, heuristic="differential:2").cost == 1000
    assert len(list(tmp_path.glob("tables/*.statesearch"))) == 1


@pytest.mark.parametrize(
    "query",
    [
        lambda k: Grid(GridMap.from_array(np.ones((4, 5), bool)), (k, 0), (k + 1, 3)),
        lambda k: Grid(GridMap.from_array(np.arange(1, 21).reshape(4, 5)), (k, 0), (k + 1, 3)),
        lambda k: Route(Graph.from_edges([(n, (n + 1) % 5, 2) for n in range(5)]), k, k + 1),
    ],
)
def test_so_do_queries_on_one_map_or_graph(query, tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    tables._mapped.clear()
    for k in range(3):
        landmark_tables._recent.clear()
        assert solve(query(k), heuristic="differential:2").optimal
    assert len(list(tmp_path.glob("tables/*.statesearch"))) == 1


def test_a_change_to_how_data_is_copied(is_sound, monkeypatch):
    class Prices:
        def cache_info(self):
            """Any class may have a method of this name."""

    prices = Prices()
    monkeypatch.setitem(globals(), "toll", lambda cell: copy.copy(prices)[cell == 500])
    for copier in (lambda self: (1, 700), lambda self: (1, 1)):
        Prices.__copy__ = copier
        assert is_sound(Ring())


def test_a_table_that_is_known_to_be_too_big_is_refused_with_its_size():
    class Vast(Ring):
        state_count = 10**13

    for heuristic in ("differential", Abstraction(Vast(), same)):
        with pytest.raises(InputError, match=r"needs [\d,.]+ GB"):
            solve(Vast(), heuristic=heuristic)
