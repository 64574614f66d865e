"""Complex numbers. `prelude.complexes` has their operators."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from attrs import evolve

from statesearch.compiler import prelude
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.shapes import Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.numbers import FLOAT, Number, real, to_double
from statesearch.compiler.types.records import Record, fields_of
from statesearch.compiler.types.unions import join, widen


class ComplexShape(Record):
    """Since `1 == 1 + 0j`, a value that may be either is held as the second, with parts that may be ints."""

    @property
    def classes(self) -> frozenset[type]:
        return frozenset([complex]) | (frozenset() if self.is_exact else self.items[0].classes)

    @property
    def is_exact(self) -> bool:
        return self.items[0] == FLOAT

    def join(self, other: Shape) -> Shape | None:
        if isinstance(other, Number) and not other.from_numpy:
            part = join(join(self.items[0], other), Number(frozenset([int])))
            return evolve(self, items=(part, part))
        return super().join(other)

    def convert(self, t: Context, value: Value) -> Value:
        if not isinstance(value.shape, Number):
            return super().convert(t, value)
        return self.with_fields([widen(t, each, self.items[0]) for each in (value, real(0))])

    def hash(self, t: Context, value: Value, total: str) -> str:
        """On the real axis it hashes as the number that it equals."""
        x, y = fields_of(value)
        along = x.shape.hash(t, x, total)
        return t.select(
            t.op(f"fcmp oeq double {to_double(t, y)}, 0.0"), along, y.shape.hash(t, y, t.mix(along, 1 << 61))
        )

    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        return COMPLEX if kind is complex else None

    def read_fields(self, packer: Packer, values: Collection[Any]) -> Collection[Sequence[Any]]:
        if not set(map(type, values)) <= self.classes:
            raise Misfit
        return [(each.real, each.imag) for each in values]

    def pack_all(self, packer: Packer, values: Collection[Any]) -> Any:
        if set(map(type, values)) != {complex} or not self.is_exact:
            return super().pack_all(packer, values)
        return np.fromiter(values, np.complex128, len(values)).view(np.int64).reshape(-1, 2)

    def build(self, fields: list[list[Any]], count: int) -> list[Any]:
        return list(map(complex, *fields))


COMPLEX = ComplexShape((FLOAT, FLOAT), prelude.complexes.Complex, ("real", "imag"))
