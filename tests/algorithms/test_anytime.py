"""The portfolio behind `anytime`, and the beams in it."""

import math
import random
import signal
import subprocess
import sys
import threading
from subprocess import PIPE

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.tiles import Tiles
from statesearch import Algorithm, Problem, Search, solve
from statesearch.algorithms.best_first import BestFirstRun
from statesearch.algorithms.portfolio import turns
from statesearch.algorithms.portfolio.both_ends import BothEnds
from statesearch.algorithms.portfolio.member import Member
from statesearch.algorithms.portfolio.shortcuts import Shortcuts
from statesearch.algorithms.portfolio.walks import Walks
from statesearch.engine import limits
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Order
from statesearch.errors import LimitReached

ENGINES = "python", "compiled"
BIG_BOARD = [14, 5, 9, 2, 18, 8, 23, 19, 12, 17, 15, 0, 10, 20, 4, 6, 11, 21, 1, 7, 24, 3, 16, 22, 13]


class Web(Problem):
    """Random edges, and estimates that are admissible but not consistent."""

    initial = 0

    def __init__(self, seed, size):
        rng = random.Random(seed)
        self.edges = [[(rng.randrange(size), rng.randrange(9)) for _ in range(3)] for _ in range(size)]
        self.goal = size - 1
        left = [math.inf] * (size - 1) + [0]
        for _ in range(size):
            left = [min([left[n], *(cost + left[to] for to, cost in self.edges[n])]) for n in range(size)]
        self.least = left[0]
        self.estimates = [rng.randint(0, min(each, 99)) for each in left]

    def is_goal(self, n):
        return n == self.goal

    def successors(self, n):
        for to, cost in self.edges[n]:
            yield to, to, cost

    def heuristic(self, n):
        return self.estimates[n]


class Schedule(Problem):
    """Every order of the jobs is a solution. A job costs its weight times the time at which it ends."""

    def __init__(self, seed, count):
        rng = random.Random(seed)
        self.jobs = [(1 + rng.random(), 1 + rng.random()) for _ in range(count)]
        self.initial = (1 << count) - 1

    def is_goal(self, left):
        return left == 0

    def successors(self, left):
        time = 0.0
        for job, (length, _) in enumerate(self.jobs):
            time += 0.0 if left >> job & 1 else length
        for job, (length, weight) in enumerate(self.jobs):
            if left >> job & 1:
                yield job, left ^ 1 << job, weight * (time + length)


class Edges(Problem):
    initial = "S"

    def __init__(self, text):
        self.edges = [(each[0], each[2], int(each[3:])) for each in text.split(", ")]

    def is_goal(self, state):
        return state == "G"

    def successors(self, state):
        return [(to, to, cost) for start, to, cost in self.edges if start == state]


class Blocks(Problem):
    """A state says what each block stands on. Most moves leave the estimate as it is."""

    def __init__(self, count):
        rng = random.Random(count)
        self.initial, self.goal = (self._towers(rng.sample(range(count), count)) for _ in range(2))

    def _towers(self, blocks):
        below = dict(zip(blocks, [-1] * 4 + blocks, strict=False))
        return tuple(below[block] for block in sorted(blocks))

    def is_goal(self, below):
        return below == self.goal

    def successors(self, below):
        clear = [block for block in range(len(below)) if block not in below]
        for block in clear:
            for target in [-1, *clear]:
                if target not in (block, below[block]):
                    yield (block, target), (*below[:block], target, *below[block + 1 :]), 1

    def heuristic(self, below):
        count = 0
        for block in range(len(below)):
            while block != -1 and below[block] == self.goal[block]:
                block = below[block]
            count += block != -1
        return count


class Pancakes(Problem):
    initial, reversible = (6, 9, 3, 5, 8, 10, 7, 1, 4, 2, 0), True

    def goals(self):
        return [tuple(range(11))]

    def is_goal(self, stack):
        return stack == tuple(range(11))

    def successors(self, stack):
        for count in range(2, 12):
            yield count, stack[:count][::-1] + stack[count:], 1


def textbook_beam(problem, width):
    layer = {problem.initial: 0}
    while not any(map(problem.is_goal, layer)):
        children = {}
        for state, g in layer.items():
            for _, child, cost in problem.successors(state):
                children[child] = min(g + cost, children.get(child, math.inf))
        layer = dict(sorted(children.items(), key=lambda item: item[1])[:width])
    return min(layer.values())


