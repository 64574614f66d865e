"""Tuples, lists and deques."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import index
from typing import Any

from statesearch.compiler.prelude import sorting
from statesearch.compiler.prelude.stubs import (
    append,
    changing,
    copy_bytes,
    equal_items,
    find_number,
    peek,
    poke,
    position,
    require_ordered,
    resize,
    routine,
    unchecked,
    view,
)


def items(source: Any) -> Iterator[Any]:
    yield from source


def pair(first: Any, second: Any) -> Any:
    return first, second


def gather(source: Any) -> Any:
    """As a tuple."""
    result: list[Any] = []
    for item in source:
        append(result, item)
    return view(result)


@unchecked
def repeated(sequence: Any, times: int) -> Any:
    result: list[Any] = []
    length = len(sequence)
    assert times < 1 << 31, "a sequence that is repeated too often"
    resize(result, length * max(times, 0))
    for i in range(len(result)):
        result[i] = sequence[0 if length == 1 else i % length]
    return view(result)


@routine
@unchecked
def move(header: int, address: int, capacity: int, item_bytes: int) -> None:
    """Give a list that grows its new memory."""
    copy_bytes(address, peek(header), peek(header, 1) * item_bytes)
    poke(header, 0, address)
    poke(header, 2, capacity)


def find(source: Any, wanted: Any) -> Any:
    place = find_number(source, wanted)
    if place is not None:
        return place if place < len(source) else -1
    i = 0
    for item in source:
        if equal_items(item, wanted):
            return i
        i += 1  # noqa: SIM113 (enumerate would take longer to translate)
    return -1


def occurs_in(source: Any, wanted: Any) -> Any:
    if isinstance(source, (bytes, bytearray)):
        assert 0 <= wanted < 256, "a byte out of range"
    return find(source, wanted) >= 0


@unchecked
def same_items(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for i in range(len(a)):  # noqa: SIM110 (all() would take longer to translate)
        if not equal_items(a[i], b[i]):
            return False
    return True


@unchecked
def first_difference(a: Any, b: Any) -> int:
    """The place that decides the order of two sequences, or -1 if only their lengths can."""
    for i in range(min(len(a), len(b))):
        if not equal_items(a[i], b[i]):
            return i
    return -1


def assign_slice(target: Any, first: int, count: int, step: int, source: Any) -> None:
    values = tuple(source)
    if step == 1 and len(values) != count:
        values, count = values + tuple(target[first + count :]), len(target) + len(values) - count - first
        resize(target, first + count)
    assert len(values) == count, "a slice replaced by one of another length"
    for i in range(count):
        target[first + i * step] = values[i]


@unchecked
def reverse(items: Any) -> None:
    last = len(items) - 1
    for i in range(len(items) >> 1):
        items[i], items[last - i] = items[last - i], items[i]


class Sequence:
    def index(self: Any, wanted: Any, start: Any = None, stop: Any = None, /) -> Any:
        if isinstance(self, (bytes, bytearray)):
            assert 0 <= wanted < 256, "a byte out of range"
        first = 0 if start is None else len(self) - len(view(self)[start:])
        part = self if start is None else view(self)[first : len(self) if stop is None else stop]
        place = find(part, wanted)
        if place < 0:
            raise ValueError("index() of a missing item")
        return first + place

    def count(self: Any, wanted: Any, /) -> int:
        if isinstance(self, (bytes, bytearray)):
            assert 0 <= wanted < 256, "a byte out of range"
        total = 0
        for item in self:
            total += equal_items(item, wanted)
        return total

    def copy(self: Any) -> Any:
        assert isinstance(self, (list, bytearray)), "copy() of a tuple"
        return self[:]


class List(Sequence):
    def append(self: Any, item: Any, /) -> None:
        append(self, item)

    def extend(self: Any, source: Any, /) -> None:
        for item in tuple(source) if isinstance(source, (list, bytearray)) else source:
            append(self, item)

    def __iadd__(self: Any, source: Any) -> Any:
        self.extend(source)
        return self

    def __imul__(self: Any, times: Any) -> Any:
        self[:] = self * times
        return self

    @unchecked
    def insert(self: Any, place: int, item: Any, /) -> None:
        place = min(place, len(self)) if place >= 0 else max(place + len(self), 0)
        append(self, item)
        for i in range(len(self) - 1, place, -1):
            self[i] = self[i - 1]
        self[place] = item

    def pop(self: Any, place: Any = None, /) -> Any:
        item = self[-1 if place is None else place]
        if place is not None:
            _close_gap(changing(self), position(place, len(self)))
        resize(self, len(self) - 1)
        return item

    def __delitem__(self: Any, place: Any) -> None:
        self.pop(index(place))

    def remove(self: Any, item: Any, /) -> None:
        self.pop(self.index(item))

    def clear(self: Any) -> None:
        resize(self, 0)

    def reverse(self: Any) -> None:
        reverse(changing(self))

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            _sort_ranked(changing(self), sorting.itself, reverse)
            return
        pairs = [(key(item), item) for item in self]
        _sort_ranked(changing(pairs), sorting.first, reverse)
        for i, (_, item) in enumerate(pairs):
            self[i] = item


@unchecked
def _close_gap(items: Any, place: int) -> None:
    for i in range(place + 1, len(items)):
        items[i - 1] = items[i]


def _sort_ranked(items: Any, rank: Any, descending: bool) -> None:
    """Equal items keep their order either way."""
    for item in items:
        require_ordered(rank(item))
    if descending:
        reverse(items)
    sorting.sort(items, rank)
    if descending:
        reverse(items)


@dataclass(eq=False)
class Watched:
    """A dict, its view or a deque, read by place while it may change. Its size must stay the same."""

    source_: Any
    count_: int

    def __len__(self) -> int:
        assert len(self.source_) == self.count_, "a container that changes during a loop over it"
        return self.count_

    def __getitem__(self, place: int) -> Any:
        return self.source_.item_(place)


def watched(source: Any) -> Watched:
    return Watched(source, len(source))


def unless_resized(source: Any, count: int) -> Iterator[Any]:
    """For a dict, a set or a deque that had so many items when its iterator was made."""
    assert len(source) == count, "a container that changes during a loop over it"
    yield from source


def at_most(source: Any, count: int) -> Any:
    """As a tuple. The rest is left unread."""
    result: list[Any] = []
    for item in source:
        append(result, item)
        if len(result) == count:
            break
    return view(result)
