"""How a level looks."""

from collections.abc import Callable, Iterable
from typing import Any

from puzzles.sokoban.level import LETTERS, Level, State
from statesearch.drawing import Board, Piece


def as_text(level: Level, state: State) -> str:
    rows = [list(row) for row in level.rows]
    for cell, (x, y) in enumerate(level.cells):
        rows[y][x] = ("@+" if cell == state[0] else "$*" if cell in state[1:] else " .")[cell in level.goals]
    return "\n".join("".join(row) for row in rows)


def _in_words(letter: str) -> str:
    way = ("left", "up", "right", "down")[LETTERS.index(letter.lower())]
    return f"Push {way}" if letter.isupper() else f"Walk {way}"


def as_board(level: Level, letters: Callable[[Any, Any], Iterable[str]], counts_moves: bool) -> Board:
    def pieces(player: int, boxes: list[int]) -> list[Piece]:
        crates = [Piece(*level.cells[box], role="placed" if box in level.goals else "plain") for box in boxes]
        return [*crates, Piece(*level.cells[player], role="player")]

    def frames(states: list[State], actions: list[Any]) -> list[list[Piece]]:
        player, *boxes = level.start
        found = [pieces(player, boxes)]
        for letter in letters(states, actions):
            way = LETTERS.index(letter.lower())
            player = level.beside[player][way]
            boxes = [level.beside[box][way] if box == player else box for box in boxes]
            found.append(pieces(player, boxes))
        return found

    return Board(
        max(map(len, level.rows)),
        len(level.rows),
        frames,
        level.walls,
        [level.cells[goal] for goal in level.goals],
        describe=lambda states, actions: list(map(_in_words, letters(states, actions))),
        cost_means="The cost counts "
        + ("every move, walks and pushes alike." if counts_moves else "pushes; walking is free."),
        legend={"plain": "box", "placed": "box on a goal", "target": "goal"},
    )
