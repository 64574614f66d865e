"""Reads what a list of edges says about which of them run both ways."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from statesearch.reading import Table, Text

_YES, _NO = ("yes", "y", "true", "t", "1"), ("no", "n", "false", "f", "0", "")
_WORDS = {
    **dict.fromkeys(["undirected", "mutual", "both", "bidirectional", "twoway"], True),
    **dict.fromkeys(["directed", "oneway", "forward", ""], False),
}
_YES_IS_TWO_WAY = _WORDS | dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_YES_IS_ONE_WAY = _WORDS | dict.fromkeys(_YES, False) | dict.fromkeys(_NO, True)
# For each heading, whether each value under it means both ways.
_HEADINGS = {
    **dict.fromkeys(["directed", "isdirected", "oneway", "isoneway"], _YES_IS_ONE_WAY),
    **dict.fromkeys(["undirected", "bidirectional", "twoway", "bothways"], _YES_IS_TWO_WAY),
    **dict.fromkeys(["type", "edgetype", "direction"], _WORDS),
    "dirflag": {"0": True, "1": False, "": False},  # GMNS's
}
_OF_STREETS = ("oneway", "isoneway", "twoway", "bothways", "bidirectional")


def direction_column(table: Table) -> int | None:
    """A column called type is one only if it says so, as Gephi's does; it may as well say road or rail."""
    for place, heading in enumerate(table.headings):
        if heading in _HEADINGS:
            values = {_plain(cell) for cell in table.column(place)[1:]} - {""}
            if _HEADINGS[heading] is not _WORDS or values & _WORDS.keys():
                return place
    return None


def two_way_rows(table: Table, place: int, edges: Sequence[tuple[Any, Any, Any]]) -> list[bool]:
    """For each row below the header, whether its edge is to be added the other way round too."""
    meaning, body = _HEADINGS[table.headings[place]], table.body()
    for line, cell in zip(body.lines, body.column(place), strict=True):
        if _plain(cell) not in meaning:
            raise table.text.error(
                line, f"{cell[:30]!r} under {table.rows[0][place]} says neither directed nor undirected"
            )
    is_two_way = [meaning[_plain(cell)] for cell in body.column(place)]
    if table.headings[place] not in _OF_STREETS:
        return is_two_way
    # OSMnx gives a two-way street a row for each direction, each with a weight of its own.
    streets = set(compress(edges, is_two_way))
    ends = {(source, target) for source, target, _ in streets}
    if any((target, source) not in ends for source, target in ends):
        for line, (source, target, weight) in compress(zip(body.lines, edges, strict=True), is_two_way):
            if (target, source) in ends and (target, source, weight) not in streets:
                raise table.text.error(
                    line,
                    f"{source} to {target} has another weight than {target} to {source}, and other two-way "
                    "streets have only one row; mark each row that is only one direction as one-way",
                )
    return [both and (edge[1], edge[0]) not in ends for edge, both in zip(edges, is_two_way, strict=True)]


def is_declared_undirected(text: Text) -> bool:
    """The files of the KONECT and SNAP collections say so in their first line."""
    return bool(re.match(r"% sym\b|# Undirected graph\b", text.content))


def _plain(cell: str) -> str:
    return re.sub(r"(?<=[a-z])[ _-]", "", cell.lower())
