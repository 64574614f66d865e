"""Values of one fixed shape as rows of words, such that equal values have equal rows."""

import array
from collections.abc import Hashable, Iterator
from enum import Enum
from itertools import repeat
from typing import Any

import numpy as np
from attrs import frozen

from statesearch.compiler import sequences
from statesearch.compiler.builder import Value, literal
from statesearch.compiler.classes import unsupported_part
from statesearch.compiler.data import Packer, Symbols, shape_of
from statesearch.compiler.flow import Guesses
from statesearch.compiler.operators import kind_of
from statesearch.compiler.records import attribute_names, compares_by_fields, field_names, only_stores_fields
from statesearch.compiler.shapes import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Number,
    Record,
    Seq,
    Shape,
    Symbol,
    describe,
    is_flat,
)
from statesearch.compiler.statements import Translator


class NotFixed(Exception):
    """The value is not of a fixed shape made of numbers. The message says what it holds."""


@frozen
class Layout:
    """A record's items follow one another. A long tuple is a `Seq`, padded to whole words."""

    shape: Shape
    lengths: tuple[int, ...]  # of each Seq, in order

    @classmethod
    def of(cls, value: object, narrow: bool) -> "Layout":
        """With `narrow`, guess that a long tuple of small numbers will always fit in bytes."""
        lengths: list[int] = []
        return cls(_shape(value, lengths, narrow), tuple(lengths))

    @property
    def words(self) -> int:
        def count(shape: Shape) -> int:
            if isinstance(shape, Seq):
                return -(-next(lengths) * sequences.item_bytes(shape) // 8)
            return sum(map(count, shape.items)) if isinstance(shape, Record) else shape.words

        lengths = iter(self.lengths)
        return count(self.shape)

    @property
    def has_symbols(self) -> bool:
        def found(shape: Shape) -> bool:
            parts = (
                shape.items if isinstance(shape, Record) else [shape.item] if isinstance(shape, Seq) else []
            )
            return isinstance(shape, Symbol) or any(map(found, parts))

        return found(self.shape)

    def holds(self, value: object) -> bool:
        """Whether the value has exactly these types and lengths, and each number fits its place."""
        lengths = iter(self.lengths)

        def fits(shape: Shape, value: Any) -> bool:
            if isinstance(shape, Record):
                if type(value) is not shape.cls or not _is_plain(value):
                    return False
                parts = _parts(value)
                return len(parts) == len(shape.items) and all(map(fits, shape.items, parts))
            if isinstance(shape, Seq):
                if type(value) is not tuple or len(value) != next(lengths):
                    return False
                if not all(fits(shape.item, item) for item in value):
                    return False
                return not shape.narrow or -128 <= min(value) <= max(value) < 128
            if isinstance(shape, Number):
                return type(value) in shape.types and -(2**63) <= int(value) < 2**63
            return isinstance(shape, Symbol) and type(value) is shape.kind

        return fits(self.shape, value)

    def encode(self, value: object, symbols: Symbols) -> list[int]:
        """The row of a value that this layout holds."""

        def words(shape: Shape, value: Any) -> list[int]:
            if shape is INT:
                return [int(value)]
            if isinstance(shape, Record):
                return [w for pair in zip(shape.items, _parts(value), strict=True) for w in words(*pair)]
            if isinstance(shape, Seq) and shape.narrow:
                return array.array("q", array.array("b", value).tobytes() + bytes(-len(value) % 8)).tolist()
            if isinstance(shape, Seq):
                return [word for item in value for word in words(shape.item, item)]
            return [int(value)] if isinstance(shape, Number) else Packer(symbols).pack(shape, value)

        return words(self.shape, value)

    def decode(self, table: memoryview, start: int, stride: int, symbols: Symbols) -> list[Any]:
        """The values whose rows begin at word `start` of the table, and every `stride` words on."""
        at = start
        lengths = iter(self.lengths)
        count = len(table) // (8 * stride)

        def column(shape: Shape) -> Any:
            nonlocal at
            if isinstance(shape, Record):
                columns = [column(item) for item in shape.items]
                rows: Any = zip(*columns, strict=True) if columns else repeat((), count)
                if shape.cls is tuple:
                    return list(rows)
                return [shape.cls(**dict(zip(shape.names, row, strict=True))) for row in rows]
            if isinstance(shape, Seq) and shape.narrow:
                first, length = 8 * at, next(lengths)
                at += -(-length // 8)
                view = table.cast("?" if shape.item == BOOL else "b")
                return list(
                    zip(*(view[first + k :: 8 * stride].tolist() for k in range(length)), strict=True)
                )
            if isinstance(shape, Seq):
                return column(Record((shape.item,) * next(lengths)))
            if shape == NONE:
                return [None] * count
            words = table.cast("d" if shape == FLOAT else "q")[at::stride].tolist()
            at += 1
            if isinstance(shape, Symbol):
                return list(map(symbols.members.__getitem__, words))
            kind = bool if shape == BOOL else getattr(shape, "enum", None)
            return list(map(kind, words)) if kind else words

        return column(self.shape)  # type: ignore[no-any-return]


def can_decode(shape: Shape) -> bool:
    """Whether words of this shape give back the very value that Python would have."""
    if isinstance(shape, Record):
        return (
            shape.cls is tuple
            or (only_stores_fields(shape.cls) and compares_by_fields(shape.cls, shape.names))
        ) and all(map(can_decode, shape.items))
    return (
        shape in (INT, FLOAT, BOOL, NONE) or isinstance(shape, Symbol) or bool(getattr(shape, "enum", None))
    )


def _is_plain(value: object) -> bool:
    """Whether a tuple or a record has nothing but its fields."""
    return type(value) is tuple or attribute_names(value) == field_names(type(value))


def _parts(value: Any) -> Any:
    return (
        value
        if isinstance(value, tuple)
        else [getattr(value, name) for name in field_names(type(value)) or ()]
    )


def _shape(value: Any, lengths: list[int] | None, narrow: bool) -> Shape:
    kind = type(value)
    if kind is int and -(2**63) <= value < 2**63:
        return INT
    if kind is tuple and lengths is not None and len(value) not in (0, 2):
        plain = set(map(type, value)) == {int} and max(map(abs, value)) < 2**63
        item, *others = {INT} if plain else {_shape(each, None, False) for each in value}
        if not others:
            lengths.append(len(value))
            small = item in (INT, BOOL) and len(value) > 4 and max(map(abs, value)) < 100
            return Seq(item, narrow=narrow and small)
    if kind is tuple and not value:
        raise NotFixed(
            "a tuple that grows and shrinks; give it a fixed length, such as a place for each item"
        )
    if (isinstance(value, Enum) or field_names(kind) is not None) and (part := unsupported_part(kind)):
        raise NotFixed(f"a {kind.__name__}, {part}")
    if kind is tuple or field_names(kind) is not None:
        if kind is not tuple and not (
            compares_by_fields(kind) and only_stores_fields(kind) and _is_plain(value)
        ):
            raise NotFixed(f"a {kind.__name__}; let it only store its fields, and compare by all of them")
        items = tuple(_shape(each, lengths, narrow) for each in _parts(value))
        return Record(items, kind, field_names(kind) or ())
    shape = shape_of(value) if isinstance(value, int | str | Enum | np.generic) else NONE
    if not is_flat(shape):
        remedy = (
            "hold it as the bits of an integer" if kind is frozenset else "use 64-bit integers, in tuples"
        )
        raise NotFixed(f"{'None' if value is None else f'a {kind.__name__}'}; {remedy}")
    return shape


def learnt(guesses: Guesses, shape: Shape, key: Hashable = "row") -> Shape:
    """A number in a row has every type that is ever written there: NumPy's too, with their limits."""
    if isinstance(shape, Record):
        items = tuple(learnt(guesses, item, (key, k)) for k, item in enumerate(shape.items))
        return Record(items, shape.cls, shape.names)
    if isinstance(shape, Seq):
        return Seq(learnt(guesses, shape.item, key), narrow=shape.narrow)
    return guesses.learn(key, shape)


class Rows:
    """Writes the code that reads and writes rows. `lengths` are words: literals or registers."""

    def __init__(self, t: Translator, shape: Shape, lengths: list[str]) -> None:
        self._t, self._shape, self._lengths = t, shape, lengths

    def read(self, address: str) -> Value:
        t, lengths, at = self._t, iter(self._lengths), address

        def visit(shape: Shape, key: Hashable) -> Value:
            nonlocal at
            if isinstance(shape, Record):
                items = [visit(item, (key, k)) for k, item in enumerate(shape.items)]
                found = Record(tuple(item.shape for item in items), shape.cls, shape.names)
                return Value(found, tuple(word for item in items for word in item.words))
            if isinstance(shape, Seq):
                words = at, next(lengths)
                at = t.raw("add", at, self._padded(shape, words[1]))
                return Value(Seq(learnt(t.guesses, shape.item, key), narrow=shape.narrow), words)
            word, at = t.load(at), t.raw("add", at, 8)
            return Value(learnt(t.guesses, shape, key), (word,))

        return visit(self._shape, "row")

    def write(self, address: str, value: Value) -> None:
        """May overshoot the row by 15 bytes."""
        self._write(address, value, self._shape, "row", iter(self._lengths))

    def _padded(self, shape: Seq, length: str) -> str:
        t = self._t
        return t.raw("and", t.raw("add", t.raw("mul", length, sequences.item_bytes(shape)), 7), -8)

    def _write(self, at: str, value: Value, shape: Shape, key: Hashable, lengths: Iterator[str]) -> str:
        t = self._t
        value = t.present(value)
        if (
            isinstance(shape, Seq)
            and kind_of(value.shape) is tuple
            and getattr(value.shape, "cls", tuple) is tuple
        ):
            return self._write_items(at, value, shape, key, next(lengths))
        if isinstance(shape, Record) and shape.cls is getattr(value.shape, "cls", kind_of(value.shape)):
            items = t.unpack(value, len(shape.items)) if shape.cls is tuple else value.items
            for k, (item, part) in enumerate(zip(items, shape.items, strict=True)):
                at = self._write(at, item, part, (key, k), lengths)
            return at
        t.store(self._word(value, shape, key), at)
        return t.raw("add", at, 8)

    def _word(self, value: Value, shape: Shape, key: Hashable) -> str:
        value = self._t.present(value)
        numbers = isinstance(shape, Number) and isinstance(value.shape, Number) and not value.shape.real
        if not numbers and value.shape != shape:
            found, first = describe(value.shape), describe(shape)
            self._t.refuse(f"a state with a {found} where the first has a {first}; keep to one shape")
        self._t.guesses.learn(key, value.shape)
        return value.word

    def _write_items(self, at: str, value: Value, shape: Seq, key: Hashable, length: str) -> str:
        t = self._t
        same = t.compare("eq", sequences.length(t, value), length)
        t.check(same, "a state whose length changes; give every state the same length")
        if isinstance(shape.item, Record):
            with t.counting(length) as k:
                place = t.raw("add", at, t.raw("mul", k, sequences.item_bytes(shape)))
                self._write(place, sequences.get(t, value, k), shape.item, key, iter(()))
        else:
            item = Value(sequences.item_shape(value.shape), ("0",) * sequences.item_shape(value.shape).words)
            self._word(item, shape.item, key)
            if item.shape.words != 1:
                t.refuse("a state that may hold None; use a number such as -1")
            if not isinstance(value.shape, Record):
                value = Value(value.shape, (value.words[0], length))
            sequences.copy_items(t, Seq(item.shape, narrow=shape.narrow), at, value)
        if shape.narrow and (literal(length) is None or int(length) % 8):
            t.store(0, t.raw("add", at, length))
        return t.raw("add", at, self._padded(shape, length))
