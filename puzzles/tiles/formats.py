"""Reads boards: inline, in rows, as Princeton files, or one to a line."""

import math
import re
from functools import lru_cache
from typing import Annotated

from attrs import evolve

from puzzles.tiles import splitting
from puzzles.tiles.problem import Tiles
from puzzles.tiles.splitting import Row
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Text, text_or_inline, whole_number

_BLANKS = {"_", "__", ".", "-", "*", "x", "X", "b", "B"}
_UNREADABLE = -1  # stands for each tile of a line that has a fault
Goal = Annotated[str, "blank-last, blank-first, snail, or the goal's tiles."]


def load(
    source: Annotated[str, 'A board such as "8 6 7 2 5 4 3 0 1", a file, or - for standard input.'],
    *,
    goal: Goal = "blank-last",
    size: Annotated[str | None, "ROWSxCOLUMNS, for a board on one line that is not square."] = None,
) -> Instances:
    """Sliding tiles, of any size."""
    text = text_or_inline(source, lambda board: not re.search(r"[A-Za-z]{2}", board))
    target, shape = parse_goal(goal), parse_size(size) if size else None
    rows, faults, notes = _rows(_without_trailing_comments(text))

    def read(part: list[Row]) -> list[Instance]:
        """Its boards, or else one bad instance."""
        try:
            return _problems(text, part, faults, target, shape)
        except InputError as error:
            return [Instance.bad(error)]

    found = read(rows)
    if found[0].is_bad:
        lengths = [len(numbers) for _, numbers in rows if _whole_board(numbers, shape, alone=False)]
        found = []
        for paragraph in splitting.paragraphs(rows, min(lengths, default=None), faults):
            boards = read(paragraph)
            if boards[0].is_bad:
                boards = [board for square in splitting.squares(paragraph) for board in read(square)]
            found += boards
    return Instances(found, notes)


def _problems(
    text: Text, rows: list[Row], faults: dict[int, str], goal: str | list[int], shape: tuple[int, int] | None
) -> list[Instance]:
    for line, _ in rows:
        if line in faults:
            raise text.error(line, faults[line])
    made = []
    for line, tiles, found in _boards(text, rows, shape):
        with text.at(line):
            if shape and found and shape != found:
                raise InputError(f"the board is {found[0]}x{found[1]}, not {shape[0]}x{shape[1]}")
            made.append(Instance.of(Tiles(tiles, goal, shape or found)))
    return made


def _without_trailing_comments(text: Text) -> Text:
    """A comment follows tiles. So the # of `Board #3` starts none, and nor does a // between two rows."""
    lines = []
    for line in text.content.split("\n"):
        found = re.fullmatch(r"(\s*+\S[^#]*?)(#.*|//.*[^\W\d_]{2}.*)", line[:2000])
        before = found[1] if found else ""
        is_only_tiles = re.search(r"[0-9]", before) and not re.search(r"[^\W\d_xXbB]", before)
        lines.append(before if is_only_tiles or _has_tiles(before) else line)
    return evolve(text, content="\n".join(lines))


def _numbers(line: str) -> list[int]:
    words = re.findall(r"""[^\s,;|/()\[\]{}"':]+""", line)
    if len(words) in (1, len(words[0]) if words else 0) and all(
        re.fullmatch(r"[0-9_.xX-]{3,10}", word) for word in words
    ):
        words = list("".join(words))  # 867254301, or 867 254 301
    return list(map(_tile, words))


@lru_cache(maxsize=1024)
def _tile(word: str) -> int:
    return 0 if word in _BLANKS else whole_number(word.removesuffix("."), "a tile")


def parse_goal(goal: str) -> str | list[int]:
    return goal if re.search(r"[A-Za-z]{2}", goal) else _numbers(goal)


