"""Python checks a compiled search at every depth. A fault is planted in the compiler to show it."""

import math

import pytest

from statesearch import CannotCompile, Problem, solve
from statesearch.compiler.prelude import numbers
from statesearch.compiler.prelude.stand_ins import STAND_INS

DEPTH = 18


@pytest.fixture(autouse=True)
def wrong_compiler(monkeypatch):
    monkeypatch.setitem(STAND_INS, math.gcd, numbers.lcm)
    # These searches take milliseconds, so they get the checks that a search of a second would.
    monkeypatch.setattr("statesearch.engine.compiled.verify._SHARE", 1)


def tree(wrong_in):
    class Tree(Problem):
        """Compiled, it is wrong only far down, and there is no path on which to see that."""

        initial = 1

        def is_wrong(self, n):
            return n >> DEPTH - 1 > 0 and math.gcd(n, 1) != 1

        def is_goal(self, n):
            return False

        def successors(self, n):
            if not n >> DEPTH and not (wrong_in == "successors" and self.is_wrong(n)):
                yield 0, 2 * n, 1
                yield 1, 2 * n + 1, 1

        def heuristic(self, n):
            return math.inf if wrong_in == "heuristic" and self.is_wrong(n) else 0

    return Tree()


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
@pytest.mark.parametrize("wrong_in", ["successors", "heuristic"])
def test_a_difference_deep_in_a_search_is_seen(algorithm, wrong_in, monkeypatch):
    monkeypatch.setattr("statesearch.engine.compiled.verify._FIRST_STATES", 5)
    with pytest.raises(CannotCompile, match=r"differs from Python at \d{6}"):
        solve(tree(wrong_in), algorithm, engine="compiled")


def test_python_then_does_the_search(eager):
    result = solve(tree("successors"))
    assert (result.engine, result.stats.expanded) == ("python", 2 ** (DEPTH + 1) - 1)


def test_every_step_of_a_long_path_is_played():
    class Corridor(Problem):
        initial = 0

        def is_goal(self, n):
            return n == 100_000

        def successors(self, n):
            if n != 99_990 or math.gcd(n, 1) != 1:
                yield "on", n + 1, 1

    with pytest.raises(CannotCompile, match="differs from Python at 99990"):
        solve(Corridor(), engine="compiled")
