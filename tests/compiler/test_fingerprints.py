import enum
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import Problem, distances
from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.enumeration.distances import sweep
from statesearch.heuristics.nearest import fingerprinted
from statesearch.spaces.model import forward
from tests.compiler.native import compiled


class Side(enum.Enum):
    LEFT, RIGHT = "l", "r"


class Colour(enum.StrEnum):
    RED = "a rather long red"


class Lamp(enum.Flag):
    ONE, TWO = 1, 2


class Point(NamedTuple):
    x: object
    y: object


@dataclass(frozen=True)
class Box:
    held: object
    count: int = 3


class Odd:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return (self.number - other.number) % 2 == 0

    def __hash__(self):
        return self.number % 2


def of(value):
    return fingerprint(value)


LEAVES = st.one_of(
    st.integers(-130, 130),
    st.integers(-(2**53), 2**53),
    st.floats(allow_nan=False),
    st.text(max_size=20),
    st.binary(max_size=10),
    st.sampled_from([None, True, 2j, 1 + 0j, Side.RIGHT, Colour.RED, Lamp.ONE | Lamp.TWO, Lamp(0)]),
)
VALUES = st.recursive(
    LEAVES | st.frozensets(st.integers(0, 300)) | st.frozensets(st.text(max_size=9), max_size=3),
    lambda parts: st.tuples(parts, parts) | st.builds(Point, parts, parts) | st.builds(Box, parts),
    max_leaves=4,
) | st.lists(st.integers(-200, 200), max_size=20).map(tuple)


@settings(max_examples=60)
@given(VALUES)
def test_compiled_code_gives_pythons_fingerprint(value):
    assert compiled(of, value)(value) == fingerprint(value)


class Turning(Problem):
    def __init__(self, length):
        self.initial = tuple(range(-3, length - 3))
        self.turn = [*range(1, length), 0]

    def successors(self, row):
        yield "turn", tuple(row[i] for i in self.turn), 1


@pytest.mark.parametrize("length", [5, 8, 17])
def test_a_row_of_bytes_has_the_fingerprint_of_its_tuple(length):
    found = sweep(fingerprinted(forward(Turning(length))), Driver("compiled", Meter(Limits())))
    assert list(found.by_index()[0]) == list(map(fingerprint, distances(Turning(length), engine="python")))


@pytest.mark.parametrize(
    "equals",
    [
        [1, 1.0, True, 1 + 0j, Fraction(1), Decimal(1), np.int8(1), np.float32(1)],
        [0.5, Fraction(1, 2), Decimal("0.5")],
        [0, -0.0],
        [2**70, float(2**70)],
        [Fraction(1, 10), Decimal("0.1")],
        [(1, 2), Point(1, 2.0), (True, np.int64(2))],
        [Colour.RED, "a rather long red"],
        [frozenset([1, 9, 17]), frozenset([17, 9, 1.0])],
        [(Odd(1), 4), (Odd(3), 4)],
    ],
)
def test_equal_values_have_one_fingerprint(equals):
    assert (
        len({fingerprint(each) for each in equals}) == len({fingerprint((7, each)) for each in equals}) == 1
    )


def test_states_that_are_much_alike_do_not_collide():
    states = [*permutations(range(8)), *product(range(-2, 600, 3), repeat=2), *product((0, 1), repeat=16)]
    assert len(set(map(fingerprint, states))) == len(states)


def test_classes_are_told_apart():
    @dataclass(frozen=True)
    class Crate:
        held: object
        count: int = 3

    assert (
        len(set(map(fingerprint, [Box(1), Crate(1), (1, 3), Side.LEFT, enum.Enum("Hand", "LEFT").LEFT]))) == 5
    )


class Noted:
    def __init__(self, place):
        self.place = place

    def __eq__(self, other):
        return self.place == other.place

    def __hash__(self):
        return hash(self.place)


@pytest.mark.parametrize("make", [lambda: Noted(3), lambda: Box(Point(1, 2))])
def test_an_attribute_that_equality_ignores_does_not_count(make):
    plain, noted = make(), make()
    object.__setattr__(noted, "parent", plain)
    assert plain == noted
    assert fingerprint(plain) == fingerprint(noted)
