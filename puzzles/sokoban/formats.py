"""Reads collections of levels in XSB text, with the run lengths and letters of SOK."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Annotated

from puzzles.sokoban.problem import Metric, Sokoban
from puzzles.sokoban.slc import read_slc
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Line, Text, text_or_inline, xml_root

_LONGEST_LINE = 10_000


def load(
    source: Annotated[
        str, "An XSB, SOK or SLC file, a level with / between its rows, or - for standard input."
    ],
    *,
    metric: Annotated[Metric, "What to have the fewest of."] = "pushes",
) -> Instances:
    """Sokoban levels."""
    text = text_or_inline(source, lambda level: re.search(r"[#0-9]#", level))
    if xml_root(text) is not None:
        return Instances(read_slc(text, metric), text.notes)
    faults: dict[int, str] = {}  # by line
    lines = list(_lines(text, faults))
    runs = groupby(lines, lambda line: line.number in faults or _is_row(line.text))
    blocks = [(is_row, list(block)) for is_row, block in runs]
    levels: list[list[Line]] = []
    between: list[list[str]] = [[]]  # the text before each level, and after the last
    for is_row, block in blocks:
        if not is_row:
            between[-1] += [line.text for line in block]
        elif levels and not any(between[-1]) and _goes_on(levels[-1], block):
            levels[-1] += block
        elif (
            len(block) > 1
            or re.search(r"[^#\s]", block[0].text)
            or not text.name
            or _continues(lines, block[0])
        ):
            levels.append(block)
            between.append([])
    if not levels:
        raise text.error(None, "no level here; expected rows such as #@$.#")
    # Titles follow their levels if there is one after the last.
    titles = (
        [_title(part) for part in between[1:]]
        if _title(between[-1])
        else [_title(part[::-1]) for part in between[:-1]]
    )
    found = []
    for block, title in zip(levels, titles, strict=True):
        if bad := next((line.number for line in block if line.number in faults), None):
            found.append(Instance.bad(text.error(bad, faults[bad]), title))
        else:
            picture = "\n".join(line.text for line in block)
            found.append(Instance.tried(partial(Sokoban, picture, metric), text, block[0].number, title))
    return Instances(found, text.notes)


def _lines(text: Text, faults: dict[int, str]) -> Iterator[Line]:
    """Each line, with any rows of a level spelt out in XSB's marks. Notes the faults of bad rows."""
    for number, line in enumerate(text.content.split("\n"), 1):
        line = line.rstrip().expandtabs()
        try:
            rows = _spelt_out(line)
        except InputError as error:
            rows, faults[number] = [line], str(error)
        if all(map(_is_row, rows)):
            yield from (Line(number, row) for row in rows)
            continue
        if not _is_row(line) and _has_part_of_a_level(line):
            faults.setdefault(
                number,
                "this holds part of a level and something else; a wall is #, and a comment starts with ;",
            )
        yield Line(number, line)


def _has_part_of_a_level(line: str) -> bool:
    """A player or a box between two walls; or a box on a line with no words, whatever its walls are."""
    between_walls = re.search(r"#[*. _0-9-]*[@+$][@+$*. _0-9-]*#", line)
    has_words = any(len(set(word)) > 1 for word in re.findall(r"\w+", line))
    return not line.lstrip().startswith(";") and bool(between_walls or ("$" in line and not has_words))


def _spelt_out(line: str) -> list[str]:
    """In SOK, `3#` is `###`, `2(#-)` is `#-#-`, `|` ends a row, and p and b are the player and a box."""
    if "#" not in line or not re.fullmatch(r"[#@+$*. _|()0-9pPbB-]+", line):
        return [line]
    while found := re.search(r"([0-9]+)(?:\(([^()]*)\)|([^0-9()]))", line):
        repeated = found[2] or found[3] or ""
        if len(line) + int(found[1][:9]) * len(repeated) > _LONGEST_LINE:
            raise InputError(f"these run lengths make a level of more than {_LONGEST_LINE:,} cells")
        line = line[: found.start()] + repeated * int(found[1][:9]) + line[found.end() :]
    return line.rstrip("|").translate(str.maketrans("pPbB", "@+$*")).split("|")


def _is_row(line: str) -> bool:
    """A row starts and ends with a wall, or a box on a goal. The level will refuse a stray letter."""
    return (
        bool(re.fullmatch(r"[#*](.*[#*])?|[#@+$*. _-]*#[#@+$*. _-]*", line.strip(" -_")))
        and "#" in line
        and not re.search(r"[^\W_]{3}", line)
    )


def _continues(lines: list[Line], line: Line) -> bool:
    """Whether a line of walls alone is the top of a level, and not a rule in the text."""
    place = bisect_right(lines, line.number, key=lambda each: each.number)
    following = [other.text for other in lines[place : place + 2] if other.text]
    return bool(following) and _is_row(following[0]) and set(following[0].strip()) != {"#"}


def _goes_on(level: list[Line], block: list[Line]) -> bool:
    """Whether the blank lines between these rows lie inside one level. A bad level swallows no good one."""
    has_top = len(block) > 2 and re.fullmatch(r"[ _-]*###[# _-]*", block[0].text)
    has_bottom = len(level) > 2 and "###" in level[-1].text
    has_player = any(re.search(r"[@+]", line.text) for line in level)
    return not (_is_whole(level) or ((has_bottom or has_player) and has_top and _is_whole(block)))


def _is_whole(rows: list[Line]) -> bool:
    picture = "".join(line.text for line in rows)
    return (
        bool(re.search(r"[@+]", picture))
        and not re.search(r"[@+$.]", rows[-1].text)
        and "##" in rows[-1].text
    )


def _title(lines: list[str]) -> str:
    for line in lines:
        if found := re.fullmatch(r"[;\s]*(?:Title:\s*(.+)|((?:Level\s*)?[0-9].*))", line, re.IGNORECASE):
            return found[1] or found[2]
    return ""
