"""Members of an `enum.Flag`, and their combinations. Each is its bits."""

import enum
import operator
from collections.abc import Collection, Hashable
from functools import reduce
from typing import Any

from statesearch.compiler import operators
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.shapes import Columns, Context, Misfit, Operator, Shape, Survey, Value
from statesearch.compiler.types.enums import Member, is_stored
from statesearch.compiler.types.numbers import INT, from_bit, integer

_INSTRUCTIONS: dict[Operator, str] = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}


class Flags(Member):
    @property
    def all_bits(self) -> int:
        return reduce(operator.or_, (member._value_ for member in self.kind), 0)

    @property
    def family(self) -> Hashable:
        return INT.family if issubclass(self.kind, int) else self.kind

    def hash(self, t: Context, value: Value, total: str) -> str:
        return INT.hash(t, value, total) if issubclass(self.kind, int) else super().hash(t, value, total)

    def equal(self, t: Context, left: Value, right: Value) -> Value | None:
        """An `IntFlag` equals its number."""
        return operators.equal(
            t, integer(left.word), integer(right.word) if isinstance(right.shape, Flags) else right
        )

    @classmethod
    def of(cls, kind: Any, values: Collection[Any], survey: Survey) -> Shape | None:
        """Each bit must have a member of its own, so that any combination is valid."""
        if not issubclass(kind, enum.Flag):
            return None
        bits = cls(kind).all_bits
        is_plain = bits < 2**63 and all(each._value_ & ~bits == 0 for each in kind.__members__.values())
        return cls(kind) if is_plain else None

    def pack(self, packer: Packer, value: Any) -> list[int]:
        if type(value) is not self.kind or value._value_ & ~self.all_bits:
            raise Misfit
        return [value._value_]

    def unpack(self, columns: Columns, count: int) -> list[Any]:
        return list(map(self.kind, columns[0]))

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        if name == "name":
            return t.opaque("the name of a Flag, other than for an action; compare the members", is_text=True)
        if name != "value" and is_stored(self.kind, name):
            t.refuse(f".{name} of a Flag, which each member holds itself; use a dict")
        return integer(value.word) if name == "value" else None

    def truth(self, t: Context, value: Value) -> Value | None:
        return from_bit(t, t.compare("ne", value.word, 0))

    def length(self, t: Context, value: Value) -> Value | None:
        return operators.call_method(t, integer(value.word), "bit_count")

    def unary(self, t: Context, op: Operator, value: Value) -> Value | None:
        if op is not operator.invert or (~self.kind(0))._value_ != self.all_bits:  # it may set other bits too
            return None
        return Value(self, (t.raw("xor", value.word, self.all_bits),))

    def binary(self, t: Context, op: Operator, left: Value, right: Value) -> Value | None:
        """An `IntFlag` also goes with a plain integer, and is then one itself in arithmetic."""
        if op in _INSTRUCTIONS and left.shape == right.shape:
            return Value(self, (t.raw(_INSTRUCTIONS[op], left.word, right.word),))
        if not (issubclass(self.kind, int) and {left.shape, right.shape} <= {self, INT}):
            return None
        result = operators.binary(t, op, integer(left.word), integer(right.word))
        if op not in _INSTRUCTIONS:
            return result
        t.check(
            t.compare("eq", t.raw("and", result.word, ~self.all_bits), 0), "a number that is no such flag"
        )
        return Value(self, result.words)

    def contains(self, t: Context, value: Value, item: Value) -> Value | None:
        part = operators.only_kind(t, item, lambda shape: shape == self, f"a {self.name}")
        return from_bit(t, t.compare("eq", t.raw("and", value.word, part.word), part.word))
