"""Two ways to look a board up in pattern tables: a quick one for small tables, and a compact one.

Each gives the larger of the tables' sum for the board and for its reflection in the diagonal.
"""

from functools import lru_cache
from typing import TypeAlias

from puzzles.tiles.board import State

Groups: TypeAlias = tuple[tuple[int, ...], ...]
# For each view: where each cell lands, and for each table the tiles whose homes land on its cells.
Views: TypeAlias = tuple[tuple[tuple[int, ...], Groups], ...]


class Sparse:
    """An index has four bits for each tile, so one integer holds the indices into all the tables."""

    def __init__(self, views: Views, tables: tuple[memoryview, ...]) -> None:
        self.bits = _bits(views)
        self.tables = tuple((table, 4 * len(tiles)) for table, tiles in zip(tables, views[0][1], strict=True))

    def __call__(self, state: State) -> int:
        direct = reflected = 0
        for cell, tile in enumerate(state):
            one, other = self.bits[16 * cell + tile]
            direct, reflected = direct | one, reflected | other
        total = reflected_total = 0
        for table, width in self.tables:
            mask = (1 << width) - 1
            total, reflected_total = total + table[direct & mask], reflected_total + table[reflected & mask]
            direct, reflected = direct >> width, reflected >> width
        return max(total, reflected_total)


@lru_cache(maxsize=32)
def _bits(views: Views) -> tuple[tuple[int, int], ...]:
    """What a tile on a cell adds to the indices of the two views."""

    def share(view: int, cell: int, tile: int) -> int:
        lands, groups = views[view]
        order = [each for tiles in groups for each in reversed(tiles)]
        return lands[cell] << 4 * order.index(tile) if tile in order and cell < len(lands) else 0

    return tuple((share(0, cell, tile), share(-1, cell, tile)) for cell in range(16) for tile in range(16))


class Ranked:
    """An index is the placement's rank among all placements, so no entry is wasted."""

    def __init__(self, views: Views, tables: tuple[memoryview, ...]) -> None:
        self.views, self.tables = views, tables

    def __call__(self, state: State) -> int:
        cells = list(state)
        for cell, tile in enumerate(state):
            cells[tile] = cell
        best = 0
        for lands, groups in self.views:
            total = 0
            for table, tiles in zip(self.tables, groups, strict=True):
                rank = taken = 0
                for k, tile in enumerate(tiles):
                    bit = 1 << lands[cells[tile]]
                    rank = rank * (len(state) - k) + (~taken & (bit - 1)).bit_count()
                    taken |= bit
                total += table[rank]
            best = max(best, total)
        return best
