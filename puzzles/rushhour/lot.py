"""The car park: what stays the same while the cars move."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from statesearch import InputError
from statesearch.immutable import Immutable

State: TypeAlias = tuple[int, ...]  # how far along its lane each car is; the target comes first
Cell: TypeAlias = tuple[int, int]
MOST_SIDE = 60
EMPTY, WALLS, TARGETS = "._-0", "x#", "XrA"


class Car(NamedTuple):
    name: str
    x: int
    y: int
    length: int
    horizontal: bool

    def cells(self) -> list[Cell]:
        return [(self.x + k, self.y) if self.horizontal else (self.x, self.y + k) for k in range(self.length)]


class Slide(NamedTuple):
    car: str
    direction: str
    cells: int

    def __str__(self) -> str:
        return f"{self.car} {self.direction} {self.cells}"


class Lot(Immutable):
    """A *lane* is a row or a column, held as bits. Rows come first, then columns.

    Each car is `(lane, length, crossing, bit)`: the lanes that it crosses start at `crossing`, and
    it takes this bit in each of them.
    """

    def __init__(self, cars: Sequence[Car], width: int, height: int, walls: Iterable[Cell]) -> None:
        self.width, self.height, self.walls, self.parked = width, height, tuple(walls), tuple(cars)
        self._check()
        self.names = tuple(car.name for car in cars)
        self.cars = tuple(
            (car.y, car.length, height, 1 << car.y)
            if car.horizontal
            else (height + car.x, car.length, 0, 1 << car.x)
            for car in cars
        )
        lanes = [1 << width] * height + [1 << height] * width  # a bit past the end stops every car
        for x, y in self.walls:
            lanes[y] |= 1 << x
            lanes[height + x] |= 1 << y
        self.fixed = tuple(lanes)
        self.exit = (width if cars[0].horizontal else height) - cars[0].length

    def lanes(self, state: State) -> list[int]:
        """What is taken in each lane."""
        lanes = list(self.fixed)
        for at, (lane, length, crossing, bit) in zip(state, self.cars, strict=True):
            lanes[lane] |= ((1 << length) - 1) << at
            for k in range(crossing + at, crossing + at + length):
                lanes[k] |= bit
        return lanes

    def placed(self, state: State) -> list[Car]:
        return [
            car._replace(x=at) if car.horizontal else car._replace(y=at)
            for car, at in zip(self.parked, state, strict=True)
        ]

    def _check(self) -> None:
        if not (0 < self.width <= MOST_SIDE and 0 < self.height <= MOST_SIDE):
            raise InputError(f"a board of {self.width}x{self.height}; the sides run from 1 to {MOST_SIDE}")
        if not self.parked:
            raise InputError("there are no cars")
        if len({car.name for car in self.parked}) < len(self.parked):
            raise InputError("two cars have the same name")
        taken: dict[Cell, str] = {}
        for car in self.parked:
            if not 0 < car.length <= MOST_SIDE:
                raise InputError(f"car {car.name} has length {car.length}")
        for name, cells in [
            ("a wall", self.walls),
            *((f"car {car.name}", car.cells()) for car in self.parked),
        ]:
            for x, y in cells:
                if not (0 <= x < self.width and 0 <= y < self.height):
                    raise InputError(f"{name} lies outside the {self.width}x{self.height} board")
                if taken.setdefault((x, y), name) != name:
                    raise InputError(f"{name} overlaps {taken[x, y]}")


def parse_picture(picture: str, target: str | None = None) -> tuple[list[Car], int, int, list[Cell]]:
    """The cars, width, height and walls of rows of letters, or of a square board on one line."""
    rows = picture.replace("/", " ").split()
    if len(rows) == 1:
        side = math.isqrt(len(rows[0]))
        if side * side != len(rows[0]):
            raise InputError(f"{len(rows[0])} cells do not make a square board; the usual one has 36")
        rows = [rows[0][at : at + side] for at in range(0, side * side, side)]
    if not rows or len(set(map(len, rows))) > 1:
        raise InputError(f"the rows differ in length: {', '.join(str(len(row)) for row in rows[:20])}")
    marks: dict[str, list[Cell]] = {}
    empty = EMPTY if "." in picture or "_" in picture else EMPTY + "o"  # otherwise o is a car
    if target is None and "xx" in rows[(len(rows) - 1) // 2] and picture.islower():
        target = "x"
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            if mark not in empty:
                marks.setdefault(mark, []).append((x, y))
    walls = [cell for mark in WALLS if mark != target for cell in marks.pop(mark, [])]
    if "o" in marks and len(marks["o"]) not in (2, 3):
        raise InputError("both . and o seem to mean an empty cell; use one of them")
    cars = [_car(name, cells) for name, cells in sorted(marks.items())]
    return with_target_first(cars, target, len(rows)), len(rows[0]), len(rows), walls


def _car(name: str, cells: list[Cell]) -> Car:
    if not name.isalnum():
        raise InputError(f"{name!r} is not a car; use letters for cars, . for empty and x for a wall")
    if len(cells) == 1:
        raise InputError(f"car {name} covers one cell, so it has no direction; a wall is x, and empty is .")
    car = Car(name, *cells[0], len(cells), cells[0][1] == cells[1][1])
    if car.cells() != cells:
        raise InputError(f"car {name} is bent or in pieces; a car lies in one row or one column")
    return car


def with_target_first(cars: list[Car], target: str | None, height: int) -> list[Car]:
    names = [car.name for car in cars]
    chosen = target or next((name for name in TARGETS if name in names), None)
    if chosen not in names:
        raise InputError(f"there is no target car {target or 'X, r or A'}; name it with --target")
    on_exit_row = [car.name for car in cars if car.horizontal and car.y == (height - 1) // 2]
    if target is None and chosen != "X" and on_exit_row and chosen not in on_exit_row:
        raise InputError(f"either {chosen} or {on_exit_row[0]} may be the target car; name it with --target")
    return sorted(cars, key=lambda car: car.name != chosen)
