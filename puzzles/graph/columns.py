"""Works out what the columns of a list of edges hold, and asks where that is unclear."""

import re
from typing import NamedTuple

from puzzles.graph.directions import direction_column
from statesearch.errors import unknown
from statesearch.reading import Table, is_number

_ENDS = (
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("start", "end"),
    ("start", "goal"), ("origin", "destination"), ("source", "destination"), ("tail", "head"), ("u", "v"),
)  # fmt: skip
_CUT_AT = 10  # letters, in the headings of a shapefile
WEIGHTS = ("weight", "cost")
_NAME_THEM = "call the ends from and to in a header, or give --from-column and --to-column"
_MEASURES = ("distance", "dist", "length", "time", "duration", "minutes", "seconds", "km", "miles", "price")
_LABELS = ("id", "key", "line", "index", "edge", "edgeid", "link", "linkid", "arc", "nr", "no", "year", "")


class EdgeColumns(NamedTuple):
    source: int
    target: int
    weight: int | None
    direction: int | None


def edge_columns(
    table: Table,
    has_header: bool,
    source: int | None,
    target: int | None,
    weight: int | None,
    may_ask: bool = True,
    unweighted: bool = False,
) -> EdgeColumns:
    """Fills in the columns that the user has not named."""
    if source is None and target is None:
        named = end_columns(table) if has_header else None
        source, target = named or _unnamed_ends(table, has_header, weight, may_ask)
        if has_header and any(table.headings[k].startswith(WEIGHTS) for k in (source, target)):
            raise table.text.error(table.lines[0], f"cannot tell which columns hold the nodes; {_NAME_THEM}")
    elif source is None or target is None or len({source, target, weight}) < 3:
        raise table.text.error(
            None, "the two ends and the weight each need a column of their own; name both ends"
        )
    if has_header and (place := table.find(["reversecost", "reverseweight"])) is not None:
        raise table.text.error(
            table.lines[0], f"{table.rows[0][place]} is not read, so give each direction a row of its own"
        )
    direction = direction_column(table) if has_header else None
    if weight is None and not unweighted:
        others = [k for k in range(len(table.rows[0])) if k not in (source, target, direction)]
        weight = _weight_column(table, has_header, others, numeric_columns(table))
    return EdgeColumns(source, target, weight, direction)


def end_columns(table: Table) -> tuple[int, int] | None:
    """The columns that the header calls source and target, in whatever words."""
    headings = table.headings
    for first, second in _ENDS:
        if first in headings and second in headings:
            return headings.index(first), headings.index(second)
    for place, heading in enumerate(headings):
        if len(heading) > 3:  # station1 and station2, from_node and to_node
            twins = [
                re.sub("1$", "2", heading),
                *(b + heading[len(a) :] for a, b in _ENDS[:-1] if heading.startswith(a)),
            ]
            for twin in (each for each in twins if each != heading):
                other = _column_called(table, twin, is_cut=len(table.rows[0][place]) == _CUT_AT)
                if other is not None and other != place and not _recurs(table, (place, other)):
                    return place, other
    return None


def _column_called(table: Table, heading: str, is_cut: bool) -> int | None:
    """A heading that has been cut short stands for the one that starts with it."""
    longer = [place for place, each in enumerate(table.headings) if each.startswith(heading)]
    if heading not in table.headings and is_cut and len(longer) == 1:
        return longer[0]
    return table.find([heading])


def _recurs(table: Table, places: tuple[int, int]) -> bool:
    """Whether a cell of the first row is a name further down. A repeat of the whole row does not count."""
    first = table.rows[0]
    names = {first[k] for k in places}
    return any(row[k] in names for row in table.rows if row != first for k in places)


def numeric_columns(table: Table) -> list[int]:
    sample = table.rows[1:50] or table.rows
    width = len(table.rows[0])
    return [k for k in range(width) if 2 * sum(is_number(row[k]) for row in sample) >= len(sample)]


def has_header(table: Table, numeric: list[int]) -> bool:
    first, ends = table.rows[0], end_columns(table)
    has_words_for_numbers = any(first[k] and not re.search(r"[0-9]", first[k]) for k in numeric)
    if table.find(WEIGHTS) is not None:
        return True
    if not _recurs(table, ends or (0, 1)):
        return bool(ends) or has_words_for_numbers
    if ends is None:
        return False
    # Nodes may well be called start and end, or source and target.
    if any(map(is_number, first)) and not has_words_for_numbers:
        return False
    if len(first) > 2:
        return True
    raise table.text.error(
        table.lines[0],
        "this may be a header or an edge, as its words are nodes too; give it other words, "
        "or put a header such as from,to above it",
    )


def _unnamed_ends(table: Table, has_header: bool, weight: int | None, may_ask: bool) -> tuple[int, int]:
    """The first two columns, apart from the weight's and any that only numbers the edges."""
    places = [k for k in range(len(table.rows[0])) if k != weight]
    if len(places) < 2:
        raise table.text.error(table.lines[0], "an edge needs two columns for its ends, besides its weight")
    headings = table.headings
    unweighed = [k for k in places if not headings[k].startswith(WEIGHTS) and headings[k] not in _MEASURES]
    if has_header and headings[0] in _LABELS and len(unweighed) > 2:
        return places[1], places[2]
    if may_ask and (unweighed if has_header else places)[:3] == [0, 1, 2] and _may_label(table, has_header):
        raise table.text.error(
            table.lines[0],
            f"the first column may hold nodes or only label the edges; {_NAME_THEM}",
        )
    return places[0], places[1]


def _may_label(table: Table, has_header: bool) -> bool:
    """Whether the second and third columns look more like the ends than the first and second do."""
    rows = table.rows[has_header:]
    if len(rows[0]) == 3 and is_number(rows[0][2]):
        return False  # the third is the weight
    first, second, third = ({row[k] for row in rows} for k in range(3))
    return bool(second & third) and (len(first) == len(rows) > 1 or first.isdisjoint(second))


def named_column(table: Table, has_header: bool, name: str) -> int:
    first = table.rows[0]
    place = table.find([re.sub(r"[\W_]+", "", name.lower())]) if has_header else None
    if place is None and name.isdecimal() and 1 <= int(name[:9]) <= len(first):
        place = int(name) - 1
    if place is None:
        known = first if has_header else range(1, len(first) + 1)
        raise table.text.error(table.lines[0], str(unknown("column", name, known)))
    return place


def _weight_column(table: Table, has_header: bool, others: list[int], numeric: list[int]) -> int | None:
    """Of these columns, the one called weight; or else the one measure; or else the one of numbers."""
    headings = table.headings if has_header else ["?"] * len(table.rows[0])
    unlabelled = [k for k in others if headings[k] not in _LABELS]

    def is_measure(k: int) -> bool:
        return headings[k] in _MEASURES or (k in numeric and any(word in headings[k] for word in _MEASURES))

    def starts_like_a_number(k: int) -> bool:
        return any(re.search(r"^\W*[0-9]|[=:]\s*[0-9]", row[k]) for row in table.rows[has_header:50])

    for candidates in (
        [k for k in others if headings[k].startswith(WEIGHTS)],
        [k for k in others if is_measure(k)],
        [k for k in unlabelled if k in numeric],
        [k for k in unlabelled if starts_like_a_number(k)],
    ):
        if len(candidates) > 1:
            names = " or ".join(table.rows[0][k] if has_header else f"column {k + 1}" for k in candidates)
            raise table.text.error(
                table.lines[0], f"the weight may be {names}; say which with --weight, or give --unweighted"
            )
        if candidates:
            return candidates[0]
    return None
