"""Deques."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from statesearch.compiler.prelude.stubs import append, position, resize


@dataclass(eq=False)
class Deque:
    """Its items are those of a list from some place on. `head_` holds that place, and a count of changes."""

    items_: Any
    head_: Any
    maxlen: Any

    python_ = family_ = deque

    def __len__(self) -> Any:
        return len(self.items_) - self.head_[0]

    def __getitem__(self, place: Any) -> Any:
        return self.items_[self.head_[0] + position(place, len(self))]

    item_ = __getitem__

    def __setitem__(self, place: Any, item: Any) -> None:
        self.items_[self.head_[0] + position(place, len(self))] = item

    def __iter__(self) -> Iterator[Any]:
        changes = self.head_[1]
        for place in range(self.head_[0], len(self.items_)):
            yield self.items_[place]
            assert self.head_[1] == changes, "a deque that changes during a loop over it"

    def append(self, item: Any, /) -> None:
        append(self.items_, item)
        self.head_[1] += 1
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item: Any, /) -> None:
        if not self.head_[0]:
            self.head_[0] = room = len(self.items_) + 4
            self.items_[:0] = [item] * room
        self.head_[0] -= 1
        self.head_[1] += 1
        self.items_[self.head_[0]] = item
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def pop(self) -> Any:
        item = self[-1]
        resize(self.items_, len(self.items_) - 1)
        self.head_[1] += 1
        return item

    def popleft(self) -> Any:
        item = self.items_[self.head_[0]]
        self.head_[0] += 1
        self.head_[1] += 1
        return item

    def extend(self, source: Any, /) -> None:
        for item in source:
            self.append(item)

    def extendleft(self, source: Any, /) -> None:
        for item in source:
            self.appendleft(item)

    def rotate(self, steps: Any = 1, /) -> None:
        if len(self) > 1:
            for _ in range(-steps % len(self)):
                self.append(self.popleft())

    def insert(self, place: Any, item: Any, /) -> None:
        assert self.maxlen is None, "insert() in a deque with a maxlen"
        self.items_.insert(self.head_[0] + (place if place >= 0 else max(place + len(self), 0)), item)
        self.head_[1] += 1

    def remove(self, item: Any, /) -> None:
        self.items_.pop(self.head_[0] + self.index(item))
        self.head_[1] += 1

    def reverse(self) -> None:
        self.items_[self.head_[0] :] = tuple(self)[::-1]
        self.head_[1] += 1

    def __eq__(self, other: Any) -> bool:
        return tuple(self) == tuple(other)

    def clear(self) -> None:
        resize(self.items_, self.head_[0])
        self.head_[1] += 1

    def copy(self) -> "Deque":
        return deque_(self, self.maxlen)

    def count(self, wanted: Any, /) -> int:
        return tuple(self).count(wanted)

    def index(self, wanted: Any, /) -> int:
        return tuple(self).index(wanted)


def deque_(iterable: Any = (), maxlen: Any = None) -> Deque:
    items = tuple(iterable)
    assert maxlen is None or maxlen >= 0, "a negative maxlen"
    return Deque(list(items), [0 if maxlen is None else max(len(items) - maxlen, 0), 0], maxlen)
