"""Sets and frozensets.

A set with no slots has its keys in the order of their hashes. That makes union a merge, and gives equal
sets equal memory in the pool. Sets in the data keep Python's order, and a set that is added to keeps
none: those have slots, as `tables` describes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from statesearch.compiler.prelude import sorting
from statesearch.compiler.prelude.stubs import (
    append,
    changing,
    hash_of,
    indexable,
    is_fixed,
    is_iterator,
    is_like,
    may_change,
    note_loop_over_set,
    require_alike,
    routine,
    unchecked,
    view,
)
from statesearch.compiler.prelude.tables import MOST_SCANNED, add_key, place_of, remove_key, scattered


@routine
@unchecked
def _has(keys: Any, slots: Any, key: Any) -> Any:
    if slots:
        return place_of(keys, slots, key) >= 0
    code, low, count = hash_of(key), 0, len(keys)
    if not count:
        return False
    while count > 1:
        half = count >> 1
        low += half * (hash_of(keys[low + half]) <= code)
        count -= half
    return bool(keys[low] == key)


@routine
@unchecked
def in_order(keys: Any) -> Any:
    """By their hashes, and each once."""
    for i in range(1, len(keys)):
        if hash_of(keys[i - 1]) >= hash_of(keys[i]):
            return _sorted(keys)
    return keys


@routine
@unchecked
def _sorted(keys: Any) -> Any:
    ranks = changing([(hash_of(keys[i]), i) for i in range(len(keys))])
    sorting.sort(ranks, sorting.first)
    result, count = changing(list(keys)), 0
    for i in range(len(ranks)):
        key = keys[ranks[i][1]]
        if i and ranks[i][0] == ranks[i - 1][0]:
            assert result[count - 1] == key, "two items of a set with the same hash"
        else:
            result[count], count = key, count + 1
    return result[:count]


@routine
def _distinct(items: Any) -> Any:
    """Repeats are dropped before sorting, since many items often make a small set."""
    keys: list[Any] = []
    slots: list[int] = []
    for item in items:
        if place_of(view(keys), view(slots), item) < 0:
            add_key(keys, slots, item)
    return in_order(view(keys))


@routine
@unchecked
def _filtered(keys: Any, other_keys: Any, other_slots: Any, wanted: bool) -> Any:
    result, count = changing(list(keys)), 0
    for key in keys:
        result[count] = key
        count += _has(other_keys, other_slots, key) == wanted
    return result[:count]


@routine
@unchecked
def _merged(these: Any, those: Any) -> Any:
    """Of two equal items, it keeps the one in `these`."""
    result: list[Any] = []
    i = 0
    for key in these:
        code = hash_of(key)
        while i < len(those) and hash_of(those[i]) <= code:
            if hash_of(those[i]) == code:
                assert those[i] == key, "two items of a set with the same hash"
            else:
                append(result, those[i])
            i += 1
        append(result, key)
    for key in those[i:]:
        append(result, key)
    return view(result)


@routine
def _any_is(keys: Any, other_keys: Any, other_slots: Any, present: bool) -> bool:
    for key in keys:  # noqa: SIM110
        if _has(other_keys, other_slots, key) == present:
            return True
    return False


@routine
@unchecked
def hash_members(keys: Any) -> Any:
    total = 0x5365745F_00000000
    for key in keys:
        total += scattered(scattered(hash_of(key) + 0x4D656D62_65720001))
    return total


def _members(source: Any) -> Any:
    """Of any iterable, in order, in memory that nothing changes."""
    if is_like(source, set):
        return in_order(tuple(source.keys_))
    items = tuple(source)
    if is_fixed(items) and len(items) <= MOST_SCANNED:
        for item in items:
            hash_of(item)
        return view(items) if len(items) < 2 else in_order(view(items))
    return _distinct(view(items))


def _as_set(source: Any) -> Any:
    """Python may stop reading an iterator early, or read it while the set changes."""
    if is_like(source, set):
        return source
    return frozenset_(indexable(source) if is_iterator(source) else source)


def _common(one: Any, other: Any) -> Any:
    """Which of two equal items Python keeps depends on much, so there must be no telling them apart."""
    require_alike(view(one.keys_), view(other.keys_))
    return one.filtered_(other, True) if len(one) <= len(other) else other.filtered_(one, True)


def _result(left: Any, right: Any, keys: Any) -> Any:
    """Of an operator. With the keys of a dict on either side, it is a plain set."""
    return left.like_(keys) if isinstance(right, (set, frozenset)) else Set(list(keys), [])


@dataclass(eq=False)
class Members:
    """What sets, frozensets and the keys of a dict share."""

    keys_: Any
    slots_: Any

    family_ = set

    def like_(self, keys: Any) -> Any:
        return Set(list(keys), [])

    def ordered_(self) -> Any:
        return in_order(view(self.keys_)) if self.slots_ else view(self.keys_)

    def filtered_(self, other: Any, wanted: bool) -> Any:
        return _filtered(self.ordered_(), view(other.keys_), view(other.slots_), wanted)

    def any_is_(self, other: Any, present: bool) -> bool:
        return _any_is(view(self.keys_), view(other.keys_), view(other.slots_), present)

    def __len__(self) -> int:
        return len(self.keys_)

    def __contains__(self, key: Any) -> Any:
        return _has(view(self.keys_), view(self.slots_), key)

    def __iter__(self) -> Any:
        note_loop_over_set()
        return _unchanged(self) if may_change(self.keys_) else self.keys_

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and not self.any_is_(other, False)

    def __le__(self, other: Any) -> bool:
        return len(self) <= len(other) and not self.any_is_(other, False)

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and not self.any_is_(other, False)

    def __ge__(self, other: Any) -> Any:
        return other <= self

    def __gt__(self, other: Any) -> Any:
        return other < self

    def __sub__(self, other: Any) -> Any:
        return _result(self, other, self.filtered_(other, False)) if is_like(other, set) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return _result(self, other, _common(self, other)) if is_like(other, set) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if not is_like(other, set):
            return NotImplemented
        return _result(self, other, _merged(self.ordered_(), other.ordered_()))

    def __xor__(self, other: Any) -> Any:
        if not is_like(other, set):
            return NotImplemented
        return _result(self, other, _merged(self.filtered_(other, False), other.filtered_(self, False)))

    def isdisjoint(self, other: Any, /) -> bool:
        if not is_like(other, set):
            return not any(key in self for key in other)
        return not (self.any_is_(other, True) if len(self) <= len(other) else other.any_is_(self, True))


def _unchanged(members: Members) -> Iterator[Any]:
    """Python's result is not defined if a set changes during a loop over it, even at the same size."""
    before = tuple(members.keys_)
    for key in in_order(before):
        yield key
        same = len(members) == len(before) and members.keys_[-1] == before[-1]
        assert same, "a set that changes during a loop over it"


