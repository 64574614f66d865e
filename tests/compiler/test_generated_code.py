"""Random functions over extreme numbers: compiled code returns what Python returns, or faults."""

import math
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import CannotCompile
from tests.compiler.native import compare, compiled, defined

pytestmark = pytest.mark.long

EDGES = [0, 1, -1, 2, 3, -3, 7, 62, 63, 64, 255, 2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), -(2**63) + 1]
SMALL = st.integers(-5, 5)
DATA = {
    "T": (5, -2, 2**62, 0, 9),
    "ROWS": [[1, 2], [3], []],
    "D": {0: 4, -1: 2**40, 2**62: -7},
    "U": np.array([3, 250, 0], np.uint8),
    "W": np.array([5, 2**63 - 1], np.uint64),
    "I": np.array([[-128, 7], [127, 0]], np.int8),
    "math": math,
}
ONE = [
    "(-{})",
    "(~int({}))",
    "abs({})",
    "(not {})",
    "int({})",
    "T[{}]",
    "xs[{}]",
    "U[{}]",
    "W[{}]",
    "D[{}]",
    "round({})",
]
ONE += [
    "D.get({}, 1)",
    "({} in D)",
    "({} in xs)",
    "T.index({})",
    "len(range({}))",
    "sum(T[{}:])",
    "math.floor({})",
    "int({}).bit_length()",
]
TWO = [
    f"({{}} {op} {{}})"
    for op in ["+", "-", "*", "//", "%", "/", ">>", "&", "|", "^", "<", "<=", "==", "!=", "and", "or"]
]
TWO += [
    "min({}, {})",
    "max({}, {})",
    "ROWS[{}][{}]",
    "I[{}, {}]",
    "len(xs[{}:{}])",
    "sum(T[{}:{}:-2])",
    "divmod({}, {})[1]",
]
TWO += [
    "({} << {} % 200)",
    "({} ** (int({}) % 70 - 2))",
    "math.gcd({}, {})",
    "(({}, 1) < ({}, b))",
    "sum(k * {} for k in range(3) if k != {})",
]


def filled(templates, *parts):
    return st.builds(str.format, st.sampled_from(templates), *parts)


ATOMS = st.sampled_from(["a", "b", "c", "a", "b", "x", "y", "0.5", "-2.0", "True"]) | (
    SMALL | st.sampled_from(EDGES)
).map("({})".format)
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda e: filled(ONE, e) | filled(TWO, e, e) | filled(["({} if {} else {})", "({} < {} <= {})"], e, e, e),
    max_leaves=5,
)
SIMPLE = filled(
    ["x = {}", "y = {}", "x += {}", "xs.append({})", "y = xs.pop() + {}", "x, y = {}, x"], EXPRESSIONS
)
SIMPLE |= filled(["xs[{}] = {}", "if {}: return {}, 0, xs"], EXPRESSIONS, EXPRESSIONS)


def indented(lines):
    return "\n".join(lines).replace("\n", "\n    ")


def compound(inner):
    block, jump = (
        st.lists(inner, min_size=1, max_size=2).map(indented),
        st.sampled_from(["break", "continue", "pass"]),
    )
    return filled(
        ["if {}:\n    {}\nelse:\n    {}", ("if {}:\n    {}\nelif b:\n    {}")], EXPRESSIONS, block, block
    ) | filled(
        [
            "for y in range(c % 4):\n    {}\n    if {}: {}",
            ("for y in (a, b):\n    {}\n    if {}: {}\nelse:\n    x = 1"),
        ],
        block,
        EXPRESSIONS,
        jump,
    )


BODIES = st.lists(st.recursive(SIMPLE, compound, max_leaves=4), min_size=1, max_size=3)
ARGUMENTS = st.lists(st.tuples(*[SMALL | st.sampled_from(EDGES)] * 3), min_size=12, max_size=12)


def test_compiled_code_returns_what_python_returns_or_faults():
    outcomes = {"same": 0, "fault": 0}

    @settings(max_examples=3 * settings().max_examples)
    @given(BODIES, EXPRESSIONS, ARGUMENTS)
    def check(body, last, inputs):
        lines = ["def f(a, b, c):", "x, xs = 0, [a, 1]", "if c: y = b", *body, f"return {last}, x, xs"]
        with warnings.catch_warnings(action="ignore"):
            function = defined(indented(lines), **DATA)
            try:
                native = compiled(function, 0, 0, 0)
            except CannotCompile:
                return
            compare(native, function, inputs, outcomes)

    check()
    assert outcomes["same"] > 500 < outcomes["fault"]
