"""Reads the tables that go with a graph: coordinates, estimates and queries."""

from collections import Counter
from typing import Any

from puzzles.graph.network import Graph
from puzzles.graph.tables import end_columns
from statesearch.reading import Decimals, Table, is_number

_KEYS = ("id", "node", "nodeid", "osmid", "name", "city", "station")


def _split(table: Table, graph: Graph, wanted: list[tuple[str, ...]]) -> tuple[Table, int, list[int]]:
    """The rows of data, the column that names nodes, and the columns wanted."""
    places = [table.find(names) for names in wanted]
    has_header = None not in places or not (
        graph.find(table.rows[0][0]) is not None or any(map(is_number, table.rows[0][1:]))
    )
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
    body, key, columns = _split(table, graph, wanted if geographic else [("x",), ("y",)])
    found = _by_node(body, key, graph, list(zip(*(body.numbers(k, decimals) for k in columns), strict=True)))
    with table.text.at(None):
        graph.locate({graph.names[number]: point for number, point in found.items()}, geographic)
    if (place := table.find(["name"])) not in (None, key):
        names = _by_node(body, key, graph, body.column(place or 0))
        counts = Counter(names.values())
        aliases = {
            name: number
            for number, name in names.items()
            if name and counts[name] == 1 and graph.find(name) is None
        }
        graph.aliases.update(aliases)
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


def read_queries(table: Table, graph: Graph) -> list[tuple[str, str]]:
    ends = end_columns(table)
    has_header = ends or (
        len(table.rows) > 1
        and all(graph.find(cell) is None and not is_number(cell) for cell in table.rows[0][:2])
    )
    body, (start, goal) = table.body() if has_header else table, ends or (0, 1)
    for line, row in zip(body.lines, body.rows, strict=True):
        with table.text.at(line):
            graph.number(row[start])
            graph.number(row[goal])
    if not body.rows:
        raise table.text.error(None, "there are no queries below the header")
    return [(row[start], row[goal]) for row in body.rows]
