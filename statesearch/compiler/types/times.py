"""Dates, times and durations. `prelude.times` has their operators."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from statesearch.compiler import prelude
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.prelude.times import Day, Duration, Moment, MomentInUtc
from statesearch.compiler.shapes import Context, Misfit, Shape, Survey, Value
from statesearch.compiler.types.absent import Opaque
from statesearch.compiler.types.known import built_in
from statesearch.compiler.types.methods import bound
from statesearch.compiler.types.numbers import INT
from statesearch.compiler.types.records import Record
from statesearch.compiler.types.tuples import tuple_of

TIMES = date, datetime, timedelta
_MICROSECOND = timedelta(microseconds=1)
# For each class of the prelude, the value whose count is zero, and what a count of one adds to that.
_SCALES: dict[type, tuple[Any, timedelta]] = {
    Duration: (timedelta(), _MICROSECOND),
    Day: (date.min, timedelta(days=1)),
    Moment: (datetime.min, _MICROSECOND),
    MomentInUtc: (datetime.min.replace(tzinfo=UTC), _MICROSECOND),
}


class TimeShape(Record):
    @classmethod
    def of(cls, kind: type, values: Collection[Any], survey: Survey) -> Shape | None:
        if kind not in TIMES:
            return None
        stand_in, *others = set(map(_stand_in_for, values))
        if others or stand_in is None:
            return Opaque("a datetime in a time zone; have them all in UTC, or all in none")
        return cls((INT,), stand_in, ("count_",))

    def takes(self, value: object) -> bool:
        return _stand_in_for(value) is self.cls

    def read_fields(self, packer: Packer, values: Collection[Any]) -> Collection[Sequence[Any]]:
        if not all(map(self.takes, values)):
            raise Misfit
        zero, unit = _SCALES[self.cls]
        return [((each - zero) // unit,) for each in values]

    def build(self, fields: list[list[Any]], count: int) -> list[Any]:
        zero, unit = _SCALES[self.cls]
        return [zero + each * unit for each in fields[0]]

    def hash(self, t: Context, value: Value, total: str) -> str:
        return t.mix(total, value.word)

    def attribute(self, t: Context, value: Value, name: str) -> Value | None:
        """Its text may still be an action."""
        if name in ("strftime", "isoformat") and self.cls is not Duration:
            return bound(built_in(prelude.stubs.unsupported_method), tuple_of([value, t.constant(name)]))
        return super().attribute(t, value, name)


def _stand_in_for(value: Any) -> type | None:
    if type(value) is not datetime:
        return {date: Day, timedelta: Duration}.get(type(value))
    if value.fold:
        return None
    return Moment if value.tzinfo is None else MomentInUtc if value.tzinfo is UTC else None
