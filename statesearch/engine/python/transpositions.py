"""IDA*'s table of transpositions in Python. `engine.transpositions` has its rules."""

import sys
from typing import Any

from statesearch.engine.transpositions import TablePolicy
from statesearch.problem import Cost

_BYTES_BESIDE_A_STATE = 200


class Transpositions:
    def __init__(self, policy: TablePolicy) -> None:
        self.policy = policy
        self.known: dict[Any, tuple[Cost, int]] = {}  # each state's g and iteration
        self._iteration = self._repeats = self._looked_up = 0

    def begin_iteration(self) -> None:
        self._iteration += 1
        self.policy.begin_iteration()

    def has_reached(self, state: object, g: Cost) -> bool:
        """Whether any iteration has come to the state as cheaply."""
        found = self.known.get(state)
        return found is not None and found[0] <= g

    def is_repeat(self, state: object, g: Cost) -> bool:
        """Whether this way to the state can be dropped. If not, it is noted."""
        self._looked_up += 1
        found = self.known.get(state)
        if found is not None and (found[0] < g or found == (g, self._iteration)):
            self._repeats += 1
            return True
        if found is not None or len(self.known) < self.policy.room:
            self.known[state] = g, self._iteration
        return False

    def make_room(self, expanded: int) -> None:
        entry_bytes = sys.getsizeof(next(iter(self.known))) + _BYTES_BESIDE_A_STATE
        if not self.policy.doubles(self._repeats, self._looked_up, expanded, entry_bytes):
            middle = sorted(g for g, _ in self.known.values())[len(self.known) // 2]
            self.known = {state: found for state, found in self.known.items() if found[0] < middle}
            self.policy.forgot_from(middle, self._repeats, self._looked_up)
        self._repeats = self._looked_up = 0
