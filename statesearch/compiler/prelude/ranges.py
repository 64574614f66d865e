"""Ranges."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import index
from typing import Any

from statesearch.compiler.prelude.stubs import is_like, position, slice_ends


@dataclass(eq=False)
class Range:
    start: int
    stop: int
    step: int

    python_ = range

    def __iter__(self) -> Iterator[int]:
        i = self.start
        while i < self.stop if self.step > 0 else i > self.stop:
            yield i
            i += self.step

    def __len__(self) -> int:
        if self.step == 1:
            return max(0, self.stop - self.start)
        return max(0, -((self.start - self.stop) // self.step))

    def __getitem__(self, i: int) -> Any:
        return self.start + self.step * position(i, len(self))

    def slice_(self, start: Any, stop: Any, step: int) -> "Range":
        first, last = slice_ends(len(self), start, stop, step)
        return Range(self.start + first * self.step, self.start + last * self.step, step * self.step)

    def __contains__(self, number: Any) -> Any:
        if not is_like(number, complex):
            return any(each == number for each in self)
        inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return inside and (number - self.start) % self.step == 0


def range_(first: Any, stop: Any = None, step: Any = 1, /) -> Range:
    assert step != 0, "a range with step 0"
    return Range(0, index(first), 1) if stop is None else Range(index(first), index(stop), index(step))
