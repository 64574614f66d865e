"""The methods of strings."""

from operator import index
from typing import Any

from statesearch.compiler.data.characters import (
    ALPHA,
    CODE_MASK,
    DECIMAL,
    DIGIT,
    LOWER,
    LOWER_SHIFT,
    NO_SIMPLE_CASE,
    NUMERIC,
    SPACE,
    TITLE,
    UPPER,
    UPPER_SHIFT,
)
from statesearch.compiler.prelude import text
from statesearch.compiler.prelude.stubs import character_table, peek, position, routine, view
from statesearch.compiler.prelude.text import as_text, size_of, start_of

_LEFT, _RIGHT = 1, 2


@routine
def _entry(letter: Any) -> Any:
    entry = peek(character_table(), text.code_of(letter))
    assert entry, "a question about a character that is in neither the code nor the data"
    return entry


@routine
def _all_are(string: Any, classes: int) -> bool:
    if len(string) == 1:
        return bool(_entry(string) & classes)
    return bool(string) and all(_entry(letter) & classes for letter in string)


@routine
def _cases(string: Any) -> Any:
    """Those that its letters have."""
    if len(string) == 1:
        return _entry(string) & (LOWER | UPPER | TITLE)
    found = 0
    for letter in string:
        found |= _entry(letter)
    return found & (LOWER | UPPER | TITLE)


@routine
def _recased_letter(letter: Any, lowers: bool, raises: bool) -> Any:
    entry = _entry(letter)
    if lowers and raises:
        if not entry & (LOWER | UPPER):
            return letter
        lowers = bool(entry & UPPER)
    code = entry >> (LOWER_SHIFT if lowers else UPPER_SHIFT) & CODE_MASK
    assert code != NO_SIMPLE_CASE, "a letter whose other case is not one letter"
    return text.from_code(code)


@routine
def _recased(string: Any, lowers: bool, raises: bool) -> Any:
    if len(string) == 1:
        return _recased_letter(string, lowers, raises)
    return text.joined("", tuple(_recased_letter(letter, lowers, raises) for letter in string))


@routine
def _find(string: Any, part: Any, first: int, last: int, step: int) -> Any:
    length = len(string)
    first = max(first + length, 0) if first < 0 else first
    last = max(last + length, 0) if last < 0 else min(last, length)
    if first > last:
        return -1
    start = start_of(string)
    found = text.search(
        start + text.offset_of(string, first), start + text.offset_of(string, last), part, step
    )
    if not found:
        return -1
    return found - start if size_of(string) == length else text.count_characters(start, found - start)


@routine
def _contains(string: Any, part: Any) -> bool:
    start = start_of(string)
    return bool(text.search(start, start + size_of(string), part, 1))


@routine
def _count(string: Any, part: Any) -> Any:
    if not part:
        return len(string) + 1
    start, count = start_of(string), 0
    end = start + size_of(string)
    while found := text.search(start, end, part, 1):
        start, count = found + size_of(part), count + 1
    return count


@routine
def _between(start: int, end: int) -> Any:
    return text.copied(start, end - start, text.count_characters(start, end - start))


@routine
def _split(string: Any, separator: Any, most: int) -> Any:
    assert separator, "an empty separator"
    parts: list[Any] = []
    start = start_of(string)
    end = start + size_of(string)
    while len(parts) != most and (found := text.search(start, end, separator, 1)):
        parts.append(_between(start, found))
        start = found + size_of(separator)
    parts.append(_between(start, end))
    return view(parts)


@routine
def _words(string: Any, most: int) -> Any:
    parts: list[Any] = []
    first = -1
    for place, letter in enumerate(string):
        if first < 0 and not letter.isspace():
            first = place
            if len(parts) == most:
                break
        elif first >= 0 and letter.isspace():
            parts.append(string[first:place])
            first = -1
    if first >= 0:
        parts.append(string[first:])
    return view(parts)


@routine
def _stripped(string: Any, unwanted: Any, sides: int) -> Any:
    first, last = 0, len(string)
    while sides & _LEFT and first < last and _is_among(string[first], unwanted):
        first += 1
    while sides & _RIGHT and first < last and _is_among(string[last - 1], unwanted):
        last -= 1
    return string[first:last]


def _is_among(letter: Any, unwanted: Any) -> Any:
    return letter.isspace() if unwanted is None else letter in unwanted


@routine
def _has_end(string: Any, part: Any, at_start: bool) -> bool:
    rest = size_of(string) - size_of(part)
    return rest >= 0 and text.matches(
        start_of(string) + (0 if at_start else rest), start_of(part), size_of(part)
    )


def _has_any_end(string: Any, parts: Any, at_start: bool) -> bool:
    if isinstance(parts, tuple):
        return any(_has_end(string, as_text(part), at_start) for part in parts)
    return _has_end(string, as_text(parts), at_start)


def _padding(string: Any, width: Any, fill: Any) -> Any:
    assert len(as_text(fill)) == 1, "a filler that is not one character"
    return fill * (width - len(string))


