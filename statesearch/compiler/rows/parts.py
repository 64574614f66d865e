"""The parts that a row is made of.

A part is read and written by compiled code, and encoded and decoded by Python. Tuples are guessed to keep
the lengths that they had in a sample, and then lie in the row itself. All else that varies in size is
interned in a pool, and the row holds its address.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

from attrs import evolve, frozen

from statesearch.compiler import operators
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.ir import nibbles, vectors
from statesearch.compiler.ir.builder import STATE_POOL, literal
from statesearch.compiler.ir.module import Cause
from statesearch.compiler.lasting import interned
from statesearch.compiler.shapes import Columns, Context, Misfit, Shape, Value
from statesearch.compiler.types import sequences
from statesearch.compiler.types.absent import NONE
from statesearch.compiler.types.numbers import INT, Number
from statesearch.compiler.types.records import Record, fields_of
from statesearch.compiler.types.sequences import Items, Seq, can_be_narrow
from statesearch.compiler.types.unions import Union, join, join_all, kinds_of, split

Lengths: TypeAlias = Sequence[int]  # of each run
Sizes: TypeAlias = Sequence[str]  # three words for each run: its length, and the words of an item and of all
_VALUES_OF_DIGITS = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))


@frozen
class Part:
    """A value that lies in the row as its words are."""

    shape: Shape

    @property
    def is_direct(self) -> bool:
        """Whether its words in the row are those of its value."""
        return True

    def words(self, lengths: Lengths) -> int:
        return self.shape.words

    def size(self, t: Context, sizes: Sizes) -> str:
        """Its words, for compiled code."""
        return str(self.shape.words)

    def measure(self, value: Any, lengths: list[int]) -> None:
        """Note the lengths of the runs in this Python value."""

    def encode(self, packer: Packer, value: Any, lengths: Lengths) -> list[int]:
        return self.shape.pack(packer, value)

    def decode(self, columns: Columns, count: int, lengths: Lengths) -> list[Any]:
        return self.shape.unpack(columns, count)

    def fitted(self, kind: Shape) -> Shape:
        """Its shape, widened for one kind of value that is written to it."""
        return join(self.shape, kind.frozen())

    def fit(self, written: Shape) -> Shape:
        """A helper's None is mostly tested for before it comes here, so that is left to a check."""
        shapes = [self.fitted(kind) for kind in kinds_of(written) if kind is not NONE or written is NONE]
        return join_all([self.shape, *shapes])

    def read(self, t: Context, at: str, sizes: Sizes) -> Value:
        return Value(self.shape, tuple(t.load(at, k) for k in range(self.shape.words)))

    def write(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        """May overshoot by 15 bytes."""
        self.store(t, at, self.checked(t, value), sizes)

    def checked(self, t: Context, value: Value) -> Value:
        if isinstance(value.shape, Union) and NONE in value.shape.kinds and NONE not in kinds_of(self.shape):
            return value.shape.without(t, value, lambda kind: kind is NONE, Cause.OTHER_SHAPE)
        return value

    def store(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        is_pooled = any(each.has_address for each in self.shape.within())
        pool = t.load("%scratch", STATE_POOL) if is_pooled else "0"
        for k, word in enumerate(interned(t, value, self.shape, pool).words):
            t.store(word, at, k)


@frozen
class Fields(Part):
    """A tuple of known length or a record, whose parts follow one another."""

    shape: Record
    parts: tuple[Part, ...]

    @cached_property
    def is_direct(self) -> bool:
        return all(part.is_direct for part in self.parts)

    def words(self, lengths: Lengths) -> int:
        return sum(part.words(lengths) for part in self.parts)

    def size(self, t: Context, sizes: Sizes) -> str:
        total = "0"
        for part in self.parts:
            total = t.raw("add", part.size(t, sizes), total)
        return total

    def measure(self, value: Any, lengths: list[int]) -> None:
        (fields,) = self.shape.read_fields(Packer(), (value,))
        for part, field in zip(self.parts, fields, strict=True):
            part.measure(field, lengths)

    def encode(self, packer: Packer, value: Any, lengths: Lengths) -> list[int]:
        if self.is_direct:
            return self.shape.pack(packer, value)
        (fields,) = self.shape.read_fields(packer, (value,))
        pairs = zip(self.parts, fields, strict=True)
        return [word for part, field in pairs for word in part.encode(packer, field, lengths)]

    def decode(self, columns: Columns, count: int, lengths: Lengths) -> list[Any]:
        if self.is_direct:
            return self.shape.unpack(columns, count)
        fields, at = [], 0
        for part in self.parts:
            fields.append(part.decode(columns[at : at + part.words(lengths)], count, lengths))
            at += part.words(lengths)
        return self.shape.build(fields, count)

    def fitted(self, kind: Shape) -> Shape:
        if self.shape.is_like(kind):
            return evolve(
                self.shape, items=tuple(p.fit(each) for p, each in zip(self.parts, kind.parts, strict=True))
            )
        if isinstance(kind, Seq) and kind.kind is self.shape.cls:
            return evolve(self.shape, items=tuple(part.fit(kind.item) for part in self.parts))
        return super().fitted(kind)

    def read(self, t: Context, at: str, sizes: Sizes) -> Value:
        places = self._places(t, at, sizes)
        return self.shape.with_fields(
            [part.read(t, place, sizes) for part, place in zip(self.parts, places, strict=True)]
        )

    def store(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        def one(value: Value) -> None:
            if isinstance(value.shape, Items):
                address = _of_length(t, value, str(len(self.parts)))
                fields = [value.shape.read(t, address, str(k)) for k in range(len(self.parts))]
            else:
                fields = fields_of(value)
            for part, place, field in zip(self.parts, self._places(t, at, sizes), fields, strict=False):
                part.write(t, place, field, sizes)

        split(t, value, one)

    def _places(self, t: Context, at: str, sizes: Sizes) -> list[str]:
        places = []
        for part in self.parts:
            places.append(at)
            at = t.raw("add", at, t.raw("mul", part.size(t, sizes), 8))
        return places


@frozen
class Run(Part):
    """A tuple or bytes with items alike, whose length is the same in every state of a search."""

    shape: Seq
    item: Part
    number: int

    @property
    def is_direct(self) -> bool:
        return False

    def words(self, lengths: Lengths) -> int:
        length = lengths[self.number]
        return -(-length // 8) if self.shape.narrow else length * self.item.words(lengths)

    def size(self, t: Context, sizes: Sizes) -> str:
        return sizes[3 * self.number + 2]

    def measure(self, value: Any, lengths: list[int]) -> None:
        if type(value) is not self.shape.kind or not value:
            raise Misfit
        lengths[self.number] = len(value)
        self.item.measure(value[0], lengths)

    def encode(self, packer: Packer, value: Any, lengths: Lengths) -> list[int]:
        if type(value) is not self.shape.kind or len(value) != lengths[self.number]:
            raise Misfit
        if self.item.is_direct:
            return self.shape.words_of(packer, value)
        return [word for each in value for word in self.item.encode(packer, each, lengths)]

    def decode(self, columns: Columns, count: int, lengths: Lengths) -> list[Any]:
        length, width = lengths[self.number], self.item.words(lengths)
        if self.shape.narrow:
            columns = self._lanes(columns, count, length)
        if self.item.shape is INT:  # the commonest, made quick
            items: Sequence[Sequence[Any]] = columns
        else:
            items = [
                self.item.decode(columns[k * width : (k + 1) * width], count, lengths) for k in range(length)
            ]
        rows = zip(*items, strict=True)
        return list(rows if self.shape.kind is tuple else map(self.shape.kind, rows))

    def _lanes(self, columns: Columns, count: int, length: int) -> Columns:
        """A column for each narrow item."""
        packed = struct.pack(f"{count * len(columns)}q", *chain.from_iterable(zip(*columns, strict=True)))
        lanes, row_bytes = memoryview(packed).cast("b").tolist(), 8 * len(columns)
        return [lanes[k::row_bytes] for k in range(length)]

    def fitted(self, kind: Shape) -> Shape:
        if kind.classes != self.shape.classes or not sequences.is_sequence(kind):
            return super().fitted(kind)
        item = join_all([self.item.shape, *map(self.item.fit, kind.parts)])
        return Seq(item, self.shape.kind, self.shape.narrow and can_be_narrow(item))

    def read(self, t: Context, at: str, sizes: Sizes) -> Value:
        length, width, _ = sizes[3 * self.number : 3 * self.number + 3]
        if self.item.is_direct:
            return Value(self.shape, (at, length))
        value, address = self.shape.create(t, length)
        with t.counting(length) as k:
            self.shape.write(
                t,
                address,
                k,
                self.item.read(t, t.raw("add", at, t.raw("mul", k, t.raw("mul", width, 8))), sizes),
            )
        return value

    def store(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        split(t, value, lambda each: self._store_items(t, at, each, sizes))

    def _store_items(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        length, width, _ = sizes[3 * self.number : 3 * self.number + 3]

        def put(place: str, item: Value) -> None:
            if self.shape.narrow:
                self.shape.write(t, at, place, self.item.checked(t, item))
            else:
                self.item.write(t, t.raw("add", at, t.raw("mul", place, t.raw("mul", width, 8))), item, sizes)

        address = _of_length(t, value, length)
        if not isinstance(value.shape, Items):
            for place, field in enumerate(fields_of(value)):
                put(str(place), field)
        elif can_be_narrow(self.shape.item) and isinstance(value.shape.item, Number):
            evolve(self.shape, item=value.shape.item).fill(t, at, Value(value.shape, (address, length)))
        else:
            with t.counting(length) as k:
                put(k, value.shape.read(t, address, k))
        if self.shape.narrow and (literal(length) is None or int(length) % 8):
            vectors.clear_after(t, at, length)


class NibbleRun(Run):
    """A run of up to 16 items from 0 to 15, in one word."""

    def words(self, lengths: Lengths) -> int:
        return 1

    def measure(self, value: Any, lengths: list[int]) -> None:
        super().measure(value, lengths)
        if len(value) > nibbles.MOST_ITEMS:
            raise Misfit

    def encode(self, packer: Packer, value: Any, lengths: Lengths) -> list[int]:
        items = array("q", super().encode(packer, value, lengths)).tobytes().hex()
        if items[::2].strip("0"):
            raise Misfit
        word = int(items[::-2], 16)
        return [word - (word >> 63 << 64)]

    def _lanes(self, columns: Columns, count: int, length: int) -> Columns:
        digits = struct.pack(f">{count}q", *columns[0]).hex().encode().translate(_VALUES_OF_DIGITS)
        return [list(digits[15 - place :: 16]) for place in range(length)]

    def read(self, t: Context, at: str, sizes: Sizes) -> Value:
        return Value(self.shape, (nibbles.hold(t, t.load(at)), sizes[3 * self.number]))

    def _store_items(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        length = sizes[3 * self.number]
        if sequences.is_in_nibbles(t, value):
            _of_length(t, value, length)
            t.store(nibbles.first_items(t, value.word, length), at)
        else:
            as_bytes = t.op(f"ptrtoint ptr {t.declare(2, '<16 x i8>')} to i64")
            super()._store_items(t, as_bytes, value, sizes)
            t.store(nibbles.gathered(t, as_bytes), at)


@frozen
class Hashed(Part):
    """A word for the state's hash, and then the state. Whoever writes it sets that word."""

    state: Part

    @property
    def is_direct(self) -> bool:
        return False

    def words(self, lengths: Lengths) -> int:
        return 1 + self.state.words(lengths)

    def measure(self, value: Any, lengths: list[int]) -> None:
        self.state.measure(value, lengths)

    def encode(self, packer: Packer, value: Any, lengths: Lengths) -> list[int]:
        return [0, *self.state.encode(packer, value, lengths)]

    def decode(self, columns: Columns, count: int, lengths: Lengths) -> list[Any]:
        return self.state.decode(columns[1:], count, lengths)

    def fit(self, written: Shape) -> Shape:
        return self.state.fit(written)

    def read(self, t: Context, at: str, sizes: Sizes) -> Value:
        return self.state.read(t, t.raw("add", at, 8), sizes)

    def write(self, t: Context, at: str, value: Value, sizes: Sizes) -> None:
        self.state.write(t, t.raw("add", at, 8), value, sizes)


def _of_length(t: Context, value: Value, length: str) -> str:
    """Fault unless the sequence has this length. Returns the address of its items, if it has one."""
    t.check(t.compare("eq", operators.length(t, value).word, length), Cause.OTHER_SHAPE)
    return value.shape.extent(t, value)[0] if isinstance(value.shape, Items) else "0"
