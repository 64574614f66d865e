"""A hash that is the same in Python and in compiled code, and from one process to the next.

`walk.fingerprints` is its compiled twin. Each part of a value gets a *code* of 64 bits. Equal parts get equal
codes, whatever their types. A whole number is its own code, and the low bytes of a sequence's codes are
mixed eight at a time, so that a row of small numbers takes only a few steps.
"""

import contextlib
import enum
import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from numbers import Number
from typing import Any

from statesearch.compiler.data.equality import EVERY_ATTRIBUTE

BITS = 62
MIXER = 0x2545F4914F6CDD1D
# Each kind of value starts from its own digits of pi.
NOTHING, TEXT, MEMBER, SEQUENCE, SET, WHOLE = (
    0x243F6A8885A308D3,
    0x13198A2E03707344,
    0x082EFA98EC4E6C89,
    0x452821E638D01377,
    0x3F84D5B5B5470917,
    0x2FFD72DBD01ADFB7,
)
_WORD = (1 << 64) - 1


class _Unreadable(Exception):
    """A class has an `__eq__` from which we cannot tell what it compares."""


def fingerprint(value: Any) -> int:
    """A number below 2**62. If a value cannot be read, its `hash` stands for it."""
    try:
        code = _code(value)
    except _Unreadable:
        code = hash(value)
    return _mix(_mix(WHOLE, code), WHOLE) >> 64 - BITS


def is_readable(value: Any) -> bool:
    """Whether its fingerprint is as good as unique, and will be the same in another process."""
    try:
        _code(value)
    except _Unreadable:
        return False
    return True


def _mix(total: int, word: int) -> int:
    """Both halves of the product count, so that every bit of a word reaches every bit of the result."""
    product = ((total ^ word) & _WORD) * MIXER
    return (product ^ product >> 64) & _WORD


def _code(value: Any) -> int:
    kind: Any = type(value)
    if kind is tuple:
        return _of_sequence(value)
    if value is None:
        return NOTHING
    if isinstance(value, Number):
        return _of_number(value)
    if kind.__eq__ is str.__eq__:
        content = str.encode(value, "utf-8", "surrogatepass")
        return _of_bytes(TEXT + len(content), content or b"\0")
    if kind.__eq__ in (tuple.__eq__, list.__eq__, bytes.__eq__, bytearray.__eq__):
        return _of_sequence(value)
    if kind.__eq__ in (frozenset.__eq__, set.__eq__):
        return _of_set(value)
    if isinstance(value, enum.Enum):
        return _mix(
            MEMBER + mark_of(kind), value.value if isinstance(value, enum.Flag) else _places(kind)[value.name]
        )
    if kind is dict:
        return _of_set(value.items())
    return _of_sequence([getattr(value, name) for name in _compared_fields(value)]) ^ mark_of(kind)


@lru_cache(maxsize=64)
def mark_of(kind: Any) -> int:
    """Tells classes apart. One that inherits its `__eq__` may equal its base, and so has that one's mark."""
    owner = (
        kind if issubclass(kind, enum.Enum) else next(each for each in kind.__mro__ if "__eq__" in vars(each))
    )
    return 0 if owner is tuple else zlib.crc32(owner.__qualname__.encode()) << 24


def _compared_fields(value: Any) -> tuple[str, ...]:
    """Equal values get the same answer, whatever else has been set on one of them."""
    names = _compared_in(type(value))  # type: ignore[arg-type]
    if names == (EVERY_ATTRIBUTE,):
        from statesearch.compiler.data.fields import attribute_names

        names = attribute_names(value)
    if names is None:
        raise _Unreadable
    return names


@lru_cache(maxsize=64)
def _compared_in(kind: Any) -> tuple[str, ...] | None:
    # This loads NumPy, which a program that only imports us should not wait for.
    from statesearch.compiler.data.fields import compared_names

    return compared_names(kind)


def _of_number(number: Any) -> int:
    if number.imag:
        return _mix(_mix(SEQUENCE, _of_number(number.real)), _of_number(number.imag))
    number = number.real
    with contextlib.suppress(OverflowError, ValueError):  # it is infinite, or too big for a float
        if number == int(number) and -(2**63) <= int(number) < 2**63:
            return int(number)
    with contextlib.suppress(OverflowError):
        if number == float(number):
            return int(struct.unpack("q", struct.pack("d", number))[0])
    return hash(number)


def _of_sequence(items: Sequence[Any]) -> int:
    high = 0
    try:
        low = struct.pack(f"{len(items)}b", *items) if not items or type(items[0]) is int else None
    except struct.error:
        low = None
    if low is None:
        codes = [item if type(item) is int and abs(item) < 2**63 else _code(item) for item in items]
        low = bytes(code & 255 for code in codes)
        for code in codes:
            high = _mix(high, (code + 128 & _WORD) >> 8)
    return _of_bytes(SEQUENCE + len(items), low) ^ high


def _of_bytes(total: int, content: bytes) -> int:
    for (word,) in struct.iter_unpack("<Q", content + bytes(-len(content) % 8)):
        product = (total ^ word) * MIXER  # `_mix`, written out for speed
        total = (product ^ product >> 64) & _WORD
    return total


def _of_set(members: Iterable[Any]) -> int:
    return SET + sum(_mix(_mix(SET, _code(member)), SET) for member in members)


@lru_cache(maxsize=64)
def _places(kind: Any) -> dict[str, int]:
    return {member.name: place for place, member in enumerate(kind)}
