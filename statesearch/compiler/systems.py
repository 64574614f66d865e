"""Translates code that writes to memory: the search loops' kernels, and builders of tables.

It is the same translator with pointers and `structs` added. In a kernel it also checks nothing, so
integers wrap around, and `min` and `max` take two integers.
"""

import ast
import ctypes
import enum
import inspect
import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from attrs import frozen

from statesearch.compiler import arithmetic, sequences, structs
from statesearch.compiler.arithmetic import Operator
from statesearch.compiler.bindings import Bindings, Known, built_in, is_word
from statesearch.compiler.builder import NO_VALUE, PathEnds, Value, integer, literal
from statesearch.compiler.expressions import OPERATORS
from statesearch.compiler.flow import Guesses
from statesearch.compiler.frames import Keywords, Method
from statesearch.compiler.shapes import FLOAT, INT, Shape, Static
from statesearch.compiler.statements import Translator
from statesearch.compiler.unit import Entry, translate

_PLAIN: dict[Operator, str] = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.lshift: "shl",
    operator.rshift: "ashr",
    operator.and_: "and",
    operator.or_: "or",
    operator.xor: "xor",
}


@frozen
class Pointer(Shape):
    """An address. With `has_length`, a second word bounds the index."""

    kind: Any
    has_length: bool = False

    @property
    def words(self) -> int:
        return 1 + self.has_length


@frozen
class Struct(Shape):
    """A struct at an address that is worked out while running."""

    cls: Any

    @property
    def words(self) -> int:
        return 1


@frozen
class Part(Static):
    """A struct within the outermost one. LLVM knows that nothing else points there, so it may keep
    the fields in registers."""

    cls: Any
    offset: int


