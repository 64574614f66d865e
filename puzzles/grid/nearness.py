"""Which cells lie near a wall."""

import math
from typing import Any

import numpy as np


def near_a_wall(is_wall: Any, radius: float) -> Any:
    """Where a cell's centre is within the radius of a wall's. It takes the same time for any radius."""
    height, width = is_wall.shape
    radius = min(radius, width + height) * (1 + 1e-9)
    beyond = math.floor(radius) + 1
    # How far along its row a cell's disc reaches, for each distance to the nearest wall in its column.
    reaches = np.array([math.isqrt(int(radius**2 - gap**2)) for gap in range(beyond)] + [-1], np.int32)
    gaps = np.minimum(_gaps_down(is_wall, beyond), _gaps_down(is_wall[::-1], beyond)[::-1])
    reach, columns = reaches[gaps], np.arange(width, dtype=np.int32)
    from_the_left = np.maximum.accumulate(columns + reach, axis=1) >= columns
    from_the_right = np.minimum.accumulate((columns - reach)[:, ::-1], axis=1)[:, ::-1] <= columns
    return from_the_left | from_the_right


def _gaps_down(is_wall: Any, most: int) -> Any:
    """For each cell, how far it lies below the last wall in its column."""
    rows = np.arange(len(is_wall), dtype=np.int32)[:, None]
    return np.minimum(rows - np.maximum.accumulate(np.where(is_wall, rows, np.int32(-most)), axis=0), most)
