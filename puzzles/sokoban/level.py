"""A level's floor, and what follows from the floor alone."""

from collections import deque
from collections.abc import Container, Iterable
from functools import cached_property
from typing import TypeAlias

from statesearch import InputError
from statesearch.immutable import Immutable

State: TypeAlias = tuple[int, ...]  # the player's cell, then the boxes' cells in order
Cell: TypeAlias = tuple[int, int]
LETTERS, STEPS = "lurd", ((-1, 0), (0, -1), (1, 0), (0, 1))
FAR = 10_000  # more pushes than any level needs for one box
MOST_CELLS = 2500
_MARKS = "#@+$*. -_"


class Level(Immutable):
    """Floor cells are numbered from 0. One more number, `wall`, stands for every wall."""

    def __init__(self, picture: str) -> None:
        self.rows = picture.replace("/", "\n").replace("|", "\n").strip("\n").split("\n")
        marks = {(x, y): mark for y, row in enumerate(self.rows) for x, mark in enumerate(row)}
        if strange := set(marks.values()) - set(_MARKS):
            row = next(y for (_, y), mark in marks.items() if mark in strange) + 1
            raise InputError(
                f"{min(strange)!r} in row {row} is not part of a level; there are # @ + $ * . and space"
            )
        players, boxes, goals = (
            [cell for cell in marks if marks[cell] in kinds] for kinds in ("@+", "$*", ".*+")
        )
        if len(players) != 1:
            raise InputError(f"the level has {len(players)} players; mark one with @, or with + on a goal")
        if len(boxes) != len(goals) or not boxes:
            raise InputError(
                f"the level has {len(boxes)} boxes and {len(goals)} goals; it needs as many of each"
            )
        self.walls = [cell for cell in marks if marks[cell] == "#"]
        self.cells = sorted(_floor(marks, players[0]), key=lambda cell: cell[::-1])
        number = {cell: k for k, cell in enumerate(self.cells)}
        self.wall = len(self.cells)
        self.beside = (
            *(tuple(number.get((x + dx, y + dy), self.wall) for dx, dy in STEPS) for x, y in self.cells),
            (self.wall,) * 4,
        )
        self.sealed_off = any(marks[cell] != "*" for cell in boxes + goals if cell not in number)
        self.goals = tuple(sorted(number[cell] for cell in goals if cell in number))
        self.start = (number[players[0]], *sorted(number[cell] for cell in boxes if cell in number))

    def walks(self, player: int, boxes: Container[int]) -> dict[int, str]:
        """A shortest walk to each cell that the player can reach."""
        found, waiting = {player: ""}, deque([player])
        while waiting:
            cell = waiting.popleft()
            for letter, other in zip(LETTERS, self.beside[cell], strict=True):
                if other != self.wall and other not in boxes and other not in found:
                    found[other] = found[cell] + letter
                    waiting.append(other)
        return found

    @cached_property
    def pushes(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the fewest pushes that take a lone box from there to each goal."""
        columns = [self._pulls(goal) for goal in self.goals]
        return tuple(tuple(column.get(cell, FAR) for column in columns) for cell in range(self.wall + 1))

    @cached_property
    def dead(self) -> tuple[bool, ...]:
        """Where a box can reach no goal. Walls are dead too."""
        return tuple(min(row, default=FAR) == FAR for row in self.pushes)

    @cached_property
    def _joined(self) -> list[list[list[int]]]:
        """For a box on each cell, the groups of sides between which the player can walk."""
        joined = []
        for box in range(self.wall):
            sides, groups = [cell for cell in self.beside[box] if cell != self.wall], []
            while sides:
                reached = self._reach(sides[0], box, sides)
                groups.append([cell for cell in sides if cell in reached])
                sides = [cell for cell in sides if cell not in reached]
            joined.append(groups)
        return joined

    def _reach(self, start: int, box: int, wanted: Iterable[int]) -> set[int]:
        seen, waiting, wanted = {start, box, self.wall}, deque([start]), set(wanted)
        while waiting and not wanted <= seen:
            fresh = set(self.beside[waiting.popleft()]) - seen
            seen |= fresh
            waiting += fresh
        return seen

    def _pulls(self, goal: int) -> dict[int, int]:
        """Pull a box away from a goal, minding which of its sides the player can get to."""
        found, seen = {goal: 0}, {(goal, cell) for cell in self.beside[goal]}
        waiting = deque((goal, cell, 0) for cell in self.beside[goal] if cell != self.wall)
        while waiting:
            box, player, count = waiting.popleft()
            behind = self.beside[player][self.beside[box].index(player)]
            if behind != self.wall and (player, behind) not in seen:
                found.setdefault(player, count + 1)
                for side in next(group for group in self._joined[player] if behind in group):
                    seen.add((player, side))
                    waiting.append((player, side, count + 1))
        return found


def _floor(marks: dict[Cell, str], player: Cell) -> set[Cell]:
    floor, waiting = {player}, [player]
    for x, y in waiting:
        for cell in ((x + dx, y + dy) for dx, dy in STEPS):
            if cell not in marks:
                raise InputError(f"the wall is open in row {y + 1}, column {x + 1}; a level must be closed")
            if marks[cell] != "#" and cell not in floor:
                floor.add(cell)
                waiting.append(cell)
        if len(floor) > MOST_CELLS:
            raise InputError(f"the level has more than {MOST_CELLS} cells of floor, which is the limit")
    return floor
