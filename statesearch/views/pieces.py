"""Follows a board's pieces from frame to frame, and gives colours to roles."""

import inspect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import cycle
from typing import Any, TypeAlias

from statesearch.drawing import Board, Piece
from statesearch.errors import ProblemError
from statesearch.locking import imported

Frame: TypeAlias = list[Piece | None]  # a piece has one place in every frame, and is None while it is away
_OUR_ROLES = "plain", "main", "placed", "player"
_SPARE_COLOURS = "#009e73", "#cc79a7", "#f0e442", "#56b4e9", "#d55e00", "#7f7f7f"  # after Okabe and Ito


def accepts(function: Callable[..., object], *arguments: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def frames_of(board: Board, states: list[Any], actions: list[Any]) -> list[list[Piece]]:
    frames = list(board.frames(states, actions)) if accepts(board.frames, states, actions) else []
    if not frames or not all(
        isinstance(frame, list | tuple) and all(isinstance(piece, Piece) for piece in frame)
        for frame in frames
    ):
        raise ProblemError(
            "a Board's function takes (states, actions), and returns a list of Pieces for each state, "
            "as in [[Piece(x, y)] for x, y in states]"
        )
    return frames


def followed(frames: list[list[Piece]]) -> list[Frame]:
    if len(set(map(len, frames))) == 1:
        return [list(frame) for frame in frames]
    by_name = list(map(_by_name, frames))
    names = dict.fromkeys(name for frame in by_name for name in frame)
    return [list(map(frame.get, names)) for frame in by_name]


def _by_name(pieces: list[Piece]) -> dict[Hashable, Piece]:
    labels = Counter(piece.label for piece in pieces)
    return {piece.label if piece.label and labels[piece.label] == 1 else piece: piece for piece in pieces}


def role_colours(board: Board, frames: Iterable[Frame]) -> dict[str, tuple[str, str]]:
    """The colours of a piece and of its label, for each role that does not keep ours."""
    roles = dict.fromkeys(piece.role for frame in frames for piece in frame if piece)
    spare = dict(zip((role for role in roles if role not in _OUR_ROLES), cycle(_SPARE_COLOURS)))
    return {role: _with_ink(colour) for role, colour in {**spare, **board.colours}.items()}


def _with_ink(colour: str) -> tuple[str, str]:
    try:
        red, green, blue = imported("PIL.ImageColor").getrgb(str(colour))[:3]
    except ValueError:
        raise ProblemError(f'{colour!r} is no colour; write a name such as "teal", or "#008080"') from None
    is_dark = 0.3 * red + 0.6 * green + 0.1 * blue < 140
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if is_dark else "#000000"
