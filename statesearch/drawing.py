"""The small vocabulary in which a problem's `draw()` says how its states look."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from attrs import frozen

WALL = 255
Cell: TypeAlias = tuple[int, int]


@frozen
class Terrain:
    """Each state is a cell of a map, so a search can be shown spreading over it."""

    width: int
    height: int
    shades: bytes  # row by row: 0 for the easiest ground up to 254 for the hardest, or WALL
    locate: Callable[[Any], Cell]
    goals: Sequence[Any] = ()


@frozen
class Network:
    """Each state is a point, with y upwards."""

    points: Sequence[tuple[float, float]]
    edges: Sequence[tuple[int, int]]
    locate: Callable[[Any], int]
    goals: Sequence[Any] = ()
    labels: Sequence[str] = ()  # one for each point, if there is room for them


@frozen
class Piece:
    x: int
    y: int
    width: int = 1
    height: int = 1
    label: str = ""
    role: str = "plain"  # or "main", "placed" or "player"


@frozen
class Board:
    """Pieces that slide. `frames(states, actions)` lists them, always in one order, after each move."""

    width: int
    height: int
    frames: Callable[[list[Any], list[Any]], list[list[Piece]]]
    walls: Sequence[Cell] = ()
    targets: Sequence[Cell] = ()


Drawing: TypeAlias = Terrain | Network | Board
