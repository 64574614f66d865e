"""Cuts the rows of a file that has a mistake into its boards, so that a bad one spoils only itself."""

import math
import statistics
from collections.abc import Container
from itertools import pairwise
from typing import TypeAlias

Row: TypeAlias = tuple[int, list[int]]  # a line's number, and its numbers
_SHORTEST_LISTED = 0.7  # of a whole board's length; a shorter line is only a row


def paragraphs(rows: list[Row], board_length: int | None, unreadable: Container[int]) -> list[list[Row]]:
    """Cut at empty lines, above a size, and around each line of a list of boards of this length."""
    is_list = board_length is not None and _are_tiles_of(rows, board_length)
    longest_row = _SHORTEST_LISTED * board_length if board_length and is_list else math.inf
    is_double_spaced = all(after[0] > before[0] + 1 for before, after in pairwise(rows))

    def is_size(row: Row) -> bool:
        return len(row[1]) == 1 and row[0] not in unreadable

    pieces = [[rows[0]]]
    for above, row in pairwise(rows):
        is_listed = max(len(above[1]), len(row[1])) > longest_row
        is_apart = row[0] > above[0] + 1 and not is_double_spaced
        if not is_size(above) and (is_listed or is_apart or is_size(row)):
            pieces.append([])
        pieces[-1].append(row)
    return pieces


def squares(rows: list[Row]) -> list[list[Row]]:
    """Cut apart square boards that follow one another with nothing between them."""
    side = statistics.mode(len(numbers) for _, numbers in rows)
    if side < 3 or len(rows) % side or not _are_tiles_of(rows, side * side):
        return [rows]
    return [rows[first : first + side] for first in range(0, len(rows), side)]


def _are_tiles_of(rows: list[Row], cells: int) -> bool:
    """Whether most numbers fit boards of so many cells. If not, the rows make one bigger board."""
    numbers = [number for _, row in rows for number in row]
    return 4 * sum(number >= cells for number in numbers) <= len(numbers)
