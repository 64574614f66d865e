"""Tells a graph file's format, so that none is taken for a table. One that we do not read is refused."""

import re
from enum import StrEnum
from pathlib import PurePath

from puzzles.graph import dimacs, matrix_market
from statesearch.reading import Text, xml_root


class Format(StrEnum):
    GRAPHML = "GraphML"
    GEXF = "GEXF"
    GML = "GML"
    NODE_LINK = "node-link JSON"
    EDGE_LIST = "networkx's list of edges"
    ADJACENCY = "an adjacency list"
    MATRIX_MARKET = "Matrix Market"
    DIMACS = "DIMACS arcs"
    TABLE = "a table"


_HEAD = 100_000
_XML = {"graphml": Format.GRAPHML, "gexf": Format.GEXF}
_XML_NOT_READ = {
    "osm": "OpenStreetMap XML",
    "gxl": "GXL",
    "graph": "XGMML",
    "kml": "KML",
    "net": "a SUMO network",
}
_TOP = r"\A\s*+(#.*+\s*+)*+"  # up to the first line that is no comment
_CELL = r"(\([^()\n]{0,99}\)|[^{\n,;\t])"  # a character of a name, or a name in brackets
# Each format's endings, and a pattern that gives it away. `\A` is the start of the file, `^` that of a line.
_READ = {
    Format.MATRIX_MARKET: (".mtx", matrix_market.BANNER),
    Format.GML: (".gml", r"^[ \t]*graph\s*\[\s*+(#.*+\s*+)*+\w+\s*[\[\"\w]"),
    Format.NODE_LINK: (".json", r'\A\s*(\{\s*"|\[\s*[\[{"])'),
    # The three lines that networkx writes on top; or a node, its number of neighbours, and the first of them.
    Format.ADJACENCY: (
        ".adjlist",
        rf"\A#.*\n+# GMT .*\n+#|{_TOP}(\S+ 0\s++)*+\S+ \d+ *\n\s*+\S+ \{{['\"}}]",
    ),
    Format.EDGE_LIST: ("", rf"{_TOP}({_CELL}++[,;\t]){{0,2}}{_CELL}*+(?<=[ \t,;])\{{(['\"].*)?\}}"),
}
_NOT_READ = {
    "GeoJSON": (".geojson", r'\A\s*\{[^[]*"FeatureCollection"'),
    "Cytoscape's JSON": (".cyjs", r'\A\s*\{[\s\S]*"elements"\s*:\s*\{\s*"(nodes|edges)"'),
    "JSON Lines": (".jsonl", r'\A\s*\{\s*".*\}\n\s*\{\s*"'),
    "graph6": (".g6 .s6 .d6", r"\A>>(di)?(graph|sparse)6<<"),
    "DOT": (".dot .gv", r'^[ \t]*(strict\s+)?(di)?graph(\s+\w+|\s+".*")?\s*\{'),
    "TSPLIB": (".tsp .atsp .vrp .hcp", r"^[ \t]*(EDGE_WEIGHT_TYPE|NODE_COORD_SECTION|EDGE_DATA_SECTION)\b"),
    "Pajek": (".paj", r"^\*(vertices|arcs|edges)"),
    "another kind of DIMACS": (".col .clq", r"^p +(edges?|col|max|min|asn|cnf|tw|aux +sp) +\w+ +\d"),
    "LGL": (".lgl", ""),
    "METIS": (".metis .graph", ""),
    "Cytoscape's SIF": (".sif", ""),
    "the Trivial Graph Format": (".tgf", r"\A(\d+([ \t].*)?\n)+#[ \t]*\n\d+[ \t]+\d+\b"),
    "GDF": (".gdf", r"^nodedef>"),
    "UCINET's DL": (".dl", r"\A\s*dl\b[\s,]+n\s*="),
    "LEDA": (".gw", r"^LEDA\.GRAPH\b"),
    "TNTP": (".tntp", r"^<NUMBER OF (ZONES|NODES)>"),
    "SteinLib's STP": (".stp", r"^33D32945\b"),
    "KONECT's bipartite list": ("", r"\A% bip\b"),
}  # fmt: skip
_REMEDY = "save the graph as GraphML, or as a table with the columns from, to and weight"


def format_of(text: Text, is_said_to_be_a_table: bool) -> Format:
    """What a file holds counts for more than its name."""
    if (root := xml_root(text)) is not None:
        if root not in _XML:
            name = _XML_NOT_READ.get(root, "XML, but not GraphML or GEXF")
            raise text.error(None, f"this is {name}, which is not read; {_REMEDY}")
        return _XML[root]
    if dimacs.is_dimacs(text):
        return Format.DIMACS
    head, ending = text.content[:_HEAD], PurePath(text.name.lower().removesuffix(".gz")).suffix
    for name, (_, pattern) in (_NOT_READ | _READ).items():
        if is_said_to_be_a_table and name is Format.ADJACENCY:
            continue
        if pattern and re.search(pattern, head, re.MULTILINE | re.IGNORECASE):
            if isinstance(name, Format):
                return name
            raise text.error(None, f"this is {name}, which is not read; {_REMEDY}")
    if ending == ".adj" and not is_said_to_be_a_table:
        raise text.error(None, ".adj stands for several formats; give --layout adjacency, matrix or edges")
    for name, (endings, _) in (_NOT_READ | _READ).items():
        if not is_said_to_be_a_table and ending in endings.split():
            if isinstance(name, Format):
                return name
            problem = f"{ending} stands for {name}, which is not read"
            raise text.error(None, f"{problem}; {_REMEDY}. If it is such a table, give --layout edges")
    return Format.TABLE
