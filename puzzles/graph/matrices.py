"""Recognises a table as a matrix of weights, and reads it."""

import re

from attrs import evolve

from puzzles.graph.columns import WEIGHTS, end_columns
from puzzles.graph.network import Graph
from statesearch.reading import Decimals, Table, is_number, read_numbers

_NO_EDGE = {"", "-", "x", "inf", "infinity", "\u221e", "na", "n/a", "nan", "none", "null"}


def names_first(table: Table) -> Table:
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


def matrix_parts(table: Table, forced: bool) -> tuple[list[str] | None, int, int] | None:
    """The names, and how many rows and columns come before the weights."""
    rows, width = table.rows, len(table.rows[0])
    for top, left in (0, 0), (1, 1), (1, 0), (0, 1):
        if len(rows) - top != width - left or (top and not left and _heads_edges(table)):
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


def _heads_edges(table: Table) -> bool:
    return end_columns(table) is not None or table.find(WEIGHTS) is not None


def _is_headed(rows: list[list[str]]) -> bool:
    """Whether an empty corner has names beside it, and is not just the start of an empty diagonal."""
    counts = [[str(k + first) for k in range(len(rows) - 1)] for first in (0, 1)]
    diagonal = any(row[k] for k, row in enumerate(rows))
    return sorted(rows[0][1:]) == sorted(row[0] for row in rows[1:]) and (diagonal or rows[0][1:] in counts)


def read_matrix(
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
    return graph, f"a matrix from row to column, with 0 as {zero}" + ("" if names else " and nodes from 0")
