"""Turns a graph file and its options into queries."""

import os
import unicodedata
from functools import partial
from typing import Annotated

from puzzles.graph import dimacs, node_tables
from puzzles.graph.graphml import read_graphml
from puzzles.graph.network import Graph
from puzzles.graph.problem import Route
from puzzles.graph.tables import Layout, read_graph_table, without_counts
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Decimals, read_table, read_text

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
    table = (
        node_tables.read_estimates(read_table(read_text(estimates)), graph, decimals) if estimates else None
    )
    if queries:
        pairs = node_tables.read_queries(read_table(read_text(queries)), graph)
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
    if "<graphml" in text.content[:5000].lower() or text.content[:100].lstrip().startswith("<?xml"):
        graph, how = read_graphml(text, weight, undirected)
    elif dimacs.is_dimacs(text):
        graph, how = dimacs.read_arcs(text, undirected), "DIMACS arcs"
    else:
        table = read_table(without_counts(text, layout))
        graph, how = read_graph_table(table, layout, weight, undirected, decimals)
        notes += [f"{text.name}:{line}: read as a title" for line in table.skipped]
        spellings: dict[str, object] = {}
        if twin := next(
            (name for name in graph.names if spellings.setdefault(str(name).casefold(), name) != name), None
        ):
            notes.append(
                f"{text.name}: {spellings[str(twin).casefold()]} and {twin} are two nodes; "
                "is one of them misspelt?"
            )
    direction = "two-way" if graph.undirected else "one-way (--undirected makes them two-way)"
    notes.append(f"{text.name}: {len(graph.names):,} nodes; {how}; edges are {direction}")
    if coordinates:
        text = read_text(coordinates)
        if dimacs.is_dimacs(text):
            kind = dimacs.add_coordinates(text, graph)
        else:
            kind = node_tables.add_coordinates(read_table(text), graph, decimals)
        notes.append(f"{text.name}: {kind}")
    return graph
