"""Reads a map: Moving AI's format, a typed maze, or a table of costs."""

import array
import math
import re
from collections import Counter

from attrs import Factory, define

from puzzles.grid.terrain import LAND, WALL, WATER, Cell, GridMap, check_size
from statesearch.reading import Decimals, Line, Text, is_number, read_numbers, read_table, whole_number

_MOVING_AI = {".": LAND, "G": LAND, "S": LAND, "W": WATER, "@": WALL, "O": WALL, "T": WALL}
_WALLS, _OPEN, _STARTS, _GOALS = "#@XxT%|+-=*\u2588", ". _", "Ss", "GgEe"


@define
class Maze:
    map: GridMap
    starts: list[Cell] = Factory(list)
    goals: list[Cell] = Factory(list)
    notes: list[str] = Factory(list)


def parse_map(text: Text, walls: str | None = None, decimals: Decimals | None = None) -> Maze:
    if re.search(r"^[ \t]*(height|width)[ \t]+\S+[ \t]*$", text.content[:2000], re.MULTILINE | re.IGNORECASE):
        return Maze(_moving_ai(text))
    lines = [Line(number, line) for number, line in enumerate(text.content.split("\n"), 1) if line.strip()]
    titles = next((k for k, line in enumerate(lines) if not _is_title(line.text)), len(lines))
    notes, lines = [f"{text.name}:{line.number}: read as a title" for line in lines[:titles]], lines[titles:]
    if not lines:
        raise text.error(None, "no map here; expected rows such as S..#..G")
    with text.at(None):
        check_size(max(len(line.text) for line in lines) // 8 + 1, len(lines))
    body = "\n".join(line.text for line in lines)
    spaced = all(" " in line.text.strip() for line in lines) and not re.search(
        r"[^\s\d.,]\S|\S[^\s\d.,]|\.\.", body
    )
    if re.search(r"[,;\t]\s*\S", re.sub(r"[ \t]+$", "", body, flags=re.MULTILINE)) or (
        spaced and _evenly(lines)
    ):
        table = read_table(
            Text(text.name, "\n" * (lines[0].number - 1) + text.content.split("\n", lines[0].number - 1)[-1]),
            picture=True,
        )
        return _from_cells(text, table.rows, table.lines, table.separator, walls, decimals, notes)
    return _from_cells(
        text, _even_rows(text, lines), [line.number for line in lines], ",", walls, decimals, notes
    )


def _is_title(line: str) -> bool:
    letters = set(re.findall(r"[^\W\d_]", line.replace("inf", ""))) - set(_WALLS + _STARTS + _GOALS)
    return len(letters) > 1 and bool(re.search(r"[^\W\d_]{3}", line))


def _evenly(lines: list[Line]) -> bool:
    return len({len(line.text.split()) for line in lines}) == 1


def _even_rows(text: Text, lines: list[Line]) -> list[str]:
    """Editors trim trailing spaces, so where spaces are floor, a short row ends in floor."""
    rows = [line.text.rstrip() for line in lines]
    indent = min(len(row) - len(row.lstrip()) for row in rows)
    if not any(" " in row[indent:] for row in rows) or (
        any("." in row for row in rows) and not any(" " in row.strip() for row in rows)
    ):
        rows = [row.strip() for row in rows]
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        for line, row in zip(lines, rows, strict=True):
            if len(row) != usual:
                raise text.error(line.number, f"{len(row)} cells in this row, and {usual} in the others")
        return rows
    width = max(map(len, rows))
    with text.at(None):
        check_size(width, len(rows))
    return [row.ljust(width) for row in rows]


def _from_cells(
    text: Text,
    rows: "list[str] | list[list[str]]",
    lines: list[int],
    separator: str,
    walls: str | None,
    decimals: Decimals | None,
    notes: list[str],
) -> Maze:
    width = len(rows[0])
    with text.at(None):
        check_size(width, len(rows))
    first_line: dict[str, int] = {}
    for line, row in zip(lines, rows, strict=True):
        for mark in set(row) - first_line.keys():
            first_line[mark] = line
    blocked = {*_WALLS, "inf", *(walls or "")}
    numbers = sorted(
        (mark for mark in first_line if mark not in blocked and is_number(mark)), key=first_line.__getitem__
    )
    for mark, line in sorted(first_line.items(), key=lambda pair: pair[::-1]):
        if mark not in blocked and mark not in {"", *_OPEN, *_STARTS, *_GOALS} and not is_number(mark):
            raise text.error(
                line,
                f"{mark[:20]!r} is not a cell; use . or a cost for open ground, "
                "# for a wall, S and G, or give --walls",
            )
    if walls is None and "0" in numbers and set(numbers) <= {"0", "1"}:
        raise text.error(None, "0 and 1 may each mean a wall; say which with --walls 1 or --walls 0")
    values = read_numbers(text, numbers, [first_line[mark] for mark in numbers], separator, decimals)
    cost_of = dict(zip(numbers, values, strict=True)) if (walls, numbers) != ("1", ["0"]) else {}
    for mark, cost in cost_of.items():
        if not 0 <= cost < (2**53 if isinstance(cost, int) else math.inf):
            raise text.error(first_line[mark], f"the cost {mark} is negative or huge; write # for a wall")
        if cost == 0:
            notes.append(f"{text.name}: cells marked {mark} cost nothing; if they are walls, give --walls 0")
    kind_of = {mark: WALL if mark in blocked else LAND for mark in first_line}
    kinds = b"".join(bytes(map(kind_of.__getitem__, row)) for row in rows)
    costs = None
    if set(cost_of.values()) - {1}:
        code = "q" if all(isinstance(cost, int) for cost in values) else "d"
        costs = array.array(code, (cost_of.get(mark, 1) for row in rows for mark in row))

    def marked(marks: str) -> list[Cell]:
        wanted = set(marks) - blocked
        return [
            (x, y)
            for y, row in enumerate(rows)
            if not wanted.isdisjoint(row)
            for x, mark in enumerate(row)
            if mark in wanted
        ]

    return Maze(GridMap(width, len(rows), kinds, costs), marked(_STARTS), marked(_GOALS), notes)


def _moving_ai(text: Text) -> GridMap:
    lines, size = text.lines(), {}
    start = next((k + 1 for k, line in enumerate(lines[:20]) if line.text.strip().lower() == "map"), None)
    for number, line in lines[: start or 20]:
        key, *values = line.lower().split()
        if key in ("width", "height") and len(values) == 1:
            with text.at(number):
                size[key] = whole_number(values[0], f"the {key}")
    if start is None or len(size) < 2:
        raise text.error(None, "a Moving AI map has the lines `height H`, `width W` and `map` above its rows")
    width, height, rows = size["width"], size["height"], lines[start:]
    with text.at(None):
        check_size(width, height)
    if len(rows) != height:
        raise text.error(None, f"the header says {height} rows, and there are {len(rows)}")
    for number, row in rows:
        if len(row.strip()) != width:
            raise text.error(
                number, f"the header says {width} cells to a row, and this has {len(row.strip())}"
            )
        if strange := set(row.strip()) - _MOVING_AI.keys():
            raise text.error(
                number, f"{min(strange)!r} is not a kind of cell; there are {' '.join(_MOVING_AI)}"
            )
    kinds = "".join(row.strip() for _, row in rows).translate(
        {ord(mark): kind for mark, kind in _MOVING_AI.items()}
    )
    return GridMap(width, height, kinds.encode())
