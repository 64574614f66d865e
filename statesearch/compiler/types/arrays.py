"""NumPy arrays, `array.array` and other buffers, which are read in place."""

import array
import mmap
from collections.abc import Collection, Hashable
from functools import cache, reduce
from typing import Any

import numpy as np
from attrs import frozen

from statesearch.compiler import arithmetic, operators
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.shapes import Body, Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.absent import Opaque
from statesearch.compiler.types.indexing import position
from statesearch.compiler.types.numbers import NUMBERS, Number, from_bit, from_double, integer
from statesearch.compiler.types.records import fields_of
from statesearch.compiler.types.sequences import Seq
from statesearch.compiler.types.tuples import Tuple, tuple_of, unpack
from statesearch.compiler.types.unions import join_all
from statesearch.immutable import ImmutableArray, ReadOnlyArray

_ARRAYS = (array.array, ImmutableArray, ReadOnlyArray)
BUFFERS = (np.ndarray, np.memmap, bytes, bytearray, memoryview, *_ARRAYS)
_NUMBER_TYPECODES = frozenset("bBhHiIlLqQfd")
_MOST_HELD_BYTES = 1 << 20  # a bigger table is bound anew each time, so that a program does not keep it alive


@frozen(cache_hash=True)
class Array(Shape):
    """An address, then each dimension."""

    dtype: str
    dimensions: int
    item: Number

    @property
    def words(self) -> int:
        return 1 + self.dimensions

    @property
    def name(self) -> str:
        return "array"

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        return value  # it is in the data, which outlives the search

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        return join_all(map(_shape_of, values)) if kind in BUFFERS else None

    def takes(self, value: Any) -> bool:
        if type(value) in _ARRAYS:
            return self == _shape_of_typecode(value.typecode)
        if type(value) is memoryview and value.ndim == 1 and value.format in _NUMBER_TYPECODES:
            return self == _shape_of_typecode(value.format)
        return type(value) in BUFFERS and self == _shape_of(value)

    def pack(self, packer: Packer, value: Any) -> list[int]:
        if not self.takes(value):
            raise Misfit
        if not _never_changes(value):
            packer.is_volatile = True
            if packer.copying:
                value = np.array(value if isinstance(value, np.ndarray) else memoryview(value))
        elif isinstance(value, memoryview) and value.nbytes > _MOST_HELD_BYTES:
            packer.is_volatile = True
        if isinstance(value, array.array):
            packer.kept.append(value)
            return list(value.buffer_info())
        if not isinstance(value, np.ndarray):
            value = np.asarray(memoryview(bytes(value) if type(value) is bytearray else value))
        value = np.ascontiguousarray(value)
        packer.kept.append(value)
        return [value.ctypes.data, *value.shape]

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        sizes = value.words[1:]
        if name == "size":
            return integer(reduce(lambda a, b: t.raw("mul", a, b), sizes))
        return {"shape": tuple_of(list(map(integer, sizes))), "ndim": integer(self.dimensions)}.get(name)

    def truth(self, t: Context, value: Value) -> Value | None:
        t.refuse("the truth of an array; compare with None or test its length")

    def length(self, t: Context, value: Value) -> Value | None:
        return integer(value.words[1])

    def subscript(self, t: Context, value: Value, key: Value) -> Value | None:
        key = operators.ready(t, key)
        if isinstance(key.shape, Seq) and key.shape.kind is tuple:
            keys = unpack(t, key, self.dimensions)
        else:
            keys = fields_of(key) if isinstance(key.shape, Tuple) else [key]
        if len(keys) > self.dimensions or any(bool in each.shape.classes for each in keys):
            t.refuse("this index into an array; give an integer for each dimension")
        for each in keys:
            assert isinstance(value.shape, Array)
            value = value.shape._read(t, value, position(t, operators.index(t, each), value.words[1]))
        return value

    def iterate(self, t: Context, value: Value, body: Body, node: Hashable) -> Value | None:
        count = value.words[1]
        return t.count(
            node, "0", 1, lambda k: t.compare("slt", k, count), lambda k: body(self._read(t, value, k))
        )

    def _read(self, t: Context, value: Value, place: str) -> Value:
        dtype = np.dtype(self.dtype)
        if self.dimensions > 1:
            for size in (*value.words[2:], str(dtype.itemsize)):
                place = t.raw("mul", place, size)
            row = Array(self.dtype, self.dimensions - 1, self.item)
            return Value(row, (t.raw("add", value.word, place), *value.words[2:]))
        kind = "float" if dtype == np.float32 else f"i{8 * dtype.itemsize}"
        word = t.load(value.word, place, kind, fixed=True)
        if kind == "float":
            return from_double(t, t.op(f"fpext float {word} to double"), self.item)
        if dtype.kind == "b":
            word = from_bit(t, t.op(f"icmp ne i8 {word}, 0")).word
        elif kind != "i64":
            word = t.op(f"{'sext' if dtype.kind == 'i' else 'zext'} {kind} {word} to i64")
        elif dtype.kind == "u":
            t.check(t.compare("sge", word, 0), arithmetic.OVERFLOW)
        return Value(self.item, (word,))


def _shape_of(value: Any) -> Shape:
    from_numpy = isinstance(value, np.ndarray)
    view = value if from_numpy else np.asarray(memoryview(value))
    if view.dtype.type not in NUMBERS or not view.dtype.isnative or not view.ndim:
        return Opaque(f"an array of {view.dtype}; use an array of integers or floats")
    item = view.dtype.type if from_numpy else type(view.dtype.type(0).item())
    return Array(view.dtype.name, view.ndim, Number(frozenset([item])))


@cache
def _shape_of_typecode(typecode: str) -> Shape:
    return _shape_of(array.array(typecode))


def _never_changes(value: object) -> bool:
    if isinstance(value, memoryview):
        return value.readonly and value.c_contiguous and isinstance(value.obj, bytes | mmap.mmap)
    return type(value) in (bytes, ImmutableArray)
