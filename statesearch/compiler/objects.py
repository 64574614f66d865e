"""Names and attributes: what they stand for, and how data becomes a value."""

import builtins
import inspect
from collections.abc import Callable, Hashable
from functools import cached_property, reduce
from operator import attrgetter
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from attrs import frozen

from statesearch.compiler import prelude, sequences
from statesearch.compiler.bindings import Constant, Known, Slot, built_in, is_word
from statesearch.compiler.builder import NO_VALUE, Value, boolean, integer, literal, real, record
from statesearch.compiler.classes import is_generated
from statesearch.compiler.frames import Frames, Method
from statesearch.compiler.shapes import (
    TEXT,
    UNSET,
    Absent,
    Array,
    List,
    Maybe,
    Number,
    Opaque,
    Record,
    Seq,
    Shape,
    Static,
    Symbol,
    describe,
)

CHANGES_DATA = "a change to data that outlives the call; keep what changes in the state or in a local list"
BUILDS_TEXT = "a new string, other than as an action; hold the letters in a tuple of numbers"
_MUTATORS = {"add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "setdefault", "update"}
_MISSING = object()


@frozen
class TextMethod(Static):
    receiver: Value
    name: str


class Objects(Frames):
    def constant(self, value: object) -> Value:
        match value:
            case None:
                return NO_VALUE
            case bool():
                return boolean(value)
            case int() if is_word(value):
                return integer(value)
            case float():
                return real(value)
            case str():
                return Value(TEXT, (str(self.bindings.symbols.number(value)),))
        return self.opaque(f"the constant {value!r:.30}; use 64-bit integers, floats and strings")

    def literal_of(self, value: Value) -> Any:
        """The Python value of a constant string or integer, or else `NotImplemented`."""
        if value.shape in (TEXT, integer(0).shape) and literal(value.word) is not None:
            return self.bindings.symbols.members[int(value.word)] if value.shape == TEXT else int(value.word)
        return NotImplemented

    def reach(
        self, parent: Known, key: Hashable, step: Callable[[Any], Any], constant: bool = False
    ) -> Value:
        found = self.bindings.follow(parent, key, step, constant)
        if isinstance(found, Constant):
            return self.constant(found.value)
        return self._read(found) if isinstance(found, Slot) else Value(found)

    def _read(self, slot: Slot) -> Value:
        words = (self.load("%data", slot.offset + k, fixed=True) for k in range(slot.shape.words))
        return Value(slot.shape, tuple(words))

    def present(self, value: Value) -> Value:
        """The value, ready for use. Using None is a fault, as it is an error in Python."""
        match value.shape:
            case Maybe(inner=inner):
                self.check(self.compare("eq", value.word, 0), "None where a value is needed")
                return self.present(Value(inner, value.words[1:]))
            case Absent():
                self.fault("None where a value is needed")
            case Opaque(why=why, where=where):
                self.refuse(why, where)
        return value

    def tabulated(
        self, text: Value, function: Callable[[str], Any], result: Shape, key: Hashable = None
    ) -> Value:
        """A function of a string, looked up in a table that Python fills."""
        found = sequences.get(
            self, self._read(self.bindings.table(key or function, function, result)), text.word
        )
        self.check(self.compare("eq", found.word, 0), f"a string that {function.__name__}() does not take")
        return self.present(found)

    def characters(self, text: Value) -> Value:
        return self.tabulated(text, tuple, Seq(TEXT))

    def look_up(self, name: str) -> Value:
        if holder := self.holder(name):
            value = self.variables.get((holder.number, name))
            if value is None:
                self.refuse(f"a function that outlives the variable {name}; pass it as an argument")
            if value.shape == UNSET:
                self.fault(f"{name} is read before it is set")
            if isinstance(value.shape, Maybe) and value.shape.unset:
                self.check(self.compare("ne", value.word, 2), f"{name} is read before it is set")
                return Value(Maybe(value.shape.inner), value.words)
            return value
        owner = self.frame.function.owner
        cells = owner.value.__code__.co_freevars
        try:
            if name in cells:
                place = cells.index(name)
                return self.reach(owner, ("cell", name), lambda f: f.__closure__[place].cell_contents)
            return self.reach(owner, ("global", name), lambda f: _global(f.__globals__, name), constant=True)
        except (KeyError, ValueError):
            self.refuse(f"{name}, which is not defined")

    def attribute(self, value: Value, name: str) -> Value:
        value = self.present(value)
        shape = value.shape
        match shape:
            case Known():
                return self._of_object(shape, name)
            case Record() if name in shape.names:
                return value.items[shape.names.index(name)]
            case Array() if name in ("shape", "ndim"):
                return (
                    record([integer(w) for w in value.words[1:]])
                    if name == "shape"
                    else integer(shape.dimensions)
                )
            case Symbol() if shape == TEXT:
                return Value(TextMethod(value, name))
            case Array() if name == "size":
                return integer(reduce(lambda a, b: self.raw("mul", a, b), value.words[1:]))
            case Symbol(kind=kind) | Number(enum=type() as kind) if _is_stored(kind, name):
                table = self.reach(self.bindings.adopt(kind), ("members", name), _by_member(name))
                return self.call(self.attribute(table, "__getitem__"), value)
        for cls in self._classes(shape):
            if found := self._of_class(value, self.bindings.adopt(cls), name):
                return found
        if name in _MUTATORS:
            self.refuse(CHANGES_DATA)
        self.refuse(f".{name} of a {describe(shape)}; write it out with a loop")

    def special(self, value: Value, name: str) -> Value | None:
        """A method such as `__len__`, if the value's class defines it in Python."""
        match value.shape:
            case Record(cls=cls) | Symbol(kind=cls):
                pass
            case Known(value=known):
                cls = type(known)
            case _:
                return None
        method = inspect.getattr_static(cls, name, None)
        if isinstance(method, FunctionType) and not is_generated(method):
            return self._of_class(value, self.bindings.adopt(cls), name)
        if cls.__module__ != "builtins":  # binding must notice if the class is given the method later
            self.reach(self.bindings.adopt(cls), ("lacks", name), _is_function(name), constant=True)
        return None

    def _classes(self, shape: Shape) -> list[type]:
        """Where to look for a value's methods."""
        match shape:
            case Record():
                return [shape.cls, *([prelude.Sequence] if issubclass(shape.cls, tuple) else [])]
            case Symbol():
                return [shape.kind]
            case Number(real=False):
                return [shape.enum or prelude.Integer]
        return {Seq: [prelude.Sequence], List: [prelude.List]}.get(type(shape), [])  # type: ignore[return-value]

    def _of_class(self, receiver: Value, cls: Known, name: str) -> Value | None:
        found = inspect.getattr_static(cls.value, name, _MISSING)
        if isinstance(found, property):
            return self.call(self.reach(cls, ("property", name), attrgetter(f"{name}.fget")), receiver)
        if name == "_replace" and issubclass(cls.value, tuple):
            return Value(Method(Value(built_in(prelude.replace)), receiver))
        if isinstance(found, FunctionType):
            return Value(Method(self.reach(cls, name, attrgetter(name)), receiver))
        if found is _MISSING or (
            hasattr(found, "__get__") and not isinstance(found, staticmethod | classmethod)
        ):
            return None
        return self.reach(cls, name, attrgetter(name), constant=True)

    def _of_object(self, known: Known, name: str) -> Value:
        owner = known.value
        if isinstance(owner, type | ModuleType | super):
            if not hasattr(owner, name) or (isinstance(owner, super) and not callable(getattr(owner, name))):
                self.refuse(f".{name}, which is missing or is not a method")
            return self.reach(known, name, attrgetter(name), constant=True)
        found = inspect.getattr_static(owner, name, _MISSING)
        if isinstance(found, property):
            getter = self.reach(known, ("property", name), lambda each: getattr(type(each), name).fget)
            return self.call(getter, Value(known))
        plain = (MemberDescriptorType, cached_property, staticmethod, classmethod, MethodType)
        computed = hasattr(found, "__get__") and not (isinstance(found, plain) or callable(found))
        if found is _MISSING or computed or isinstance(type(owner).__getattribute__, FunctionType):
            unknown = CHANGES_DATA if name in _MUTATORS else f".{name} of a {type(owner).__name__}"
            self.refuse(f"{unknown}; use plain attributes, set before the search")
        try:
            getattr(owner, name)
        except Exception:  # an empty slot, or a cached property that fails; Python may never come here
            self.refuse(f".{name}, which cannot be read before the search; set it in __init__")
        shared = name not in getattr(owner, "__dict__", ()) and not isinstance(found, plain)
        value = self.reach(known, name, attrgetter(name), constant=shared)
        if isinstance(value.shape, Opaque):
            return self.opaque(f".{name}, which holds {value.shape.why}")
        return value


def _global(namespace: dict[str, Any], name: str) -> Any:
    return namespace[name] if name in namespace else vars(builtins)[name]


def _is_function(name: str) -> Callable[[type], bool]:
    return lambda cls: isinstance(getattr(cls, name, None), FunctionType)


def _is_stored(members: Any, name: str) -> bool:
    """Whether every member of an enum holds this attribute. A property is translated instead."""
    if isinstance(inspect.getattr_static(members, name, None), property):
        return False
    return name in ("name", "value") or all(name in vars(member) for member in members)


def _by_member(name: str) -> Callable[[Any], Any]:
    return lambda members: {member: getattr(member, name) for member in members}
