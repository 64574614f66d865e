"""Random classes, strings and generators: compiled code does what Python does, or it is refused."""

import textwrap
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import CannotCompile
from tests.compiler.native import Faulted, compiled, defined

pytestmark = pytest.mark.long

HEAD = "import attrs, collections, dataclasses, enum, math, typing\n"
FIELDS = "    x: int\n    y: int\n"
MEMBERS = "    A = 1\n    B = 2\n    C = 5\n    x = y = property(lambda self: self._value_)\n"
# Each kind's definition, and how an instance is made from a number.
KINDS = [
    (f"class K(typing.NamedTuple):\n{FIELDS}", "K({}, 2)"),
    ("class K(collections.namedtuple('K', 'x y')):\n    __slots__ = ()\n", "K({}, 1)._replace(y=2)"),
    (f"@dataclasses.dataclass(frozen=True)\nclass K:\n{FIELDS}", "K({}, 2)"),
    (f"@dataclasses.dataclass(order=False)\nclass K:\n{FIELDS}", "K({}, 2)"),
    (f"@attrs.define\nclass K:\n{FIELDS}", "K({}, 2)"),
    (f"class K(enum.Enum):\n{MEMBERS}", "(K.A, K.B, K.C)[{} % 3]"),
    (f"class K(enum.IntEnum):\n{MEMBERS}", "(K.A, K.B, K.C)[{} % 3]"),
    ("class K(tuple):\n    x = y = 4\n", "HELD[{} % 2]"),
    ("class K(list):\n    x = y = 4\n", "HELD[{} % 2]"),
]
METHODS = [
    *(
        f"def __{name}__(self, other): return self.x % 2 == 0"
        for name in ("eq", "ne", "lt", "gt", "contains")
    ),
    *(
        f"def __{name}__(self, other): return self.x + 70"
        for name in ("add", "radd", "iadd", "mul", "getitem")
    ),
    *(
        f"def __{name}__(self): return self.x % 2 + 1"
        for name in ("neg", "abs", "int", "index", "len", "hash")
    ),
    *(f"def __{name}__(self): yield from (self.y, 8, 9)" for name in ("iter", "reversed")),
    "def __bool__(self): return self.x == 2",
    "def __call__(self): return self.y",
    "def __getattribute__(self, name): return 6 if name == 'y' else object.__getattribute__(self, name)",
    "def __setattr__(self, name, value): object.__setattr__(self, name, 3 if name == 'x' else value)",
    "def __post_init__(self): object.__setattr__(self, 'y', 7)",
    "def __attrs_post_init__(self): object.__setattr__(self, 'y', 7)",
    "_make = classmethod(lambda cls, items: cls(5, 5))",
    "def __repr__(self): return 'K'",
]
USES = [
    *("p == q", "p != q", "p < q", "p >= q", "p == (a, 2)", "(p, 1) == (q, 1)", "(p, 1) < (q, 2)"),
    *("p in (q,)", "p in [q]", "2 in p", "8 in p", "[q, p].index(p)", "len({p, q})", "any([p])"),
    *("p + q", "p + 1", "1 + p", "p * 2", "-p", "abs(p)", "int(p)", "not p", "1 if p else 2", "p()"),
    *("len(p)", "p[0]", "p[-1]", "p.x", "p.y", "(4, 5, 6, 7, 8, 9)[p]", "len(range(p))", "len(tuple(p))"),
    *("max(p, q).x", "sorted([p, q])[0].x", "next(iter(reversed(p)))", "[v for v in (*p,)][0]"),
    "sum(v for v, _ in zip(p, range(3)))",
]
PAIRS = [(a, b) for a in range(4) for b in (1, 2)]


def tally(function, outcomes):
    try:
        native = compiled(function, 0, 0)
    except CannotCompile:
        outcomes["refused"] += 1
        return
    for arguments in PAIRS:
        try:
            found = native(*arguments)
        except Faulted:
            continue
        assert found == function(*arguments)
        outcomes["same"] += 1


