"""The few functions that cannot be written in the prelude, each as a function that writes its code."""

import dataclasses
import enum
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from statesearch.compiler import arithmetic, prelude, sequences
from statesearch.compiler.bindings import Known
from statesearch.compiler.builder import NO_VALUE, Value, boolean, integer, record
from statesearch.compiler.classes import PLAIN_METACLASSES
from statesearch.compiler.data import HASH_MULTIPLIER
from statesearch.compiler.frames import Generator
from statesearch.compiler.objects import BUILDS_TEXT
from statesearch.compiler.operators import Operators, kind_of
from statesearch.compiler.records import compares_by_fields, field_names, only_stores_fields
from statesearch.compiler.shapes import (
    INT,
    NEVER,
    TEXT,
    Array,
    List,
    Maybe,
    Number,
    Record,
    Seq,
    Shape,
    Static,
    Symbol,
    describe,
    is_flat,
    is_prelude,
)

_EMPTY = record([])
_READS_SIGN_OF_ZERO = {"atan2": 0, "copysign": 1}  # and of which argument


def number(t: Operators, value: Value) -> Value:
    value = t.present(value)
    if not isinstance(value.shape, Number):
        t.refuse(f"a {describe(value.shape)} where a number is needed")
    return value


def _int(t: Operators, value: Value) -> Value:
    value = t.present(value)
    return t.tabulated(value, int, INT) if value.shape == TEXT else arithmetic.to_integer(t, number(t, value))


def _float(t: Operators, value: Value) -> Value:
    if t.literal_of(value) in ("inf", "-inf", "+inf", "Infinity", "nan"):
        return t.constant(float(t.literal_of(value)))
    return arithmetic.from_double(t, arithmetic.to_double(t, number(t, value)))


def _ord(t: Operators, value: Value) -> Value:
    if t.present(value).shape != TEXT:
        t.fault("a number where a character is needed")
    return t.tabulated(t.present(value), ord, INT)


def _math(name: str, count: int, t: Operators, *arguments: Value) -> Value:
    if len(arguments) != count:
        t.refuse(f"math.{name} with {len(arguments)} arguments; give it {count}")
    doubles = [arithmetic.to_double(t, number(t, each)) for each in arguments]
    if name in _READS_SIGN_OF_ZERO and arithmetic.is_real(number(t, arguments[_READS_SIGN_OF_ZERO[name]])):
        # An integer that is held as a float, as in `0 if near else 0.5`, can have picked up a sign.
        is_not_zero = t.op(f"fcmp une double {doubles[_READS_SIGN_OF_ZERO[name]]}, 0.0")
        t.check(is_not_zero, f"the sign of a zero in math.{name}")
    result = arithmetic.call(t, name if name == "hypot" else f"llvm.{name}.f64", *doubles)
    arithmetic.check_finite(t, result)
    return arithmetic.from_double(t, result)


def _collect(kind: type, t: Operators, source: Value = _EMPTY) -> Value:
    source = t.as_sequence(source)
    if kind is tuple and kind_of(source.shape) is tuple:
        return record(source.items) if isinstance(source.shape, Record) else source
    return t.collect(kind, source)


def _isinstance(t: Operators, value: Value, cls: Value) -> Value:
    shape = value.shape if isinstance(value.shape, Static) else t.present(value).shape
    kinds: set[Any] = {None}
    match shape:
        case Number():
            kinds = set(shape.types)
        case Symbol(kind=kind) | Seq(kind=kind) | Record(cls=kind) if not is_prelude(kind):
            kinds = {kind}
        case List():
            kinds = {list}
    if isinstance(cls.shape, Known) and cls.shape.value is list and None in kinds:
        return boolean(False)
    if isinstance(cls.shape, Known) and None not in kinds and type(cls.shape.value) in PLAIN_METACLASSES:
        answers = {issubclass(kind, cls.shape.value) for kind in kinds}
        if len(answers) == 1:
            return boolean(answers.pop())
    t.refuse("isinstance() here; test a field instead")


def _replace(t: Operators, value: Value, /, **changes: Value) -> Value:
    value = t.present(value)
    shape = value.shape
    if not (
        isinstance(shape, Record)
        and changes.keys() <= set(shape.names)
        and shape.names == field_names(shape.cls)
        and only_stores_fields(shape.cls)
    ):
        t.refuse(f"replace() on this {describe(shape)}; use a class that only stores its fields")
    fields = dict(zip(shape.names, value.items, strict=True)) | changes
    return record(list(fields.values()), shape.cls, shape.names)


def _resize(t: Operators, items: Value, length: Value) -> Value:
    t.mutable(items).grows = True
    sequences.resize(t, items, length.word)
    return NO_VALUE


def _key_words(t: Operators, key: Value, shape: Shape) -> list[str]:
    key = t.present(key)
    for each in (shape, key.shape):
        if isinstance(each, Record) and not compares_by_fields(each.cls, each.names):
            t.refuse(f"a {describe(each)} as a key; use a class that compares by all its fields")
    if isinstance(shape, Record) and (kind_of(key.shape) is tuple or isinstance(key.shape, Record)):
        parts = key.items if isinstance(key.shape, Record) else t.unpack(key, len(shape.items))
        return [word for pair in zip(parts, shape.items, strict=False) for word in _key_words(t, *pair)]
    if isinstance(key.shape, List) or not is_flat(key.shape):
        t.refuse(f"a {describe(key.shape)} as a key; use integers, strings or tuples of them")
    return list(key.words)


