"""A slip in a class of states is named, and never taken for a proof."""

import abc
import copy
from functools import cached_property

import pytest

from statesearch import (
    Abstraction,
    Pattern,
    Problem,
    ProblemError,
    Steps,
    check_heuristic,
    distances,
    optimal_solutions,
    show,
    solutions,
    solve,
)
from statesearch.views.trace import Trace

ALGORITHMS = [None, "astar", "ida", "iddfs", "dfs", "dfs:9", "bfs", "beam:5", "anytime", "bidirectional"]


class Lamps:
    """Its `__eq__` takes for granted that it meets only its like."""

    def __init__(self, lit):
        self.lit = lit

    def __eq__(self, other):
        return self.lit == other.lit

    def __hash__(self):
        return hash(tuple(self.lit))

    def __repr__(self):
        return f"Lamps({self.lit})"

    @cached_property
    def count(self):
        return sum(self.lit)


class HashedOnce(Lamps):
    def __hash__(self):
        return 7


class WithoutEquality(Lamps):
    __eq__, __hash__ = object.__eq__, object.__hash__


class Switching(Problem):
    reversible = True

    def __init__(self, kind=Lamps, copied=copy.deepcopy):
        self.initial, self.kind, self.copied = kind([0, 0, 0]), kind, copied

    def is_goal(self, lamps):
        return lamps.lit == [1, 0, 1]

    def goals(self):
        return [self.kind([1, 0, 1])]

    def successors(self, lamps):
        for number in range(3):
            child = self.copied(lamps)
            child.lit[number] ^= 1
            yield number, child, 1


@pytest.mark.parametrize("algorithm", ALGORITHMS[:-1])
@pytest.mark.parametrize("kind", [Lamps, HashedOnce, WithoutEquality])
@pytest.mark.parametrize("copied", [copy.copy, lambda lamps: lamps])
def test_a_hook_that_changes_its_state_is_named(algorithm, kind, copied):
    with pytest.raises(ProblemError, match="successors changed the state that it was given"):
        solve(Switching(kind, copied), algorithm)


@pytest.mark.parametrize("kind", [Lamps, HashedOnce, WithoutEquality])
def test_check_reports_a_shallow_copy(kind):
    report = check_heuristic(Switching(kind, copy.copy))
    assert (report.passed, report.admissible) == (False, None)
    assert "BROKEN: successors changed the state" in str(report)


def test_a_heuristic_or_a_goal_test_that_changes_it_is_named():
    def emptying(lamps):
        lamps.lit.append(0)
        return 0

    with pytest.raises(ProblemError, match="the heuristic changed the state"):
        solve(Switching(), heuristic=emptying)
    problem = Switching()
    problem.is_goal = emptying
    with pytest.raises(ProblemError, match="is_goal changed the state"):
        solve(problem)


class Counting(Problem):
    """It slips only at 500."""

    def __init__(self, slip):
        self.initial, self.slip = Lamps([0]), slip

    def is_goal(self, lamps):
        if self.slip == "is_goal" and lamps.lit == [500]:
            lamps.lit[0] = 900
        return lamps.lit == [1000]

    def successors(self, lamps):
        if self.slip == "successors" and lamps.lit == [500]:
            lamps.lit[0] = 900
        yield "on", Lamps([lamps.lit[0] + 1]), 1


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
@pytest.mark.parametrize("slip", ["successors", "is_goal"])
def test_so_is_one_that_slips_only_deep_in_a_search(algorithm, slip):
    with pytest.raises(ProblemError, match="a state must stay as it is"):
        solve(Counting(slip), algorithm, lambda lamps: 1000 - lamps.lit[0], engine="python")


def test_one_child_that_is_used_again_is_named():
    class Reusing(Switching):
        def successors(self, lamps):
            child = copy.deepcopy(lamps)
            for number in range(3):
                child.lit[number] ^= 1
                yield number, child, 1
                child.lit[number] ^= 1

    with pytest.raises(ProblemError, match="changed a state that it had yielded"):
        solve(Reusing())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_change_that_is_undone_and_a_cached_value_are_no_slips(algorithm):
    class Undoing(Switching):
        reversible = True

        def successors(self, lamps):
            for number in range(3):
                lamps.lit[number] ^= 1
                yield number, Lamps(lamps.lit[:]), 1
                lamps.lit[number] ^= 1

        def heuristic(self, lamps):
            return int(lamps.count != 2)

    assert solve(Undoing(), algorithm, starts=[Lamps([0, 0, 0])]).states[-1].lit == [1, 0, 1]
    assert check_heuristic(Undoing())


