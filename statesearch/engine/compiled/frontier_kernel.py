"""The compiled frontier: buckets for small whole keys, and a binary heap for the rest.

A key always goes to the same one of the two, so taking the lesser of their tops keeps the order.

A node that improves may have two entries, as in Python. The heap mostly avoids that: a small table
remembers where it last put each node, by the low bits of its number, and moves that entry up.
"""

import math
from typing import Any

import numpy as np

from statesearch.engine.compiled.blocks import BUCKET_KEYS, BUCKET_TIES, PLACES
from statesearch.engine.compiled.machine import halves, inlined, precedes, trailing_zeros, view, words

# The key and tie are floats, in bits that sort as they do. `rank` is the entry's age, then its node.
_item = view([("key", np.int64), ("tie", np.int64), ("rank", np.int64)])
IN_HEAP = -1
_SIGN = -(2**63)


@inlined
def _sortable(number: float) -> Any:
    bits = np.float64(number + 0.0).view(np.int64)
    return bits ^ (bits >> 63 | _SIGN)


@inlined
def _number(bits: int) -> Any:
    return np.int64(bits ^ (~bits >> 63 | _SIGN)).view(np.float64)


@inlined
def _before(key: int, tie: int, rank: int, other: Any) -> Any:
    return precedes(key, tie, rank, other.key, other.tie, other.rank)


@inlined
def _put(s: Any, at: int, key: int, tie: int, rank: int) -> None:
    target = _item(s.heap + 24 * at)
    target.key, target.tie, target.rank = key, tie, rank
    halves(s.places)[rank & (PLACES - 1)] = at


@inlined
def _rise(s: Any, at: int, key: int, tie: int, rank: int) -> None:
    while at > 0:
        parent = _item(s.heap + 24 * ((at - 1) >> 1))
        if not _before(key, tie, rank, parent):
            break
        _put(s, at, parent.key, parent.tie, parent.rank)
        at = (at - 1) >> 1
    _put(s, at, key, tie, rank)


@inlined
def push(s: Any, key: float, tie: float, node: int) -> None:
    if (
        s.bucketed
        and 0 <= key < BUCKET_KEYS
        and 0 <= tie < BUCKET_TIES
        and int(key) == key
        and int(tie) == tie
    ):
        # A bucket is a ring of (node, next) links. It points at the last one, whose next is the first.
        bucket, links, link = int(key) * BUCKET_TIES + int(tie), halves(s.links), s.free_link
        if link >= 0:
            s.free_link = links[2 * link + 1]
        else:
            link = s.links_used
            s.links_used += 1
        links[2 * link] = node
        word, bit = bucket >> 6, 1 << (bucket & 63)
        if words(s.occupied)[word] & bit:
            last = halves(s.buckets)[bucket]
            links[2 * link + 1] = links[2 * last + 1]
            links[2 * last + 1] = link
            if not s.newest:
                halves(s.buckets)[bucket] = link
        else:
            words(s.occupied)[word] |= bit
            s.first_word = word if word < s.first_word else s.first_word
            s.last_word = word if word > s.last_word else s.last_word
            links[2 * link + 1] = halves(s.buckets)[bucket] = link
    else:
        s.stamp += 1
        rank = ((-s.stamp if s.newest else s.stamp) << 32) + node
        at = np.int64(halves(s.places)[node & (PLACES - 1)])
        if not (at < s.heap_size and _item(s.heap + 24 * at).rank & 0xFFFFFFFF == node):
            at = s.heap_size
            s.heap_size += 1
        elif not _before(_sortable(key), _sortable(tie), rank, _item(s.heap + 24 * at)):
            return
        _rise(s, at, _sortable(key), _sortable(tie), rank)


@inlined
def peek(s: Any) -> tuple[float, float, int, int]:
    """The first entry's key, tie and node, and where it is. The node is -1 if there is none."""
    key, tie, node, where = math.inf, 0.0, -1, IN_HEAP
    while s.first_word <= s.last_word:
        bits = words(s.occupied)[s.first_word]
        if bits:
            where = s.first_word * 64 + trailing_zeros(bits)
            key, tie = float(where // BUCKET_TIES), float(where % BUCKET_TIES)
            links = halves(s.links)
            node = links[2 * links[2 * halves(s.buckets)[where] + 1]]
            break
        s.first_word += 1
    if s.heap_size:
        top = _item(s.heap)
        if node < 0 or not _before(_sortable(key), _sortable(tie), 0, top):
            return _number(top.key), _number(top.tie), top.rank & 0xFFFFFFFF, IN_HEAP
    return key, tie, node, where


@inlined
def pop(s: Any, where: int) -> None:
    if where != IN_HEAP:
        links, last = halves(s.links), halves(s.buckets)[where]
        link = links[2 * last + 1]
        if link == last:
            words(s.occupied)[where >> 6] &= ~(1 << (where & 63))
        links[2 * last + 1] = links[2 * link + 1]
        links[2 * link + 1] = s.free_link
        s.free_link = link
        return
    # Move the hole down to a leaf and let the last entry rise from there: one comparison a level.
    # Each level waits for the one before, so `left` counts in bytes, which spares a multiplication.
    s.heap_size -= 1
    heap, size, at, left = s.heap, s.heap_size, 0, 24
    while left < 24 * size:
        right = _item(heap + 24 + left)
        step = _before(right.key, right.tie, right.rank, _item(heap + left))
        better = _item(heap + left + (-step & 24))
        _put(s, at, better.key, better.tie, better.rank)
        at, left = 2 * at + 1 + step, 2 * left + 24 + (-step & 48)
    end = _item(heap + 24 * size)
    _rise(s, at, end.key, end.tie, end.rank)
