"""A table for a terminal, a page or a spreadsheet. In each, users' text stays text."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from numbers import Number
from typing import Any

from attrs import frozen

from statesearch.result import number_text
from statesearch.views.escaping import printable

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after the end of a row, these would be its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\u00b1": r"$\pm$"}
)


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if risky and not re.fullmatch(r"-[0-9]+", cell) else cell

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return out.getvalue()


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """Spreadsheets need a byte-order mark to read accents."""
    text = as_csv(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace")


@frozen
class Sheet:
    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]
    above: Sequence[str] = ()  # a second heading for each column, which neighbours may share

    def _spans(self) -> list[tuple[str, range]]:
        """Each upper heading, with its columns."""
        spans, first = [], 0
        for heading, same in groupby(self.above):
            columns = range(first, first + len(list(same)))
            spans.append((printable(heading), columns))
            first = columns.stop
        return spans

    def _cells(self) -> tuple[list[list[str]], list[bool]]:
        def shown(cell: Any) -> str:
            return f"{cell:,}" if type(cell) is int else printable(number_text(cell))

        def is_figure(cell: Any) -> bool:
            return (
                cell is None
                or isinstance(cell, Number)
                or bool(re.fullmatch(r"[-+\d.,/ %xms()\u00b1e]*", str(cell)))
            )

        right = [all(is_figure(row[k]) for row in self.rows) for k in range(len(self.headings))]
        return [[shown(cell) for cell in row] for row in [self.headings, *self.rows]], right

    def text(self) -> str:
        (headings, *rows), right = self._cells()
        lines_of_headings = list(zip_longest(*(each.split("\n") for each in headings), fillvalue=""))
        cells = [*lines_of_headings, *rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        upper = []
        for heading, columns in self._spans():
            room = sum(widths[k] + 2 for k in columns) - 2
            widths[columns[0]] += max(0, len(heading) - room)
            upper.append(
                f" {heading} ".center(room, "-")
                if heading and room > len(heading) + 3
                else heading.rjust(room)
            )
        cells.insert(len(lines_of_headings), ["-" * width for width in widths])
        lines = [
            [
                cell.rjust(width) if flush else cell.ljust(width)
                for cell, width, flush in zip(row, widths, right, strict=True)
            ]
            for row in cells
        ]
        return "\n".join("  ".join(line).rstrip() for line in ([upper, *lines] if upper else lines))

    def latex(self) -> str:
        """It needs the package booktabs."""
        (headings, *cells), right = self._cells()
        heading = " & ".join(map(_stacked, headings)) + r" \\"
        rows = (" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in cells)
        columns = "".join("r" if flush else "l" for flush in right)
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", *self._upper_latex(), heading, r"\midrule"]
        return "\n".join([*lines, *rows, r"\bottomrule", r"\end{tabular}"])

    def _upper_latex(self) -> list[str]:
        spans = self._spans()
        cells = (
            rf"\multicolumn{{{len(columns)}}}{{c}}{{{text.translate(_LATEX)}}}" for text, columns in spans
        )
        rules = (rf"\cmidrule(lr){{{columns.start + 1}-{columns.stop}}}" for text, columns in spans if text)
        return [" & ".join(cells) + r" \\", " ".join(rules)] if spans else []

    def html(self) -> str:
        """Each cell names its column too, for a screen that is too narrow for a table."""
        cells, right = self._cells()
        titles = [
            f"{upper}: {lower}" if upper else lower
            for upper, lower in zip_longest(map(printable, self.above), cells[0])
        ]
        rows = [
            "".join(
                f'<{tag} style="text-align:{"right" if flush else "left"}" title="{html.escape(title)}">'
                f"{html.escape(cell)}</{tag}>"
                for cell, flush, title in zip(row, right, titles, strict=True)
            )
            for tag, row in zip(["th"] + ["td"] * len(self.rows), cells, strict=True)
        ]
        if spans := self._spans():
            rows.insert(0, "".join(f'<th colspan="{len(ks)}">{html.escape(text)}</th>' for text, ks in spans))
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _stacked(heading: str) -> str:
    """A heading in LaTeX, which may have several lines."""
    lines = [line.translate(_LATEX) for line in heading.split("\n")]
    return lines[0] if len(lines) == 1 else r"\shortstack[r]{" + r"\\".join(lines) + "}"
