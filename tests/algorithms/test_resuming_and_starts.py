"""A search can be taken up again, and can start anywhere."""

import array
import copy
import gc
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.focal import Focal
from examples.pancakes import Pancakes
from puzzles.graph import Route
from puzzles.grid import Grid
from puzzles.rushhour import RushHour
from puzzles.sokoban import Sokoban
from puzzles.tiles import Tiles
from statesearch import Abstraction, InputError, Problem, Search, Steps, distances, solve
from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.best_first import BestFirstRun
from statesearch.engine.compiling import Compilation
from statesearch.engine.loops import Order, Stop
from tests.graphs import Named, Numbered, bellman_ford, observable, problems, to_goal

ALGORITHMS = [
    "astar",
    "ida",
    "bidirectional",
    "anytime",
    "weighted:2",
    "greedy",
    "bfs",
    "dfs",
    "beam:2",
    Focal(),
]
HARD = [8, 6, 7, 2, 5, 4, 3, 0, 1]
FEWER = settings(max_examples=settings().max_examples // 2)


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=str)
@FEWER
@given(problem=problems(), step=st.integers(1, 3))
def test_each_call_ends_where_one_search_with_the_sum_of_the_limits_would(algorithm, engine, problem, step):
    search, total = Search(problem, algorithm, engine=engine), 0
    while True:
        result, total = search.run(expansion_limit=step), total + step
        assert observable(result) == observable(
            solve(problem, algorithm, engine=engine, expansion_limit=total)
        )
        if result.limit != "expansions":
            break
    assert search.run() is result


@pytest.mark.parametrize("algorithm", ["astar", "ida", "bidirectional", "beam:500"])
def test_slices_of_time_add_up_to_one_search(algorithm, engine):
    search, slices = (
        Search(Tiles(HARD), algorithm, "misplaced" if algorithm == "astar" else None, engine=engine),
        1,
    )
    assert search.run(time_limit=0).limit == "time"
    while (result := search.run(time_limit=0.0005)).limit == "time":
        slices += 1
    whole = solve(Tiles(HARD), algorithm, "misplaced" if algorithm == "astar" else None, engine=engine)
    assert observable(result) == observable(whole)


def test_a_memory_limit_can_be_raised(engine):
    search = Search(Tiles(HARD), engine=engine)
    assert search.run(memory_limit=1).limit == "memory"
    assert search.run().cost == 31


def test_after_an_exception_a_search_starts_again():
    class Flaky(Named):
        fails = True

        def successors(self, node):
            if node == "A" and Flaky.fails:
                raise KeyError(node)
            return super().successors(node)

    search = Search(Flaky("S>A 1, A>G 1"))
    with pytest.raises(KeyError):
        search.run()
    Flaky.fails = False
    assert (search.run().cost, search.run().stats.expanded) == (2, 2)


def test_data_may_be_resized_while_a_compiled_search_waits():
    class Tolled(Problem):
        initial, tolls = 0, array.array("q", [1] * 100)

        def is_goal(self, n):
            return n == 99

        def successors(self, n):
            yield "on", n + 1, self.tolls[n]

    search = Search(Tolled(), engine="compiled")
    search.run(expansion_limit=5)
    Tolled.tolls.extend([7] * 1_000_000)
    assert search.run().cost == 99


@pytest.mark.parametrize("engine", ["python", "compiled"])
@pytest.mark.parametrize("algorithm", ["astar", "ida", "bidirectional", "anytime", Focal(1)], ids=str)
@FEWER
@given(problem=problems(), data=st.data())
def test_several_starts_give_the_nearest(algorithm, engine, problem, data):
    starts = data.draw(st.lists(st.integers(0, len(problem.estimates) - 1), min_size=1, max_size=3))
    result = solve(problem, algorithm, starts=starts, engine=engine)
    assert (result.cost if result else math.inf) == pytest.approx(min(to_goal(problem)[k] for k in starts))
    assert not result or result.states[0] in starts


