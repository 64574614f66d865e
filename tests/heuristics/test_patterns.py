import math
import pickle
from contextlib import contextmanager
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.cube import STICKERS, Cube
from examples.pancakes import Pancakes, shuffled
from examples.topspin import TopSpin
from statesearch import Abstraction, InputError, Pattern, Problem, ProblemError, check_heuristic, solve
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.heuristics import building, goal_tables, pattern, projection, recent_tables
from statesearch.heuristics.costs import ByFingerprint, Costs
from tests.graphs import Named, Numbered, observable, problems, to_goal


class Pair(Problem):
    """Two tokens, each on a graph of its own. Either is a pattern of the whole."""

    initial = 0, 0

    def __init__(self, first, second):
        self.first, self.second = first, second

    def __repr__(self):
        return f"Pair({self.first}, {self.second})"

    def is_goal(self, pair):
        return self.first.is_goal(pair[0]) and self.second.is_goal(pair[1])

    def goals(self):
        return [(a, b) for a in self.first.targets for b in self.second.targets]

    def successors(self, pair):
        for k, node, cost in self.first.successors(pair[0]):
            yield k, (node, pair[1]), cost
        for k, node, cost in self.second.successors(pair[1]):
            yield ~k, (pair[0], node), cost

    def predecessors(self, pair):
        for k, node, cost in self.first.predecessors(pair[0]):
            yield k, (node, pair[1]), cost
        for k, node, cost in self.second.predecessors(pair[1]):
            yield ~k, (pair[0], node), cost


def itself(node):
    return node


PATTERNS = {
    "a state of its own": lambda: Pattern(lambda pair: (pair[0], 0)),
    "only a key": lambda: Pattern(lambda pair: pair[0]),
    "numbered": lambda: Pattern(lambda pair: pair[0], state_index=itself, state_count=9),
}


@contextmanager
def built_on(engine):
    recent_tables._tables.clear()
    with tables_on(engine), mock.patch.object(goal_tables, "cached_building", uncached):
        yield


def tables_on(engine, jobs=1):
    return mock.patch.object(
        building, "Driver", lambda _, meter, progress: Driver(engine, Meter(Limits(), jobs))
    )


def uncached(name, steps, *_):
    return memoryview((yield from steps))


