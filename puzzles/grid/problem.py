"""A query on a grid map."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

from puzzles.grid import drawing, heuristics
from puzzles.grid.any_angle import AnyAngleSearch, Line
from puzzles.grid.heuristics import Nearest
from puzzles.grid.jumps import JumpPoints, jump_points, will_pay
from puzzles.grid.moves import NAMES, OPPOSITES, Cell, Corners, exits, require_corners
from puzzles.grid.terrain import GridMap, one_or_several
from puzzles.grid.walking_up import WalkUp
from statesearch import Algorithm, Attempt, InputError, Problem, Reformulated, vouch
from statesearch.algorithms.specialised import Request, Specialised
from statesearch.drawing import Terrain

_DATA = "map", "moves", "corners", "width", "edits", "exits", "state_count", "targets", "nearest"
_BACK = {name: NAMES[back] for name, back in zip(NAMES, OPPOSITES, strict=True)}


class Grid(Problem[Cell, str]):
    """A step costs its length times the cost of the cell that it enters.

    With `walk_up`, a goal on a wall stands for the open cells that are fewest steps from it, counted as if
    there were no walls. These follow the edits to the map.

    >>> from statesearch import solve
    >>> solve(Grid([[True, False, True], [True, True, True]], (0, 0), (2, 0), moves=4)).actions
    ['S', 'E', 'E', 'N']
    """

    heuristic_is_consistent = True

    def __init__(
        self,
        map: GridMap | Any,
        start: Cell,
        goal: Cell | Iterable[Cell] = (),
        moves: Literal[8, 4] = 8,
        corners: Corners = "never",
        *,
        walk_up: bool = False,
    ) -> None:
        """`map` may be an array, as for `GridMap.from_array`. `goal` is one (x, y) or several.

        A diagonal step may cut a corner `never`, past `one` wall, or `always`, even between two.
        With `walk_up`, a goal on a wall stands for the open cells that are nearest to it.
        """
        if moves not in (4, 8):
            raise InputError(f"moves are 4 or 8; found {moves!r}")
        require_corners(corners)
        self.map = map if isinstance(map, GridMap) else GridMap.from_array(map)
        self.moves, self.corners = moves, corners
        self.width, self.edits = self.map.width, self.map.edits((moves, corners))
        self.exits, self.state_count = exits(moves, corners), len(self.map.around)
        self.initial = self._checked(start, "start")
        check = self.map.checked if walk_up else self._checked
        goals = tuple(check(cell, "goal") for cell in one_or_several(goal))
        self._walk_up = WalkUp(self.map, goals, moves) if walk_up else None
        self.targets: Sequence[Cell] = self._walk_up.cells if self._walk_up else goals
        distance = heuristics.octile if moves == 8 else heuristics.manhattan
        self.nearest = Nearest(distance, self.targets, self.map)
        vouch(self, Grid, *_DATA)

    def is_goal(self, cell: Cell) -> bool:
        return cell in self.targets

    def successors(self, cell: Cell) -> Iterator[tuple[str, Cell, float]]:
        x, y = cell
        costs = self.map.costs
        for name, dx, dy, length in self.exits[self.map.around[y * self.width + x]]:
            cost = length if costs is None else length * costs[(y + dy) * self.width + x + dx]
            yield name, (x + dx, y + dy), cost

    def heuristic(self, cell: Cell) -> float:
        return self.nearest(cell)

    def predecessors(self, cell: Cell) -> Iterator[tuple[str, Cell, float]]:
        x, y = cell
        at, costs = y * self.width + x, self.map.costs
        for name, dx, dy, length in self.exits[self.map.around[at]]:
            yield _BACK[name], (x + dx, y + dy), length if costs is None else length * costs[at]

    def goals(self) -> tuple[Cell, ...]:
        return tuple(self.targets)

    def why_unsolvable(self) -> str | None:
        x, y = self.initial
        return None if self.map.kinds[y * self.width + x] else f"the start {x},{y} has become a wall"

    def states_touched_by(self, cells: Iterable[Cell]) -> list[Cell] | None:
        """A step into a cell, or past its corner, begins beside it."""
        if self._walk_up and self._walk_up.is_touched_by(cells):
            return None
        width, height = self.width, self.map.height
        return [
            (near_x, near_y)
            for x, y in cells
            for near_x in range(max(x - 1, 0), min(x + 2, width))
            for near_y in range(max(y - 1, 0), min(y + 2, height))
        ]

    def closest_by(self) -> Callable[[Cell], float]:
        return self.nearest.gap if self.has_free_moves else self.heuristic

    @property
    def has_free_moves(self) -> bool:
        return self.map.least == 0

    @property
    def index_shape(self) -> tuple[int, int]:
        return self.map.height, self.width

    def as_state(self, cell: Any) -> Cell:
        return self._checked(cell, "cell")

    def state_index(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def space_key(self) -> str:
        return f"{self.map.key} {self.moves} {self.corners}"

    def named_heuristics(self) -> dict[str, Any]:
        kinds = heuristics.manhattan, heuristics.octile, heuristics.euclidean, heuristics.chebyshev
        return {
            each.__name__: Nearest(
                each, self.targets, self.map, each is not heuristics.manhattan or self.moves == 4
            )
            for each in kinds
        }

    def named_algorithms(self) -> dict[str, Algorithm]:
        return {
            "jps": Reformulated("jps", self._jump_points),
            "any-angle": Specialised("any-angle", self._any_angle, "euclidean"),
        }

    def default_plan(self, heuristic: Any) -> list[Attempt]:
        """Jump points gain on a long way over a uniform map."""
        is_suited = heuristic is None and self.map.least == self.map.most == 1 and len(self.targets) < 9
        is_jumped = is_suited and self.nearest(self.initial) > 64 and will_pay(self)
        return [Attempt("jps" if is_jumped else "astar", heuristic)]

    def render(self, cell: Cell) -> str:
        x, y = self.map.frame.place_of(cell) if self.map.frame else cell[:2]
        return f"{x},{y}"

    def render_actions(self, states: list[Cell], actions: list[Any]) -> list[str]:
        """A straight line is shown by where it ends."""
        steps = zip(states[1:], actions, strict=True)
        return [
            f"to {self.render(cell)}" if isinstance(action, Line) else str(action) for cell, action in steps
        ]

    def describe_path(self, cells: list[Cell]) -> dict[str, Any]:
        return {"path": list(map(self.map.frame.place_of, cells)) if self.map.frame else cells}

    def render_solution(self, states: list[Cell], actions: list[str]) -> str:
        return drawing.as_text(self.map, states)

    def draw(self) -> Terrain:
        return drawing.as_terrain(self.map, self.goals())

    def _jump_points(self, heuristic: Callable[[Cell], float]) -> JumpPoints | None:
        return jump_points(self, heuristic)

    def _any_angle(self, request: Request) -> AnyAngleSearch:
        """Four moves never pass a corner, so their lines do not either."""
        return AnyAngleSearch(self.map, self.targets, self.corners if self.moves == 8 else "never", request)

    def _checked(self, cell: Any, role: str) -> Cell:
        x, y = self.map.checked(cell, role)
        if not self.map.kinds[y * self.width + x]:
            advice = "" if self.map.frame else "; x counts columns and y counts rows, from 0"
            advice += "; --walk-up or walk_up=True goes as near as it can" if role == "goal" else ""
            raise InputError(f"the {role} {self.render((x, y))} is on a wall{advice}")
        return x, y
