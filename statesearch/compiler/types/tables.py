"""Sets and dicts. Both are records of the prelude, where their operators are.

Their first field has the keys and their last the slots of a hash table, which `prelude.tables` describes.
"""

import copy
import gc
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Collection
from functools import partial
from itertools import chain
from operator import methodcaller
from types import MappingProxyType
from typing import Any

import numpy as np
from attrs import evolve, frozen

from statesearch.compiler import prelude
from statesearch.compiler.data.classes import dict_base_of
from statesearch.compiler.data.defaults import default_of, recipe_of
from statesearch.compiler.data.packing import FEW, Packer, Reader, distinct_objects, itself
from statesearch.compiler.prelude.tables import slots_for
from statesearch.compiler.shapes import Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.absent import NEVER, Opaque
from statesearch.compiler.types.methods import bound
from statesearch.compiler.types.numbers import INT
from statesearch.compiler.types.records import Record, fields_of
from statesearch.compiler.types.sequences import Seq, all_parts, view

_SETS = {set: prelude.sets.Set, frozenset: prelude.sets.FrozenSet}
DICTS = {
    dict: prelude.dicts.Dict,
    Counter: prelude.dicts.Counter,
    defaultdict: prelude.dicts.HeldDefaultDict,
    OrderedDict: prelude.dicts.OrderedDict,
    MappingProxyType: prelude.dicts.HeldProxy,
}
_VALUES = methodcaller("values")
_READERS: dict[str, Reader] = {"keys_": itself, "values_": _VALUES, "default_": default_of}


class Table(Record):
    @property
    def readers(self) -> list[Reader]:
        """They give what goes in each field but the slots."""
        return [_READERS[name] for name in self.names[:-1]]

    def _watch(self, packer: Packer, tables: Collection[Any]) -> None:
        if not set(map(type, tables)) <= self.classes:
            raise Misfit
        if frozenset not in self.classes:
            packer.watch(tables, itself)

    def pack(self, packer: Packer, value: Any) -> list[int]:
        self._watch(packer, (value,))
        *fields, slots = _sequences(self)
        pairs = zip(fields, self.readers, strict=True)
        words = [word for field, read in pairs for word in field.pack_items(packer, read(value))]
        return words + (_empty_slots(packer, len(value)) if slots.words else [])

    def pack_all(self, packer: Packer, values: Collection[Any]) -> Any:
        *fields, slots = _sequences(self)
        if len(values) <= FEW or not slots.words:
            return Shape.pack_all(self, packer, values)
        distinct, places = distinct_objects(values)
        self._watch(packer, distinct)
        columns = [
            field.pack_all_items(packer, distinct, read)
            for field, read in zip(fields, self.readers, strict=True)
        ]
        counts = np.fromiter(map(slots_for, map(len, distinct)), np.int64, len(distinct))
        address = packer.keep(np.zeros(counts.sum(), np.int64))
        columns.append(np.stack([address + 8 * (counts.cumsum() - counts), counts], axis=1))
        return np.hstack(columns)[places]


class SetShape(Table):
    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        if kind not in _SETS:
            return None
        held = list if kind is set else tuple
        return cls((Seq(survey(all_parts(values)), held), Seq(INT, held)), _SETS[kind], ("keys_", "slots_"))

    def build(self, fields: list[list[Any]], count: int) -> list[Any]:
        (kind,) = self.classes
        shared = {identity: kind(keys) for identity, keys in {id(keys): keys for keys in fields[0]}.items()}
        return [shared[id(keys)] for keys in fields[0]]

    def hash(self, t: Context, value: Value, total: str) -> str:
        if frozenset not in self.classes:
            t.refuse("a set in a set or as a key; use a frozenset")
        return t.mix(total, t.use(prelude.sets.hash_members, fields_of(value)[0]).word)

    def frozen(self) -> Shape:
        """It then has no slots, and its keys ascend."""
        kind = tuple if frozenset in self.classes else list
        return evolve(self, items=(self.items[0].frozen(), Seq(NEVER, kind)))

    def convert(self, t: Context, value: Value) -> Value:
        """A set that loses its slots has to be put in order."""
        result = super().convert(t, value)
        has_slots = self.is_like(value.shape) and value.shape.parts[1].parts != (NEVER,)
        return (
            Value(self, _in_order(t, fields_of(result)[0]).words)
            if has_slots and not self.items[1].words
            else result
        )

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        """One that comes from Python is not in order yet."""
        keys, slots = fields_of(value)
        assert isinstance(keys.shape, Seq)
        return self.with_fields([keys.shape.interned(t, keys, pool, partial(_in_order, t)), slots])


