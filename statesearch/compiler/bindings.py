"""Ties a translation to the objects it read, so that it can serve others like them.

Translating records each step from the root object to something that the code uses: an attribute, a
global, a closure's cell. To bind is to take the same steps from a new root, make sure that each
finds what the translation assumed, and pack the data. So a changed global or an overridden method
is always seen.
"""

import array
import enum
import math
import threading
from collections.abc import Callable, Hashable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
from attrs import Factory, define, field, frozen

from statesearch.compiler.data import (
    CONTAINERS,
    NUMBERS,
    Packer,
    Symbols,
    is_immutable,
    never_changes,
    shape_of,
)
from statesearch.compiler.effort import Budget
from statesearch.compiler.records import compares_by_fields, field_names
from statesearch.compiler.shapes import INT, Maybe, Seq, Shape, Static, is_prelude, join
from statesearch.errors import TooDear


@frozen
class Known(Static):
    """An object that is at hand while translating. `step` says how it was reached."""

    step: int
    value: Any = field(eq=False)


@frozen
class Constant:
    """A number or a string that goes into the code itself."""

    value: Any


@define(eq=False)
class Slot:
    """Data that is packed anew for each binding, at this offset among the words."""

    shape: Shape
    offset: int
    immutable: bool
    source: object = Factory(object)
    words: list[int] = Factory(list)
    kept: object = None

    def fill(self, value: Any, symbols: Symbols, copying: bool, budget: Budget) -> bool:
        if self.shape is INT and type(value) is int:
            self.words = [value]
        elif value is not self.source:
            packer = Packer(symbols, copying)
            words = packer.pack_small(self.shape, value)
            if words is None:
                budget.spend_on(value)
                if join(self.shape, shape_of(value)) != self.shape:
                    return False
                words = packer.pack(self.shape, value)
            lasting = self.immutable or never_changes(value)
            self.words, self.kept, self.source = words, packer.kept, value if lasting else self
        return True


@frozen
class Image:
    """The packed data of one binding."""

    words: "array.array[int]"
    kept: object
    symbols: Symbols

    @property
    def address(self) -> int:
        return self.words.buffer_info()[0]


def built_in(value: object) -> Known:
    """An object of the prelude. It never changes, so binding need not look at it."""
    return Known(-id(value), value)


def is_data(value: object) -> bool:
    kind: Any = type(value)
    if kind in NUMBERS or kind in CONTAINERS or value is None or isinstance(value, str | enum.Enum):
        return True
    names = field_names(kind)
    if names is None or callable(value) or not (kind.__hash__ and compares_by_fields(kind)):
        return False
    return all(is_data(getattr(value, name, callable)) for name in names)


