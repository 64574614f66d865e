"""Ranges, sets and dicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from statesearch.compiler.prelude.stubs import (
    bucket_of,
    refuse,
    require_key,
)


@dataclass(eq=False)
class Range:
    start: int
    stop: int
    step: int

    def __iter__(self) -> Iterator[int]:
        i = self.start
        while i < self.stop if self.step > 0 else i > self.stop:
            yield i
            i += self.step

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __getitem__(self, i: int) -> int:
        assert -len(self) <= i < len(self), "an index out of range"
        return self.start + self.step * (i % len(self))

    def __contains__(self, number: Any) -> Any:
        inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return inside and (number - self.start) % self.step == 0


@dataclass(eq=False)
class Binary:
    """What `bin` gives. Its one common use is to count the bits that are set."""

    number_: int

    def count(self, digit: str) -> int:
        assert digit == "1", "counting other than the ones in bin()"
        return self.number_.bit_count()


@dataclass(eq=False)
class Set:
    """A set in the data. `order[starts[h]:starts[h + 1]]` are the places of the keys with hash `h`."""

    keys_: Any
    values_: Any
    starts_: Any
    order_: Any

    def place_(self, key: Any) -> Any:
        require_key(key)
        if not self.keys_:
            return -1
        bucket = bucket_of(key, self.keys_) & (len(self.starts_) - 2)
        for i in range(self.starts_[bucket], self.starts_[bucket + 1]):
            if self.keys_[self.order_[i]] == key:
                return self.order_[i]
        return -1

    def __contains__(self, key: Any) -> Any:
        return self.place_(key) >= 0

    def __len__(self) -> int:
        return len(self.keys_)

    def __iter__(self) -> Any:
        return self.keys_


@dataclass(eq=False)
class Dict(Set):
    def __getitem__(self, key: Any) -> Any:
        place = self.place_(key)
        assert place >= 0, "a key that is not in the dict"
        return self.values_[place]

    def get(self, key: Any, default: Any = None) -> Any:
        place = self.place_(key)
        return self.values_[place] if place >= 0 else default

    def keys(self) -> Set:
        return Set(self.keys_, (), self.starts_, self.order_)

    def values(self) -> "View":
        return View(None, self.values_)

    def items(self) -> "View":
        return View(self.keys_, self.values_)


@dataclass(eq=False)
class View:
    """A dict's values; with keys, its items."""

    keys_: Any
    values_: Any

    def __len__(self) -> int:
        return len(self.values_)

    def __iter__(self) -> Iterator[Any]:
        for i in range(len(self.values_)):
            yield self.values_[i] if self.keys_ is None else (self.keys_[i], self.values_[i])


@dataclass(eq=False)
class LocalSet:
    """A small set made inside a hook."""

    members_: Any

    def add(self, item: Any) -> None:
        if item not in self:
            assert len(self.members_) < 256, "a set of more than 256 items"
            self.members_.append(item)

    def discard(self, item: Any) -> None:
        if item in self:
            self.members_.remove(item)

    def remove(self, item: Any) -> None:
        require_key(item)
        self.members_.remove(item)

    def __contains__(self, item: Any) -> bool:
        require_key(item)
        return item in self.members_

    def __len__(self) -> int:
        return len(self.members_)

    def __iter__(self) -> NoReturn:
        refuse("a loop over a set made in a hook, whose order only Python knows; use a list")