class Methods(Members):
    def copy(self) -> Any:
        return self.like_(_members(self))

    def issubset(self, other: Any, /) -> Any:
        return self <= _as_set(other)

    def issuperset(self, other: Any, /) -> Any:
        return self >= other if is_like(other, set) else all(key in self for key in other)

    def union(self, *others: Any) -> Any:
        keys = _members(self)
        for other in others:
            keys = _merged(keys, _members(other))
        return self.like_(keys)

    def difference(self, *others: Any) -> Any:
        keys = _members(self)
        for other in others:
            keys = FrozenSet(keys, view(())).filtered_(_as_set(other), False)
        return self.like_(keys)

    def intersection(self, *others: Any) -> Any:
        keys = _members(self)
        for other in others:
            keys = _common(FrozenSet(keys, view(())), _as_set(other))
        return self.like_(keys)

    def symmetric_difference(self, other: Any, /) -> Any:
        return self ^ frozenset_(_as_set(other))


class FrozenSet(Methods):
    python_ = frozenset

    def like_(self, keys: Any) -> Any:
        return FrozenSet(keys, view(()))


class Set(Methods):
    python_ = set

    def add(self, key: Any, /) -> None:
        if key not in self:
            add_key(self.keys_, self.slots_, key)

    def discard(self, key: Any, /) -> None:
        if key in self:
            self.remove(key)

    def remove(self, key: Any, /) -> None:
        keys = view(self.keys_)
        if key not in self:
            raise KeyError("an item that is not in the set")
        remove_key(
            self.keys_,
            self.slots_,
            place_of(keys, view(self.slots_), key) if self.slots_ else keys.index(key),
        )

    def pop(self) -> Any:
        """Python takes the least of a few small numbers, and so does this."""
        note_loop_over_set()
        if not self.keys_:
            raise KeyError("pop() from an empty set")
        key = self.ordered_()[0] if len(self) <= MOST_SCANNED else self.keys_[-1]
        self.remove(key)
        return key

    def become_(self, keys: Any) -> None:
        self.keys_[:] = keys
        self.slots_.clear()

    def clear(self) -> None:
        self.become_(())

    def update(self, *others: Any) -> None:
        for other in others:
            for key in tuple(other.keys_) if is_like(other, set) else other:
                self.add(key)

    def difference_update(self, *others: Any) -> None:
        for other in others:
            for key in tuple(other.keys_) if is_like(other, set) else other:
                self.discard(key)

    def intersection_update(self, *others: Any) -> None:
        self.become_(self.intersection(*others).keys_)

    def symmetric_difference_update(self, other: Any, /) -> None:
        self.become_(self.symmetric_difference(other).keys_)

    def updated_(self, update: Any, other: Any) -> Any:
        """With anything but a set, such as the keys of a dict, Python makes a new set instead."""
        if not isinstance(other, (set, frozenset)):
            return NotImplemented
        update(other)
        return self

    def __ior__(self, other: Any) -> Any:
        return self.updated_(self.update, other)

    def __isub__(self, other: Any) -> Any:
        return self.updated_(self.difference_update, other)

    def __iand__(self, other: Any) -> Any:
        return self.updated_(self.intersection_update, other)

    def __ixor__(self, other: Any) -> Any:
        return self.updated_(self.symmetric_difference_update, other)


def set_(source: Any = (), /) -> Set:
    return Set(list(_members(source)), [])


def frozenset_(source: Any = (), /) -> Any:
    return source if isinstance(source, frozenset) else FrozenSet(_members(source), view(()))
