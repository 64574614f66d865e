"""Reads a maze as people type it, or a table of costs."""

import array
import math
import re
from collections import Counter
from collections.abc import Sequence

from attrs import Factory, define, frozen

from puzzles.grid import moving_ai
from puzzles.grid.editing import LAND, WALL
from puzzles.grid.moves import Cell
from puzzles.grid.terrain import GridMap, check_size
from puzzles.grid.titles import rows_among
from statesearch import InputError
from statesearch.reading import Decimals, Line, Text, is_number, read_numbers, read_table

_WALLS, _OPEN, _STARTS, _GOALS = "#@XxT%|+-=*\u2588", ". _", "Ss", "GgEe"


@define
class Maze:
    map: GridMap
    starts: list[Cell] = Factory(list)
    goals: list[Cell] = Factory(list)
    notes: list[str] = Factory(list)


@frozen
class Marks:
    """What the user says that the marks mean. Walls and floor add to ours, and the ends replace ours."""

    walls: str = ""
    floor: str = ""
    start: str | None = None
    goal: str | None = None

    def __attrs_post_init__(self) -> None:
        ends = [mark for mark in (self.start, self.goal) if mark is not None]
        if len(set(ends)) < len(ends) or any(len(mark.strip()) != 1 for mark in ends):
            raise InputError("the marks for the start and the goal are one character each, and differ")

    def own_ends(self) -> str:
        return (self.start or "") + (self.goal or "")

    def starts(self) -> set[str]:
        return {self.start} if self.start else set(_STARTS) - {self.goal}

    def goals(self) -> set[str]:
        return {self.goal} if self.goal else set(_GOALS) - {self.start}


def parse_map(text: Text, marks: Marks, decimals: Decimals | None = None, ends: Sequence[Cell] = ()) -> Maze:
    """`ends` are the cells that the user has given for the start and the goals."""
    walls, floor = marks.walls, marks.floor
    if moving_ai.is_map(text):
        return Maze(moving_ai.parse_map(text), notes=list(text.notes))
    everything = text.content.split("\n")
    lines = [Line(number, line) for number, line in enumerate(everything, 1) if re.search(r"[^\s,;]", line)]
    first, last = rows_among(lines, _WALLS + _OPEN + _STARTS + _GOALS + walls + floor + marks.own_ends())
    first += _is_size(lines[first:last])
    notes = list(text.notes)
    notes += [f"{text.name}:{line.number}: passed over as text" for line in lines[:first] + lines[last:]]
    lines = lines[first:last]
    if not lines:
        raise text.error(None, "no map here; expected rows such as S..#..G")
    unmarked_floor = not floor and not any(re.search(r"[._0-9]", line.text) for line in lines)
    outer = [lines[0].number, lines[-1].number]
    for end, edge, step in (0, lines[0], -1), (1, lines[-1], 1):  # the outer rows may be all floor
        is_border = re.fullmatch(rf"([{re.escape(_WALLS)}][,;\t]?)+", edge.text)
        is_open = unmarked_floor and not is_border
        beyond = everything[edge.number + step - 1 : edge.number + step]
        if not (unmarked_floor or is_border) and beyond == [" " * len(edge.text)]:
            raise _unclear_row(text, [Line(edge.number + step, "")])
        while (
            is_open
            and 0 < outer[end] + step <= len(everything)
            and re.fullmatch(r"[ \t,;]{2,}", everything[outer[end] + step - 1])
        ):
            outer[end] += step
    span = [Line(number, everything[number - 1]) for number in range(outer[0], outer[1] + 1)]
    if not _is_table(lines, floor):
        lines = _even_rows(text, span)
        rows, numbers = [line.text for line in lines], [line.number for line in lines]
        return _from_cells(text, rows, numbers, ",", list(walls), list(floor), marks, ends, decimals, notes)
    table = read_table(
        Text(text.name, "\n" * (span[0].number - 1) + "\n".join(line.text for line in span)), picture=True
    )
    counted = [str(k) for k in range(len(table.rows[0]))]
    if not walls and len(counted) > 2 and table.rows[0] in (counted, ["", *counted[:-1]]):
        raise text.error(
            table.lines[0],
            "this may number the columns, as pandas does; save the map with header=False and index=False, "
            "or if these are cells, give --walls",
        )
    if len(span) > len(lines) and (unmarked_floor or any("" in row for row in table.rows)):
        raise _unclear_row(text, span)
    return _from_cells(
        text,
        table.rows,
        table.lines,
        table.separator,
        walls.split(),
        floor.split(),
        marks,
        ends,
        decimals,
        notes,
    )