def _bucket_of(t: Operators, key: Value, keys: Value) -> Value:
    shape = sequences.item_shape(keys.shape)
    if shape == NEVER:
        t.fault("a key in an empty table")
    total = t.variable(0)

    def mix(key: Value, shape: Shape) -> None:
        for word in _key_words(t, key, shape):
            t.set(total, t.raw("mul", t.raw("add", t.get(total), word), HASH_MULTIPLIER))

    if isinstance(shape, Seq) and is_flat(shape.item) and kind_of(t.present(key).shape) is tuple:
        t.iterate(key, lambda part: mix(part, shape.item))
    elif is_flat(shape):
        mix(key, shape)
    else:
        t.refuse(f"a look-up among {describe(shape)} keys; use integers, strings or tuples of them")
    return integer(t.raw("lshr", t.get(total), 32))


def _require_key(t: Operators, key: Value) -> Value:
    def check(shape: Shape) -> None:
        if isinstance(shape, Maybe):
            check(shape.inner)
        elif isinstance(shape, List | Array) or kind_of(shape) is list:
            t.refuse("a list in a set or as a key; use a tuple")
        elif isinstance(shape, Seq):
            check(shape.item)
        elif isinstance(shape, Record):
            cls: Any = shape.cls
            if not (cls.__hash__ and compares_by_fields(cls)):
                t.refuse(f"a {cls.__name__} in a set or as a key; use a frozen class with no __eq__")
            for item in shape.items:
                check(item)

    check(key.shape)
    return NO_VALUE


def _indexable(t: Operators, source: Value) -> Value:
    source = t.present(source)
    shape = source.shape
    if isinstance(shape, Array) or (isinstance(shape, Record) and shape.cls is prelude.Range):
        return source
    if isinstance(shape, Generator) and not _is_settled(shape):
        t.refuse("a generator here; wrap it in list()")
    return t.as_sequence(source)


def _is_settled(shape: Shape) -> bool:
    """Whether it gives the same items however late it is read."""
    if isinstance(shape, Generator):
        return shape.function.owner.step < 0 and all(_is_settled(v.shape) for v in shape.arguments.values())
    if isinstance(shape, Record):
        return all(map(_is_settled, shape.items))
    return not (shape.written if isinstance(shape, List) else isinstance(shape, Static))


def _find_number(t: Operators, items: Value, wanted: Value) -> Value:
    if isinstance(items.shape, Seq | List) and items.shape.narrow and isinstance(wanted.shape, Number):
        return NO_VALUE if wanted.shape.real else integer(sequences.find_byte(t, items, wanted.word))
    return NO_VALUE


def _may_be(t: Operators, value: Value, kind: Value) -> Value:
    shape = value.shape.inner if isinstance(value.shape, Maybe) else value.shape
    names = {
        "int" if each is bool else each.__name__ if each in (int, float) else "other"
        for each in getattr(shape, "types", ())
    }
    return boolean(t.literal_of(kind) in names)


def _reverses_itself(t: Operators, value: Value) -> Value:
    shape = t.present(value).shape
    if isinstance(shape, Record):
        return boolean(not (kind_of(shape) or is_prelude(shape.cls)))
    if isinstance(shape, Known):
        return boolean(type(shape.value) is not enum.EnumType)
    return boolean(isinstance(shape, Symbol) and shape != TEXT)


def _rounding(how: str) -> Callable[[Operators, Value], Value]:
    return lambda t, value: arithmetic.to_integer(t, number(t, value), how)


def _text(t: Operators, *_: Value) -> Value:
    return t.opaque(BUILDS_TEXT)


_ONE_FLOAT = ("sqrt", "fabs", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan")
_TWO_FLOATS = ("hypot", "atan2", "pow", "copysign")

PRIMITIVES: dict[Any, Callable[..., Value]] = {
    abs: lambda t, value: arithmetic.unary(t, abs, number(t, value)),
    bool: lambda t, value: t.truth(value),
    len: lambda t, value: t.length(value),
    int: _int,
    float: _float,
    ord: _ord,
    round: _rounding("roundeven"),
    isinstance: _isinstance,
    list: partial(_collect, list),
    tuple: partial(_collect, tuple),
    operator.index: lambda t, value: integer(t.index(value)),
    **{
        op: partial(lambda op, t, a, b: t.binary(op, a, b), op)
        for op in (operator.add, operator.sub, operator.mul)
    },
    **dict.fromkeys([str, repr, format, chr, hex], _text),
    dataclasses.replace: _replace,
    attrs.evolve: _replace,
    prelude.replace: _replace,
    **{getattr(math, name): _rounding(name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): partial(_math, name, 1) for name in _ONE_FLOAT},
    **{getattr(math, name): partial(_math, name, 2) for name in _TWO_FLOATS},
    prelude.refuse: lambda t, what: t.refuse(t.literal_of(what)),
    prelude.resize: _resize,
    prelude.is_iterator: lambda t, value: boolean(isinstance(value.shape, Generator)),
    prelude.is_constant: lambda t, value: boolean(t.literal_of(value) is not NotImplemented),
    prelude.may_be: _may_be,
    prelude.reverses_itself: _reverses_itself,
    prelude.count_bits: lambda t, value: integer(t.op(f"call i64 @llvm.ctpop.i64(i64 {value.word})")),
    prelude.require_key: _require_key,
    prelude.bucket_of: _bucket_of,
    prelude.indexable: _indexable,
    prelude.find_number: _find_number,
}
