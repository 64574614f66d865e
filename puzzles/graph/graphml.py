"""Reads GraphML, as networkx, OSMnx and Gephi write it."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from puzzles.graph.attributes import Attributed, Edge, ends_of
from statesearch import InputError
from statesearch.reading import Text, read_xml

_IS_DIRECTED = {"true": True, "1": True, "directed": True, "false": False, "0": False, "undirected": False}
_NOT_READ = {
    "hyperedge": "hyperedges, which join any number of nodes; replace each with ordinary edges",
    "locator": "a <locator>, which points to a part of the graph that is kept elsewhere; put that part here",
}


def read_graphml(text: Text) -> Attributed:
    root = read_xml(text)
    top = root.find("{*}graph")
    if top is None or len(root.findall("{*}graph")) > 1:
        raise text.error(None, "a GraphML file should hold one <graph>")
    for tag, what in _NOT_READ.items():
        if root.find(f".//{{*}}{tag}") is not None:
            raise text.error(None, f"this GraphML has {what}")
    with text.at(None):
        is_directed = dict(_directions(top))
        edges = [
            Edge(*ends_of(edge), values, not is_directed.get(edge, True))
            for edge, values in _with_data(root, "edge")
        ]
    nodes = {node.get("id"): values for node, values in _with_data(root, "node")}
    crs = " ".join(data.text or "" for data in top.findall("{*}data")).lower()
    return Attributed(nodes, edges, is_in_degrees="epsg:4326" in crs)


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
