"""Arrays that our own hooks may write to, in Python or compiled, and from several threads at once.

Such an array is a view that only reads, so that it is never copied. `replace` writes to the memory behind
it. `walk.shared_arrays` compiles these functions.
"""

import contextlib
import ctypes
import mmap
import struct
import sys
from typing import Any

from statesearch.compiler.ir.memory import address_of, mapped


def shared_array(typecode: Any, count: int) -> Any:
    """Of unsigned numbers, which start as zero."""
    memory = mapped(count * struct.calcsize(typecode))
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # the system may have no huge pages
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(memory).cast(typecode).toreadonly()


def clear(array: Any) -> None:
    """Only Python may call this."""
    ctypes.memset(address_of(array.obj), 0, array.nbytes)


def read(array: Any, index: int) -> int:
    """Compiled code takes a plain read for one of data that never changes."""
    return array[index]  # type: ignore[no-any-return]


def replace(array: Any, index: int, old: int, new: int) -> bool:
    """Change an item, unless another thread has done so since it was read. Returns whether it did."""
    if array[index] != old:
        return False
    struct.pack_into(array.format, array.obj, index * array.itemsize, new)
    return True


def fetch(array: Any, index: int) -> None:
    """In compiled code, start reading an item that will soon be needed. Any array will do."""
