"""The sliding-tile puzzle."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from puzzles.tiles import drawing
from puzzles.tiles.board import GOALS, OPPOSITE, State, check_tiles, flatten, frame_for
from puzzles.tiles.heuristics import LinearConflict, Manhattan, Misplaced
from puzzles.tiles.patterns import PatternDatabase
from statesearch import Attempt, InputError, Problem, vouch
from statesearch.drawing import Board


class Tiles(Problem[State, str]):
    """An action is the way that the blank moves.

    >>> from statesearch import solve
    >>> solve(Tiles([[1, 2, 3], [4, 0, 6], [7, 5, 8]])).actions
    ['down', 'right']
    """

    heuristic_is_consistent = True

    def __init__(
        self,
        board: Iterable[Any],
        goal: str | Iterable[Any] = "blank-last",
        size: Sequence[int] | None = None,
    ) -> None:
        """`board` is flat or in rows, with 0 for the blank. `size` is (rows, columns), if not square."""
        self.initial, shape = flatten(board)
        self.frame = frame_for(self.initial, size or shape, goal)
        self.goal, self.moves = self.frame.goal, self.frame.moves
        self.manhattan = Manhattan(self.frame)
        vouch(self, Tiles, "frame", "goal", "moves", "manhattan")

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    def successors(self, state: State) -> Iterator[tuple[str, State, int]]:
        blank = state.index(0)
        for direction, cell in self.moves[blank]:
            tiles = list(state)
            tiles[blank], tiles[cell] = state[cell], 0
            yield direction, tuple(tiles), 1

    def heuristic(self, state: State) -> int:
        return self.manhattan(state)

    def heuristic_after(self, estimate: int, state: State, action: str, child: State) -> int:
        return self.manhattan.after(estimate, state, action, child)

    def predecessors(self, state: State) -> Iterator[tuple[str, State, int]]:
        for direction, previous, cost in self.successors(state):
            yield OPPOSITE[direction], previous, cost

    def goals(self) -> list[State]:
        return [self.goal]

    def as_state(self, board: Iterable[Any]) -> State:
        tiles, _ = flatten(board)
        check_tiles(tiles, "board")
        if len(tiles) != len(self.goal):
            raise InputError(f"the board has {len(tiles)} cells and the goal has {len(self.goal)}")
        return tiles

    def why_unsolvable(self) -> str | None:
        frame = self.frame
        if frame.can_reach_goal(self.initial):
            return None
        size = frame.rows, frame.columns
        frames = {name: frame_for(self.initial, size, name) for name in GOALS}
        assumed = next((f" {name}" for name in GOALS if frames[name].goal == frame.goal), "")
        reason = f"this board cannot reach the goal{assumed}: moves keep a parity, and theirs differ"
        others = [f"--goal {name}" for name in GOALS if frames[name].can_reach_goal(self.initial)]
        return f"{reason}; it can reach {' or '.join(others)}" if others else reason

    def named_heuristics(self) -> dict[str, Any]:
        return {
            "misplaced": Misplaced(self.frame),
            "manhattan": self.manhattan,
            "linear-conflict": LinearConflict(self.frame),
            "pdb": PatternDatabase(),
        }

    def default_plan(self, heuristic: Any) -> list[Attempt]:
        """A* while every state would fit in memory, and IDA* beyond.

        A pattern database is built only after a search without one has run for a second or so.
        """
        cells = len(self.goal)
        if cells <= 10:
            return [Attempt("astar", heuristic or "manhattan")]
        give_up = 10**9 if cells > 16 else None
        if heuristic is not None or cells > 25:
            return [Attempt("ida", heuristic or "linear-conflict", give_up)]
        table = PatternDatabase.suited_to(self.frame)
        if self.manhattan(self.initial) > 20 and table.is_built(self.frame):
            return [Attempt("ida", table, give_up)]
        return [Attempt("ida", "linear-conflict", 10_000_000), Attempt("ida", table, give_up)]

    def render(self, state: State) -> str:
        return drawing.as_text(self.frame, state)

    def draw(self) -> Board:
        return drawing.as_board(self.frame)
