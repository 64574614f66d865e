"""Items that lie one after another in memory: tuples of any length, bytes, and the lists of the data."""

import array
import ctypes
import operator
import struct
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import chain
from typing import Any, cast

import numpy as np
from attrs import frozen

from statesearch.compiler import operators, prelude
from statesearch.compiler.data.packing import FEW, Packer, Reader, distinct_objects, itself, words_at
from statesearch.compiler.ir import nibbles, vectors
from statesearch.compiler.shapes import (
    CHANGES_DATA,
    Body,
    Columns,
    Context,
    Misfit,
    Operator,
    Shape,
    Span,
    Survey,
    Value,
    dummy,
)
from statesearch.compiler.types.absent import NEVER, NO_VALUE
from statesearch.compiler.types.indexing import OUT_OF_RANGE, bounds, position
from statesearch.compiler.types.numbers import EXACT, FLOAT, INT, Number, integer, integers
from statesearch.compiler.types.records import Record, fields_of, hash_length
from statesearch.compiler.types.unions import join, join_all, widen

LONGEST_COPIED_BYTES = 4096  # longer ones are read in place, as arrays


class Items(Shape):
    """What `Seq` and `lists.List` share. If it is `narrow`, each item takes a byte."""

    item: Shape
    kind: Any
    narrow: bool
    keeps_nibbles = True

    @property
    def classes(self) -> frozenset[type]:
        return frozenset([self.kind])

    @property
    def family(self) -> Hashable:
        return bytes if self.kind is bytearray else self.kind

    @property
    def parts(self) -> tuple[Shape, ...]:
        return (self.item,)

    @property
    def is_storable(self) -> bool:
        return True

    @property
    def has_address(self) -> bool:
        return True

    @property
    def item_bytes(self) -> int:
        return 1 if self.narrow else 8 * self.item.words

    def lies_as(self, other: "Items") -> bool:
        return self.narrow == other.narrow and self.item == other.item

    def note_taken_for_data(self) -> None:
        """A list that a hook makes has met one of the data, and both are now held as that one is."""

    def frozen(self) -> Shape:
        return Seq(self.item.frozen(), self.kind, self.narrow)

    def extent(self, t: Context, value: Value) -> tuple[str, str]:
        """The address and the length."""
        return ("0", "0") if self.item is NEVER else (value.words[0], value.words[1])

    def create(self, t: Context, count: str) -> tuple[Value, str]:
        """A new one, and the address at which to write its items."""
        address = t.allocate(count, self.item_bytes) if self.words else "0"
        return Value(self, (address, count)[: self.words]), address

    def read(self, t: Context, address: str, index: str) -> Value:
        if self.item is NEVER:
            t.fault(OUT_OF_RANGE, IndexError)
        if self.narrow:
            if address in t.nibbles:
                word = nibbles.item(t, address, index)
            else:
                word = t.op(f"sext i8 {t.load(address, index, 'i8')} to i64")
            t.narrow_words.add(word)
            return Value(self.item, (word,))
        start = t.raw("mul", index, self.item.words)
        return Value(
            self.item, tuple(t.load(address, t.raw("add", start, k)) for k in range(self.item.words))
        )

    def write(self, t: Context, address: str, index: str, item: Value) -> None:
        item = widen(t, item, self.item)
        if self.family is bytes:
            t.check(t.compare("ult", operators.index(t, item), 256), "a byte out of range")
        if self.narrow:
            t.store(vectors.as_byte(t, item.word), address, index, "i8")
            return
        start = t.raw("mul", index, self.item.words)
        for k, word in enumerate(item.words):
            t.store(word, address, t.raw("add", start, k))

    def fill(self, t: Context, address: str, source: Value) -> None:
        """Write all of a tuple's or a list's items at an address. May overshoot by 15 bytes."""
        shape = source.shape
        if not isinstance(shape, Items):
            for place, item in enumerate(fields_of(source)):
                self.write(t, address, str(place), item)
            return
        start, count = shape.extent(t, source)
        if self.lies_as(shape) and (self.family is not bytes or shape.family is bytes):
            t.copy(address, start, t.raw("mul", count, self.item_bytes))
        elif count != "0":
            with t.counting(count) as k:
                self.write(t, address, k, shape.read(t, start, k))

    def made_of(self, t: Context, *sources: Value) -> Value:
        """With the items of one or two others. Memory that neither can change is shared."""
        first = sources[0].shape
        is_shared = isinstance(first, Items) and not (first.may_change or self.may_change)
        if len(sources) == 1 and is_shared and isinstance(first, Items) and self._can_view(first):
            return Value(self, first.extent(t, sources[0])[: self.words])
        counts = [count_of(t, each) for each in sources]
        if len(sources) == 1 and self.narrow and self.keeps_nibbles and is_in_nibbles(t, sources[0]):
            return Value(self, (nibbles.hold(t, nibbles.word_at(t, sources[0].word)), counts[0]))
        result, address = self.create(t, counts[0] if len(counts) == 1 else t.raw("add", *counts))
        for source, count in zip(sources, counts, strict=True):
            self.fill(t, address, source)
            address = t.raw("add", address, t.raw("mul", count, self.item_bytes))
        return result

    def _can_view(self, other: "Items") -> bool:
        return other.item is NEVER or (
            self.lies_as(other) and (self.family is not bytes or other.family is bytes)
        )

    def length(self, t: Context, value: Value) -> Value | None:
        return integer(self.extent(t, value)[1])

    def subscript(self, t: Context, value: Value, key: Value) -> Value | None:
        index = operators.index(t, key)
        address, count = self.extent(t, value)
        return self.read(t, address, position(t, index, count))

    def slice(self, t: Context, value: Value, span: Span) -> Value | None:
        start, size = self.extent(t, value)
        first, count = bounds(t, size, span)
        shape = new_sequence(t, self.kind, self.item, self.narrow)
        if span.step == "1":
            part = Seq(self.item, self.kind, self.narrow)
            source = Value(
                part, (t.raw("add", start, t.raw("mul", first, self.item_bytes)), count)[: part.words]
            )
            if not self.may_change:
                return shape.made_of(t, source)
            result, address = shape.create(t, count)
            shape.fill(t, address, source)
            return result
        result, address = shape.create(t, count)
        with t.counting(count) as k:
            shape.write(t, address, k, self.read(t, start, t.raw("add", first, t.raw("mul", k, span.step))))
        return result

    def iterate(self, t: Context, value: Value, body: Body, node: Hashable) -> Value | None:
        """A list may grow or move during the loop, so each round looks afresh."""
        if self.item is NEVER:
            return NO_VALUE
        return t.count(
            node,
            "0",
            1,
            lambda index: t.compare("slt", index, self.extent(t, value)[1]),
            lambda index: body(self.read(t, self.extent(t, value)[0], index)),
        )

    def binary(self, t: Context, op: Operator, left: Value, right: Value) -> Value | None:
        return joined_or_repeated(t, op, left, right)

    def equal(self, t: Context, left: Value, right: Value) -> Value | None:
        return t.use(prelude.sequences.same_items, left, right)

    def order(self, t: Context, op: Operator, left: Value, right: Value) -> Value | None:
        return order_items(t, op, left, right)


