"""Several arrays and a few facts about them as one run of bytes, for the cache."""

import json
from collections.abc import Sequence
from typing import Any

_WORD = 8


def bundled(facts: object, arrays: Sequence[Any]) -> list[bytes | memoryview]:
    """The pieces to write: the size of a header in JSON, the header, and each array on a word's boundary."""
    header = json.dumps([facts, [(array.format, array.nbytes) for array in arrays]]).encode()
    pieces: list[bytes | memoryview] = [len(header).to_bytes(_WORD, "little")]
    for piece in header, *(array.cast("B") for array in arrays):
        pieces += [piece, bytes(-len(piece) % _WORD)]
    return pieces


def unbundled(content: memoryview) -> tuple[Any, list[memoryview]]:
    """The arrays are views of the content."""
    size = int.from_bytes(content[:_WORD], "little")
    facts, shapes = json.loads(bytes(content[_WORD : _WORD + size]))
    arrays, start = [], _WORD
    for typecode, next_size in shapes:
        start, size = start + size + -size % _WORD, next_size
        arrays.append(content[start : start + size].cast(typecode))
    return facts, arrays
