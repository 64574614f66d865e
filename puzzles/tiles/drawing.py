"""How a board looks."""

from puzzles.tiles.board import Frame, State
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

    return Board(frame.columns, frame.rows, lambda states, _: list(map(pieces, states)))
