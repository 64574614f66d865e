"""The compiled frontier: buckets for small whole keys, and a binary heap for the rest.

A key always goes to the same one of the two, so taking the lesser of their tops keeps the order.
"""

import math
from typing import Any

import numpy as np

from statesearch.engine.compiled.blocks import BUCKET_KEYS, BUCKET_TIES
from statesearch.engine.compiled.machine import halves, inlined, trailing_zeros, view, words

# `rank` is the entry's age in its upper half and the node in its lower.
_item = view([("key", np.float64), ("tie", np.float64), ("rank", np.int64)])
IN_HEAP = -1


@inlined
def _before(key: float, tie: float, rank: int, other: Any) -> Any:
    return (key < other.key) | (
        (key == other.key) & ((tie < other.tie) | ((tie == other.tie) & (rank < other.rank)))
    )


@inlined
def _put(target: Any, key: float, tie: float, rank: int) -> None:
    target.key, target.tie, target.rank = key, tie, rank


@inlined
def _rise(heap: int, at: int, key: float, tie: float, rank: int) -> None:
    while at > 0:
        parent = _item(heap + 24 * ((at - 1) >> 1))
        if not _before(key, tie, rank, parent):
            break
        _put(_item(heap + 24 * at), parent.key, parent.tie, parent.rank)
        at = (at - 1) >> 1
    _put(_item(heap + 24 * at), key, tie, rank)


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
        _rise(s.heap, s.heap_size, key, tie, ((-s.stamp if s.newest else s.stamp) << 32) + node)
        s.heap_size += 1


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
        if node < 0 or top.key < key or (top.key == key and top.tie < tie):
            return top.key, top.tie, top.rank & 0xFFFFFFFF, IN_HEAP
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
    s.heap_size -= 1
    heap, size, at = s.heap, s.heap_size, 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        right = _item(heap + 24 * (child + 1))
        child += _before(right.key, right.tie, right.rank, _item(heap + 24 * child)) & (child + 1 < size)
        better = _item(heap + 24 * child)
        _put(_item(heap + 24 * at), better.key, better.tie, better.rank)
        at = child
    end = _item(heap + 24 * size)
    _rise(heap, at, end.key, end.tie, end.rank)
