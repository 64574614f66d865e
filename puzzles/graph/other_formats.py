"""Recognises the graph formats that we do not read, so that none is taken for a table or for GraphML."""

import re
from pathlib import PurePath

from statesearch.reading import Text

_HEAD = 100_000
# Each format's endings, and a pattern that gives it away. `\A` is the start of the file, `^` that of a line.
_FORMATS = {
    "GEXF": (".gexf", r"\A\s*(?=<)[\s\S]*?<gexf\b"),
    "OpenStreetMap XML": (".osm", r"\A\s*(?=<)[\s\S]*?<osm\b"),
    "Matrix Market": (".mtx", r"^%+ ?MatrixMarket\b"),
    "GML": (".gml", r"^[ \t]*graph\s*\[\s*\w+\s+[\[\"\w]"),
    "JSON": (".json .jsonl .geojson .cyjs", r'\A\s*(\{\s*"|\[\s*[\[{"])'),
    "DOT": (".dot .gv", r'^[ \t]*(strict\s+)?(di)?graph(\s+\w+|\s+".*")?\s*\{'),
    "TSPLIB": (".tsp .atsp .vrp .hcp", r"^[ \t]*(EDGE_WEIGHT_TYPE|NODE_COORD_SECTION|EDGE_DATA_SECTION)\b"),
    "Pajek": (".paj", r"^\*(vertices|arcs|edges)"),
    "another kind of DIMACS": (".col .clq", r"^p +(edges?|col|max|min|asn|cnf|tw|aux +sp) +\w+ +\d"),
    "an adjacency list": (".adjlist .adj .lgl", r"\A#.*\n# GMT |^\S+ \{['}]"),
    "networkx's list of edges with attributes": ("", r"^\S+ \S+ \{'"),
    "METIS": (".metis", ""),
    "Cytoscape's SIF": (".sif", ""),
    "the Trivial Graph Format": (".tgf", r"\A(\d+([ \t].*)?\n)+#[ \t]*\n\d+[ \t]+\d+\b"),
    "GDF": (".gdf", r"^nodedef>"),
    "UCINET's DL": (".dl", r"\A\s*dl\b[\s,]+n\s*="),
    "LEDA": (".gw", r"^LEDA\.GRAPH\b"),
    "TNTP": (".tntp", r"^<NUMBER OF (ZONES|NODES)>"),
    "SteinLib's STP": (".stp", r"^33D32945\b"),
    "KONECT's bipartite list": ("", r"\A% bip\b"),
}  # fmt: skip
_FIRST_ELEMENT = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:\w+:)?(\w+)", re.DOTALL
)


def is_graphml(text: Text) -> bool:
    found = _FIRST_ELEMENT.match(text.content, 0, _HEAD)
    return found[1].lower() == "graphml" if found else _is_xml(text) and "<graphml" in text.content[:_HEAD]


def refuse_other_formats(text: Text, trust_ending: bool) -> None:
    head, ending = text.content[:_HEAD], PurePath(text.name.lower().removesuffix(".gz")).suffix
    remedy = "save the graph as GraphML, or as a table with the columns from, to and weight"
    for name, (_, pattern) in _FORMATS.items():
        if pattern and re.search(pattern, head, re.MULTILINE | re.IGNORECASE):
            raise text.error(None, f"this is {name}, which is not read; {remedy}")
    if _is_xml(text):
        raise text.error(None, f"this is XML, but not GraphML; {remedy}")
    for name, (endings, _) in _FORMATS.items():
        if trust_ending and ending in endings.split():
            problem = f"{ending} stands for {name}, which is not read"
            raise text.error(None, f"{problem}; {remedy}. If it is such a table, give --layout edges")


def _is_xml(text: Text) -> bool:
    return bool(
        re.match(r"\s*<(\?xml|!--|!DOCTYPE|\w+(\s+[\w:]+=|>\s*<))", text.content[:1000], re.IGNORECASE)
    )
