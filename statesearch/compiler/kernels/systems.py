"""Translates code that writes to memory: the search loops' kernels, and builders of tables.

It is the same translator with pointers and `structs` added. In a kernel it also checks nothing, so
integers wrap around, and `min` and `max` take two integers.
"""

import ast
import ctypes
import enum
import inspect
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, cast

from statesearch.compiler import arithmetic, operators
from statesearch.compiler.data.bindings import Bindings
from statesearch.compiler.ir.builder import PathEnds
from statesearch.compiler.kernels import structs
from statesearch.compiler.kernels.memory import Part, Pointer, Struct, value_of, word_for
from statesearch.compiler.shapes import Keywords, Value, Variable
from statesearch.compiler.types.absent import NO_VALUE
from statesearch.compiler.types.known import built_in
from statesearch.compiler.types.numbers import (
    FLOAT,
    Number,
    from_bit,
    from_double,
    integer,
    is_real,
    to_double,
)
from statesearch.compiler.unit import Entry, translate
from statesearch.compiler.walk.translator import Translator


class Systems(Translator):
    """`outermost` is the class of the struct at `%block`, and `amount` is `int` or `float`."""

    def __init__(
        self, *arguments: Any, outermost: Any = None, amount: type = float, features: Collection[str] = ()
    ) -> None:
        super().__init__(*arguments)
        self.outermost, self.amount, self.features = outermost, amount, features
        self.has_memo_pool = False
        if outermost:
            self.entry.lines.append("%scratch = add i64 0, 0")  # a kernel makes no lists

    @property
    def is_unchecked(self) -> bool:
        return self.outermost is not None or super().is_unchecked

    def check(self, bit: str, reason: str, error: type | None = None) -> None:
        if not self.outermost:
            super().check(bit, reason, error)

    def constant(self, value: object) -> Value:
        return super().constant(int(value) if isinstance(value, enum.IntEnum) else value)

    def expected_to_change(self, loop: Hashable) -> list[Variable]:
        """The numbers that it assigns to. Only in a user's code may one have to stay a constant."""
        if not (self.outermost and isinstance(loop, ast.For | ast.While)):
            return []
        names = [
            each.id for each in ast.walk(loop) if isinstance(each, ast.Name) and type(each.ctx) is ast.Store
        ]
        variables = [(self.frame.number, name) for name in names]
        return [
            each
            for each in variables
            if each in self.variables and isinstance(self.variables[each].shape, Number)
        ]

    def call_known(self, known: Value, arguments: Sequence[Value], keywords: Keywords) -> Value | None:
        target = getattr(known.shape, "value", None)
        if target in structs.EXTERNALS:
            return self._call_on_words(target, f"@hook_{target.__name__}", arguments)
        if target in structs.OUTLINED:
            return self._call_on_words(target, f"@outlined_{target.__name__}", arguments)
        if self.outermost and (target is min or target is max):
            one, other = (operators.index(self, each) for each in arguments)
            return integer(self.op(f"call i64 @llvm.s{target.__name__}.i64(i64 {one}, i64 {other})"))
        if target in _INSTRUCTIONS:
            return _INSTRUCTIONS[target](self, *(operators.ready(self, each) for each in arguments))
        return super().call_known(known, arguments, keywords)

    def write_outlined(self, function: Any) -> str:
        """The body of an outlined function, whose parameters are words with the names that Python has."""
        *parameters, _ = inspect.get_annotations(function).items()
        arguments = [value_of(self, kind, f"%{name}") for name, kind in parameters]
        super().call_known(built_in(function), arguments, {})
        return "i64 0"

    def _call_on_words(self, function: Any, symbol: str, arguments: Sequence[Value]) -> Value:
        *kinds, result = inspect.get_annotations(function).values()
        words = [
            "ptr %block" if isinstance(value.shape, Part) else f"i64 {word_for(self, kind, value)}"
            for kind, value in zip(kinds, arguments, strict=True)
        ]
        word = self.op(f"call i64 {symbol}({', '.join(words)})")
        return NO_VALUE if result is None else value_of(self, result, word)


def _exit_with(t: Systems, code: Value) -> Value:
    t.do(f"ret i64 {code.word}")
    raise PathEnds


def _either(t: Systems, condition: Value, if_true: Value, if_false: Value) -> Value:
    assert is_real(if_true) == is_real(if_false)
    choice = f"select i1 {t.compare('ne', condition.word, 0)}, i64 {if_true.word}, i64 {if_false.word}"
    return Value(if_true.shape, (t.op(f"{choice}, !unpredictable !{{}}"),))


def _precedes(t: Systems, *triples: Value) -> Value:
    def joined(triple: Value) -> str:
        total = "0"
        for word in triple.words:
            total = t.op(f"or i192 {t.op(f'shl i192 {total}, 64')}, {t.op(f'zext i64 {word} to i192')}")
        return total

    these, those = map(joined, triples)
    return integer(from_bit(t, t.op(f"icmp ult i192 {these}, {those}")).word)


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
    structs.round_down: lambda t, number: from_double(
        t, arithmetic.call(t, "llvm.floor.f64", to_double(t, number))
    ),
    structs.trailing_zeros: lambda t, word: integer(
        t.op(f"call i64 @llvm.cttz.i64(i64 {word.word}, i1 true)")
    ),
    structs.precedes: _precedes,
    structs.prefetch: _prefetch,
    # An atomic load would make LLVM read everything else afresh too.
    structs.read_afresh: lambda t, address: integer(
        t.op(f"load volatile i64, ptr {t.pointer(address.word)}")
    ),
}


def _outlined_entry(function: Any) -> Entry:
    parameters = ", ".join(f"i64 %{name}" for name in inspect.signature(function).parameters)
    return Entry(
        f"i64 @outlined_{function.__name__}({parameters})",
        "i64 undef",
        lambda t: cast(Systems, t).write_outlined(function),
        "noinline",
    )


def kernel_text(
    outermost: Any, methods: Iterable[str], features: Collection[str], amount: type, seconds: float
) -> str:
    """LLVM IR with a function `kernel_NAME(block, argument)` for each of these methods of a struct."""

    def write(name: str, t: Translator) -> str:
        method = operators.attribute(t, Value(Part(outermost, 0)), name)
        takes_argument = getattr(outermost, name).__code__.co_argcount > 1
        result = (
            operators.call(t, method, integer("%argument")) if takes_argument else operators.call(t, method)
        )
        return f"i64 {result.word if result.words else 0}"

    block = f"ptr noalias align 8 dereferenceable({ctypes.sizeof(outermost)}) %block"
    entries = [
        Entry(
            f"i64 @kernel_{name}({block}, i64 %argument)",
            "i64 undef",
            partial(write, name),
            "noinline optnone" if getattr(outermost, name) in structs.UNOPTIMISED else "alwaysinline",
        )
        for name in methods
    ]
    entries += map(_outlined_entry, sorted(structs.OUTLINED, key=lambda each: each.__name__))
    translator = partial(Systems, outermost=outermost, amount=amount, features=features)
    text = translate(Bindings(None, 0, object, seconds), entries, translator=translator).text
    for function in sorted(structs.EXTERNALS, key=lambda each: each.__name__):
        *kinds, _ = inspect.get_annotations(function).values()
        parameters = ", ".join("ptr" if kind is object else "i64" for kind in kinds)
        text += f"declare i64 @hook_{function.__name__}({parameters})\n"
    return text
