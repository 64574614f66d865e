"""Reads the scenarios of the Moving AI benchmarks, which are lists of queries on a map."""

import os
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from puzzles.grid.moves import Cell, Corners
from puzzles.grid.problem import Grid
from puzzles.grid.terrain import GridMap
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Text, exists, whole_number

_EXPECTED = "expected: bucket, map, width, height, start x, start y, goal x, goal y, length"
_QUERY = re.compile(
    r"\s*[0-9]+[\s,;]+\"?(.*?[^\s\",;])\"?" + r"[\s,;]+(-?[0-9]+)" * 6 + r"([\s,;]+[0-9][0-9.,e+]*)?[\s,;]*"
)


def is_scenario(text: Text) -> bool:
    head = text.content[:2000].split("\n")[:6]
    return any(
        line.lower().strip().startswith("version ") or re.search(r"\.map\W+[0-9]", line) for line in head
    )


def read_scenario(
    text: Text, given: str | None, read_map: Callable[[str], GridMap], moves: Any, corners: Corners
) -> Instances:
    """`given` is the map's path, if the user has given one."""

    @cache
    def map_named(name: str) -> GridMap | str:
        """The map, or why it cannot be had. The path in a scenario is usually stale."""
        folder, base = os.path.dirname(text.name), re.split(r"[\\/]", name)[-1]
        paths = [given] if given else [os.path.join(folder, base), os.path.join(folder, name), name]
        found = next(filter(exists, paths), None)
        if found is None:
            return f"the map {given or base} is not there; put it beside the scenario, or give --map"
        try:
            return read_map(found)
        except InputError as error:
            return str(error)

    def query(line: int, grid: GridMap, start: Cell, goal: Cell) -> Instance:
        def make() -> Grid:
            with text.at(line):
                return Grid(grid, start, goal, moves, corners)

        return Instance(make)

    queries: list[Instance] = []
    for number, line in text.lines(comments=("#",)):
        found = _QUERY.fullmatch(line) if len(line) < 1000 else None
        has_numbers = line.lstrip()[0].isdigit() or len(re.findall(r"\b[0-9]+\b", line)) > 4
        if found or has_numbers:
            try:
                queries.append(query(number, *_parts(found, map_named)))
            except InputError as error:
                queries.append(Instance.bad(text.error(number, str(error))))
        elif queries:
            raise text.error(number, _EXPECTED)
    if not queries:
        raise text.error(None, "the scenario has no queries")
    return Instances(queries, text.notes)


def _parts(
    found: re.Match[str] | None, map_named: Callable[[str], GridMap | str]
) -> tuple[GridMap, Cell, Cell]:
    if not found:
        raise InputError(_EXPECTED)
    width, height, x, y, goal_x, goal_y = (whole_number(found[k], "a coordinate") for k in range(2, 8))
    grid = map_named(found[1])
    if isinstance(grid, str):
        raise InputError(grid)
    if (grid.width, grid.height) != (width, height):
        raise InputError(f"this is for a map of {width}x{height}, and the map is {grid.width}x{grid.height}")
    return grid, (x, y), (goal_x, goal_y)
