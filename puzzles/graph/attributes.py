"""Makes a graph from nodes and edges that carry attributes, as in GraphML, GEXF, GML and JSON."""

import contextlib
import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from attrs import frozen

from puzzles.graph.network import Graph
from puzzles.graph.weights import weight_attribute
from statesearch import InputError

OVER_TIME = object()  # in place of an attribute that has several values, each for a time


class Edge(NamedTuple):
    source: str
    target: str
    values: Mapping[str, Any]
    is_two_way: bool


@frozen
class Attributed:
    nodes: Mapping[Any, Mapping[str, Any]]
    edges: list[Edge]
    is_in_degrees: bool = False  # whether x and y are longitude and latitude

    def graph(self, weight: str | None, undirected: bool, unweighted: bool) -> tuple[Graph, str]:
        """The graph, and what was taken from the attributes."""
        attributes = list(dict.fromkeys(name for edge in self.edges for name in edge.values))
        name = None if unweighted else weight_attribute(attributes, weight)
        graph = Graph.from_mixed_edges(
            [(edge.source, edge.target, _cost(edge, name)) for edge in self.edges],
            [undirected or edge.is_two_way for edge in self.edges],
            self.nodes,
        )
        how = "each edge of weight 1" if name is None else f"with weights from {name}"
        if name is None and attributes and not unweighted:
            how += f" (--weight can name {' or '.join(map(str, attributes[:5]))})"
        for key in "name", "label":
            labels = {graph.number(node): values[key] for node, values in self.nodes.items() if key in values}
            add_aliases(graph, labels)
        return graph, how + self._locate(graph)

    def _locate(self, graph: Graph) -> str:
        for keys, geographic in (("lat", "lon"), True), (("y", "x"), True), (("x", "y"), False):
            if keys != ("y", "x") or self.is_in_degrees:
                with contextlib.suppress(InputError):
                    points = {
                        node: [_number(values.get(key), key) for key in keys]
                        for node, values in self.nodes.items()
                    }
                    graph.locate(points, geographic)
                    return f" and coordinates from {keys[0]} and {keys[1]}"
        return ""


def ends_of(edge: Element) -> tuple[str, str]:
    source, target = edge.get("source"), edge.get("target")
    if source is None or target is None:
        raise InputError("an <edge> lacks its source or its target")
    return source, target


def add_aliases(graph: Graph, labels: Mapping[int, Any]) -> None:
    """By the nodes' numbers. A label that would be ambiguous is left out."""
    texts = {number: label for number, label in labels.items() if label and isinstance(label, str)}
    counts = Counter(texts.values())
    graph.aliases.update(
        {text: number for number, text in texts.items() if counts[text] == 1 and graph.find(text) is None}
    )


def _cost(edge: Edge, name: str | None) -> float:
    if name is None:
        return 1
    value, what = edge.values.get(name), f"the {name} of the edge {edge.source} -> {edge.target}"
    if value is OVER_TIME:
        raise InputError(
            f"{what} changes with time; save the graph as it is at one moment, or give --unweighted"
        )
    return _number(value, what)


def _number(value: Any, what: str) -> float:
    """Numbers may come as text. Whole ones stay exact."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if number != number:
        raise InputError(f"{what} is {'missing' if value is None else f'{value!r:.32}'}; it must be a number")
    if isinstance(value, int):
        return int(value)
    return int(number) if isinstance(value, str) and value.strip().isdecimal() and number < 2**53 else number
