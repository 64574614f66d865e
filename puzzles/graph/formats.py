"""Turns a graph file and its options into queries."""

import math
import os
import unicodedata
from collections.abc import Hashable, Sequence
from typing import Annotated, Any

from puzzles.graph import dimacs, networkx_formats, node_tables
from puzzles.graph.columns import WEIGHTS, end_columns
from puzzles.graph.gexf import read_gexf
from puzzles.graph.graphml import read_graphml
from puzzles.graph.matrix_market import read_matrix_market
from puzzles.graph.network import Graph
from puzzles.graph.node_link import read_node_link
from puzzles.graph.problem import Route
from puzzles.graph.recognition import Format, format_of
from puzzles.graph.tables import Layout, Named, read_graph_table, without_counts
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Decimals, Table, Text, read_table, read_text, two_numbers

_Path = str | os.PathLike[str]
_WITH_ATTRIBUTES = {
    Format.GRAPHML: read_graphml,
    Format.GEXF: read_gexf,
    Format.GML: networkx_formats.read_gml,
    Format.NODE_LINK: read_node_link,
    Format.EDGE_LIST: networkx_formats.read_edge_list,
    Format.ADJACENCY: networkx_formats.read_adjacency_list,
}


def load(
    source: Annotated[
        str, "A table, DIMACS, GraphML, GEXF, GML, JSON, Matrix Market, or - for standard input."
    ],
    *,
    start: Annotated[str | None, "The node to start from, or a place: X,Y or LATITUDE,LONGITUDE."] = None,
    goal: Annotated[
        list[str] | None, "The node or place to reach. Repeat it for the nearest of several."
    ] = None,
    queries: Annotated[str | None, "A table of starts and goals, or DIMACS .p2p."] = None,
    undirected: Annotated[bool, "Every edge runs both ways."] = False,
    weight: Annotated[str | None, "The column or attribute that holds the weights."] = None,
    unweighted: Annotated[bool, "Every edge costs 1, whatever else the file holds."] = False,
    from_column: Annotated[str | None, "The column where edges start: a heading, or a number from 1."] = None,
    to_column: Annotated[str | None, "The column where they end."] = None,
    coordinates: Annotated[
        str | None, "A table of nodes with x and y, or latitude and longitude; or DIMACS."
    ] = None,
    estimates: Annotated[str | None, "A table of nodes and their estimated cost to the goal."] = None,
    layout: Annotated[Layout | None, "What a table holds, where that is unclear."] = None,
    decimals: Annotated[Decimals | None, "The decimal mark, where it is unclear."] = None,
) -> Instances:
    """Shortest paths in a weighted graph."""
    if (start is None) == (queries is None) or (queries and goal):
        raise InputError("give --start and --goal, or --queries with a table of them")
    notes: list[str] = []
    graph = read_graph(
        source,
        undirected,
        weight,
        coordinates,
        layout,
        decimals,
        notes,
        from_column=from_column,
        to_column=to_column,
        unweighted=unweighted,
    )
    table = None
    if estimates:
        table = node_tables.read_estimates(_table(read_text(estimates), notes), graph, decimals)
    if queries:
        return Instances(_queries(read_text(queries), graph, table, notes), notes)
    names = [_node_at(text, graph, notes) for text in [start or "", *(goal or [])]]
    route = Route(graph, names[0], goals=names[1:], estimates=table)
    if route.heuristic_overestimates:
        notes.append(
            f"{estimates}: some estimates are too high, so A* may miss the cheapest path; "
            "`statesearch check` shows which"
        )
    return Instances([route], notes, "" if goal else "give --goal, the node to reach")


def _node_at(text: str, graph: Graph, notes: list[str]) -> Hashable:
    """Two numbers are a place, unless a node has that name."""
    name = unicodedata.normalize("NFC", text.strip())
    where = two_numbers(name)
    if where is None or graph.find(name) is not None:
        return name
    if graph.places is None:
        raise InputError(f"no node is called {name!r}; for a place, the nodes need --coordinates")
    node = graph.nearest(where)
    distance, label = graph.distance(where, node), graph.label(graph.number(node))
    away = f"{distance:,.6g} away"
    if graph.places.is_geographic:
        away = f"{distance:,.0f} m away" if distance < 1000 else f"{distance / 1000:,.1f} km away"
        swapped = where[::-1]
        if abs(swapped[0]) <= 90 and 10 * graph.distance(swapped, graph.nearest(swapped)) + 1000 < distance:
            away += "; are latitude and longitude swapped? Latitude goes first"
    notes.append(f"the nearest node to {name} is {label}, {away}")
    return node


