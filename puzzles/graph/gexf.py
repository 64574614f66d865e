"""Reads GEXF of any version. Values stay text until one is needed as a number."""

from typing import Any
from xml.etree.ElementTree import Element

from puzzles.graph.attributes import OVER_TIME, Attributed, Edge, ends_of
from statesearch import InputError
from statesearch.reading import Text, read_xml


def read_gexf(text: Text) -> Attributed:
    graphs = read_xml(text).findall("{*}graph")
    if len(graphs) != 1:
        raise text.error(None, "a GEXF file should hold one <graph>")
    (top,) = graphs
    nodes = {node.get("id"): values for node, values in _with_values(top, "node")}
    if None in nodes:
        raise text.error(None, "a <node> lacks its id")
    listed = _with_values(top, "edge")
    # GEXF's own weight is 1 where it is left out, and Gephi does leave it out.
    unit = {"weight": 1} if any("weight" in edge.attrib for edge, _ in listed) else {}
    with text.at(None):
        edges = [Edge(*ends_of(edge), unit | values, _is_two_way(edge, top)) for edge, values in listed]
    return Attributed(nodes, edges)


def _is_two_way(edge: Element, top: Element) -> bool:
    kind = edge.get("type", top.get("defaultedgetype", "undirected")).lower()
    if kind not in ("directed", "undirected", "mutual"):
        raise InputError(f"an edge's type is {kind[:30]!r}; it must be directed, undirected or mutual")
    return kind != "directed"


def _with_values(top: Element, tag: str) -> list[tuple[Element, dict[str, Any]]]:
    """Each node or edge, with its attributes by their titles."""
    titles, defaults = {"weight": "weight"}, {}
    for declared in top.findall(f"{{*}}attributes[@class='{tag}']/{{*}}attribute"):
        key = declared.get("id", "")
        title = titles.setdefault(key, declared.get("title", key))
        if (default := declared.findtext("{*}default")) is not None:
            defaults[title] = default
    return [(each, defaults | _values(each, titles)) for each in top.findall(f".//{{*}}{tag}")]


def _values(element: Element, titles: dict[str, str]) -> dict[str, Any]:
    listed: dict[str, Any] = {}
    for each in element.findall("{*}attvalues/{*}attvalue"):
        key, value = each.get("for", each.get("id", "")), each.get("value")
        title = titles.get(key, key)
        if listed.setdefault(title, value) != value:
            listed[title] = OVER_TIME
    return {name: element.get(name) for name in ("label", "weight") if name in element.attrib} | listed
