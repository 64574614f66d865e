"""Reads GEXF, GML, node-link JSON, and lists of edges and of neighbours, each with networkx's reader.

Those readers pass over some lines and merge some edges without a word, so each text is first put in a
form that they read whole.
"""

import ast
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from puzzles.graph.attributes import Attributed, Edge
from statesearch import InputError
from statesearch.errors import missing_extra
from statesearch.reading import Line, Text, read_xml

_GEXF = "{http://www.gexf.net/1.2draft}"  # the versions agree on nodes, edges and their attributes
_GML_TOKEN = re.compile(
    r'"[^"]*"|#.*|(?P<graph>\bgraph\s*\[)|(?<![\w.])(?P<digits>[0-9]+)(?=[eE][+-]?[0-9])|\b(?P<special>NaN|Inf)\b'
)
_EDGE_WITH_DATA = re.compile(r"([^{]*+)(\{.*\})\s*(?:#.*)?")


@contextmanager
def _reading(text: Text, format_name: str) -> Iterator[Any]:
    """Gives networkx, whose readers raise errors of many types at a damaged file."""
    try:
        import networkx
    except ImportError:
        raise missing_extra("graphs", f"{text.name}: reading {format_name}") from None
    try:
        yield networkx
    except (InputError, MemoryError):
        raise
    except Exception as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise text.error(None, f"cannot read this as {format_name}: {reason[:200]}") from None


