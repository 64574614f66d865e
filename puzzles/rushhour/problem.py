"""The Rush Hour puzzle."""

from collections.abc import Iterable, Iterator, Sequence
from operator import index
from typing import Any, Literal

from puzzles.rushhour import drawing
from puzzles.rushhour.heuristics import Blockers, BlockersOfBlockers
from puzzles.rushhour.lot import Car, Cell, Lot, Slide, State, parse_picture
from statesearch import InputError, Problem, vouch
from statesearch.drawing import Board

Metric = Literal["slides", "steps"]


class RushHour(Problem[State, Slide]):
    """The target leaves by the right edge, or by the bottom if it is vertical.

    >>> from statesearch import solve
    >>> [str(move) for move in solve(RushHour("..B. XXB. .... ....")).actions]
    ['B down 2', 'X right 2']
    """

    def __init__(
        self,
        board: str | Sequence[Car],
        metric: Metric = "slides",
        *,
        size: tuple[int, int] = (6, 6),
        walls: Iterable[Cell] = (),
        target: str | None = None,
    ) -> None:
        """`board` is a picture in letters; or cars, the target first, on a (width, height) with walls."""
        if metric not in ("slides", "steps"):
            raise InputError(f"the metric is slides or steps, not {metric!r}")
        self.lot = Lot(*parse_picture(board, target)) if isinstance(board, str) else Lot(board, *size, walls)
        self.initial = tuple(car.x if car.horizontal else car.y for car in self.lot.parked)
        self.steps = metric == "steps"
        self.blockers = Blockers(self.lot, self.steps)
        vouch(self, RushHour, "lot", "steps", "blockers")

    def is_goal(self, state: State) -> bool:
        return state[0] == self.lot.exit

    def successors(self, state: State) -> Iterator[tuple[Slide, State, int]]:
        lanes = self.lot.lanes(state)
        for car, (lane, length, crossing, _) in enumerate(self.lot.cars):
            for way, direction in ((-1, "left"), (1, "right")) if crossing else ((-1, "up"), (1, "down")):
                to = state[car] + way
                while to >= 0 and not lanes[lane] >> (to if way < 0 else to + length - 1) & 1:
                    moved = list(state)
                    moved[car] = to
                    yield Slide(self.lot.names[car], direction, abs(to - state[car])), tuple(moved), 1
                    if self.steps:
                        break
                    to += way

    def heuristic(self, state: State) -> float:
        return self.blockers(state)

    def as_state(self, places: Iterable[int]) -> State:
        """Each car's place along its lane."""
        lot, state = self.lot, tuple(map(index, places))
        if len(state) != len(lot.cars):
            raise InputError(f"it has {len(state)} places, and there are {len(lot.cars)} cars")
        Lot(lot.placed(state), lot.width, lot.height, lot.walls)  # this raises if the cars do not fit
        return state

    def why_unsolvable(self) -> str | None:
        lot, (lane, *_), at = self.lot, self.lot.cars[0], self.initial[0]
        for name, (other, *_), other_at in zip(lot.names, lot.cars, self.initial, strict=True):
            if other == lane and other_at > at:
                return f"car {name} is between {lot.names[0]} and the exit, and cannot leave that lane"
        return "a wall is in front of the exit" if (lot.fixed[lane] >> at).bit_count() > 1 else None

    def named_heuristics(self) -> dict[str, Any]:
        return {"blockers": self.blockers, "blockers-of-blockers": BlockersOfBlockers(self.lot, self.steps)}

    def render(self, state: State) -> str:
        return drawing.as_text(self.lot, state)

    def draw(self) -> Board:
        return drawing.as_board(self.lot, self.steps)
