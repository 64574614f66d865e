"""Ties a translation to the objects it read, so that it can serve others like them.

Translating records each step from the root object to something that the code uses: an attribute, a
global, a closure's cell. To bind is to take the same steps from a new root, make sure that each
finds what the translation assumed, and pack the data. So a changed global or an overridden method
is always seen.
"""

import array
import enum
import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, ModuleType, NoneType
from typing import Any, NamedTuple, cast

import numpy as np
from attrs import Factory, define, frozen

from statesearch.compiler.data.classes import dict_base_of
from statesearch.compiler.data.counters import WORDS_OF_ONE, Cell
from statesearch.compiler.data.effort import TimeAllowed
from statesearch.compiler.data.fields import compares_by_fields, field_names
from statesearch.compiler.data.packing import Copying, Packer, Snapshot, itself
from statesearch.compiler.data.steps import Step, Test, Walk, walk_of
from statesearch.compiler.guesses import Guesses
from statesearch.compiler.ir.builder import is_word
from statesearch.compiler.needs import Changed, DefaultKeys, Need
from statesearch.compiler.prelude import is_prelude
from statesearch.compiler.shapes import Misfit, Shape
from statesearch.compiler.types.absent import NONE
from statesearch.compiler.types.arrays import BUFFERS
from statesearch.compiler.types.catalogue import shape_of
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.numbers import INT, NUMBERS
from statesearch.compiler.types.records import with_identities
from statesearch.compiler.types.tables import DICTS
from statesearch.compiler.types.times import TIMES
from statesearch.compiler.types.unions import join
from statesearch.errors import TooSlowToPrepare
from statesearch.locking import shared_data

_DATA_CLASSES = {NoneType, complex, tuple, list, set, frozenset, range, *NUMBERS, *DICTS, *BUFFERS, *TIMES}
NUMPY_FUNCTION: Any = type(np.sum)
_MOST_FUNCTIONS = 64  # in one piece of data
_WORDS_OF_A_DICT = 6
_NOTHING = object()


@frozen
class Constant:
    """None, or a number or a string, that goes into the code itself."""

    value: Any


@define(eq=False)
class Slot:
    """Data that is packed, at this offset among the words. It is packed again only if it has changed."""

    shape: Shape
    offset: int
    functions: list[Known]  # those that the data holds, in the order in which they are met
    source: int  # the `id` of the data that was translated
    twin: "Slot | None" = None  # an earlier one that was given the same object, and so may be again
    words: list[int] = Factory(list)
    kept: object = None
    constant: object = _NOTHING  # what was packed last, if it cannot change
    watched: object = _NOTHING  # or else, if any change to it would show in `snapshot`
    snapshot: Snapshot | None = None
    spare: int = 0  # words that are kept free after it, for a shape that may yet widen

    def fill(self, value: Any, copying: Copying, budget: TimeAllowed) -> bool:
        if self.shape is INT and type(value) is int:
            self.words, self.constant = [value], value
            return True
        if value is self.watched and self.snapshot and self.snapshot.still_holds():
            return True
        self.constant, self.watched, self.snapshot = _NOTHING, _NOTHING, None
        if self.twin and value is self.twin.constant:
            self.words, self.kept, self.constant = self.twin.words, self.twin.kept, value
            return True
        budget.spend_on(value)
        functions = _functions_in(value) if self.functions else []
        if len(functions) != len(self.functions):
            return False
        packer = Packer(
            copying, dict(zip(map(id, functions), self.functions, strict=True)) if functions else None
        )
        try:
            self.words = self.shape.pack(packer, value)
        except Misfit:
            return False
        self.kept = packer.kept
        if packer.is_volatile:
            return True
        if packer.watched:
            self.watched, self.snapshot = value, Snapshot(packer.watched)
        else:
            self.constant = value
        return True


class Image(NamedTuple):
    """The packed data of one binding."""

    words: "array.array[int]"
    kept: object
    counters: list[tuple[Cell, Any]]  # each with its owner
    tables: list[dict[Any, Any]]  # those to which the hooks add keys in Python, where that could matter

    @property
    def address(self) -> int:
        return self.words.buffer_info()[0]


def is_data(value: object) -> bool:
    kind: Any = type(value)
    if kind in _DATA_CLASSES or isinstance(value, str | enum.Enum) or dict_base_of(kind):
        return True
    names = field_names(kind)
    if names is None or callable(value) or not (kind.__hash__ and compares_by_fields(kind)):
        return False
    return all(is_data(getattr(value, name, callable)) for name in names)


