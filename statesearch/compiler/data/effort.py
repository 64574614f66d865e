"""Foretells how long data will take to pack, so that `auto` does not start on more than it has time for."""

import contextlib
import math
from itertools import islice
from time import perf_counter, thread_time
from typing import Any

from attrs import Factory, define

from statesearch.compiler.data.packing import Packer
from statesearch.compiler.shapes import Misfit
from statesearch.compiler.types.catalogue import shape_of
from statesearch.compiler.types.tables import DICTS
from statesearch.errors import TooSlowToPrepare

_COLLECTIONS = {tuple, list, set, frozenset, *DICTS}
_FEW_ITEMS, _SECONDS_FOR_AN_ITEM = 20_000, 3e-7  # so few are not worth a measurement
_LEAST_TO_SAMPLE, _MOST_IN_A_SAMPLE = 100, 2000
_SLOWDOWN = 1.5  # all of the data does not fit the processor's caches, as a sample does


@define
class TimeAllowed:
    """The seconds that may go on translating and packing. Packing is charged beforehand."""

    seconds: float
    spent: float = 0.0
    _began: float = Factory(perf_counter)

    def check(self) -> None:
        if perf_counter() - self._began > self.seconds:
            raise TooSlowToPrepare(2 * self.seconds)

    def spend_on(self, value: object, times: float = 1) -> None:
        if self.seconds < math.inf:
            self.spent += times * seconds_to_pack(value)
            if self.spent > self.seconds:
                raise TooSlowToPrepare(self.spent)


def seconds_to_pack(value: Any, depth: int = 0) -> float:
    """The time for an item varies a hundredfold with its kind, so big data is timed on a sample."""
    items = _items_in(value, depth)
    if items < _FEW_ITEMS:
        return items * _SECONDS_FOR_AN_ITEM
    if len(value) < _LEAST_TO_SAMPLE:
        parts = _first(value.values() if type(value) in DICTS else value, 4)
        return len(value) * sum(seconds_to_pack(part, depth + 1) for part in parts) / len(parts)
    count = min(len(value) // _LEAST_TO_SAMPLE, _MOST_IN_A_SAMPLE)
    sample = dict(_first(value.items(), count)) if type(value) in DICTS else _first(value, count)
    # The first try may have to fill caches, or meet the garbage collector.
    return _SLOWDOWN * min(_seconds_for(sample), _seconds_for(sample)) * len(value) / count


def _seconds_for(sample: Any) -> float:
    began = thread_time()
    with contextlib.suppress(Misfit):
        shape_of(sample).pack(Packer(), sample)
    return thread_time() - began


def _items_in(value: Any, depth: int) -> float:
    """About how many numbers and strings it holds, going by its first few parts. An array counts as one."""
    if type(value) not in _COLLECTIONS or not value or depth > 4:
        return 1
    total = 0.0
    for part in islice(value.items() if type(value) in DICTS else value, 4):
        total += _items_in(part, depth + 1) if type(part) in _COLLECTIONS else 1
    return total * len(value) / min(len(value), 4)


def _first(parts: Any, count: int) -> list[Any]:
    return list(islice(parts, count))
