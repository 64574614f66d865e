"""Compiles the functions of `data.shared_arrays`."""

import numpy as np

from statesearch.compiler import operators
from statesearch.compiler.shapes import Context, Value
from statesearch.compiler.types.arrays import Array
from statesearch.compiler.types.indexing import position
from statesearch.compiler.types.numbers import from_bit, integer


def read(t: Context, array: Value, index: Value) -> Value:
    place, kind = _item(t, array, index)
    item = t.op(f"load atomic {kind}, ptr {place} monotonic, align {int(kind[1:]) // 8}")
    return integer(t.op(f"zext {kind} {item} to i64"))


def replace(t: Context, array: Value, index: Value, old: Value, new: Value) -> Value:
    place, kind = _item(t, array, index)
    before, after = (t.op(f"trunc i64 {operators.index(t, each)} to {kind}") for each in (old, new))
    outcome = t.op(f"cmpxchg ptr {place}, {kind} {before}, {kind} {after} monotonic monotonic")
    return from_bit(t, t.op(f"extractvalue {{{kind}, i1}} {outcome}, 1"))


def fetch(t: Context, array: Value, index: Value) -> None:
    t.do(f"call void @llvm.prefetch.p0(ptr {_item(t, array, index)[0]}, i32 0, i32 3, i32 1)")


def _item(t: Context, array: Value, index: Value) -> tuple[str, str]:
    """A pointer to it, and its type."""
    array = operators.only_kind(t, array, lambda shape: isinstance(shape, Array), "an array")
    assert isinstance(array.shape, Array)
    kind = f"i{8 * np.dtype(array.shape.dtype).itemsize}"
    return t.pointer(array.word, position(t, operators.index(t, index), array.words[1]), kind), kind
