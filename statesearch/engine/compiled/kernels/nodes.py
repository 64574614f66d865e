"""The compiled store of nodes.

Nodes lie in one array in the order they were met, each a header and then its state's row. A state is
the address of its row. An open-addressing table of 32-bit slots finds them: a slot holds the node's
number plus one, and bits of its hash in the room that is left.

A header is one word while costs are small whole numbers and no state has many moves. Otherwise it is two.
"""

import math
from typing import Any

from statesearch.compiler.kernels.structs import (
    Int32,
    Pointer,
    Shared,
    UInt32,
    address_of,
    exit_with,
    pointer,
    prefetch,
    round_down,
    struct,
    view,
)
from statesearch.engine.best_first import takes_path
from statesearch.engine.compiled.kernels.context import (
    ROW,
    SPARE,
    Context,
    Exit,
    copy_words,
    state_index,
    tag_of,
)
from statesearch.engine.loops import CLOSED, NONE, OPEN, Revisit
from statesearch.engine.rounding import NOISE

STATUS_BITS, G_SHIFT = 2, 10
STATUS_MASK, PLACE_AND_STATUS = (1 << STATUS_BITS) - 1, (1 << G_SHIFT) - 1
_MOST_SHORT_MOVES, _SHORT_G_BOUND = 1 << G_SHIFT - STATUS_BITS, 1 << 32 - G_SHIFT
_LOOK_AHEAD = 16  # nodes, whose slots are fetched while earlier ones are filed


@struct
class Header:
    parent: Int32
    link: UInt32  # the status; above it the node's place among its parent's moves; and in a short header, g
    g: float  # a short header ends before this


@struct
class States:
    """This and `Statuses` let the loop read the headers as it reads Python's lists."""

    nodes: Shared[Any]

    def __getitem__(self, node: int) -> Any:
        return self.nodes.row(node)


@struct
class Statuses:
    nodes: Shared[Any]

    def __getitem__(self, node: int) -> Any:
        return self.nodes.header(node).link & STATUS_MASK

    def __setitem__(self, node: int, status: int) -> None:
        header = self.nodes.header(node)
        header.link = header.link & ~STATUS_MASK | status


