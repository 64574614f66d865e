"""Reads a graph from a table: a list of edges, or a matrix of weights."""

import re
from typing import Literal

from attrs import evolve

from puzzles.graph.network import Graph
from statesearch.errors import unknown
from statesearch.reading import Decimals, Table, Text, is_number, read_numbers

Layout = Literal["edges", "matrix"]
_ENDS = (
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("start", "end"),
    ("start", "goal"), ("origin", "destination"), ("source", "destination"), ("tail", "head"), ("u", "v"),
)  # fmt: skip
_WEIGHTS = ("weight", "cost")
_MEASURES = ("distance", "dist", "length", "time", "duration", "minutes", "seconds", "km", "miles", "price")
_LABELS = ("id", "key", "line", "index", "edge", "edgeid", "year", "")
_NO_EDGE = {"", "-", "x", "inf", "infinity", "\u221e", "na", "n/a", "nan", "none", "null"}


def end_columns(table: Table) -> tuple[int, int] | None:
    """The columns that the header calls source and target, in whatever words."""
    headings = table.headings
    for first, second in _ENDS:
        if first in headings and second in headings:
            return headings.index(first), headings.index(second)
    for place, heading in enumerate(headings):
        if len(heading) > 3:  # station1 and station2, from_node and to_node
            twins = [
                re.sub("1$", "2", heading),
                *(b + heading[len(a) :] for a, b in _ENDS[:-1] if heading.startswith(a)),
            ]
            twin = next((twin for twin in twins if twin != heading and twin in headings), None)
            if twin and not any(headings[place] == cell.lower() for row in table.rows[1:] for cell in row):
                return place, headings.index(twin)
    return None


def read_graph_table(
    table: Table, layout: Layout | None, weight: str | None, undirected: bool, decimals: Decimals | None
) -> tuple[Graph, str]:
    """The graph, and how it was read."""
    table = table if layout == "edges" else _names_first(table)
    matrix = (
        None if layout == "edges" or (weight and not layout) else _matrix_parts(table, layout is not None)
    )
    if matrix:
        return _matrix(table, *matrix, undirected, decimals)
    if layout == "matrix":
        raise table.text.error(None, "this is no matrix: it needs as many rows of weights as columns")
    return _edges(table, weight, undirected, decimals)


def _names_first(table: Table) -> Table:
    """If a column repeats the header, it names a matrix's rows: put it first, and spell both alike."""
    header, rows = table.rows[0], table.rows[1:]
    for place in range(len(header) if len(header) == len(table.rows) > 2 else 0):
        names = {row[place].lower(): row[place] for row in rows}
        across = [names.get(cell.lower(), "") for cell in header[:place] + header[place + 1 :]]
        if len(names) == len(rows) and set(across) == set(names.values()) and not all(map(is_number, across)):
            return evolve(
                table, rows=[["", *across], *([row[place], *row[:place], *row[place + 1 :]] for row in rows)]
            )
    return table


def _is_weight(cell: str) -> bool:
    return is_number(cell) or cell.lower() in _NO_EDGE


def _matrix_parts(table: Table, forced: bool) -> tuple[list[str] | None, int, int] | None:
    """The names, and how many rows and columns come before the weights."""
    rows, width = table.rows, len(table.rows[0])
    for top, left in (0, 0), (1, 1), (1, 0), (0, 1):
        if len(rows) - top != width - left or (top and not left and end_columns(table)):
            continue
        across, down = rows[0][left:], [row[0] for row in rows[top:]]
        names = across if top else down if left else None
        diagonal = [row[left + k] for k, row in enumerate(rows[top:])]
        hollow = all(re.fullmatch(r"[0.,e+]+", cell) or cell.lower() in _NO_EDGE for cell in diagonal)
        if top and left:
            fits = sorted(across) == sorted(down) and (hollow or not rows[0][0] or len(rows) > 2)
        elif names and width <= 3 and all(map(is_number, names)):
            fits = forced  # more likely a short list of edges
        else:
            fits = (hollow or forced) and all(_is_weight(cell) for row in rows[top:] for cell in row[left:])
        # Numbers that head the rows and columns leave the corner empty; a zero there is a weight.
        if (
            fits
            and not (top and left and is_number(rows[0][0]))
            and (rows[0][0] or top or not _is_headed(rows))
        ):
            return names, top, left
    return None


def _is_headed(rows: list[list[str]]) -> bool:
    """Whether an empty corner has names beside it, and is not just the start of an empty diagonal."""
    counts = [[str(k + first) for k in range(len(rows) - 1)] for first in (0, 1)]
    diagonal = any(row[k] for k, row in enumerate(rows))
    return sorted(rows[0][1:]) == sorted(row[0] for row in rows[1:]) and (diagonal or rows[0][1:] in counts)


