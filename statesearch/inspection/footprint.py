"""Digests the code and data that some functions can reach.

From a function the walk goes on to the globals that it names and to its closure. From an object, a
class or a module it goes on to each attribute that *any* of the code reads. So a problem's walls
count, as its moves read them, while its start and its goal do not, and queries can share a table.

It denies by default. If it meets anything that it cannot digest whole, there is no key at all.
"""

import builtins
import contextlib
import copyreg
import decimal
import enum
import hashlib
import importlib
import io
import marshal
import pickle
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache
from types import (
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NoReturn

from attrs import frozen

from statesearch import cache
from statesearch.inspection.bytecode import is_library, mentions, package_of, with_nested
from statesearch.problem import Problem

# Code that names one of these may read attributes that it does not name.
_READS_ANY_ATTRIBUTE = {
    *("getattr", "hasattr", "vars", "dir", "__dict__", "__getattribute__", "__match_args__"),
    *("attrgetter", "methodcaller", "astuple", "asdict"),
}
# Special methods are called without being named. These have no part in what a hook computes.
_IDLE_METHODS = {"__init_subclass__", "__annotate__", "__annotate_func__"}
_IDLE_IN_A_PROBLEM = {"__eq__", "__ne__", "__hash__", "__repr__", "__str__"}  # they would read its start
_COPIERS = {"__copy__", "__deepcopy__", "__getstate__", "__setstate__"}  # they count once `copy` is reached
_CONSTRUCTORS = {"__init__", "__new__", "__post_init__", "__attrs_post_init__"}
_BASES_WITHOUT_DATA = {"object", "Generic", "Protocol", "ABC", "Problem", "Immutable"}
# What these compute depends on their arguments alone. Any other library may read files or keep state.
_PURE_MODULES = (
    *("builtins", "abc", "array", "bisect", "cmath", "collections", "copy", "copyreg", "dataclasses"),
    *("decimal", "enum", "fractions", "functools", "heapq", "itertools", "logging", "math", "numbers"),
    *("operator", "re", "statistics", "string", "struct", "types", "typing", "attr", "attrs", "statesearch"),
    "reprlib",  # from Python 3.13 on, it wraps the __repr__ of every dataclass
    *("numpy", "networkx.classes", "networkx.algorithms", "scipy.sparse", "scipy.spatial", "scipy.special"),
)
_PURE_PACKAGES = set(map(package_of, _PURE_MODULES))
# The parts of those that do reach out.
_IMPURE_NAMES = {
    *("open", "input", "globals", "locals", "eval", "exec", "__import__", "id", "random", "getcontext"),
    *("load", "load_npz", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap", "open_memmap"),
}
_CACHED: Any = type(lru_cache(len))
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_CONTAINERS = (tuple, list, set, frozenset, dict)
_IS_WRITTEN_IN_C = 1 << 8  # the flag of a class that cannot be changed


@frozen
class Footprint:
    digest: str
    attributes: frozenset[str]  # the names that the code reads
    complete: bool  # False if the code reaches something that cannot be looked into, such as a file

    @property
    def key(self) -> str | None:
        """What to keep a table under. None if it may serve no other search."""
        return self.digest if self.complete else None


def footprint(*functions: object, data: bool = True, reads_all: bool = False) -> Footprint:
    """Without `data`, only the code counts, and no container is looked into.

    With `reads_all`, every attribute counts, as if the code used `getattr`.
    """
    walk = _Walk(functions, data, reads_all)
    return Footprint(cache.digest(sorted(walk.facts.items())), frozenset(walk.attributes), walk.complete)


def key_of_data(*values: object) -> str | None:
    """A key that covers every attribute of these values; or None if there can be none."""
    return footprint(values, reads_all=True).key


class _PlainOnly(pickle.Pickler):
    """Raises `ValueError` for anything but the built-in numbers, strings and containers."""

    def reducer_override(self, value: object) -> NoReturn:
        raise ValueError


class _Walk:
    """Functions, classes and objects are numbered as they are met, and visited in that order."""

    def __init__(self, roots: tuple[object, ...], data: bool, reads_all: bool) -> None:
        self.facts: dict[str, bytes] = {}
        self.attributes: set[str] = {"getattr"} if reads_all else set()
        self.complete, self._data = True, data
        self._met: list[tuple[Any, bool]] = []  # each thing, and whether the code can call it
        self._numbers: dict[tuple[int, bool], int] = {}
        owners: list[Any] = [each for root in roots for each in type(getattr(root, "__self__", root)).__mro__]
        packages = {package_of(getattr(each, "__module__", "")) for each in (*roots, *owners)}
        # A plug-in is the user's own code even when it is installed.
        self._own_packages = packages - _PURE_PACKAGES - sys.stdlib_module_names
        for place, root in enumerate(roots):
            self._note(f"root {place}", root)
        known = -1
        while known != len(self.attributes):  # code that was met late may read objects that were met early
            known = len(self.attributes)
            for number, (thing, named) in enumerate(self._met):
                for name, value in self._parts(thing, named):
                    if f"{number}.{name}" not in self.facts:
                        self._note(f"{number}.{name}", value)

    def _note(self, place: str, value: object) -> None:
        try:
            self.facts[place] = self._digest(value)
        except RecursionError:
            self.facts[place], self.complete = b"", False

    def _digest(self, value: Any) -> bytes:
        """Containers are digested whole. Anything else stands for its number, and is visited later."""
        kind = type(value)
        if kind is MethodType:
            return self._digest(value.__func__) + self._digest(value.__self__)
        if kind is CodeType:
            return _hashed(b"".join(map(_code_bytes, with_nested(value))))
        if kind not in _PLAIN and kind not in _CONTAINERS:
            return str(self._number(value, named=True)).encode()
        if not self._data:
            return b""
        if kind in _PLAIN:
            return _hashed(marshal.dumps(value, 2))
        with contextlib.suppress(ValueError):  # marshal is quick, but would take an array for mere bytes
            _PlainOnly(io.BytesIO()).dump(value)
            return _hashed(marshal.dumps(value, 2))
        items = (
            value.items() if kind is dict else sorted(value, key=repr) if kind in (set, frozenset) else value
        )
        return _hashed(b" ".join([kind.__name__.encode(), *map(self._digest, items)]))

    def _number(self, thing: object, named: bool) -> int:
        number = self._numbers.setdefault((id(thing), named), len(self._met))
        if number == len(self._met):
            self._met.append((thing, named))
        return number

    def _is_foreign(self, module: object) -> bool:
        package = package_of(module)
        return package not in self._own_packages and (package in _PURE_PACKAGES or is_library(package))

    def _is_opaque(self, cls: type) -> bool:
        """Whether its code, and what it keeps in an object, cannot be read as a user's class's can."""
        return bool(cls.__flags__ & _IS_WRITTEN_IN_C) or self._is_foreign(cls.__module__)

    def _library(self, module: str, name: str) -> str:
        """A library's code is known by its name and version."""
        path = f"{module.lstrip('_')}.{name}"
        is_pure = any(path.startswith(f"{each}.") for each in _PURE_MODULES)
        if not is_pure or _IMPURE_NAMES.intersection(path.split(".")):
            self.complete = False
        package = package_of(path)
        self.attributes |= _COPIERS if package == "copy" else _READS_ANY_ATTRIBUTE & {name}
        version = getattr(sys.modules.get(package), "__dict__", {}).get("__version__", "")
        return f"{path} {version} {_rounding() if package == 'decimal' else ''}"

    def _is_read(self, name: str) -> bool:
        reads_any = not _READS_ANY_ATTRIBUTE.isdisjoint(self.attributes)
        return name in self.attributes or (reads_any and not name.startswith("__"))

    def _parts(self, thing: Any, named: bool) -> Iterator[tuple[str, object]]:
        if isinstance(thing, FunctionType):
            yield from self._parts_of_function(thing)
        elif isinstance(thing, type):
            yield from self._parts_of_class(thing, named)
        elif isinstance(thing, ModuleType):
            yield from self._parts_of_module(thing)
        elif isinstance(thing, property | cached_property):
            yield "getter", thing.fget if isinstance(thing, property) else thing.func
        elif isinstance(thing, staticmethod | classmethod):
            yield "function", thing.__func__
        elif isinstance(thing, _CACHED):
            yield "function", thing.__wrapped__
            if self._data and thing.cache_info().currsize and not self._is_foreign(thing.__module__):
                self.complete = False  # what it remembers cannot be read, and may come from older data
        else:
            yield from self._parts_of_object(thing)

    def _parts_of_module(self, module: ModuleType) -> Iterator[tuple[str, object]]:
        """Of a library, each function that the code may name is judged by itself."""
        if not self._is_foreign(module.__name__):
            yield from (pair for pair in list(vars(module).items()) if self._is_read(pair[0]))
        elif package_of(module.__name__) in _PURE_PACKAGES:
            names = sorted(self.attributes.intersection(dir(module)))
            yield from ((name, getattr(module, name)) for name in names)
        else:
            self.complete = False

    def _parts_of_function(self, function: FunctionType) -> Iterator[tuple[str, object]]:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # the cell is empty
                if name != "__class__":
                    yield f"cell {name}", cell.cell_contents
        if self._is_foreign(function.__globals__.get("__name__")):
            yield "name", self._library(function.__globals__["__name__"], function.__qualname__)
            yield "wrapped", getattr(function, "__wrapped__", None)
            return
        mentioned = mentions(function.__code__)
        self.attributes |= mentioned.attributes
        yield "code", function.__code__
        yield "defaults", (function.__defaults__, function.__kwdefaults__)
        yield from ((f"attribute {name}", value) for name, value in vars(function).items())
        for name in mentioned.globals:
            yield f"global {name}", function.__globals__.get(name, getattr(builtins, name, None))
        if "hash" in mentioned.globals and function.__name__ != "__hash__":
            yield "seed of hashes", hash("text")  # it differs from one process to the next
        for name in mentioned.imports if self._data else ():
            with contextlib.suppress(ImportError):
                yield f"import {name}", importlib.import_module(name, function.__globals__.get("__package__"))

    def _parts_of_class(self, cls: type, named: bool) -> Iterator[tuple[str, object]]:
        """A class that is only the type of some object is not called, so its constructor does not count."""
        idle = _IDLE_METHODS | _COPIERS if named else _IDLE_METHODS | _COPIERS | _CONSTRUCTORS
        if issubclass(cls, Problem):
            idle = idle | _IDLE_IN_A_PROBLEM
        if issubclass(cls, enum.Enum):
            yield "members", list(cls)
        for depth, base in enumerate(cls.__mro__):
            if self._is_opaque(base):
                yield f"base {depth}", self._library(base.__module__, base.__qualname__)
                continue
            yield f"base {depth}", base.__name__
            for name, value in list(vars(base).items()):
                is_special = name.startswith("__") and isinstance(value, FunctionType) and name not in idle
                if is_special or (self._is_read(name) and not isinstance(value, MemberDescriptorType)):
                    yield f"{depth} {name}", value

    def _parts_of_object(self, thing: object) -> Iterator[tuple[str, object]]:
        classes = type(thing).__mro__
        yield "class", self._number(type(thing), named=False)
        foreign = list(filter(self._is_opaque, classes))
        holds_data = self._data and any(each.__name__ not in _BASES_WITHOUT_DATA for each in foreign)
        if holds_data and f"{self._number(thing, named=True)}.content" not in self.facts:
            yield "content", self._content(thing)
        if foreign[0] is type(thing):
            if callable(thing) and isinstance(module := getattr(thing, "__module__", None), str):
                yield "name", self._library(module, getattr(thing, "__name__", ""))
            return
        stored = [*getattr(thing, "__dict__", ())]
        for cls in classes:
            stored += [
                name
                for name, value in vars(cls).items()
                if isinstance(value, MemberDescriptorType | cached_property)
            ]
        for name in sorted(filter(self._is_read, set(stored))):
            with contextlib.suppress(AttributeError):  # an empty slot
                yield name, getattr(thing, name)

    def _content(self, thing: Any) -> object:
        """All that a library's object holds, as pickle would store it."""
        if isinstance(thing, MappingProxyType):
            return dict(thing)
        with contextlib.suppress(TypeError, ValueError):
            view = memoryview(thing)
            if "O" not in view.format and not getattr(thing, "__dict__", None):  # it holds nothing else
                return view.format, view.shape, _hashed(view if view.c_contiguous else view.tobytes())
        try:
            reduce: Any = copyreg.dispatch_table.get(type(thing))
            recipe = reduce(thing) if reduce else thing.__reduce_ex__(4)
        except Exception:
            self.complete = False
            return None
        if isinstance(recipe, str):
            return recipe
        return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _rounding() -> tuple[int, str]:
    context = decimal.getcontext()
    return context.prec, context.rounding


def _hashed(data: bytes | memoryview) -> bytes:
    return hashlib.sha256(data).digest()


def _code_bytes(code: CodeType) -> bytes:
    """Without its file and its line numbers, which an edit elsewhere would change."""
    constants = [None if isinstance(each, CodeType) else each for each in code.co_consts]
    # From Python 3.14 on a constant may be a slice, which this version of marshal's format lacks.
    constants = [[repr(each)] if isinstance(each, slice) else each for each in constants]
    signature = code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_freevars
    return marshal.dumps((code.co_code, code.co_exceptiontable, constants, code.co_names, signature), 2)
