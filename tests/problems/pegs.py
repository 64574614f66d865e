"""Peg solitaire: a frozenset of (row, column) pegs."""

from statesearch import Problem

DIRECTIONS = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}


class Pegs(Problem):
    def __init__(self, picture):
        rows = picture.split("/")
        self.holes = {(r, c) for r, row in enumerate(rows) for c, ch in enumerate(row) if ch != " "}
        self.initial = frozenset((r, c) for r, c in self.holes if rows[r][c] == "o")

    def is_goal(self, pegs):
        return pegs == {(3, 3)}

    def successors(self, pegs):
        for r, c in pegs:
            for name, (dr, dc) in DIRECTIONS.items():
                over, to = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
                if over in pegs and to in self.holes and to not in pegs:
                    yield ((r, c), name), pegs - {(r, c), over} | {to}, 1


def small():
    return Pegs("  ...  /  .o.  /...o.../.ooooo./...o.../  .o.  /  ...  ")


def large():
    return Pegs("  ...  /  .o.  /..ooo../.ooooo./ooooooo/  ...  /  ...  ")
