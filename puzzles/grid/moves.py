"""The moves that each rule allows, given which of a cell's neighbours are open."""

import math
from functools import cache
from typing import Any, Literal, TypeAlias

from statesearch import InputError

Cell: TypeAlias = tuple[int, int]  # x to the right and y downwards, from 0
Corners: TypeAlias = Literal["never", "one", "always"]

NAMES = ("N", "E", "S", "W", "NE", "SE", "SW", "NW")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))
OPPOSITES = tuple(STEPS.index((-dx, -dy)) for dx, dy in STEPS)
_SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}


def require_corners(corners: Corners) -> None:
    if corners not in list(_SIDES_NEEDED):
        raise InputError(f"corners are never, one or always; found {corners!r}")


def may_step(is_open: Any, x: int, y: int, dx: int, dy: int, corners: Corners) -> bool:
    sides = is_open(x + dx, y) + is_open(x, y + dy) if dx and dy else 2
    return bool(is_open(x + dx, y + dy) and sides >= _SIDES_NEEDED[corners])


def neighbourhood(around: int) -> Any:
    """A test of which cells are open, with (0, 0) in the middle."""
    cells = {(0, 0), *(step for k, step in enumerate(STEPS) if around >> k & 1)}
    return lambda x, y: (x, y) in cells


@cache
def exits(moves: int, corners: Corners) -> tuple[tuple[tuple[str, int, int, float], ...], ...]:
    """For each value of `around`, the moves that are allowed: name, dx, dy and length."""
    straight = 1 if moves == 4 else 1.0
    return tuple(
        tuple(
            (name, dx, dy, math.sqrt(2) if dx and dy else straight)
            for name, (dx, dy) in zip(NAMES[:moves], STEPS, strict=False)
            if may_step(is_open, 0, 0, dx, dy, corners)
        )
        for is_open in map(neighbourhood, range(256))
    )