def test_special_methods_are_honoured_or_refused():
    outcomes = Counter()

    @settings(max_examples=8 * settings().max_examples)
    @given(st.sampled_from(KINDS), st.lists(st.sampled_from(METHODS), max_size=2), st.data())
    def check(kind, methods, data):
        definition, make = kind
        source = HEAD + definition + "".join(f"    {method}\n" for method in methods)
        source += "HELD = K((1, 2)), K((2, 2))\n" * ("HELD" in make)
        source += f"def f(a, b):\n    p, q = {make.format('a')}, {make.format('b')}\n    return "
        try:
            defined(source + "0", __name__=__name__)(0, 0)
        except Exception:
            return  # Python itself forbids this class
        if "getitem" in str(methods) and "iter" not in str(methods):
            uses = [use for use in USES if " in p" not in use and "tuple(p)" not in use and "*p" not in use]
        else:
            uses = USES  # the others would never end
        valid = [use for use in uses if gives_a_number(defined(source + use, __name__=__name__))]
        tally(defined(source + data.draw(st.sampled_from(valid)), __name__=__name__), outcomes)

    check()
    assert outcomes["same"] > 1000
    assert outcomes["refused"] > 100


def gives_a_number(function):
    try:
        return all(type(function(*arguments)) in (int, bool) for arguments in PAIRS)
    except Exception:
        return False


WORDS = st.sampled_from(
    ["W[a]", "W[b]", "'ab'", "''", "'é'", "(W[a] if b > 1 else 'b')", "NEXT.get(W[a], 'ab')"]
)
USES_OF_WORDS = [
    *("{} == {}", "{} != {}", "{} < {}", "{} in {}", "({}, 1) == ({}, 1)", "len({}) + len({})"),
    *("W.index({}) + bool({})", "{} in NEXT or not {}", "ord({}[0]) - len({})", "min({}, {}) == 'ab'"),
    "({} or {}) == 'b'",
]
OF_WORDS = st.builds(str.format, st.sampled_from(USES_OF_WORDS), WORDS, WORDS)


def test_strings_behave_as_in_python():
    outcomes = Counter()

    @given(OF_WORDS)
    def check(expression):
        data = {"W": ("b", "ab", "", "é"), "NEXT": {"b": "", "é": "b"}}
        tally(defined(f"def f(a, b):\n    return {expression}", **data), outcomes)

    check()
    assert outcomes["same"] > 100


STEPS = st.sampled_from(
    [
        "yield n",
        "n += 3",
        "log.append(n)",
        "if n % 2: return",
        "yield from (n, 0)",
        "yield from inner(n)",
        "for k in range(n % 3): yield k * n",
        "while n % 4: n += 1; yield n",
        "yield 6 // n",
    ]
)
CONSUMERS = st.sampled_from(
    [
        "r = sum(g(a, log))",
        "r = next(g(a, log), -1)",
        "r = any(v > b for v in g(a, log))",
        "r = max(g(a, log), default=b)",
        "r = b in g(a, log)",
        "r = sum(v * w for v, w in zip(g(a, log), g(b, log)))",
        "it = g(a, log); r = next(it, 0) + 10 * sum(it)",
        "it = g(a, log); r = sum(it) + 10 * sum(it)",
        "it = (v + b for v in g(a, log)); b = 9; r = sum(it)",
        "it = g(a, log); log.append(7); a = 1; r = len(list(it))",
        "r = 0\n    for v in g(a, log):\n        log.append(v)\n        if v > b: break\n        r += v",
    ]
)


def test_generators_are_as_lazy_as_in_python():
    outcomes = Counter()

    @settings(max_examples=2 * settings().max_examples)
    @given(st.lists(STEPS, min_size=1, max_size=4), CONSUMERS)
    def check(steps, consumer):
        body = textwrap.indent("\n".join([*steps, "yield 1"]), "    ")
        source = f"def inner(n):\n    yield n + 1\n    yield n - 1\ndef g(n, log):\n{body}\n"
        tally(defined(f"{source}def f(a, b):\n    log = [0]\n    {consumer}\n    return r, log"), outcomes)

    check()
    assert outcomes["same"] > 300


def add_up(numbers):
    return sum(numbers), sum((x * 0.1 for x in numbers), 3), sum(numbers[:2], 0.3)


def test_a_sum_of_floats_is_the_running_pythons():
    native = compiled(add_up, (0.5,) * 6)

    @given(st.tuples(*[st.floats(-1e16, 1e16) | st.sampled_from([0.1, 1e16, -1e16, 1.0])] * 6))
    def check(numbers):
        assert native(numbers) == add_up(numbers)

    check()