@pytest.fixture
def short_turns(monkeypatch):
    """So that every member gets turns on a small problem."""
    monkeypatch.setattr(Member, "size", 2)
    monkeypatch.setattr(Shortcuts, "size", 1)


def course(result):
    return result.cost, result.lower_bound, result.stats.expanded, result.stats.generated, result.actions


@pytest.mark.parametrize("engine", ENGINES)
def test_it_ends_with_the_optimum_and_every_bound_is_true(engine, short_turns):
    @given(st.integers(0, 10**6), st.integers(2, 60))
    def check(seed, size):
        problem, found = Web(seed, size), []
        result = solve(problem, "anytime", engine=engine, on_solution=found.append)
        if problem.least == math.inf:
            assert result.status == "unsolvable"
            return
        assert result.optimal and result.cost == problem.least == found[-1].cost
        assert [each.cost for each in found] == sorted({each.cost for each in found}, reverse=True)
        for limit in range(0, result.stats.expanded, 7):
            found.append(solve(problem, "anytime", engine=engine, expansion_limit=limit))
        for each in found:
            assert each.lower_bound <= problem.least
            assert each.factor is None or each.cost <= each.factor * problem.least + 1e-9

    check()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("width", [1, 3, 20])
def test_a_beam_gives_what_a_textbook_one_does(engine, width):
    for seed in range(10):
        problem = Schedule(seed, 9)
        result = solve(problem, f"beam:{width}", engine=engine)
        assert result.cost == pytest.approx(textbook_beam(problem, width))
        assert result.stats.stored <= (width + 1) * 10 + width * 9


def test_a_beam_goes_on_to_a_cheaper_goal_in_a_later_layer():
    assert solve(Edges("S>G9, S>A1, A>B1, B>G1"), "beam:2").cost == 3


def test_it_keeps_the_best_of_its_beams_and_outlives_one_that_dies():
    worse_when_wider = Edges("S>A1, S>B2, A>C5, B>D1, B>E1, C>G1, D>G20, E>G20")
    assert [solve(worse_when_wider, f"beam:{width}").cost for width in (1, 2, 3)] == [7, 23, 7]
    assert solve(worse_when_wider, "anytime").cost == 7
    dying = Edges("S>A1, S>B2, B>G1, A>C1, C>A1")
    assert solve(dying, "beam:1").limit == "width"
    assert solve(dying, "anytime").cost == 3


def test_a_beam_that_follows_an_endless_corridor_gives_way():
    class Line(Problem):
        initial = 0

        def is_goal(self, n):
            return n == 3

        def successors(self, n):
            return [("on", n + 1, 1), ("back", n - 1, 1)]

    assert solve(Line(), "anytime", engine="python", expansion_limit=10_000).optimal


def test_a_schedule_with_no_heuristic_is_answered_at_once():
    assert solve(Schedule(1, 40), "anytime", expansion_limit=40).solved


def test_random_ties_take_it_across_plateaus_alike_on_both_engines():
    assert not solve(Blocks(26), "greedy", engine="compiled", expansion_limit=8000)
    results = [solve(Blocks(26), "anytime", engine=engine, expansion_limit=8000) for engine in ENGINES]
    assert results[0].solved and course(results[0]) == course(results[1])


def test_after_a_walk_has_come_first_more_are_made_and_shortened(monkeypatch):
    monkeypatch.setattr(turns, "_MEMBERS", (Walks,))
    results = [solve(Blocks(6), "anytime", "zero", engine=each, expansion_limit=20_000) for each in ENGINES]
    found = []
    solve(Blocks(6), "anytime", "zero", expansion_limit=20_000, on_solution=found.append)
    assert course(results[0]) == course(results[1])
    assert found[0].cost > 10 * results[0].cost >= 10 * solve(Blocks(6)).cost


def test_with_goals_and_no_heuristic_it_searches_from_both_ends():
    result = solve(Pancakes(), "anytime", engine="compiled", expansion_limit=250_000)
    assert (result.cost, result.assumes) == (solve(Pancakes(), "bidirectional").cost, "")
    assert result.lower_bound < result.cost


