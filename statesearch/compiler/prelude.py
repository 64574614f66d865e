"""Python's builtins, written in the part of Python that the translator knows.

This code is only ever translated. A failed `assert` is a fault, so it stands wherever Python would
raise. The first few functions are the exception: `primitives` gives each its code.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import index
from typing import Any, NoReturn


def refuse(what: str) -> NoReturn:
    raise NotImplementedError


def resize(items: Any, length: int) -> None:
    """Make a list longer or shorter."""


def bucket_of(key: Any, keys: Any) -> Any:
    """The hash that `data` would give this key, were it one of these."""


def indexable(items: Any) -> Any:
    """The items as a sequence, provided that reading them early changes nothing."""


def find_number(items: Any, wanted: Any) -> Any:
    """A quick `find` for tuples held as bytes; None for anything else."""


def count_bits(number: int) -> Any:
    """How many bits are set."""


def replace(record: Any, /, **changes: Any) -> Any:
    """A named tuple's `_replace`."""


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


def precedes(a: Any, b: Any, or_equal: bool) -> Any:
    for i in range(min(len(a), len(b))):
        if a[i] != b[i]:
            return a[i] < b[i]
    return len(a) < len(b) + or_equal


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
class Set:
    """A set in the data. `order[starts[h]:starts[h + 1]]` are the places of the keys with hash `h`."""

    keys_: Any
    values_: Any
    starts_: Any
    order_: Any

    def place_(self, key: Any) -> Any:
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

    def values(self) -> Iterator[Any]:
        yield from self.values_

    def items(self) -> Iterator[Any]:
        for i in range(len(self.keys_)):
            yield self.keys_[i], self.values_[i]


@dataclass(eq=False)
class LocalSet:
    """A small set made inside a hook."""

    members_: Any

    def add(self, item: Any) -> None:
        if item not in self.members_:
            assert len(self.members_) < 256, "a set of more than 256 items"
            self.members_.append(item)

    def discard(self, item: Any) -> None:
        if item in self.members_:
            self.members_.remove(item)

    def remove(self, item: Any) -> None:
        self.members_.remove(item)

    def __contains__(self, item: Any) -> bool:
        return item in self.members_

    def __len__(self) -> int:
        return len(self.members_)

    def __iter__(self) -> NoReturn:
        refuse("a loop over a set made in a hook, whose order only Python knows; use a list")


def set_(source: Any = ()) -> LocalSet:
    result = LocalSet([])
    for item in source:
        result.add(item)
    return result


def range_(first: Any, stop: Any = None, step: Any = 1, /) -> Range:
    assert step != 0, "a range with step 0"
    return Range(0, index(first), 1) if stop is None else Range(index(first), index(stop), index(step))


def enumerate_(source: Any, start: int = 0) -> Iterator[Any]:
    i = index(start)
    for item in source:
        yield i, item
        i += 1


