"""Members of an enum that are also strings, such as a `StrEnum`'s. They equal and hash as those strings."""

import enum
from collections.abc import Collection, Hashable
from typing import Any

from statesearch.compiler import operators
from statesearch.compiler.shapes import Context, Operator, Shape, Survey, Value
from statesearch.compiler.types.enums import Member
from statesearch.compiler.types.numbers import integer
from statesearch.compiler.types.text import TEXT


class NamedText(Member):
    @property
    def family(self) -> Hashable:
        return str

    def text(self, t: Context, value: Value) -> Value:
        texts = t.reach(t.adopt(self.kind), str, lambda kind: [str.__str__(member) for member in kind])
        return operators.subscript(t, texts, integer(value.word))

    def hash(self, t: Context, value: Value, total: str) -> str:
        return TEXT.hash(t, self.text(t, value), total)

    @classmethod
    def of(cls, kind: Any, values: Collection[Any], survey: Survey) -> Shape | None:
        if not (issubclass(kind, enum.Enum) and issubclass(kind, str)):
            return None
        return cls(kind) if len({str.__str__(member) for member in kind}) == len(kind) else None

    def truth(self, t: Context, value: Value) -> Value | None:
        return operators.truth(t, self.text(t, value))

    def equal(self, t: Context, left: Value, right: Value) -> Value | None:
        return (
            super().equal(t, left, right)
            if right.shape == self
            else operators.equal(t, self.text(t, left), right)
        )

    def order(self, t: Context, op: Operator, left: Value, right: Value) -> Value | None:
        other = right.shape.text(t, right) if isinstance(right.shape, NamedText) else right
        return operators.order(t, op, self.text(t, left), other)
