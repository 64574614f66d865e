"""Reads boards: strings, Fogleman's database, grids of letters, `jams.txt` and the Amsterdam CSV."""

import math
import os
import re
import statistics
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Annotated

from puzzles.rushhour.lot import EMPTY, WALLS, Car, with_target_first
from puzzles.rushhour.problem import Metric, RushHour
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Line, Text, read_table, text_or_inline, whole_number

_JAM_CAR = re.compile(r"\s*(\S+)\s+(\S+)\s+([hv])\s+(\S+)", re.IGNORECASE)
_CAR_ROW = re.compile(r"""(?i)orientation|[,;\t|][ "]*[hv][ "]*[,;\t|][ "]*[0-9]""")
_LAYOUTS = """These layouts are read:
  rows of letters, with . for an empty cell:  ..B. and XXB. and so on, a row to a line
  a square board on one line:                 ..B.XXB.........
  jams.txt:                                   a name, the side, cars such as `1 2 h 2`, and a full stop
  a table with the columns:                   car,orientation,col,row,length"""
_COLUMNS = (
    ("car", "name", "id"),
    ("orientation", "direction"),
    ("col", "column", "x"),
    ("row", "y"),
    ("length", "size"),
)


def load(
    source: Annotated[
        str, "A board of 36 characters or of rows with / between, a file, or - for standard input."
    ],
    *,
    metric: Annotated[Metric, "Whether a slide of any length costs 1, or each cell does."] = "slides",
    target: Annotated[str | None, "The car to free, if not X, r or A."] = None,
    size: Annotated[int | None, "The side of the board, for a CSV file whose name does not say it."] = None,
) -> Instances:
    """Rush Hour, on a board of any size."""
    text = text_or_inline(source, lambda board: len(board) > 3 and re.search(r"[.o_0-]", board))
    lines = text.lines(comments=("# ", "//"))
    top = [line.text for line in lines[:12]]
    is_jams = any(map(_JAM_CAR.fullmatch, top))
    if not is_jams and any(map(_CAR_ROW.search, top)):
        return _amsterdam(text, metric, target, size)
    found = list(_jams(text, lines, metric)) if is_jams else []
    notes = list(text.notes)
    if not found:
        found = list(_pictures(text, text.lines(comments=("//",)), metric, target, notes))
    has_empty_cells = re.search(r"[.o_]", text.content)
    if not found or (all(each.is_bad for each in found) and not is_jams and not has_empty_cells):
        raise text.error(None, f"no board here. {_LAYOUTS}")
    if len(found) == 1 and (name := found[0].make().lot.names[0]) != "X":  # type: ignore[attr-defined]
        notes.append(f"the target car is {name}")
    return Instances(found, notes)


