"""Random programs over objects, enums, aliases, lazy iterators and `try`: Python's result, or none."""

import textwrap
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statesearch import CannotCompile, Problem, distances, solve
from tests.compiler.native import Faulted, compiled, defined
from tests.compiler.test_generated_classes import tally

WORLD = """
import collections, dataclasses, enum, functools, heapq, itertools as it, typing
import attrs

Key, Door = collections.namedtuple("Key", "x y"), collections.namedtuple("Door", "x y")

class Bag:
    def __init__(self, items): self.items = items
    def __iter__(self): return iter(self.items)
    def first(self): return self.items[0]

class Sack(Bag):
    def other(self, n):
        self = Sack([n])
        return super().first()

class Drain:
    def __init__(self, items): self.count = len(list(items))

class Odd:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n % 2 == 1 and self.n == other.n

@dataclasses.dataclass
class Price:
    coins: int

class Untaxed(Price):
    def __post_init__(self): self.coins += 50

@dataclasses.dataclass
class Taxed(Price):
    def __post_init__(self): self.coins += 50

@dataclasses.dataclass(frozen=True)
class Capped:
    coins: int
    def __new__(cls, coins):
        if coins > 1: raise ValueError
        return super().__new__(cls)

@attrs.define
class Checked:
    coins: int = attrs.field(validator=attrs.validators.lt(2))

class Road:
    def __init__(self, km): self.km = km
    @functools.cached_property
    def minutes(self): return 2 * self.km
    @property
    def speed(self): return 6 // self.km

ROADS, TIMED = [Road(0), Road(3)], [Road(1), Road(2)]
ROADS[1].minutes, TIMED[0].minutes = ROADS[1].minutes, 77

class Boat(enum.Enum):
    RAFT, FERRY = ("raft", 0), ("ferry", 4)
    def __init__(self, label, price):
        self.price = price
        if price: self.deck = self.seats = price + 1
Boat.seats = 1

class Rank(enum.IntEnum):
    LOW, HIGH = 0, 1
Rank.HIGH.bonus = 9
BOATS, RANKS, MAYBE = tuple(Boat), tuple(Rank), (None, 4)
"""
NAMES = defined(f"{WORLD}def f(): pass", __name__=__name__).__globals__
SETUP = "xs, d, z, r = [a, b, 3], {a: 1, 7: b}, {a, 2}, 0\nys, e, z2, bag = xs, d, z, Bag(xs)"
SOURCES = ["xs", "bag", "d", "z", "(xs.pop() for _ in range(2))", "map(lambda k: xs[k], (0, 0, 1))"]
SOURCES += ["it.filterfalse(lambda v, ys=ys: v in ys, (1, 2, 9))", "(1, 2, 3)"]
LAZY = [
    *("{}", "(v + 1 for v in {})", "map(abs, {})", "filter(None, {})", "iter({})", "it.chain({}, xs)"),
    *("(k + v for k, v in enumerate({}))", "map(sum, zip((1, 2), {}))", "map(sum, zip({}, xs))"),
    *("it.islice({}, 2)", "it.accumulate({})", "map(sum, it.pairwise({}))", "it.takewhile(bool, {})"),
    *("(k for k, _ in it.groupby({}))", "map(sum, it.zip_longest({}, xs, fillvalue=0))"),
]
CHANGES = [
    *("pass", "ys.append(5)", "xs[0] += 10", "bag.items = [8]", "e[9] = 2", "z2.add(6)", "xs = [4, 4]"),
    *("z2 -= d.keys()", "z2 |= e.keys()", "z2 ^= {a}", "z2 &= d.keys()", "ys += (a,)", "ys = ys + [a]"),
]
READERS = [
    *(
        "r = sum(source)",
        "r = next(iter(source), -1) * (z is None)",
        "Drain(source)",
        "unread = Drain(source)",
    ),
    *("r = len(heapq.nsmallest(a - 1, source))", "r = len({1}.intersection(source))"),
    *("r = {1}.issubset(source)", "label = ''.join(map(str, source))"),
    "for v in source:\n    r += v\n    ys[0] += 1\n    if r > 40: break",
]
VALUES = [
    *("Odd(a) in [Odd(a)]", "(lambda o: o in [o, Odd(b)])(Odd(a))", "(lambda o: [o] == [o])(Odd(a))"),
    *("(lambda o: (o, 1) == (o, 1))(Odd(a))", "(lambda o: [o, o].count(o))(Odd(a))"),
    *(f"sum(isinstance(v, Key) for v in {{Key(a, 1)}} {op} {{Door(b, 1)}})" for op in "|&^-"),
    *(f"{kind}(a).coins" for kind in ("Price", "Untaxed", "Taxed", "Capped", "Checked")),
    *("(Capped(a), 1)[1]", "(Checked(a), 1)[1]", "Sack([9]).other(a)", "range(20)[a:b:50].stop"),
    *("ROADS[a % 2].minutes", "TIMED[a % 2].minutes", "hasattr(ROADS[a % 2], 'speed')"),
    *(f"getattr(BOATS[a % 2], {name!r}, -1)" for name in ("price", "deck", "seats", "mro", "sails")),
    *("hasattr(BOATS[a % 2], 'name')", "BOATS[a % 2].seats", "getattr(RANKS[a % 2], 'bonus', -1)"),
    *(
        "getattr(RANKS[a % 2], 'value', -1)",
        "hasattr(Key(a, b), '__name__')",
        "hasattr(a or 0.5, 'bit_length')",
    ),
    *("(f'{MAYBE[a % 2]:d}', 1)[1]", "('%d' % MAYBE[a % 2], 1)[1]", "({MAYBE[a % 2] and xs: 1}, 1)[1]"),
    *("('{:q}'.format(a), 1)[1]", "(f'{a / 2:.2f} {(a, b)}', 1)[1]", "(''.join((a, b)), 1)[1]"),
]
CAUGHT = "try:\n{}\nexcept (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError):\n    r = -9"


