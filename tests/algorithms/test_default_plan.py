"""What runs on a user's own problem when no algorithm is named."""

import itertools

import pytest

from examples.cube import Cube
from examples.topspin import TopSpin
from statesearch import Problem, ProblemError, Search, Steps, compare, solve
from statesearch.engine.compiled.best_first import CompiledBestFirst
from statesearch.engine.memory import memory_used
from statesearch.errors import LimitReached
from statesearch.heuristics import perimeter_growth as growth
from statesearch.heuristics import recent_tables
from statesearch.solving import default_plan, plans
from tests.graphs import Named, assert_legal, observable


@pytest.fixture(autouse=True)
def everything_is_big(monkeypatch):
    monkeypatch.setattr(default_plan, "SMALL", 2000)
    monkeypatch.setattr(default_plan, "SMALL_WITH_A_HEURISTIC", 4000)
    monkeypatch.setattr(plans, "_FIRST_CHECKPOINT", 16)
    monkeypatch.setattr(growth.PerimeterGrowth, "_load", lambda *_: None)
    recent_tables._tables.clear()


class Plain(Problem):
    initial = 0, 0
    reversible = True

    def is_goal(self, cell):
        return cell == (40, 30)

    def goals(self):
        return [(40, 30)]

    def successors(self, cell):
        for dx, dy in (1, 0), (0, 1), (-1, 0), (0, -1):
            yield (dx, dy), (cell[0] + dx, cell[1] + dy), 1


class Bare(Cube):
    reversible = False
    goals = None


def test_a_small_problem_gets_astar(engine):
    result = solve(Cube("U R"), engine=engine)
    assert observable(result) == observable(solve(Cube("U R"), "astar"))
    assert (result.algorithm, result.assumes) == ("astar", "")


@pytest.mark.parametrize(
    ("problem", "heuristic", "ran", "cost"),
    [
        (Plain(), None, ("astar", "default"), 70),
        (Plain(), lambda cell: 0, ("astar", "<lambda>"), 70),
        (Cube("U R' B' L R2 D2"), None, ("ida", "perimeter"), 6),
        (Cube("U R' B' L R2 D2"), "perimeter", ("ida", "perimeter"), 6),
        (Cube("U R' B' L R2 D2"), lambda cube: int(cube[0] != 0), ("ida", "max:<lambda>,perimeter"), 6),
        (Bare("U R' B'"), None, ("astar", "default"), 3),
    ],
)
def test_it_moves_to_what_the_hooks_allow_and_says_so(problem, heuristic, ran, cost):
    results = []
    for engine in "python", "compiled":
        recent_tables._tables.clear()
        results.append(solve(problem, heuristic=heuristic, engine=engine))
    python, compiled = results
    assert observable(python) == observable(compiled)
    assert ((python.algorithm, python.heuristic), python.cost, python.optimal) == (ran, cost, True)
    assert_legal(problem, python)


def test_it_can_be_compared_by_name():
    table = compare(Cube("U R' B' L"), ["default", "astar"])
    assert [row[0].algorithm for row in table.results] == ["ida", "astar"]


def test_uneven_costs_keep_it_from_deepening():
    class Weighted(TopSpin):
        reversible = True

        def successors(self, ring):
            for place, child, _ in super().successors(ring):
                yield place, child, 1 + place**0.5

    assert solve(Weighted.scrambled(12, 7, seed=1)).algorithm == "bidirectional"


@pytest.fixture
def little_memory(monkeypatch):
    """It has room for a thousand expansions of A*."""
    advance = CompiledBestFirst.advance

    def limited(loop, budget):
        if loop.expanded >= 1000:
            raise LimitReached("memory")
        return advance(loop, budget.pausing_after(1000 - loop.expanded))

    monkeypatch.setattr(CompiledBestFirst, "advance", limited)


def test_ida_takes_over_when_memory_runs_out(little_memory):
    result = solve(Bare("U R' B' L"), engine="compiled")
    assert (result.algorithm, result.cost, result.optimal) == ("ida", 4, True)


def test_with_no_other_limit_it_gives_up_in_the_end(little_memory):
    result = solve(Bare("U R' B' L R2 D2 L2 F' L'"), engine="compiled")
    assert (result.limit, result.algorithm) == ("memory", "ida")
    assert 4 <= result.lower_bound <= 9
    assert result.reason.startswith("these moves look reversible; add `reversible = True` and `goals()`")


