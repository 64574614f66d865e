"""Reads a column of numbers in any of the usual spellings, without guessing silently."""

import re
from collections.abc import Sequence
from enum import StrEnum

from statesearch.errors import InputError
from statesearch.reading.files import Text

_SPACES = str.maketrans({" ": None, "\u202f": None, "'": None, "\u2019": None, "\u2212": "-"})
_GROUPS = r"[1-9]\d{{0,2}}(?:{0}\d\d\d)+"
_NUMBER = r"[+-]?(?:(?:" + _GROUPS + r"|\d+)(?:{1}\d*)?|{1}\d+)(?:[eE][+-]?\d+)?"
_GAP = "[ \u202f'\u2019]"
_WHOLE = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")
_WITH_POINT = re.compile(_NUMBER.format(f"(?:,|{_GAP})", r"\."), re.ASCII)
_WITH_COMMA = re.compile(_NUMBER.format(rf"(?:\.|{_GAP})", ","), re.ASCII)


class Decimals(StrEnum):
    POINT = "point"
    COMMA = "comma"


def is_number(cell: str) -> bool:
    cell = cell.replace("\u2212", "-")
    return bool(_WITH_POINT.fullmatch(cell) or _WITH_COMMA.fullmatch(cell))


def two_numbers(text: str) -> tuple[float, float] | None:
    """A place as it is typed, such as `1.5,-2` or `(1.5, -2)`; or None if it is no such thing."""
    number = r"([-+]?(?:[0-9]{1,20}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?)"
    found = re.fullmatch(rf"[\s(\[]*{number}(?:\s*[,;]\s*|\s+){number}[\s)\]]*", text.replace("\u2212", "-"))
    return (float(found[1]), float(found[2])) if found else None


def whole_number(word: str, what: str) -> int:
    if not _WHOLE.fullmatch(word.strip()):
        raise InputError(f"{what} should be a whole number, not {word[:30]!r}")
    return int(word.partition(".")[0])


def read_numbers(
    text: Text, cells: Sequence[str], lines: Sequence[int], separator: str, decimals: Decimals | None = None
) -> list[float]:
    """Integers if all are whole as written, else floats.

    `1,234` and `1.234` can each be read two ways. Another cell, such as `1,5`, settles which. Failing
    that, a file separated by commas has decimal points; in any other it is an error.
    """
    if all(cell.isascii() and cell.isdecimal() and len(cell) < 19 for cell in cells):
        return list(map(int, cells))
    evidence: dict[Decimals, tuple[str, int]] = {}
    doubtful = None
    for cell, line in zip(cells, lines, strict=True):
        plain = cell.replace("\u2212", "-")
        point, comma = _WITH_POINT.fullmatch(plain), _WITH_COMMA.fullmatch(plain)
        if not (point or comma) or len(cell) > 300:
            raise text.error(line, f"{cell[:30]!r} is not a number" if cell else "a number is missing")
        if not (point and comma):
            evidence.setdefault(Decimals.POINT if point else Decimals.COMMA, (cell, line))
        elif not doubtful and separator != "," and ("," in cell or ("." in cell and separator == ";")):
            doubtful = cell, line
    if decimals is None and not evidence and doubtful:
        problem = f"{doubtful[0]!r} may have decimals or thousands"
        raise text.error(doubtful[1], f"{problem}; say which with --decimals point or --decimals comma")
    style = decimals or next(iter(evidence), Decimals.POINT)
    for other, (cell, line) in evidence.items():
        if other != style:
            raise text.error(line, f"{cell!r} does not fit the other numbers, which have a decimal {style}")
    group, mark = ",." if style == Decimals.POINT else ".,"
    plains = [cell.translate(_SPACES).replace(group, "").replace(mark, ".") for cell in cells]
    whole = all(cell.lstrip("+-").isdecimal() for cell in plains)
    return [int(cell) if whole else float(cell) for cell in plains]