def _is_size(lines: list[Line]) -> bool:
    """Whether the first line gives the number of rows, or of rows and columns, of the rest."""
    found = (
        re.fullmatch(r"\s*([0-9]{1,4})(?:[ x,]+([0-9]{1,4}))?\s*", lines[0].text) if len(lines) > 1 else None
    )
    if not found:
        return False
    table = _is_table(lines[1:])
    width = len(re.split(r"[\s,;]+", lines[1].text.strip())) if table else len(lines[1].text.rstrip())
    could_be_row = width == (1 + bool(found[2]) if table else len(found[0].strip()) * (not found[2]))
    return not could_be_row and sorted(map(int, found.groups(found[1]))) == sorted((width, len(lines) - 1))


def _is_table(lines: list[Line], floor: str = "") -> bool:
    """Spaces part cells only where the floor has a mark of its own."""
    sample = [line.text.strip() for line in lines[:20]]
    if any(re.search(r"[,;\t]", line) for line in sample):
        return True
    words = [line.split() for line in sample]
    cells = {word for row in words for word in row}
    has_floor = any(is_number(cell) or cell in _OPEN + floor for cell in cells)
    return (
        min(map(len, words)) > 1
        and has_floor
        and all(len(cell) == 1 or is_number(cell) or cell == "inf" for cell in cells)
    )


def _unclear_row(text: Text, span: list[Line]) -> Exception:
    line = next(line for line in span if not re.search(r"[^\s,;]", line.text))
    return text.error(
        line.number, "this empty row may be open ground or only a gap; fill it with . or remove it"
    )


def _even_rows(text: Text, span: list[Line]) -> list[Line]:
    """Editors trim trailing spaces, so where spaces are floor, a short row ends in floor."""
    filled = [line for line in span if line.text.strip()]
    usual = Counter(len(line.text.strip()) for line in filled).most_common(1)[0][0]
    inner = next((line for line in filled if " " in line.text.strip()), None)
    if inner is None and (
        any(re.search(r"[._0-9]", line.text) for line in filled)
        or not any(" " in line.text for line in filled)
    ):
        for number, row in filled:
            if len(row.strip()) != usual:
                raise text.error(number, f"{len(row.strip())} cells in this row, and {usual} in the others")
        return [Line(number, row.strip() or row) for number, row in span if row.strip() or len(row) == usual]
    if inner and any(re.search(r"[0-9]", line.text) for line in filled):
        raise text.error(
            inner.number, "spaces here may part numbers or be open ground; use commas, or . for ground"
        )
    width = max(len(line.text.rstrip()) for line in filled)
    with text.at(None):
        check_size(width, len(span))
    kept = [line for line in span if line.text.strip() or len(line.text) >= width]
    if len(kept) < len(span) and not all(
        line.text.strip()[0] in _WALLS and line.text.rstrip()[-1] in _WALLS for line in filled
    ):
        raise _unclear_row(text, span)
    return [Line(number, row[:width].ljust(width)) for number, row in kept]


