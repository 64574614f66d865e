"""Random boards that can be solved."""

import random
import string
from typing import Annotated

from puzzles.rushhour.lot import Car
from puzzles.rushhour.problem import RushHour
from statesearch import InputError, solve

_NAMES = [name for name in string.ascii_letters[26:] + string.ascii_lowercase if name not in "XAxor"]
_TRIES = 2000


def generate(
    rng: random.Random,
    *,
    count: Annotated[int, "How many boards."] = 1,
    size: Annotated[int, "The side of the board, from 5 to 12."] = 6,
    cars: Annotated[int, "How many cars, the target included."] = 11,
    least: Annotated[int, "Keep only boards that take at least this many slides."] = 5,
) -> str:
    """Solvable boards, one to a line, each after its fewest slides."""
    if not 5 <= size <= 12 or not 1 <= cars <= min(len(_NAMES), size * size // 2):
        raise InputError("the side runs from 5 to 12, and the cars must fit on the board")
    return "".join(_board(rng, size, cars, least) for _ in range(count))


def _board(rng: random.Random, size: int, count: int, least: int) -> str:
    for _ in range(_TRIES):
        cars = [Car("A", 0, (size - 1) // 2, 2, True)]
        marks = dict.fromkeys(cars[0].cells(), "A")
        for _ in range(30 * count):
            if len(cars) < count:
                place = rng.randrange(size), rng.randrange(size)
                car = Car(_NAMES[len(cars) - 1], *place, rng.choice([2, 2, 2, 3]), rng.random() < 0.5)
                fits = all(max(cell) < size and cell not in marks for cell in car.cells())
                if fits and not (car.horizontal and car.y == cars[0].y):
                    cars.append(car)
                    marks |= dict.fromkeys(car.cells(), car.name)
        if len(cars) == count:
            result = solve(RushHour(cars, size=(size, size)), expansion_limit=20_000)
            if result.solved and result.cost >= least:
                return (
                    f"{result.cost:02} "
                    f"{''.join(marks.get((x, y), 'o') for y in range(size) for x in range(size))}\n"
                )
    raise InputError(
        f"no board of {least} slides with {count} cars turned up in {_TRIES} tries; ask for other numbers"
    )
