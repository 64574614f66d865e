"""Reads node-link JSON, as networkx, d3 and graphology write it."""

import json
import unicodedata
from typing import Any

from puzzles.graph.attributes import Attributed, Edge
from statesearch import InputError
from statesearch.reading import Text


def read_node_link(text: Text) -> Attributed:
    try:
        data = json.loads(text.content)
    except (ValueError, RecursionError) as error:
        raise text.error(None, f"cannot read this as JSON: {str(error)[:200]}") from None
    with text.at(None):
        nodes, links = _nodes_and_links(data)
        ends = [(link["source"], link["target"]) for link in links]
        ids = _ids(nodes, ends)
        by_name = dict(zip(map(_name, ids), nodes, strict=True))
        if len(by_name) < len(nodes):
            raise InputError('two nodes have the same "id", or the same name, as 1 and "1" do')
        keys = range(len(ids)) if _links_give_places(data, ids, ends) else map(_hashable, ids)
        names = dict(zip(keys, by_name, strict=True))
        is_directed = _is_directed(data, nodes)
        edges = [
            Edge(_end(names, source), _end(names, target), _values(link), _is_two_way(link, is_directed))
            for (source, target), link in zip(ends, links, strict=True)
        ]
    return Attributed(by_name, edges)


def _nodes_and_links(data: Any) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    keys = [key for key in ("links", "edges") if isinstance(data, dict) and isinstance(data.get(key), list)]
    if len(keys) != 1 or not isinstance(data.get("nodes"), list):
        raise InputError('this is JSON, but not node-link: a list "nodes", and one of "links" or "edges"')
    nodes, links = data["nodes"], data[keys[0]]
    if not all(isinstance(each, dict) for each in nodes + links):
        raise InputError('each node and each link must be an object, such as {"id": "a"}')
    if not all({"source", "target"} <= link.keys() for link in links):
        raise InputError('a link lacks its "source" or its "target"')
    return list(map(_flattened, nodes)), list(map(_flattened, links))


def _flattened(item: dict[str, Any]) -> dict[str, Any]:
    """Some programs put the attributes one level down, under a name such as attributes."""
    inner = {name: each for value in item.values() if isinstance(value, dict) for name, each in value.items()}
    inner.pop("id", None)
    return inner | item


def _ids(nodes: list[dict[str, Any]], ends: list[tuple[Any, Any]]) -> list[Any]:
    """A node that has none is known by its place in the list."""
    are_named = any(isinstance(source, str) for source, _ in ends)
    for field in ("id", "key", "name") if are_named else ("id", "key"):
        if any(field in node for node in nodes):
            return [node.get(field, place) for place, node in enumerate(nodes)]
    return list(range(len(nodes)))


def _links_give_places(data: dict[str, Any], ids: list[Any], ends: list[tuple[Any, Any]]) -> bool:
    """Older networkx always wrote places, and wrote `graph` as a list. Otherwise no id may be a number."""
    if not all(type(end) is int for pair in ends for end in pair):
        return False
    return isinstance(data.get("graph"), list) or not any(_name(each).isdecimal() for each in ids)


def _is_directed(data: dict[str, Any], nodes: list[dict[str, Any]]) -> bool:
    """Graphology, whose nodes have keys, is directed unless its `options` or an edge say otherwise."""
    options = data["options"] if isinstance(data.get("options"), dict) else {}
    is_graphology = "type" in options or all("key" in node and "id" not in node for node in nodes)
    is_directed = data.get("directed", is_graphology and options.get("type") != "undirected")
    if not isinstance(is_directed, int):
        raise InputError('"directed" must be true or false')
    return bool(is_directed)


def _is_two_way(link: dict[str, Any], is_directed: bool) -> bool:
    if not all(isinstance(link.get(word, False), int) for word in ("directed", "undirected")):
        raise InputError('a link\'s "directed" or "undirected" must be true or false')
    return bool(link.get("undirected", not link.get("directed", is_directed)))


def _values(link: dict[str, Any]) -> dict[str, Any]:
    own = link.keys() - {"source", "target", "key"}
    return {name: value for name, value in link.items() if name in own and not isinstance(value, dict)}


def _end(names: dict[Any, str], end: Any) -> str:
    if _hashable(end) not in names:
        raise InputError(f'a link ends at {end!r:.40}, and no node has that "id"')
    return names[_hashable(end)]


def _hashable(value: Any) -> Any:
    """JSON has lists where networkx had tuples."""
    if isinstance(value, dict):
        return str(value)
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _name(node_id: Any) -> str:
    return unicodedata.normalize("NFC", str(_hashable(node_id)))
