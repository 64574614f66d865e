"""Turns a map or a Moving AI scenario into queries."""

import os
import re
from functools import cache, partial
from typing import Annotated, Any, Literal

from puzzles.grid.mazes import parse_map
from puzzles.grid.moves import Cell, Corners
from puzzles.grid.problem import Grid
from puzzles.grid.terrain import GridMap
from statesearch import InputError
from statesearch.plugins import Instance, Instances
from statesearch.reading import Decimals, Text, exists, read_text, text_or_inline, whole_number

_QUERY = re.compile(
    r"\s*[0-9]+[\s,;]+\"?(.*?[^\s\",;])\"?" + r"[\s,;]+(-?[0-9]+)" * 6 + r"([\s,;]+[0-9][0-9.,e+]*)?[\s,;]*"
)


def load(
    source: Annotated[str, "A map, a scenario, rows such as S#G/..., or - for standard input."],
    *,
    start: Annotated[str | None, "X,Y from 0 at the top left, in place of the map's S."] = None,
    goal: Annotated[
        list[str] | None, "X,Y in place of the map's G. Repeat it for the nearest of several."
    ] = None,
    moves: Annotated[Literal[8, 4], "With diagonal steps, or without."] = 8,
    corners: Annotated[Corners, "Whether a diagonal step may pass no wall, one, or even two."] = "never",
    walls: Annotated[
        str | None, "What else means a wall: characters, or in a table a value such as -1."
    ] = None,
    floor: Annotated[str | None, "What else means open ground, in the same way."] = None,
    map: Annotated[str | None, "The map for a scenario, if it is not beside it."] = None,
    decimals: Annotated[Decimals | None, "The decimal mark in a table of costs, where it is unclear."] = None,
) -> Instances:
    """Shortest paths on a grid map."""
    text = text_or_inline(source, lambda rows: re.fullmatch(r"[SGE#.@0-9 ,/\n]+", rows))
    head = text.content[:2000].split("\n")[:6]
    if any(line.lower().strip().startswith("version ") or re.search(r"\.map\W+[0-9]", line) for line in head):
        if start or goal:
            raise text.error(
                None, "a scenario has its own starts and goals; use --pick, or name the map instead"
            )
        return _scenario(text, map, moves, corners)
    maze = parse_map(text, walls, decimals, floor)
    starts, goals = (
        [_cell(start)] if start else maze.starts,
        [_cell(each) for each in goal] if goal else maze.goals,
    )
    if len(starts) != 1:
        raise text.error(None, f"the map has {len(starts) or 'no'} S; mark one start, or give --start X,Y")
    with text.at(None):
        problem = Grid(maze.map, starts[0], goals, moves, corners)
    return Instances([problem], maze.notes, "" if goals else "the map has no G; mark one, or give --goal X,Y")


def read_map(path: str | os.PathLike[str], walls: str | None = None, floor: str | None = None) -> GridMap:
    """The map in a file of any of the formats."""
    return parse_map(read_text(path), walls, floor=floor).map


def _cell(text: str) -> Cell:
    found = re.fullmatch(r"[\s(]*(-?[0-9]{1,9})\s*[, ]\s*(-?[0-9]{1,9})[\s)]*", text)
    if not found:
        raise InputError(f"cannot read the cell {text!r}; write X,Y, such as 3,12")
    return int(found[1]), int(found[2])


def _scenario(text: Text, given: str | None, moves: Any, corners: Corners) -> Instances:
    @cache
    def map_named(name: str) -> GridMap:
        # The path in a scenario is usually stale.
        folder, base = os.path.dirname(text.name), re.split(r"[\\/]", name)[-1]
        paths = [given] if given else [os.path.join(folder, base), os.path.join(folder, name), name]
        found = next(filter(exists, paths), None)
        if found is None:
            raise InputError(
                f"the map {given or base} is not there; put it beside the scenario, or give --map"
            )
        return read_map(found)

    def query(line: int, grid: GridMap, start: Cell, goal: Cell) -> Grid:
        with text.at(line):
            return Grid(grid, start, goal, moves, corners)

    queries: list[Instance] = []
    for number, line in text.lines(comments=("#",)):
        found = _QUERY.fullmatch(line) if len(line) < 1000 else None
        has_numbers = line.lstrip()[0].isdigit() or len(re.findall(r"\b[0-9]+\b", line)) > 4
        if not found and not queries and not has_numbers:
            continue
        with text.at(number):
            if not found:
                raise InputError(
                    "expected: bucket, map, width, height, start x, start y, goal x, goal y, length"
                )
            width, height, x, y, goal_x, goal_y = (
                whole_number(found[k], "a coordinate") for k in range(2, 8)
            )
            grid = map_named(found[1])
            if (grid.width, grid.height) != (width, height):
                raise InputError(
                    f"this is for a map of {width}x{height}, and the map is {grid.width}x{grid.height}"
                )
        queries.append(Instance(partial(query, number, grid, (x, y), (goal_x, goal_y))))
    if not queries:
        raise text.error(None, "the scenario has no queries")
    return Instances(queries, text.notes)