@frozen(cache_hash=True)
class Seq(Items):
    """A tuple, bytes, or a list in the data: an address and a length. If always empty, it has no words."""

    item: Shape
    kind: Any = tuple
    narrow: bool = False

    @property
    def words(self) -> int:
        return 0 if self.item is NEVER else 2

    @property
    def owners(self) -> tuple[type, ...]:
        return (prelude.sequences.Sequence,)

    @property
    def is_exact(self) -> bool:
        return self.item.is_exact and self.kind is not list  # equal lists are unpacked as one

    def with_parts(self, parts: Sequence[Shape]) -> Shape:
        return Seq(parts[0], self.kind, self.narrow)

    def join(self, other: Shape) -> Shape | None:
        if isinstance(other, Record) and other.cls is self.kind:
            other = Seq(join_all(other.items))
        if not isinstance(other, Items) or other.kind is not self.kind or other.may_change:
            return None
        other.note_taken_for_data()
        narrow = all(each.narrow for each in (self, other) if each.item is not NEVER)
        item = join(self.item, other.item)
        return Seq(item, self.kind, narrow and can_be_narrow(item))

    def convert(self, t: Context, value: Value) -> Value:
        return self.made_of(t, value) if value.shape.family == self.family else dummy(self)

    def hash(self, t: Context, value: Value, total: str) -> str:
        if self.kind.__hash__ is None:
            t.refuse(f"a {self.name} in a set or as a key; use a tuple")
        address, count = self.extent(t, value)
        mixed = t.variable(hash_length(t, t.mix(total, 1) if self.kind is bytes else total, count))
        with t.counting(count) as k:
            t.set(mixed, self.item.hash(t, self.read(t, address, k), t.get(mixed)))
        return t.get(mixed)

    def interned(
        self, t: Context, value: Value, pool: str, first: Callable[[Value], Value] | None = None
    ) -> Value:
        """Unless it is in the pool already, `first` may put its items in order."""
        if self.item is NEVER:
            return value
        address, size = t.variable(value.word), t.raw("mul", value.words[1], self.item_bytes)
        with t.when(t.compare("eq", t.use(prelude.pool.is_part, *integers(pool, value.word, size)).word, 0)):
            items = self._with_interned_items(t, first(value) if first else value, pool)
            t.set(address, t.use(prelude.pool.intern, *integers(pool, items, size, 0)).word)
        return Value(self, (t.get(address), value.words[1]))

    def _with_interned_items(self, t: Context, value: Value, pool: str) -> str:
        source, count = value.words
        if not any(each.has_address or getattr(each, "real", False) for each in self.item.within()):
            return source
        address = t.allocate(count, self.item_bytes)
        with t.counting(count) as k:
            self.write(t, address, k, self.item.interned(t, self.read(t, source, k), pool))
        return address

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        if kind is list:
            return cls(survey(all_parts(values)), list)
        return cls(INT, bytes) if kind is bytes and max(map(len, values)) <= LONGEST_COPIED_BYTES else None

    def pack(self, packer: Packer, value: Any) -> list[int]:
        if type(value) is not self.kind or (self.kind is bytes and len(value) > LONGEST_COPIED_BYTES):
            raise Misfit
        if self.kind is list:
            packer.watch((value,), itself)
        if len(value) < 2:
            return self.pack_items(packer, value)
        key = id(value), id(self)
        if key not in packer.shared:
            packer.kept.append(value)  # so that no other object gets its id
            packer.shared[key] = self.pack_items(packer, value)
        return packer.shared[key]

    def pack_items(self, packer: Packer, items: Collection[Any]) -> list[int]:
        if self.item is NEVER and not items:
            return []
        if len(items) <= FEW or self.narrow:
            return [packer.keep(self.words_of(packer, items)), len(items)]
        return [packer.keep(self.item.pack_all(packer, items)), len(items)]

    def words_of(self, packer: Packer, items: Collection[Any]) -> list[int]:
        """The items as they lie in memory, padded to whole words."""
        if self.item is INT and set(map(type, items)) == {int} and -EXACT < min(items) <= max(items) < EXACT:
            words = list(items)  # the commonest, made quick
        elif self.item == FLOAT and set(map(type, items)) == {float}:
            words = array.array("q", array.array("d", items).tobytes()).tolist()
        else:
            words = [word for each in items for word in self.item.pack(packer, each)]
        if not self.narrow:
            return words
        try:
            packed = struct.pack(f"{len(words)}b{-len(words) % 8}x", *words)
        except struct.error:
            raise Misfit from None
        return memoryview(packed).cast("q").tolist()

    def pack_all(self, packer: Packer, values: Collection[Any]) -> Any:
        if len(values) <= FEW or self.narrow:
            return super().pack_all(packer, values)
        if set(map(type, values)) != {self.kind}:
            raise Misfit
        if self.kind is list:
            packer.watch(values, itself)
        return self.pack_all_items(packer, values)

    def pack_all_items(self, packer: Packer, values: Collection[Any], read: Reader = itself) -> Any:
        """The items of all of them go in one table. One that comes twice is there once."""
        distinct, places = distinct_objects(values)
        contents = distinct if read is itself else list(map(read, distinct))
        lengths = np.fromiter(map(len, contents), np.int64, len(contents))
        address = packer.keep(self.item.pack_all(packer, list(chain.from_iterable(contents))))
        rows = np.stack([address + self.item_bytes * (lengths.cumsum() - lengths), lengths], axis=1)
        return rows[places, : self.words]

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        if self.item is NEVER:
            return [self.kind() for _ in range(count)]
        extents = list(zip(*columns, strict=True))
        items: dict[tuple[int, ...], Any] = {}
        distinct = {(at, n): self.kind(self._unpack_items(at, n, items)) for at, n in set(extents)}
        return list(map(distinct.__getitem__, extents))

    def _unpack_items(self, address: int, length: int, known: dict[tuple[int, ...], Any]) -> list[Any]:
        """As in Python, the sequences share their items, or a long path could take far more memory."""
        width = self.item.words
        words = (
            array.array("b", ctypes.string_at(address, length))
            if self.narrow
            else words_at(address, length * width)
        )
        columns = [words[k::width].tolist() for k in range(width)]
        if not width or isinstance(self.item, Number):
            return self.item.unpack(columns, length)
        rows = list(zip(*columns, strict=True))
        if new := list({row for row in rows if row not in known}):
            known.update(zip(new, self.item.unpack(list(zip(*new, strict=True)), len(new)), strict=True))
        return list(map(known.__getitem__, rows))

    def set_item(self, t: Context, value: Value, key: Value, item: Value) -> Value | None:
        """Only the prelude may write to one, which is then its view of a list."""
        if not t.is_unchecked:
            t.refuse(CHANGES_DATA)
        self.write(t, self.extent(t, value)[0], key.word, item)
        return NO_VALUE


