"""Contraction hierarchies agree with Bellman-Ford, keep to their limits, and are taken when they pay."""

import json
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.graph import Graph, Route, distance_matrix, many_to_many
from puzzles.graph.hierarchy import building, table
from statesearch import Search, Steps, cli, solve
from tests.graphs import bellman_ford

INF = math.inf


@st.composite
def graphs(draw):
    """With loops, parallel edges, free edges and nodes that have none."""
    count = draw(st.integers(1, 14))
    nodes = st.integers(0, count - 1)
    weights = st.sampled_from(
        draw(st.sampled_from([[0, 1, 1, 2, 7, 2**40], [0.0, 0.1, 0.2, 0.3, 1e-12, 1e9, INF]]))
    )
    edges = draw(st.lists(st.tuples(nodes, nodes, weights), max_size=45))
    return Graph.from_edges(edges, draw(st.booleans()), range(count))


def true_costs(graph, start):
    return bellman_ford(len(graph.names), list(map(graph.edge, range(len(graph.sources)))), [start])


def assert_real(graph, result, paid=0):
    edges = list(map(graph.edge, result.actions))
    assert [edge[:2] for edge in edges] == list(zip(result.path, result.path[1:], strict=False))
    assert len(set(result.path)) == len(result.path)
    for edge in edges:
        paid += edge[2]
    assert (result.cost, type(result.cost), result.optimal, result.assumes) == (paid, type(paid), True, "")


def town(side, seed=0):
    rng, cells = np.random.default_rng(seed), np.arange(side * side).reshape(side, side)
    sources = np.r_[cells[:, :-1].ravel(), cells[:-1].ravel()]
    targets = np.r_[cells[:, 1:].ravel(), cells[1:].ravel()]
    return Graph(range(side * side), sources, targets, rng.integers(1, 50, len(sources)), undirected=True)


@given(graph=graphs(), start=st.integers(0, 13))
def test_routes_are_cheapest_and_have_the_real_edges(graph, start, engine):
    start %= len(graph.names)
    for goal, cost in enumerate(true_costs(graph, start)):
        result = solve(Route(graph, start, goal), "hierarchy", engine=engine)
        assert (result.algorithm, result.engine) == ("hierarchy", engine)
        assert (result.cost if result else INF) == pytest.approx(cost, rel=1e-12, abs=0)
        if result:
            assert_real(graph, result)


@given(graph=graphs(), data=st.data())
def test_several_starts_with_costs_and_several_goals(graph, data):
    nodes = st.sampled_from(graph.names)
    starts = data.draw(st.dictionaries(nodes, st.sampled_from([0, 3, 0.5]), min_size=1))
    goals = data.draw(st.lists(nodes, max_size=3))
    result = solve(Route(graph, 0, goals=goals), "hierarchy", starts=starts)
    costs = [paid + true_costs(graph, start)[goal] for start, paid in starts.items() for goal in goals]
    assert (result.cost if result else INF) == pytest.approx(min(costs, default=INF))
    if result:
        assert_real(graph, result, starts[result.path[0]])


@given(graph=graphs(), data=st.data())
def test_buckets_give_the_same_matrix(graph, data, engine):
    starts, goals = (
        data.draw(st.lists(st.sampled_from(graph.names), min_size=1, max_size=6)) for _ in range(2)
    )
    table.hierarchy_of(graph, engine)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(many_to_many, "_PRICE_OF_A_CLIMB", 0)
        patch.delattr(many_to_many, "DijkstraRows")
        found = distance_matrix(graph, starts, goals, engine=engine, jobs=data.draw(st.sampled_from([1, 2])))
    expected = [true_costs(graph, start)[goal] for start in starts for goal in goals]
    assert found.ravel().tolist() == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("budget", "value"), [("_WORK", 1), ("_WORK", 30), ("_SHORTCUTS", 0), ("_ROOM_IN_LISTS", 1)]
)
def test_a_spent_budget_leaves_a_core_and_right_answers(budget, value, monkeypatch):
    monkeypatch.setattr(building, budget, value)
    graph = town(12)
    assert table.hierarchy_of(graph, "python").core > 0
    for goal, cost in enumerate(true_costs(graph, 17)):
        result = solve(Route(graph, 17, goal), "hierarchy")
        assert result.cost == cost
        assert_real(graph, result)


def test_a_dense_graph_is_given_up_on():
    rng = np.random.default_rng(0)
    graph = Graph.from_matrix(rng.integers(50, 100, (150, 150)))
    assert solve(Route(graph, 0, 9), "hierarchy").cost == solve(Route(graph, 0, 9), "dijkstra").cost
    assert table.hierarchy_of(graph, "auto").core == 150


