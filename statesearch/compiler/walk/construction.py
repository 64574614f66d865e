"""Calls of a user's class: it makes a record, an object that can change, or an enum member."""

import dataclasses
import enum
import inspect
from collections.abc import Sequence
from functools import lru_cache, partial
from types import FunctionType
from typing import Any

import attrs

from statesearch.compiler import operators, prelude
from statesearch.compiler.data.bindings import is_data
from statesearch.compiler.data.classes import is_generated, unsupported_part
from statesearch.compiler.data.fields import calls_post_init, field_names, only_stores_fields, runs_own_code
from statesearch.compiler.shapes import Keywords, Value
from statesearch.compiler.types.catalogue import record_of, shape_of
from statesearch.compiler.types.flags import Flags
from statesearch.compiler.types.instances import Instance
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.methods import special
from statesearch.compiler.types.records import Record, fields_of
from statesearch.compiler.walk.arguments import DOUBLE_STAR, spread, spread_keywords
from statesearch.compiler.walk.frames import Walker

_signature = lru_cache(maxsize=64)(inspect.signature)


def construct(t: Walker, known: Known, arguments: Sequence[Value], keywords: Keywords) -> Value:
    cls = known.value
    if prelude.is_prelude(cls):
        return record_of(cls, field_names(cls) or (), arguments)
    if part := unsupported_part(cls):
        return _unmade(t, cls, f"a {cls.__name__}, {part}")
    if issubclass(cls, enum.Flag) and len(arguments) == 1 and isinstance(flags := shape_of(cls(0)), Flags):
        bits = operators.index(t, arguments[0])
        t.check(t.compare("eq", t.raw("and", bits, ~flags.all_bits), 0), "a number that is no such flag")
        return Value(flags, (bits,))
    if isinstance(cls, enum.EnumType) and len(arguments) == 1:
        members = t.reach(known, "by value", lambda each: {m._value_: m for m in each.__members__.values()})
        with t.handling(()):
            return operators.subscript(t, members, arguments[0])
    if only_stores_fields(cls):
        return _from_fields(t, cls, _fields(t, known, arguments, keywords))
    is_plain = cls.__new__ is object.__new__ and isinstance(cls.__init__, FunctionType)
    if is_plain and not is_generated(cls.__init__) and not issubclass(cls, t.bindings.never_data):
        return _instance(t, cls, arguments, keywords)
    why = f"a {cls.__name__}; use a tuple, a dataclass, or a class with a plain __init__"
    return _unmade(t, cls, why)


def replace(t: Walker, value: Value, /, **changes: Value) -> Value:
    def one(record: Value) -> Value:
        shape = record.shape
        is_plain = (
            isinstance(shape, Record)
            and shape.names == field_names(shape.cls)
            and only_stores_fields(shape.cls)
        )
        if not (is_plain and isinstance(shape, Record) and changes.keys() <= {DOUBLE_STAR, *shape.names}):
            t.refuse(f"replace() on this {shape.name}; use a class that only stores its fields")
        fields = dict(zip(shape.names, fields_of(record), strict=True))
        return _from_fields(t, shape.cls, fields | spread_keywords(t, changes, fields))

    return operators.for_each_kind(t, value, one)


def shallow_copy(t: Walker, value: Value, /) -> Value:
    def one(value: Value) -> Value:
        shape = value.shape
        if shape.classes & {list, set, dict, bytearray}:
            return operators.call_method(t, value, "copy")
        if shape.classes and all(
            issubclass(cls, tuple | frozenset | str | int | float) for cls in shape.classes
        ):
            return value
        if (
            not isinstance(shape, Record | Instance)
            or prelude.is_prelude(shape.cls)
            or _copies_itself(shape.cls)
        ):
            t.refuse(f"copy() of a {shape.name}; make the new one from its parts")
        if is_generated(shape.cls.__setattr__):  # it is frozen
            return value
        made = _new_instance(t, shape.cls)
        for name in shape.names if isinstance(shape, Record) else list(shape.fields):
            operators.set_attribute(t, made, name, operators.attribute(t, value, name))
        return made

    return operators.for_each_kind(t, value, one)


def _copies_itself(cls: type) -> bool:
    names = "__copy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__"
    return any(isinstance(getattr(cls, name, None), FunctionType) for name in names)


def _unmade(t: Walker, cls: type, why: str) -> Value:
    """It may still serve as an action, if making it runs none of the user's code."""
    if t.is_catching or runs_own_code(cls):
        t.refuse(why)
    return t.opaque(why)


def _instance(t: Walker, cls: type, arguments: Sequence[Value], keywords: Keywords) -> Value:
    made = _new_instance(t, cls)
    operators.call(t, operators.attribute(t, made, "__init__"), *arguments, keywords=keywords)
    return made


def _new_instance(t: Walker, cls: type) -> Value:
    return t.guesses.site(cls, lambda: Instance(t.guesses.changed, cls)).create(t)


def _from_fields(t: Walker, cls: type, fields: dict[str, Value]) -> Value:
    if t.guesses.want(("changes", cls)).is_wanted:
        made = _new_instance(t, cls)
        for name, value in fields.items():
            operators.set_attribute(t, made, name, value)
    else:
        made = record_of(cls, tuple(fields), list(fields.values()))
    if calls_post_init(cls) and (after := special(t, made, "__post_init__")):
        operators.call(t, after)
    return made


def _fields(t: Walker, known: Known, arguments: Sequence[Value], keywords: Keywords) -> dict[str, Value]:
    cls = known.value
    names = field_names(cls) or ()
    if DOUBLE_STAR in keywords:
        parameters = _signature(cls).parameters
        is_optional = {
            name: parameters[name].default is not inspect.Parameter.empty for name in names[len(arguments) :]
        }
        keywords = spread_keywords(
            t,
            keywords,
            {name: _default(t, known, name) if has else None for name, has in is_optional.items()},
        )
    try:
        given = _signature(cls).bind(*spread(t, arguments, len(names) - len(keywords)), **keywords).arguments
    except TypeError:
        t.refuse(f"these arguments to {cls.__name__}()")
    return {name: given[name] if name in given else _default(t, known, name) for name in names}


def _default(t: Walker, known: Known, name: str) -> Value:
    cls = known.value
    if dataclasses.is_dataclass(cls) and _factory(name, cls) is not dataclasses.MISSING:
        return operators.call(t, t.reach(known, ("factory", name), partial(_factory, name)))
    default = _signature(cls).parameters[name].default
    if default is attrs.NOTHING or not is_data(default):
        t.refuse(f"the default of {cls.__name__}.{name}; pass its value")
    return t.reach(
        known, ("default", name), lambda each: _signature(each).parameters[name].default, constant=True
    )


def _factory(name: str, cls: Any) -> Any:
    return cls.__dataclass_fields__[name].default_factory
