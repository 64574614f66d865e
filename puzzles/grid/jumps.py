"""Jump point search (Harabor and Grastien, 2011), with each jump looked up in a table (their JPS+, 2014).

Of all the equally short paths, only those that step diagonally as early as they can are followed.
They turn only beside walls, so the search can jump from one such cell to the next. The pruning is
worked out from the movement rule itself, so it is right for every rule. With four moves, going up
or down takes the part of going diagonally.

A cell keeps only one of the directions by which it is reached most cheaply. That loses no cell beyond it:
a step that is pruned has an equal in a last step that leads less, and such a step is never pruned.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeAlias

from attrs import evolve

from puzzles.grid.moves import NAMES, OPPOSITES, STEPS, Cell, Corners, may_step, neighbourhood
from puzzles.grid.terrain import GridMap
from statesearch import InputError, Problem, vouch
from statesearch.immutable import ImmutableArray
from statesearch.locking import imported

Arrival: TypeAlias = tuple[int, int]  # a cell's index, and the direction that led to it
_ANYWHERE = 8  # the direction of the start
_ALL_OPEN = 255
_PRICE_OF_A_CELL = 3  # building its part of the table takes as long as so many expansions
_FEW_CELLS, _MOST_CELLS = 512 * 512, 2048 * 2048


def will_pay(grid: Any) -> bool:
    """Whether the table is there, is quickly built, or will be repaid; and no edit has spoilt it lately."""
    edits, cells = grid.edits, grid.state_count
    is_repaid = cells <= _MOST_CELLS and edits.expected_expansions() >= _PRICE_OF_A_CELL * cells
    is_cheap = cells <= _FEW_CELLS or edits.has_table("jumps")
    return bool((is_cheap or is_repaid) and edits.would_be_up_to_date("jumps"))


def jump_points(grid: Any, heuristic: Callable[[Cell], float]) -> "JumpPoints | None":
    if grid.map.least != grid.map.most:
        raise InputError("jps needs every open cell to cost the same; use astar on this map")
    if grid.has_free_moves:  # every path is then as cheap as any other, so nothing can be pruned
        return None
    price = _PRICE_OF_A_CELL * grid.state_count
    (around, jumps), is_up_to_date = grid.edits.table(
        "jumps", lambda: ((bytes(grid.map.around), _jump_table(grid.map, grid.moves, grid.corners)), price)
    )
    return JumpPoints(grid, around, jumps, heuristic) if is_up_to_date else None


class JumpPoints(Problem[Arrival, int]):
    """It has the map as it was when the table was built."""

    has_keyed_states = True

    def __init__(self, grid: Any, around: bytes, jumps: Any, heuristic: Callable[[Cell], float]) -> None:
        self.width, self.around, self.targets, self.estimate = grid.width, around, grid.targets, heuristic
        self.nearest, self.state_count, self.jumps = grid.nearest, grid.state_count, jumps
        self.onward, self.ways = _onward(grid.moves, grid.corners), _ways(grid.moves, grid.map.least)
        self.initial = grid.initial[1] * grid.width + grid.initial[0], _ANYWHERE
        vouch(self, JumpPoints)

    def is_goal(self, state: Arrival) -> bool:
        return self.original(state) in self.targets

    def state_index(self, state: Arrival) -> int:
        return state[0]

    def heuristic(self, state: Arrival) -> float:
        return self.estimate(self.original(state))

    def successors(self, state: Arrival) -> Iterator[tuple[int, Arrival, float]]:
        at, arrived = state
        y, x = divmod(at, self.width)
        for way in self.onward[9 * self.around[at] + arrived]:
            dx, dy, cost, leads = self.ways[way]
            jump = self.jumps[8 * at + way]
            steps, stops = abs(jump), jump > 0
            for goal_x, goal_y in self.targets:  # stop on a goal, or where a turn could lead straight to one
                across, down = (goal_x - x) * dx, (goal_y - y) * dy
                ahead = min(across, down) if dx and dy else across + down
                if 0 < ahead <= steps and (leads or (goal_x == x + ahead * dx and goal_y == y + ahead * dy)):
                    steps, stops = ahead, True
            if stops:
                yield way, (at + steps * (dy * self.width + dx), way), steps * cost

    def least_cost_through(self, cell: Cell) -> float:
        from_the_start = evolve(self.nearest, goals=(self.original(self.initial),))
        return float(from_the_start(cell) + self.nearest(cell))

    def original(self, state: Arrival) -> Cell:
        return state[0] % self.width, state[0] // self.width

    def restore(self, states: list[Arrival]) -> tuple[list[Cell], list[str], float]:
        x, y = self.original(states[0])
        xs, ys, actions, total = [x], [y], [], 0
        for at, way in states[1:]:
            dx, dy, cost, _ = self.ways[way]
            to_y, to_x = divmod(at, self.width)
            steps = abs(to_x - x) or abs(to_y - y)
            xs += range(x + dx, to_x + dx, dx) if dx else [x] * steps
            ys += range(y + dy, to_y + dy, dy) if dy else [y] * steps
            actions += [NAMES[way]] * steps
            x, y, total = to_x, to_y, total + steps * cost
        return list(zip(xs, ys, strict=True)), actions, total


def _leads(way: int, moves: int) -> bool:
    """Whether paths take this direction first, and branch off from it."""
    return way >= 4 if moves == 8 else way in (0, 2)


@cache
def _ways(moves: int, cost: float) -> tuple[tuple[int, int, Any, bool], ...]:
    lengths = [cost] * 4 if moves == 4 else [float(cost)] * 4 + [cost * math.sqrt(2)] * 4
    return tuple((*STEPS[way], length, _leads(way, moves)) for way, length in enumerate(lengths))


@cache
def _onward(moves: int, corners: Corners) -> tuple[tuple[int, ...], ...]:
    """By neighbourhood and direction of arrival, the directions in which a preferred path may go on."""
    table = []
    for is_open in map(neighbourhood, range(256)):
        allowed = [way for way in range(moves) if may_step(is_open, 0, 0, *STEPS[way], corners)]
        for arrived in range(_ANYWHERE):
            possible = arrived < moves and OPPOSITES[arrived] in allowed
            table.append(
                tuple(
                    way
                    for way in allowed
                    if possible and not _bettered(is_open, arrived, way, moves, corners)
                )
            )
        table.append(tuple(allowed))
    return tuple(table)


def _bettered(is_open: Any, first: int, second: int, moves: int, corners: Corners) -> bool:
    """Whether two steps through the middle can give way to a shorter path, or one that leads earlier."""
    (x, y), (second_x, second_y) = STEPS[first], STEPS[second]
    whole = x + second_x, y + second_y
    if whole == (0, 0) or (whole in STEPS[:moves] and may_step(is_open, -x, -y, *whole, corners)):
        return True
    if 0 in whole and first >= 4 and second >= 4:  # a V, where two straight steps may do
        detour = whole[0] // 2, whole[1] // 2
        return bool(is_open(detour[0] - x, detour[1] - y))
    swappable = may_step(is_open, -x, -y, second_x, second_y, corners) and may_step(
        is_open, second_x - x, second_y - y, x, y, corners
    )
    return swappable and _leads(second, moves) and not _leads(first, moves)


def _jump_table(grid: GridMap, moves: int, corners: Corners) -> Any:
    """For each cell and direction, the steps to the next jump point; or minus the steps to the wall."""
    np = imported("numpy")
    onward = _onward(moves, corners)
    around = np.frombuffer(grid.around, np.uint8).reshape(grid.height, grid.width)
    table = np.zeros((grid.height, grid.width, 8), np.int16 if max(around.shape) < 2**15 else np.int32)
    for way in sorted(range(moves), key=lambda way: _leads(way, moves)):
        natural = set(onward[9 * _ALL_OPEN + way])
        stops = np.array([not natural.issuperset(onward[9 * bits + way]) for bits in range(256)])[around]
        for branch in natural - {way}:
            stops |= table[:, :, branch] > 0
        can_step = np.array([way in onward[9 * bits + _ANYWHERE] for bits in range(256)])[around]
        layers, (dx, dy) = [table[:, :, way], stops, can_step], STEPS[way]
        if not dy or (dx and grid.width < grid.height):  # sweep a whole row or column at a time
            layers, dx, dy = [layer.T for layer in layers], dy, dx
        jumps, stops, can_step = (layer[::-dy, :: dx or 1] for layer in layers)
        here, there = (slice(None, -1), slice(1, None)) if dx else (slice(None), slice(None))
        for row in range(1, len(jumps)):
            before = jumps[row - 1, there]
            jumps[row, here] = (
                np.where(stops[row - 1, there], 1, before + np.where(before > 0, 1, -1)) * can_step[row, here]
            )
    return ImmutableArray(table.dtype.char, table.tobytes())
