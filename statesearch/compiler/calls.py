"""Decides what a call means: a function to inline, a primitive, a new record, or a refusal."""

import enum
import functools
import inspect
import sys
import sysconfig
from operator import attrgetter
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

import attrs

from statesearch.compiler import prelude
from statesearch.compiler.bindings import Known, built_in, is_data
from statesearch.compiler.builder import Value, record
from statesearch.compiler.classes import unsupported_part
from statesearch.compiler.frames import Function, Keywords, Method
from statesearch.compiler.objects import BUILDS_TEXT, TextMethod
from statesearch.compiler.operators import Operators
from statesearch.compiler.primitives import PRIMITIVES
from statesearch.compiler.records import field_names, only_stores_fields
from statesearch.compiler.shapes import BOOL, INT, TEXT, List, Record, Shape, Static, describe
from statesearch.compiler.source import definition

_STDLIB = sysconfig.get_path("stdlib")
_CACHED = type(functools.cache(len))
_TEXT_RESULTS = {
    **dict.fromkeys(["isalnum", "isalpha", "isdigit", "islower", "isspace", "isupper"], BOOL),
    **dict.fromkeys(["startswith", "endswith"], BOOL),
    **dict.fromkeys(["lower", "upper", "swapcase"], TEXT),
    **dict.fromkeys(["count", "find", "index"], INT),
}


class Calls(Operators):
    def call(self, function: Value, *arguments: Value, keywords: Keywords | None = None) -> Value:
        keywords = keywords or {}
        match self.present(function).shape:
            case Function() as defined:
                return self.inline(defined, arguments, keywords)
            case Method(function=inner, receiver=receiver):
                return self.call(inner, receiver, *arguments, keywords=keywords)
            case TextMethod(receiver=text, name=name):
                return self._call_on_text(text, name, arguments)
            case Known() as known:
                return self._call_known(known, arguments, keywords)
        if method := self.special(function, "__call__"):
            return self.call(method, *arguments, keywords=keywords)
        self.refuse(f"a call to a {describe(function.shape)}")

    def _call_known(self, known: Known, arguments: tuple[Value, ...], keywords: Keywords) -> Value:
        def part(name: str) -> Value:
            return self.reach(known, name, attrgetter(name))

        target = known.value
        name = getattr(target, "__name__", type(target).__name__)
        if isinstance(target, MethodType):
            return self.call(part("__func__"), part("__self__"), *arguments, keywords=keywords)
        if isinstance(target, _CACHED):
            return self.call(part("__wrapped__"), *arguments, keywords=keywords)
        if isinstance(target, functools.partial):
            given = [self.reach(known, k, _argument(k)) for k in range(len(target.args))]
            named = {key: self.reach(known, f"={key}", _argument(key)) for key in target.keywords}
            self.reach(
                known, "form", lambda each: repr((len(each.args), sorted(each.keywords))), constant=True
            )
            return self.call(part("func"), *given, *arguments, keywords={**named, **keywords})
        if isinstance(target, BuiltinMethodType | MethodWrapperType):
            owner = target.__self__
            if owner is not None and not isinstance(owner, ModuleType) and is_data(owner):
                return self.call(self.attribute(part("__self__"), name), *arguments, keywords=keywords)
        if isinstance(target, type | FunctionType | BuiltinMethodType):
            if target in prelude.STAND_INS:
                return self.call(Value(built_in(prelude.STAND_INS[target])), *arguments, keywords=keywords)
            if target in PRIMITIVES:
                try:
                    inspect.signature(PRIMITIVES[target]).bind(self, *arguments, **keywords)
                except TypeError:
                    self.refuse(f"these arguments to {name}()")
                return PRIMITIVES[target](self, *arguments, **keywords)
        if isinstance(target, FunctionType) and not _is_library(target):
            return self.inline(self._function(known), arguments, keywords)
        if isinstance(target, type) and target.__module__ not in ("builtins", "itertools", "numpy"):
            return self._construct(known, arguments, keywords)
        if method := self.special(Value(known), "__call__"):
            return self.call(method, *arguments, keywords=keywords)
        self.refuse(f"{name}(); leave it out, work it out before the search, or write it with a loop")

    def _function(self, known: Known) -> Function:
        def default(which: str | int) -> Value:
            holder = attrgetter("__kwdefaults__" if isinstance(which, str) else "__defaults__")
            return self.reach(known, ("default", which), lambda each: holder(each)[which], constant=True)

        code = known.value.__code__
        node = definition(code, known.value.__globals__)
        if node is None:
            where = self.where or f"{code.co_filename}:{code.co_firstlineno}"
            what = f"{code.co_name}(), whose source is missing or was edited since; import it from a file"
            self.refuse(what, where)
        return Function(node, known, default)

    def _construct(self, known: Known, arguments: tuple[Value, ...], keywords: Keywords) -> Value:
        cls = known.value
        if isinstance(cls, enum.EnumType) and (part := unsupported_part(cls)):
            return self.opaque(f"a {cls.__name__}, {part}")
        if isinstance(cls, enum.EnumType) and len(arguments) == 1:
            return self.subscript(
                self.reach(known, "by value", lambda each: {m._value_: m for m in each.__members__.values()}),
                arguments[0],
            )
        if not only_stores_fields(cls):
            if any(_can_change(each.shape) for each in (*arguments, *keywords.values())):
                self.refuse(f"{cls.__name__}() on a list or an object; pass it numbers and tuples")
            if field_names(cls) is not None and (part := unsupported_part(cls)):
                return self.opaque(f"a {cls.__name__}, {part}")
            return self.opaque(
                f"a {cls.__name__}; use a named tuple or a dataclass that only stores its fields"
            )
        signature = inspect.signature(cls)
        try:
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError:
            self.refuse(f"these arguments to {cls.__name__}()")
        names = field_names(cls) or ()
        for name in names:
            if name not in given:
                default = signature.parameters[name].default
                if default is attrs.NOTHING or not is_data(default):
                    self.refuse(f"the default of {cls.__name__}.{name}; pass its value")
                given[name] = self.reach(known, ("default", name), _default(name), constant=True)
        return record([given[name] for name in names], cls, names)

    def _call_on_text(self, text: Value, name: str, arguments: tuple[Value, ...]) -> Value:
        given = tuple(map(self.literal_of, arguments))
        if name in _TEXT_RESULTS and NotImplemented not in given:
            method = functools.wraps(getattr(str, name))(lambda each: getattr(each, name)(*given))
            return self.tabulated(text, method, _TEXT_RESULTS[name], key=(name, given))
        if name == "index" and len(arguments) == 1:
            self.use(ord, arguments[0])
            return self.use(prelude.Sequence.index, self.characters(text), arguments[0])
        return self.opaque(BUILDS_TEXT)


def _is_library(function: FunctionType) -> bool:
    """A refusal deep inside one of these would tell the user nothing."""
    package = str(function.__module__).partition(".")[0]
    return package == "numpy" or (
        package in sys.stdlib_module_names and function.__code__.co_filename.startswith((_STDLIB, "<frozen"))
    )


def _argument(which: str | int) -> Any:
    return lambda each: (each.keywords if isinstance(which, str) else each.args)[which]


def _default(name: str) -> Any:
    return lambda cls: _signature(cls).parameters[name].default


_signature = functools.lru_cache(maxsize=64)(inspect.signature)


def _can_change(shape: Shape) -> bool:
    return isinstance(shape, List | Static) or (
        isinstance(shape, Record) and any(map(_can_change, shape.items))
    )
