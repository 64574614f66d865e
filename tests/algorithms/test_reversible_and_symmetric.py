import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.cube import Cube
from statesearch import InputError, Problem, ProblemError, check_heuristic, distances, show, solve
from tests.graphs import Numbered, assert_legal, bellman_ford, observable, problems, to_goal


class TwoWay(Numbered):
    """An edge and its reverse have different actions."""

    reversible = True
    predecessors = None

    def __init__(self, problem):
        edges = problem.edges + [(b, a, cost) for a, b, cost in problem.edges]
        super().__init__(edges, problem.targets, [0] * len(problem.estimates), problem.costs.typecode)


@given(
    problems().map(TwoWay),
    st.sampled_from([("bidirectional", None), ("astar", "perimeter"), ("ida", "differential:2")]),
)
def test_reversible_stands_in_for_predecessors(problem, setup):
    for engine in "python", "compiled":
        result = solve(problem, *setup, engine=engine)
        assert (result.cost if result else math.inf) == pytest.approx(to_goal(problem)[0])
        if result:
            assert_legal(problem, result)


@given(problems() | problems().map(TwoWay))
def test_backward_distances_are_the_costs_to_the_goals(problem):
    true = {node: cost for node, cost in enumerate(to_goal(problem)) if cost < math.inf}
    for engine in "python", "compiled":
        found = distances(problem, backward=True, engine=engine)
        assert dict(found) == pytest.approx(true)
        for cost in true.values():
            assert set(found.at(cost)) == {
                node for node in true if math.isclose(true[node], cost, rel_tol=1e-10)
            }
        assert set(found.farthest()) == set(found.at(max(true.values())))
        if 0 in true:
            assert_legal(problem, found.path(0))


@given(problems())
def test_backward_distances_to_other_states(problem):
    true = bellman_ford(len(problem.estimates), [(b, a, cost) for a, b, cost in problem.edges], [0])
    found = distances(problem, starts=[0], backward=True)
    assert [found.get(node, math.inf) for node in range(len(true))] == pytest.approx(true)


def test_a_budget_allows_for_rounding(engine):
    tenths = Numbered([(n, n + 1, 0.1) for n in range(5)], [5], [0] * 6, "d")
    assert distances(tenths, 0.3, engine=engine).at(0.3) == [3]


def test_levels_of_a_chosen_difficulty():
    found = distances(Cube(""), 3, backward=True)
    assert (len(found.at(2)), len(found.farthest()), found.at(2.5)) == (243, 3240, [])
    assert found.path(Cube("U R").initial).actions == ["R'", "U'"]
    with pytest.raises(InputError, match="a distance is a number"):
        found.at("2")


class Slope(Problem):
    """At one place, far up, the way back is dearer."""

    reversible = True
    initial = 0

    def __init__(self, trap, goal=3):
        self.trap, self.goal = trap, goal

    def is_goal(self, n):
        return n == self.goal

    def goals(self):
        return [self.goal]

    def successors(self, n):
        if n < 3000:
            yield "up", n + 1, 1
        if n > 0:
            yield "down", n - 1, 2 if n == self.trap else 1


@pytest.mark.parametrize(
    "use",
    [
        lambda problem: solve(problem, "bidirectional"),
        lambda problem: solve(problem, heuristic="perimeter"),
        lambda problem: solve(problem, heuristic="differential"),
        lambda problem: distances(problem, starts=[0], backward=True),
    ],
)
def test_a_move_that_cannot_be_undone_is_shown(use):
    with pytest.raises(ProblemError, match="no move undoes the move 'up' from 19 to 20 at its cost of 1"):
        use(Slope(20, goal=30))


@pytest.mark.parametrize("setup", [("bidirectional",), ("astar", "perimeter"), ("astar", "differential")])
def test_one_that_lies_behind_the_goal_is_no_error(setup):
    assert solve(Slope(20), *setup).cost == 3


def test_check_finds_it_anywhere():
    assert check_heuristic(Slope(-1))
    (fault,) = check_heuristic(Slope(2500)).faults
    assert "no move undoes the move 'up' from 2499 to 2500" in fault


def test_reversible_lapses_with_the_moves():
    class Upward(Slope):
        def successors(self, n):
            yield "up", n + 1, 1

    with pytest.raises(ProblemError, match="must give these again"):
        solve(Upward(0), "bidirectional")