def program(lines, is_caught):
    body = "\n".join(lines)
    body = CAUGHT.format(textwrap.indent(body, "    ")) if is_caught else body
    body = f"{SETUP}\n{body}\nreturn r, xs, ys, list(d.items()), z, z2"
    return defined(f"def f(a, b):\n{textwrap.indent(body, '    ')}", **NAMES)


@pytest.mark.long
def test_iterators_are_read_when_python_reads_them():
    outcomes, pick = Counter(), st.sampled_from

    @given(pick(SOURCES), st.lists(pick(LAZY), max_size=2), pick(CHANGES), pick(READERS), st.booleans())
    def check(source, layers, change, reader, is_caught):
        for layer in layers:
            source = layer.format(source if source != "z" else "sorted(z)")
        if source != "z":  # Python promises no order for a set
            tally(program([f"source = {source}", change, reader], is_caught), outcomes)

    check()
    assert outcomes["same"] > 4 * outcomes["refused"]


@pytest.mark.parametrize("value", VALUES)
def test_objects_behave_as_in_python(value):
    outcomes = Counter()
    tally(program([f"r = {value}"], is_caught=True), outcomes)
    is_rare = any(word in value for word in ("Capped", "Checked", "TIMED", "& {Door", "0.5", ":q", "join"))
    assert outcomes["same"] or is_rare


@pytest.mark.parametrize("made", ["Capped(a)", "Checked(a)", "Drain(6 // v for v in (a - 2,))"])
def test_a_constructor_that_raises_is_not_left_out(made):
    with pytest.raises((CannotCompile, Faulted)):
        compiled(program([f"unread = {made}"], is_caught=False), 0, 0)(2, 0)


def test_code_for_one_method_is_not_used_for_another():
    class Fare(Problem):
        initial = 0

        def __init__(self, fare):
            self.fare = fare

        def is_goal(self, at):
            return at == 1

        def successors(self, at):
            yield "direct", 1, int(self.fare(0))
            yield "round", 1, 9

    prices = 50, 60, 70
    costs = [solve(Fare(each), engine="compiled").cost for each in (prices.__getitem__, prices.__contains__)]
    assert costs == [9, 0]


@pytest.mark.parametrize(
    "made",
    [
        "iter(None if a == 2 else xs)",
        "(v for v in (a if a == 2 else xs))",
        "enumerate(None if a == 2 else xs)",
        "it.islice(xs, 1 - a)",
        "it.permutations(xs, 1 - a)",
        "it.combinations(xs, 1 - a)",
    ],
)
def test_an_iterator_raises_when_it_is_made(made):
    outcomes = Counter()
    tally(program([f"unread = {made}", "r = 1"], is_caught=True), outcomes)
    assert outcomes["same"]


CACHED = """
import dataclasses, enum, functools, typing
class Across(typing.NamedTuple):
    x: int
    y: int
class Down(typing.NamedTuple):
    y: int
    x: int
class Size(enum.IntEnum):
    SMALL = 0
class Age(enum.IntEnum):
    NEW = 0
@dataclasses.dataclass(frozen=True)
class Parcel:
    name: int
    x: int = dataclasses.field(compare=False)
PARCELS = Parcel(1, 5), Parcel(1, 6)
@functools.cache
def look(thing, _):
    return {}
class Looking(Problem):
    initial = (0, 0)
    def is_goal(self, state):
        return False
    def successors(self, state):
        a = state[0]
        if a < 500:
            yield 0, (a + 1, (look({}, a), look({}, a))), 1
"""


@pytest.mark.parametrize(
    "parts",
    [
        ("isinstance(thing, float)", "a", "a * 1.0"),
        ("str(thing)", "a < 0", "a * 0"),
        ("thing.x", "Across(a, 9)", "Down(a, 9)"),
        ("thing.name", "Size.SMALL", "Age.NEW"),
        ("thing.x", "PARCELS[a % 2]", "PARCELS[1 - a % 2]"),
    ],
)
def test_a_cache_takes_equal_arguments_for_one(parts):
    def states(engine):
        world = defined(CACHED.format(*parts) + "def f(): pass", Problem=Problem, __name__=__name__)
        return set(distances(world.__globals__["Looking"](), engine=engine))

    try:
        assert states("compiled") == states("python")
    except CannotCompile as refusal:
        assert "differs from Python" not in str(refusal)
