"""The small vocabulary in which a problem's `draw()` says how its states look."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from attrs import Factory, field, frozen

WALL = 255
Cell: TypeAlias = tuple[int, int]


@frozen
class Terrain:
    """Each state is a cell of a map, so a search can be shown spreading over it.

    `shades` has a byte for each cell, row by row: 0 for the easiest ground up to 254 for the hardest, or
    `WALL`. `locate` gives a state's cell. `costs` are shown for a cell that is pointed at: one for each, or
    one for all.
    """

    width: int
    height: int
    shades: bytes
    locate: Callable[[Any], Cell]
    goals: Sequence[Any] = ()
    costs: Sequence[float] = ()
    shade_means: str = "harder ground"


@frozen
class Network:
    """Each state is a point, with y upwards.

    `locate` gives the number of a state's point. `labels` has a name for each point, and a picture shows
    those that have room.
    """

    points: Sequence[tuple[float, float]]
    edges: Sequence[tuple[int, int]]
    locate: Callable[[Any], int]
    goals: Sequence[Any] = ()
    labels: Sequence[str] = ()


@frozen
class Piece:
    """A piece on a `Board`. Its top left cell is (x, y), counted from 0 at the top left.

    Its `role` is "plain", "main", "placed", "player", or a word of your own.
    """

    x: int
    y: int
    width: int = 1
    height: int = 1
    label: str = field(default="", converter=str)
    role: str = "plain"


@frozen
class Board:
    """Pieces on a board. `frames(states, actions)` lists them at the start, and after each move.

    If every list is as long as the others, a piece is known by its place in the list, and slides. Otherwise
    one with a label of its own slides, and the others come and go.

    - `walls` and `targets` are cells. Each of `exits` is a cell on the edge and the step that leaves it.
    - `describe(states, actions)` gives words for each move, and `cost_means` says what the cost counts.
    - `legend` has words for the roles and for "target". `colours` has a colour for a role, such as "teal".
    """

    width: int
    height: int
    frames: Callable[[list[Any], list[Any]], list[list[Piece]]]
    walls: Sequence[Cell] = ()
    targets: Sequence[Cell] = ()
    describe: Callable[[list[Any], list[Any]], list[str]] | None = None
    exits: Sequence[tuple[int, int, int, int]] = ()
    cost_means: str = ""
    legend: Mapping[str, str] = Factory(dict)
    colours: Mapping[str, str] = Factory(dict)


Drawing: TypeAlias = Terrain | Network | Board
