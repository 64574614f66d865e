"""NumPy arrays, `array.array` and other buffers. Those in the data are read in place.

`walk.arrays` makes and indexes NumPy's, and `prelude.ndarrays` has their methods and functions.
"""

import array
import ctypes
import math
import mmap
from collections.abc import Collection, Hashable
from enum import Enum, auto
from functools import cache, reduce
from typing import Any

import numpy as np
from attrs import evolve, frozen

from statesearch.compiler import arithmetic, operators, prelude
from statesearch.compiler.data.packing import Copying, Packer
from statesearch.compiler.shapes import Body, Columns, Context, Misfit, Shape, Survey, Value, dummy
from statesearch.compiler.types.absent import NONE, Absent, Opaque
from statesearch.compiler.types.indexing import position
from statesearch.compiler.types.known import built_in
from statesearch.compiler.types.numbers import (
    NUMBERS,
    Number,
    from_bit,
    from_double,
    integer,
    integers,
    to_double,
)
from statesearch.compiler.types.records import fields_of
from statesearch.compiler.types.sequences import Seq
from statesearch.compiler.types.tuples import Tuple, tuple_of, unpack
from statesearch.compiler.types.unions import join_all, kinds_of
from statesearch.immutable import ImmutableArray, ReadOnlyArray

_ARRAYS = (array.array, ImmutableArray, ReadOnlyArray)
BUFFERS = (np.ndarray, np.memmap, bytes, bytearray, memoryview, *_ARRAYS)
_NUMBER_TYPECODES = frozenset("bBhHiIlLqQfd")
_MOST_HELD_BYTES = 1 << 20  # a bigger table is bound anew each time, so that a program does not keep it alive


class Memory(Enum):
    DATA = auto()  # nothing changes it during the search
    FROZEN = auto()  # hooks may not change it, but its memory is used again for other things
    LOCAL = auto()  # a hook has made it, and may write to it