@pytest.mark.parametrize("engine", ENGINES)
def test_false_claims_change_neither_its_answer_nor_its_bound(engine, short_turns, monkeypatch):
    class Boastful(Web):
        reversible = True

        def goals(self):
            return [self.goal, self.goal // 2]

    monkeypatch.setattr(BothEnds, "size", 4)
    for seed in range(40):
        problem = Boastful(seed, 50)
        result = solve(problem, "anytime", engine=engine)
        assert (result.cost if result else math.inf) == problem.least


def test_with_an_expansion_limit_it_repeats_on_every_engine_and_in_slices():
    def board():
        return Tiles(BIG_BOARD, goal=range(25))

    results = [
        solve(board(), "anytime", engine=engine, expansion_limit=80_000)
        for engine in ("python", "auto", "compiled")
    ]
    search = Search(board(), "anytime", engine="compiled")
    results.append([search.run(expansion_limit=8_000) for _ in range(10)][-1])
    assert results[0].solved
    assert all(course(each) == course(results[0]) for each in results)


def test_with_jobs_the_members_run_side_by_side(monkeypatch):
    threads, advance_until = set(), turns._Turn.advance_until

    def noting(turn, deadline):
        threads.add(threading.current_thread().name)
        advance_until(turn, deadline)

    monkeypatch.setattr(turns._Turn, "advance_until", noting)
    problem = Schedule(2, 14)
    result = solve(problem, "anytime", engine="compiled", jobs=2)
    assert result.optimal and result.cost == pytest.approx(solve(problem, "astar").cost)
    assert len(threads) == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_out_of_memory_it_goes_on_with_what_needs_little(engine, monkeypatch):
    def little_room(driver):
        if any(hasattr(loop, "narrow") and loop.counters().stored > 200 for loop in driver.loops):
            raise LimitReached("memory")
        return turns.Budget(1, turns.NO_LIMIT, 50)

    monkeypatch.setattr(Driver, "_next_slice", little_room)
    result = solve(Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1]), "anytime", engine=engine)
    assert (result.cost, result.optimal) == (31, True)


def test_advice_names_anytime_unless_that_has_run():
    board = Tiles(BIG_BOARD, goal=range(25))
    assert "anytime" in solve(board, "astar", expansion_limit=5).reason
    assert "anytime" in solve(Schedule(1, 40), expansion_limit=5).reason
    stopped = solve(board, "anytime", expansion_limit=5)
    assert "anytime" not in stopped.reason and stopped.heuristic == "linear-conflict"


def test_advice_after_it_leads_to_a_search_from_both_ends():
    class Line(Problem):
        initial = 0

        def is_goal(self, n):
            return n == 10**6

        def successors(self, n):
            return [("on", n + 1, 1), ("back", n - 1, 1)]

    reason = solve(Line(), "anytime", expansion_limit=100).reason
    assert "`reversible = True` and `goals()`; or" in reason


def test_ctrl_c_on_the_command_line_prints_the_best_so_far():
    board = " ".join(map(str, BIG_BOARD))
    line = [sys.executable, "-m", "statesearch", "solve", "tiles", board, "--goal", "blank-first"]
    with subprocess.Popen([*line, "--algorithm", "anytime"], stdout=PIPE, stderr=PIPE, text=True) as command:
        first = command.stderr.readline()
        command.send_signal(signal.SIGINT)
        out, _ = command.communicate()
    assert first.startswith("found cost") and "none costs less than" in first
    assert command.returncode == 130 and "Solved: cost" in out


def test_listing_the_goals_keeps_to_the_limits(monkeypatch):
    class Slow(Pancakes):
        listed = 0

        def goals(self):
            for _ in range(3):
                self.listed += 1
                monkeypatch.setattr(limits, "perf_counter", lambda: math.inf)
                yield tuple(range(11))

    problem = Slow()
    assert (solve(problem, "anytime", engine="python", time_limit=600).limit, problem.listed) == ("time", 1)


@pytest.mark.parametrize("seed", [1, 10**9, 2**62])
def test_any_seed_shuffles_ties_alike_on_both_engines(seed):
    class Shuffled(Algorithm):
        def start_run(self, space, driver):
            return BestFirstRun(Order(0, 1, newest=False, seed=seed), None, space, driver)

    board = Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1])
    in_python, compiled = (solve(board, Shuffled(), "manhattan", engine=engine) for engine in ENGINES)
    assert (compiled.actions, compiled.stats.expanded) == (in_python.actions, in_python.stats.expanded)
