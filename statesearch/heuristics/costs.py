"""Compact tables of costs, which compiled code reads in place."""

import array
import math
from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen

from statesearch.compiler.data.fingerprints import BITS, fingerprint
from statesearch.locking import imported
from statesearch.problem import Cost

# For each type of item, the value that stands for infinity.
ENDLESS: dict[str, Cost] = {"B": 2**8 - 1, "H": 2**16 - 1, "I": 2**32 - 1, "d": math.inf}
_NO_KEY = 1 << BITS
_HALF = BITS // 2
_SLOTS_FOR_A_KEY = 1.25


@frozen(eq=False)
class Costs:
    """A row of costs, in the fewest bytes that hold them."""

    items: Sequence[Cost]
    endless: Cost

    @classmethod
    def viewing(cls, items: memoryview) -> "Costs":
        return cls(items, ENDLESS[items.format])

    @classmethod
    def placed(cls, size: int, places: Any, costs: Any) -> "Costs":
        """Infinite but at these places. Exact fractions and huge numbers stay as they are, in a tuple."""
        np = imported("numpy")
        costs = np.asarray(costs)
        typecode = _typecode_for(costs)
        items = np.full(size, ENDLESS.get(typecode, math.inf), typecode)
        is_finite = costs != math.inf
        items[np.asarray(places, np.int64)[is_finite]] = costs[is_finite]
        if typecode not in ENDLESS:
            return cls(tuple(items), math.inf)
        return cls.viewing(memoryview(items.tobytes()).cast(typecode))

    def __reduce__(self) -> tuple[Any, ...]:
        return Costs, (_picklable(self.items), self.endless)

    @property
    def is_compact(self) -> bool:
        return isinstance(self.items, memoryview)

    def at(self, place: int) -> Cost:
        cost = self.items[place]
        return math.inf if cost == self.endless else cost


def _picklable(items: Sequence[Cost]) -> Sequence[Cost]:
    return array.array(items.format, items.tobytes()) if isinstance(items, memoryview) else items


def _typecode_for(costs: Any) -> Any:
    finite = costs[costs != math.inf]
    highest = finite.max(initial=0)
    if costs.dtype.kind == "O" or (costs.dtype.kind != "f" and highest > 2**53):
        return "O"
    if costs.dtype.kind == "f" and (finite % 1).any():
        return "d"
    return next(typecode for typecode, endless in ENDLESS.items() if highest < endless)


@frozen(eq=False)
class ByIndex:
    index: Callable[[Any], int]
    costs: Costs

    def __call__(self, state: Any) -> Cost:
        return self.costs.at(self.index(state))


@frozen(eq=False)
class ByFingerprint:
    """The index is the states' fingerprints in order, each at or soon after its proportional place."""

    keys: Sequence[int]
    costs: Costs
    spread: int  # how many slots the proportional places cover
    otherwise: Cost

    @classmethod
    def of(cls, fingerprints: Any, costs: Any, otherwise: Cost) -> "ByFingerprint":
        """Should two states share a fingerprint, both get the lower cost."""
        np = imported("numpy")
        keys = np.asarray(fingerprints, np.int64)
        order = keys.argsort()
        keys, costs = keys[order], np.asarray(costs)[order]
        if (keys[1:] == keys[:-1]).any():
            keys, firsts = np.unique(keys, return_index=True)
            costs = np.minimum.reduceat(costs, firsts)
        spread, ranks = int(len(keys) * _SLOTS_FOR_A_KEY), np.arange(len(keys))
        places = np.maximum.accumulate(((keys >> _HALF) * spread >> _HALF) - ranks) + ranks
        slots = np.full(max(spread, int(places.max(initial=0)) + 1) + 1, _NO_KEY)
        slots[places] = keys
        return cls(
            memoryview(slots.tobytes()).cast("q"), Costs.placed(len(slots), places, costs), spread, otherwise
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return ByFingerprint, (_picklable(self.keys), self.costs, self.spread, self.otherwise)

    def __call__(self, state: Any) -> Cost:
        return self.of_key(fingerprint(state))

    def of_key(self, key: int) -> Cost:
        slot = (key >> _HALF) * self.spread >> _HALF
        while self.keys[slot] < key:
            slot += 1
        return self.costs.at(slot) if self.keys[slot] == key else self.otherwise


@frozen(eq=False)
class ByState:
    """For a table that is small, or whose states have no fingerprint to rely on."""

    table: dict[Any, Cost]
    otherwise: Cost

    def __call__(self, state: Any) -> Cost:
        return self.table.get(state, self.otherwise)