@struct
class Nodes:
    context: Shared[Context]
    state: States
    status: Statuses
    rows: int
    header_words: int
    room: int
    stored: int
    table: Pointer[UInt32]
    mask: int
    indexed: int  # how many nodes the table has; it lags behind after the table has grown
    is_dense: int  # then `state_index` is a perfect hash
    revisit: int
    generated: int
    reopened: int
    parent_g: float  # of the node that is being expanded. It is quicker to keep these two than to unpack them
    latest_g: float  # of the node that `start` or `reach` last gave

    def header(self, node: int) -> Header:
        return view(Header, self.rows + 8 * (self.header_words + self.context.width()) * node)

    def row(self, node: int) -> int:
        return address_of(self.header(node)) + 8 * self.header_words

    def g(self, node: int) -> float:
        header = self.header(node)
        return float(header.link >> G_SHIFT) if self.header_words == 1 else header.g

    def place(self, node: int) -> int:
        link = self.header(node).link
        return (link & PLACE_AND_STATUS if self.header_words == 1 else link) >> STATUS_BITS

    def can_hold(self, moves: int, g: float) -> bool:
        return self.header_words == 2 or (moves <= _MOST_SHORT_MOVES and g < _SHORT_G_BOUND)

    def hash(self, row: int) -> int:
        index = state_index(self.context.data, self.context.second_scratch(), row) if self.is_dense else -1
        return index if index >= 0 else self.context.hash_row(row)

    def expect(self, row: int) -> None:
        """Work out the hash of an entry's row, and fetch its slot while the other moves are listed."""
        code = self.hash(row)
        pointer(int, row)[SPARE - ROW] = code
        prefetch(address_of(self.table) + 4 * (code & self.mask))

    def find(self, row: int) -> int:
        return self._probe(row, self.hash(row))[0]

    def has_expected(self, row: int) -> bool:
        return self._probe(row, pointer(int, row)[SPARE - ROW])[0] != NONE

    def start(self, row: int, g: float) -> int:
        """A state that is there already is opened again, with the path that it has."""
        code = self.hash(row)
        node, slot = self._probe(row, code)
        if node != NONE:
            self.status[node] = OPEN
            self.reopened += 1
            self.latest_g = self.g(node)
            return node
        node = self._add(row, code, slot)
        self._open(node, NONE, 0, g)
        return node

    def reach(self, row: int, parent: int, place: int, cost: float) -> int:
        """The node of a row that was expected, if it takes this path; otherwise NONE."""
        self.generated += 1
        if cost == math.inf:
            return NONE
        g, code = self.parent_g + cost, pointer(int, row)[SPARE - ROW]
        node, slot = self._probe(row, code)
        if node == NONE:
            node = self._add(row, code, slot)
        elif (g < self.g(node) or self.revisit == Revisit.DEEPEN) and self._takes(node, parent, g):
            self.reopened += self.status[node] == CLOSED
            self.context.copy_load(self.row(node), row)
        else:
            if g >= self.context.exact_below:
                exit_with(Exit.INEXACT)
            return NONE
        self._open(node, parent, place, g)
        return node

    def index_more(self, count: int) -> None:
        for node in range(self.indexed, min(self.stored, self.indexed + count)):
            if node + _LOOK_AHEAD < self.stored:
                prefetch(address_of(self.table) + 4 * (self.hash(self.row(node + _LOOK_AHEAD)) & self.mask))
            code = self.hash(self.row(node))
            slot = code & self.mask
            while self.table[slot]:
                slot = (slot + 1) & self.mask
            self._file(slot, code)

    def clear_table(self) -> None:
        """In time that depends on the search, not on the table."""
        for node in range(self.indexed):
            slot = self.hash(self.row(node)) & self.mask
            while self.table[slot]:
                self.table[slot] = 0
                slot = (slot + 1) & self.mask

    def unfile_from(self, first: int) -> None:
        """The latest goes first, which leaves the table just as it was before each was filed."""
        while self.indexed > first:
            slot = self.hash(self.row(self.indexed - 1)) & self.mask
            while self.table[slot] & self.mask != self.indexed:
                slot = (slot + 1) & self.mask
            self.table[slot] = 0
            self.indexed -= 1

    def refile(self, node: int, number: int) -> None:
        words = self.header_words + self.context.width()
        copy_words(address_of(self.header(number)), address_of(self.header(node)), words)

    def end_at(self, count: int) -> None:
        self.stored = count
        self.index_more(count)

    def _takes(self, node: int, parent: int, g: float) -> bool:
        known, is_same_parent = self.g(node), self.header(node).parent == parent
        are_whole = round_down(g) == g and round_down(known) == known
        is_noise = not are_whole and known - g <= NOISE * known
        return takes_path(self.revisit, self.status[node], is_same_parent, g < known, is_noise)

    def _open(self, node: int, parent: int, place: int, g: float) -> None:
        header, link = self.header(node), place << STATUS_BITS | OPEN
        if self.header_words == 1:
            link |= int(g) << G_SHIFT
        else:
            header.g = g
        header.parent, header.link, self.latest_g = parent, link, g

    def _probe(self, row: int, code: int) -> tuple[int, int]:
        """The node with this row, or NONE; and the slot where the probing ended."""
        slot, tag = code & self.mask, tag_of(code, self.mask)
        while True:
            found = self.table[slot]
            node = (found & self.mask) - 1
            if not found:
                return NONE, slot
            if found & ~self.mask == tag and self.context.same_row(self.row(node), row, Exit.FAULT):
                return node, slot
            slot = (slot + 1) & self.mask

    def _add(self, row: int, code: int, slot: int) -> int:
        node = self.stored
        self.stored += 1
        self._file(slot, code)
        copy_words(self.row(node), row, self.context.width())
        return node

    def _file(self, slot: int, code: int) -> None:
        self.indexed += 1
        self.table[slot] = tag_of(code, self.mask) | self.indexed
