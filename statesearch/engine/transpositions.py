"""How IDA* uses its table of the states that it has met (Reinefeld and Marsland, 1994).

The table holds each state's least g so far, and the last iteration that reached it so cheaply. A child is
dropped if a cheaper way to it is known, or one as cheap in this iteration. No estimate is stored, and a
cheapest path is never dropped, so any admissible heuristic will do and any entry may be forgotten.

Nothing here depends on a hash, so both engines forget the same entries.
"""

import math

from attrs import define

from statesearch.engine.limits import Meter
from statesearch.problem import Cost

FIRST_CAPACITY = 4096
_MOST_BYTES = 128 << 20
_PAYING_SHARE = (
    1 / 12
)  # of the children that are looked up; with fewer repeats, looking costs more than it saves
_EXPANSIONS_FOR_AN_ENTRY = 128  # a table that does not pay stays this small beside the search


@define
class TablePolicy:
    """When the table is full it doubles, or else forgets its deeper half."""

    meter: Meter
    most: int | None  # entries; None leaves that to the memory
    share: float = 1  # of that memory, where several loops search side by side
    capacity: int = FIRST_CAPACITY
    horizon: Cost = math.inf  # only children with a lower g are looked up
    has_forgotten: bool = False

    def __attrs_post_init__(self) -> None:
        if self.most is not None:
            self.capacity = min(self.capacity, self.most)
        self.begin_iteration()

    @property
    def room(self) -> int:
        """The table is only seen to between expansions, so it may go a little past its capacity."""
        return self.capacity + self.capacity // 4

    def begin_iteration(self) -> None:
        self.horizon = math.inf if self.capacity else 0

    def doubles(self, repeats: int, looked_up: int, expanded: int, entry_bytes: int) -> bool:
        """Double the capacity, if that is worth it and allowed."""
        is_wanted = _pays(repeats, looked_up) or expanded > _EXPANSIONS_FOR_AN_ENTRY * self.capacity
        if not is_wanted or self.capacity == self.most:
            return False
        size = 2 * self.capacity * entry_bytes
        if self.most is None and size > self.share * _MOST_BYTES:
            return False
        if size > 1 << 20 and size > self.share * self.meter.room() / 2:
            return False
        self.capacity = min(2 * self.capacity, self.most or 2 * self.capacity)
        return True

    def forgot_from(self, g: Cost, repeats: int, looked_up: int) -> None:
        """Where repeats are rare, the table serves only the top of the tree, in which each saves much."""
        self.has_forgotten = True
        if not _pays(repeats, looked_up):
            self.horizon = g


def _pays(repeats: int, looked_up: int) -> bool:
    return repeats >= _PAYING_SHARE * looked_up
