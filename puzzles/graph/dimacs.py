"""Reads the files of the 9th DIMACS Challenge: arcs (.gr), coordinates (.co) and queries (.p2p).

Nodes count from 1.
"""

import io
import re
import warnings
from typing import Any

from puzzles.graph.network import Graph, check_size
from statesearch.reading import Text, whole_number

_HEADER = re.compile(
    r"^[ \t]*p[ \t]+(?:sp[ \t]+(\S+)[ \t]+(\S+)|aux[ \t]+sp[ \t]+co[ \t]+(\S+))", re.MULTILINE | re.IGNORECASE
)
_QUERIES = re.compile(r"^[ \t]*p[ \t]+aux[ \t]+sp[ \t]+(\S+)[ \t]+(\S+)", re.MULTILINE | re.IGNORECASE)


def is_dimacs(text: Text) -> bool:
    return bool(_HEADER.search(text.content, 0, 100_000))


def read_arcs(text: Text, undirected: bool) -> Graph:
    header = _HEADER.search(text.content)
    if not (header and header[1]):
        raise text.error(None, "this holds coordinates, not arcs; give it with --coordinates")
    with text.at(text.content.count("\n", 0, header.start()) + 1):
        nodes, arcs = (whole_number(header[k], "a size") for k in (1, 2))
        check_size(nodes, arcs)
    table = _records(text, header, "a", arcs, nodes, 2)
    weights = table[:, 2]
    if (weights < 0).any():
        raise text.error(
            _line_of(text, "a", int(weights.argmin())), "a negative weight; weights must be zero or more"
        )
    if weights.max(initial=0) >= 2**53:
        raise text.error(_line_of(text, "a", int(weights.argmax())), "a weight beyond 2**53")
    whole = (weights % 1 == 0).all()
    return Graph(
        range(1, nodes + 1),
        table[:, 0] - 1,
        table[:, 1] - 1,
        weights.astype("int64") if whole else weights,
        undirected,
    )


def add_coordinates(text: Text, graph: Graph) -> str:
    import numpy as np

    header = _HEADER.search(text.content)
    if not (header and header[3]) or graph.names != range(1, len(graph.names) + 1):
        raise text.error(None, "DIMACS coordinates start with `p aux sp co`, and go with a DIMACS graph")
    table = _records(text, header, "v", len(graph.names), len(graph.names), 1)
    points = np.full((len(table), 2), np.nan)
    points[table[:, 0].astype(int) - 1] = table[:, 1:]
    # Road files hold millionths of a degree. If these do not, the scaling still keeps estimates admissible.
    geographic = bool(1e6 < abs(points).max(initial=0) <= 180e6 and abs(points[:, 1]).max() <= 90e6)
    with text.at(None):
        graph.locate(points[:, ::-1] / 1e6 if geographic else points, geographic)
    return "longitude and latitude" if geographic else "x and y"


def has_queries(text: Text) -> bool:
    return bool(_QUERIES.search(text.content, 0, 100_000))


def read_queries(text: Text) -> list[tuple[int, list[str]]]:
    """Each query's line and its ends. A line that is no query has none."""
    header = _QUERIES.search(text.content)
    assert header
    first = text.content.count("\n", 0, header.start()) + 1
    if header[1].lower() != "p2p":
        raise text.error(first, f"these are {header[1][:20]} queries, and only p2p queries are read")
    rows = [(number, line.split()) for number, line in text.lines(comments=("c",))]
    rows = [(number, words) for number, words in rows if number > first or words[0] == "q"]
    with text.at(first):
        count = whole_number(header[2], "the number of queries")
    if len(rows) != count or not rows:
        raise text.error(None, f"expected {count:,} queries, and found {len(rows):,}; is the file cut short?")
    return [(number, words[1:] if words[0].lower() == "q" else []) for number, words in rows]


def _records(
    text: Text, header: re.Match[str], letter: str, count: int, nodes: int, node_columns: int
) -> Any:
    import numpy as np

    body = text.content[header.end() :]
    try:
        with warnings.catch_warnings(action="ignore"):  # about a file with no records
            found = np.loadtxt(
                io.BytesIO(body.encode("ascii", "replace")),
                [("letter", "U2"), ("numbers", float, 3)],
                comments="c",
                ndmin=1,
            )
        table = found["numbers"]
        if not ((found["letter"] == letter).all() and np.isfinite(table).all()):
            raise ValueError
    except ValueError:
        good = re.compile(rf"\s*({letter}(\s+[+-]?[0-9]+\.?[0-9]*){{3}}\s*)?(c.*)?")
        lines = enumerate(body.split("\n"), text.content.count("\n", 0, header.end()) + 1)
        line = next((number for number, line in lines if not good.fullmatch(line)), None)
        raise text.error(line, f"expected `{letter}` and three numbers") from None
    if len(table) != count:
        raise text.error(
            None,
            f"expected {count:,} lines that start with `{letter}`, "
            f"and found {len(table):,}; is the file cut short?",
        )
    named = table[:, :node_columns]
    wrong = ((named < 1) | (named > nodes) | (named % 1 != 0)).any(axis=1)
    if wrong.any():
        raise text.error(
            _line_of(text, letter, int(wrong.argmax())), f"no such node; they run from 1 to {nodes}"
        )
    return table


def _line_of(text: Text, letter: str, record: int) -> int:
    return [line.number for line in text.lines() if line.text.split()[0] == letter][record]
