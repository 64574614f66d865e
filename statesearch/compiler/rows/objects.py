"""A state that is an object of the user's class, with more attributes than `==` compares.

Those that `==` compares are its *key*, and the others its *load*. Much of a load only tells how the state
was reached, as `parent` and `moves` do. So an attribute that starts empty is stored only if code reads it.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, TypeAlias

from attrs import frozen

from statesearch.compiler import operators
from statesearch.compiler.data.bindings import is_data
from statesearch.compiler.data.fields import attribute_names, compares_by_fields, key_names
from statesearch.compiler.data.identities import IDENTITY
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.needs import Attribute, Needs, Reading, Writing
from statesearch.compiler.shapes import Columns, Context, Shape, Value
from statesearch.compiler.types.absent import UNSET, Opaque, Postponed, SetByHooks, Want
from statesearch.compiler.types.catalogue import common_shape
from statesearch.compiler.types.records import Record, own_class
from statesearch.compiler.types.unions import Union, join, kinds_of, split
from statesearch.compiler.walk.frames import Walker
from statesearch.compiler.walk.objects import class_of, identity_of, names_of
from statesearch.compiler.walk.unread import STAND_INS

Names: TypeAlias = tuple[str, ...]
_MOST_ANCESTORS = 2
_MOST_ITEMS, _FEW_STATES = 128, 10


@frozen
class LeftOut(Shape):
    """An attribute that takes no words in a row."""

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        return value

    def pack(self, packer: Packer, value: Any) -> list[int]:
        return []

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        return [None] * count


@frozen
class Unread(LeftOut):
    kind: type | None = None  # if it is always a string, a list or a tuple, which code may add to

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        return [self.kind and self.kind() for _ in range(count)]


class Shared(LeftOut):
    """The very object that the first state has there, such as the problem."""


def guess_object(
    states: Sequence[Any], needs: Needs, guess_field: Callable[[list[Any], int], Shape]
) -> tuple[Record, int] | None:
    """The shape of such states, and how many of its first fields are the key, or 0 if that is not plain."""
    cls: Any = type(states[0])
    spellings = [attribute_names(each) if type(each) is cls else None for each in states]
    if None in spellings or issubclass(cls, tuple) or cls.__eq__ is object.__eq__:
        return None
    sampled = tuple(dict.fromkeys(name for spelling in spellings for name in spelling or ()))
    names = tuple(
        dict.fromkeys([*sampled, *(each.name for each in needs if isinstance(each, Attribute | Writing))])
    )
    if compares_by_fields(cls, names):
        return None
    key = key_names(cls, names) or ()
    names = tuple(dict.fromkeys([*key, *names]))
    fields = []
    for place, name in enumerate(names):
        column = _column(states, name)
        if name in key:
            fields.append(guess_field(column, place))
        elif Writing(name) in needs:
            fields.append(SetByHooks(f"reading .{name}, which hooks set on stored states; work it out again"))
        elif len(column) == len(states) and _is_stored_at_once(cls, column):
            fields.append(
                common_shape(column).frozen() if _may_be_a_map(column) else guess_field(column, place)
            )
        elif Reading((name,)) in needs:
            shape = _stored(cls, names, column, (name,), needs)
            fields.append(shape if len(column) == len(states) else join(shape, UNSET))
        else:
            kind = type(column[0]) if len(column) == len(states) else None
            fields.append(Unread(kind if kind in STAND_INS else None))
    return Record(tuple(fields), cls, names), len(key)


def _column(objects: Collection[Any], name: str) -> list[Any]:
    return [getattr(each, name) for each in objects if hasattr(each, name)]


def _is_stored_at_once(cls: type, column: list[Any]) -> bool:
    first = column[0]
    if first is None or (type(first) in STAND_INS and len(first) < 2) or cls in map(type, column):
        return False
    return not _is_unstorable(column)


def _may_be_a_map(column: list[Any]) -> bool:
    """Whether it is big, or the same in all states. Rows then have only its address in the pool."""
    first = column[0]
    if not isinstance(first, list | tuple):
        return False
    size = sum(len(each) if isinstance(each, list | tuple) else 1 for each in first)
    return size > _MOST_ITEMS or (len(column) > _FEW_STATES and all(each is first for each in column))


def _is_unstorable(column: list[Any]) -> bool:
    return any(isinstance(part, Opaque) for part in common_shape(column).within())


def _stored(cls: type, names: Names, column: list[Any], path: Names, needs: Needs) -> Shape:
    """Of another state that it holds, such as its parent, only what is read is stored."""
    states, others = ([each for each in column if (type(each) is cls) == wanted] for wanted in (True, False))
    if (
        len(path) == 1
        and len(set(map(id, column))) == 1
        and others
        and not is_data(others[0])
        and _is_unstorable(others)
    ):
        return Shared()
    shape = common_shape(others).frozen()
    if not states:
        return shape
    if len(path) > _MOST_ANCESTORS:
        return own_class(cls)
    fields = (
        _stored(cls, names, _column(states, name), (*path, name), needs)
        if Reading((*path, name)) in needs
        else Unread()
        for name in names
    )
    return join(shape, Record(tuple(fields), cls, names))


@frozen
class StateObjects:
    """Goes between the states that hooks see and those that rows hold."""

    t: Walker
    root: Record  # the shape in a row
    shared: Callable[[str], Value]  # gives an attribute of the first state

    def as_read(self, state: Value) -> Value:
        return Value(self._readable(state.shape, ()), state.words)

    def _readable(self, shape: Shape, path: Names) -> Shape:
        if isinstance(shape, Union):
            return shape.with_parts([self._readable(kind, path) for kind in shape.kinds])
        if isinstance(shape, Shared):
            return self.shared(*path).shape
        if isinstance(shape, Unread):
            note = partial(self.t.bindings.note, Reading(path))
            want = self.t.bindings.guesses.site(Reading(path), lambda: Want(note))
            return Postponed(frozenset([want]), STAND_INS.get(shape.kind), is_shared=True)
        if isinstance(shape, Record) and shape.is_like(self.root):
            pairs = zip(shape.items, shape.names, strict=True)
            return shape.with_parts([self._readable(item, (*path, name)) for item, name in pairs])
        return shape

    def as_stored(self, state: Value, path: Names = ()) -> Value:
        if not any(class_of(kind) is self.root.cls for kind in kinds_of(state.shape)):
            return state
        if len(path) > _MOST_ANCESTORS:
            return Value(own_class(self.root.cls))
        return split(self.t, state, lambda each: self._stored_kind(each, path))

    def _stored_kind(self, state: Value, path: Names) -> Value:
        root = self.root
        if class_of(state.shape) is not root.cls:
            return state
        pairs = zip(root.names, root.items, strict=True)
        return root.with_fields([self._stored_field(state, (*path, name), item) for name, item in pairs])

    def _stored_field(self, state: Value, path: Names, item: Shape) -> Value:
        t, name = self.t, path[-1]
        if name == IDENTITY:
            return identity_of(t, state)
        if len(path) > 1 and Reading(path) not in t.bindings.needs:
            return Value(Unread())
        if (item == Unread() or isinstance(item, SetByHooks)) and len(path) == 1:
            return Value(item)
        field = operators.attribute(t, state, name)
        if len(path) > 1 or not isinstance(item, LeftOut):
            return self.as_stored(field, path)
        if isinstance(item, Unread) and not _is_always(field.shape, item.kind):
            t.bindings.note(Reading(path))
        if isinstance(item, Shared) and field.shape != self.shared(name).shape:
            t.refuse(f"a state whose .{name} cannot be stored, and is not the same object in every state")
        return Value(item)


def note_attributes(t: Walker, state: Shape, stored: Shape) -> None:
    """A hook may give a state attributes that the sampled ones lack."""
    for kind in kinds_of(state):
        if isinstance(stored, Record) and class_of(kind) is stored.cls:
            for name in names_of(t, kind):
                if name not in stored.names:
                    t.bindings.note(Attribute(name))


def _is_always(shape: Shape, kind: Any) -> bool:
    if isinstance(shape, Postponed):
        return shape.stand_in == STAND_INS[kind]
    return (kind is str and shape.is_text) if isinstance(shape, Opaque) else shape.classes == {kind}