class Bindings:
    def __init__(self, root: object, reserved: int, objects: type, seconds: float = math.inf) -> None:
        """The first `reserved` words are the caller's. Instances of `objects` are never taken for data.

        If the data would take more than so many seconds to look through, translating raises `TooDear`.
        """
        self._budget = Budget(seconds)
        self._never_data = objects
        self.symbols = Symbols()
        self.root = Known(0, root)
        self._size = reserved
        self._steps: list[tuple[int, Callable[[Any], Any], int, Any]] = []
        self._slots: list[Slot] = []
        self._found: dict[Hashable, Known | Constant | Slot] = {}
        self._objects: dict[int, Known] = {id(root): self.root}
        self._tables: dict[Hashable, tuple[Slot, Callable[[Any], Any]]] = {}
        self._tabulated = -1
        self._constants: list[Any] | None = None
        self._most_symbols = 0
        self._lock = threading.Lock()

    def follow(
        self, parent: Known, key: Hashable, step: Callable[[Any], Any], constant: bool = False
    ) -> Known | Constant | Slot:
        """Take a step from a known object. With `constant`, a number found is built into the code."""
        if parent.step < 0:
            value = step(parent.value)
            return Constant(value) if is_data(value) else built_in(value)
        if (parent.step, key) not in self._found:
            value = step(parent.value)
            found: Known | Constant | Slot
            expected: object
            if constant and (type(value) in (bool, str, float) or is_word(value)) and value == value:
                found, test, expected = Constant(value), _EQUAL, value
            elif is_data(value) and not isinstance(value, self._never_data):
                self._budget.spend_on(value, times=1.5)  # binding will find its shape again, and pack it
                found = expected = self._slot(shape_of(value))
                test = _DATA
            elif id(value) in self._objects:
                found = self._objects[id(value)]
                test, expected = _ALIAS, found.step
            else:
                found = self._objects[id(value)] = Known(len(self._steps) + 1, value)
                if isinstance(value, FunctionType):
                    test, expected = _CODE, value.__code__
                elif isinstance(value, type | ModuleType | BuiltinFunctionType | np.ufunc):
                    test, expected = _SAME, value
                else:
                    test, expected = _TYPE, type(value)
            self._steps.append((parent.step, step, test, expected))
            self._found[parent.step, key] = found
        return self._found[parent.step, key]

    def adopt(self, value: object) -> Known:
        """Make an object known that is no data, such as one that was found inside data."""
        if is_prelude(value):
            return built_in(value)
        known = Known(len(self._steps) + 1, value)
        if self._objects.setdefault(id(value), known) is known:
            self._steps.append((0, lambda _: value, _SAME, value))
        return self._objects[id(value)]

    def table(self, key: Hashable, function: Callable[[Any], Any], result: Shape) -> Slot:
        """A function's value for every string, worked out by Python; None where it raises."""
        if key not in self._tables:
            self._tables[key] = self._slot(Seq(Maybe(result))), function
        return self._tables[key][0]

    def _slot(self, shape: Shape) -> Slot:
        self._slots.append(Slot(shape, self._size, is_immutable(shape)))
        self._size += shape.words
        return self._slots[-1]

    def release(self) -> None:
        """Translating is over: let go of the user's objects."""
        self.root = Known(0, None)
        self._found.clear()
        self._objects.clear()

    def bind(
        self,
        root: object,
        reserved: list[int],
        mention: Callable[[Symbols], object] = id,
        copying: bool = False,
        seconds: float = math.inf,
    ) -> Image | None:
        """Pack the data that this root leads to; None if the translation does not fit it.

        `mention` numbers any further strings that the code will meet. With `copying`, the image
        shares no memory with data that could change.
        """
        values, budget = [root], Budget(seconds)
        with self._lock:
            if not self._most_symbols or len(self.symbols.members) > self._most_symbols:
                self._forget_strings()
            try:
                mention(self.symbols)
                for parent, step, test, expected in self._steps:
                    value = step(values[parent])
                    values.append(value)
                    if test == _SAME:
                        fits = value is expected
                    elif test == _DATA:
                        fits = value is expected.source or expected.fill(value, self.symbols, copying, budget)
                    elif test == _CODE:
                        fits = value.__code__ is expected
                    elif test == _TYPE:
                        fits = type(value) is expected
                    elif test == _ALIAS:
                        fits = value is values[expected]
                    else:
                        fits = value is expected or repr(value) == repr(expected)
                    if not fits:
                        return None
                while self._tables and self._tabulated != len(self.symbols.members):
                    self._tabulate()
                words = array.array("q", reserved + [word for slot in self._slots for word in slot.words])
            except TooDear:
                raise
            except Exception:  # a step may run the user's code, such as a cached property
                return None
            self._most_symbols = self._most_symbols or 2 * len(self.symbols.members) + 256
            return Image(words, [slot.kept for slot in self._slots], self.symbols)

    def _forget_strings(self) -> None:
        """Strings from earlier bindings would make every table ever longer."""
        self._constants = list(self.symbols.members) if self._constants is None else self._constants
        self.symbols, self._tabulated, self._most_symbols = Symbols(self._constants), -1, 0
        for slot in self._slots:
            slot.source = slot

    def _tabulate(self) -> None:
        members = list(self.symbols.members)
        for slot, function in self._tables.values():
            packer = Packer(self.symbols)
            slot.words = packer.pack(
                slot.shape, [_or_none(function, each) if type(each) is str else None for each in members]
            )
            slot.kept = packer.kept
        self._tabulated = len(members)


def is_word(value: object) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def _or_none(function: Callable[[Any], Any], member: object) -> object:
    try:
        result = function(member)
    except (TypeError, ValueError):
        return None
    return None if type(result) is int and not is_word(result) else result


_SAME, _DATA, _CODE, _TYPE, _ALIAS, _EQUAL = range(6)
