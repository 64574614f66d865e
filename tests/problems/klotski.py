"""Klotski: slide blocks one cell at a time until the big one, X, reaches the bottom middle."""

from statesearch import Problem


def cells_of(board, piece):
    return [(r, c) for r, row in enumerate(board) for c, ch in enumerate(row) if ch == piece]


class Klotski(Problem):
    def __init__(self, picture):
        self.initial = tuple(picture.split())
        self.height, self.width = len(self.initial), len(self.initial[0])

    def is_goal(self, board):
        return board[-1][1:3] == "XX"

    def fits(self, board, piece, cells):
        for r, c in cells:
            if not (0 <= r < self.height and 0 <= c < self.width) or board[r][c] not in (".", piece):
                return False
        return True

    def successors(self, board):
        for piece in sorted(set("".join(board)) - {"."}):
            cells = cells_of(board, piece)
            for name, dr, dc in [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)]:
                moved = [(r + dr, c + dc) for r, c in cells]
                if self.fits(board, piece, moved):
                    grid = [list(row.replace(piece, ".")) for row in board]
                    for r, c in moved:
                        grid[r][c] = piece
                    yield f"{piece} {name}", tuple(map("".join, grid)), 1

    def heuristic(self, board):
        r, c = cells_of(board, "X")[0]
        return (self.height - 2 - r) + abs(c - 1)


def small():
    return Klotski("aXXb aXXb .cd. ....")


def large():
    return Klotski("aXXb aXXb cddf cg.f h...")