def test_it_does_not_give_up_while_the_perimeter_can_grow(monkeypatch):
    monkeypatch.setattr(default_plan, "_PATIENCE", 0)
    result = solve(Cube("U R' B' L R2 D2 L2 F'"), engine="compiled")
    assert (result.algorithm, result.cost) == ("ida", 8)


def test_ida_that_gets_nowhere_gives_way_to_astar_while_there_is_memory():
    search = Search(Cube("U R' B' L R2 D2 L2 F' L'"), heuristic="perimeter:1", engine="compiled")
    ran = [search.run(expansion_limit=1000).algorithm for _ in range(100)]
    assert [name for name, _ in itertools.groupby(ran)][:3] == ["ida", "astar", "ida"]


def test_a_heuristic_that_drops_too_far_keeps_it_to_astar():
    cube = Cube("U R' B' L")
    result = solve(cube, heuristic=lambda state: 2 * (state[0] != 0 and state[9] == 1))
    assert result.stats.stored > default_plan.SMALL_WITH_A_HEURISTIC
    assert result.algorithm == "astar"


def test_with_little_memory_it_keeps_to_astar_for_as_long_as_that_fits():
    assert solve(Cube("U R' B' L"), memory_limit=memory_used() + (300 << 20)).algorithm == "astar"


class Lattice(Problem):
    """At first the states multiply, but there are only 5**6 of them."""

    initial, goal, reversible = (0,) * 6, (4,) * 6, True

    def is_goal(self, point):
        return point == self.goal

    def goals(self):
        return [self.goal]

    def successors(self, point):
        for axis in range(6):
            for to in point[axis] - 1, point[axis] + 1:
                if 0 <= to < 5:
                    yield axis, (*point[:axis], to, *point[axis + 1 :]), 1


def test_it_keeps_to_astar_where_the_growth_is_falling():
    assert observable(solve(Lattice())) == observable(solve(Lattice(), "astar"))


@pytest.mark.parametrize("listed", [lambda: [], lambda: ((n, 99) for n in itertools.count())])
def test_it_does_not_start_from_no_goals_or_from_countless_ones(listed):
    problem = Cube("U R' B'")
    problem.goals = listed
    assert observable(solve(problem)) == observable(solve(Cube("U R' B'"), "astar"))


def test_a_goal_that_is_not_listed_is_shown():
    class Either(Cube):
        def __init__(self, scramble, other):
            super().__init__(scramble)
            self.other = Cube(other).initial

        def is_goal(self, cube):
            return cube in (Cube.goals(self)[0], self.other)

        def goals(self):
            return Cube.goals(self)

    for other in "U", "U R' B' L R2":
        with pytest.raises(ProblemError, match="goals and is_goal disagree"):
            solve(Either("U R' B' L R2 D2 L2 F'", other), "ida", "perimeter:4")


def test_the_lower_bound_never_falls_when_the_algorithm_changes():
    cube = Cube("U R' B' L R2 D2 L2 F'")
    bounds = [solve(cube, expansion_limit=limit).lower_bound for limit in range(100, 400, 25)]
    assert bounds == sorted(bounds)


def test_a_watched_search_stays_astar():
    steps = Steps(Cube("U R' B'"), None)
    assert sum(event.kind == "start" for event in steps) == 1
    assert steps.result.algorithm == "astar"


def test_hooks_that_break_their_claims_are_shown_before_they_are_relied_on():
    class Wrong(Cube):
        def goals(self):
            return [*Cube.goals(self), Cube("U R' B' L R2 D2 L2").initial]

    with pytest.raises(ProblemError, match="goals and is_goal disagree"):
        solve(Wrong("U R' B' L R2 D2"))


class WithGoals(Cube):
    reversible = False


class WithoutGoals(Cube):
    goals = None


@pytest.mark.parametrize(
    ("problem", "algorithm", "advice"),
    [
        (Bare("U R F"), None, "these moves look reversible; add `reversible = True` and `goals()`;"),
        (WithGoals("U R F"), None, "these moves look reversible; add `reversible = True`;"),
        (WithoutGoals("U R F"), None, "add `goals()`"),
        (Named("S>A 1, A>B 1, B>C 1, C>G 1"), None, "add `predecessors(state)` and `goals()`"),
        (Cube("U R F"), "astar", "name no algorithm"),
        (Cube("U R F"), None, "add a Pattern"),
    ],
)
def test_the_advice_fits_the_problem(problem, algorithm, advice):
    assert solve(problem, algorithm, expansion_limit=2).reason.startswith(advice)


def test_a_negative_cost_points_to_maximising():
    with pytest.raises(ProblemError, match="To maximise a score"):
        solve(Named("S>G -1"))
