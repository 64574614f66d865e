"""Ranges. `prelude.ranges` has their other operators."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

from statesearch.compiler import prelude
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.ir.builder import literal
from statesearch.compiler.shapes import Body, Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.numbers import INT, integer
from statesearch.compiler.types.records import Record

_SHORT = 1_000_000  # rounds


class RangeShape(Record):
    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        return (
            cls((INT, INT, INT), prelude.ranges.Range, ("start", "stop", "step")) if kind is range else None
        )

    def read_fields(self, packer: Packer, values: Collection[Any]) -> Collection[Sequence[Any]]:
        if set(map(type, values)) != {range}:
            raise Misfit
        return [(each.start, each.stop, each.step) for each in values]

    def build(self, fields: list[list[Any]], count: int) -> list[Any]:
        return list(map(range, *fields))

    def iterate(self, t: Context, value: Value, body: Body, node: Hashable) -> Value | None:
        """With a step of one either way, the index cannot overflow."""
        start, stop, step = value.words
        if step not in ("1", "-1"):
            return None
        before = "slt" if step == "1" else "sgt"
        first, last = literal(start), literal(stop)
        is_short = first is not None and last is not None and abs(last - first) < _SHORT
        return t.count(
            node, start, int(step), lambda k: t.compare(before, k, stop), lambda k: body(integer(k)), is_short
        )