def zip_(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    if not others:
        for item in first:
            yield (item,)
        return
    second, i = indexable(others[0]), 0
    third = indexable(zip_(*others[1:], strict=strict)) if len(others) > 1 else None
    for item in first:
        if i >= len(second) or (third is not None and i >= len(third)):
            assert not strict, "zip() of different lengths"
            return
        yield (item, second[i]) if third is None else (item, second[i], *third[i])
        i += 1
    assert not strict or (i == len(second) and (third is None or i == len(third))), (
        "zip() of different lengths"
    )


def reversed_(source: Any) -> Any:
    sequence = indexable(source)
    return _backwards(sequence, len(sequence) - 1)


def _backwards(sequence: Any, i: int) -> Iterator[Any]:
    while 0 <= i < len(sequence):
        yield sequence[i]
        i -= 1


def map_(function: Any, source: Any, *others: Any) -> Iterator[Any]:
    for arguments in zip_(source, *others):
        yield function(*arguments)


def filter_(function: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if item if function is None else function(item):
            yield item


def sum_(source: Any, /, start: Any = 0) -> Any:
    for item in source:
        start = start + item
    return start


def prod(source: Any, /, *, start: Any = 1) -> Any:
    for item in source:
        start = start * item
    return start


def any_(source: Any, /) -> bool:
    for item in source:  # noqa: SIM110
        if item:
            return True
    return False


def all_(source: Any, /) -> bool:
    return not any(not item for item in source)


def next_(source: Any, /, *default: Any) -> Any:
    for item in source:
        return item
    return default[0]


def _extreme(arguments: Any, key: Any, default: Any, greatest: bool) -> Any:
    if len(arguments) == 2 and key is None:
        a, b = arguments
        return b if (b > a if greatest else b < a) else a
    best, best_rank, empty = None, None, True
    for item in arguments[0] if len(arguments) == 1 else arguments:
        rank = item if key is None else key(item)
        if empty or (rank > best_rank if greatest else rank < best_rank):
            best, best_rank, empty = item, rank, False
    assert not empty or default is not None, "min() or max() of nothing"
    return default if empty else best


def min_(*arguments: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(arguments, key, default, False)


def max_(*arguments: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(arguments, key, default, True)


def sorted_(source: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = list(source)
    result.sort(key=key, reverse=reverse)
    return result


def divmod_(a: Any, b: Any, /) -> Any:
    return a // b, a % b


def pow_(base: Any, exponent: Any, /) -> Any:
    return base**exponent


def gcd(a: Any, b: Any, /) -> int:
    a, b = abs(index(a)), abs(index(b))
    while b:
        a, b = b, a % b
    return int(a)


def lcm(a: Any, b: Any, /) -> int:
    return int(abs(index(a) // gcd(a, b) * index(b))) if a and b else 0


def isqrt(number: Any, /) -> Any:
    root = int(math.sqrt(index(number)))
    return root - (root * root > number)


def dist(p: Any, q: Any, /) -> float:
    if len(p) == len(q) == 2:
        return math.hypot(float(p[0]) - float(q[0]), float(p[1]) - float(q[1]))
    return math.sqrt(sum((float(a) - float(b)) ** 2 for a, b in zip(p, q, strict=True)))


def isinf(number: Any, /) -> bool:
    return abs(float(number)) >= math.inf


def isfinite(number: Any, /) -> bool:
    return abs(float(number)) < math.inf


def isnan(number: Any, /) -> bool:
    return not abs(float(number)) <= math.inf


def radians(degrees: Any, /) -> float:
    return float(degrees) * (math.pi / 180)


def pairwise(source: Any, /) -> Iterator[Any]:
    sequence = indexable(source)
    for i in range(1, len(sequence)):
        yield sequence[i - 1], sequence[i]


def chain(first: Any, *others: Any) -> Iterator[Any]:
    yield from first
    if others:
        yield from chain(*others)


def product(first: Any, *others: Any, repeat: int = 1) -> Any:
    if repeat != 1:
        return product(first, *others, *_copies((first, *others), repeat - 1))
    pool, rest = tuple(first), tuple(product(*others)) if others else ((),)
    return ((item, *tail) for item in pool for tail in rest)


def _copies(parts: Any, times: int) -> Any:
    return parts if times == 1 else parts + _copies(parts, times - 1)


def combinations(source: Any, r: int) -> Any:
    if r != 2:
        refuse("combinations of other than two; work them out before the search")
    pool = tuple(source)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(i + 1, len(pool)))


def permutations(source: Any, r: int) -> Any:
    if r != 2:
        refuse("permutations of other than two; work them out before the search")
    pool = tuple(source)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(len(pool)) if i != j)


STAND_INS: dict[Any, Callable[..., Any]] = {
    all: all_,
    any: any_,
    divmod: divmod_,
    enumerate: enumerate_,
    filter: filter_,
    frozenset: set_,
    map: map_,
    max: max_,
    min: min_,
    next: next_,
    pow: pow_,
    range: range_,
    reversed: reversed_,
    set: set_,
    sorted: sorted_,
    sum: sum_,
    zip: zip_,
    **{
        getattr(math, each.__name__): each
        for each in (dist, gcd, isfinite, isinf, isnan, isqrt, lcm, prod, radians)
    },
    **{
        getattr(itertools, each.__name__): each
        for each in (chain, combinations, pairwise, permutations, product)
    },
}
