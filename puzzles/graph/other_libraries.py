"""Takes the edges out of what pandas, SciPy and networkx hold, without importing any of them."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from puzzles.graph import columns, directions
from puzzles.graph.weights import weight_attribute
from statesearch import InputError
from statesearch.reading import Table, Text

Edge = tuple[Any, Any, Any]  # source, target and weight
_SAMPLED_ROWS = 200


def is_data_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "shape")


def is_matrix_frame(frame: Any) -> bool:
    """Whether its rows have the names of its columns, and are not just numbered as a few edges would be."""
    labels = list(frame.columns)
    if len(getattr(frame, "index", ())) != len(labels) or set(frame.index) != set(labels):
        return False
    if labels == list(range(len(labels))) and len(labels) <= 3:
        raise InputError(
            "this table may hold edges or a matrix; say which with Graph.from_edges or Graph.from_matrix"
        )
    return True


def frame_edges(frame: Any, source: Any, target: Any, weight: Any) -> tuple[list[Edge], list[bool] | None]:
    """The edges, and whether each runs both ways if a column says. Columns are found as in a file."""
    levels = set(getattr(getattr(frame, "index", None), "names", ())) - {None}
    if levels and levels.isdisjoint(frame.columns):  # OSMnx keeps the ends in the index
        frame = frame.reset_index()
    labels = list(frame.columns)
    if len(labels) < 2 or len(set(labels)) < len(labels):
        raise InputError("a table of edges has two columns or more, each with a name of its own")
    values = [frame[label].to_list() for label in labels]
    has_header = labels != list(range(len(labels)))
    header = [list(map(str, labels))] if has_header else []
    sample = [list(map(str, row)) for row in zip(*(each[:_SAMPLED_ROWS] for each in values), strict=True)]
    if not sample:
        return [], None
    table = _as_table(header + sample)
    for label in source, target, weight:
        if label is not None and label not in labels:
            raise InputError(f"there is no column {label!r}; there are {', '.join(map(repr, labels))}")
    source, target, weight = [
        None if label is None else labels.index(label) for label in (source, target, weight)
    ]
    try:
        layout = columns.edge_columns(table, has_header, source, target, weight)
    except InputError as error:
        raise InputError(f"{error} (in Python, the arguments are source=, target= and weight=)") from None
    for place in [each for each in layout[:3] if each is not None]:
        for row, value in enumerate(values[place]):
            if _is_missing(value):
                raise InputError(f"row {row} of the table, counted from 0, has no {labels[place]!r}")
    _require_one_type({*values[layout.source], *values[layout.target]})
    weights = [1] * len(values[0]) if layout.weight is None else values[layout.weight]
    edges = list(zip(values[layout.source], values[layout.target], weights, strict=True))
    if layout.direction is None:
        return edges, None
    words = ["" if _is_missing(value) else str(value) for value in values[layout.direction]]
    return edges, directions.two_way_rows(
        _as_table([[header[0][layout.direction]], *([w] for w in words)]), 0, edges
    )


def _require_one_type(nodes: set[Any]) -> None:
    """pandas gives each column a type of its own, so one node may be a number here and text there."""
    numbers = {node for node in nodes if isinstance(node, int | float)}
    for node in nodes - numbers if numbers else ():
        if (
            isinstance(node, str)
            and re.fullmatch(r"\s*-?[0-9]+\.?[0-9]*\s*", node)
            and Decimal(node) in numbers
        ):
            raise InputError(
                f"the node {node!r} is text in one place and a number in another; give both ends one type, "
                "as read_csv(..., dtype={'from': str, 'to': str}) does"
            )


def _as_table(rows: list[list[str]]) -> Table:
    return Table(Text("", ""), rows, list(range(len(rows))), ",", [])


def _is_missing(value: Any) -> bool:
    """None, NaN, or the NA of pandas, which refuses to be compared."""
    return value is None or type(value).__name__ == "NAType" or value != value


def sparse_edges(matrix: Any) -> tuple[Any, Any, Any]:
    """The sources, the targets and the weights."""
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()  # that is what they mean to SciPy
    if matrix.format in ("bsr", "dia"):  # these pad their blocks and diagonals with zeros
        rows.eliminate_zeros()
    cells = rows.tocoo()
    if cells.dtype.kind == "c":
        raise InputError("the matrix holds complex numbers, which are no weights")
    is_edge = (cells.row != cells.col) & (cells.data < math.inf)
    if cells.dtype == bool:
        is_edge &= cells.data
    return cells.row[is_edge], cells.col[is_edge], cells.data[is_edge]


def networkx_edges(graph: Any, weight: Any) -> list[Edge]:
    """Each as often as networkx lists it, weighed by an attribute."""
    edges = list(graph.edges(data=True))
    attributes = (name for _, _, values in edges for name in values)
    if weight is not None and edges:
        weight = weight_attribute(attributes, None if weight == "weight" else weight)
    if weight is None:
        return [(source, target, 1) for source, target, _ in edges]
    for source, target, values in edges:
        if values.get(weight) is None:
            raise InputError(f"the edge {source} -> {target} has no {weight!r}")
    return [(source, target, values[weight]) for source, target, values in edges]


def networkx_arcs(graph: Any, weigh: Callable[[Any, Any, Any], Any]) -> list[Edge]:
    """The function is called as networkx calls it: once for each direction, and None hides the edge."""
    arcs = (
        (source, target, weigh(source, target, values))
        for source, neighbours in graph.adjacency()
        for target, values in neighbours.items()
    )
    return [arc for arc in arcs if arc[2] is not None]
