"""Reads collections of levels in XSB text."""

import re
from itertools import groupby
from typing import Annotated

from puzzles.sokoban.problem import Metric, Sokoban
from statesearch.plugins import Instance, Instances
from statesearch.reading import Line, text_or_inline


def load(
    source: Annotated[str, "An XSB file, a level with / between its rows, or - for standard input."],
    *,
    metric: Annotated[Metric, "What to have the fewest of."] = "pushes",
) -> Instances:
    """Sokoban levels."""
    text = text_or_inline(source, lambda level: "##" in level)
    lines = [
        Line(number, line.rstrip().expandtabs()) for number, line in enumerate(text.content.split("\n"), 1)
    ]
    blocks = [(is_row, list(block)) for is_row, block in groupby(lines, lambda line: _is_row(line.text))]
    levels: list[list[Line]] = []
    between: list[list[str]] = [[]]  # the text before each level, and after the last
    for is_row, block in blocks:
        if not is_row:
            between[-1] += [line.text for line in block]
        elif levels and not any(between[-1]) and not _is_whole(levels[-1]):  # blank lines inside a level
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
        with text.at(block[0].number):
            problem = Sokoban("\n".join(line.text for line in block), metric)
        found.append(Instance.of(problem, title))
    return Instances(found)


def _is_row(line: str) -> bool:
    """A row starts and ends with a wall, or a box on a goal. The level will refuse a stray letter."""
    return (
        bool(re.fullmatch(r"[#*](.*[#*])?|[#@+$*. _-]*#[#@+$*. _-]*", line.strip(" -_")))
        and "#" in line
        and not re.search(r"[^\W_]{3}", line)
    )


def _continues(lines: list[Line], line: Line) -> bool:
    """Whether a line of walls alone is the top of a level, and not a rule in the text."""
    following = [other.text for other in lines[line.number : line.number + 2] if other.text]
    return bool(following) and _is_row(following[0]) and set(following[0].strip()) != {"#"}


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
