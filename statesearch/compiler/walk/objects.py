"""What objects of the user's classes share, whether they are records, instances or known ones."""

import dataclasses
from collections.abc import Hashable, Sequence
from types import SimpleNamespace
from typing import Any, cast

from statesearch.compiler import operators, prelude
from statesearch.compiler.data.classes import is_generated
from statesearch.compiler.data.fields import (
    attribute_names,
    field_names,
    generated_comparison,
    generated_hash,
    key_names,
)
from statesearch.compiler.data.identities import IDENTITY, number_of
from statesearch.compiler.ir.builder import LAST_IDENTITY
from statesearch.compiler.needs import Identity
from statesearch.compiler.shapes import Context, Shape, Value
from statesearch.compiler.types.catalogue import record_of
from statesearch.compiler.types.instances import Instance
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.numbers import boolean, integer
from statesearch.compiler.types.records import Record
from statesearch.compiler.types.tuples import tuple_of
from statesearch.compiler.walk.arguments import Gathered
from statesearch.compiler.walk.frames import Walker


class Attributes(Gathered):
    """What `vars` gives. We do not know the order in which they were set, so it can only be compared."""

    def ready(self, t: Context, value: Value) -> Value:
        t.refuse("this use of an object's __dict__; name its attributes")

    @property
    def family(self) -> Hashable:
        return Attributes

    def equal(self, t: Context, left: Value, right: Value) -> Value | None:
        return super().equal(t, left, right) if self.is_like(right.shape) else None


def class_of(shape: Shape) -> Any:
    """The user's class, if the value is an object that holds nothing but attributes; or else None."""
    if isinstance(shape, Known):
        return type(shape.value) if attribute_names(shape.value) is not None else None
    if isinstance(shape, Instance) or (type(shape) is Record and not prelude.is_prelude(shape.cls)):
        return shape.cls
    return None


def names_of(t: Walker, shape: Any) -> tuple[str, ...]:
    """The attributes of an object."""
    if isinstance(shape, Known):
        t.reach(shape, "attributes", lambda each: repr(attribute_names(each)), constant=True)
        return attribute_names(shape.value) or ()
    return tuple(name for name in shape.names if name != IDENTITY)


def attributes(t: Walker, value: Value, names: Sequence[str]) -> list[Value]:
    return [operators.attribute(t, value, name) for name in names]


def variables_of(t: Walker, value: Value) -> Value:
    """`vars`, for reading."""

    def one(value: Value) -> Value:
        if not class_of(value.shape) or hasattr(class_of(value.shape), "__slots__"):
            t.refuse(f"vars() of a {value.shape.name}; name its attributes")
        names = names_of(t, value.shape)
        return Attributes((), names=names).with_fields(attributes(t, value, names))

    return operators.for_each_kind(t, value, one)


def as_tuple(t: Walker, value: Value, /) -> Value:
    """`dataclasses.astuple`, which would copy any field that can change."""

    def one(value: Value) -> Value:
        cls = class_of(value.shape)
        if not dataclasses.is_dataclass(cls):
            t.refuse(f"astuple() of a {value.shape.name}")
        fields = tuple_of(attributes(t, value, field_names(cls) or ()))
        if any(
            class_of(part) or not all(each.__hash__ for each in part.classes)
            for part in fields.shape.within()
        ):
            t.refuse("astuple() of an object that holds lists or other objects; name its fields")
        return fields

    return operators.for_each_kind(t, value, one)


def new_instance(t: Walker, cls: type) -> Value:
    shape = t.guesses.site(cls, lambda: Instance(t.guesses.changed, cls))
    made = shape.create(t)
    if Identity(cls) in t.bindings.needs:
        shape.put(t, made, IDENTITY, _new_identity(t))
    return made


def instance_with(t: Walker, cls: type, fields: dict[str, Value]) -> Value:
    made = new_instance(t, cls)
    for name, value in fields.items():
        cast(Instance, made.shape).put(t, made, name, value)
    return made


def new_record(t: Walker, cls: type, fields: dict[str, Value]) -> Value:
    if Identity(cls) in t.bindings.needs:
        fields = {**fields, IDENTITY: _new_identity(t)}
    return record_of(cls, tuple(fields), list(fields.values()))


def _new_identity(t: Walker) -> Value:
    number = t.raw("sub", t.load("%scratch", LAST_IDENTITY), 1)
    t.store(number, "%scratch", LAST_IDENTITY)
    return integer(number)


def identity_of(t: Walker, value: Value) -> Value:
    if isinstance(value.shape, Known):
        return t.reach(value.shape, IDENTITY, number_of)
    t.bindings.note(Identity(class_of(value.shape)))
    return value.shape.attribute(t, value, IDENTITY) or t.refuse(f"the identity of a {value.shape.name}")


def same_object(t: Walker, left: Value, right: Value) -> Value:
    if not (class_of(left.shape) and class_of(right.shape)):
        t.refuse(f"`is` on a {left.shape.name}; ask with == or isinstance() instead")
    return operators.equal(t, identity_of(t, left), identity_of(t, right))


def equal_objects(t: Walker, left: Value, right: Value) -> Value:
    """For two values that no `__eq__` of the user's has decided on."""
    for shape in left.shape, right.shape:
        if shape.family is None and not _is_comparable(class_of(shape)):
            t.refuse(f"== on a whole {shape.name}; compare numbers, strings or tuples")
    cls = class_of(left.shape)
    if cls is not class_of(right.shape):
        return boolean(False)
    names = generated_comparison(cls)
    if names is None:
        return same_object(t, left, right)
    return operators.equal(t, tuple_of(attributes(t, left, names)), tuple_of(attributes(t, right, names)))


def _is_comparable(cls: Any) -> bool:
    if cls is None or cls is SimpleNamespace:
        return False
    return not is_generated(cls.__eq__) or generated_comparison(cls) is not None


def hashed_part(t: Walker, value: Value) -> Value:
    """What stands for an object in a set. Its class decides, so equal objects agree whatever their shapes."""
    cls = class_of(value.shape)
    if cls is None or cls.__hash__ is None:
        t.refuse(f"a {value.shape.name} in a set or as a key; use a frozen class, or give it a __hash__")
    if cls.__hash__ is object.__hash__:
        return identity_of(t, value)
    if (names := generated_hash(cls)) is not None:
        return tuple_of(attributes(t, value, names))
    key = tuple_of(attributes(t, value, key_names(cls, names_of(t, value.shape)) or ()))
    is_hashable = all(each.__hash__ for part in key.shape.within() for each in part.classes)
    if key.shape.parts and is_hashable:
        return key
    outer, t.is_hashing_a_key = t.is_hashing_a_key, True
    try:
        return t.use(hash, value)
    finally:
        t.is_hashing_a_key = outer
