"""Reads GraphML, as networkx, OSMnx and Gephi write it."""

import contextlib
import math
import unicodedata
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from puzzles.graph.network import Graph
from puzzles.graph.weights import weight_attribute
from statesearch import InputError
from statesearch.reading import Text

_IS_DIRECTED = {"true": True, "1": True, "directed": True, "false": False, "0": False, "undirected": False}
_NOT_READ = {
    "hyperedge": "hyperedges, which join any number of nodes; replace each with ordinary edges",
    "locator": "a <locator>, which points to a part of the graph that is kept elsewhere; put that part here",
}


def read_graphml(text: Text, weight: str | None, undirected: bool) -> tuple[Graph, str]:
    """The graph, and how it was read."""
    root = _parsed(text)
    top = root.find("{*}graph")
    if top is None or len(root.findall("{*}graph")) > 1:
        raise text.error(None, "a GraphML file should hold one <graph>")
    for tag, what in _NOT_READ.items():
        if root.find(f".//{{*}}{tag}") is not None:
            raise text.error(None, f"this GraphML has {what}")
    with text.at(None):
        nodes = {node.get("id"): values for node, values in _with_data(root, "node")}
        edges = _with_data(root, "edge")
        name = weight_attribute((name for _, values in edges for name in values), weight)
        is_directed = dict(_directions(top))
        graph = Graph.from_mixed_edges(
            [(*_ends(edge), _cost(edge, values, name)) for edge, values in edges],
            [undirected or not is_directed.get(edge, True) for edge, _ in edges],
            nodes,
        )
    how = "GraphML, " + ("each edge of weight 1" if name is None else f"with weights from {name}")
    if name is None and (others := list(dict.fromkeys(key for _, values in edges for key in values))):
        how += f" (--weight can name {' or '.join(others[:5])})"
    crs = " ".join(data.text or "" for data in top.findall("{*}data")).lower()
    for keys, geographic in (("lat", "lon"), True), (("y", "x"), True), (("x", "y"), False):
        if keys != ("y", "x") or "epsg:4326" in crs:
            with contextlib.suppress(InputError):
                graph.locate(
                    {node: [_number(values.get(key), key) for key in keys] for node, values in nodes.items()},
                    geographic,
                )
                return graph, f"{how} and coordinates from {keys[0]} and {keys[1]}"
    return graph, how


def _parsed(text: Text) -> Element:
    if "<!ENTITY" in text.content:
        raise text.error(None, "this XML defines entities, which GraphML has no need of; remove them")
    try:
        return ElementTree.fromstring(unicodedata.normalize("NFC", text.content).lstrip())
    except ElementTree.ParseError as error:
        raise text.error(error.position[0], f"this is not well-formed XML ({error})") from None


def _directions(top: Element) -> Iterator[tuple[Element, bool]]:
    """Whether each edge is directed. One that does not say follows the <graph> that it is written in."""
    waiting = [(top, True)]
    while waiting:
        element, default = waiting.pop()
        tag = element.tag.rpartition("}")[2]
        if tag == "graph":
            default = _is_directed(element, "edgedefault", default)
        elif tag == "edge":
            yield element, _is_directed(element, "directed", default)
        waiting += [(child, default) for child in element]


def _is_directed(element: Element, attribute: str, default: bool) -> bool:
    word = element.get(attribute, "").strip().lower()
    if word and word not in _IS_DIRECTED:
        expected = "true or false" if attribute == "directed" else "directed or undirected"
        raise InputError(f"{attribute} is {word[:30]!r}; it must be {expected}")
    return _IS_DIRECTED.get(word, default)


def _ends(edge: Element) -> tuple[str, str]:
    source, target = edge.get("source"), edge.get("target")
    if source is None or target is None:
        raise InputError("an <edge> lacks its source or its target")
    return source, target


def _cost(edge: Element, values: dict[str, str], name: str | None) -> float:
    if name is None:
        return 1
    source, target = _ends(edge)
    return _number(values.get(name), f"the {name} of the edge {source} -> {target}")


def _with_data(root: Element, tag: str) -> list[tuple[Element, dict[str, str]]]:
    keys = [key for key in root.findall("{*}key") if key.get("for", "all") in (tag, "all")]
    names = {key.get("id"): key.get("attr.name") or key.get("id", "") for key in keys}
    defaults = {
        names[key.get("id")]: key.findtext("{*}default", "")
        for key in keys
        if key.find("{*}default") is not None
    }
    return [
        (
            element,
            defaults
            | {
                names.get(data.get("key"), data.get("key", "")): data.text or ""
                for data in element.findall("{*}data")
            },
        )
        for element in root.findall(f".//{{*}}{tag}")
    ]


def _number(text: str | None, what: str) -> float:
    try:
        value = float(text or "")
    except ValueError:
        value = math.nan
    if value != value:
        raise InputError(f"{what} is {'missing' if text is None else repr(text[:30])}; it must be a number")
    return int(value) if (text or "").strip().isdecimal() and value < 2**53 else value
