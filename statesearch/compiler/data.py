"""Finds the shape of Python data, and packs the data into words of that shape."""

import array
import contextlib
import enum
import gc
import mmap
import struct
import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain, repeat
from operator import attrgetter, itemgetter
from types import MappingProxyType, NoneType
from typing import Any

import numpy as np

from statesearch.compiler import prelude
from statesearch.compiler.classes import unsupported_part
from statesearch.compiler.records import attribute_names, field_names
from statesearch.compiler.shapes import (
    INT,
    NEVER,
    NONE,
    TEXT,
    Array,
    Maybe,
    Number,
    Opaque,
    Record,
    Seq,
    Shape,
    Symbol,
    join_all,
)
from statesearch.immutable import ImmutableArray

HASH_MULTIPLIER = 0x2545F4914F6CDD1D
LONGEST_RECORD = 4  # longer tuples of one kind are sequences, so their length can vary
DICTS = (dict, defaultdict, OrderedDict, Counter, MappingProxyType)
BUFFERS = (np.ndarray, np.memmap, bytes, bytearray, array.array, ImmutableArray, memoryview)
CONTAINERS = (tuple, list, set, frozenset, range, *DICTS, *BUFFERS)
NUMBERS = {int, bool, float, *(np.dtype(code).type for code in "?bBhHiIlLqQfd")}


class _TooDeep(Exception):
    pass


def shape_of(value: object) -> Shape:
    """Pairs and mixed tuples are records. Other tuples are sequences, so that any length will fit."""
    try:
        if type(value) is tuple and len(value) != 2 and len(set(map(type, value))) < 2:
            item = _common_shape(value, 0)
            if not _has_gaps(item):
                return Seq(item)
        return _common_shape([value], 0)
    except _TooDeep:
        return Opaque("data that is nested too deeply or refers to itself; number the parts instead")


def _columns(rows: Collection[Any]) -> Iterator[list[Any]]:
    """Of rows of one length. `zip` would make an iterator for each row, which is slow for millions."""
    return (list(map(itemgetter(k), rows)) for k in range(len(next(iter(rows)))))


def _has_gaps(shape: Shape) -> bool:
    return isinstance(shape, Opaque) or (isinstance(shape, Record) and any(map(_has_gaps, shape.items)))


def _common_shape(values: Collection[Any], depth: int) -> Shape:
    """A shape that holds all of these. It works a column at a time, so that big data is quick."""
    if depth > 8:
        raise _TooDeep
    kinds = set(map(type, values))
    if len(kinds) == 1:
        return _shape_of_kind(kinds.pop(), values, depth + 1)
    return join_all(
        _shape_of_kind(kind, [each for each in values if type(each) is kind], depth + 1)
        for kind in sorted(kinds, key=lambda kind: kind.__name__)
    )


def _shape_of_kind(kind: type, values: Collection[Any], depth: int) -> Shape:
    def inside(parts: Any) -> Shape:
        return _common_shape(list(chain.from_iterable(parts)), depth)

    def columns(rows: Collection[Any]) -> tuple[Shape, ...]:
        return tuple(_common_shape(column, depth) for column in _columns(rows))

    is_class_of_values = issubclass(kind, enum.Enum) or field_names(kind) is not None
    if is_class_of_values and (part := unsupported_part(kind)):
        return Opaque(f"a {kind.__name__}, {part}")
    if kind is MappingProxyType and any(type(gc.get_referents(each)[0]) is not dict for each in values):
        return Opaque("a view of a mapping that is no plain dict; copy it into one")
    if kind in NUMBERS or issubclass(kind, enum.IntEnum):
        if issubclass(kind, int | np.uint64) and not -(2**63) <= min(values) <= max(values) < 2**63:
            return Opaque("an integer beyond 64 bits; split it into a tuple of smaller ones")
        return INT if kind is int else Number(frozenset([kind]))
    if kind is NoneType:
        return NONE
    if kind is str or is_plain_enum(kind):
        return Symbol(kind)
    if kind is tuple:
        lengths = set(map(len, values))
        if len(lengths) == 1 and (0 < max(lengths) <= LONGEST_RECORD):
            return Record(columns(values))
        item = inside(values)
        if len(lengths) == 1 and max(lengths) <= 32 and _has_gaps(item):
            return Record(columns(values))
        return Seq(item)
    values = {id(each): each for each in values}.values()  # shared parts count once, so a cycle is soon found
    if kind is list:
        return Seq(inside(values), list)
    if kind is range:
        return Record((INT, INT, INT), prelude.Range, ("start", "stop", "step"))
    if kind in DICTS or kind in (set, frozenset):
        keys = inside(values)
        entries = inside(each.values() for each in values) if kind in DICTS else NEVER
        cls = prelude.Dict if kind in DICTS else prelude.Set
        return Record((Seq(keys), Seq(entries), Seq(INT), Seq(INT)), cls, field_names(cls) or ())
    if kind in BUFFERS:
        return join_all(map(_array_shape, values))
    examples = {tuple(getattr(each, "__dict__", ())): each for each in values}
    spellings = {attribute_names(each) for each in examples.values()}
    if len(spellings) == 1 and (names := spellings.pop()) is not None:
        with contextlib.suppress(AttributeError):  # one of them has an empty slot
            return Record(
                tuple(_common_shape(list(map(attrgetter(name), values)), depth) for name in names),
                kind,
                names,
            )
    if len(spellings) > 1:
        return Opaque(f"{kind.__name__} objects with different attributes; set the same ones on all")
    return Opaque(f"a {kind.__name__}; use numbers, strings, tuples, lists, dicts, sets or arrays")


