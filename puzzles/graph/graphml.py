"""Reads GraphML, as networkx, OSMnx and Gephi write it."""

import contextlib
import math
import unicodedata
from collections import Counter
from typing import Any
from xml.etree import ElementTree

from puzzles.graph.network import Graph
from statesearch import InputError
from statesearch.errors import unknown
from statesearch.reading import Text

_WEIGHTS = ("weight", "cost", "length", "distance", "travel_time", "time")


def read_graphml(text: Text, weight: str | None, undirected: bool) -> tuple[Graph, str]:
    if "<!ENTITY" in text.content:
        raise text.error(None, "this XML defines entities, which GraphML has no need of; remove them")
    try:
        root = ElementTree.fromstring(unicodedata.normalize("NFC", text.content).lstrip())
    except ElementTree.ParseError as error:
        raise text.error(error.position[0], f"this is not well-formed XML ({error})") from None
    top = root.find("{*}graph")
    if top is None or len(root.findall("{*}graph")) > 1:
        raise text.error(None, "a GraphML file should hold one <graph>")
    with text.at(None):
        nodes = {node.get("id"): values for node, values in _with_data(root, "node")}
        edges = _with_data(root, "edge")
        name = _weight_name(edges, weight)
        both_ways = undirected or top.get("edgedefault", "").strip() == "undirected"
        arcs = []
        for edge, values in edges:
            source, target = edge.get("source"), edge.get("target")
            if source is None or target is None:
                raise InputError("an <edge> lacks its source or its target")
            cost = (
                1
                if name is None
                else _number(values.get(name), f"the {name} of the edge {source} -> {target}")
            )
            arcs.append((source, target, cost))
            if (
                undirected
                or edge.get("directed") == "false"
                or (both_ways and edge.get("directed") != "true")
            ):
                arcs.append((target, source, cost))
        graph = Graph.from_edges(arcs, nodes=nodes)
    graph.undirected = both_ways
    how = "GraphML, " + ("each edge of weight 1" if name is None else f"with weights from {name}")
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


def _with_data(root: ElementTree.Element, tag: str) -> list[tuple[ElementTree.Element, dict[str, str]]]:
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


def _weight_name(edges: list[tuple[Any, dict[str, str]]], weight: str | None) -> str | None:
    present = {name.lower(): name for name in Counter(name for _, values in edges for name in values)}
    if weight is not None and weight.lower() not in present:
        raise unknown("edge attribute", weight, present.values())
    return next(
        (present[name] for name in ([weight.lower()] if weight else _WEIGHTS) if name in present), None
    )


def _number(text: str | None, what: str) -> float:
    try:
        value = float(text or "")
    except ValueError:
        value = math.nan
    if value != value:
        raise InputError(f"{what} is {'missing' if text is None else repr(text[:30])}; it must be a number")
    return int(value) if (text or "").strip().isdecimal() and value < 2**53 else value