@given(problems(), st.data())
def test_distances_and_landmarks_from_several_starts(problem, data):
    count = len(problem.estimates)
    starts = data.draw(st.lists(st.integers(0, count - 1), min_size=1, max_size=3))
    true = {
        node: cost for node, cost in enumerate(bellman_ford(count, problem.edges, starts)) if cost < math.inf
    }
    for engine in ("python", "compiled"):
        assert dict(distances(problem, starts=starts, engine=engine)) == pytest.approx(true)
    result = solve(problem, heuristic="differential:2", starts=starts)
    assert (result.cost if result else math.inf) == pytest.approx(min(to_goal(problem)[k] for k in starts))


def start_costs(problem):
    nodes, costs = st.integers(0, len(problem.estimates) - 1), st.sampled_from([0, 1, 4, 2.5, 6000])
    return st.dictionaries(nodes, costs, min_size=1, max_size=3)


@pytest.mark.parametrize(
    "algorithm", [None, "ida", "bidirectional", "anytime", "anytime:2", "bfs", "iddfs", "greedy", "beam:2"]
)
@FEWER
@given(problem=problems(), data=st.data())
def test_a_start_may_have_a_cost(algorithm, problem, data):
    starts = data.draw(start_costs(problem))
    least = min(cost + to_goal(problem)[start] for start, cost in starts.items())
    result, compiled = (
        solve(problem, algorithm, starts=starts, engine=each) for each in ("python", "compiled")
    )
    assert (compiled.cost, type(compiled.cost), compiled.states) == (
        result.cost,
        type(result.cost),
        result.states,
    )
    if result:
        assert result.cost == pytest.approx(
            starts[result.states[0]] + sum(problem.costs[k] for k in result.actions)
        )
    if algorithm in (None, "ida", "bidirectional", "anytime", "anytime:2"):
        assert (result.cost if result else math.inf) == pytest.approx(least)
    assert (solve(problem, algorithm, starts=starts, expansion_limit=1).lower_bound or 0) <= least + 1e-9


@pytest.mark.parametrize("backward", [False, True])
@FEWER
@given(problem=problems(), data=st.data())
def test_distances_count_the_costs_of_the_starts(backward, engine, problem, data):
    starts, count = data.draw(start_costs(problem)), len(problem.estimates)
    edges = [(b, a, cost) if backward else (a, b, cost) for a, b, cost in problem.edges]
    true = bellman_ford(count + 1, edges + [(count, *pair) for pair in starts.items()], [count])
    found = distances(problem, starts=starts, backward=backward, engine=engine)
    assert dict(found) == pytest.approx({node: true[node] for node in range(count) if true[node] < math.inf})
    assert [found.path(node).cost for node in found] == pytest.approx(list(found.values()))


def test_symmetric_starts_keep_the_least_cost(engine):
    class Line(Problem):
        initial = 0

        def is_goal(self, place):
            return abs(place) == 5

        def successors(self, place):
            return [(step, place + step, 1) for step in (-1, 1)]

        def canonical(self, place):
            return abs(place)

    result = solve(Line(), starts={3: 7, -3: 2, 0: 1}, engine=engine)
    assert (result.cost, result.states) == (4, [-3, -4, -5])


def test_the_cost_of_a_start_stays_exact_and_infinity_is_no_start():
    line = Named("S>A 1, A>G 1")
    assert Search(line, starts={"S": Fraction(1, 3), "G": math.inf}).run().cost == Fraction(7, 3)
    assert next(Steps(line, starts={"A": 5})).g == 5


@pytest.mark.parametrize("cost", [-1, math.nan, "3", None, math.inf])
def test_a_bad_cost_of_a_start_is_refused(cost):
    with pytest.raises(InputError, match="cost"):
        solve(Named("S>G 1"), starts={"S": cost})


def test_a_users_algorithm_refuses_the_costs_that_it_would_miss():
    with pytest.raises(InputError, match="no costs at its starts"):
        solve(Named("S>G 1"), Focal(), starts={"S": 2})


def test_hooks_that_speak_of_the_initial_state_lapse():
    assert solve(Tiles([2, 1, 3, 0])).status == "unsolvable"
    assert solve(Tiles([2, 1, 3, 0]), starts=[[1, 2, 0, 3]]).cost == 1
    far = Grid(np.ones((2, 90), bool), (0, 0), (89, 0))
    assert (solve(far).algorithm, solve(far, starts=[(80, 0)]).cost) == ("jps", 9)
    with pytest.raises(InputError, match="own start"):
        solve(far, "jps", starts=[(80, 0)])
    assert next(Steps(far, starts=[(80, 0)])).state == (80, 0)


