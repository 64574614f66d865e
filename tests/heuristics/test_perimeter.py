import gc
import math
import weakref
from fractions import Fraction
from functools import partial
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.cube import Cube
from examples.pancakes import shuffled
from examples.topspin import TopSpin
from puzzles.tiles import Tiles
from statesearch import InputError, Maximum, Perimeter, Problem, ProblemError, Search, check_heuristic, solve
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.heuristics import perimeter_growth as growth
from statesearch.heuristics import perimeter_table, recent_tables
from statesearch.heuristics.least_cost import least_cost
from tests.graphs import Named, Numbered, assert_legal, observable, problems, to_goal


@pytest.fixture(autouse=True)
def no_balls_yet(tmp_path, monkeypatch):
    monkeypatch.setattr(
        growth.cache,
        "folder",
        lambda shelf, old=growth.cache.folder: tmp_path if shelf == "tables" else old(shelf),
    )
    recent_tables._tables.clear()


class Stepped(Numbered):
    """Its source shows that no move costs less than 2."""

    def __init__(self, problem):
        edges = [(a, b, 2 + (cost > 1)) for a, b, cost in problem.edges]
        super().__init__(edges, problem.targets, [0] * len(problem.estimates))

    def successors(self, node):
        for k, tail in enumerate(self.tails):
            if tail == node and self.costs[k] == 2:
                yield k, self.heads[k], 2
            elif tail == node:
                yield k, self.heads[k], 3

    def predecessors(self, node):
        return Numbered.predecessors(self, node)


def estimates_as_it_grows(problem, engine, bits, jobs=1):
    """A tiny core, and then filters of so many bits for a state. With none, a filter is one word."""
    constants = {"BUSHY": 0, "_BITS_FOR_A_STATE": bits, "_BITS_SET": 3, "_RUNAWAY": 1000}
    recent_tables._tables.clear()
    with (
        mock.patch.multiple(perimeter_table, FIRST_CORE=1, **constants),
        mock.patch.object(growth, "FIRST_CORE", 1),
        mock.patch.object(growth.PerimeterGrowth, "_load", return_value=None),
    ):
        growing = growth.PerimeterGrowth(problem, "perimeter", None, 1 << 30)
        for _ in range(8):
            yield growing.estimate()
            driver = Driver(engine, Meter(Limits(), jobs))
            growing.end_step(driver.complete(partial(growing.start_step, driver)))


@given(problems() | problems().map(Stepped), st.sampled_from([0, 64]))
def test_it_is_admissible_at_every_size_and_the_same_on_both_engines(problem, bits):
    true, nodes = to_goal(problem), range(len(problem.estimates))
    python, compiled, threaded = (
        [list(map(each, nodes)) for each in estimates_as_it_grows(problem, engine, bits, jobs)]
        for engine, jobs in (("python", 1), ("compiled", 1), ("compiled", 2))
    )
    assert python == compiled
    for estimates in python + threaded:
        assert all(h <= least * (1 + 1e-9) for h, least in zip(estimates, true, strict=True))


@pytest.mark.long
@given(problems() | problems().map(Stepped), st.sampled_from(["astar", "ida"]), st.integers(0, 4))
def test_a_search_with_colliding_filters_finds_the_least_cost(problem, algorithm, steps):
    *_, estimate = (
        each for _, each in zip(range(steps + 1), estimates_as_it_grows(problem, "python", 0), strict=False)
    )
    for heuristic in estimate, Maximum("default", estimate):
        python, compiled = (
            solve(problem, algorithm, heuristic, engine=each) for each in ("python", "compiled")
        )
        assert observable(python) == observable(compiled)
        assert (python.cost if python else math.inf) == pytest.approx(to_goal(problem)[0])


def test_a_full_filter_only_lowers_the_estimate():
    cube, far = Cube(""), Cube("U R' B' L R2 D2").initial
    assert Perimeter(4).build(cube)(far) == 5
    with mock.patch.object(perimeter_table, "_BITS_FOR_A_STATE", 0):
        assert Perimeter(4, memory="100MB").build(cube)(far) < 5


def radius_for(problem):
    return Perimeter().build(problem).growth._shared.table.beyond - 1


def test_it_grows_with_the_search_and_serves_the_next_one(engine):
    problem, other = (TopSpin.scrambled(12, 30, seed) for seed in (1, 2))
    at_first, result = radius_for(other), solve(problem, "ida", "perimeter", engine=engine)
    assert result.cost == solve(problem, "bidirectional").cost
    assert radius_for(other) >= at_first + 2
    assert result.assumes == "every move can be undone at the same cost, and goals() lists every goal"