def _found(place: int) -> int:
    if place < 0:
        raise ValueError("index() of a missing string")
    return place


class Text:
    def __len__(self: Any) -> Any:
        return text.length_of(self)

    def __getitem__(self: Any, place: Any) -> Any:
        return text.character(self, position(place, len(self)))

    def __iter__(self: Any) -> Any:
        return text.letters(self)

    def __contains__(self: Any, part: Any) -> bool:
        return _contains(self, as_text(part))

    def __add__(self: Any, other: Any) -> Any:
        return text.concatenated(self, other) if isinstance(other, str) else NotImplemented

    def __mul__(self: Any, times: Any) -> Any:
        return text.joined("", view((self,) * times))

    __rmul__ = __mul__

    def __lt__(self: Any, other: Any) -> Any:
        return text.compare(self, other) < 0

    def __le__(self: Any, other: Any) -> Any:
        return text.compare(self, other) <= 0

    def __gt__(self: Any, other: Any) -> Any:
        return text.compare(self, other) > 0

    def __ge__(self: Any, other: Any) -> Any:
        return text.compare(self, other) >= 0

    def join(self: Any, parts: Any, /) -> Any:
        return text.joined(self, view(parts if isinstance(parts, list) else tuple(parts)))

    def find(self: Any, part: Any, start: Any = 0, end: Any = None, /) -> Any:
        return _find(self, as_text(part), index(start), len(self) if end is None else index(end), 1)

    def rfind(self: Any, part: Any, start: Any = 0, end: Any = None, /) -> Any:
        return _find(self, as_text(part), index(start), len(self) if end is None else index(end), -1)

    def index(self: Any, *arguments: Any) -> Any:
        return _found(self.find(*arguments))

    def rindex(self: Any, *arguments: Any) -> Any:
        return _found(self.rfind(*arguments))

    def count(self: Any, part: Any, start: Any = None, end: Any = None, /) -> Any:
        if start is None and end is None:
            return _count(self, as_text(part))
        assert part, "counting an empty string in a slice"
        return _count(self[start:end], as_text(part))

    def startswith(self: Any, prefix: Any, start: Any = None, /) -> bool:
        if start is None:
            return _has_any_end(self, prefix, True)
        return start <= len(self) and _has_any_end(self[start:], prefix, True)

    def endswith(self: Any, suffix: Any, /) -> bool:
        return _has_any_end(self, suffix, False)

    def removeprefix(self: Any, prefix: Any, /) -> Any:
        return self[len(prefix) :] if self.startswith(as_text(prefix)) else self

    def removesuffix(self: Any, suffix: Any, /) -> Any:
        return self[: len(self) - len(suffix)] if self.endswith(as_text(suffix)) else self

    def replace(self: Any, old: Any, new: Any, count: Any = -1, /) -> Any:
        return text.joined(as_text(new), _split(self, as_text(old), index(count)))

    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        return list(
            _words(self, index(maxsplit)) if sep is None else _split(self, as_text(sep), index(maxsplit))
        )

    def partition(self: Any, separator: Any, /) -> Any:
        parts = _split(self, as_text(separator), 1)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else (self, "", "")

    def strip(self: Any, chars: Any = None, /) -> Any:
        return _stripped(self, chars, _LEFT | _RIGHT)

    def lstrip(self: Any, chars: Any = None, /) -> Any:
        return _stripped(self, chars, _LEFT)

    def rstrip(self: Any, chars: Any = None, /) -> Any:
        return _stripped(self, chars, _RIGHT)

    def ljust(self: Any, width: Any, fill: Any = " ", /) -> Any:
        return self + _padding(self, width, fill)

    def rjust(self: Any, width: Any, fill: Any = " ", /) -> Any:
        return _padding(self, width, fill) + self

    def zfill(self: Any, width: Any, /) -> Any:
        sign = int(self[:1] in ("+", "-"))
        return self[:sign] + _padding(self, width, "0") + self[sign:]

    def lower(self: Any) -> Any:
        return _recased(self, True, False)

    def upper(self: Any) -> Any:
        return _recased(self, False, True)

    def swapcase(self: Any) -> Any:
        return _recased(self, True, True)

    def islower(self: Any) -> Any:
        return _cases(self) == LOWER

    def isupper(self: Any) -> Any:
        return _cases(self) == UPPER

    def isalpha(self: Any) -> bool:
        return _all_are(self, ALPHA)

    def isalnum(self: Any) -> bool:
        return _all_are(self, ALPHA | DIGIT | DECIMAL | NUMERIC)

    def isdigit(self: Any) -> bool:
        return _all_are(self, DIGIT)

    def isdecimal(self: Any) -> bool:
        return _all_are(self, DECIMAL)

    def isnumeric(self: Any) -> bool:
        return _all_are(self, NUMERIC)

    def isspace(self: Any) -> bool:
        return _all_are(self, SPACE)