def _from_cells(
    text: Text,
    rows: Sequence[Sequence[str]],
    lines: list[int],
    separator: str,
    walls: list[str],
    floor: list[str],
    marks: Marks,
    ends: Sequence[Cell],
    decimals: Decimals | None,
    notes: list[str],
) -> Maze:
    with text.at(None):
        check_size(len(rows[0]), len(rows))
    first_line: dict[str, int] = {}
    for line, row in zip(lines, rows, strict=True):
        first_line |= dict.fromkeys(sorted(set(row) - first_line.keys()), line)
    if numeric := next(filter(is_number, floor), None):
        raise text.error(None, f"{numeric} is open ground already; say which number is a wall with --walls")
    end_marks = {*marks.own_ends(), *_marks_only_at(ends, rows, walls)}
    if both := set(walls) & {*floor, *end_marks}:
        raise text.error(None, f"{min(both)} cannot be both a wall and floor")
    free = {*floor, *end_marks}
    blocked = {*_WALLS, "inf", *walls} - free
    _ask_if_nothing_is_open(text, set(first_line) - end_marks, blocked, walls)
    others = {mark: line for mark, line in first_line.items() if mark not in blocked and mark not in free}
    cost_of = _costs(text, others, separator, decimals)
    wall_values = [float(each) for each in walls if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", each)]
    blocked |= {mark for mark, cost in cost_of.items() if cost in wall_values}
    cost_of = {mark: cost for mark, cost in cost_of.items() if mark not in blocked}
    values = set(cost_of.values())
    if not walls and 0 in values and values <= {0, 1}:
        raise text.error(None, "0 and 1 may each mean a wall; say which with --walls 1 or --walls 0")
    uniform = values <= {1} or (values == {0} and bool(wall_values))
    for mark, cost in cost_of.items():
        if not 0 <= cost < (2**53 if isinstance(cost, int) else math.inf):
            raise text.error(
                first_line[mark], f"the cost {mark} is negative or huge; if it is a wall, give --walls={mark}"
            )
    if 0 in values and not uniform:
        notes.append(f"{text.name}: cells marked 0 cost nothing; if they are walls, give --walls 0")
    kind_of = {mark: WALL if mark in blocked else LAND for mark in first_line}
    kinds = b"".join(bytes(map(kind_of.__getitem__, row)) for row in rows)
    code = "q" if all(isinstance(cost, int) for cost in values) else "d"
    costs = None if uniform else array.array(code, (cost_of.get(mark, 1) for row in rows for mark in row))

    def marked(among: set[str]) -> list[Cell]:
        wanted = among & first_line.keys() - blocked
        found = ((y, row) for y, row in enumerate(rows) if any(mark in row for mark in wanted))
        return [(x, y) for y, row in found for x, mark in enumerate(row) if mark in wanted]

    return Maze(
        GridMap(len(rows[0]), len(rows), kinds, costs), marked(marks.starts()), marked(marks.goals()), notes
    )


def _marks_only_at(ends: Sequence[Cell], rows: Sequence[Sequence[str]], walls: list[str]) -> set[str]:
    """A mark that we do not know, and that stands only where the user has put an end, marks that end."""
    there = Counter(rows[y][x] for x, y in set(ends) if 0 <= y < len(rows) and 0 <= x < len(rows[y]))
    unknown = [
        mark
        for mark in there
        if len(mark) == 1 and mark not in {*_WALLS, *_OPEN, *walls} and not is_number(mark)
    ]
    return {mark for mark in unknown if sum(row.count(mark) for row in rows) == there[mark]}


def _ask_if_nothing_is_open(text: Text, marks: set[str], blocked: set[str], walls: list[str]) -> None:
    """People draw floor with marks such as `-` too, which we take for walls."""
    unsaid = (marks & blocked) - {*walls, "#", "\u2588", "inf"}
    is_doubtful = unsaid and (len(marks & blocked) > 1 or unsaid & set("-+=*"))
    if is_doubtful and marks - blocked <= {*_STARTS, *_GOALS}:
        mark = "-" if "-" in unsaid else min(unsaid)
        raise text.error(
            None,
            f"no cell is open, as {' and '.join(sorted(marks & blocked))} can all mean a wall; "
            f"say which is floor, as in --floor={mark}, or give --walls={''.join(sorted(unsaid))}",
        )


def _costs(
    text: Text, first_line: dict[str, int], separator: str, decimals: Decimals | None
) -> dict[str, float]:
    numbers = [mark for mark in first_line if mark not in {"", *_OPEN, *_STARTS, *_GOALS}]
    for mark in numbers:
        if not is_number(mark):
            remedy = (
                "use . or a cost for open ground, # for a wall, S and G; "
                "or say what it is with --walls, --floor, --start-mark or --goal-mark"
            )
            raise text.error(first_line[mark], f"{mark[:20]!r} is not a cell; {remedy}")
    values = read_numbers(text, numbers, [first_line[mark] for mark in numbers], separator, decimals)
    return dict(zip(numbers, values, strict=True))