@frozen(cache_hash=True)
class Array(Shape):
    """An address, then each dimension; and then, if it `has_strides`, the bytes for a step along each."""

    dtype: str
    dimensions: int
    item: Number
    is_in_c_order: bool = True  # whether NumPy is sure to hold it with the last index changing fastest
    memory: Memory = Memory.DATA
    has_strides: bool = False

    @property
    def words(self) -> int:
        return 1 + self.dimensions * (2 if self.has_strides else 1)

    @property
    def name(self) -> str:
        return "array"

    @property
    def classes(self) -> frozenset[type]:
        return frozenset([np.ndarray] if self.item.from_numpy else [])

    @property
    def owners(self) -> tuple[type, ...]:
        return (prelude.ndarrays.Array,) if self.item.from_numpy else ()

    @property
    def has_address(self) -> bool:
        return self.memory is not Memory.DATA

    @property
    def may_change(self) -> bool:
        return self.memory is Memory.LOCAL

    @property
    def item_bytes(self) -> int:
        return np.dtype(self.dtype).itemsize

    def sizes(self, value: Value) -> tuple[str, ...]:
        return value.words[1 : 1 + self.dimensions]

    def strides(self, t: Context, value: Value) -> tuple[str, ...]:
        if self.has_strides:
            return value.words[1 + self.dimensions :]
        strides = [str(self.item_bytes)]
        for size in reversed(value.words[2:]):
            strides.insert(0, t.raw("mul", size, strides[0]))
        return tuple(strides)

    def count(self, t: Context, value: Value) -> str:
        return reduce(lambda a, b: t.raw("mul", a, b), self.sizes(value))

    def join(self, other: Shape) -> Shape | None:
        if not isinstance(other, Array) or self.may_change != other.may_change:
            return None
        if (self.dtype, self.dimensions, self.item) != (other.dtype, other.dimensions, other.item):
            return None
        return evolve(
            self,
            is_in_c_order=self.is_in_c_order and other.is_in_c_order,
            memory=self.memory if self.memory is other.memory else Memory.FROZEN,
            has_strides=self.has_strides or other.has_strides,
        )

    def convert(self, t: Context, value: Value) -> Value:
        old = value.shape
        if not isinstance(old, Array) or old.dimensions != self.dimensions:
            return dummy(self)
        if self.has_strides:
            return Value(self, (value.word, *old.sizes(value), *old.strides(t, value)))
        return Value(self, (t.use(prelude.ndarrays.Array.copy, value) if old.has_strides else value).words)

    def frozen(self) -> Shape:
        return evolve(self, memory=Memory.FROZEN, has_strides=False) if self.item.from_numpy else self

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        if self.memory is Memory.DATA:  # it outlives the search
            return value
        size = t.raw("mul", self.count(t, value), self.item_bytes)
        return Value(
            self, (t.use(prelude.pool.kept, *integers(pool, value.word, size)).word, *self.sizes(value))
        )

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        return join_all(map(_shape_of, values)) if kind in BUFFERS else None

    def takes(self, value: Any) -> bool:
        if type(value) in _ARRAYS:
            return self == _shape_of_typecode(value.typecode)
        if type(value) is memoryview and value.ndim == 1 and value.format in _NUMBER_TYPECODES:
            return self == _shape_of_typecode(value.format)
        return type(value) in BUFFERS and self.join(_shape_of(value)) == self

    def pack(self, packer: Packer, value: Any) -> list[int]:
        if not self.takes(value):
            raise Misfit
        if not _never_changes(value):
            packer.is_volatile = True
            stays_in_place = packer.copying is Copying.RESIZABLE and isinstance(value, ReadOnlyArray)
            if packer.copying is not Copying.NOTHING and not stays_in_place:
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

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        def one(address: int, *sizes: int) -> Any:
            content = ctypes.string_at(address, math.prod(sizes) * self.item_bytes)
            return np.frombuffer(content, self.dtype).reshape(sizes).copy()

        return list(map(one, *columns))

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        if name == "size":
            return integer(self.count(t, value))
        if name == "dtype" and self.item.from_numpy:
            return built_in(np.dtype(self.dtype).type)
        return {"shape": tuple_of(integers(*self.sizes(value))), "ndim": integer(self.dimensions)}.get(name)

    def truth(self, t: Context, value: Value) -> Value | None:
        t.refuse("the truth of an array; compare with None or test its length")

    def length(self, t: Context, value: Value) -> Value | None:
        return integer(value.words[1])

    def subscript(self, t: Context, value: Value, key: Value) -> Value | None:
        """For plain integers. The prelude has NumPy's other indices."""
        key = key if key.shape is NONE else operators.ready(t, key)
        if isinstance(key.shape, Seq) and key.shape.kind is tuple and isinstance(key.shape.item, Number):
            keys = unpack(t, key, self.dimensions)
        else:
            keys = fields_of(key) if isinstance(key.shape, Tuple) else [key]
        if self.item.from_numpy and not all(_is_number(each.shape) for each in keys):
            return None
        if len(keys) > self.dimensions or any(bool in each.shape.classes for each in keys):
            t.refuse("this index into an array; give an integer for each dimension")
        for each in keys:
            assert isinstance(value.shape, Array)
            value = value.shape.row(t, value, position(t, operators.index(t, each), value.words[1]))
        return value

    def iterate(self, t: Context, value: Value, body: Body, node: Hashable) -> Value | None:
        count = value.words[1]
        return t.count(
            node, "0", 1, lambda k: t.compare("slt", k, count), lambda k: body(self.row(t, value, k))
        )

    def as_tuple(self, t: Context, value: Value) -> Value | None:
        if self.dimensions > 1:
            return None
        items = Seq(self.item)
        result, address = items.create(t, value.words[1])
        with t.counting(value.words[1]) as k:
            items.write(t, address, k, self.row(t, value, k))
        return result

    def row(self, t: Context, value: Value, place: str) -> Value:
        """What one index gives: an item, or a view with a dimension fewer."""
        if self.dimensions == 1 and not self.has_strides:
            return self.read(t, value.word, place)
        stride, *others = self.strides(t, value)
        address = t.raw("add", value.word, t.raw("mul", place, stride))
        if not others:
            return self.read(t, address)
        words = (address, *self.sizes(value)[1:], *(others if self.has_strides else ()))
        return Value(evolve(self, dimensions=self.dimensions - 1), words)

    def read(self, t: Context, address: str, place: str = "0") -> Value:
        dtype = np.dtype(self.dtype)
        kind = "float" if dtype == np.float32 else f"i{8 * dtype.itemsize}"
        word = t.load(address, place, kind, fixed=self.memory is Memory.DATA)
        if kind == "float":
            return from_double(t, t.op(f"fpext float {word} to double"), self.item)
        if dtype.kind == "b":
            word = from_bit(t, t.op(f"icmp ne i8 {word}, 0")).word
        elif kind != "i64":
            word = t.op(f"{'sext' if dtype.kind == 'i' else 'zext'} {kind} {word} to i64")
        elif dtype.kind == "u":
            t.check(t.compare("sge", word, 0), arithmetic.OVERFLOW)
        return Value(self.item, (word,))

    def write(self, t: Context, address: str, item: Value) -> None:
        """The item has this array's type already."""
        if self.dtype == "float32":
            t.store(t.op(f"fptrunc double {to_double(t, item)} to float"), address, 0, "float")
            return
        kind = f"i{8 * self.item_bytes}"
        t.store(item.word if kind == "i64" else t.op(f"trunc i64 {item.word} to {kind}"), address, 0, kind)


def _is_number(shape: Shape) -> bool:
    """A variable that is None on some path counts too, though None by itself adds a dimension."""
    return shape is not NONE and all(isinstance(kind, Number | Absent | Opaque) for kind in kinds_of(shape))


def _shape_of(value: Any) -> Shape:
    from_numpy = isinstance(value, np.ndarray)
    view = value if from_numpy else np.asarray(memoryview(value))
    if view.dtype.type not in NUMBERS or not view.dtype.isnative or not view.ndim:
        return Opaque(f"an array of {view.dtype}; use an array of integers or floats")
    item = view.dtype.type if from_numpy else type(view.dtype.type(0).item())
    return Array(
        view.dtype.name, view.ndim, Number(frozenset([item])), view.ndim == 1 or view.flags.c_contiguous
    )


@cache
def _shape_of_typecode(typecode: str) -> Shape:
    return _shape_of(array.array(typecode))


def _never_changes(value: object) -> bool:
    if isinstance(value, memoryview):
        return value.readonly and value.c_contiguous and isinstance(value.obj, bytes | mmap.mmap)
    return type(value) in (bytes, ImmutableArray)
