"""Turns a map or a Moving AI scenario into queries."""

import os
import re
from functools import partial
from typing import Annotated, Literal

from attrs import evolve

from puzzles.grid import pictures
from puzzles.grid.editing import WALL
from puzzles.grid.mazes import Marks, Maze, parse_map
from puzzles.grid.moves import Cell, Corners
from puzzles.grid.pictures import Robot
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
    two_numbers,
    xml_root,
)

_OR_METRES = ", or add --metres on a ROS map"
_BY_THE_RADIUS = " (every cell within the radius of a wall counts as one)"


def load(
    source: Annotated[str, "A map, a picture, a scenario, rows such as S#G/..., or - for standard input."],
    *,
    start: Annotated[str | None, "X,Y from 0 at the top left, in place of the map's S."] = None,
    goal: Annotated[
        list[str] | None, "X,Y in place of the map's G. Repeat it for the nearest of several."
    ] = None,
    moves: Annotated[Literal[8, 4], "With diagonal steps, or without."] = 8,
    corners: Annotated[Corners, "Whether a diagonal step may pass no wall, one, or even two."] = "never",
    walk_up: Annotated[bool, "If a goal is on a wall, go to the nearest open cell."] = False,
    metres: Annotated[bool, "On a ROS map, places, costs and the radius are in the world's frame."] = False,
    radius: Annotated[float, "A robot's radius: its centre keeps further than this from a wall's."] = 0,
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
    marks, robot = Marks(walls or "", floor or "", start_mark, goal_mark), Robot(metres, radius)
    content = inline_text(
        source, lambda rows: re.fullmatch(rf"[SGE#.@0-9 ,/\n{re.escape(marks.own_ends())}]+", rows)
    ) or _read(source)
    if isinstance(content, Text) and is_scenario(content):
        if start or goal:
            raise content.error(
                None, "a scenario has its own starts and goals; use --pick, or name the map instead"
            )
        return read_scenario(content, map, partial(read_map, metres=metres, radius=radius), moves, corners)
    text = content if isinstance(content, Text) else Text(source, "")
    ends = [] if metres else [_cell(each) for each in [start, *(goal or [])] if each]
    maze = _maze(source, content, marks, decimals, ends, robot)
    starts = [_cell_on(maze.map, start)] if start else maze.starts
    goals = [_cell_on(maze.map, each) for each in goal] if goal else maze.goals
    if len(starts) != 1:
        raise text.error(
            None,
            f"the map has {len(starts) or 'no'} {start_mark or 'S'}; mark one start, or give --start X,Y",
        )
    try:
        problem = Grid(maze.map, starts[0], goals, moves, corners, walk_up=walk_up)
    except InputError as error:
        raise text.error(None, f"{error}{_BY_THE_RADIUS if radius else ''}") from None
    lacks_goal = "" if goals else f"the map has no {goal_mark or 'G'}; mark one, or give --goal X,Y"
    return Instances([problem], maze.notes, lacks_goal)


def read_map(
    path: str | os.PathLike[str],
    walls: str | None = None,
    floor: str | None = None,
    *,
    metres: bool = False,
    radius: float = 0,
) -> GridMap:
    """The map in a file of any of the formats. With `metres`, a ROS map has a `frame` and such costs."""
    path = os.fspath(path)
    return _maze(path, _read(path), Marks(walls or "", floor or ""), None, [], Robot(metres, radius)).map


def _read(path: str) -> Text | bytes:
    """A picture stays as it is."""
    data = read_unpacked(path)
    return data if picture_format(data) else as_text(path, data)


def _maze(
    path: str, content: Text | bytes, marks: Marks, decimals: Decimals | None, ends: list[Cell], robot: Robot
) -> Maze:
    maze = _maze_as_drawn(path, content, marks, decimals, ends, robot)
    if robot.metres and maze.map.frame is None:
        raise InputError(f"{path}: --metres needs a ROS map, whose YAML file gives its resolution and origin")
    if not robot.radius:
        return maze
    ground = maze.map.inflated(robot.radius)
    blocked = ground.kinds.count(WALL) - maze.map.kinds.count(WALL)
    note = f"a radius of {robot.radius:g} {'m' if robot.metres else 'cells'} blocks {blocked:,} more cells"
    return evolve(maze, map=ground, notes=[*maze.notes, note])


def _maze_as_drawn(
    path: str, content: Text | bytes, marks: Marks, decimals: Decimals | None, ends: list[Cell], robot: Robot
) -> Maze:
    if isinstance(content, Text) and not pictures.is_ros_map(content):
        _refuse_other_formats(content)
        return parse_map(content, marks, decimals, ends)
    if marks.walls or marks.start or marks.goal:
        raise InputError(
            f"{path}: a picture has no marks; dark is a wall, and --start and --goal give the ends"
        )
    if isinstance(content, Text):
        ground, how = pictures.read_ros_map(content, marks.floor or None, robot)
    else:
        ground, how = pictures.read_picture(path, content, marks.floor or None, robot)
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


def _cell_on(ground: GridMap, text: str) -> Cell:
    if ground.frame is None:
        return _cell(text)
    place = two_numbers(text)
    if place is None:
        raise InputError(f"cannot read the place {text!r}; write X,Y in metres, such as 1.5,-0.25")
    return ground.frame.cell_at(place)


def _cell(text: str) -> Cell:
    found = re.fullmatch(r"[\s(]*(-?[0-9]{1,9})\s*[, ]\s*(-?[0-9]{1,9})[\s)]*", text)
    if not found:
        raise InputError(
            f"cannot read the cell {text!r}; write X,Y, such as 3,12" + _OR_METRES * ("." in text)
        )
    return int(found[1]), int(found[2])