def test_an_abstraction_covers_every_start():
    class Forwards(Numbered):
        predecessors = None

    problem = Forwards([(0, 3, 1), (1, 2, 1), (2, 3, 1)], [3], [0] * 4)
    result = solve(
        problem, heuristic=Abstraction(problem, lambda node: node), starts=[1], expansion_limit=None
    )
    assert result.cost == 2


def test_a_route_takes_its_starts_by_name():
    route = Route({2: {1: 5}, 1: {0: 1}, 0: {}}, 2, 0)
    assert (solve(route, starts=[1]).path, dict(distances(route, starts=[1]))) == ([1, 0], {1: 0, 0: 1})


@pytest.mark.parametrize(
    ("problem", "starts"),
    [
        (Tiles(HARD), [(1, 2, 3, 0)]),
        (Tiles(HARD), [(1, 1, 2, 3, 4, 5, 6, 7, 0)]),
        (Tiles(HARD), tuple(HARD)),
        (Grid([[True, False, True]], (0, 0), (2, 0)), [(1, 0)]),
        (Grid([[True, False, True]], (0, 0), (2, 0)), [(-1, 0)]),
        (Route({"A": {"B": 1}}, "A", "B"), ["Z"]),
        (RushHour("..B. XXB. .... ...."), [(1, 0)]),
        (Sokoban("#####/#@$.#/#####"), [(1, 1)]),
        (Pancakes([2, 1, 3]), [[1, 2, 3]]),
        (Pancakes([2, 1, 3]), [None]),
    ],
)
def test_a_start_that_is_no_state_is_refused(problem, starts):
    with pytest.raises(InputError, match="is no valid state"):
        solve(problem, starts=starts)


def test_a_start_on_which_only_the_heuristic_fails_is_refused(engine):
    class Stairs(Problem):
        initial = 0

        def is_goal(self, n):
            return n == 2

        def successors(self, n):
            return [("on", n + 1, 1)] if n < 2 else []

        def heuristic(self, n):
            return (2, 1, 0)[n]

    with pytest.raises(InputError, match="the start 9 is no valid state"):
        solve(Stairs(), starts=[1, 9], engine=engine)
    assert solve(Stairs(), "dijkstra", starts=[1, 9], engine=engine).cost == 1


@pytest.mark.parametrize("starts", [[], "S", 5])
def test_starts_is_a_list_of_some(starts):
    with pytest.raises(InputError, match="starts is"):
        solve(Named("S>G 1"), starts=starts)


class TwoRounds(Algorithm):
    """Weighted A*, and then A*."""

    def start_run(self, space, driver):
        return TwoRoundsRun(Order(1, 2), None, space, driver)


class TwoRoundsRun(BestFirstRun):
    def __init__(self, order, factor, space, driver):
        super().__init__(order, factor, space, driver)
        self.driver = driver

    def advance(self, budget):
        stop = super().advance(budget)
        if stop is not Stop.GOAL or self.factor:
            return stop
        self.driver.release(self.loop)
        self.outcome = None
        super().__init__(Order(), 1, self.space, self.driver)
        return Stop.PAUSED


def test_a_loop_that_a_run_gives_back_counts_once_whatever_the_engine(eager, monkeypatch):
    board = Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1])
    rounds = [solve(board, each, engine="python").stats for each in ("weighted:2/reopen", "astar")]
    monkeypatch.setattr(Compilation, "is_due", lambda self: self.python_seconds > 0.01)
    for engine in "python", "auto", "compiled":
        stats = solve(board, TwoRounds(), engine=engine).stats
        assert (stats.expanded, stats.stored) == (sum(each.expanded for each in rounds), rounds[1].stored)


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_of_distances_outlives_the_original(copier, engine):
    near = copier(distances(Tiles([1, 2, 3, 0]), engine=engine))
    gc.collect()
    assert max(near.values()) == 6