def is_plain_enum(kind: type) -> bool:
    """Flags and members that are also ints or strings equal things other than themselves."""
    return issubclass(kind, enum.Enum) and not issubclass(kind, int | str | float | tuple | enum.Flag)


def _array_shape(value: Any) -> Shape:
    from_numpy = isinstance(value, np.ndarray)
    view = value if from_numpy else np.asarray(memoryview(value))
    if view.dtype.type not in NUMBERS or not view.dtype.isnative or not view.ndim:
        return Opaque(f"an array of {view.dtype}; use an array of integers or floats")
    item = view.dtype.type if from_numpy else type(view.dtype.type(0).item())
    return Array(view.dtype.name, view.ndim, Number(frozenset([item])))


@cache
def _array_shape_of(typecode: str) -> Shape:
    return _array_shape(array.array(typecode))


def is_immutable(shape: Shape) -> bool:
    """Whether an object of this shape, once packed, need never be packed again."""
    match shape:
        case Seq():
            return shape.kind is tuple and is_immutable(shape.item)
        case Record():
            return issubclass(shape.cls, tuple) and all(map(is_immutable, shape.items))
        case Maybe():
            return is_immutable(shape.inner)
    return not isinstance(shape, Array)


def never_changes(value: object) -> bool:
    """Whether it is an array whose memory nothing can write to."""
    if isinstance(value, memoryview):
        return value.readonly and value.c_contiguous and isinstance(value.obj, bytes | mmap.mmap)
    return type(value) in (bytes, ImmutableArray)