class Systems(Translator):
    """`outermost` is the class of the struct at `%block`, and `amount` is `int` or `float`."""

    def __init__(self, *arguments: Any, outermost: Any = None, amount: type = float) -> None:
        super().__init__(*arguments)
        self._outermost, self._amount = outermost, amount
        if outermost:
            self._entry.lines.append("%scratch = add i64 0, 0")  # a kernel makes no lists

    def check(self, bit: str, reason: str) -> None:
        if not self._outermost:
            super().check(bit, reason)

    def constant(self, value: object) -> Value:
        return super().constant(int(value) if isinstance(value, enum.IntEnum) else value)

    def binary(self, op: Operator, left: Value, right: Value) -> Value:
        """The checks would be left out anyway, and LLVM is much quicker if it never sees them."""
        if not (self._outermost and op in _PLAIN and left.shape == right.shape == INT):
            return super().binary(op, left, right)
        known = literal(left.word), literal(right.word)
        if None not in known and is_word(folded := op(*known)):
            return integer(folded)
        return integer(self.raw(_PLAIN[op], left.word, right.word))

    def attribute(self, value: Value, name: str) -> Value:
        shape = value.shape
        if not isinstance(shape, Struct | Part):
            return super().attribute(value, name)
        kind = shape.cls.kinds_.get(name)
        if kind is None:
            return Value(Method(Value(built_in(getattr(shape.cls, name))), value))
        if structs.is_shared(kind):
            return self.attribute(Value(Part(self._outermost, 0)), name)
        if structs.is_struct(kind) and isinstance(shape, Part):
            return Value(Part(kind, shape.offset + getattr(shape.cls, name).offset))
        return self._read_at(self._field(value, name), kind)

    def subscript(self, value: Value, key: Value) -> Value:
        if isinstance(value.shape, Part):
            return self.call(self.attribute(value, "__getitem__"), key)
        if not isinstance(value.shape, Pointer):
            return super().subscript(value, key)
        return self._read_at(self._item(value, key), value.shape.kind)

    def set_item(self, target: Value, key: Value, item: Value) -> None:
        if isinstance(target.shape, Part):
            self.call(self.attribute(target, "__setitem__"), key, item)
        elif isinstance(target.shape, Pointer):
            self._write_at(self._item(target, key), target.shape.kind, item)
        else:
            super().set_item(target, key, item)

    def length(self, value: Value) -> Value:
        return integer(value.words[1]) if isinstance(value.shape, Pointer) else super().length(value)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Attribute):
            return super()._assign(target, value)
        return self._set_field(self.evaluate(target.value), target.attr, value)

    def _augment(self, node: ast.AugAssign) -> None:
        if not isinstance(node.target, ast.Attribute):
            return super()._augment(node)
        owner, name = self.evaluate(node.target.value), node.target.attr
        updated = self.binary(
            OPERATORS[type(node.op)], self.attribute(owner, name), self.evaluate(node.value)
        )
        return self._set_field(owner, name, updated)

    def _call_known(self, known: Known, arguments: tuple[Value, ...], keywords: Keywords) -> Value:
        if known.value in structs.EXTERNALS:
            return self._call_external(known.value, arguments)
        if self._outermost and known.value in (min, max):
            one, other = map(self.index, arguments)
            return integer(self.op(f"call i64 @llvm.s{known.value.__name__}.i64(i64 {one}, i64 {other})"))
        if known.value in _INSTRUCTIONS:
            return _INSTRUCTIONS[known.value](self, *map(self.present, arguments))
        return super()._call_known(known, arguments, keywords)

    def _call_external(self, function: Any, arguments: tuple[Value, ...]) -> Value:
        *kinds, result = inspect.get_annotations(function).values()
        words = [
            "ptr %block" if isinstance(value.shape, Part) else f"i64 {self._word(kind, value)}"
            for kind, value in zip(kinds, arguments, strict=True)
        ]
        word = self.op(f"call i64 @hook_{function.__name__}({', '.join(words)})")
        return Value(FLOAT, (word,)) if self._number_type(result).kind == "f" else integer(word)

    def _set_field(self, owner: Value, name: str, value: Value) -> None:
        if not isinstance(owner.shape, Struct | Part):
            self.refuse(f"a change to .{name}; write only to arrays")
        self._write_at(self._field(owner, name), owner.shape.cls.kinds_[name], value)

    def _field(self, owner: Value, name: str) -> str:
        shape: Any = owner.shape
        offset = getattr(shape.cls, name).offset
        if isinstance(shape, Part):
            return self.op(f"getelementptr inbounds i8, ptr %block, i64 {shape.offset + offset}")
        return self.pointer(owner.word, offset, "i8")

    def _item(self, items: Value, key: Value) -> str:
        assert isinstance(items.shape, Pointer)
        kind, index = items.shape.kind, self.index(key)
        if items.shape.has_length:
            index = sequences.position(self, index, items.words[1])
        size = ctypes.sizeof(kind) if structs.is_struct(kind) else self._number_type(kind).itemsize
        return self.pointer(items.word, index, f"[{size} x i8]")

    def _number_type(self, kind: Any) -> Any:
        """A field's type as NumPy describes it. A pointer is a word."""
        kind = self._amount if kind == structs.Amount else kind
        name = getattr(kind, "__metadata__", [kind])[0]
        return np.dtype(np.int64 if kind is int or structs.pointed_to(kind) else name)

    def _read_at(self, place: str, kind: Any) -> Value:
        if structs.is_struct(kind):
            return Value(Struct(kind), (self.op(f"ptrtoint ptr {place} to i64"),))
        number = self._number_type(kind)
        if number.kind == "f":
            return arithmetic.from_double(self, self.op(f"load double, ptr {place}"))
        bits = 8 * number.itemsize
        word = self.op(f"load i{bits}, ptr {place}")
        if bits < 64:
            word = self.op(f"{'sext' if number.kind == 'i' else 'zext'} i{bits} {word} to i64")
        return Value(Pointer(target), (word,)) if (target := structs.pointed_to(kind)) else integer(word)

    def _write_at(self, place: str, kind: Any, value: Value) -> None:
        number, word = self._number_type(kind), self._word(kind, value)
        bits = 8 * number.itemsize
        if number.kind == "f":
            self.do(f"store double {self.op(f'bitcast i64 {word} to double')}, ptr {place}")
            return
        if bits < 64:
            least = np.iinfo(number).min
            self.check(
                self.compare("ult", self.raw("sub", word, least), 1 << bits), "a number too big for its array"
            )
            word = self.op(f"trunc i64 {word} to i{bits}")
        self.do(f"store i{bits} {word}, ptr {place}")

    def _word(self, kind: Any, value: Value) -> str:
        value = self.present(value)
        if self._number_type(kind).kind == "f":
            return arithmetic.from_double(self, arithmetic.to_double(self, value)).word
        return value.word if isinstance(value.shape, Pointer) else self.index(value)


