"""Copies a function together with the data that it reads, so that later changes do not reach it."""

import contextlib
import copy
from collections.abc import Callable
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from statesearch.immutable import Immutable
from statesearch.inspection.bytecode import is_library, mentions, package_of
from statesearch.inspection.footprint import footprint


def detached(function: Callable[..., Any]) -> Callable[..., Any]:
    """Classes are not copied, so data that is read through a class's name stays the user's own.

    Nor are the objects inside containers: they may be actions, which must stay the very same.
    """
    return _Copier(footprint(function, data=False).attributes).copied(function)  # type: ignore[no-any-return]


class _Copier:
    def __init__(self, attributes: frozenset[str]) -> None:
        self._attributes = attributes
        self._copies: dict[int, tuple[object, Any]] = {}  # the original is kept, so that its id stays taken

    def copied(self, value: Any) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, MethodType):
            return MethodType(self.copied(value.__func__), self.copied(value.__self__))
        if isinstance(value, partial):
            keywords = {name: self.copied(each) for name, each in value.keywords.items()}
            return partial(self.copied(value.func), *map(self.copied, value.args), **keywords)
        if isinstance(value, FunctionType):
            return value if is_library(package_of(value.__module__)) else self._function(value)
        if isinstance(value, ModuleType):
            is_ours = not is_library(package_of(value.__name__))
            return self._with_attributes(value, ModuleType(value.__name__), vars(value)) if is_ours else value
        if isinstance(value, type | Immutable) or is_library(package_of(type(value).__module__)):
            return self._remember(value, _with_new_containers(value))
        return self._object(value)

    def _remember(self, value: object, twin: Any) -> Any:
        self._copies[id(value)] = value, twin
        return twin

    def _function(self, function: FunctionType) -> FunctionType:
        namespace = dict(function.__globals__)
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, namespace, function.__name__, None, cells)
        self._remember(function, twin)
        twin.__defaults__ = tuple(map(self.copied, function.__defaults__ or ()))
        twin.__kwdefaults__ = function.__kwdefaults__
        for name in namespace.keys() & mentions(function.__code__).globals:
            namespace[name] = self.copied(namespace[name])
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # the cell is empty
                cell.cell_contents = self.copied(original.cell_contents)
        return twin

    def _object(self, value: object) -> object:
        """The copy holds its class's methods and data as its own, since the class stays as it is."""
        cls = type(value)
        read = {
            name: getattr(value, name)
            for name in self._attributes
            if not name.startswith("__") and not isinstance(getattr(cls, name, None), property)
            if hasattr(value, name)
        }
        if not read or cls.__new__ is not object.__new__:  # an enum member or a named tuple, say
            return value
        return self._with_attributes(value, copy.copy(value), read)

    def _with_attributes(self, value: object, twin: object, attributes: dict[str, Any]) -> object:
        self._remember(value, twin)
        for name in attributes.keys() & self._attributes:
            with contextlib.suppress(AttributeError):  # with slots, there is no room for a class's attributes
                object.__setattr__(twin, name, self.copied(attributes[name]))
        return twin


def _with_new_containers(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_with_new_containers, value))
    if isinstance(value, dict):
        twin = copy.copy(value)
        for key, item in value.items():
            twin[key] = _with_new_containers(item)
        return twin
    if isinstance(value, memoryview):
        return value if value.readonly else memoryview(value.tobytes()).cast(value.format, value.shape)  # type: ignore[call-overload]
    is_mutable = isinstance(value, set) or hasattr(type(value), "__setitem__")
    return copy.copy(value) if is_mutable else value