def can_be_narrow(item: Shape) -> bool:
    return isinstance(item, Number) and not item.real


def is_in_nibbles(t: Context, value: Value) -> bool:
    return isinstance(value.shape, Items) and bool(value.words) and value.word in t.nibbles


def all_parts(containers: Collection[Any]) -> list[Any]:
    """A shared container counts once, so that a cycle is soon found."""
    return list(chain.from_iterable({id(each): each for each in containers}.values()))


def require_storable(t: Context, item: Shape) -> None:
    if not item.is_storable:
        t.refuse(f"a list of {item.name}s; use each where it is made")


def is_sequence(shape: Shape) -> bool:
    return isinstance(shape, Items) or (isinstance(shape, Record) and issubclass(shape.cls, tuple))


def item_of(shape: Shape) -> Shape:
    return join_all(shape.parts)


def count_of(t: Context, value: Value) -> str:
    shape = value.shape
    return shape.extent(t, value)[1] if isinstance(shape, Items) else str(len(shape.parts))


def new_sequence(t: Context, kind: type, item: Shape, narrow: bool = False) -> Items:
    require_storable(t, item)
    narrow = narrow and can_be_narrow(item)
    if kind in (tuple, bytes):
        return Seq(INT if kind is bytes else item, kind, narrow and (kind is tuple or item is INT))
    return cast(Items, t.new_list(kind, item, narrow))


