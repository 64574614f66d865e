"""The default plan on spaces that are big enough for it to take a shortcut, some with false claims."""

import copy
import heapq
import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import (
    LimitReached,
    Pattern,
    Problem,
    ProblemError,
    distances,
    optimal_solutions,
    solutions,
    solve,
)
from statesearch.heuristics import recent_tables
from statesearch.solving import default_plan, plans
from tests.graphs import assert_legal

pytestmark = pytest.mark.long

SIZE = 10_007  # a prime, so that each move is a permutation
NOWHERE = -1


@pytest.fixture
def soon(monkeypatch):
    monkeypatch.setattr(default_plan, "SMALL", 200)
    monkeypatch.setattr(plans, "_FIRST_CHECKPOINT", 4)


class Shuffles(Problem):
    """The numbers below SIZE, joined by a few affine maps and their inverses. Those above form an island.

    The claims do not know of the `wall`, which no move enters, the one-way `chute`, or the `other` goal.
    """

    initial = 0

    def __init__(self, maps, costs, goal, wall=NOWHERE, chute=(NOWHERE, NOWHERE), other=NOWHERE):
        inverses = [(pow(a, -1, SIZE), -b * pow(a, -1, SIZE) % SIZE) for a, b in maps]
        self.maps = [(a, b, cost) for (a, b), cost in zip(maps + inverses, costs + costs, strict=True)]
        self.goal, self.wall, self.chute, self.other = goal, wall, chute, other

    def __repr__(self):
        return f"{type(self).__name__}({vars(self)})"

    def is_goal(self, n):
        return n in (self.goal, self.other)

    def goals(self):
        return [self.goal]

    def neighbours(self, n):
        for k, (a, b, cost) in enumerate(self.maps):
            yield k, (a * n + b) % SIZE + n // SIZE * SIZE, cost

    def successors(self, n):
        for k, child, cost in self.neighbours(n):
            if child != self.wall:
                yield k, child, cost
        if n == self.chute[0]:
            yield -1, self.chute[1], 1


class Reversible(Shuffles):
    reversible = True


class WithPredecessors(Shuffles):
    def predecessors(self, n):
        return self.neighbours(n)


def least_costs(problem):
    """To every state that a search can reach, and then to the nearest goal."""
    costs, heap = {}, [(0, problem.initial)]
    while heap:
        cost, state = heapq.heappop(heap)
        if state not in costs:
            costs[state] = cost
            for _, child, step in () if problem.is_goal(state) else problem.successors(state):
                heapq.heappush(heap, (cost + step, child))
    return costs, min((costs[state] for state in costs if problem.is_goal(state)), default=math.inf)


@st.composite
def spaces(draw):
    """A problem, and whether its claims are true."""
    rng = random.Random(draw(st.integers()))
    maps = [(rng.randrange(2, SIZE), rng.randrange(1, SIZE)) for _ in range(2)]
    costs = rng.choice([[1, 1], [1, 1], [1, 2**0.5]])
    kind, goal = rng.choice([Reversible, WithPredecessors]), rng.randrange(1, SIZE) + rng.choice([0, SIZE])
    by_distance = list(least_costs(kind(maps, costs, goal))[0])
    way = solve(kind(maps, costs, goal), "dijkstra", engine="python").states
    somewhere = by_distance[int(len(by_distance) ** rng.uniform(0.4, 0.999))]
    lie = rng.choice(
        [
            {},
            {"wall": rng.choice(way[-3:] or [somewhere])},
            {"chute": (somewhere, goal)},
            {"other": somewhere},
        ]
    )
    return kind(maps, costs, goal, **lie), not lie


