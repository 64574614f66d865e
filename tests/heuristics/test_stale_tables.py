"""A table is never served for code or data other than what made it."""

import collections
import copy
import dataclasses
import decimal
import functools
import operator
import os
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, GridMap
from statesearch import Abstraction, InputError, Pattern, Problem, check_heuristic, solve
from statesearch.heuristics import recent_tables, tables
from statesearch.inspection import bytecode
from statesearch.inspection.footprint import footprint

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
    recent_tables._tables.clear()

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


def test_a_change_to_the_context_of_decimals(is_sound, monkeypatch):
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
        lambda cell: nx.read_weighted_edgelist("edges.txt")["a"]["b"]["weight"],
        lambda cell: np.fromregex("toll.txt", r"(\d+)", [("toll", int)])["toll"][0],
    ],
)
def test_no_table_is_kept_for_hooks_that_reach_out_of_sight(read, is_sound, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(globals(), "toll", lambda cell: read(cell) if cell == 500 else 1)
    for value in (700, 1):
        monkeypatch.setenv("TOLL", str(value))
        monkeypatch.setitem(TOLLS, 0, value)
        Path("toll.txt").write_text(str(value))
        Path("edges.txt").write_text(f"a b {value}")
        dispatched.register(int, lambda cell, value=value: value)
        assert is_sound(Ring())
    assert not list(tmp_path.glob("tables/*.statesearch"))


def test_queries_on_one_space_still_share_a_table(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    for start in (0, 7, 99):
        recent_tables._tables.clear()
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
    recent_tables._tables.clear()
    for k in range(3):
        recent_tables._tables.clear()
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


@dataclasses.dataclass
class Price:
    coins: int

    def __str__(self):
        return str(self.coins)


def matched(price):
    match price:
        case Price(coins):
            return coins


def reading(value, read):
    return lambda: read(value)


def graph_with(weight):
    return nx.Graph([(0, 1, {"weight": weight})])


@pytest.mark.parametrize(
    ("one", "other", "read"),
    [
        ([np.zeros((2, 3))], [np.zeros((3, 2))], lambda rows: len(rows[0])),
        ([np.full(1, -1, np.int8)], [np.full(1, 255, np.uint8)], lambda rows: rows[0][0]),
        (np.ma.array([1, 2], mask=[0, 1]), np.ma.array([1, 2], mask=[1, 0]), sum),
        (collections.defaultdict(list, a=[1]), collections.defaultdict(list, a=[2]), len),
        (collections.defaultdict(int), collections.defaultdict(float), len),
        (graph_with(1), graph_with(2), len),
        (Price(1), Price(2), operator.attrgetter("coins")),
        (Price(1), Price(2), lambda price: "{.coins}".format(price)),  # noqa: UP032
        (Price(1), Price(2), str),
        (Price(1), Price(2), matched),
        ([1j], [2j], sum),
    ],
)
def test_data_that_differs_has_another_key(one, other, read):
    first, again, second = (footprint(reading(each, read)).key for each in (one, copy.deepcopy(one), other))
    assert first is not None
    assert first == again != second


@functools.cache
def remembered(cell):
    return toll(cell)


@pytest.mark.parametrize(
    "read", [lambda: np.random.rand(), lambda: id(TOLLS), lambda: remembered(0), sys.getsizeof]
)
def test_what_cannot_be_digested_whole_has_no_key(read):
    remembered(0)
    assert footprint(read).key is None


def test_an_array_counts_wherever_numpy_is_installed(is_sound, monkeypatch):
    monkeypatch.setattr(bytecode, "_INSTALLED", ())
    monkeypatch.setattr(bytecode, "_STANDARD", "nowhere")
    tolls = np.ones(3000, int)
    monkeypatch.setitem(globals(), "toll", lambda cell: tolls[cell])
    for tolls[500] in 700, 1:
        assert is_sound(Ring())


def test_data_that_changes_as_it_is_read_still_counts():
    class Roads(Problem):
        initial, reversible = 0, True

        def __init__(self, last):
            self.near = collections.defaultdict(list)
            for town in range(last):
                self.near[town].append(town + 1)
                self.near[town + 1].append(town)

        def is_goal(self, town):
            return town == 3

        def goals(self):
            return [3]

        def successors(self, town):
            return [(to, to, 1) for to in self.near[town]]

    pattern = Pattern(same)
    assert [pattern.build(Roads(last))(0) for last in (2, 3)] == [float("inf"), 3]


def test_all_of_the_data_that_a_table_lists_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))

    def total(data, numbers):
        return tables.cached_table("total", lambda report: bytes([sum(numbers)]), 0, data)[0]

    big = np.zeros(5000, int)
    for big[2500] in 1, 2:
        assert total(big, big) == total(Price(int(big[2500])), big) == big[2500]
        assert total(sys.stdin, big) == big[2500]


def test_a_table_may_be_built_from_another(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))

    def doubled(report):
        return 2 * np.asarray(tables.cached_table("plain", lambda report: bytes([1, 2]), 0, "a maze"))

    assert list(tables.cached_table("doubled", doubled, 0, "a maze")) == [2, 4]
    assert not list(tmp_path.glob("tables/*.lock"))
