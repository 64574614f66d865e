"""Reads the tables that go with a graph: coordinates, estimates and queries."""

from typing import Any

from puzzles.graph.attributes import add_aliases
from puzzles.graph.columns import end_columns
from puzzles.graph.network import Graph
from statesearch.reading import Decimals, Table, is_number

_KEYS = ("id", "node", "nodeid", "osmid", "name", "city", "station")


def _split(table: Table, graph: Graph, wanted: list[tuple[str, ...]]) -> tuple[Table, int, list[int]]:
    """The rows of data, the column that names nodes, and the columns wanted."""
    places = [table.find(names) for names in wanted]
    first = table.rows[0]
    starts_with_node, has_number = graph.find(first[0]) is not None, any(map(is_number, first[1:]))
    if starts_with_node and has_number:
        places = [None]  # a node may be called h or x
    has_header = None not in places or not (starts_with_node or has_number)
    body = table.body() if has_header else table
    if not body.rows:
        raise table.text.error(None, "there is nothing below the header")
    if None in places:
        if len(table.rows[0]) != len(wanted) + 1:
            expected = ", ".join(names[0] for names in wanted)
            raise table.text.error(table.lines[0], f"expected the columns node, {expected}")
        return body, 0, list(range(1, len(wanted) + 1))
    others = [k for k in range(len(table.rows[0])) if k not in places]
    if not others:
        raise table.text.error(table.lines[0], "a column that names the nodes is missing")
    key = max(
        others,
        key=lambda k: (
            len({graph.find(cell) for cell in body.column(k)} - {None}),
            table.headings[k] in _KEYS,
        ),
    )
    return body, key, [place or 0 for place in places]


def _by_node(body: Table, key: int, graph: Graph, values: list[Any]) -> dict[int, Any]:
    found: dict[int, Any] = {}
    for line, name, value in zip(body.lines, body.column(key), values, strict=True):
        number = graph.find(name)
        if number is not None and found.setdefault(number, value) != value:
            raise body.text.error(line, f"the node {name!r} is listed twice, with different numbers")
    return found


def add_coordinates(table: Table, graph: Graph, decimals: Decimals | None) -> str:
    """A column called `name` gives the nodes a second name."""
    wanted: list[tuple[str, ...]] = [("latitude", "lat"), ("longitude", "lon", "lng", "long")]
    geographic = all(table.find(names) is not None for names in wanted)
    body, key, columns = _split(table, graph, wanted if geographic else [("x", "xcoord"), ("y", "ycoord")])
    found = _by_node(body, key, graph, list(zip(*(body.numbers(k, decimals) for k in columns), strict=True)))
    with table.text.at(None):
        graph.locate({graph.names[number]: point for number, point in found.items()}, geographic)
    if (place := table.find(["name"])) not in (None, key):
        add_aliases(graph, _by_node(body, key, graph, body.column(place or 0)))
    return "latitude and longitude" if geographic else "x and y"


def read_estimates(table: Table, graph: Graph, decimals: Decimals | None) -> dict[Any, float]:
    body, key, (place,) = _split(table, graph, [("estimate", "heuristic", "h")])
    for line, name in zip(body.lines, body.column(key), strict=True):
        with table.text.at(line):
            graph.number(name)
    return {
        graph.names[number]: value
        for number, value in _by_node(body, key, graph, body.numbers(place, decimals)).items()
    }


def read_queries(table: Table, graph: Graph, notes: list[str]) -> list[tuple[int, list[str]]]:
    """Each query's line and its ends."""
    ends, first = end_columns(table), table.rows[0]
    if ends and all(graph.find(first[k]) is not None for k in ends):
        raise table.text.error(
            table.lines[0],
            "this may be a header or a query, as its words are nodes too; give it other words, "
            "or put a header such as from,to above it",
        )
    has_header = ends or (
        len(table.rows) > 1 and all(graph.find(cell) is None and not is_number(cell) for cell in first[:2])
    )
    if has_header and not ends:
        notes.append(f"{table.text.name}:{table.lines[0]}: read as a header, since neither is a node")
    body, (start, goal) = table.body() if has_header else table, ends or (0, 1)
    if not body.rows:
        raise table.text.error(None, "there are no queries below the header")
    return [(line, [row[start], row[goal]]) for line, row in zip(body.lines, body.rows, strict=True)]
