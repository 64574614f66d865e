"""A map of cells."""

import array
import math
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import compress
from numbers import Real
from operator import index
from typing import Any, NoReturn
from weakref import WeakKeyDictionary, WeakSet

from puzzles.grid.editing import WALL, Editor, checked_cost
from puzzles.grid.frames import Frame
from puzzles.grid.moves import STEPS, Cell, Corners, require_corners
from puzzles.grid.nearness import near_a_wall
from puzzles.grid.sight import Sight
from statesearch import InputError
from statesearch.cache import digest
from statesearch.edits import Edits
from statesearch.immutable import ImmutableArray
from statesearch.locking import imported

MOST_CELLS = 8192 * 8192


def check_size(width: int, height: int) -> None:
    if not (width > 0 and height > 0 and width * height <= MOST_CELLS):
        raise InputError(
            f"a map of {width}x{height}; it needs one cell at least, and as many as 8192x8192 at most"
        )


def one_or_several(cells: Any) -> list[Any]:
    parts = list(cells) if isinstance(cells, Iterable) else [cells]
    return parts if not parts or isinstance(parts[0], Iterable) else [parts]


class GridMap:
    """Make it once and share it between queries, since it keeps what it works out. `set_cost` changes it.

    `kinds` has WALL, LAND or WATER for each cell, row by row. `costs` has the cost of entering each
    cell, or is None if that has always been 1 everywhere. The map keeps its own copy of both.
    """

    width: int
    height: int
    kinds: Any
    costs: Any
    least: float  # the costs of the cheapest and the dearest open cell
    most: float
    frame: Frame | None = None  # on a ROS map that was read in metres
    _edits: dict[Hashable, Edits]

    def __init__(
        self, width: int, height: int, kinds: bytes, costs: "array.array[Any] | None" = None
    ) -> None:
        check_size(width, height)
        open_costs = set() if costs is None else set(compress(costs, kinds))
        vars(self).update(
            width=width,
            height=height,
            kinds=bytes(kinds),
            costs=None if costs is None else ImmutableArray(costs.typecode, costs),
            least=min(open_costs, default=1),
            most=max(open_costs, default=1),
            _edits={},
        )

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError(f"GridMap.{name} cannot be set; change cells with set_cost")

    @classmethod
    def from_array(cls, cells: Any, wall: float | None = None) -> "GridMap":
        """`cells[y, x]` is True where open, or the cost of entering. Infinity, NaN and `wall` are walls.

        So are masked cells. If all that is not `wall` is zero, as in an image, each step costs 1.

        Zeros mean different things to different people, so if there are any, say which value is a `wall`.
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

    def cost(self, cell: Cell) -> float:
        """What it costs to enter a cell, for each cell or metre of the step; infinity for a wall."""
        cost = self._cost_of_a_step(self.checked(cell, "cell"))
        return float(f"{cost / self.frame.resolution:.15g}") if self.frame else cost

    def _cost_of_a_step(self, cell: Cell) -> float:
        at = cell[1] * self.width + cell[0]
        if self.kinds[at] == WALL:
            return math.inf
        return 1 if self.costs is None else self.costs[at]

    def set_cost(self, cells: Any, cost: float) -> None:
        """Change what it costs to enter one (x, y), a list of them, or those where a mask is true.

        `math.inf` is a wall. Every `Grid` on this map sees the change, also one that was made before.
        """
        cost = checked_cost(cost) * (self.frame.resolution if self.frame else 1)
        if getattr(cells, "dtype", None) == "bool":
            if cells.shape != (self.height, self.width):
                raise InputError(f"a mask is [y, x], of shape {self.height, self.width}, not {cells.shape}")
            cells = list(zip(*cells.nonzero()[::-1], strict=True))
        elif isinstance(cells, tuple) and cells and all(getattr(each, "ndim", 0) for each in cells):
            raise InputError(
                "these arrays may be cells, or the rows and columns of np.where; give a list, or the mask"
            )
        chosen = [self.checked(cell, "cell") for cell in one_or_several(cells)]
        changed = [cell for cell in chosen if self._cost_of_a_step(cell) != cost]
        if not changed:
            return
        is_saving = any(cost < self._cost_of_a_step(cell) for cell in changed)
        editor = self._editor
        editor.set_cost(changed, cost)
        least, most = editor.open_costs.extremes()
        keeps_estimates = least == self.least
        vars(self).update(
            kinds=editor.kinds, costs=editor.costs, around=editor.around, least=least, most=most
        )
        vars(self).pop("key", None)
        for follower in _followers.get(self, ()):
            follower.after_edit(changed)
        for edits in self._edits.values():
            edits.note(is_saving, changed if keeps_estimates else ())

    def line_of_sight(self, start: Cell, end: Cell, corners: Corners = "never") -> bool:
        """Whether a unit can go straight from one cell's centre to the other's.

        The line may touch a wall's corner `never`, if there is only `one` wall there, or `always`.
        """
        require_corners(corners)
        first, last = (
            y * self.width + x for x, y in (self.checked(start, "start"), self.checked(end, "end"))
        )
        return self.kinds[first] != WALL and Sight.on(self.around, self.width, corners).is_clear(first, last)

    def inflated(self, radius: float) -> "GridMap":
        """A new map for a round robot: a cell is a wall too if its centre is within the radius of a wall's.

        The radius is in cells; or in metres, if the map is. The edge of the map is no wall.
        """
        if not (isinstance(radius, Real) and 0 <= radius < math.inf):
            raise InputError(f"a radius is a number, zero or more, not {radius!r}")
        kinds = self.kinds_by_row()
        is_blocked = near_a_wall(kinds == WALL, radius / (self.frame.resolution if self.frame else 1))
        ground = GridMap(self.width, self.height, (kinds * ~is_blocked).tobytes(), self.costs)
        vars(ground).update(frame=self.frame)
        return ground

    def in_frame(self, frame: Frame) -> "GridMap":
        """A new map with the same walls, on which a step costs its length in metres."""
        costs = array.array("d", [frame.resolution]) * len(self.kinds)
        ground = GridMap(self.width, self.height, self.kinds, costs)
        vars(ground).update(frame=frame)
        return ground

    def kinds_by_row(self) -> Any:
        """`kinds` as a NumPy array, indexed by [y, x]."""
        kinds = imported("numpy").frombuffer(memoryview(self.kinds).toreadonly(), "uint8")
        return kinds.reshape(self.height, self.width)

    def copy(self) -> "GridMap":
        """The map as it is now. A change to one of the two does not reach the other."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _edits={})
        if "_editor" in vars(self):
            editor = self._editor.copy()
            vars(twin).update(_editor=editor, kinds=editor.kinds, costs=editor.costs, around=editor.around)
        return twin

    __copy__ = copy

    def edits(self, rule: Hashable) -> Edits:
        """Each rule of movement makes a space of its own, with its own tables."""
        return self._edits.get(rule) or self._edits.setdefault(rule, Edits())

    def checked(self, cell: Any, role: str) -> Cell:
        try:
            x, y = cell
            x, y = index(x), index(y)
        except (TypeError, ValueError):
            raise InputError(f"the {role} is (x, y), two whole numbers, not {cell!r}") from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            limits = f"x runs from 0 to {self.width - 1} and y from 0 to {self.height - 1}"
            raise InputError(f"the {role} {x},{y} is off the map; {limits}")
        return x, y

    @cached_property
    def _editor(self) -> Editor:
        return Editor(self.width, self.kinds, self.costs, self.around)

    @cached_property
    def key(self) -> str:
        return digest(
            self.width, bytes(self.kinds), self.costs and (self.costs.typecode, digest(self.costs.tobytes()))
        )

    @cached_property
    def around(self) -> Any:
        """For each cell, a bit for each neighbour of its own kind, in the order of `STEPS`."""
        np, kinds = imported("numpy"), self.kinds_by_row()
        padded, bits = np.pad(kinds, 1), np.zeros_like(kinds)
        for k, (dx, dy) in enumerate(STEPS):
            bits |= (padded[1 + dy : 1 + dy + self.height, 1 + dx : 1 + dx + self.width] == kinds).view(
                np.uint8
            ) << k
        return bytes(bits * (kinds != WALL))


_followers: WeakKeyDictionary[GridMap, WeakSet[Any]] = WeakKeyDictionary()


def followers_of(ground: GridMap) -> WeakSet[Any]:
    """Each has its `after_edit` called with the cells that change. A copy of the map starts with none."""
    return _followers.setdefault(ground, WeakSet())
