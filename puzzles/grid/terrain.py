"""A map, and the moves that each rule allows on it."""

import array
import math
from functools import cache, cached_property
from itertools import compress
from typing import Any, Literal, TypeAlias

from statesearch import InputError
from statesearch.cache import digest
from statesearch.immutable import Immutable, ImmutableArray

Cell: TypeAlias = tuple[int, int]  # x to the right and y downwards, from 0
Corners: TypeAlias = Literal["never", "one", "always"]
MOST_CELLS = 8192 * 8192
WALL, LAND, WATER = range(3)  # no move leads from land to water, or back

NAMES = ("N", "E", "S", "W", "NE", "SE", "SW", "NW")
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))
_SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}


def check_size(width: int, height: int) -> None:
    if not (width > 0 and height > 0 and width * height <= MOST_CELLS):
        raise InputError(
            f"a map of {width}x{height}; it needs one cell at least, and as many as 8192x8192 at most"
        )


class GridMap(Immutable):
    """Make it once and share it between queries: it keeps what it works out, so it cannot be changed.

    `kinds` has WALL, LAND or WATER for each cell, row by row. `costs` has the cost of entering each
    cell, or is None if that is 1 everywhere. The map keeps its own copy of both.
    """

    def __init__(
        self, width: int, height: int, kinds: bytes, costs: "array.array[Any] | None" = None
    ) -> None:
        check_size(width, height)
        self.width, self.height, self.kinds = width, height, bytes(kinds)
        self.costs = None if costs is None else ImmutableArray(costs.typecode, costs)
        open_costs = set() if costs is None else set(compress(costs, kinds))
        self.least, self.most = min(open_costs, default=1), max(open_costs, default=1)
        self.tables: dict[object, ImmutableArray] = {}

    @classmethod
    def from_array(cls, cells: Any, wall: float | None = None) -> "GridMap":
        """`cells[y, x]` is True where open, or the cost of entering. Infinity, NaN and `wall` are walls.

        So are masked cells. If all that is not `wall` is zero, as in an image, each step costs 1.
        """
        import numpy as np

        try:
            hidden, cells = np.ma.getmask(cells), np.asarray(cells)
        except ValueError:
            raise InputError("the rows of the map differ in length") from None
        if cells.ndim != 2 or cells.dtype.kind not in "biuf":
            raise InputError("a map is a two-dimensional array of booleans or costs")
        if np.ndim(wall):  # type: ignore[arg-type]
            raise InputError(
                "wall is one value; for several, pass np.where(np.isin(cells, walls), np.inf, cells)"
            )
        check_size(*cells.shape[::-1])
        if cells.dtype.kind == "b":
            return cls(cells.shape[1], cells.shape[0], ((cells != bool(wall)) & ~hidden).tobytes())
        is_open = (cells < math.inf) & (cells != wall) & ~hidden
        if (cells[is_open] < 0).any():
            raise InputError("the map has a negative cost; if those cells are walls, say so with wall=")
        if wall is None and (cells[is_open] == 0).any():
            raise InputError(
                "0 may mean a wall or open ground; pass wall=0, wall=1, or wall=math.inf for free cells"
            )
        if (cells[is_open] == 1).all() or (wall != math.inf and not cells[is_open].any()):
            return cls(cells.shape[1], cells.shape[0], is_open.tobytes())
        code = "d" if cells.dtype.kind == "f" else "q"
        costs = array.array(code, np.where(is_open, cells, 0).astype(code).tobytes())
        return cls(cells.shape[1], cells.shape[0], is_open.tobytes(), costs)

    @cached_property
    def key(self) -> str:
        return digest(
            self.width, self.kinds, self.costs and (self.costs.typecode, digest(self.costs.tobytes()))
        )

    @cached_property
    def around(self) -> bytes:
        """For each cell, a bit for each neighbour of its own kind, in the order of `STEPS`."""
        import numpy as np

        kinds = np.frombuffer(self.kinds, np.uint8).reshape(self.height, self.width)
        padded, bits = np.pad(kinds, 1), np.zeros_like(kinds)
        for k, (dx, dy) in enumerate(STEPS):
            bits |= (padded[1 + dy : 1 + dy + self.height, 1 + dx : 1 + dx + self.width] == kinds).view(
                np.uint8
            ) << k
        return bytes(bits * (kinds != WALL))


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
