"""How a board looks."""

from puzzles.rushhour.lot import Lot, State
from statesearch.drawing import Board, Piece


def as_text(lot: Lot, state: State) -> str:
    marks = dict.fromkeys(lot.walls, "#") | {
        cell: car.name for car in lot.placed(state) for cell in car.cells()
    }
    width = max(map(len, lot.names))
    rows = (
        " ".join(marks.get((x, y), ".").ljust(width) for x in range(lot.width)) for y in range(lot.height)
    )
    return "\n".join(row.rstrip() for row in rows)


def as_board(lot: Lot, counts_steps: bool) -> Board:
    def pieces(state: State) -> list[Piece]:
        return [
            Piece(
                car.x,
                car.y,
                *((car.length, 1) if car.horizontal else (1, car.length)),
                car.name,
                "plain" if k else "main",
            )
            for k, car in enumerate(lot.placed(state))
        ]

    way_out = lot.placed((lot.exit, *[0] * (len(lot.cars) - 1)))[0]
    return Board(
        lot.width,
        lot.height,
        lambda states, _: list(map(pieces, states)),
        lot.walls,
        describe=lambda _, actions: [f"Slide {action}" for action in actions],
        exits=[(*way_out.cells()[-1], int(way_out.horizontal), int(not way_out.horizontal))],
        cost_means="The cost counts "
        + ("each cell that a car moves." if counts_steps else "slides, of any length."),
        legend={"main": "the car that must reach the exit", "plain": "other car"},
    )
