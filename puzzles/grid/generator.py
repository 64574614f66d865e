"""Random maps with a start and a goal that are connected."""

import random
import re
from typing import Annotated, Literal

from puzzles.grid.mazes import Marks, parse_map
from puzzles.grid.problem import Grid
from puzzles.grid.terrain import check_size
from statesearch import InputError, solve
from statesearch.reading import Text

_Rows = list[list[str]]
_TRIES = 200


def generate(
    rng: random.Random,
    *,
    size: Annotated[str, "WIDTHxHEIGHT."] = "65x65",
    style: Annotated[Literal["rooms", "maze", "scatter"], "What the walls are like."] = "rooms",
    density: Annotated[float, "The share of cells that are walls, when they are scattered."] = 0.25,
) -> str:
    """A typed map with S and G, which four moves can solve."""
    found = re.fullmatch(r"([0-9]{1,5})x([0-9]{1,5})", size)
    if not found or min(map(int, found.groups())) < 5:
        raise InputError(f"cannot use the size {size!r}; write width x height, from 5x5")
    width, height = map(int, found.groups())
    check_size(width, height)
    for _ in range(_TRIES):
        if style == "scatter":
            rows = [["#" if rng.random() < density else "." for _ in range(width)] for _ in range(height)]
        else:
            rows = _chambers(rng, width, height, *((8, 2, 0.15) if style == "rooms" else (2, 1, 0.0)))
        rows[height // 4 | 1][width // 8 | 1], rows[3 * height // 4 - 1 | 1][7 * width // 8 - 2 | 1] = (
            "S",
            "G",
        )
        text = "".join("".join(row) + "\n" for row in rows)
        maze = parse_map(Text("", text), Marks())
        if maze.starts and solve(Grid(maze.map, maze.starts[0], maze.goals, moves=4), "greedy").solved:
            return text
    raise InputError(f"no connected map turned up in {_TRIES} tries; lower the density")


def _chambers(rng: random.Random, width: int, height: int, pitch: int, door: int, extra: float) -> _Rows:
    """Rooms on a lattice. Doors join them into a random tree, and some more doors make loops."""
    rows = [["." if x % pitch and y % pitch else "#" for x in range(width)] for y in range(height)]
    rooms = [(x, y) for x in range(0, width - 1, pitch) for y in range(0, height - 1, pitch)]
    leader = {room: room for room in rooms}

    def group(room: tuple[int, int]) -> tuple[int, int]:
        while leader[room] != room:
            leader[room] = leader[leader[room]]
            room = leader[room]
        return room

    pairs = [
        ((x, y), other) for x, y in rooms for other in ((x + pitch, y), (x, y + pitch)) if other in leader
    ]
    rng.shuffle(pairs)
    for room, (x, y) in pairs:
        if group(room) != group((x, y)) or rng.random() < extra:
            leader[group(room)] = group((x, y))
            beside = x > room[0]
            span = min(pitch, (height - y) if beside else (width - x))
            first = rng.randint(1, max(1, span - door))
            for k in range(first, min(first + door, span)):
                rows[y + k * beside][x + k * (not beside)] = "."
    return rows
