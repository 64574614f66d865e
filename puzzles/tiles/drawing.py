"""How a board looks."""

from typing import Any

from puzzles.tiles.board import OPPOSITE, Frame, State
from statesearch.drawing import Board, Piece


def as_text(frame: Frame, state: State) -> str:
    cells = [str(tile or ".").rjust(len(str(len(state) - 1))) for tile in state]
    return "\n".join(" ".join(cells[at : at + frame.columns]) for at in range(0, len(cells), frame.columns))


def as_board(frame: Frame) -> Board:
    def pieces(state: State) -> list[Piece]:
        placed = sorted((tile, *divmod(cell, frame.columns)) for cell, tile in enumerate(state) if tile)
        return [
            Piece(
                column, row, label=str(tile), role="placed" if frame.homes[tile] == (row, column) else "plain"
            )
            for tile, row, column in placed
        ]

    def describe(states: list[State], actions: list[Any]) -> list[str]:
        """An action is the way that the blank moves, but what one sees is a tile going the other way."""
        return [
            f"Slide {state[after.index(0)]} {OPPOSITE[action]}" if action in list(OPPOSITE) else str(action)
            for state, action, after in zip(states, actions, states[1:], strict=False)
        ]

    return Board(
        frame.columns,
        frame.rows,
        lambda states, _: list(map(pieces, states)),
        describe=describe,
        cost_means="The cost counts slides.",
        legend={"plain": "tile", "placed": "tile in its place"},
    )