@frozen(cache_hash=True)
class DictShape(Table):
    subclass: Any = None  # the user's, if it is of one

    @property
    def name(self) -> str:
        return self.subclass.__name__ if self.subclass else super().name

    @property
    def classes(self) -> frozenset[type]:
        return frozenset([self.subclass]) if self.subclass else super().classes

    @property
    def owners(self) -> tuple[type, ...]:
        return (self.subclass, self.cls) if self.subclass else (self.cls,)

    def is_like(self, other: Shape) -> bool:
        return super().is_like(other) and self.classes == other.classes

    def hash(self, t: Context, value: Value, total: str) -> str:
        if not (self.subclass and self.subclass.__hash__):
            return super().hash(t, value, total)
        return t.mix(total, t.use(hash, value).word)

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        if name == "copy" and self.subclass and issubclass(self.subclass, Counter):  # which keeps the class
            return bound(Value(t.adopt(self.subclass)), value)
        return super().attribute(t, value, name)

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        base = dict_base_of(kind) or kind
        if base not in DICTS:
            return None
        if kind is MappingProxyType and not all(map(_shows_a_dict, values)):
            return Opaque("a view of a mapping that is no plain dict; copy it into one")
        values = list({id(each): each for each in values}.values())
        defaults = list(chain.from_iterable(map(default_of, values))) if kind is defaultdict else []
        entries = Seq(survey([*chain.from_iterable(map(_VALUES, values)), *defaults]), list)
        fields = {"keys_": Seq(survey(all_parts(values)), list), "values_": entries}
        if kind is defaultdict:
            fields["default_"] = entries
        return cls(
            (*fields.values(), Seq(INT, list)),
            DICTS[base],
            (*fields, "slots_"),
            None if base is kind else kind,
        )

    def _watch(self, packer: Packer, tables: Collection[Any]) -> None:
        super()._watch(packer, tables)
        if MappingProxyType in self.classes and not all(map(_shows_a_dict, tables)):
            raise Misfit
        if self.subclass and any(getattr(each, "__dict__", None) for each in tables):
            raise Misfit
        packer.watch(tables, _VALUES)
        if defaultdict in self.classes:
            packer.watch(tables, recipe_of)

    def build(self, fields: list[list[Any]], count: int) -> list[Any]:
        (kind,) = self.classes
        tables = [dict(zip(*pair, strict=True)) for pair in zip(fields[0], fields[1], strict=True)]
        if kind is not defaultdict:
            return list(map(kind, tables))
        factories = (
            partial(copy.deepcopy, held[0]) if type(held) is list and held else None for held in fields[2]
        )
        return list(map(defaultdict, factories, tables))

    @property
    def is_exact(self) -> bool:
        return False

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        t.use(prelude.dicts.Dict.file_, value)  # nothing in the pool may be written to later
        return super().interned(t, value, pool)


def as_subclass(table: Value, subclass: type) -> Value:
    assert isinstance(table.shape, DictShape)
    return Value(evolve(table.shape, subclass=subclass), table.words)


def _in_order(t: Context, keys: Value) -> Value:
    return Value(keys.shape, t.use(prelude.sets.in_order, view(t, keys)).words)


def _sequences(shape: Record) -> list[Seq]:
    return [item for item in shape.items if isinstance(item, Seq)]


def _shows_a_dict(proxy: object) -> bool:
    return type(gc.get_referents(proxy)[0]) is dict


def _empty_slots(packer: Packer, keys: int) -> list[int]:
    """Compiled code files the keys when it first looks one up."""
    count = slots_for(keys)
    return [packer.keep(np.zeros(count, np.int64)), count]
