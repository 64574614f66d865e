"""Turns a graph file and its options into queries."""

import os
import unicodedata
from functools import partial
from typing import Annotated

from puzzles.graph import dimacs, node_tables
from puzzles.graph.columns import WEIGHTS, end_columns
from puzzles.graph.graphml import read_graphml
from puzzles.graph.network import Graph
from puzzles.graph.other_formats import is_graphml, refuse_other_formats
from puzzles.graph.problem import Route
from puzzles.graph.tables import Layout, read_graph_table, without_counts
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Decimals, Table, Text, read_table, read_text

_Path = str | os.PathLike[str]


def load(
    source: Annotated[str, "A CSV list of edges or matrix, DIMACS, GraphML, or - for standard input."],
    *,
    start: Annotated[str | None, "The node to start from."] = None,
    goal: Annotated[list[str] | None, "The node to reach. Repeat it for the nearest of several."] = None,
    queries: Annotated[str | None, "A table of starts and goals."] = None,
    undirected: Annotated[bool, "Every edge runs both ways."] = False,
    weight: Annotated[str | None, "The column or attribute that holds the weights."] = None,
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
    graph = read_graph(source, undirected, weight, coordinates, layout, decimals, notes)
    table = None
    if estimates:
        table = node_tables.read_estimates(_table(read_text(estimates), notes), graph, decimals)
    if queries:
        pairs = node_tables.read_queries(_table(read_text(queries), notes), graph, notes)
        routes = [Instance(partial(Route, graph, a, b, estimates=table), f"{a} to {b}") for a, b in pairs]
        return Instances(routes, notes)
    names = [unicodedata.normalize("NFC", name.strip()) for name in [start or "", *(goal or [])]]
    route = Route(graph, names[0], goals=names[1:], estimates=table)
    if route.heuristic_overestimates:
        notes.append(
            f"{estimates}: some estimates are too high, so A* may miss the cheapest path; "
            "`statesearch check` shows which"
        )
    return Instances([route], notes, "" if goal else "give --goal, the node to reach")


def read_graph(
    path: _Path,
    undirected: bool = False,
    weight: str | None = None,
    coordinates: _Path | None = None,
    layout: Layout | None = None,
    decimals: Decimals | None = None,
    notes: list[str] | None = None,
) -> Graph:
    """The graph in a file of any of the formats. How it was read is added to `notes`."""
    text, notes = read_text(path), [] if notes is None else notes
    if is_graphml(text):
        notes += text.notes
        graph, how = read_graphml(text, weight, undirected)
    elif dimacs.is_dimacs(text):
        notes += text.notes
        graph, how = dimacs.read_arcs(text, undirected), "DIMACS arcs"
    else:
        refuse_other_formats(text, trust_ending=layout is None)
        table = _table(without_counts(text, layout), notes)
        graph, how = read_graph_table(table, layout, weight, undirected, decimals)
        if twins := _twins(graph):
            notes.append(f"{text.name}: {' and '.join(twins)} are two nodes; is one of them misspelt?")
    notes.append(f"{text.name}: {len(graph.names):,} nodes; {how}; edges are {_direction(graph)}")
    if coordinates:
        text = read_text(coordinates)
        if dimacs.is_dimacs(text):
            kind = dimacs.add_coordinates(text, graph)
        else:
            kind = node_tables.add_coordinates(_table(text, notes), graph, decimals)
        notes.append(f"{text.name}: {kind}")
    return graph


def _table(text: Text, notes: list[str]) -> Table:
    table = read_table(text)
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
