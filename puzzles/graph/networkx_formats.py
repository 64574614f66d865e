"""Reads GML, and lists of edges and of neighbours, each with networkx's reader.

Those readers pass over some lines and merge some edges without a word, so each text is first put in a
form that they read whole.
"""

import ast
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from puzzles.graph.attributes import Attributed, Edge
from statesearch import InputError
from statesearch.errors import missing_extra
from statesearch.reading import Line, Text

_GML_TOKEN = re.compile(
    r'"[^"]*"|(?P<remark>#.*|\bCreator[ \t]+[A-Za-z][\w.]*(?:[ \t][\w. \t]*\n)?)|(?P<graph>\bgraph\s*\[)'
    r"|(?<![\w.])(?P<digits>[0-9]+)(?=[eE][+-]?[0-9])|\b(?P<special>NaN|Inf)\b"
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


def _attributed(text: Text, graph: Any) -> Attributed:
    """Names become text, as they are in every other file and on the command line."""
    names = {node: unicodedata.normalize("NFC", str(node)) for node in graph}
    if len(set(names.values())) < len(names):
        raise text.error(None, 'two nodes have the same name, as 1 and "1" do')
    edges = [
        Edge(names[a], names[b], values, not graph.is_directed()) for a, b, values in graph.edges(data=True)
    ]
    return Attributed({names[node]: values for node, values in graph.nodes(data=True)}, edges)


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
    return _attributed(text, graph)


def _as_networkx_has_it(token: re.Match[str]) -> str:
    """It would read 1e+06 as 1, and refuse parallel edges, NaN, Gephi's bare name and some long strings."""
    if token["graph"]:
        return "graph [ multigraph 1 "
    if token["digits"]:
        return f"{token['digits']}.0"
    if token["special"]:
        return token[0].upper()
    return "\n" * token[0].count("\n") if token["remark"] else token[0].replace("\n", " ")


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
