"""The memory of a pool, which `prelude.pool` fills."""

import array
import contextlib
import mmap
import sys

from statesearch.compiler.ir.memory import address_of, mapped
from statesearch.compiler.prelude.pool import END, MASK, MOST_MASK, START, TABLE, TOP

# A slot has 32 bits for an offset in words. Windows charges for addresses that are only reserved.
_MOST_BYTES = 1 << (30 if sys.platform == "win32" else 35)
_LEAST_BYTES = 1 << 24
_FIRST_SLOTS = 512


class Pool:
    """Its parts never move, so it reserves all the addresses that it could need. Only touched pages cost."""

    def __init__(self, room: float = _MOST_BYTES) -> None:
        size = _MOST_BYTES
        while size > max(room, _LEAST_BYTES):
            size //= 2
        self._memory = _reserved(size)
        start, size = address_of(self._memory), len(self._memory) // 3 * 2
        self._words = words = array.array("q", bytes(64))
        words[START] = words[TOP] = start
        words[END] = words[TABLE] = start + size
        words[MASK], words[MOST_MASK] = _FIRST_SLOTS - 1, size // 16 - 1
        self.address = words.buffer_info()[0]

    @property
    def top(self) -> int:
        return self._words[TOP]

    @property
    def size(self) -> int:
        """The bytes in use."""
        return self._words[TOP] - self._words[START] + 8 * self._words[MASK]


def _reserved(size: int) -> mmap.mmap:
    """So many bytes for the parts and half as many for the table, or as many as the system grants."""
    while size > _LEAST_BYTES:
        with contextlib.suppress(MemoryError):
            return mapped(size + size // 2)
        size //= 2
    return mapped(size + size // 2)
