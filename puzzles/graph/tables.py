"""Reads a graph from a table: a list of edges, or a matrix of weights."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from attrs import evolve

from puzzles.graph import columns, directions, matrices
from puzzles.graph.network import Graph
from statesearch.reading import Decimals, Table, Text, is_number

Layout = Literal["edges", "matrix", "adjacency"]


class Named(NamedTuple):
    """The columns that the user has named, by heading or by number."""

    source: str | None
    target: str | None
    weight: str | None


def read_graph_table(
    table: Table,
    layout: Layout | None,
    named: Named,
    undirected: bool,
    decimals: Decimals | None,
    unweighted: bool,
) -> tuple[Graph, str]:
    """The graph, and how it was read."""
    if layout == "edges" or (any(named) and not layout):
        return _edges(table, named, undirected, decimals, unweighted, may_ask=layout is None)
    table = matrices.names_first(table)
    parts = matrices.matrix_parts(table, forced=layout is not None)
    if layout is None and _reads_both_ways(table, is_hollow=parts is not None):
        raise table.text.error(
            None,
            "this may be a matrix of weights or a list of edges; say which with --layout matrix or edges",
        )
    if parts:
        return matrices.read_matrix(table, *parts, undirected, decimals)
    if layout == "matrix":
        raise table.text.error(None, "this is no matrix: it needs as many rows of weights as columns")
    return _edges(table, named, undirected, decimals, unweighted, may_ask=True)


def _reads_both_ways(table: Table, is_hollow: bool) -> bool:
    """Two or three rows of as many numbers.

    Zeros on the diagonal speak for a matrix, and whole numbers in the first two columns for edges.
    Only edges that join up, with other numbers on the diagonal, leave no doubt.
    """
    rows = table.rows
    ends = [cell for row in rows for cell in row[:2]]
    if not (len(rows) == len(rows[0]) <= 3 and all(map(str.isdecimal, ends))):
        return False
    if rows == [["0", "1"], ["1", "0"]] or not all(is_number(row[-1]) for row in rows):
        return False  # the first is the same graph either way
    return is_hollow or (len(rows) == 3 and len(set(ends)) > 4)


def _edges(
    table: Table, named: Named, undirected: bool, decimals: Decimals | None, unweighted: bool, may_ask: bool
) -> tuple[Graph, str]:
    first = table.rows[0]
    is_named_by_heading = any(name and not name.isdecimal() for name in named[:2])
    has_header = is_named_by_heading or columns.has_header(table, columns.numeric_columns(table))
    if has_header and len(table.rows) == 1:
        raise table.text.error(None, "there are no edges below the header")
    if may_ask and not has_header and not any(named):
        _refuse_adjacency_list(table)
    source, target, place = (
        None if name is None else columns.named_column(table, has_header, name) for name in named
    )
    source, target, place, direction = columns.edge_columns(
        table, has_header, source, target, place, may_ask, unweighted
    )
    body = table.body() if has_header else table
    edges = _checked_edges(
        body, source, target, [1] * len(body.rows) if place is None else body.numbers(place, decimals)
    )
    titles = first if has_header else [f"column {k + 1}" for k in range(len(first))]
    how = f"edges from {titles[source]} to {titles[target]}, "
    how += "each of weight 1" if place is None else f"with weights from {titles[place]}"
    if undirected or direction is None:
        return Graph.from_edges(edges, undirected or directions.is_declared_undirected(table.text)), how
    two_way = directions.two_way_rows(table, direction, edges)
    return Graph.from_mixed_edges(edges, two_way), f"{how} and directions from {titles[direction]}"


def _checked_edges(
    body: Table, source: int, target: int, weights: Sequence[float]
) -> list[tuple[str, str, float]]:
    edges = list(zip(body.column(source), body.column(target), weights, strict=True))
    for line, (tail, head, cost) in zip(body.lines, edges, strict=True):
        if not (tail and head):
            raise body.text.error(line, "an edge needs a node at each end")
        if cost < 0:
            raise body.text.error(
                line,
                f"the edge {tail} -> {head} has the negative weight {cost}; weights must be zero or more",
            )
    return edges


def _refuse_adjacency_list(table: Table) -> None:
    """There each node has one row, and the rest of that row is other nodes."""
    nodes, rest = set(table.column(0)), {cell for row in table.rows for cell in row[2:]}
    if not rest or len(nodes) < len(table.rows) or any(len(set(row)) < len(row) for row in table.rows):
        return
    # Small numbers are among the nodes by chance, so with those every cell must be a node.
    if {*rest, *table.column(1)} <= nodes or (rest & nodes and not any(map(is_number, rest))):
        raise table.text.error(
            None,
            "this may be an adjacency list or a list of edges; say which with --layout adjacency or edges",
        )


def without_counts(text: Text, layout: Layout | None) -> Text:
    """Exercises often begin with the numbers of nodes and of edges."""
    found = re.match(r"\s*([0-9]{1,9})[ \t,;]+([0-9]{1,9})[ \t]*\n", text.content)
    rest = [re.split(r"[\s,;]+", line.text.strip()) for line in text.lines()[1:]] if found else []
    if not found or not rest or int(found[2]) != len(rest):
        return text
    if len(rest[0]) > 2:
        content = "\n" * found[0].count("\n") + text.content[found.end() :]
        note = f"{text.name}: the first line counts the nodes and edges"
        return evolve(text, content=content, notes=(*text.notes, note))
    names, count = {cell for row in rest for cell in row}, int(found[1])
    are_numbered = all(name.isdecimal() and int(name[:12]) <= count for name in names)
    if layout is None and (count == len(names) or (count > len(names) and are_numbered)):
        raise text.error(
            1, "this may count the nodes and edges, or be an edge; remove it, or give --layout edges"
        )
    return text
