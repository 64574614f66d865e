"""What the translator knows of a value: its shape. At run time a value is a few 64-bit words."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from functools import reduce

import numpy as np
from attrs import define, field, frozen


class Shape:
    @property
    def words(self) -> int:
        return 0


@frozen
class Number(Shape):
    """A number of one of these Python or NumPy types. If any is a float, the word holds a float."""

    types: frozenset[type]

    @property
    def words(self) -> int:
        return 1

    @property
    def real(self) -> bool:
        return any(issubclass(each, float | np.floating) for each in self.types)

    @property
    def from_numpy(self) -> bool:
        return any(issubclass(each, np.generic) for each in self.types)

    @property
    def enum(self) -> type | None:
        """Its `IntEnum` class, if it is always a member of one."""
        kind, *others = self.types
        return kind if issubclass(kind, IntEnum) and not others else None

    @property
    def whole(self) -> bool:
        """Whether it may be an integer. A number can be both: `0` at first, `0.5` later."""
        return not all(issubclass(each, float | np.floating) for each in self.types)


@frozen
class Symbol(Shape):
    """A string or an enum member, as its place in a table of all those in the data."""

    kind: type

    @property
    def words(self) -> int:
        return 1


@frozen
class Absent(Shape):
    name: str


@frozen
class Opaque(Shape):
    """A value that is never computed. It can be passed along, as an action is; a use is refused."""

    why: str = field(eq=False)
    where: str = field(default="", eq=False)


@frozen
class Maybe(Shape):
    """A flag (0 for a value, 1 for None, 2 for an unset local), then the value."""

    inner: Shape
    unset: bool = False

    @property
    def words(self) -> int:
        return 1 + self.inner.words


@frozen
class Record(Shape):
    """A tuple of known length, or an object with these fields: the words of each item in turn."""

    items: tuple[Shape, ...]
    cls: type = tuple
    names: tuple[str, ...] = ()

    @property
    def words(self) -> int:
        return sum(item.words for item in self.items)


@frozen
class Seq(Shape):
    """A tuple, or a list that nothing changes: an address and a length. Narrow items take a byte."""

    item: Shape
    kind: type = tuple
    narrow: bool = False

    @property
    def words(self) -> int:
        return 2


@define(eq=False)
class List(Shape):
    """The lists made at one place in the code. Each pass over the code learns more about them.

    One that grows is the address of its (address, length, capacity); any other is like a `Seq`.
    """

    item: Shape
    narrow: bool = False
    written: bool = False
    grows: bool = False

    @property
    def words(self) -> int:
        return 2

    def facts(self) -> tuple[object, ...]:
        return self.item, self.narrow, self.written, self.grows

    def admit(self, item: Shape) -> None:
        self.item = join(self.item, item)
        self.narrow = self.narrow and isinstance(self.item, Number) and not self.item.real


@frozen
class Array(Shape):
    """A NumPy array, bytes or the like, read in place: an address, then each dimension."""

    dtype: str
    dimensions: int
    item: Number

    @property
    def words(self) -> int:
        return 1 + self.dimensions


class Static(Shape):
    """Something known while translating, with no words: a function, a module, the problem."""


INT, FLOAT, BOOL = (Number(frozenset([each])) for each in (int, float, bool))
TEXT = Symbol(str)
NONE, UNSET = Absent("None"), Absent("an unset variable")
NEVER = Absent("nothing")  # the item of an empty list
MIXED = Opaque("a value of more than one kind; give it the same type and length on every path")


def join_all(shapes: Iterable[Shape]) -> Shape:
    least: Shape = NEVER
    return reduce(join, shapes, least)


def join(a: Shape, b: Shape) -> Shape:
    """The least shape that can hold values of both."""
    if a == b or b == NEVER:
        return a
    if a == NEVER or isinstance(b, Opaque):
        return b
    if isinstance(a, Opaque):
        return a
    if isinstance(a, Absent | Maybe) or isinstance(b, Absent | Maybe):
        inner = join(_present(a), _present(b))
        unset = any(each == UNSET or (isinstance(each, Maybe) and each.unset) for each in (a, b))
        return MIXED if isinstance(inner, Static) else Maybe(inner, unset)
    match a, b:
        case Number(), Number():
            return Number(a.types | b.types)
        case Record(), Record() if (a.cls, a.names, len(a.items)) == (b.cls, b.names, len(b.items)):
            return Record(tuple(map(join, a.items, b.items)), a.cls, a.names)
        case List(), List():
            a.admit(b.item)
            b.admit(a.item)
            a.narrow = b.narrow = a.narrow and b.narrow
            a.written = b.written = a.written or b.written
            a.grows = b.grows = a.grows or b.grows
            return a
    first, second = _as_seq(a), _as_seq(b)
    if first and second and first.kind is second.kind:
        return Seq(join(first.item, second.item), first.kind, first.narrow and second.narrow)
    return MIXED


def _present(shape: Shape) -> Shape:
    if isinstance(shape, Maybe):
        return shape.inner
    return NEVER if isinstance(shape, Absent) else shape


def _as_seq(shape: Shape) -> Seq | None:
    match shape:
        case Seq():
            return shape
        case Record() if shape.cls is tuple:
            return Seq(join_all(shape.items))
        case List(written=False):
            return Seq(shape.item, list)
    return None


def is_flat(shape: Shape) -> bool:
    """Whether equal values have equal words, so that the words can be hashed."""
    if isinstance(shape, Record):
        return all(map(is_flat, shape.items))
    return isinstance(shape, Symbol) or (isinstance(shape, Number) and not shape.real) or shape == NEVER


def is_prelude(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("statesearch.compiler.prelude")


def describe(shape: Shape) -> str:
    """A shape in a user's words."""
    match shape:
        case Number():
            return " or ".join(sorted(each.__name__ for each in shape.types))
        case Symbol(kind=kind) | Seq(kind=kind) | Record(cls=kind):
            return kind.__name__.lower() if is_prelude(kind) else kind.__name__
        case Absent():
            return shape.name
        case Maybe():
            return f"{describe(shape.inner)} or None"
    return {List: "list", Array: "array"}.get(type(shape), "object")