def parse_size(size: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*[xX\u00d7*,]\s*([0-9]{1,4})\s*", size)
    if not found:
        raise InputError(f"cannot read the size {size!r}; write rows x columns, like 3x4")
    return int(found[1]), int(found[2])


def _rows(text: Text) -> tuple[list[Row], dict[int, str], list[str]]:
    """The rows; what is wrong with some of them, by line; and notes."""
    rows: list[Row] = []
    faults: dict[int, str] = {}
    notes, column = list(text.notes), None
    # A spreadsheet's empty cell is the blank, if nothing else is.
    empty_is_blank = not re.search(r"(?<![\w.])(0|[_.*xXbB-]+)(?![\w.])|[0-9_]{3}", text.content)
    for number, line in text.lines(comments=("//",)):
        if line.lstrip().startswith("#"):
            numbered = re.fullmatch(r"\s*#[0-9]+[.:)]?[\s,;](.*)", line)
            if not (numbered and _is_board(numbered[1])):
                continue
            line = numbered[1]
        if empty_is_blank:
            line = re.sub(r"(^|[,;\t]) *(?=[,;\t]|$)", r"\g<1>0", line)
        cells = [cell.strip(' "').lower() for cell in re.split(r"[\t,;]", line)]
        tiles = cells[column] if column is not None and 1 < len(cells) > column else line
        has_words = len(re.findall(r"[^\W\d_]", tiles)) > 2
        if has_words and _has_tiles(line):
            raise text.error(number, "this has both words and tiles; put the words on a line of their own")
        if has_words and (not rows or len(re.findall(r"[0-9]+", line)) < 2):
            column = next((place for place, cell in enumerate(cells) if cell in ("tiles", "board")), None)
            notes.append(f"{text.name}:{number}: read as a heading")
            continue
        try:
            numbers = _numbers(tiles)
        except InputError as error:
            if len(re.findall(r"[0-9]", tiles)) < 2:  # it may be a title, which would shift the numbers
                raise text.error(number, str(error)) from None
            words = re.findall(r"[^\s,;|]+", tiles)
            numbers = [_UNREADABLE] * len(words[0] if len(words) == 1 else words)
            faults[number] = str(error)
        if numbers:
            rows.append((number, numbers))
    if not rows:
        raise text.error(None, "no board here; expected numbers such as 1 2 3 4 5 6 7 0 8")
    return rows, faults, notes


def _is_board(line: str) -> bool:
    try:
        return _whole_board(_numbers(line), None, alone=False) is not None
    except InputError:
        return False


def _has_tiles(line: str) -> bool:
    """Whether three tiles stand in a row among the words, or a whole board is written as one word."""
    in_a_row = re.search(r"(?<![\w.-])(?:(?:[0-9]{1,3}|_)[\s,;|]+){2}(?:[0-9]{1,3}|_)(?![\w-])", line)
    return bool(in_a_row) or any(map(_is_board, re.findall(r"[0-9_]{9}", line)))


def _boards(
    text: Text, rows: list[Row], shape: tuple[int, int] | None
) -> list[tuple[int, list[int], tuple[int, int] | None]]:
    """Each board's line, tiles, and size if its layout shows one."""
    boards: list[tuple[int, list[int], tuple[int, int] | None]] = []
    at = 0
    while at < len(rows):
        line, numbers = rows[at]
        block = rows[at + 1 : at + 1025] if len(numbers) <= 2 else []  # the rows that a size may speak of
        if len(numbers) == 1 and block and len(block[0][1]) > 1:  # Princeton: the side, then the rows
            side = numbers[0]
            block = block[: max(side, 1)] if len(block[0][1]) != side * side else block[:1]
            tiles = [tile for _, row in block for tile in row]
            if len(tiles) != side * side or any(len(row) not in (side, side * side) for _, row in block):
                raise text.error(line, f"the size is {side}, so {side} rows of {side} tiles should follow")
            boards.append((line, tiles, (side, side)))
            at += 1 + len(block)
        elif len(numbers) == 2 and _is_size(numbers, block):
            boards.append(
                (line, [tile for _, row in block[: numbers[0]] for tile in row], (numbers[0], numbers[1]))
            )
            at += 1 + numbers[0]
        elif whole := _whole_board(numbers, shape, alone=len(rows) == 1):
            boards.append((line, whole, None))
            at += 1
        else:
            block = _block(text, rows, at)
            size = (
                (len(block), len(numbers)) if len(block) > 1 else None
            )  # one line says nothing of the shape
            boards.append((line, [tile for _, row in block for tile in row], size))
            at += len(block)
    return boards


def _is_size(numbers: list[int], below: list[Row]) -> bool:
    """Whether so many rows of so many tiles follow, and make a board."""
    rows = [row for _, row in below[: max(numbers[0], 0)]]
    tiles = sorted(tile for row in rows for tile in row)
    return (
        len(rows) == numbers[0] > 0
        and {len(row) for row in rows} == {numbers[1]}
        and tiles == list(range(len(tiles)))
    )


def _whole_board(numbers: list[int], shape: tuple[int, int] | None, alone: bool) -> list[int] | None:
    """The board on this line, perhaps after its number in the list; None if the line is only a row."""
    for tiles in (numbers, numbers[1:]):
        fits = len(tiles) == shape[0] * shape[1] if shape else math.isqrt(len(tiles)) ** 2 == len(tiles)
        if fits and (alone or len(tiles) >= 9 or shape) and sorted(tiles) == list(range(len(tiles))):
            return tiles
    return numbers if alone else None


def _block(text: Text, rows: list[Row], first: int) -> list[Row]:
    """The rows of one board. It ends where a tile would come twice."""
    width = len(rows[first][1])
    block: list[Row] = []
    seen: set[int] = set()
    for line, numbers in rows[first : first + 1024]:
        complete = seen == set(range(len(block) * width))
        if block and complete and (seen & set(numbers) or len(numbers) != width):
            break
        if len(numbers) != width:
            raise text.error(line, f"{len(numbers)} tiles in this row, and {width} in the one above")
        if len(block) == 1 and width >= 9 and len(seen & set(numbers)) > width // 2:
            break  # a list of boards, with a mistake in this one
        block.append((line, numbers))
        seen.update(numbers)
    return block