def _matrix(
    table: Table, names: list[str] | None, top: int, left: int, undirected: bool, decimals: Decimals | None
) -> tuple[Graph, str]:
    rows = list(zip(table.lines[top:], table.rows[top:], strict=True))
    if names and len(set(names)) < len(names):
        raise table.text.error(table.lines[0], "two rows or columns of the matrix have the same name")
    if names and left:
        rows.sort(key=lambda pair: names.index(pair[1][0]))
    filled = [(cell, line) for line, row in rows for cell in row[left:] if cell.lower() not in _NO_EDGE]
    numbers = iter(
        read_numbers(
            table.text, [cell for cell, _ in filled], [line for _, line in filled], table.separator, decimals
        )
    )
    weights = [
        [None if cell.lower() in _NO_EDGE else next(numbers) for cell in row[left:]] for _, row in rows
    ]
    with table.text.at(None):
        graph = Graph.from_matrix(weights, names, undirected)
    zero = "a free edge" if (graph.weights == 0).any() else "no edge"
    return graph, f"a matrix from row to column, with 0 as {zero}" + (
        "" if names else " and nodes from 0 (or give --layout edges)"
    )


def _edges(
    table: Table, weight: str | None, undirected: bool, decimals: Decimals | None
) -> tuple[Graph, str]:
    ends, first, rest = end_columns(table), table.rows[0], table.rows[1:50]
    numeric = [
        k
        for k in range(len(first))
        if 2 * sum(is_number(row[k]) for row in rest or [first]) >= len(rest or [first])
    ]
    named = not {*first[:2]} & {cell for row in table.rows[1:] for cell in row[:2]} and any(
        not re.search(r"[0-9]", first[k]) and first[k] for k in numeric
    )
    has_header = bool(ends or named or table.find(_WEIGHTS) is not None)
    source, target = ends or _first_two(table, has_header)
    if has_header and len(table.rows) == 1:
        raise table.text.error(None, "there are no edges below the header")
    if has_header and any(table.headings[k].startswith(_WEIGHTS) for k in (source, target)):
        raise table.text.error(
            table.lines[0], "cannot tell which columns hold the nodes; call them from and to"
        )
    titles = first if has_header else [f"column {k + 1}" for k in range(len(first))]
    place = _weight_column(
        table, has_header, weight, [k for k in numeric if k not in (source, target)], (source, target)
    )
    body = table.body() if has_header else table
    weights = [1] * len(body.rows) if place is None else body.numbers(place, decimals)
    for line, row, cost in zip(body.lines, body.rows, weights, strict=True):
        if not (row[source] and row[target]):
            raise table.text.error(line, "an edge needs a node at each end")
        if cost < 0:
            raise table.text.error(
                line,
                f"the edge {row[source]} -> {row[target]} has the negative weight {cost}; "
                "weights must be zero or more",
            )
    graph = Graph.from_edges(zip(body.column(source), body.column(target), weights, strict=True), undirected)
    weighed = "each of weight 1" if place is None else f"with weights from {titles[place]}"
    return graph, f"edges from {titles[source]} to {titles[target]}, {weighed}"


def _first_two(table: Table, has_header: bool) -> tuple[int, int]:
    """The first two columns, after any that only numbers the edges."""
    headings = table.headings
    unweighed = [each for each in headings if not each.startswith(_WEIGHTS) and each not in _MEASURES]
    return (1, 2) if has_header and headings[0] in _LABELS and len(unweighed) > 2 else (0, 1)


def without_counts(text: Text, layout: Layout | None) -> Text:
    """Exercises often begin with the numbers of nodes and of edges."""
    found = re.match(r"\s*([0-9]{1,9})[ \t,;]+([0-9]{1,9})[ \t]*\n", text.content)
    rest = [re.split(r"[\s,;]+", line.text.strip()) for line in text.lines()[1:]] if found else []
    if not found or not rest or int(found[2]) != len(rest):
        return text
    if len(rest[0]) > 2:
        return Text(text.name, "\n" * found[0].count("\n") + text.content[found.end() :])
    if layout is None and int(found[1]) == len({cell for row in rest for cell in row}):
        raise text.error(
            1, "this may count the nodes and edges, or be an edge; remove it, or give --layout edges"
        )
    return text


def _weight_column(
    table: Table, has_header: bool, weight: str | None, numeric: list[int], ends: tuple[int, int]
) -> int | None:
    first, headings = table.rows[0], table.headings if has_header else []
    if weight is not None:
        place = table.find([re.sub(r"[\W_]+", "", weight.lower())]) if has_header else None
        if place is None and weight.isdecimal() and 1 <= int(weight[:9]) <= len(first):
            place = int(weight) - 1
        if place is None:
            raise table.text.error(
                table.lines[0],
                str(unknown("column", weight, first if has_header else range(1, len(first) + 1))),
            )
        return place
    others = [k for k in range(len(first)) if k not in ends]
    for candidates in (
        [k for k in others if headings and headings[k].startswith(_WEIGHTS)],
        [
            k
            for k in others
            if headings
            and (
                headings[k] in _MEASURES or (k in numeric and any(word in headings[k] for word in _MEASURES))
            )
        ],
        [k for k in numeric if not headings or headings[k] not in _LABELS],
        [
            k
            for k in others
            if any(re.search(r"^\W*[0-9]|[=:]\s*[0-9]", row[k]) for row in table.rows[has_header:50])
            and not (headings and headings[k] in _LABELS)
        ],
    ):
        if len(candidates) > 1:
            names = " or ".join(first[k] if has_header else f"column {k + 1}" for k in candidates)
            raise table.text.error(table.lines[0], f"the weight may be {names}; say which with --weight")
        if candidates:
            return candidates[0]
    return None
