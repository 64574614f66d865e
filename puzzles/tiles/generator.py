"""Makes random boards."""

import random
from typing import Annotated

from puzzles.tiles.board import frame_for
from puzzles.tiles.formats import Goal, parse_goal, parse_size


def generate(
    rng: random.Random,
    *,
    count: Annotated[int, "How many boards."] = 1,
    size: Annotated[str, "ROWSxCOLUMNS."] = "3x3",
    goal: Goal = "blank-last",
    walk: Annotated[int | None, "Scramble by this many moves, for easier boards than a full shuffle."] = None,
) -> str:
    """Solvable boards: one to a line if square, otherwise in rows."""
    rows, columns = parse_size(size)
    frame = frame_for(tuple(range(min(rows * columns, 2000))), (rows, columns), parse_goal(goal))
    boards = []
    for _ in range(count):
        tiles = list(frame.goal)
        if walk is None and 1 not in (rows, columns):
            rng.shuffle(tiles)
            while not frame.can_reach_goal(tuple(tiles)):
                rng.shuffle(tiles)
        else:
            blank = last = tiles.index(0)
            for _ in range(rows * columns if walk is None else walk):
                cell = rng.choice([cell for _, cell in frame.moves[blank] if cell != last] or [last])
                tiles[blank], tiles[cell], blank, last = tiles[cell], 0, cell, blank
        step = len(tiles) if rows == columns > 2 else columns
        lines = [" ".join(map(str, tiles[at : at + step])) for at in range(0, len(tiles), step)]
        boards.append("\n".join([f"{rows} {columns}"] * (1 in (rows, columns)) + lines))
    return ("\n" if rows == columns > 2 else "\n\n").join(boards) + "\n"
