"""How a map and a path look."""

import copy
from itertools import pairwise

from puzzles.grid.moves import Cell
from puzzles.grid.sight import cells_along
from puzzles.grid.terrain import GridMap
from statesearch.drawing import WALL, Terrain

_MOST_COLUMNS, _MARGIN = 100, 4


def as_text(grid: GridMap, path: list[Cell]) -> str:
    """A big map is cut down to the path's surroundings, and then shrunk to fit a terminal."""
    xs, ys = zip(*path, strict=True)
    left, right, top, bottom = 0, grid.width, 0, grid.height
    if max(right, bottom) > _MOST_COLUMNS:
        left, right = max(min(xs) - _MARGIN, 0), min(max(xs) + _MARGIN + 1, right)
        top, bottom = max(min(ys) - _MARGIN, 0), min(max(ys) + _MARGIN + 1, bottom)
    scale = -(-max(right - left, bottom - top) // _MOST_COLUMNS)
    tall = 2 * scale if scale > 1 else 1
    rows = [
        [_mark(grid, y * grid.width + x) for x in range(left, right, scale)] for y in range(top, bottom, tall)
    ]
    crossed = [cell for ends in pairwise(path) for cell in cells_along(*ends)]
    for (x, y), mark in [*((cell, "*") for cell in crossed), (path[-1], "G"), (path[0], "S")]:
        rows[(y - top) // tall][(x - left) // scale] = mark
    lines = ["".join(row) for row in rows]
    if (len(rows[0]), len(rows)) != (grid.width, grid.height):
        lines.append(
            f"(from {'the cell ' if grid.frame else ''}{left},{top}"
            + (f"; a character is {scale}x{tall} cells)" if scale > 1 else ")")
        )
    return "\n".join(lines)


def _mark(grid: GridMap, at: int) -> str:
    if grid.costs is not None and grid.kinds[at] and grid.costs[at] in range(10):
        return str(int(grid.costs[at]))
    return "#.~"[grid.kinds[at]]


def as_terrain(grid: GridMap, goals: tuple[Cell, ...]) -> Terrain:
    shades = bytes(grid.kinds).translate(bytes([WALL, 0, 127]).ljust(256))
    if grid.costs is not None and grid.most > grid.least:
        scale = 254 / (grid.most - grid.least)
        shades = bytes(
            int((cost - grid.least) * scale) if kind else WALL
            for cost, kind in zip(grid.costs, grid.kinds, strict=True)
        )
    costs = [1] if grid.costs is None else copy.copy(grid.costs)
    shade_means = "dearer ground" if grid.most > grid.least else "water"
    return Terrain(grid.width, grid.height, shades, lambda cell: cell, goals, costs, shade_means)
