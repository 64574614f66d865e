"""Turns a map or a Moving AI scenario into queries."""

import os
import re
from typing import Annotated, Literal

from puzzles.grid import pictures
from puzzles.grid.mazes import Marks, Maze, parse_map
from puzzles.grid.moves import Cell, Corners
from puzzles.grid.problem import Grid
from puzzles.grid.scenarios import is_scenario, read_scenario
from puzzles.grid.terrain import GridMap
from statesearch import InputError
from statesearch.plugins import Instances
from statesearch.reading import (
    Decimals,
    Text,
    as_text,
    inline_text,
    picture_format,
    read_unpacked,
    xml_root,
)


def load(
    source: Annotated[str, "A map, a picture, a scenario, rows such as S#G/..., or - for standard input."],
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
    floor: Annotated[
        str | None, "What else means open ground, in the same way; on a ROS map, unknown."
    ] = None,
    start_mark: Annotated[str | None, "What marks the start, in place of S."] = None,
    goal_mark: Annotated[str | None, "What marks a goal, in place of G or E."] = None,
    map: Annotated[str | None, "The map for a scenario, if it is not beside it."] = None,
    decimals: Annotated[Decimals | None, "The decimal mark in a table of costs, where it is unclear."] = None,
) -> Instances:
    """Shortest paths on a grid map."""
    marks = Marks(walls or "", floor or "", start_mark, goal_mark)
    content = inline_text(
        source, lambda rows: re.fullmatch(rf"[SGE#.@0-9 ,/\n{re.escape(marks.own_ends())}]+", rows)
    ) or _read(source)
    if isinstance(content, Text) and is_scenario(content):
        if start or goal:
            raise content.error(
                None, "a scenario has its own starts and goals; use --pick, or name the map instead"
            )
        return read_scenario(content, map, read_map, moves, corners)
    text = content if isinstance(content, Text) else Text(source, "")
    ends = [_cell(each) for each in [start, *(goal or [])] if each]
    maze = _maze(source, content, marks, decimals, ends)
    starts, goals = (
        [_cell(start)] if start else maze.starts,
        [_cell(each) for each in goal] if goal else maze.goals,
    )
    if len(starts) != 1:
        raise text.error(
            None,
            f"the map has {len(starts) or 'no'} {start_mark or 'S'}; mark one start, or give --start X,Y",
        )
    with text.at(None):
        problem = Grid(maze.map, starts[0], goals, moves, corners)
    lacks_goal = "" if goals else f"the map has no {goal_mark or 'G'}; mark one, or give --goal X,Y"
    return Instances([problem], maze.notes, lacks_goal)


def read_map(path: str | os.PathLike[str], walls: str | None = None, floor: str | None = None) -> GridMap:
    """The map in a file of any of the formats."""
    path = os.fspath(path)
    return _maze(path, _read(path), Marks(walls or "", floor or ""), None, []).map


def _read(path: str) -> Text | bytes:
    """A picture stays as it is."""
    data = read_unpacked(path)
    return data if picture_format(data) else as_text(path, data)


def _maze(
    path: str, content: Text | bytes, marks: Marks, decimals: Decimals | None, ends: list[Cell]
) -> Maze:
    if isinstance(content, Text) and not pictures.is_ros_map(content):
        _refuse_other_formats(content)
        return parse_map(content, marks, decimals, ends)
    if marks.walls or marks.start or marks.goal:
        raise InputError(
            f"{path}: a picture has no marks; dark is a wall, and --start and --goal give the ends"
        )
    if isinstance(content, Text):
        ground, how = pictures.read_ros_map(content, marks.floor or None)
    else:
        ground, how = pictures.read_picture(path, content, marks.floor or None)
    return Maze(ground, notes=[how])


def _refuse_other_formats(text: Text) -> None:
    root, name = xml_root(text), ""
    if root is not None:
        name = {"map": "a Tiled map (TMX)", "svg": "an SVG drawing"}.get(root, "XML")
    elif re.match(r'\s*(\{\s*"|\[\s*\[)', text.content):
        name = "a Tiled map (JSON)" if '"tilelayer"' in text.content else "JSON"
    elif re.match(r"(?i)\s*ncols\s+[0-9]+\s+nrows\b", text.content):
        name = "an Esri ASCII grid"
    if name:
        raise text.error(
            None, f"this is {name}, which is not read; save the map as PNG, or as a table of costs"
        )


def _cell(text: str) -> Cell:
    found = re.fullmatch(r"[\s(]*(-?[0-9]{1,9})\s*[, ]\s*(-?[0-9]{1,9})[\s)]*", text)
    if not found:
        raise InputError(f"cannot read the cell {text!r}; write X,Y, such as 3,12")
    return int(found[1]), int(found[2])
