"""An edited map answers as a fresh one does; and what a game asks of a whole map."""

import copy
import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, GridMap, jumps, load
from statesearch import Differential, InputError, ProblemError, Search, Steps, distances, solve
from statesearch.heuristics import landmark_tables
from tests.graphs import Named, assert_legal, bellman_ford, observable

INF = math.inf
RULES = [(4, "never"), (8, "never"), (8, "one"), (8, "always")]
OPTIMAL = [None, "astar", "dijkstra", "ida", "bidirectional", "anytime", "jps"]
OTHERS = ["weighted:2", "greedy", "bfs", "dfs", "beam:100"]
HEURISTICS = [
    None,
    "octile",
    "euclidean",
    "chebyshev",
    "differential:2",
    "perimeter",
    "max:octile,differential:1",
]


def fresh(cells):
    return GridMap.from_array(cells, wall=INF)


def open_cells(cells):
    return [(int(x), int(y)) for y, x in np.argwhere(cells < INF)]


@st.composite
def histories(draw):
    """A map, and steps that are each an edit and then a query."""
    width, height = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    costs = st.sampled_from(draw(st.sampled_from([[1, 1, INF], [1, 2, 5, INF], [0, 0.5, 1, 3, INF]])))
    cells = np.array(draw(st.lists(costs, min_size=width * height, max_size=width * height)), float)
    cell = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    steps = st.lists(st.tuples(st.lists(cell, max_size=3), costs, cell, cell), min_size=2, max_size=6)
    return cells.reshape(height, width), draw(st.sampled_from(RULES)), draw(steps)


