"""Recipes for other kinds of map. Each compiles as it stands."""

from typing import Any

from numpy.lib.stride_tricks import sliding_window_view

from puzzles.grid import Grid
from statesearch import Problem


def where_it_fits(is_open: Any, size: int) -> Any:
    """The map for a unit that is bigger than a cell. Its place is its top left cell.

    >>> import numpy as np
    >>> from statesearch import solve
    >>> cells = np.ones((4, 5), bool)
    >>> cells[1, 2] = False
    >>> solve(Grid(where_it_fits(cells, 2), (0, 0), (3, 0), moves=4)).cost
    7
    """
    return sliding_window_view(is_open, (size, size)).all(axis=(2, 3))


class Turning(Problem):
    """Turns cost, so the heading is part of the state. A grid's own moves and estimate still serve.

    >>> from statesearch import solve
    >>> grid = Grid([[True] * 3] * 3, (0, 0), (2, 2), moves=4)
    >>> solve(Turning(grid, "E", turn_cost=3), engine="compiled").actions
    ['E', 'E', 'S', 'S']
    """

    def __init__(self, grid: Grid, heading: str, turn_cost: float) -> None:
        self.grid, self.turn_cost = grid, turn_cost
        self.initial = grid.initial, heading
        self.edits = grid.edits  # so that a waiting `Search` notices changes to the map

    def is_goal(self, state: Any) -> bool:
        return self.grid.is_goal(state[0])

    def successors(self, state: Any) -> Any:
        cell, heading = state
        for way, child, cost in self.grid.successors(cell):
            yield way, (child, way), cost + (0 if way == heading else self.turn_cost)

    def heuristic(self, state: Any) -> float:
        return self.grid.heuristic(state[0])


class Hexes(Problem):
    """In axial coordinates, each hex (q, r) has the same six neighbours. Each open one costs 1 or more.

    >>> from statesearch import solve
    >>> ring = dict.fromkeys([(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)], 1)
    >>> solve(Hexes(ring, (-1, 0), (1, 0)), engine="compiled").cost
    3
    """

    def __init__(self, costs: dict[Any, float], start: tuple[int, int], goal: tuple[int, int]) -> None:
        self.costs, self.initial, self.goal = costs, start, goal

    def is_goal(self, place: tuple[int, int]) -> bool:
        return place == self.goal

    def successors(self, place: tuple[int, int]) -> Any:
        for dq, dr in (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1):
            child = place[0] + dq, place[1] + dr
            if child in self.costs:
                yield (dq, dr), child, self.costs[child]

    def heuristic(self, place: tuple[int, int]) -> int:
        dq, dr = place[0] - self.goal[0], place[1] - self.goal[1]
        return max(abs(dq), abs(dr), abs(dq + dr))


class Voxels(Problem):
    """A 3D map, `is_open[z, y, x]`. `state_index` spares the hashing, and `index_shape` shapes `to_array`.

    >>> import numpy as np
    >>> from statesearch import distances, solve
    >>> house = np.ones((2, 3, 4), bool)
    >>> house[0, :, 1] = False  # a wall across the ground floor
    >>> climb = Voxels(house, (0, 0, 0), (3, 0, 0))
    >>> print(solve(climb, engine="compiled").cost, distances(climb).to_array()[1, 2, 3])
    5 6.0
    """

    def __init__(self, is_open: Any, start: tuple[int, ...], goal: tuple[int, ...]) -> None:
        self.is_open, self.initial, self.goal = is_open, start, goal
        self.index_shape, self.state_count = is_open.shape, is_open.size

    def is_goal(self, cell: tuple[int, ...]) -> bool:
        return cell == self.goal

    def successors(self, cell: tuple[int, ...]) -> Any:
        depth, height, width = self.index_shape
        for dx, dy, dz in (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1):
            x, y, z = cell[0] + dx, cell[1] + dy, cell[2] + dz
            if 0 <= x < width and 0 <= y < height and 0 <= z < depth and self.is_open[z, y, x]:
                yield (dx, dy, dz), (x, y, z), 1

    def heuristic(self, cell: tuple[int, ...]) -> int:
        return sum(abs(here - there) for here, there in zip(cell, self.goal, strict=True))

    def state_index(self, cell: tuple[int, ...]) -> int:
        _, height, width = self.index_shape
        return (cell[2] * height + cell[1]) * width + cell[0]
