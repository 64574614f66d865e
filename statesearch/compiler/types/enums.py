"""Members of an `Enum`. Each is its place among the members."""

import enum
import operator
import zlib
from collections.abc import Collection, Hashable
from functools import cached_property
from typing import Any

from attrs import frozen

from statesearch.compiler.data.packing import Packer
from statesearch.compiler.shapes import Columns, Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.methods import defined_in
from statesearch.compiler.types.numbers import boolean, from_bit, integer


@frozen
class Member(Shape):
    kind: Any

    @property
    def words(self) -> int:
        return 1

    @property
    def classes(self) -> frozenset[type]:
        return frozenset([self.kind])

    @property
    def family(self) -> Hashable:
        return self.kind  # type: ignore[no-any-return]

    @property
    def owners(self) -> tuple[type, ...]:
        return (self.kind,)

    @property
    def is_exact(self) -> bool:
        return True

    @cached_property
    def _places(self) -> dict[int, int]:
        return {id(member): place for place, member in enumerate(self.kind)}

    def hash(self, t: Context, value: Value, total: str) -> str:
        return t.mix(total, t.raw("add", value.word, zlib.crc32(self.kind.__name__.encode()) << 24))

    def interned(self, t: Context, value: Value, pool: str) -> Value:
        return value

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        """Flags, and members that are also numbers or strings, equal things other than themselves."""
        is_plain = issubclass(kind, enum.Enum) and not issubclass(kind, int | str | float | tuple | enum.Flag)
        return cls(kind) if is_plain else None

    def pack(self, packer: Packer, value: Any) -> list[int]:
        if id(value) not in self._places:
            raise Misfit
        return [self._places[id(value)]]

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        return list(map(list(self.kind).__getitem__, columns[0]))

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        if not is_stored(self.kind, name):
            return None
        return of_each_member(t, self.kind, value, name)

    def truth(self, t: Context, value: Value) -> Value | None:
        return boolean(True)

    def equal(self, t: Context, left: Value, right: Value) -> Value | None:
        return from_bit(t, t.compare("eq", left.word, right.word))

    def identical(self, t: Context, left: Value, right: Value) -> Value | None:
        return self.equal(t, left, right) if right.shape == self else None


def of_each_member(t: Context, kind: Any, member: Value, name: str) -> Value:
    """An attribute that members hold themselves. For one that lacks it, this is a fault."""

    def by_member(members: Any) -> dict[Any, Any]:
        return {each: getattr(each, name) for each in members if hasattr(each, name)}

    def by_place(members: Any) -> list[Any]:
        return [getattr(each, name) for each in members]

    is_listed = isinstance(member.shape, Member) and all(hasattr(each, name) for each in kind)
    table = t.reach(t.adopt(kind), ("each", name), by_place if is_listed else by_member)
    with t.handling(()):
        return t.use(operator.getitem, table, integer(member.word) if is_listed else member)


def is_stored(kind: Any, name: str) -> bool:
    """Whether any member of an enum holds this attribute itself. A property is translated instead."""
    if isinstance(defined_in(kind, name), property):
        return False
    return name in ("name", "value") or any(name in vars(member) for member in kind)