def _attributed(text: Text, graph: Any, label: str | None = None) -> Attributed:
    """Names become text, as they are in every other file and on the command line."""
    names = {node: unicodedata.normalize("NFC", str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise text.error(None, 'two nodes have the same name, as 1 and "1" do')
    edges = [
        Edge(names[a], names[b], values, not graph.is_directed()) for a, b, values in graph.edges(data=True)
    ]
    return Attributed({names[node]: values for node, values in graph.nodes(data=True)}, edges, label=label)


def read_gexf(text: Text) -> Attributed:
    """networkx refuses a graph with both kinds of edge, so it is told that all are directed."""
    root = read_xml(text)
    for element in root.iter():
        element.tag = _GEXF + element.tag.rpartition("}")[2]
    top = root.find(f"{_GEXF}graph")
    if top is None or len(root.findall(f"{_GEXF}graph")) > 1:
        raise text.error(None, "a GEXF file should hold one <graph>")
    listed = top.findall(f"{_GEXF}edges[1]/{_GEXF}edge")
    if len(listed) < len(list(top.iter(f"{_GEXF}edge"))):
        raise text.error(None, "this GEXF has edges in more than one place; put them all in one <edges>")
    is_two_way, is_weighted = [], any("weight" in edge.attrib for edge in listed)
    for number, edge in enumerate(listed):
        kind = edge.attrib.pop("type", top.get("defaultedgetype", "undirected")).lower()
        if kind not in ("directed", "undirected", "mutual"):
            raise text.error(
                None, f"an edge's type is {kind[:30]!r}; it must be directed, undirected or mutual"
            )
        if not {"source", "target"} <= edge.attrib.keys():
            raise text.error(None, "an <edge> lacks its source or its target")
        is_two_way.append(kind != "directed")
        edge.set("id", str(number))
    top.set("defaultedgetype", "directed")
    with _reading(text, "GEXF") as networkx:
        graph = networkx.read_gexf(io.BytesIO(ElementTree.tostring(root)))
    # GEXF's own weight is 1 where it is left out, and Gephi does leave it out.
    defaults = ({"weight": 1} if is_weighted else {}) | graph.graph["edge_default"]
    found, edges = _attributed(text, graph, "label"), []
    for source, target, values, _ in found.edges:
        own = {name: value for name, value in values.items() if name != "id"}
        edges.append(Edge(source, target, defaults | own, is_two_way[int(values["id"])]))
    return Attributed(found.nodes, edges, label="label")


def read_gml(text: Text) -> Attributed:
    """Nodes go by their labels, as in networkx, if each has its own; and otherwise by their ids."""
    content = _GML_TOKEN.sub(_as_networkx_has_it, text.content)
    with _reading(text, "GML") as networkx:
        graph = networkx.parse_gml(content.encode("ascii", "xmlcharrefreplace").decode(), label="id")
        labels = {node: str(label) for node, label in graph.nodes(data="label") if label is not None}
        if len(set(labels.values())) == len(graph):
            graph = networkx.relabel_nodes(graph, labels)
    if any(bool(own) != graph.is_directed() for *_, own in graph.edges(data="directed") if own is not None):
        raise text.error(
            None, "an edge has a direction of its own; only `directed` for the whole graph is read"
        )
    return _attributed(text, graph, "label")


def _as_networkx_has_it(token: re.Match[str]) -> str:
    """It would read 1e+06 as 1, and refuse parallel edges, igraph's NaN and some strings of several lines."""
    if token["graph"]:
        return "graph [ multigraph 1 "
    if token["digits"]:
        return f"{token['digits']}.0"
    if token["special"]:
        return token[0].upper()
    return "" if token[0].startswith("#") else token[0].replace("\n", " ")


def read_node_link(text: Text) -> Attributed:
    with _reading(text, "JSON") as networkx:
        data = json.loads(text.content)
        keys = [
            key for key in ("links", "edges") if isinstance(data, dict) and isinstance(data.get(key), list)
        ]
        if len(keys) != 1 or not isinstance(data.get("nodes"), list):
            raise text.error(
                None, 'this is JSON, but not node-link: a list "nodes", and one of "links" or "edges"'
            )
        if not isinstance(data.get("directed", False), int):
            raise text.error(None, '"directed" must be true or false')
        if any(isinstance(link, dict) and {"directed", "undirected"} & link.keys() for link in data[keys[0]]):
            raise text.error(None, 'a link has a direction of its own; only "directed" at the top is read')
        # A key of its own keeps each link from merging with another.
        links = [_flattened(link) | {"key": number} for number, link in enumerate(data[keys[0]])]
        goes_by_name = all("id" not in node for node in data["nodes"]) and any(
            isinstance(link["source"], str) for link in links
        )
        graph = networkx.node_link_graph(
            data | {"multigraph": True, "links": links}, edges="links", name="name" if goes_by_name else "id"
        )
    if len(graph) > len(data["nodes"]):
        stranger = list(graph)[len(data["nodes"])]
        raise text.error(None, f'a link ends at {stranger!r:.40}, and no node has that "id"')
    if len(graph) < len(data["nodes"]):
        raise text.error(None, 'two nodes have the same "id"')
    has_names = any("name" in values for _, values in graph.nodes(data=True))
    return _attributed(text, graph, "name" if has_names else "label")


def _flattened(link: dict[str, Any]) -> dict[str, Any]:
    """Some programs put a link's attributes one level down, under a name such as metadata."""
    inner = {name: each for value in link.values() if isinstance(value, dict) for name, each in value.items()}
    return inner | {name: value for name, value in link.items() if not isinstance(value, dict)}


def read_edge_list(text: Text) -> Attributed:
    """Each line has two nodes and their attributes as a Python dict."""
    rows = []
    for number, line in text.lines(comments=("#",)):
        found = _EDGE_WITH_DATA.fullmatch(line.strip())
        ends = _words(found[1].strip() if found else line)
        if len(ends) != 2:
            raise text.error(number, "expected two nodes and their attributes, such as: a b {'weight': 2}")
        rows.append("\t".join([*ends, _plain_dict(text, number, found[2] if found else "{}")]))
    with _reading(text, "a list of edges") as networkx:
        graph = networkx.parse_edgelist(rows, None, "\t", networkx.MultiDiGraph)
    return _attributed(text, graph)


def read_adjacency_list(text: Text) -> Attributed:
    """A line has a node and its neighbours; or, in the multiline form, a node and how many lines follow."""
    lines = [Line(number, re.sub(r"\s#.*", "", line)) for number, line in text.lines(comments=("#",))]
    is_multiline = any("{" in line.text for line in lines)
    rows = []
    for number, line in lines:
        found = _EDGE_WITH_DATA.fullmatch(line.strip())
        words = [found[1].strip(" \t,;"), _plain_dict(text, number, found[2])] if found else _words(line)
        if ("{" in line and not found) or re.search(r":|->|=", words[0][-2:] + "".join(words[1:2])[:1]):
            raise text.error(number, "expected a node and its neighbours, with nothing else between them")
        rows.append("\t".join(words))
    with _reading(text, "an adjacency list") as networkx:
        parse = networkx.parse_multiline_adjlist if is_multiline else networkx.parse_adjlist
        graph = parse(iter(rows), "\0", "\t", networkx.MultiDiGraph)
    return _attributed(text, graph)


def _words(line: str) -> list[str]:
    """Names may have spaces in them if something else parts them. A name such as (0, 1) is one word."""
    separators = ",;\t" if re.search(r"[,;\t]", re.sub(r"\(.*?\)", "", line)) else " "
    words = re.findall(rf"(?:\([^()]*\)|[^{separators}])+", line)
    return [word.strip() for word in words if word.strip()]


def _plain_dict(text: Text, line: int, written: str) -> str:
    """networkx writes NumPy's numbers as np.float64(2.0), which it cannot read back."""
    plain = re.sub(r"\b(?:np|numpy)\.\w+\(([^()]*)\)", r"\1", written)
    try:
        if isinstance(values := ast.literal_eval(plain), dict):
            return repr(values)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        pass
    raise text.error(line, "cannot read these attributes; write them as in {'weight': 2}")