def test_it_never_gives_a_false_path_or_a_false_unsolvable(soon):
    endings = Counter()

    @settings(max_examples=settings().max_examples // 2)
    @given(spaces())
    def holds(space):
        problem, is_honest = space
        recent_tables._tables.clear()
        reachable, least = least_costs(problem)
        try:
            result = solve(problem)
        except ProblemError:
            assert not is_honest
            endings["error"] += 1
            return
        endings[result.algorithm, bool(result.reason and result)] += 1
        assert (result.status == "unsolvable") == (least == math.inf)
        assert result.stats.expanded < 5 * len(reachable)
        if result:
            assert_legal(problem, result)
            assert result.cost == pytest.approx(least) or (result.assumes and not is_honest)
        else:
            assert not result.assumes

    holds()
    assert {"error", ("ida", False), ("bidirectional", False), ("astar", False)} <= set(endings)


MAPS = [(123, 1), (4567, 89)]


@pytest.mark.parametrize("kind", [Reversible, WithPredecessors])
@pytest.mark.parametrize("setup", [("bidirectional",), ("astar", "perimeter"), ("ida", "perimeter:99")])
def test_only_a_forward_search_says_unsolvable(kind, setup, engine):
    far = list(least_costs(kind(MAPS, [1, 1], SIZE))[0])[-1]

    class Lonely(kind):
        """Nothing leads back from the goal, so the search from there ends at once."""

        def neighbours(self, n):
            if n != SIZE:
                yield from super().neighbours(n)

    joined = Lonely(MAPS, [1, 1], SIZE, chute=(far, SIZE))
    result = solve(joined, *setup, engine=engine)
    assert (result.cost, result.algorithm, result.assumes) == (least_costs(joined)[1], "astar", "")
    assert "found no solution, but only if" in result.reason
    result = solve(Lonely(MAPS, [1, 1], SIZE), *setup, engine=engine)
    assert (result.status, result.assumes) == ("unsolvable", "")


class Corridor(Problem):
    """Its predecessors know nothing of the wall at 900."""

    initial = 0

    def is_goal(self, n):
        return n == 1000

    def goals(self):
        return [1000]

    def successors(self, n):
        if n != 899:
            yield "on", n + 1, 1
        if n == 800:
            yield "round", 1000, 500

    def predecessors(self, n):
        yield "on", n - 1, 1
        if n == 1000:
            yield "round", 800, 500


def test_a_path_from_a_backward_search_is_played_forward(engine):
    result = solve(Corridor(), "bidirectional", engine=engine)
    assert (result.cost, result.actions[-1]) == (1300, "round")
    assert "from 899 to 900, and successors has no such move" in result.reason
    with pytest.raises(ProblemError, match="successors has no such move"):
        distances(Corridor(), 200, backward=True, engine=engine).path(850)


def test_the_forward_half_finds_a_goal_that_is_not_listed(engine):
    class Two(Corridor):
        def is_goal(self, n):
            return n == 700 or n == 5000

        def goals(self):
            return [5000]

    with pytest.raises(ProblemError, match="goals and is_goal disagree about 700"):
        solve(Two(), "bidirectional", engine=engine)


def test_a_symmetry_that_is_false_far_away_proves_nothing():
    class Folded(Problem):
        initial = 0

        def is_goal(self, n):
            return n == 3000

        def successors(self, n):
            yield "on", n + 1, 1

        def canonical(self, n):
            return n % 2000

    assert solve(Folded()).cost == 3000


class Locked(Problem):
    """The door at 3000 needs the key from 2000."""

    initial = 0, False

    def is_goal(self, state):
        return state[0] == 6000

    def goals(self):
        return [(6000, False), (6000, True)]

    def successors(self, state):
        at, has_key = state
        if at < 6000 and (at != 3000 or has_key):
            yield "on", (at + 1, has_key or at == 2000), 1


def test_a_pattern_that_is_false_far_away_proves_nothing():
    keyless = Pattern(lambda state: (state[0], False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("statesearch.heuristics.projection._MOST_MOVES", 100)
        assert solve(Locked(), heuristic=keyless).cost == 6000
        assert optimal_solutions(Locked(), keyless).cost == next(solutions(Locked(), keyless)).cost == 6000


class Careless(WithPredecessors):
    def predecessors(self, n):
        if n > SIZE:
            raise IndexError("off the board")
        yield from self.neighbours(n)
        yield -1, SIZE + 1, 1


def test_hooks_that_fail_beyond_the_reach_of_a_search_are_no_error(soon):
    problem = Careless(MAPS, [1, 1], list(least_costs(Careless(MAPS, [1, 1], SIZE))[0])[-1])
    result = solve(problem)
    assert (result.cost, result.algorithm) == (least_costs(problem)[1], "astar")
    assert "off the board" in result.reason


class Digits(Problem):
    """Its states multiply steadily until there are no more. Those behind the goal never end."""

    initial = 1

    def __init__(self, count):
        self.count = count

    def is_goal(self, n):
        return n == -1

    def goals(self):
        return [-1]

    def successors(self, n):
        for digit in range(3):
            yield digit, (3 * n + digit) % self.count if n >= 0 else -(-n // 3), 1

    def predecessors(self, n):
        for digit in range(3):
            yield digit, (n + digit * self.count) // 3 if n >= 0 else 3 * n - digit, 1


@pytest.mark.parametrize("count", [250_000, 1_000_000])
def test_at_full_size_a_shortcut_that_does_not_pay_costs_only_a_few_times_astar(count):
    result = solve(Digits(count), engine="compiled")
    assert (result.status, result.assumes) == ("unsolvable", "")
    assert count < result.stats.expanded < 4 * count


def test_with_a_heuristic_a_shortcut_that_does_not_pay_is_tried_only_once(monkeypatch):
    class Guided(Digits):
        def heuristic(self, n):
            return 0

    monkeypatch.setattr("statesearch.solving.default_plan.SMALL_WITH_A_HEURISTIC", 20_000)
    result = solve(Guided(1_000_000), engine="compiled")
    assert 1_000_000 < result.stats.expanded < 1_150_000


def test_a_claim_is_tested_on_all_that_astar_has_expanded():
    class Slipped(Digits):
        def predecessors(self, n):
            for digit, previous, cost in super().predecessors(n):
                if previous != 30_000:
                    yield digit, previous, cost

    with pytest.raises(ProblemError, match="predecessors lacks the move 0 from 30000"):
        solve(Slipped(10_000_000))


class Doubling(Problem):
    """Its predecessors are true, but there are very many."""

    initial = 1

    def is_goal(self, n):
        return n == 30_000

    def goals(self):
        return [30_000]

    def successors(self, n):
        if n < 20_000:
            yield from [(0, 2 * n, 1), (1, 2 * n + 1, 1)]
        yield 2, n // 100_000, 1

    def predecessors(self, n):
        if n < 40_000:
            yield n % 2, n // 2, 1
        yield from ((2, 100_000 * n + rest, 1) for rest in range(100_000))


def test_it_keeps_to_astar_where_going_backward_is_slow(monkeypatch):
    monkeypatch.setattr("statesearch.solving.default_plan.SMALL", 5000)
    result = solve(Doubling(), engine="python", time_limit=20)
    assert (result.algorithm, result.cost, result.reason) == ("astar", 14, "")
    assert result.stats.expanded == solve(Doubling(), "astar", engine="python").stats.expanded


def test_astar_comes_back_if_a_shortcut_has_no_memory_for_its_table(monkeypatch):
    def without_memory(*_):
        raise LimitReached("memory")

    monkeypatch.setattr("statesearch.solving.default_plan.SMALL", 5000)
    monkeypatch.setattr("statesearch.solving.default_plan._SLOW", math.inf)
    monkeypatch.setattr("statesearch.solving.default_plan._SECONDS_FOR_CLAIMS", 0.01)
    monkeypatch.setattr("statesearch.heuristics.perimeter_growth.CoreStep", without_memory)
    result = solve(Doubling(), engine="python")
    assert (result.algorithm, result.cost) == ("astar", 14)
    assert result.stats.expanded > solve(Doubling(), "astar", engine="python").stats.expanded


def test_astar_is_compiled_though_the_shortcut_could_not_be(eager):
    class Unreadable(Digits):
        def predecessors(self, n):
            return copy.deepcopy(list(super().predecessors(n)))

    result = solve(Unreadable(250_000))
    assert result.stats.expanded > 250_000
    assert (result.status, result.engine, result.why_python) == ("unsolvable", "compiled", "")


def test_a_way_back_that_raises_while_it_is_tested_leaves_the_search_to_astar():
    class Unfinished(Digits):
        def predecessors(self, n):
            raise KeyError("not written yet")

    result = solve(Unfinished(250_000), engine="compiled")
    assert (result.status, result.algorithm) == ("unsolvable", "astar")
    assert result.stats.expanded > 250_000  # the first try of A* counts too