class Bindings:
    def __init__(self, root: object, reserved: int, objects: type, seconds: float = math.inf) -> None:
        """The first `reserved` words are the caller's. Instances of `objects` are never taken for data.

        If it would take more than so many seconds, translating raises `TooSlowToPrepare`.
        """
        self.time_allowed = TimeAllowed(seconds)
        self.never_data = objects
        self.root = Known(0, root)
        self.needs: dict[Need, None] = {}
        self._reserved = reserved
        self._walk: Walk | None = None  # once translating is over
        self.start_again()

    def start_again(self) -> None:
        """Forget all but the needs."""
        self.is_outdated = False
        self.guesses = Guesses()  # what all the functions that are translated with it have learnt
        self._size = self._reserved
        self._steps: list[Step] = []
        self._slots: list[Slot] = []
        self._cells: dict[tuple[int, Hashable], Cell] = {}
        self._counters: list[tuple[Cell, Any]] = []  # those that `bind` has come to
        self._tables: list[dict[Any, Any]] = []
        self._first_slots: dict[int, Slot] = {}  # by the identity of their data
        self._found: dict[Hashable, Known | Constant | Slot] = {}
        self._objects: dict[int, Known] = {id(self.root.value): self.root}

    def note(self, need: Need) -> None:
        """If the need is new, translating has to start again."""
        self.is_outdated |= need not in self.needs
        self.needs[need] = None

    def follow(
        self, parent: Known, key: Hashable, step: Callable[[Any], Any], constant: bool = False
    ) -> Known | Constant | Slot:
        """Take a step from a known object. With `constant`, a number found is built into the code."""
        if parent.is_built_in:
            value = step(parent.value)
            return Constant(value) if is_data(value) else Known(-id(value), value)
        if (parent.step, key, constant) not in self._found:
            value = step(parent.value)
            found: Known | Constant | Slot
            if value is None:
                found = Constant(None)
                self._steps.append(Step(parent.step, step, Test.SAME, None))
            elif constant and (type(value) in (bool, str, float) or is_word(value)) and value == value:
                found = Constant(value)
                self._steps.append(Step(parent.step, step, Test.EQUAL, value))
            elif is_data(value) and not (isinstance(value, self.never_data) or self.is_changed(value)):
                found = self._add_data(parent.step, step, value)
            else:
                found = self._add_object(parent.step, step, value)
            self._found[parent.step, key, constant] = found
        return self._found[parent.step, key, constant]

    def is_changed(self, container: object) -> bool:
        return any(Changed(id(container), is_memo) in self.needs for is_memo in (False, True))

    def follow_to_object(self, parent: Known, key: Hashable, step: Callable[[Any], Any]) -> Known:
        """For what is never packed, as a module's globals are not."""
        if (parent.step, key) not in self._found:
            self._found[parent.step, key] = self._add_object(parent.step, step, step(parent.value))
        return cast(Known, self._found[parent.step, key])

    def cell(self, owner: Known, key: Hashable, is_item: bool) -> Cell:
        """The counter at this attribute or item."""
        if (owner.step, key) not in self._cells:
            cell = Cell(key, is_item, WORDS_OF_ONE * len(self._cells), NONE)
            cell.shape = shape_of(cell.get(owner.value))
            self._cells[owner.step, key] = cell
            self._steps.append(
                Step(owner.step, partial(_found_counter, self._counters, cell), Test.TYPE, list)
            )
        return self._cells[owner.step, key]

    def entries(self, memo: Known, written: Shape) -> Slot:
        """What a memo holds at the start of a search. It must have room for what hooks add in Python."""
        if (memo.step, Slot) not in self._found:
            self._found[memo.step, Slot] = slot = self._add_data(memo.step, itself, memo.value)
            slot.spare = _WORDS_OF_A_DICT - slot.shape.words
            self._size += slot.spare
        slot = cast(Slot, self._found[memo.step, Slot])
        wider = slot.shape if join(slot.shape, written) == slot.shape else join(written, slot.shape)
        if wider != slot.shape:
            slot.shape, slot.spare = wider, _WORDS_OF_A_DICT - wider.words
            self.guesses.changed()
        return slot

    def adopt(self, value: object) -> Known:
        """Make an object known that is no data, such as the class of something that was found inside data."""
        if is_prelude(value):
            return Known(-id(value), value)
        return self._objects.get(id(value)) or self._add_object(0, lambda _: value, value)

    def _add_object(self, parent: int, step: Callable[[Any], Any], value: object) -> Known:
        if known := self._objects.get(id(value)):
            self._steps.append(Step(parent, step, Test.ALIAS, earlier=known.step))
            return known
        if isinstance(value, FunctionType):
            self._steps.append(Step(parent, step, Test.CODE, value.__code__))
        elif _is_one_of_a_kind(value):
            self._steps.append(Step(parent, step, Test.SAME, value))
        else:
            self._steps.append(Step(parent, step, Test.TYPE, type(value)))
        self._objects[id(value)] = known = Known(len(self._steps), value)
        return known

    def _add_data(self, parent: int, step: Callable[[Any], Any], value: object) -> Slot:
        self.time_allowed.spend_on(value, times=1.5)  # it is looked through now, and packed when it is bound
        functions: dict[int, Any] = {}
        shape = shape_of(value, lambda each: _noted(functions, each))
        known: list[Known] = []
        if 0 < len(functions) <= _MOST_FUNCTIONS:
            self._steps.append(Step(parent, lambda each: _functions_in(step(each)), Test.TYPE, list))
            listing = len(self._steps)
            known = [self._add_object(listing, _item(k), each) for k, each in enumerate(functions.values())]
            shape = shape_of(value, lambda each: known[list(functions).index(id(each))])
        elif functions:
            shape = shape_of(value)
        shape = with_identities(shape, self.needs)
        slot = Slot(shape, self._size, known, id(value))
        twin = self._first_slots.setdefault(id(value), slot)
        if twin is not slot and twin.shape == shape and not functions:
            slot.twin = twin
        self._slots.append(slot)
        self._steps.append(Step(parent, step, Test.DATA, slot))
        if self.is_changed(value) or (type(value) is defaultdict and DefaultKeys() in self.needs):
            tables = self._tables
            self._steps.append(Step(parent, lambda each: tables.append(step(each)), Test.SAME, None))
        self._size += shape.words
        return slot

    def release(self) -> None:
        """Translating is over: let go of the user's objects."""
        self.root, self.guesses = Known(0, None), Guesses()
        self._found.clear()
        self._cells.clear()
        self._objects.clear()
        self._first_slots.clear()

    def bind(
        self, root: object, reserved: list[int], copying: Copying = Copying.NOTHING, seconds: float = math.inf
    ) -> Image | None:
        """Pack the data that this root leads to; None if the translation does not fit it."""
        with shared_data:
            self._walk = self._walk or walk_of(self._steps)
            try:
                if not self._walk(root, copying, TimeAllowed(seconds)):
                    return None
                words, kept = list(reserved), []
                for slot in self._slots:
                    words += slot.words
                    words += [0] * slot.spare
                    kept.append(slot.kept)
                return Image(array.array("q", words), kept, self._counters[:], self._tables[:])
            except TooSlowToPrepare:
                raise
            except Exception:  # a step may run the user's code, such as a cached property
                return None
            finally:
                self._counters.clear()
                self._tables.clear()
                for slot in self._slots:
                    if slot.constant is _NOTHING and not slot.snapshot:  # it will be packed again in any case
                        slot.kept = None


def _found_counter(counters: list[tuple[Cell, Any]], cell: Cell, owner: object) -> list[int]:
    """Raises `Misfit` unless its value is of the kind that the code expects."""
    counters.append((cell, owner))
    return cell.shape.pack(Packer(), cell.get(owner))


def _is_one_of_a_kind(value: object) -> bool:
    kinds = type | ModuleType | BuiltinFunctionType | MethodDescriptorType | np.ufunc | NUMPY_FUNCTION
    return isinstance(value, kinds) or type(value) is object or value is NotImplemented


def _noted(functions: dict[int, Any], function: object) -> Shape:
    functions[id(function)] = function
    return NONE


def _functions_in(value: object) -> list[Any]:
    functions: dict[int, Any] = {}
    shape_of(value, lambda each: _noted(functions, each))
    return list(functions.values())


def _item(place: int) -> Callable[[Any], Any]:
    return lambda items: items[place]