@pytest.mark.long
@pytest.mark.parametrize("kind", PATTERNS)
@given(first=problems(), second=problems())
def test_a_pattern_gives_its_true_cost_on_both_engines(kind, first, second):
    problem, true = Pair(first, second), to_goal(first)
    for engine in "python", "compiled":
        with built_on(engine):
            estimate = PATTERNS[kind]().build(problem)
        assert [estimate((node, 0)) for node in range(len(true))] == pytest.approx(true)
    python, compiled = (solve(problem, "astar", estimate, engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert (python.cost if python else math.inf) == pytest.approx(true[0] + to_goal(second)[0])


class Indexed(Numbered):
    state_count = 9

    def state_index(self, node):
        return node


@given(problems(), st.sampled_from([("python", 1), ("compiled", 1), ("compiled", 2)]))
def test_deepening_fills_a_table_with_costs_rounded_down_and_capped(problem, setup):
    indexed = Indexed(problem.edges, problem.targets, problem.estimates, problem.costs.typecode)
    space = goal_tables.Space(indexed, problem.targets, indexed.predecessors, state_index=itself)
    with tables_on(*setup):
        costs = building.finish(
            goal_tables.deepening.filled(space, len(problem.estimates), True, lambda *_: None)
        )
    floored = Numbered(
        [(a, b, int(cost)) for a, b, cost in problem.edges], problem.targets, problem.estimates
    )
    assert list(map(costs.at, range(len(problem.estimates)))) == [
        cost if cost == math.inf else min(cost, 254) for cost in to_goal(floored)
    ]


def blur(stack):
    return tuple(max(size, 4) for size in stack)


def places_of_the_largest(stack):
    return tuple(stack.index(size) for size in (5, 6, 7))


def as_number(places):
    return 49 * places[0] + 7 * places[1] + places[2]


def test_a_table_too_big_to_sweep_is_filled_by_deepening(monkeypatch):
    monkeypatch.setattr(goal_tables, "_MOST_SWEPT_BYTES", 0)
    monkeypatch.setattr(goal_tables, "_PROBED", 30)
    filled = mock.Mock(wraps=goal_tables.deepening.filled)
    monkeypatch.setattr(goal_tables.deepening, "filled", filled)
    numbered = Pattern(places_of_the_largest, state_index=as_number, state_count=343)
    report = check_heuristic(shuffled(7), numbered, against=Pattern(blur))
    assert (report.rival[1:], filled.call_count) == ((0, 0), 1)


class Forwards(Pancakes):
    predecessors = None


@pytest.mark.parametrize("kind", [Pancakes, Forwards])
def test_it_equals_the_abstraction_that_needs_a_second_problem(kind):
    stack = kind([3, 7, 1, 5, 2, 6, 4])
    report = check_heuristic(stack, Pattern(blur), against=Abstraction(Pancakes(blur(stack.goal)), blur))
    assert (report.consistent, report.rival[1:]) == (True, (0, 0))


def test_some_of_a_cubes_stickers_are_a_pattern():
    edges = [i for i, (cubie, _) in enumerate(STICKERS) if cubie.count(0) == 1]
    top = Pattern(lambda cube: tuple(cube[i] == 0 for i in edges))
    plain, guided = (solve(Cube("F R2 B' D"), "astar", each) for each in ("zero", top))
    assert plain.cost == guided.cost == 4
    assert guided.stats.expanded < plain.stats.expanded / 5


def test_a_table_takes_a_byte_an_entry_and_is_kept_on_disk(monkeypatch):
    def five(ring):
        return tuple(min(token, 5) for token in ring)

    with built_on("compiled"):
        table = Pattern(five).build(TopSpin(range(12))).table
    assert (table.costs.items.itemsize, sum(key < 2**62 for key in table.keys)) == (1, 95_040)
    Pattern(five).build(TopSpin(range(12)))
    recent_tables._tables.clear()
    monkeypatch.setattr(goal_tables, "swept", None)
    assert Pattern(five).build(TopSpin.scrambled(12, 5, seed=2)).table.keys == table.keys


@given(
    st.dictionaries(st.integers(0, 2**62 - 1) | st.integers(2**62 - 9, 2**62 - 1), st.integers(0, 70_000)),
    st.integers(0, 2**62 - 1),
)
def test_a_table_by_fingerprint_is_a_mapping(costs, other):
    table = ByFingerprint.of([*costs, *costs], [*costs.values(), *(cost + 1 for cost in costs.values())], -1)
    assert {key: table.of_key(key) for key in [other, *costs]} == {other: -1} | costs


@pytest.mark.parametrize(("cost", "size"), [(254, 1), (255, 2), (3.0, 1), (65_535, 4), (2**32, 8), (0.5, 8)])
def test_costs_take_the_fewest_bytes_that_hold_them(cost, size):
    costs = Costs.placed(3, [0, 2], [cost, math.inf])
    assert (costs.items.itemsize, list(map(costs.at, range(3)))) == (size, [cost, math.inf, math.inf])


@pytest.mark.parametrize("project", [lambda stack: stack[:3], lambda stack: stack[0] + stack[1]])
def test_a_projection_that_loses_moves_is_refused_with_one(project):
    with pytest.raises(ProblemError, match="the projection loses the move"):
        solve(shuffled(8), heuristic=Pattern(project))


class Maze(Problem):
    """A wall has one door, far from both ends, and a key lies off the way."""

    initial, reversible = (0, 0, False), True

    def is_goal(self, state):
        return state[:2] == (39, 0)

    def goals(self):
        return [(39, 0, True), (39, 0, False)]

    def successors(self, state):
        x, y, has_key = state
        if (x, y) == (0, 30):
            yield "key", (x, y, not has_key), 1
        for to in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= min(to) <= max(to) < 40 and (to[0] != 20 or (to[1] == 0 and has_key)):
                yield to, (*to, has_key), 1


def test_a_pattern_that_leaves_out_a_key_must_give_it(monkeypatch):
    monkeypatch.setattr(projection, "_SECONDS", 60)
    for project in lambda state: state[:2], lambda state: (*state[:2], False):
        with pytest.raises(ProblemError, match="the value that allows the most"):
            solve(Maze(), heuristic=Pattern(project))
    assert (
        solve(Maze(), heuristic=Pattern(lambda state: (*state[:2], True))).cost == solve(Maze()).cost == 100
    )


def test_a_table_that_was_used_can_be_pickled():
    stack, table = shuffled(7), Pattern(places_of_the_largest)
    with built_on("compiled"):
        built = table.build(stack)
    assert pickle.loads(pickle.dumps(table)).build(stack)(stack.initial) == built(stack.initial)


def test_a_table_of_unknown_size_does_not_take_all_the_memory(monkeypatch):
    monkeypatch.setattr(pattern, "_MOST_BYTES", 30 << 20)
    with pytest.raises(InputError, match="too many entries"):
        solve(Cube("U"), heuristic=Pattern(itself))


def test_what_it_needs_is_named():
    with pytest.raises(ProblemError, match=r"Pattern needs Named to have a method goals\(\)"):
        solve(Named("S>G 1"), heuristic=Pattern(str.lower))
    for project in list, lambda stack: (size for size in stack):
        with pytest.raises(ProblemError, match="make a tuple"):
            solve(shuffled(), heuristic=Pattern(project))
    with pytest.raises(ProblemError, match="each pattern needs a number of its own"):
        solve(shuffled(7), heuristic=Pattern(places_of_the_largest, state_index=sum, state_count=343))
    with pytest.raises(InputError, match=r"needs [\d,.]+ GB"):
        solve(
            Cube("U"),
            heuristic=Pattern(itself, state_index=lambda cube: hash(cube) % 10**15, state_count=10**15),
        )
    with pytest.raises(InputError, match="state_count"):
        Pattern(blur, state_index=sum)
