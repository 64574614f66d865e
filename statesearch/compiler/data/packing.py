"""Holds the memory of packed data, and notices when the data has changed since."""

import array
import ctypes
from collections.abc import Callable, Collection, Iterable
from enum import Enum, auto
from itertools import chain
from operator import is_
from typing import Any, TypeAlias

import numpy as np

Reader: TypeAlias = Callable[[Any], Collection[Any]]
FEW = 32  # values; more are packed a column at a time
_PADDING = bytes(16)  # memory is copied 16 bytes at a time, so a little past the end must be readable


class Copying(Enum):
    """Which arrays are copied. The others are read in place."""

    NOTHING = auto()
    RESIZABLE = auto()  # those whose memory could move
    MUTABLE = auto()  # all that could change


class Packer:
    """The memory that packed words point to lives as long as `kept`."""

    def __init__(self, copying: Copying = Copying.NOTHING, functions: dict[int, Any] | None = None) -> None:
        self.copying, self._functions = copying, functions
        self.kept: list[object] = []
        self.shared: dict[tuple[int, int], list[int]] = {}  # an object that comes twice is packed once
        self.watched: dict[Reader, list[Any]] = {}
        self.is_volatile = bool(functions)  # whether a change could go unnoticed

    def keep(self, words: Any) -> int:
        """The address of a copy of these words, which are a list, an array or bytes."""
        if isinstance(words, np.ndarray):
            copy = np.zeros(words.size + 2, np.int64)  # if it is big, NumPy asks for huge pages
            copy[: words.size] = words.ravel()
            self.kept.append(copy)
            return int(copy.ctypes.data)
        memory = array.array("q", [*words, 0, 0] if type(words) is list else words + _PADDING)
        self.kept.append(memory)
        return memory.buffer_info()[0]

    def watch(self, things: Iterable[Any], read: Reader) -> None:
        """These could change. `read` gives what one of them holds."""
        self.watched.setdefault(read, []).extend(things)

    def stand_in_for(self, value: object) -> object:
        """A function in the data is told from the others by the shape that binding has given it."""
        return self._functions.get(id(value), value) if self._functions else value


class Snapshot:
    """The very objects that some containers held. Comparing those is many times quicker than packing."""

    def __init__(self, watched: dict[Reader, list[Any]]) -> None:
        self._groups = [
            (read, things, _sizes(read, things), list(_parts(read, things)))
            for read, things in watched.items()
        ]

    def still_holds(self) -> bool:
        return all(
            _sizes(read, things) == sizes and all(map(is_, _parts(read, things), parts))
            for read, things, sizes, parts in self._groups
        )


def _sizes(read: Reader, things: list[Any]) -> list[int]:
    return list(map(len, map(read, things)))


def _parts(read: Reader, things: list[Any]) -> Iterable[Any]:
    return chain.from_iterable(things if read is itself else map(read, things))


def itself(container: Any) -> Any:
    return container


def distinct_objects(values: Collection[Any]) -> tuple[list[Any], Any]:
    """Each object once, and an array with the place among those of each of the values."""
    identities = np.fromiter(map(id, values), np.uint64, len(values))
    _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
    return list(map(list(values).__getitem__, firsts.tolist())), places


def words_at(address: int, count: int) -> "array.array[int]":
    return array.array("q", ctypes.string_at(address, 8 * count) if count else b"")