def collect(t: Context, kind: type, *sources: Value) -> Value:
    """A new tuple, list, bytes or bytearray, with the items of one or two sequences."""
    item = join_all(item_of(each.shape) for each in sources)
    narrow = all(isinstance(each.shape, Items) and each.shape.narrow for each in sources)
    if kind in (bytes, bytearray) and item is not NEVER and not can_be_narrow(item):
        t.refuse(f"{kind.__name__}() of a {item.name}; give it integers")
    return new_sequence(t, kind, INT if kind is bytearray else item, narrow).made_of(t, *sources)


def view(t: Context, value: Value) -> Value:
    """A sequence's items as a tuple, in the same memory. It must not be kept while a list changes."""
    shape = value.shape
    if not isinstance(shape, Items):
        return collect(t, tuple, value)
    seen = Seq(shape.item, tuple, shape.narrow)
    return Value(seen, shape.extent(t, value)[: seen.words])


def joined_or_repeated(t: Context, op: Operator, left: Value, right: Value) -> Value | None:
    def kind_of(shape: Shape) -> Any:
        return shape.kind if isinstance(shape, Items) else tuple

    are_sequences = is_sequence(left.shape), is_sequence(right.shape)
    if op is operator.add and all(are_sequences) and left.shape.family == right.shape.family is not None:
        return collect(t, kind_of(left.shape), left, right)
    items, times = (left, right) if are_sequences[0] else (right, left)
    if op is operator.mul and isinstance(times.shape, Number):
        repeated = t.use(prelude.sequences.repeated, items, integer(operators.index(t, times)))
        return collect(t, kind_of(items.shape), repeated)
    return None


def order_items(t: Context, op: Operator, left: Value, right: Value) -> Value:
    place = t.use(prelude.sequences.first_difference, left, right)
    return t.choose(
        operators.order(t, operator.ge, place, integer(0)),
        lambda: operators.order(
            t, op, operators.subscript(t, left, place), operators.subscript(t, right, place)
        ),
        lambda: operators.order(t, op, integer(count_of(t, left)), integer(count_of(t, right))),
    )
