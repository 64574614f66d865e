"""Translating is most of what a first search waits for, so nothing is translated more often than need be."""

import importlib.util
from collections import Counter

import pytest

from statesearch import Problem, solve
from statesearch.compiler import unit
from statesearch.compiler.data.source import definition
from statesearch.compiler.kernels.systems import kernel_text
from statesearch.engine.compiled.programs import _KERNELS


@pytest.fixture
def passes(monkeypatch):
    """How often each native function has been written."""
    counts, write = Counter(), unit._write

    def counted(t, entry):
        counts[entry.signature.split("@")[1].split("(")[0]] += 1
        write(t, entry)

    monkeypatch.setattr(unit, "_write", counted)
    return counts


def test_the_best_first_kernel_takes_one_pass(passes):
    kernel = _KERNELS["best-first"]
    kernel_text(kernel.machine, ["take", *kernel.exports], kernel.features, float, 100)
    assert set(passes.values()) == {1}


def test_neither_a_loops_own_variables_nor_a_whole_estimate_add_a_pass(passes):
    class Line(Problem):
        initial = 0

        def is_goal(self, n):
            for goal in range(5, 8):
                gap = n - goal
                if gap == 0:
                    return True
            return False

        def successors(self, n):
            yield "on", n + 1, 1

        def heuristic(self, n):
            return max(0, 5 - n)

    assert solve(Line(), engine="compiled").cost == 5
    assert passes["hook_is_goal"] == 1


SOURCE = """
import math

def outer(k):
    def inner(n):
        return n + k
    return inner

class Shape:
    @staticmethod
    def plain(n):
        return (
            n
        )

    def private(self):
        return self.__size

    def with_a_module(self, n):
        return math.sqrt(n)

    def never_yields(self):
        return
        yield
"""


@pytest.mark.parametrize("name", ["inner", "plain", "private", "with_a_module", "never_yields"])
def test_a_function_is_found_whole_whether_or_not_its_own_lines_compile_alone(name, write):
    spec = importlib.util.spec_from_file_location("shapes", write("shapes.py", SOURCE))
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    function = module.outer(1) if name == "inner" else getattr(module.Shape, name)
    node = definition(function.__code__, function.__globals__)
    assert (node.name, len(node.body)) == (name, 2 if name == "never_yields" else 1)