def test_it_is_found_on_disk_unless_the_moves_have_changed():
    problem = TopSpin.scrambled(12, 30, seed=1)
    at_first, cost = radius_for(problem), solve(problem, "ida", "perimeter", engine="compiled").cost
    recent_tables._tables.clear()
    assert radius_for(problem) >= at_first + 2
    assert solve(problem, "ida", "perimeter", engine="python").cost == cost
    other = TopSpin.scrambled(12, 9, seed=1, window=5)
    assert solve(other, "ida", "perimeter", engine="compiled").cost == solve(other, "bidirectional").cost


def test_growing_goes_on_after_a_limit():
    cube = Cube("U R' B' L R2 D2 L2 F'")
    search, limits = Search(cube, "ida", "perimeter", engine="compiled"), 0
    while not (result := search.run(expansion_limit=300)):
        assert (result.limit, result.closest[0]) == ("expansions", cube.initial)
        assert result.lower_bound <= 8
        limits += 1
    assert result.cost == 8
    assert limits == (result.stats.expanded - 1) // 300


def test_it_keeps_to_its_memory():
    result = solve(Cube("U R' B' L R2 D2 L2 F' L'"), "ida", Perimeter(memory="300KB"), engine="compiled")
    (shared,) = recent_tables._tables.values()
    assert result.cost == 9
    assert shared.table.filters
    assert shared.table.size <= 300 << 10


def test_compiled_code_does_not_keep_a_filter_alive():
    solve(Cube("U R' B' L R2 D2 L2 F'"), "ida", "perimeter:6", engine="compiled")
    (shared,) = recent_tables._tables.values()
    memory = weakref.ref(shared.table.filters[0].words.obj)
    del shared
    recent_tables._tables.clear()
    gc.collect()
    assert memory() is None


def test_it_combines_with_the_problems_own_heuristic():
    report = check_heuristic(shuffled(8), "perimeter", against="gaps")
    assert (report.admissible, report.dominance.partition(":")[0]) == (True, "perimeter dominates gaps")


def test_it_assumes_nothing_of_a_bundled_puzzle():
    result = solve(Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1]), heuristic="perimeter:12")
    assert (result.cost, result.assumes) == (31, "")


def test_exact_costs_stay_exact():
    class Thirds(Named):
        def predecessors(self, node):
            return [(k, a, cost) for k, (a, b, cost) in enumerate(self.edges) if b == node]

        def goals(self):
            return ["G"]

    problem = Thirds("S>A 1/3, A>G 1/3, S>G 1", Fraction)
    assert Perimeter().build(problem)("S") == Fraction(2, 3)
    assert_legal(problem, solve(problem, heuristic="perimeter"))


def test_endless_free_moves_around_the_goal_do_not_hold_it_up():
    class Sink(Problem):
        initial = -3000

        def is_goal(self, n):
            return n == 0

        def goals(self):
            return [0]

        def successors(self, n):
            return [("in", n - 1, 0)] if n > 0 else [("on", n + 1, 1)] if n else []

        def predecessors(self, n):
            return [("in", n + 1, 0)] * (n >= 0) + [("on", n - 1, 1)] * (n <= 0)

    assert solve(Sink(), heuristic="perimeter").cost == 3000


def test_what_it_needs_is_named():
    with pytest.raises(ProblemError, match=r"reversible = True.*predecessors.*goals\(\)"):
        solve(Named("S>G 1"), heuristic="perimeter")
    with pytest.raises(InputError, match=r"would need at least [\d,.]+ GB"):
        solve(Cube("U"), heuristic=Perimeter(9, memory="1MB"))
    for spelling in "perimeter:far", "perimeter:-1":
        with pytest.raises(InputError, match="radius"):
            solve(Cube("U"), heuristic=spelling)


def yielded(state):
    yield "a", state, 2
    yield from (("b", each, 1.5) for each in state)


def appended(state):
    moves = []
    for each in state:
        moves.append(("a", each, 3))
    return moves if state else []


def appended_only(state):
    moves = []
    moves.append(("a", state, 3))
    if not state:
        return []
    return moves


def extended(state):
    moves = []
    moves.append(("a", state, 3))
    moves.extend(state)
    return moves


def computed(state):
    yield "a", state, 2
    yield "b", state, len(state)


def delegated(state):
    yield "a", state, 2
    yield from computed(state)


@pytest.mark.parametrize(
    ("hook", "least"),
    [
        (yielded, 1.5),
        (appended_only, 3),
        (appended, 0),
        (extended, 0),
        (computed, 0),
        (delegated, 0),
        (len, 0),
    ],
)
def test_a_least_cost_is_claimed_only_where_the_source_shows_it(hook, least):
    assert least_cost(hook) == least
