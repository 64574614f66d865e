"""The functions that cannot be written in the prelude, each as a function that writes its code."""

import copy
import dataclasses
import enum
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import attrs
import numpy as np

from statesearch.compiler import arithmetic, operators, prelude
from statesearch.compiler.data import characters, fingerprints, shared_arrays
from statesearch.compiler.ir import nibbles, vectors
from statesearch.compiler.ir.builder import literal
from statesearch.compiler.ir.module import Fact
from statesearch.compiler.needs import DefaultKeys
from statesearch.compiler.prelude import stubs
from statesearch.compiler.prelude.ndarrays import stubs as array_stubs
from statesearch.compiler.shapes import CHANGES_DATA, Span, Value
from statesearch.compiler.types import sequences
from statesearch.compiler.types.absent import NO_VALUE, UNSET
from statesearch.compiler.types.arrays import Array
from statesearch.compiler.types.enums import Member
from statesearch.compiler.types.indexing import OUT_OF_RANGE, ends, position
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.lists import List
from statesearch.compiler.types.numbers import (
    NUMBERS,
    Number,
    boolean,
    from_double,
    integer,
    integers,
    is_real,
    to_double,
)
from statesearch.compiler.types.records import Record, fields_of
from statesearch.compiler.types.sequences import Items
from statesearch.compiler.types.text import TEXT, known_text, text_at
from statesearch.compiler.types.text_enums import NamedText
from statesearch.compiler.types.tuples import Tuple, as_sequence, tuple_of
from statesearch.compiler.types.unions import Union, join, kinds_of, split
from statesearch.compiler.walk import (
    array_indices,
    arrays,
    comprehensions,
    construction,
    copies,
    hashes,
    laziness,
    logs,
    objects,
    reflection,
    strings,
    ufuncs,
)
from statesearch.compiler.walk import fingerprints as compiled_fingerprints
from statesearch.compiler.walk import shared_arrays as compiled_arrays
from statesearch.compiler.walk.frames import Generator, Walker