@pytest.mark.parametrize(
    ("edges", "cost", "numbers"),
    [
        ([("S", "A", 4294967.295), ("A", "G", 0.705), ("X", "Y", 1)], 4294968, [0, 1]),
        ([("S", "A", 0.0004), ("A", "B", 0.0004), ("B", "G", 0.0004), ("S", "G", 0.0013)], 0.0012, [0, 1, 2]),
        ([("S", "A", 2), ("A", "A", 0), ("A", "A", 5), ("A", "G", 3), ("G", "G", 0)], 5, [0, 3]),
        (
            [("S", "A", 7), ("S", "A", 2), ("A", "B", 1), ("B", "G", 5), ("B", "G", 3), ("S", "G", 7)],
            6,
            [1, 2, 4],
        ),
    ],
)
def test_known_traps(edges, cost, numbers):
    result = solve(Route(Graph.from_edges(edges), "S", "G"), "hierarchy")
    assert (result.cost, result.actions) == (pytest.approx(cost), numbers)


@pytest.mark.parametrize("weight", [Fraction(1, 3), 2**53 + 1, 2**52 + 1])
def test_weights_that_floats_cannot_add_are_left_to_a_star(weight):
    graph = Graph.from_edges([(0, 1, weight), (1, 2, weight), (2, 3, weight)])
    result = solve(Route(graph, 0, 3), "hierarchy")
    assert (result.cost, result.algorithm, "floats" in result.reason) == (3 * weight, "astar", True)
    assert distance_matrix(graph, [0, 3], [3]).tolist() == [[float(3 * weight)], [0]]


def test_building_goes_on_after_a_limit_and_is_kept():
    graph = town(20, seed=1)
    search = Search(Route(graph, 0, 399), "hierarchy", engine="python")
    stops = 0
    while (result := search.run(time_limit=0.005)).limit:
        stops += 1
    assert (result.cost, stops > 3) == (true_costs(graph, 0)[399], True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "cached_table", lambda name, build, peak, *key: table.has_table(*key) or 1 / 0)
        patch.setattr(table, "Hierarchy", lambda graph, found: found)
        assert table.hierarchy_of(pickle.loads(pickle.dumps(graph)), "python") is True


def test_a_query_keeps_to_its_limits_and_can_be_watched(engine):
    route = Route(town(10), 0, 99)
    whole, search = solve(route, "hierarchy"), Search(route, "hierarchy", engine=engine)
    for count in range(1, whole.stats.expanded):
        result = search.run(expansion_limit=1)
        assert (result.limit, result.stats.expanded) == ("expansions", count)
        assert result.lower_bound <= whole.cost
    assert search.run(expansion_limit=1).actions == whole.actions
    assert [event.kind for event in Steps(route, "hierarchy")].count("expand") == whole.stats.expanded


@pytest.fixture
def cheap_to_build(monkeypatch):
    monkeypatch.setattr(table, "_PRICE", 0)
    monkeypatch.setattr(table, "_PRICE_OF_AN_EDGE", 2)


def test_many_queries_take_it_by_default(cheap_to_build):
    graph, rng = town(10), random.Random(0)
    routes = [Route(graph, rng.randrange(100), rng.randrange(100)) for _ in range(40)]
    assert {solve(each, time_limit=60).algorithm for each in routes} == {"astar"}
    assert solve(routes[0], engine="python").algorithm == "astar"
    assert [solve(each).cost for each in routes] == [solve(each, "dijkstra").cost for each in routes]
    assert solve(routes[0], time_limit=60).algorithm == "hierarchy"
    assert solve(routes[0], observer=lambda event: None).algorithm == "astar"
    assert solve(routes[0], heuristic="differential:2").algorithm == "astar"
    assert solve(Route(town(10), 0, 99)).algorithm == "astar"


def test_a_subclass_with_other_moves_keeps_clear_of_it():
    class Tolls(Route):
        def successors(self, node):
            return [(edge, end, weight + 1) for edge, end, weight in super().successors(node)]

    graph = Graph.from_edges([(0, 1, 1), (1, 2, 1), (0, 2, 2)])
    solve(Route(graph, 0, 2), "hierarchy")
    assert solve(Tolls(graph, 0, 2)).cost == 3


def test_a_big_matrix_builds_it(cheap_to_build, monkeypatch):
    monkeypatch.setattr(many_to_many, "_PRICE_OF_A_CLIMB", 5)
    graph, nodes = town(10), range(0, 100, 3)
    assert distance_matrix(graph, nodes).tolist() == [true_costs(graph, start)[::3] for start in nodes]
    assert table.is_there(graph, 0)


def test_a_batch_knows_how_many_queries_are_to_come(cheap_to_build, write, capfd):
    graph = town(10)
    edges = write("town.csv", "".join("{},{},{}\n".format(*graph.edge(k)) for k in range(360)))
    queries = write("queries.csv", "from,to\n" + "0,22\n" * 200)

    def algorithms(*options):
        assert cli._run(["solve", "graph", edges, "--queries", queries, "--json", *options]) == 0
        return [json.loads(line)["algorithm"] for line in capfd.readouterr().out.splitlines()]

    found = algorithms()
    assert (found[0], set(found[3:])) == ("astar", {"hierarchy"})
    assert algorithms("--pick", "1-9") == ["astar"] * 9
