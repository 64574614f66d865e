"""Fills one pattern table by breadth-first search from the goal.

The blank moves freely among the cells that hold none of the group's tiles, so a search state is a
placement with a region of the blank. Regions are sets of cells, as bits.
"""

import math
from typing import Any

import numpy as np

from statesearch.heuristics.tables import Report, native

_UNSEEN = 255
_CHUNK = 1 << 19  # placements between looks at the limits


def build_table(rows: int, columns: int, blank: int, homes: tuple[int, ...], report: Report) -> Any:
    count = rows * columns
    size = math.perm(count, len(homes))
    table = np.full(size, _UNSEEN, np.uint8)
    kind = np.uint16 if count <= 16 else np.uint32 if count <= 32 else np.int64
    seen, layer, following = (np.zeros(size, kind) for _ in range(3))
    weights = np.array([math.perm(count - k - 1, len(homes) - k - 1) for k in range(len(homes))])
    goal = sum((cell - sum(other < cell for other in homes[:k])) * weights[k] for k, cell in enumerate(homes))
    layer[goal] = 1 << blank
    expand, done, depth = native(_expand), 0, 0
    while layer.any():
        for first in range(0, size, _CHUNK):
            report(done, size)
            last = min(first + _CHUNK, size)
            done += expand(
                table, seen, layer, following, first, last, min(depth, _UNSEEN - 1), weights, rows, columns
            )
        layer, following, depth = following, layer, depth + 1
    report(size, size)
    return table


def spread_out(table: Any, count: int, tiles: int) -> Any:
    """Index the table by four bits for each tile's cell. Ranks count placements in that very order."""
    cells = np.ogrid[(slice(16),) * tiles]
    possible = np.ones((16,) * tiles, bool)
    for k, cell in enumerate(cells):
        possible &= cell < count
        for other in cells[:k]:
            possible &= cell != other
    sparse = np.zeros(possible.size, np.uint8)
    sparse[possible.ravel()] = table
    return sparse


def _expand(
    table: Any,
    seen: Any,
    layer: Any,
    following: Any,
    first: int,
    last: int,
    depth: int,
    weights: Any,
    rows: int,
    columns: int,
) -> int:
    count, tiles, found = rows * columns, len(weights), 0
    board, left_edge = (1 << count) - 1, 0
    for row in range(rows):
        left_edge |= 1 << row * columns
    right_edge = left_edge << columns - 1
    not_last_row = board >> columns
    cells = [0] * tiles
    for rank in range(first, last):
        region = layer[rank] & ~seen[rank]
        layer[rank] = 0
        if not region:
            continue
        # Each digit of the rank counts the free cells before its tile.
        free, rest = board, rank
        for k in range(tiles):
            digit = rest // weights[k]
            rest -= digit * weights[k]
            cells[k] = digit
        for k in range(tiles - 2, -1, -1):
            for later in range(k + 1, tiles):
                cells[later] += cells[later] >= cells[k]
        for k in range(tiles):
            free ^= 1 << cells[k]
        before = 0
        while region != before:
            before = region
            sideways = (region & ~left_edge) >> 1 | (region & ~right_edge) << 1
            region |= (sideways | region >> columns | (region & not_last_row) << columns) & free
        seen[rank] |= region
        if table[rank] == _UNSEEN:
            table[rank] = depth
            found += 1
        for k in range(tiles):
            cell = cells[k]
            for way in range(4):
                target = cell + (-1 if way == 0 else 1 if way == 1 else -columns if way == 2 else columns)
                off_edge = way < 2 and (right_edge if way else left_edge) >> cell & 1
                if off_edge or not (0 <= target < count and region >> target & 1):
                    continue
                moved = rank + (target - cell) * weights[k]
                if way >= 2:  # it passes the cells between, which changes the digits of any tiles there
                    for other in range(tiles):
                        passed = int(cell < cells[other]) - int(target < cells[other])
                        moved += passed * (weights[other] if other > k else -weights[k] if other < k else 0)
                following[moved] |= 1 << cell
    return found
