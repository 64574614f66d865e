"""The one reader for CSV and its relatives."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from attrs import evolve, frozen

from statesearch.reading.files import Text
from statesearch.reading.numbers import Decimals, is_number, read_numbers

_SEPARATORS = "\t;|, "  # on a tie the earlier wins, since a comma may be part of a number
_ARROWS = ("", "->", "-->", "=>", "\u2192")  # a column of nothing but these says nothing
_SAMPLE = 200


@frozen
class Table:
    """Rows of one width, as text. Names such as `NA` and `007` stay as they are."""

    text: Text
    rows: list[list[str]]
    lines: list[int]
    separator: str
    skipped: list[int]  # the lines above the table that were taken for its title

    @property
    def notes(self) -> list[str]:
        """How it was read, where that may be a surprise."""
        return [*self.text.notes, *(f"{self.text.name}:{line}: read as a title" for line in self.skipped)]

    @property
    def headings(self) -> list[str]:
        """The first row, in lower case and without punctuation."""
        return [re.sub(r"[\W_]+", "", cell.lower()) for cell in self.rows[0]]

    def find(self, names: Sequence[str]) -> int | None:
        """The column under the first of these headings that is there."""
        headings = self.headings
        return next((headings.index(name) for name in names if name in headings), None)

    def under_its_comment(self) -> "Table | None":
        """With the comment just above it as its header, if that has as many cells. NumPy writes one so."""
        above = self.text.content.split("\n", self.lines[0])[: self.lines[0] - 1]
        found = re.fullmatch(r"\s*[#%]\s+(.*)", above[-1]) if above else None
        if not found:
            return None
        cells = re.split(r"\s+" if self.separator == " " else r"\s*[,;|\t]\s*", found[1].strip())
        if len(cells) != len(self.rows[0]):
            return None
        return evolve(self, rows=[cells, *self.rows], lines=[self.lines[0] - 1, *self.lines])

    def body(self) -> "Table":
        """The rows below the header, without any repeat of it."""
        kept = [k for k, row in enumerate(self.rows) if row != self.rows[0]]
        return evolve(self, rows=[self.rows[k] for k in kept], lines=[self.lines[k] for k in kept])

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]

    def numbers(self, place: int, decimals: Decimals | None = None) -> list[float]:
        return read_numbers(self.text, self.column(place), self.lines, self.separator, decimals)


def read_table(text: Text, picture: bool = False, uneven: bool = False) -> Table:
    """In a `picture`, every row and column counts, and `#` is a cell like any other.

    A row of the wrong width is an error; or, if the table may be `uneven`, a row of empty cells.
    """
    content = unicodedata.normalize("NFC", text.content)
    declared = re.match(r"sep=(.)\n", content)
    content = "\n" + content[declared.end() :] if declared else content
    try:
        separator = (
            declared[1] if declared else max(_SEPARATORS, key=lambda each: _fit(content, each, picture))
        )
        numbered = _without_comments(list(_rows(content, separator, picture)))
    except (csv.Error, ValueError) as error:
        raise text.error(
            None, f"cannot read this as a table ({error}); is a quotation mark left open?"
        ) from None
    width = _usual_width([row for _, row in numbered[:_SAMPLE]])
    if width < 2:
        raise text.error(None, "no table here; expected rows of two or more cells, such as A,B,5")
    first = 0 if picture else _titles(numbered[:_SAMPLE], width)
    _refuse_stray_rows(text, numbered[:first], numbered[first:], separator)
    top = numbered[first][1]
    if (
        not picture
        and len(top) == width - 1
        and sorted(top) == sorted(row[0] for _, row in numbered[first + 1 :])
    ):
        top.insert(0, "")  # a matrix with no cell above the names of its rows
    for line, row in numbered[first:]:
        is_misfit = len(row) < width or any(row[width:])
        if is_misfit and uneven:
            row[:] = [""] * width
        elif is_misfit:
            raise text.error(
                line, f"{len(row)} cell{'s' * (len(row) > 1)}, where the other rows have {width}"
            )
    rows = [row for _, row in numbered[first:]]
    used = [place for place in range(width) if any(row[place] not in _ARROWS for row in rows)]
    used = list(range(max(used, default=0) + 1)) if picture else used
    if len(used) < 2:
        raise text.error(None, "only one column holds anything; expected two or more")
    if len(used) < width or any(len(row) > width for row in rows):
        rows = [[row[place] for place in used] for row in rows]
    lines = [line for line, _ in numbered]
    return Table(text, rows, lines[first:], separator, lines[:first])


class _Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool  # by its looks


def _rows(content: str, separator: str, picture: bool) -> Iterator[_Row]:
    lines = [line.strip().replace("\t", " ") if separator == " " else line for line in io.StringIO(content)]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first = 0
    for row in reader:
        cells = [cell.strip() for cell in row]
        # `#1,#2,5` and `"# 1",A,5` are rows and `#,from,to` a header, but `# roads, in km` is a comment.
        alone = len(cells) == 1 or separator == " "
        if any(cells):
            is_marked = not picture and re.match(r"(#|%|//)\s", cells[0] + " " * alone)
            yield _Row(reader.line_num, cells, bool(is_marked) and not lines[first].lstrip().startswith('"'))
        first = reader.line_num


def _without_comments(rows: list[_Row]) -> list[tuple[int, list[str]]]:
    """A line that starts like a comment is a row if it starts with a name that the table has elsewhere."""
    starts = {row.cells[0] for row in rows if row.is_comment and len(row.cells) > 1}
    if starts:
        # A remark at the end of a row may start with a mark too, so a bare mark must be one of the first two.
        data = [row.cells for row in rows if not row.is_comment]
        starts &= {cell for cells in data for k, cell in enumerate(cells[:3]) if k < 2 or len(cell) > 2}
    return [(row.line, row.cells) for row in rows if not row.is_comment or row.cells[0] in starts]


def _refuse_stray_rows(
    text: Text, titles: list[tuple[int, list[str]]], rows: list[tuple[int, list[str]]], separator: str
) -> None:
    """A row that was typed with another separator looks like a title, except that it names things."""
    names = {cell for _, row in rows for cell in row[:2]} if titles else set()
    for line, cells in titles:
        for other in _SEPARATORS:
            words = [
                word.strip() for word in separator.join(filter(None, cells)).split(other) if word.strip()
            ]
            known = sum(word in names for word in words[:2])
            if len(words) > 1 and (known == 2 or (known and len(words) == 3 and is_number(words[2]))):
                raise text.error(
                    line, "this may be a title or a row; remove it, or lay it out like the others"
                )


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(len(row) for row in rows if len(row) > 1)
    last = len(rows[-1]) if rows else 0
    return max(counts, key=lambda width: (counts[width], width == last), default=0)


def _fit(content: str, separator: str, picture: bool) -> float:
    """How many of the first rows this separator cuts into the same number of cells."""
    sample = content[:200_000]
    cut = (row.cells for row in _rows(sample, separator, picture) if not row.is_comment)
    rows = list(islice(cut, _SAMPLE))
    width = _usual_width(rows)
    share = sum(len(row) == width for row in rows)
    # In `A B 1,5` every comma lies inside a number, and spaces give more columns.
    inside_numbers = separator == " " and width > 2 and not re.search(r"\D,|,\D|[;|\t]", sample)
    return share + 0.5 * inside_numbers if separator != " " or inside_numbers else share * 0.6


def _titles(numbered: list[tuple[int, list[str]]], width: int) -> int:
    """How many rows lie above the table. One that names something in the table is part of it."""
    for place, ((line, row), (next_line, below)) in enumerate(pairwise(numbered)):
        filled = list(filter(None, row))
        if len(filled) > 1 or not row[0]:
            later = [other for _, other in numbered[place + 1 :]]
            if not {cell for other in later for cell in other[:2]}.isdisjoint(filled[:2]):
                return place
            # A title that happens to have the table's width must stand apart, above a header.
            names = {cell for other in later[1:] for cell in other[:2]}
            above_header = not any(map(is_number, below)) and names.isdisjoint(below)
            apart = next_line > line + 1 and above_header and not all(map(_is_word, filled))
            among_numbers = any(map(is_number, row)) and any(map(is_number, below))
            if among_numbers if len(row) != width else not apart:
                return place
    return len(numbered) - 1


def _is_word(cell: str) -> bool:
    return " " not in cell