def _exit_with(t: Systems, code: Value) -> Value:
    t.do(f"ret i64 {code.word}")
    raise PathEnds


def _either(t: Systems, condition: Value, if_true: Value, if_false: Value) -> Value:
    assert arithmetic.is_real(if_true) == arithmetic.is_real(if_false)
    choice = f"select i1 {t.compare('ne', condition.word, 0)}, i64 {if_true.word}, i64 {if_false.word}"
    return Value(if_true.shape, (t.op(f"{choice}, !unpredictable !{{}}"),))


def _precedes(t: Systems, *triples: Value) -> Value:
    def joined(triple: Value) -> str:
        total = "0"
        for word in triple.words:
            total = t.op(f"or i192 {t.op(f'shl i192 {total}, 64')}, {t.op(f'zext i64 {word} to i192')}")
        return total

    these, those = map(joined, triples)
    return integer(t.from_bit(t.op(f"icmp ult i192 {these}, {those}")).word)


def _prefetch(t: Systems, address: Value) -> Value:
    t.do(f"call void @llvm.prefetch.p0(ptr {t.pointer(address.word)}, i32 0, i32 3, i32 1)")
    return NO_VALUE


_INSTRUCTIONS: dict[Any, Callable[..., Value]] = {
    structs.pointer: lambda t, kind, address: Value(Pointer(kind.shape.value), address.words),
    structs.view: lambda t, kind, address: Value(Struct(kind.shape.value), address.words),
    structs.address_of: lambda t, value: integer(value.word),
    structs.either: _either,
    structs.exit_with: _exit_with,
    structs.bits_of: lambda t, number: integer(number.word),
    structs.float_with_bits: lambda t, bits: Value(FLOAT, bits.words),
    structs.round_down: lambda t, number: arithmetic.from_double(
        t, arithmetic.call(t, "llvm.floor.f64", arithmetic.to_double(t, number))
    ),
    structs.trailing_zeros: lambda t, word: integer(
        t.op(f"call i64 @llvm.cttz.i64(i64 {word.word}, i1 true)")
    ),
    structs.precedes: _precedes,
    structs.prefetch: _prefetch,
    structs.read_afresh: lambda t, address: integer(
        t.op(f"load atomic i64, ptr {t.pointer(address.word)} monotonic, align 8")
    ),
}


def kernel_text(outermost: Any, methods: Iterable[str], amount: type) -> str:
    """LLVM IR with a function `kernel_NAME(block, argument)` for each of these methods of a struct."""

    def write(name: str, t: Translator) -> str:
        method = t.attribute(Value(Part(outermost, 0)), name)
        takes_argument = getattr(outermost, name).__code__.co_argcount > 1
        result = t.call(method, integer("%argument")) if takes_argument else t.call(method)
        return f"i64 {result.word if result.words else 0}"

    block = f"ptr noalias align 8 dereferenceable({ctypes.sizeof(outermost)}) %block"
    entries = [
        Entry(f"i64 @kernel_{name}({block}, i64 %argument)", "i64 undef", partial(write, name))
        for name in methods
    ]
    translator = partial(Systems, outermost=outermost, amount=amount)
    text = translate(Bindings(None, 0, object), Guesses(), entries, translator).text
    for function in sorted(structs.EXTERNALS, key=lambda each: each.__name__):
        *kinds, _ = inspect.get_annotations(function).values()
        parameters = ", ".join("ptr" if kind is object else "i64" for kind in kinds)
        text += f"declare i64 @hook_{function.__name__}({parameters})\n"
    return text
