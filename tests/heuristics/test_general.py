import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from examples.pancakes import Pancakes, shuffled
from puzzles.graph import Graph, Route
from statesearch import (
    Abstraction,
    Differential,
    Inadmissible,
    InputError,
    Maximum,
    Problem,
    check_heuristic,
    solve,
)
from statesearch.heuristics import recent_tables, tables
from tests.graphs import Named, Numbered, bellman_ford, observable, problems, to_goal


def route_of(problem, start=0):
    return Route(
        Graph.from_edges(problem.edges, nodes=range(len(problem.estimates))), start, goals=problem.targets
    )


@given(problems(), st.integers(1, 4))
def test_landmarks_are_admissible_on_one_way_and_disconnected_graphs(problem, pivots):
    true, count = to_goal(problem), len(problem.estimates)
    for each in (problem, *(route_of(problem, start) for start in range(count))):
        h = Differential(pivots).build(each)
        reached = bellman_ford(count, problem.edges, [each.initial])
        assert all(h(node) <= true[node] + 1e-9 for node in range(count) if reached[node] < math.inf)


@given(problems())
def test_landmarks_give_the_same_search_on_both_engines(problem):
    python, compiled = (
        solve(route_of(problem), "astar", "differential:2", engine=each) for each in ("python", "compiled")
    )
    assert observable(python) == observable(compiled)


@pytest.mark.parametrize("number", [int, Fraction, Decimal])
def test_landmarks_need_no_optional_hook_and_keep_exact_costs(number):
    result = solve(Named("S>A 1, A>G 2, S>B 1, B>C 1, S>G 4", number), heuristic="differential:3")
    assert (result.cost, type(result.cost)) == (3, number)


def test_a_table_is_built_once_and_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    built = []

    def table():
        recent_tables._tables.clear()
        return bytes(tables.cached_table("a table", lambda report: built.append(1) or b"numbers", 7, "key"))

    assert (table(), table(), len(built)) == (b"numbers", b"numbers", 1)
    next(tmp_path.glob("tables/*.statesearch")).write_bytes(b"")
    assert (table(), len(built)) == (b"numbers", 2)


def test_a_changed_weight_gets_another_table():
    recent_tables._tables.clear()
    for weight in (9, 1):
        route = Route({"S": {"A": 1, "G": 5}, "A": {"G": weight}}, "S", "G")
        assert solve(route, heuristic="differential:3").cost == min(5, 1 + weight)


class Forwards(Pancakes):
    predecessors = None


class Indexed(Pancakes):
    state_count = 6**5

    def state_index(self, stack):
        return sum(size * 6**k for k, size in enumerate(stack))

    def space_key(self):
        return "five pancakes"


@pytest.mark.parametrize("smaller", [Pancakes, Forwards, Indexed])
def test_an_abstraction_is_admissible_and_consistent(smaller, engine):
    def blur(stack):
        return tuple(max(size, 2) for size in stack)

    table, problem = Abstraction(smaller((2, 2, 3, 4, 5)), blur), shuffled(5)
    report = check_heuristic(problem, table)
    assert (report.admissible, report.consistent) == (True, True)
    assert report.accuracy > 0.7
    assert solve(problem, heuristic=table, engine=engine).cost == solve(problem, "dijkstra").cost


def test_the_maximum_dominates_its_parts(engine):
    assert (
        "max:gaps,table dominates gaps"
        in check_heuristic(shuffled(7), Maximum("gaps", "table"), against="gaps").dominance
    )
    assert solve(shuffled(), heuristic="max:gaps,table,zero", engine=engine).cost == solve(shuffled()).cost


def test_a_marked_heuristic_is_never_called_optimal():
    marked = Inadmissible(lambda node: 0)
    assert [
        solve(Named("S>G 1"), heuristic=each).guarantee for each in (marked, Maximum("zero", marked))
    ] == ["none"] * 2


def test_a_table_for_an_endless_space_keeps_to_the_memory_limit():
    class Endless(Problem):
        initial = 0

        def successors(self, n):
            yield "on", n + 1, 1

    assert solve(Endless(), heuristic="differential:2", memory_limit=1).limit == "memory"


@pytest.mark.parametrize("name", ["differential:0", "differential:x", "zero:1", "max:zero,nope", "manhatan"])
def test_a_bad_spelling_is_refused(name):
    with pytest.raises(InputError):
        solve(Named("S>G 1"), heuristic=name)


@given(problems(), st.integers(1, 3))
def test_with_the_same_costs_both_ways_a_pivot_takes_one_column_and_gives_both_bounds(problem, pivots):
    whole = [(a, b, math.ceil(cost)) for a, b, cost in problem.edges]  # so that nothing is rounded
    count, edges = len(problem.estimates), [*whole, *((b, a, cost) for a, b, cost in whole)]
    route = Route(Graph.from_edges(edges, nodes=range(count)), 0, goals=problem.targets)
    h = Differential(pivots).build(route)
    assert len(h.table) == count * pivots
    reached = [node for node, cost in enumerate(bellman_ford(count, edges, [0])) if cost < math.inf]
    columns = [[-cost for cost in h.table[k::pivots]] for k in range(pivots)]
    assert all(costs in [bellman_ford(count, edges, [pivot]) for pivot in reached] for costs in columns)
    for node in reached:
        towards = [costs[node] - max(costs[goal] for goal in problem.targets) for costs in columns]
        away = [min(costs[goal] for goal in problem.targets) - costs[node] for costs in columns]
        assert h(node) == max(0, *towards, *away)


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(1, 20)), min_size=5, max_size=12),
    st.sampled_from([1e4, 1e9, 1e15, 1e16, 3e17]),
    st.booleans(),
)
@example([(0, 2, 6), (0, 3, 11), (1, 2, 13), (2, 3, 15), (1, 3, 12)], 1e16, True)
def test_the_rounding_of_a_far_landmark_never_makes_an_estimate_too_high(tenths, far, is_two_way):
    edges = [(a, b, cost / 10) for a, b, cost in tenths] + [(0, 6, far), (6, 0, far)]
    edges += [(b, a, cost) for a, b, cost in edges] if is_two_way else []
    route = Route(Graph.from_edges(edges, nodes=range(7)), 0, 1)
    true, reached = bellman_ford(7, [(b, a, cost) for a, b, cost in edges], [1]), bellman_ford(7, edges, [0])
    h = Differential(2).build(route)
    assert all(h(node) <= true[node] * (1 + 1e-11) for node in range(7) if reached[node] < math.inf)
    result = solve(route, "astar", "differential:2", engine="compiled")
    assert (result.cost if result else math.inf) == pytest.approx(true[0], rel=1e-11)


def test_nor_is_it_taken_for_an_overestimate_on_the_path(engine):
    line = Numbered([(0, 1, 0.001), (1, 0, 0.001), (1, 2, 1e4), (2, 1, 1e4)], [1], [0] * 3, "d")
    assert solve(line, "astar", "differential:2", engine=engine).optimal
