"""Tells the rows of a typed maze from the text above and below them."""

import re

from statesearch.reading import Line, is_number


def rows_among(lines: list[Line], marks: str) -> tuple[int, int]:
    """The first row, and the line after the last. A line that could be a row counts as one."""
    rows = [k for k, line in enumerate(lines) if not _has_words(line.text, marks)]
    if not rows:
        return len(lines), len(lines)
    first, last = rows[0], rows[-1]
    while first > 0 and _lines_up(lines[first - 1].text, lines[first].text, marks):
        first -= 1
    while last + 1 < len(lines) and _lines_up(lines[last + 1].text, lines[last].text, marks):
        last += 1
    return first, last + 1


def _has_words(line: str, marks: str) -> bool:
    start = line[:300].replace("inf", "")
    letters = set(re.findall(r"[^\W\d_]", start)) - set(marks)
    words = re.findall(r"[^\W\d_]{3,}", start)
    has_plain_word = any(word[1:].islower() and len(set(word)) > 2 for word in words)
    return bool(words and letters) and (len(letters) > 1 or has_plain_word)


def _lines_up(line: str, row: str, marks: str) -> bool:
    """Whether a line with words has cells where the row beside it has, as a mistyped row would."""
    cells, theirs = (re.split(r"[,;\t]| +", each.strip()) for each in (line, row))
    known = {mark for mark in marks if not mark.isalpha()}  # any word has some of the letters
    if len(theirs) == 1:
        cells, theirs = list(cells[0]), list(theirs[0])  # there may be a remark after the row
    elif re.search(r"[,;\t]", row):
        cells, theirs, known = re.split(r" *[,;\t] *", line), re.split(r"[,;\t]", row), set(marks)
    elif len(line.rstrip()) == len(row.rstrip()) and not re.search(r"[0-9]", row):
        cells, theirs = list(line.strip()), list(row.strip())  # spaces are floor
    drawn = [cell for cell in cells if cell in known or is_number(cell)]
    return len(cells) == len(theirs) > 1 and 2 * len(drawn) >= len(cells)