@pytest.mark.parametrize("hashed", [id, lambda lamps: hash((*lamps.lit, lamps.depth))])
def test_check_reports_equal_states_whose_hashes_differ(hashed):
    class Deep(Lamps):
        depth, __hash__ = 0, lambda self: hashed(self)

    def deeper(lamps):
        child = copy.deepcopy(lamps)
        child.depth += 1
        return child

    (fault,) = check_heuristic(Switching(Deep, deeper)).faults
    assert "equal, but their hashes differ" in fault


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_eq_meets_only_states_in_a_search(algorithm, tmp_path):
    problem = Switching()
    assert solve(problem, algorithm, observer=Trace(problem))
    assert list(Steps(problem, algorithm, starts=[Lamps([0, 1, 0])]))
    assert show(problem, tmp_path / "page.html", algorithms=[algorithm or "astar"]).runs[0].result


def test_eq_meets_only_states_anywhere_else():
    problem = Switching()
    for heuristic in "perimeter", "differential:2", Pattern(lambda lamps: lamps.lit[0]):
        assert solve(problem, heuristic=heuristic).cost == 2
    assert optimal_solutions(problem).count == 2
    assert [each.cost for each in solutions(problem)][:3] == [2, 2, 4]
    assert distances(problem, backward=True).path(problem.initial).cost == 2
    assert check_heuristic(problem)


class Knapsack(Problem):
    """Its `successors` fails at a goal, where no search calls it."""

    items, initial = ((4, 40), (3, 35), (3, 30), (2, 10)), (0, 6)

    def is_goal(self, state):
        return state[0] == len(self.items)

    def goals(self):
        return [(4, room) for room in range(7)]

    def successors(self, state):
        item, room = state
        weight, value = self.items[item]
        yield "leave", (item + 1, room), value
        if weight <= room:
            yield "take", (item + 1, room - weight), 0


def test_a_goal_need_not_have_moves(engine):
    found = distances(Knapsack(), engine=engine)
    assert len(found) == len(list(found)) == check_heuristic(Knapsack()).states
    assert min(cost for state, cost in found.items() if state[0] == 4) == 50
    for heuristic in "differential:2", Pattern(tuple), Abstraction(Knapsack(), tuple):
        assert solve(Knapsack(), heuristic=heuristic, engine=engine).cost == 50


def test_any_other_state_must():
    class Short(Knapsack):
        def is_goal(self, state):
            return False

    with pytest.raises(IndexError):
        distances(Short())


def test_a_beam_takes_the_cheapest_goal_of_its_layer(engine):
    class Two(Problem):
        initial = 0

        def is_goal(self, n):
            return n > 0

        def successors(self, n):
            return [(cost, cost, cost) for cost in (50, 1, 100)]

    assert solve(Two(), "beam:10", engine=engine).cost == 1


def raising(self, at):
    raise NotImplementedError


def empty(self, at):
    """Subclasses give the moves."""


@pytest.mark.parametrize(
    "placeholder",
    [{}, *({"successors": each} for each in (raising, empty, abc.abstractmethod(lambda self, at: [])))],
)
def test_a_claim_does_not_lapse_for_moves_that_its_class_left_open(placeholder):
    claims = {
        "initial": 0,
        "reversible": True,
        "goals": lambda self: [9],
        "is_goal": lambda self, at: at == 9,
    }

    class Line(type("Base", (Problem,), claims | placeholder)):
        def successors(self, at):
            return [(step, at + step, 1) for step in (1, -1)]

    assert solve(Line(), "bidirectional").cost == 9


@pytest.mark.parametrize("algorithm", ["iddfs", "dfs:9"])
def test_states_that_are_never_equal_give_no_false_path(algorithm):
    class Walk(Problem):
        initial = (0, object())

        def is_goal(self, state):
            return state[0] == 3

        def successors(self, state):
            yield "on", (state[0] + 1, object()), 1

    with pytest.raises(ProblemError, match="__eq__"):
        solve(Walk(), algorithm)