_EMPTY, _ZERO = tuple_of([]), integer(0)
_READS_SIGN_OF_ZERO = {"atan2": 0, "copysign": 1}  # and of which argument
_ONE_FLOAT = ("sqrt", "fabs", "exp", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan")
_TWO_FLOATS = ("atan2", "pow", "copysign")
_BINARY = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor"


def _int(t: Walker, value: Value = _ZERO, *base: Value) -> Value:
    def one(value: Value) -> Value:
        if value.shape is TEXT or base:
            return t.use(prelude.formatting.to_integer, value, *base)
        return arithmetic.to_integer(t, operators.number(t, value))

    return operators.for_each_kind(t, value, one)


def _float(t: Walker, value: Value = _ZERO) -> Value:
    if (text := known_text(t, value)) and text.lower().lstrip("+-") in ("inf", "infinity", "nan"):
        return t.constant(float(text))
    return from_double(t, to_double(t, operators.number(t, value)))


def _rounded(how: str, t: Walker, value: Value) -> Value:
    return arithmetic.to_integer(t, operators.number(t, value), how)


def _round(t: Walker, number: Value, ndigits: Value = NO_VALUE) -> Value:
    if ndigits == NO_VALUE:
        return _rounded("roundeven", t, number)
    return arithmetic.round_to_places(t, operators.number(t, number), operators.index(t, ndigits))


def _word_of(t: Walker, text: Value) -> Value:
    if isinstance(text.shape, NamedText):
        text = text.shape.text(t, text)
    return integer(
        operators.only_kind(t, text, lambda each: each is TEXT, "a string", "; convert it with str()").word
    )


def _math(name: str, count: int, t: Walker, *arguments: Value) -> Value:
    if len(arguments) != count:
        t.refuse(f"math.{name} with {len(arguments)} arguments; give it {count}")
    numbers = [operators.number(t, each) for each in arguments]
    doubles = [to_double(t, each) for each in numbers]
    if name in _READS_SIGN_OF_ZERO and is_real(numbers[_READS_SIGN_OF_ZERO[name]]):
        # A zero can have lost its sign in a state, or picked one up as an integer that is held as a float.
        is_not_zero = t.op(f"fcmp une double {doubles[_READS_SIGN_OF_ZERO[name]]}, 0.0")
        t.check(is_not_zero, f"the sign of a zero in math.{name}")
    result = arithmetic.call(t, name if name in ("hypot", "pow") else f"llvm.{name}.f64", *doubles)
    arithmetic.check_finite(t, result)
    return from_double(t, result)


def _collect(kind: type, t: Walker, source: Value = _EMPTY) -> Value:
    def one(source: Value) -> Value:
        if kind in (bytes, bytearray) and isinstance(source.shape, Number | Array):
            source = t.use(prelude.sequences.repeated, tuple_of([integer(0)]), _count_of_bytes(t, source))
        source = comprehensions.gathered(t, source) or as_sequence(t, source)
        if kind is tuple and isinstance(source.shape, Tuple):
            return tuple_of(fields_of(source))
        return sequences.collect(t, kind, source)

    return operators.for_each_kind(t, source, one)


def _count_of_bytes(t: Walker, count: Value) -> Value:
    t.check(t.compare("sge", operators.index(t, count), 0), "a negative count of bytes")
    return integer(count.word)


def _on_list(change: Callable[..., Value | None]) -> Callable[..., Value]:
    def primitive(t: Walker, items: Value, *arguments: Value) -> Value:
        def one(items: Value) -> Value | None:
            return (
                change(items.shape, t, items, *arguments)
                if isinstance(items.shape, List)
                else t.refuse(CHANGES_DATA)
            )

        return operators.for_each_kind(t, items, one)

    return primitive


def _changing(shape: List, t: Walker, items: Value) -> Value:
    shape.learn(written=True)
    return sequences.view(t, items)


def _slice_ends(t: Walker, length: Value, start: Value, stop: Value, step: Value) -> Value:
    span = Span(start.word if start.words else None, stop.word if stop.words else None, step.word)
    return tuple_of(integers(*ends(t, length.word, span)))


def _find_number(t: Walker, items: Value, wanted: Value) -> Value:
    shape = items.shape
    if isinstance(shape, Items) and shape.narrow and sequences.can_be_narrow(wanted.shape):
        if sequences.is_in_nibbles(t, items):
            return integer(nibbles.find(t, items.word, wanted.word))
        return integer(vectors.find_byte(t, *shape.extent(t, items), wanted.word))
    return NO_VALUE


def _may_be(t: Walker, value: Value, kind: Value) -> Value:
    types = [each for shape in kinds_of(value.shape) if isinstance(shape, Number) for each in shape.types]
    names = {"int" if each is bool else each.__name__ if each in (int, float) else "other" for each in types}
    return boolean(known_text(t, kind) in names)


def _reverses_itself(t: Walker, value: Value) -> Value:
    def one(value: Value) -> Value:
        shape = value.shape
        if isinstance(shape, Record):
            is_ours = prelude.is_prelude(shape.cls) and not shape.classes & {set, frozenset}
            return boolean(not (is_ours or isinstance(shape, Tuple)))
        if isinstance(shape, Known):
            return boolean(type(shape.value) is not enum.EnumType)
        return boolean(isinstance(shape, Member) or not (shape is TEXT or isinstance(shape, Items | Array)))

    return operators.for_each_kind(t, value, one)


def _require_ordered(t: Walker, value: Value) -> Value:
    parts = list(value.shape.within())
    if any(part.family is set for part in parts):
        t.refuse("sorting sets, which are only partly ordered; sort with key=sorted")
    if any(isinstance(part, Number) and part.real for part in parts):
        earlier = len(t.refusals)
        operators.equal(t, value, value)  # which faults on NaN
        t.forgive(earlier)
    return NO_VALUE


def _require_alike(t: Walker, these: Value, those: Value) -> None:
    item = join(sequences.item_of(these.shape), sequences.item_of(those.shape))
    if any(isinstance(part, Union) and part.has_equal_kinds for part in item.within()):
        t.refuse("an intersection of sets whose items may be equal but of different classes; use one class")


def _statically(question: Callable[..., object]) -> Callable[..., Value]:
    return lambda t, value, *more: split(
        t, operators.computed(t, value), lambda each: boolean(bool(question(each, *more)))
    )


def _note_loop_over_set(t: Walker) -> Value:
    t.module.facts.add(Fact.LOOPS_OVER_A_SET)
    return NO_VALUE


def _published(t: Walker, items: Value) -> Value:
    if not items.words:
        t.fault(OUT_OF_RANGE)
    return integer(t.op(f"load atomic i64, ptr {t.pointer(items.word)} acquire, align 8"))


def _publish(t: Walker, items: Value, first: Value) -> None:
    if items.words:
        t.do(f"store atomic i64 {first.word}, ptr {t.pointer(items.word)} release, align 8")


def _unsupported_method(t: Walker, receiver: Value, /, *arguments: Value, **keywords: Value) -> Value:
    text, name = fields_of(receiver)
    if known_text(t, name) == "format":
        return strings.with_format_method(t, text, *arguments, **keywords)
    return strings.unsupported(t, f"{text.shape.name}.{known_text(t, name)}()")


def _binary(op: Any, t: Walker, left: Value, right: Value) -> Value:
    return operators.binary(t, op, left, right)


def _order(op: Any, t: Walker, left: Value, right: Value) -> Value:
    return operators.order(t, op, left, right)


def _unary(op: Any, t: Walker, value: Value) -> Value:
    return operators.unary(t, op, value)


_EMPTY_TEXT = Value(TEXT, (str(-(2**63)),))

_BUILTINS: dict[Any, Callable[..., Value | None]] = {
    bool: lambda t, value=_ZERO: operators.truth(t, value),
    len: lambda t, value: operators.length(t, value),
    int: _int,
    float: _float,
    round: _round,
    **{kind: partial(_collect, kind) for kind in (tuple, list, bytes, bytearray)},
    str: lambda t, value=_EMPTY_TEXT: strings.formatted(t, value),
    format: lambda t, value, spec=_EMPTY_TEXT: strings.formatted(t, value, known_text(t, spec)),
    repr: strings.represented,
    hex: lambda t, value: strings.unsupported(t, "hex()"),
    isinstance: reflection.is_instance,
    type: reflection.type_of,
    hasattr: reflection.has_attribute,
    getattr: reflection.get_attribute,
    setattr: reflection.set_attribute,
    dataclasses.astuple: objects.as_tuple,
    vars: objects.variables_of,
    hash: hashes.python_hash,
    object.__new__: construction.blank,
    object.__setattr__: construction.force_attribute,
    copy.copy: copies.shallow_copy,
    copy.deepcopy: copies.deep_copy,
    dataclasses.replace: construction.replace,
    attrs.evolve: construction.replace,
    **{getattr(math, name): partial(_rounded, name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): partial(_math, name, 1) for name in _ONE_FLOAT},
    **{getattr(math, name): partial(_math, name, 2) for name in _TWO_FLOATS},
}
_OPERATORS: dict[Any, Callable[..., Value | None]] = {
    **{getattr(operator, name): partial(_binary, getattr(operator, name)) for name in _BINARY.split()},
    **{op: partial(_order, op) for op in (operator.lt, operator.le, operator.gt, operator.ge)},
    **{op: partial(_unary, op) for op in (operator.neg, operator.pos, operator.invert, abs)},
    operator.matmul: partial(_binary, operator.matmul),
    operator.abs: partial(_unary, abs),
    operator.eq: operators.equal,
    operator.ne: operators.unequal,
    operator.not_: lambda t, value: operators.negate(t, operators.truth(t, value)),
    operator.truth: operators.truth,
    operator.contains: operators.contains,
    operator.getitem: operators.subscript,
    operator.index: lambda t, value: integer(operators.index(t, value)),
}
_STUBS: dict[Any, Callable[..., Value | None]] = {
    stubs.refuse: lambda t, what: t.refuse(known_text(t, what)),
    stubs.is_iterator: _statically(lambda value: isinstance(value.shape, Generator)),
    stubs.is_constant: _statically(lambda value: all(literal(word) is not None for word in value.words)),
    stubs.is_fixed: _statically(lambda value: isinstance(value.shape, Tuple)),
    stubs.has_keywords: lambda t, named: boolean(bool(named.shape.parts)),
    stubs.is_like: _statically(lambda value, kind: value.shape.family is kind.shape.value),
    stubs.may_change: _statically(lambda value: value.shape.may_change),
    stubs.may_be: _may_be,
    stubs.reverses_itself: _reverses_itself,
    stubs.require_ordered: _require_ordered,
    stubs.require_alike: _require_alike,
    stubs.equal_items: operators.equal_items,
    stubs.note_loop_over_set: _note_loop_over_set,
    stubs.note_keys_are_seen: lambda t: t.bindings.note(DefaultKeys()),
    stubs.are_keys_seen: lambda t: boolean(DefaultKeys() in t.bindings.needs),
    stubs.unset: lambda t: Value(UNSET),
    stubs.view: lambda t, items: operators.for_each_kind(t, items, partial(sequences.view, t)),
    stubs.changing: _on_list(_changing),
    stubs.append: _on_list(List.append),
    stubs.resize: _on_list(lambda shape, t, items, length: shape.resize(t, items, length.word)),
    stubs.position: lambda t, index, length: integer(position(t, operators.index(t, index), length.word)),
    stubs.slice_ends: _slice_ends,
    stubs.indexable: laziness.indexable,
    stubs.find_number: _find_number,
    stubs.replace: construction.replace,
    stubs.hash_of: operators.hash_of,
    stubs.hashed_part: objects.hashed_part,
    stubs.same_object: objects.same_object,
    stubs.equal_objects: objects.equal_objects,
    stubs.hash_of_memory: hashes.hash_of_memory,
    stubs.hypot_of_two: partial(_math, "hypot", 2),
    stubs.fused: partial(_math, "fma", 3),
    stubs.natural_log: partial(_math, "log", 1),
    stubs.count_bits: lambda t, value: integer(t.op(f"call i64 @llvm.ctpop.i64(i64 {value.word})")),
    stubs.allocate: lambda t, size: integer(t.allocate(size.word, 1)),
    stubs.peek: lambda t, address, place=_ZERO: integer(t.load(address.word, place.word)),
    stubs.poke: lambda t, address, place, word: t.store(word.word, address.word, place.word),
    stubs.peek_byte: lambda t, address: integer(t.op(f"zext i8 {t.load(address.word, 0, 'i8')} to i64")),
    stubs.find_byte: lambda t, *words: integer(vectors.find_byte(t, *(each.word for each in words))),
    stubs.copy_bytes: lambda t, target, source, size: t.copy(target.word, source.word, size.word),
    stubs.published: _published,
    stubs.publish: _publish,
    stubs.word_of: _word_of,
    stubs.text_at: text_at,
    stubs.short_text: lambda t, word: Value(TEXT, word.words),
    stubs.character_table: lambda t: integer(t.symbol(characters.SYMBOL, characters.TABLE.ctypes.data)),
    stubs.unsupported_method: _unsupported_method,
}
_FOR_TABLES: dict[Any, Callable[..., Value | None]] = {
    fingerprints.fingerprint: compiled_fingerprints.fingerprint,
    shared_arrays.read: compiled_arrays.read,
    shared_arrays.replace: compiled_arrays.replace,
    shared_arrays.fetch: compiled_arrays.fetch,
}
_FOR_ARRAYS: dict[Any, Callable[..., Value | None]] = {
    **{kind: partial(arrays.converted, kind) for kind in NUMBERS if issubclass(kind, np.generic)},
    **{
        getattr(array_stubs, name): getattr(module, name)
        for module in (arrays, array_indices, ufuncs)
        for name in vars(array_stubs)
        if getattr(getattr(module, name, None), "__module__", None) == module.__name__
    },
}
PRIMITIVES = _BUILTINS | _FOR_ARRAYS | _OPERATORS | _STUBS | _FOR_TABLES | logs.PRIMITIVES
