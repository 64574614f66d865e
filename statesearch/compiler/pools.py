"""The memory of a pool, which `prelude.pool` fills."""

import array
import contextlib
import ctypes
import mmap
import sys
import weakref
from collections import deque

from statesearch.compiler.ir.memory import address_of, mapped
from statesearch.compiler.prelude.pool import END, MASK, MOST_MASK, START, TABLE, TOP

# A slot has 32 bits for an offset in words. Windows charges for addresses that are only reserved.
_MOST_BYTES = 1 << (30 if sys.platform == "win32" else 35)
_LEAST_BYTES = 1 << 24
_SHARED_BYTES = 1 << 42  # of addresses, so that thousands of paused searches do not use them all up
_MOST_REUSED_BYTES = 1 << 20  # a pool that touched more gives its memory back to the system
_FIRST_SLOTS = 512

_living: "weakref.WeakSet[Pool]" = weakref.WeakSet()
# What small pools have left behind, each with the size that was asked for. Reserving is slow in emulators.
_spare: deque[tuple[int, mmap.mmap]] = deque(maxlen=2)


class Pool:
    """Its parts never move, so it reserves all the addresses that it could need. Only touched pages cost."""

    def __init__(self, room: float = _MOST_BYTES) -> None:
        _living.add(self)
        size, room = _MOST_BYTES, min(room, _SHARED_BYTES / len(_living))
        while size > max(room, _LEAST_BYTES):
            size //= 2
        self._memory, asked = _reused(size) or _reserved(size), size
        start, size = address_of(self._memory), len(self._memory) // 3 * 2
        self._words = words = array.array("q", bytes(64))
        words[START] = words[TOP] = start
        words[END] = words[TABLE] = start + size
        words[MASK], words[MOST_MASK] = _FIRST_SLOTS - 1, size // 16 - 1
        self.address = words.buffer_info()[0]
        weakref.finalize(self, _keep_if_small, asked, self._memory, words).atexit = False

    @property
    def top(self) -> int:
        return self._words[TOP]

    @property
    def size(self) -> int:
        """The bytes in use."""
        return _bytes_in_use(self._words)


def _bytes_in_use(words: "array.array[int]") -> int:
    return words[TOP] - words[START] + 8 * words[MASK]


def _keep_if_small(size: int, memory: mmap.mmap, words: "array.array[int]") -> None:
    if _bytes_in_use(words) <= _MOST_REUSED_BYTES:
        ctypes.memset(words[TABLE], 0, 8 * (words[MASK] + 1))
        _spare.append((size, memory))


def _reused(size: int) -> mmap.mmap | None:
    try:
        asked, memory = _spare.pop()
    except IndexError:
        return None
    return memory if asked == size else None


def _reserved(size: int) -> mmap.mmap:
    """So many bytes for the parts and half as many for the table, or as many as the system grants."""
    while size > _LEAST_BYTES:
        with contextlib.suppress(MemoryError):
            return mapped(size + size // 2, is_sparse=True)
        size //= 2
    return mapped(size + size // 2, is_sparse=True)