def _queries(text: Text, graph: Graph, estimates: Any, notes: list[str]) -> list[Instance]:
    def instance(line: int, ends: Sequence[str]) -> Instance:
        try:
            if len(ends) != 2 or "" in ends:
                raise InputError("expected a start and a goal, laid out like the other queries")
            start, goal = (graph.names[graph.number(name)] for name in ends)
        except InputError as error:
            return Instance.bad(text.error(line, str(error)), " to ".join(ends))
        return Instance(lambda: Route(graph, start, goal, estimates=estimates), " to ".join(ends))

    if dimacs.has_queries(text):
        return [instance(*query) for query in dimacs.read_queries(text)]
    return [
        instance(*query) for query in node_tables.read_queries(_table(text, notes, uneven=True), graph, notes)
    ]


def read_graph(
    path: _Path,
    undirected: bool = False,
    weight: str | None = None,
    coordinates: _Path | None = None,
    layout: Layout | None = None,
    decimals: Decimals | None = None,
    notes: list[str] | None = None,
    *,
    from_column: str | None = None,
    to_column: str | None = None,
    unweighted: bool = False,
) -> Graph:
    """The graph in a file of any of the formats. How it was read is added to `notes`."""
    if unweighted and weight:
        raise InputError("give --weight or --unweighted, not both")
    text, notes = read_text(path), [] if notes is None else notes
    kind = (
        Format.ADJACENCY
        if layout == "adjacency"
        else format_of(text, is_said_to_be_a_table=layout is not None)
    )
    if kind is Format.TABLE:
        table = _table(without_counts(text, layout), notes)
        graph, how = read_graph_table(
            table, layout, Named(from_column, to_column, weight), undirected, decimals, unweighted
        )
        if twins := _twins(graph):
            notes.append(f"{text.name}: {' and '.join(twins)} are two nodes; is one of them misspelt?")
    elif from_column or to_column:
        raise text.error(None, f"this is {kind}, which has no columns to name")
    else:
        notes += text.notes
        graph, how = _read_format(text, kind, weight, undirected, unweighted)
    if unweighted and (graph.weights != 1).any():  # in a matrix or in DIMACS, the weights are still read
        graph, how = _with_unit_weights(graph), f"{how}, each edge of weight 1"
    notes.append(f"{text.name}: {len(graph.names):,} nodes; {how}; edges are {_direction(graph)}")
    if coordinates:
        text = read_text(coordinates)
        if dimacs.is_dimacs(text):
            how = dimacs.add_coordinates(text, graph)
        else:
            how = node_tables.add_coordinates(_table(text, notes), graph, decimals)
        notes.append(f"{text.name}: {how}")
    return graph


def _read_format(
    text: Text, kind: Format, weight: str | None, undirected: bool, unweighted: bool
) -> tuple[Graph, str]:
    if kind is Format.DIMACS:
        return dimacs.read_arcs(text, undirected), kind
    if kind is Format.MATRIX_MARKET:
        return read_matrix_market(text, undirected, unweighted)
    found = _WITH_ATTRIBUTES[kind](text)
    if not (found.nodes or found.edges):
        raise text.error(None, f"this is {kind}, with no nodes")
    with text.at(None):
        graph, how = found.graph(weight, undirected, unweighted)
    return graph, f"{kind}, {how}"


def _with_unit_weights(graph: Graph) -> Graph:
    count = len(graph.sources) // (2 if graph.undirected else 1)
    is_edge = graph.weights[:count] != math.inf
    sources, targets = graph.sources[:count][is_edge], graph.targets[:count][is_edge]
    return Graph(graph.names, sources, targets, [1] * len(sources), graph.undirected)


def _table(text: Text, notes: list[str], uneven: bool = False) -> Table:
    table = read_table(text, uneven=uneven)
    notes += table.notes
    headed = table.under_its_comment()
    return headed if headed and _has_known_headings(headed) and not _has_known_headings(table) else table


def _has_known_headings(table: Table) -> bool:
    return bool(end_columns(table)) or table.find([*WEIGHTS, "x", "lat", "latitude", "estimate"]) is not None


def _twins(graph: Graph) -> list[str]:
    """Two names that differ only by case, by the form of a letter or by a full stop."""
    spellings: dict[str, str] = {}
    for name in map(str, graph.names):
        first = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            return [first, name]
    return []


def _direction(graph: Graph) -> str:
    if graph.two_way_edges:
        return f"one-way, except for {graph.two_way_edges:,}"
    return "two-way" if graph.undirected else "one-way (--undirected makes them two-way)"
