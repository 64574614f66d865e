"""Tuples, lists and integers."""

from collections.abc import Iterator
from typing import Any

from statesearch.compiler.prelude.stubs import (
    count_bits,
    find_number,
    resize,
)


def items(sequence: Any) -> Iterator[Any]:
    i = 0
    while i < len(sequence):
        yield sequence[i]
        i += 1


def gather(source: Any) -> list[Any]:
    result: list[Any] = []
    for item in source:
        result.append(item)
    return result


def repeated(sequence: Any, times: int) -> list[Any]:
    result: list[Any] = []
    length = len(sequence)
    resize(result, length * max(times, 0))
    for i in range(len(result)):
        result[i] = sequence[0 if length == 1 else i % length]
    return result


def find(source: Any, wanted: Any) -> Any:
    place = find_number(source, wanted)
    if place is not None:
        return place if place < len(source) else -1
    for i, item in enumerate(source):
        if item == wanted:
            return i
    return -1


def same_items(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all(a[i] == b[i] for i in range(len(a)))


def first_difference(a: Any, b: Any) -> int:
    """The place that decides the order of two sequences, or -1 if only their lengths can."""
    for i in range(min(len(a), len(b))):
        if not a[i] == b[i]:  # noqa: SIM201 (Python asks __eq__ here, and never __ne__)
            return i
    return -1


def assign_slice(target: Any, first: int, count: int, source: Any) -> None:
    values = tuple(source)
    assert len(values) == count, "a slice replaced by one of another length"
    for i in range(count):
        target[first + i] = values[i]


class Integer:
    def bit_length(self: Any) -> int:
        rest, length = abs(int(self)), 0
        while rest:
            rest, length = rest >> 1, length + 1
        return length

    def bit_count(self: Any) -> Any:
        return count_bits(abs(int(self)))

    def item(self: Any) -> int:
        return int(self)


class Sequence:
    def index(self: Any, wanted: Any) -> Any:
        place = find(self, wanted)
        assert place >= 0, "index() of a missing item"
        return place

    def count(self: Any, wanted: Any) -> int:
        return sum(1 for item in self if item == wanted)

    def copy(self: Any) -> Any:
        return list(self)


class List(Sequence):
    def append(self: Any, item: Any) -> None:
        end = len(self)
        resize(self, end + 1)
        self[end] = item

    def extend(self: Any, source: Any) -> None:
        for item in tuple(source) if isinstance(source, list) else source:
            self.append(item)

    def insert(self: Any, place: int, item: Any) -> None:
        place = min(place, len(self)) if place >= 0 else max(place + len(self), 0)
        self.append(item)
        for i in range(len(self) - 1, place, -1):
            self[i] = self[i - 1]
        self[place] = item

    def pop(self: Any, place: int = -1) -> Any:
        item = self[place]
        for i in range(place + 1 if place >= 0 else place + 1 + len(self), len(self)):
            self[i - 1] = self[i]
        resize(self, len(self) - 1)
        return item

    def remove(self: Any, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self: Any) -> None:
        resize(self, 0)

    def reverse(self: Any) -> None:
        for i in range(len(self) // 2):
            self[i], self[-1 - i] = self[-1 - i], self[i]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        assert len(self) <= 256, "sorting more than 256 items"  # insertion is only quick for few
        ranks = self if key is None else [key(item) for item in self]
        for i in range(len(self)):
            item, rank, place = self[i], ranks[i], i
            assert rank == rank  # NaN has no place in an order
            while place and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
                self[place], ranks[place] = self[place - 1], ranks[place - 1]
                place -= 1
            self[place], ranks[place] = item, rank
