"""The shapes of pointers and structs."""

import ctypes
from collections.abc import Collection
from typing import Any, Protocol, cast

import numpy as np
from attrs import frozen

from statesearch.compiler import operators
from statesearch.compiler.kernels import structs
from statesearch.compiler.shapes import Context, Shape, Value
from statesearch.compiler.types.absent import NO_VALUE
from statesearch.compiler.types.indexing import position
from statesearch.compiler.types.known import built_in
from statesearch.compiler.types.methods import bound
from statesearch.compiler.types.numbers import FLOAT, boolean, from_double, integer, to_double


class _Machine(Protocol):
    outermost: Any
    amount: type
    features: Collection[str]


@frozen
class Pointer(Shape):
    """An address. With `has_length`, a second word bounds the index."""

    kind: Any
    has_length: bool = False
    is_writable: bool = True

    @property
    def words(self) -> int:
        return 1 + self.has_length

    def length(self, t: Context, value: Value) -> Value | None:
        return integer(value.words[1])

    def subscript(self, t: Context, value: Value, key: Value) -> Value | None:
        return _read(t, self._item(t, value, key), self.kind)

    def set_item(self, t: Context, value: Value, key: Value, item: Value) -> Value | None:
        if not self.is_writable:
            return None
        _write(t, self._item(t, value, key), self.kind, item)
        return NO_VALUE

    def _item(self, t: Context, value: Value, key: Value) -> str:
        index = operators.index(t, key)
        if self.has_length:
            index = position(t, index, value.words[1])
        size = (
            ctypes.sizeof(self.kind) if structs.is_struct(self.kind) else number_type(t, self.kind).itemsize
        )
        return t.pointer(value.word, index, f"[{size} x i8]")


@frozen
class Struct(Shape):
    """A struct at an address that is worked out while running."""

    cls: Any

    @property
    def words(self) -> int:
        return 1

    def field(self, t: Context, value: Value, name: str) -> str:
        return t.pointer(value.word, getattr(self.cls, name).offset, "i8")

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        kind = self.cls.kinds_.get(name)
        if kind is None:
            return bound(built_in(getattr(self.cls, name)), value)
        if kind == structs.Feature:
            return boolean(name in cast(_Machine, t).features)
        if structs.is_shared(kind):
            return operators.attribute(t, Value(Part(cast(_Machine, t).outermost, 0)), name)
        return _read(t, self.field(t, value, name), kind)

    def set_attribute(self, t: Context, value: Value, name: str, item: Value) -> None:
        _write(t, self.field(t, value, name), self.cls.kinds_[name], item)

    def subscript(self, t: Context, value: Value, key: Value) -> Value | None:
        return operators.call_method(t, value, "__getitem__", key)

    def set_item(self, t: Context, value: Value, key: Value, item: Value) -> Value | None:
        return operators.call_method(t, value, "__setitem__", key, item)


@frozen
class Part(Struct):
    """A struct within the outermost one. LLVM knows that nothing else points there, so it may keep
    the fields in registers."""

    offset: int

    @property
    def words(self) -> int:
        return 0

    def field(self, t: Context, value: Value, name: str) -> str:
        return t.op(
            f"getelementptr inbounds i8, ptr %block, i64 {self.offset + getattr(self.cls, name).offset}"
        )

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        kind = self.cls.kinds_.get(name)
        if structs.is_struct(kind):
            return Value(Part(kind, self.offset + getattr(self.cls, name).offset))
        return super().attribute(t, value, name)


def number_type(t: Context, kind: Any) -> Any:
    """A field's type as NumPy describes it. A pointer is a word."""
    kind = cast(_Machine, t).amount if kind == structs.Amount else kind
    name = getattr(kind, "__metadata__", [kind])[0]
    return np.dtype(np.int64 if kind is int or structs.pointed_to(kind) else name)


def word_for(t: Context, kind: Any, value: Value) -> str:
    value = operators.ready(t, value)
    if number_type(t, kind).kind == "f":
        return from_double(t, to_double(t, value)).word
    return value.word if isinstance(value.shape, Pointer) else operators.index(t, value)


def value_of(t: Context, kind: Any, word: str) -> Value:
    """The reverse of `word_for`."""
    if number_type(t, kind).kind == "f":
        return Value(FLOAT, (word,))
    return Value(Pointer(target), (word,)) if (target := structs.pointed_to(kind)) else integer(word)


def _read(t: Context, place: str, kind: Any) -> Value:
    if structs.is_struct(kind):
        return Value(Struct(kind), (t.op(f"ptrtoint ptr {place} to i64"),))
    number = number_type(t, kind)
    if number.kind == "f":
        return from_double(t, t.op(f"load double, ptr {place}"))
    bits = 8 * number.itemsize
    word = t.op(f"load i{bits}, ptr {place}")
    if bits < 64:
        word = t.op(f"{'sext' if number.kind == 'i' else 'zext'} i{bits} {word} to i64")
    return value_of(t, kind, word)


def _write(t: Context, place: str, kind: Any, value: Value) -> None:
    number, word = number_type(t, kind), word_for(t, kind, value)
    bits = 8 * number.itemsize
    if number.kind == "f":
        t.do(f"store double {t.op(f'bitcast i64 {word} to double')}, ptr {place}")
        return
    if bits < 64:
        least = np.iinfo(number).min
        t.check(t.compare("ult", t.raw("sub", word, least), 1 << bits), "a number too big for its array")
        word = t.op(f"trunc i64 {word} to i{bits}")
    t.do(f"store i{bits} {word}, ptr {place}")