def float_word(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


class Symbols:
    """Numbers the strings and enum members in the order they are met."""

    def __init__(self, members: Iterable[Any] = ()) -> None:
        self.members = list(members)
        self._numbers = {member: number for number, member in enumerate(self.members)}
        self._lock = threading.Lock()

    def number(self, member: object) -> int:
        if member not in self._numbers:
            with self._lock:
                if member not in self._numbers:
                    self.members.append(member)
                    self._numbers[member] = len(self.members) - 1
        return self._numbers[member]


class Packer:
    """Turns values into words. The memory that the words point to lives as long as `kept`.

    Arrays are read in place. With `copying`, those that could change later are copied first.
    """

    def __init__(self, symbols: Symbols, copying: bool = False) -> None:
        self.symbols, self._copying = symbols, copying
        self.kept: list[object] = []
        self._shared: dict[tuple[int, Shape], tuple[object, list[int]]] = {}

    def pack(self, shape: Shape, value: Any) -> list[int]:
        match shape:
            case Number() if shape.real:
                return self._table(shape, [value])[0].tolist() if shape.whole else [float_word(value)]
            case Number():
                return [int(value)]
            case Symbol():
                return [self.symbols.number(value)]
            case Maybe():
                return [1] + [0] * shape.inner.words if value is None else [0, *self.pack(shape.inner, value)]
            case Seq():
                if (id(value), shape) not in self._shared:
                    self._shared[id(value), shape] = value, self._keep(self._table(shape.item, value))
                return self._shared[id(value), shape][1]
            case Array():
                return self._in_place(value)
            case Record() if shape.cls in (prelude.Dict, prelude.Set):
                return self._hashed(shape, value)
            case Record():
                parts = [getattr(value, name) for name in shape.names] if shape.names else value
                return [
                    w for item, part in zip(shape.items, parts, strict=True) for w in self.pack(item, part)
                ]
        return []

    def pack_small(self, shape: Shape, value: Any) -> list[int] | None:
        """A short cut for what changes from query to query: check and pack in one go, or else give None."""
        kind = type(value)
        if kind is int:
            return [value] if shape == INT else None
        if kind is str:
            return [self.symbols.number(value)] if shape == TEXT else None
        if kind is array.array or kind is ImmutableArray:
            return self._in_place(value) if shape == _array_shape_of(value.typecode) else None
        if kind is not tuple or len(value) > 32:
            return None
        if isinstance(shape, Seq) and shape.kind is tuple:
            items: Iterable[Shape] = repeat(shape.item)
        elif isinstance(shape, Record) and shape.cls is tuple and len(shape.items) == len(value):
            items = shape.items
        else:
            return None
        words: list[int] = []
        for item, part in zip(items, value, strict=False):
            found = [part] if type(part) is int and item is INT else self.pack_small(item, part)
            if found is None:
                return None
            words += found
        if isinstance(shape, Record):
            return words
        self.kept.append(memory := array.array("q", [*words, 0, 0]))
        return [memory.buffer_info()[0], len(value)]

    def _table(self, shape: Shape, values: Collection[Any]) -> Any:
        """A row of words for each value."""
        if isinstance(shape, Number):
            if shape.real and shape.whole and any(2**53 < abs(each) < np.inf for each in values):
                raise OverflowError("a huge integer among floats")
            column = np.fromiter(values, np.float64 if shape.real else np.int64, len(values))
            return column.view(np.int64).reshape(-1, 1)
        if isinstance(shape, Record) and issubclass(shape.cls, tuple) and shape.items and len(values) > 8:
            columns = _columns(values)
            return np.hstack([self._table(*pair) for pair in zip(shape.items, columns, strict=True)])
        if isinstance(shape, Symbol):
            return np.fromiter(map(self.symbols.number, values), np.int64, len(values)).reshape(-1, 1)
        if isinstance(shape, Seq) and len(values) > 8:
            return self._sequences(shape, values)
        rows = [self.pack(shape, each) for each in values]
        return np.array(rows, np.int64).reshape(len(values), shape.words)

    def _sequences(self, shape: Seq, values: Collection[Any]) -> Any:
        """The items of all of them go in one table. A sequence that comes twice is there once."""
        distinct = {id(each): each for each in values}
        places = dict(zip(distinct, range(len(distinct)), strict=True))
        lengths = np.fromiter(map(len, distinct.values()), np.int64, len(distinct))
        address, _ = self._keep(self._table(shape.item, list(chain.from_iterable(distinct.values()))))
        rows = np.stack([address + 8 * shape.item.words * (lengths.cumsum() - lengths), lengths], axis=1)
        return rows[[places[id(each)] for each in values]]

    def _keep(self, table: Any) -> list[int]:
        # Sequences are copied 16 bytes at a time, so a little past the end must be readable.
        memory = array.array("q", table.astype(np.int64, copy=False).tobytes() + bytes(16))
        self.kept.append(memory)
        return [memory.buffer_info()[0], len(table)]

    def _in_place(self, value: Any) -> list[int]:
        if self._copying and not never_changes(value):
            value = np.array(value if isinstance(value, np.ndarray) else memoryview(value))
        if isinstance(value, array.array):
            self.kept.append(value)
            return list(value.buffer_info())
        if not isinstance(value, np.ndarray):
            value = np.asarray(memoryview(bytes(value) if type(value) is bytearray else value))
        value = np.ascontiguousarray(value)
        self.kept.append(value)
        return [value.ctypes.data, *value.shape]

    def _hashed(self, shape: Record, value: Any) -> list[int]:
        """Keys and values in Python's order, and the keys' positions grouped by their hash."""
        key, entry = (each.item for each in shape.items[:2] if isinstance(each, Seq))
        keys = self._table(key, list(value))
        entries = self._table(entry, list(value.values()) if shape.cls is prelude.Dict else [])
        buckets = 2 << len(keys).bit_length()
        hashes = np.zeros(len(keys), np.uint64)
        if isinstance(key, Seq):
            words = self._table(key.item, list(chain.from_iterable(value))).view(np.uint64).ravel()
            counts = keys[:, 1] * key.item.words
            firsts = counts.cumsum() - counts
            for place in range(counts.max(initial=0)):
                longer = np.flatnonzero(counts > place)
                hashes[longer] = (hashes[longer] + words[firsts[longer] + place]) * np.uint64(HASH_MULTIPLIER)
        else:
            for column in keys.view(np.uint64).T:
                hashes = (hashes + column) * np.uint64(HASH_MULTIPLIER)
        bucket = (hashes >> np.uint64(32)).astype(np.int64) & (buckets - 1)
        starts = np.concatenate([[0], np.bincount(bucket, minlength=buckets).cumsum()])
        return [word for table in (keys, entries, starts, bucket.argsort()) for word in self._keep(table)]