def _pictures(
    text: Text, lines: list[Line], metric: Metric, target: str | None, notes: list[str]
) -> Iterator[Instance]:
    rows: list[Line] = []
    boards: list[Line] = []
    passed_over: dict[int, list[str]] = {}  # the words of each title and number
    usual = statistics.mode(len(line.text.strip()) for line in lines) if lines else 0
    # In a list of boards, a long line that is no square is a mistyped board, and not a row.
    is_list = math.isqrt(usual) ** 2 == usual
    for number, line in lines:
        words = re.findall(r"""[^\s,;|"']+""", line)
        longest = max(words, key=len, default="")
        square = math.isqrt(len(longest)) ** 2 == len(longest)
        if len(longest) > 24 and (square or len(words) > 1 or is_list or len(lines) < len(longest) // 2):
            boards.append(Line(number, longest))  # with or without the database's numbers around it
        elif len(words) > 1 and len(small := list(filter(_is_board, words))) == 1:
            boards.append(Line(number, small[0]))
        elif re.fullmatch(r"\s*#?[0-9]{1,3}[.:)]?", line):
            passed_over[number] = words  # the board's number, or its side
        elif len(longest) == 1 or (len(words) == 1 and not _is_title(longest)):
            rows.append(Line(number, "".join(words)))
        elif len(words) > 2 and len(set(map(len, words))) == 1 and not any(map(_is_title, words)):
            boards.append(Line(number, " ".join(words)))
        elif re.search(r"[^\W\d_]{3}", line) and not re.search(r"\.\.|ooo", line):
            passed_over[number] = words
            notes.append(f"{text.name}:{number}: read as a title")
        else:
            raise text.error(number, "expected a row of a board, such as XX..B.")
    for board in sorted(boards + _stacked(text, rows, passed_over, notes)):
        yield Instance.tried(partial(RushHour, board.text, metric, target=target), text, board.number)


def _stacked(text: Text, rows: list[Line], passed_over: dict[int, list[str]], notes: list[str]) -> list[Line]:
    """Blank lines part boards, unless they lie among the rows of a single one."""
    runs = [
        [line for _, line in run]
        for _, run in groupby(enumerate(rows), lambda pair: pair[1].number - pair[0])
    ]
    if rows and len(rows) == len(rows[0].text):
        runs = [rows]
    for run in runs:
        if len(run) > 1 and len(run) != len(run[0].text):
            for number in (run[0].number - 1, run[-1].number + 1):
                if any(_could_be_row(word, len(run[0].text)) for word in passed_over.get(number, ())):
                    raise text.error(
                        number,
                        "this may be a title or a row; put a blank line between a title and its board, "
                        "and nothing but cells in a row",
                    )
            notes.append(f"line {run[0].number}: a board of {len(run)} rows and {len(run[0].text)} columns")
    return [Line(run[0].number, " ".join(line.text for line in run)) for run in runs]


def _is_board(word: str) -> bool:
    """Whether it is a square board, on one line or with / between its rows, whatever its cars make of it."""
    cells = word.replace("/", "")
    is_square = len(cells) >= 9 and math.isqrt(len(cells)) ** 2 == len(cells)
    has_gaps_and_a_car = re.search(r"[.o_0-].*[.o_0-]", cells) and re.search(r"([A-Za-np-z])\1", cells)
    is_prose = re.search(r"[a-np-wyz]{2}", re.sub(r"(.)\1+", " ", cells)) and not re.search(
        r"\.\.|ooo", cells
    )
    return bool(is_square and has_gaps_and_a_car and not is_prose)


def _could_be_row(word: str, width: int) -> bool:
    """In a row, the cells of each car lie side by side."""
    cars = [mark for mark, _ in groupby(word) if mark not in EMPTY + WALLS + "o"]
    return len(word) == width and len(cars) == len(set(cars)) and all(map(str.isalnum, cars))


def _is_title(word: str) -> bool:
    return (
        bool(re.fullmatch(r"[A-Z][a-z]{2,}[-_:]?[0-9]*:?", word))
        and len(set(word[1:]) - set("ox")) > 1
        and not re.search(r"(.)\1.*(.)\2", word)
    )


def _jams(text: Text, lines: list[Line], metric: Metric) -> Iterator[Instance]:
    """A name, the side, a line `x y h|v length` for each car from the target on, and a full stop."""
    jam: list[Line] = []
    for line in [*lines, Line(lines[-1].number, ".")]:
        if line.text.strip() != ".":
            jam.append(line)
            continue
        is_only_words = not any(
            re.match(r"\s*[0-9]+(\s+[0-9]|$)", each.text) or any(map(_is_board, each.text.split()))
            for each in jam
        )
        if not is_only_words:
            try:
                yield _jam(text, jam, metric)
            except InputError as error:
                yield Instance.bad(error, jam[0].text.strip())
        jam = []


def _jam(text: Text, lines: list[Line], metric: Metric) -> Instance:
    name, side = "", None
    cars: list[Car] = []
    for number, line in lines:
        with text.at(number):
            if found := _JAM_CAR.fullmatch(line):
                x, y, length = (whole_number(found[k], "a car's place or length") for k in (1, 2, 4))
                letters = "XABCDEFGHIJKLMNOPQRSTUVWYZ"
                label = letters[len(cars)] if len(cars) < len(letters) else str(len(cars))
                cars.append(Car(label, x, y, length, found[3] in "hH"))
            elif cars or (side is not None and not line.strip().isdecimal()):
                raise InputError("expected a car as `x y h 2`, or a full stop to end the jam")
            elif line.strip().isdecimal():
                side = whole_number(line, "the side")
            elif any(map(_is_board, line.split())):
                raise InputError("this is a board in another format; keep it in a file of its own")
            else:
                name = line.strip()
    if side is None:
        raise text.error(lines[0].number, "this jam has no line that gives the side of the board")
    return Instance.tried(partial(RushHour, cars, metric, size=(side, side)), text, lines[0].number, name)


def _amsterdam(text: Text, metric: Metric, target: str | None, size: int | None) -> Instances:
    table = read_table(text)
    places = [table.find(names) for names in _COLUMNS]
    if None not in places:
        table = table.body()
    elif len(places) == len(table.rows[0]) and table.rows[0][1].upper() in ("H", "V"):
        places = list(range(len(places)))
    else:
        raise text.error(table.lines[0], "expected the columns car, orientation, col, row, length")
    cars = []
    for line, row in zip(table.lines, table.rows, strict=True):
        name, way, *numbers = (row[place or 0] for place in places)
        with text.at(line):
            if way.upper() not in ("H", "V") or not name:
                raise InputError(
                    f"a car needs a name, and an orientation of H or V; found {name!r} and {way!r}"
                )
            x, y, length = (whole_number(number, "a car's place or length") for number in numbers)
            if 0 in (x, y):
                raise InputError("columns and rows count from 1 in this format")
        cars.append(Car(name, x - 1, y - 1, length, way.upper() == "H"))
    in_name = re.search(r"([0-9]+)x\1", os.path.basename(text.name))
    side = size or (in_name and int(in_name[1]))
    if not side:
        raise text.error(
            None, "this format has the board's size only in the file's name, such as 6x6; give --size"
        )
    with text.at(None):
        problem = RushHour(with_target_first(cars, target, side), metric, size=(side, side))
    return Instances(
        [problem], [*table.notes, f"{text.name}: a {side}x{side} board, with target {problem.lot.names[0]}"]
    )
