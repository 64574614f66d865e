"""The hash table that sets and dicts share.

Keys lie in a list. `slots[1:]` is a table with linear probing, whose entries have a key's place plus one,
under some bits of its hash. `slots[0]` counts the entries in use. While that is zero the table is empty,
and is filled at the first look-up. Up to `MOST_SCANNED` keys are simply scanned.
"""

from typing import Any

from statesearch.compiler.prelude.stubs import (
    append,
    changing,
    hash_of,
    publish,
    published,
    resize,
    routine,
    unchecked,
    view,
)

MOST_SCANNED = 8
_EMPTY, _REMOVED = 0, -1
_TAG = 0x7FFFFFFF << 32
MIXER = 0x2545F4914F6CDD1D


def slots_for(keys: int) -> int:
    """The length of `slots`. Python calls this too."""
    return 1 if keys <= MOST_SCANNED else 1 + (2 << keys.bit_length())


@unchecked
def scattered(code: int) -> int:
    """Each bit of the result depends on all of the hash's."""
    code = (code ^ (code >> 32 & 0xFFFFFFFF)) * MIXER
    return code ^ (code >> 32 & 0xFFFFFFFF)


@routine
@unchecked
def place_of(keys: Any, slots: Any, key: Any) -> Any:
    """Among the keys, or -1."""
    code = hash_of(key)
    if len(keys) <= MOST_SCANNED:
        for place in range(len(keys)):
            if keys[place] == key:
                return place
        return -1
    file_all(keys, slots)
    slot = code = scattered(code)
    while True:
        slot &= len(slots) - 2
        entry = slots[slot + 1]
        place = (entry ^ code & _TAG) - 1
        if entry == _EMPTY:
            return -1
        if place >> 32 == 0 and keys[place] == key:
            return place
        slot += 1


def file_all(keys: Any, slots: Any) -> None:
    if not published(slots):
        _file_from(keys, slots, 0, len(keys))


@routine
@unchecked
def _file_from(keys: Any, slots: Any, first: int, used: int) -> None:
    """Threads that share a table in the data may all do this at once, and then write the same entries."""
    for place in range(first, len(keys)):
        slot, entry = _entry_of(keys, slots, place)
        slots[slot] = entry
    publish(slots, used)


@unchecked
def _entry_of(keys: Any, slots: Any, place: int) -> Any:
    """Where a key's entry is or is to go, and that entry."""
    code = scattered(hash_of(keys[place]))
    slot, entry = code & (len(slots) - 2), code & _TAG | place + 1
    while slots[slot + 1] != _EMPTY and slots[slot + 1] != entry:
        slot = (slot + 1) & (len(slots) - 2)
    return slot + 1, entry


@unchecked
def add_key(keys: Any, slots: Any, key: Any) -> None:
    """One that is not there yet."""
    append(keys, key)
    if not slots or (len(keys) > MOST_SCANNED and 2 * max(slots[0], len(keys)) >= len(slots)):
        clear_slots(slots, len(keys))
    elif slots[0]:
        _file_from(view(keys), changing(slots), len(keys) - 1, slots[0] + 1)


def clear_slots(slots: Any, keys: int) -> None:
    if not slots:
        append(slots, 0)
    resize(slots, _roomy_slots_for(keys))
    _zero(changing(slots))


@routine
def _roomy_slots_for(keys: int) -> int:
    return slots_for(keys if keys <= MOST_SCANNED else 2 * keys)


@routine
@unchecked
def _zero(slots: Any) -> None:
    for slot in range(len(slots)):
        slots[slot] = _EMPTY


@unchecked
def remove_key(keys: Any, slots: Any, place: int) -> None:
    """The last key takes its place."""
    last = len(keys) - 1
    if last <= MOST_SCANNED or not slots or not slots[0]:
        clear_slots(slots, last)
    else:
        _move_entry(view(keys), changing(slots), last, place)
    keys[place] = keys[last]
    resize(keys, last)


@routine
@unchecked
def _move_entry(keys: Any, slots: Any, last: int, place: int) -> None:
    (moved, entry), (removed, _) = _entry_of(keys, slots, last), _entry_of(keys, slots, place)
    slots[moved] = entry & _TAG | place + 1
    slots[removed] = _REMOVED
