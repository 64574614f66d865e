"""Memory for machine code to work in."""

import ctypes
import mmap
import sys

_PRIVATE: dict[str, int] = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE}


def mapped(size: int) -> mmap.mmap:
    """Zeroed bytes, of which a forked process gets its own copy. Untouched pages cost nothing."""
    try:
        return mmap.mmap(-1, size, **_PRIVATE)
    except OSError:
        raise MemoryError from None


def address_of(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))
