"""What both kernels have: the hooks that are linked in, the rows that states are packed in, and a budget.

`expand` writes each move as an *entry*, and hands it at once to the kernel's `take`, which says where the
next one goes. An entry holds the move's cost, its place among its siblings, a word for the kernel's use, the
state's row, and the action.
"""

from enum import IntEnum

from statesearch.compiler.ir.builder import FAULT_NUMBER, SCRATCH_WORDS, STATE_POOL
from statesearch.compiler.kernels.structs import (
    Amount,
    bits_of,
    exit_with,
    external,
    pointer,
    read_afresh,
    struct,
)
from statesearch.compiler.prelude.pool import TOP
from statesearch.compiler.prelude.tables import MIXER

COST, PLACE, SPARE, ROW = range(4)  # the words of an entry
FAULTED, NO_ROOM, REFUSED = -1, -2, -3  # what a hook gives in place of a count; the last is from `take`
NO_NUMBER = 0x7FF8000000000000  # the bits of NaN, which a hook gives in place of a number


class Exit(IntEnum):
    """Why a kernel has returned, when it is not for a `Stop`."""

    FAULT = 10
    NEEDS_ENTRIES = 11
    NEEDS_ROOM = 12
    NEEDS_LONG_HEADERS = 13
    INEXACT = 14


@external
def row_words(data: int) -> int:
    raise NotImplementedError


@external
def key_words(data: int, scratch: int) -> int:
    """How many of a row's words tell its state from others."""
    raise NotImplementedError


@external
def are_equal(data: int, scratch: int, row: int, other: int) -> int:
    """For rows whose key words are the same. Where those are only a hash, this is the user's `__eq__`."""
    raise NotImplementedError


@external
def entry_words(data: int) -> int:
    raise NotImplementedError


@external
def expand(data: int, scratch: int, row: int, entries: int, end: int, machine: object) -> int:
    """The number of moves."""
    raise NotImplementedError


@external
def list_moves(data: int, scratch: int, row: int, entries: int, end: int) -> int:
    """The same without `take`, for use off the hot path."""
    raise NotImplementedError


@external
def is_goal(data: int, scratch: int, row: int) -> int:
    raise NotImplementedError


@external
def estimate_after(data: int, scratch: int, parent_h: Amount, parent_row: int, entry: int) -> Amount:
    raise NotImplementedError


@external
def fetch_ahead(data: int, scratch: int, row: int) -> int:
    """Start reading the memory that the state's estimate will need."""
    raise NotImplementedError


@external
def screen(data: int, scratch: int, row: int) -> Amount:
    """At most the state's estimate, and quicker. It is zero if there is no such hook."""
    raise NotImplementedError


@external
def fetches_ahead(data: int) -> int:
    raise NotImplementedError


@external
def priority(data: int, scratch: int, g: float, h: float, row: int) -> float:
    raise NotImplementedError


@external
def has_priority(data: int) -> int:
    raise NotImplementedError


@external
def ties(data: int, scratch: int, g: float, h: float, row: int) -> float:
    raise NotImplementedError


@external
def has_ties(data: int) -> int:
    raise NotImplementedError


@external
def has_real_costs(data: int) -> int:
    """Whether a move's cost may be a float."""
    raise NotImplementedError


@external
def has_pool(data: int) -> int:
    """Whether parts of the states lie in a pool."""
    raise NotImplementedError


@external
def release(data: int, scratch: int, mark: int) -> int:
    """Forget the parts that were added since the pool's top was at this mark."""
    raise NotImplementedError


@external
def state_index(data: int, scratch: int, row: int) -> int:
    """Negative if there is none."""
    raise NotImplementedError


@struct
class Context:
    data: int
    scratch: int  # for `is_goal` and `expand`
    entries: int
    entries_end: int
    expanding: int  # the row of the state at which a fault would be
    fault: int
    exact_below: float  # a sum of whole costs must stay below this
    trace: int  # entries along a path, for Python to read
    trace_room: int
    traced: int

    def width(self) -> int:
        return row_words(self.data)

    def stride(self) -> int:
        return 8 * entry_words(self.data)

    def pool_top(self) -> int:
        top: int = pointer(int, pointer(int, self.scratch)[STATE_POOL])[TOP]
        return top

    def second_scratch(self) -> int:
        """For the other hooks, which run while `expand` is at a yield or its actions are still needed."""
        return self.scratch + 8 * SCRATCH_WORDS

    def fail(self, scratch: int, code: int) -> None:
        """A hook that faults leaves the fault's number in its scratch."""
        self.fault = pointer(int, scratch)[FAULT_NUMBER]
        exit_with(code)

    def is_goal(self, row: int) -> int:
        self.expanding = row
        found = is_goal(self.data, self.scratch, row)
        if found == FAULTED:
            self.fail(self.scratch, Exit.FAULT)
        return found

    def require_moves(self, count: int) -> None:
        """Leave if this is not a number of moves, but the reason why there is none."""
        if count == FAULTED:
            self.fail(self.scratch, Exit.FAULT)
        if count < 0:
            exit_with(Exit.NEEDS_ENTRIES if count == NO_ROOM else Exit.FAULT)

    def estimate(self, parent_h: Amount, entry: int, code_on_fault: int) -> Amount:
        """For the state in an entry, which is a successor of the one that is being expanded."""
        h = estimate_after(self.data, self.second_scratch(), parent_h, self.expanding, entry)
        return self.number(h, code_on_fault)

    def number(self, answer: Amount, code_on_fault: int) -> Amount:
        """The answer of a hook that has used the second scratch, unless it stands for a fault."""
        if bits_of(answer) == NO_NUMBER:
            self.fail(self.second_scratch(), code_on_fault)
        return answer

    def same_row(self, one: int, other: int, code_on_fault: int) -> bool:
        difference = 0
        for k in range(key_words(self.data, self.scratch)):
            difference |= pointer(int, one)[k] ^ pointer(int, other)[k]
        if difference:
            return False
        answer = are_equal(self.data, self.second_scratch(), one, other)
        if answer == FAULTED:
            self.fail(self.second_scratch(), code_on_fault)
        return answer != 0

    def copy_load(self, target: int, source: int) -> None:
        """All of a row that is not its key."""
        first = key_words(self.data, self.scratch)
        copy_words(target + 8 * first, source + 8 * first, self.width() - first)

    def hash_row(self, row: int) -> int:
        total = 0
        for k in range(key_words(self.data, self.scratch)):
            total = (total ^ pointer(int, row)[k]) * MIXER
            total ^= (total >> 32) & 0xFFFFFFFF
        total *= MIXER
        return total ^ ((total >> 32) & 0xFFFFFFFF)


@struct
class Budget:
    expanded: int
    pause_at: int
    limit: int
    ticker: int  # the address of a word that another thread counts up
    tick: int

    def must_pause(self) -> bool:
        return self.expanded >= self.pause_at or read_afresh(self.ticker) != self.tick


def copy_words(target: int, source: int, count: int) -> None:
    for k in range(count):
        pointer(int, target)[k] = pointer(int, source)[k]


def tag_of(code: int, mask: int) -> int:
    """The bits of a hash that fit in a slot of 32, beside a number within this mask."""
    return (code >> 32) & 0xFFFFFFFF & ~mask
