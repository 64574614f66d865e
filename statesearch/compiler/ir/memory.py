"""Memory for machine code to work in."""

import ctypes
import mmap
import sys

_PRIVATE: dict[str, int] = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE}
# Without this flag Linux counts untouched pages too, and refuses to fork a process that has many.
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000)  # Python names it from 3.13
_SPARSE = {"flags": mmap.MAP_PRIVATE | _NO_RESERVE} if sys.platform == "linux" else _PRIVATE


def mapped(size: int, is_sparse: bool = False) -> mmap.mmap:
    """Zeroed bytes, of which a forked process gets its own copy. Untouched pages cost nothing."""
    try:
        return mmap.mmap(-1, size, **(_SPARSE if is_sparse else _PRIVATE))
    except OSError:
        raise MemoryError from None


def address_of(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))