@pytest.mark.long
@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [(each, None) for each in OPTIMAL + OTHERS]
    + [("astar", each) for each in HEURISTICS[1:]]
    + [(each, "differential:2") for each in ("jps", "ida", "weighted:2")],
)
@settings(max_examples=settings().max_examples // 2)
@given(history=histories(), price=st.sampled_from([0, 3]))
def test_edits_and_queries_equal_dijkstra_on_a_fresh_map(algorithm, heuristic, history, price):
    assert_follows_edits(algorithm, heuristic, history, price, ["python"])


@pytest.mark.parametrize(
    ("algorithm", "heuristic"), [("astar", None), ("jps", None), ("astar", "differential:2")]
)
@settings(max_examples=settings().max_examples // 4)
@given(history=histories(), price=st.sampled_from([0, 3]))
def test_both_engines_follow_edits(algorithm, heuristic, history, price):
    assert_follows_edits(algorithm, heuristic, history, price, ["python", "compiled"])


def assert_follows_edits(algorithm, heuristic, history, price, engines):
    cells, rule, steps = history
    cells = cells.copy()
    grounds, older = {engine: fresh(cells) for engine in engines}, {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jumps, "_PRICE_OF_A_CELL", price)
        patch.setattr(landmark_tables, "_PRICE_OF_AN_ENTRY", price)
        for edited, cost, start, goal in steps:
            for x, y in edited:
                cells[y, x] = cost
            for ground in grounds.values():
                ground.set_cost(edited, cost)
            if {start, goal} - set(open_cells(cells)):
                continue
            if algorithm == "jps" and len(set(cells[cells < INF])) > 1:
                continue
            truth = Grid(fresh(cells), start, goal, *rule)
            least, seen = solve(truth, "dijkstra", engine="python"), []
            for engine, ground in grounds.items():
                problem = older.setdefault((engine, start, goal), Grid(ground, start, goal, *rule))
                result = solve(problem, algorithm, heuristic, engine=engine)
                seen.append(observable(result))
                assert result.status == least.status
                if result:
                    assert_legal(truth, result)
                    assert result.optimal or algorithm in OTHERS
                    assert result.cost <= (result.factor or INF) * (least.cost + 1e-9)
                else:
                    gap = truth.nearest.gap
                    assert gap(result.closest[-1]) == min(map(gap, distances(truth, engine="python")))
            assert seen[0] == seen[-1]


def test_tables_step_aside_and_come_back():
    cells = np.ones((30, 30), bool)
    cells[15, :28] = False
    for setup in ("jps", None), ("astar", "differential:4"):
        ground = GridMap.from_array(cells)
        problem = Grid(ground, (0, 0), (0, 29))
        solve(problem, *setup)
        ground.set_cost((27, 15), 1)
        cells[15, 27] = True
        with_table = solve(Grid(cells, (0, 0), (0, 29)), *setup).stats.expanded
        counts = [solve(problem, *setup).stats.expanded for _ in range(100)]
        assert counts[0] > 2 * with_table
        assert counts[-1] == with_table
        cells[15, 27] = False


def test_landmarks_outlast_a_door_that_closes():
    cells = np.ones((30, 30), bool)
    cells[15, :28] = False
    ground = GridMap.from_array(cells)
    problem = Grid(ground, (0, 0), (0, 29))
    before = solve(problem, "astar", "differential:4").stats.expanded
    ground.set_cost((29, 0), INF)
    assert solve(problem, "astar", "differential:4").stats.expanded == before


def test_a_waiting_search_answers_for_the_map_as_it_is(engine):
    ground = GridMap.from_array(np.ones((3, 40), bool))
    problem = Grid(ground, (0, 0), (39, 0), moves=4)
    search, on_a_copy = (
        Search(each, "astar", engine=engine) for each in (problem, Grid(ground.copy(), (0, 0), (39, 0)))
    )
    assert search.run(expansion_limit=20).limit
    assert on_a_copy.run(expansion_limit=20).limit
    ground.set_cost([(5, 0), (5, 1)], INF)
    assert (search.run().cost, on_a_copy.run().cost) == (43, 39)
    ground.set_cost((5, 0), 2)
    assert search.run().cost == 40


def test_an_edit_from_inside_a_search_is_an_error():
    ground = GridMap.from_array(np.ones((1, 9), bool))
    problem = Grid(ground, (0, 0), (8, 0))
    with pytest.raises(ProblemError, match="edited"):
        solve(problem, observer=lambda event: ground.set_cost((1, 0), 4 + event.state[0]))
    steps = Steps(problem)
    next(steps)
    ground.set_cost((1, 0), 2)
    assert list(steps)[-1].g == 9


def test_distances_are_a_snapshot(engine):
    ground = GridMap.from_array(np.ones((1, 5), bool))
    problem = Grid(ground, (0, 0), (4, 0), moves=4)
    for cost in 2, 3:  # before the map's first edit, and after it
        found = distances(problem, engine=engine)
        ground.set_cost((2, 0), INF)
        assert (found.path((4, 0)).cost, found.to_array()[0, 4]) == (cost + 2, cost + 2)
        ground.set_cost((2, 0), cost)


@pytest.mark.parametrize(
    "twin_of", [GridMap.copy, copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_copy_goes_its_own_way(twin_of, is_edited):
    ground = GridMap.from_array(np.ones((1, 4), bool))
    solve(Grid(ground, (0, 0), (3, 0)), "astar", "differential:1")
    ground.set_cost((1, 0), 1 + is_edited)
    twin = twin_of(ground)
    twin.set_cost((2, 0), 5)
    ground.set_cost((3, 0), 3)
    costs = [solve(Grid(each, (0, 0), (3, 0)), "astar", "differential:1").cost for each in (ground, twin)]
    assert costs == [5 + is_edited, 7 + is_edited]


@pytest.mark.parametrize(
    ("cells", "cost"),
    [
        ((0, 0), -1),
        ((0, 0), math.nan),
        ((0, 0), "5"),
        ((0, 0), False),
        ([(0, 0), (-1, 0)], 2),
        (3, 2),
        ((0.5, 0), 2),
    ],
)
def test_a_bad_edit_changes_nothing(cells, cost):
    ground = GridMap.from_array(np.ones((2, 2), bool))
    with pytest.raises(InputError):
        ground.set_cost(cells, cost)
    assert ground.cost((0, 0)) == 1


def test_ends_that_become_walls_and_water_that_opens_again(write):
    problem = load(
        write("m.map", "type octile\nheight 1\nwidth 3\nmap\nWWW"), start="0,0", goal=["2,0"]
    ).problem(1)
    problem.map.set_cost((2, 0), INF)
    assert solve(problem).closest == [(0, 0), (1, 0)]
    problem.map.set_cost(np.array([[0, 0]]), INF)
    assert "start 0,0 has become a wall" in solve(problem).reason
    problem.map.set_cost([(0, 0), (2, 0)], 1)
    assert solve(problem).cost == 2


@pytest.mark.parametrize("algorithm", OPTIMAL + OTHERS)
def test_closest_is_the_nearest_reachable_cell(algorithm, engine):
    cells = np.ones((3, 90), bool)
    cells[:, 80] = False
    result = solve(Grid(cells, (0, 1), (85, 1)), algorithm, engine=engine)
    assert (result.status, result.closest) == ("unsolvable", [(x, 1) for x in range(80)])
    assert result.stats.expanded <= 240 or algorithm in ("ida", "anytime")


def test_closest_keeps_to_limits():
    cells = np.ones((1, 90), bool)
    cells[:, 80] = False
    problem = Grid(cells, (0, 0), (85, 0))
    cut_short = solve(problem, "jps", expansion_limit=10)
    assert (cut_short.status, cut_short.limit, len(cut_short.closest)) == ("unsolvable", "expansions", 10)
    search = Search(problem, "jps")
    results = [search.run(expansion_limit=30) for _ in range(3)]
    assert [each.status for each in results] == ["limit", "limit", "unsolvable"]
    assert results[-1].closest[-1] == (79, 0)
    problem.closest_by = None
    assert solve(problem, "jps").closest == [(0, 0)]


@pytest.mark.parametrize("algorithm", ["astar", "greedy", "ida", "anytime", "beam:9"])
def test_any_problem_with_no_solution_has_its_lowest_estimate(algorithm):
    assert solve(Named("S>A 1, A>B 1", S=3, A=1, B=2), algorithm).closest == ["S", "A"]


@pytest.mark.parametrize(
    "algorithm", [None, "astar", "dijkstra", "bidirectional", "anytime", "greedy", "jps"]
)
def test_free_moves_do_not_wander(algorithm, engine):
    result = solve(Grid(fresh(np.zeros((10, 10))), (3, 5), (6, 5)), algorithm, engine=engine)
    assert (result.cost, len(result.actions)) == (0, 3)


@given(
    st.lists(st.sampled_from([0, 0, 0, 1, 2]), min_size=20, max_size=20),
    st.sampled_from(["python", "compiled"]),
)
def test_a_cheapest_path_has_the_fewest_steps(costs, engine):
    costs[0] = 0
    problem = Grid(fresh(np.reshape(costs, (4, 5))), (0, 0), (4, 2), moves=4)
    index = problem.state_index
    edges = [
        (index(cell), index(child), 100 * cost + 1)
        for cell in open_cells(np.zeros((4, 5)))
        for _, child, cost in problem.successors(cell)
    ]
    result = solve(problem, engine=engine)
    assert (result.cost, len(result.actions)) == divmod(bellman_ford(20, edges, [0])[14], 100)
    assert distances(problem, engine=engine).path((4, 2)).states == result.states


def test_free_edges_do_not_wander():
    ring = Graph.from_edges([(k, (k + 1) % 20, 0) for k in range(20)], undirected=True)
    assert [len(solve(Route(ring, 0, goal)).actions) for goal in (2, 18)] == [2, 2]


def test_a_whole_map_as_an_array(engine):
    ground = fresh(np.array([[1, 2, INF, 1], [3, 4, INF, 1]]))
    problem = Grid(ground, (0, 0), (1, 1), moves=4)

    def array(*budget, **options):
        return distances(problem, *budget, engine=engine, **options).to_array().tolist()

    assert array() == [[0, 2, INF, INF], [3, 6, INF, INF]]
    assert array(3) == [[0, 2, INF, INF], [3, INF, INF, INF]]
    assert array(backward=True) == [[6, 4, INF, INF], [4, 0, INF, INF]]
    assert array(starts=[(1, 0), (3, 1)]) == [[1, 0, INF, 1], [4, 4, INF, 0]]
    assert distances(Route({"a": {"b": 2}, "c": {}}, "a"), engine=engine).to_array().tolist() == [0, INF, 2]


def test_an_array_needs_an_index():
    with pytest.raises(ProblemError, match="state_index"):
        distances(Named("S>G 1")).to_array()


def test_distances_stop_soon_after_the_states_that_are_wanted(engine):
    problem = Grid(np.ones((200, 200), bool), (0, 0), moves=4)
    found = distances(problem, until=[(30, 9), (2, 2)], engine=engine)
    assert (found[30, 9], len(found) < 2000) == (39, True)


def test_a_mask_picks_cells_and_its_rows_and_columns_are_refused():
    ground, mask = GridMap.from_array(np.ones((2, 2), bool)), np.array([[False, True], [False, True]])
    with pytest.raises(InputError, match="mask"):
        ground.set_cost(np.where(mask), 7)
    ground.set_cost(mask, 7)
    assert [ground.cost(cell) for cell in [(0, 0), (1, 0), (0, 1), (1, 1)]] == [1, 7, 1, 7]


def test_landmarks_that_were_kept_prove_nothing_once_a_door_opens():
    problem = load("S#G/.#./...").problem(1)
    kept = Differential(2).build(problem)
    assert solve(problem, heuristic=kept).optimal
    problem.map.set_cost((1, 0), 1)
    assert solve(problem, heuristic=kept).guarantee == "none"


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0.5, 1, 2, 3, 7, 9, INF])), max_size=40))
def test_the_least_cost_follows_edits(edits):
    cells = np.array([[1.0, 2, 3, 4, 5]])
    ground = fresh(cells.copy())
    for x, cost in edits:
        cells[0, x] = cost
        ground.set_cost((x, 0), cost)
        assert (ground.least, ground.most) == (cells.min(), cells[cells < INF].max())
