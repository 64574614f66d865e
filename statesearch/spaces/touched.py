"""Holds a path against the edits that were made while its search was waiting.

Such a search may have seen moves that are now gone, or dearer. That can only have made its costs too low.
So if the path that it finds still costs what it found, the path is as good as it would be without the edits.
"""

from collections.abc import Sequence
from typing import Any

from statesearch.edits import Outdated
from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import is_same_cost
from statesearch.problem import Cost
from statesearch.spaces.playing import played


class Touched:
    """The states whose moves have been edited."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.states: set[Any] = set()

    def walkable(self, states: Sequence[Any]) -> Sequence[Any]:
        """These states, as far as there is still a move from each to the next."""
        for place, state in enumerate(states[:-1]):
            if state in self.states and not played(self._space, states[place : place + 2]).actions:
                return states[: place + 1]
        return states

    def replayed(self, states: Sequence[Any], cost: Cost) -> Path | None:
        """The path as it is now; or None if no edit has touched it. Raises `Outdated` if it is worse."""
        if self.states.isdisjoint(states):
            return None
        path = played(self._space, states)
        if len(path.states) < len(states) or (path.cost > cost and not is_same_cost(path.cost, cost)):
            raise Outdated
        return path