class Mirrored(Numbered):
    """Two copies of a graph, with nodes 2n and 2n + 1. Every other edge crosses over."""

    initial = 1

    def __init__(self, problem):
        edges = [
            (2 * a + side, 2 * b + (side + k) % 2, cost)
            for k, (a, b, cost) in enumerate(problem.edges)
            for side in (0, 1)
        ]
        targets = [2 * node + side for node in problem.targets for side in (0, 1)]
        estimates = [each for h in problem.estimates for each in (h, 0)]
        super().__init__(edges, targets, estimates, problem.costs.typecode)

    def canonical(self, node):
        return node - node % 2


@pytest.mark.parametrize(
    "setup", [("astar",), ("ida",), ("bidirectional",), ("anytime",), ("ida", "perimeter")]
)
@given(problem=problems().map(Mirrored), limit=st.none() | st.integers(0, 3))
def test_symmetry_keeps_the_least_cost_and_the_players_own_moves(setup, problem, limit):
    python, compiled = (
        solve(problem, *setup, engine=each, expansion_limit=limit) for each in ("python", "compiled")
    )
    assert observable(python) == observable(compiled)
    if python:
        assert_legal(problem, python)
    if python.limit:
        walked = python.closest or python.states
        assert walked[0] == 1
        assert all(b in [move[1] for move in problem.successors(a)] for a, b in pairwise(walked))
    else:
        assert (python.cost if python else math.inf) == pytest.approx(to_goal(problem)[1])
    assert not check_heuristic(problem, "zero").faults


class WithGoalsMerged(Mirrored):
    """Goals are alike, as nothing comes after them. What comes before them is not."""

    def __init__(self, problem, two_way):
        source = TwoWay(problem) if two_way else problem
        Numbered.__init__(
            self, source.edges, source.targets, [0] * len(source.estimates), source.costs.typecode
        )
        self.initial, self.reversible, self.first_goal = 0, two_way, source.targets[0]
        if two_way:
            self.predecessors = None

    def canonical(self, node):
        return self.first_goal if self.is_target[node] else node


@pytest.mark.parametrize("setup", [("bidirectional",), ("ida", "perimeter")])
@given(problem=st.builds(WithGoalsMerged, problems(), st.booleans()))
def test_states_need_to_be_alike_only_in_what_lies_ahead(setup, problem):
    result = solve(problem, *setup)
    assert (result.cost if result else math.inf) == pytest.approx(to_goal(problem)[0])
    if result:
        assert_legal(problem, result)


@given(problems().map(Mirrored))
def test_landmarks_are_not_asked_about_a_twin_that_the_start_cannot_reach(problem):
    result = solve(problem, heuristic="differential:2")
    assert (result.cost if result else math.inf) == pytest.approx(to_goal(problem)[1])


class Jugs(Problem):
    """Four jugs of one size, so their order does not matter."""

    initial = 0, 0, 3, 0

    def is_goal(self, jugs):
        return sum(jugs) == 20

    def successors(self, jugs):
        for k in range(4):
            if jugs[k] < 6:
                yield k, (*jugs[:k], jugs[k] + 1, *jugs[k + 1 :]), 1

    def canonical(self, jugs):
        return tuple(sorted(jugs))


def test_a_picture_marks_the_whole_path_among_the_canonical_states(tmp_path):
    problem = Jugs()
    problem.initial = 6, 3, 5, 4
    (run,) = show(problem, tmp_path / "jugs.html").runs
    assert len(run.path) == len(run.result.states) == 3


def test_duplicates_are_found_by_it(engine):
    class Plain(Jugs):
        canonical = None

    plain, reduced = solve(Plain(), engine=engine), solve(Jugs(), engine=engine)
    assert_legal(Jugs(), reduced)
    assert reduced.stats.stored < plain.stats.stored / 5
    assert (reduced.cost, reduced.assumes) == (17, "canonical() merges only states that are symmetric")


@pytest.mark.parametrize(
    ("canonical", "message"),
    [
        (lambda jugs: (min(jugs[0], 1), *jugs[1:]), "only one of them is a goal"),
        (lambda jugs: (0, 0, 3, 0) if jugs == (0, 1, 3, 0) else jugs, "only one of them has a move like"),
        (lambda jugs: (*jugs[1:], jugs[0]), "for that"),
        (sum, "must give a state"),
        (sorted, "must give a state"),
    ],
)
def test_a_false_symmetry_is_shown(canonical, message):
    problem = Jugs()
    problem.canonical = canonical
    with pytest.raises(ProblemError, match=message):
        solve(problem)
    assert message in check_heuristic(problem).faults[0]
