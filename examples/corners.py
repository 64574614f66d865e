"""The corners of Rubik's cube: as a pattern of the whole, and as the 2x2x2 cube.

python -m examples.corners
"""

from examples.cube import SOLVED, STICKERS, TURNS
from statesearch import Pattern, Problem, distances


def stickers_of(corner):
    """They go round each corner the same way, from its top or bottom face."""
    x, y, z = corner
    sides = [(x, 0, 0), (0, 0, z)] if x * y * z > 0 else [(0, 0, z), (x, 0, 0)]
    return [STICKERS.index((corner, face)) for face in [(0, y, 0), *sides]]


PLACES = [i for corner in sorted({c for c, _ in STICKERS if 0 not in c}) for i in stickers_of(corner)]


def corners(cube):
    return tuple(cube[i] for i in PLACES)


# Three colours tell which corner it is, and how it is twisted.
PIECES = [(0, 0)] * 6**3
for piece in range(8):
    a, b, c = corners(SOLVED)[3 * piece : 3 * piece + 3]
    for twist, (first, second, third) in enumerate([(a, b, c), (c, a, b), (b, c, a)]):
        PIECES[36 * first + 6 * second + third] = piece, twist


def number(colours):
    """Seven corners decide the eighth."""
    order = twists = seen = 0
    for k in range(7):
        piece, twist = PIECES[36 * colours[3 * k] + 6 * colours[3 * k + 1] + colours[3 * k + 2]]
        order = order * (8 - k) + piece - (seen & (1 << piece) - 1).bit_count()
        twists = 3 * twists + twist
        seen |= 1 << piece
    return order * 3**7 + twists


ALL_CORNERS = Pattern(corners, state_index=number, state_count=40_320 * 3**7)


class Pocket(Problem):
    """One corner stays where it is, so three faces turn."""

    initial = corners(SOLVED)

    def __init__(self):
        self.turns = {
            name: [PLACES.index(turn[i]) for i in PLACES] for name, turn in TURNS.items() if name[0] in "URF"
        }

    def successors(self, cube):
        for name, turn in self.turns.items():
            yield name, tuple(cube[i] for i in turn), 1


if __name__ == "__main__":
    found = distances(Pocket())
    hardest = found.farthest()
    print(f"{len(hardest):,} of {len(found):,} positions take {found[hardest[0]]} turns")
