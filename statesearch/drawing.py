"""The small vocabulary in which a problem's `draw()` says how its states look."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from attrs import Factory, frozen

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
    costs: Sequence[float] = ()  # to show for a cell that is pointed at: one for each, or one for all
    shade_means: str = "harder ground"


@frozen
class Network:
    """Each state is a point, with y upwards."""

    points: Sequence[tuple[float, float]]
    edges: Sequence[tuple[int, int]]
    locate: Callable[[Any], int]
    goals: Sequence[Any] = ()
    labels: Sequence[str] = ()  # one for each point; a picture shows those that have room


@frozen
class Piece:
    """A piece on a `Board`. Its top left cell is (x, y), counted from 0 at the top left."""

    x: int
    y: int
    width: int = 1
    height: int = 1
    label: str = ""
    role: str = "plain"  # or "main", "placed", "player", or a word of your own


@frozen
class Board:
    """Pieces on a board. `frames(states, actions)` lists them at the start, and after each move.

    If every list is as long as the others, a piece is known by its place in the list, and slides. Otherwise
    one with a label of its own slides, and the others come and go.
    """

    width: int
    height: int
    frames: Callable[[list[Any], list[Any]], list[list[Piece]]]
    walls: Sequence[Cell] = ()
    targets: Sequence[Cell] = ()
    describe: Callable[[list[Any], list[Any]], list[str]] | None = None  # words for each move, as it looks
    exits: Sequence[tuple[int, int, int, int]] = ()  # a cell on the edge, and the step that leaves it
    cost_means: str = ""  # a sentence on what the cost counts
    legend: Mapping[str, str] = Factory(dict)  # words for the roles, and for "target"
    colours: Mapping[str, str] = Factory(dict)  # for the roles, such as "teal" or "#008080"


Drawing: TypeAlias = Terrain | Network | Board
