"""A priority queue in flat arrays, for `routines`."""

import math
from typing import Any, NamedTuple

from statesearch.routines import new_array


class Heap(NamedTuple):
    """A binary heap of the integers below some bound, each at most once. Its places count from 1."""

    items: Any
    keys: Any
    places: Any  # of each item; 0 if it is absent
    size: Any  # an array of one

    @classmethod
    def below(cls, bound: int) -> "Heap":
        return cls(
            new_array("i", bound + 1), new_array("d", bound + 1), new_array("i", bound), new_array("q", 1)
        )

    def holds(self, item: int) -> bool:
        return bool(self.places[item])

    def least(self) -> float:
        """The lowest key; infinity if there is none."""
        return float(self.keys[1]) if self.size[0] else math.inf

    def first(self) -> int:
        """The item with that key."""
        return int(self.items[1])

    def push(self, item: int, key: float) -> None:
        """Add an item, or lower its key."""
        place = self.places[item]
        if not place:
            place = self.size[0] = self.size[0] + 1
        self._rise(place, item, key)

    def pop(self) -> int:
        """The hole at the top sinks to the bottom, and the last item rises from there."""
        items, keys, first, last = self.items, self.keys, self.first(), self.size[0]
        self.size[0] = last - 1
        place, child = 1, 2
        while child < last:
            if child + 1 < last:
                child += keys[child + 1] < keys[child]
            self._put(place, items[child], keys[child])
            place, child = child, 2 * child
        self._rise(place, items[last], keys[last])
        self.places[first] = 0
        return first

    def clear(self) -> None:
        for place in range(1, self.size[0] + 1):
            self.places[self.items[place]] = 0
        self.size[0] = 0

    def _rise(self, place: int, item: int, key: float) -> None:
        while place > 1 and key < self.keys[place >> 1]:
            self._put(place, self.items[place >> 1], self.keys[place >> 1])
            place >>= 1
        self._put(place, item, key)

    def _put(self, place: int, item: int, key: float) -> None:
        self.items[place], self.keys[place], self.places[item] = item, key, place
