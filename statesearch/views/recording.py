"""Writes down what a search does at each step, compactly enough for a million of them."""

import array
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from statesearch.result import Event, Kind, number_text

MOST_STEPS = 1_000_000  # expansions
OPENED, REOPENED, UPDATED = range(3)  # how a place changes; an update only gives it new values
RESTART = -1
SUM = -math.inf


class Full(Exception):
    """The recording has reached its cap."""


class Step(NamedTuple):
    place: int
    is_start: bool
    opened: list[int]


class Recording:
    """An observer.

    `steps` holds, for each expansion: the place, how many successors it generated, and how many places
    it changed. Then, for each of those: `8 * (its distance from this place) + 4 * backward + how`.
    A start has `RESTART` for the number generated. `g`, `h` and `f` have a number for each change;
    `f` is mostly g + h, and is then written as `SUM`, which takes less room.
    """

    def __init__(self, place: Callable[[Event], int]) -> None:
        self.steps = array.array("i")
        self.g, self.h, self.f = (array.array("d") for _ in range(3))
        self.bounds: list[str] = []  # for each start, in IDA* and its like
        self.count = 0
        self._place, self._at = place, 0
        self._noted: set[int] = set()  # the places that have values

    def __call__(self, event: Event) -> None:
        steps, kind = self.steps, event.kind
        if kind is Kind.GENERATE:
            steps[self._at + 1] += 1
            if event.new:
                self._change(event, OPENED)
        elif kind is Kind.START:
            self._begin(event, RESTART)
            self._change(event, OPENED)
            if event.bound is not None:
                self.bounds.append(number_text(event.bound))
        elif kind is Kind.EXPAND:
            self._begin(event, 0)
            self.count += 1
            # IDA* may have reached it another way since, and some searches tell only of expansions.
            if self.bounds or steps[self._at] not in self._noted:
                self._change(event, UPDATED)
        elif kind is not Kind.GOAL:
            self._change(event, REOPENED if kind is Kind.REOPEN else UPDATED)

    def __iter__(self) -> Iterator[Step]:
        at, steps = 0, self.steps
        while at < len(steps):
            place, generated, count = steps[at : at + 3]
            changes = steps[at + 3 : at + 3 + count]
            yield Step(
                place, generated == RESTART, [place + (each >> 3) for each in changes if each & 3 != UPDATED]
            )
            at += 3 + count

    def _begin(self, event: Event, generated: int) -> None:
        if self.count == MOST_STEPS:
            raise Full
        self._at = len(self.steps)
        self.steps.extend((self._place(event), generated, 0))

    def _change(self, event: Event, how: int) -> None:
        steps, place = self.steps, self._place(event)
        self._noted.add(place)
        steps.append(8 * (place - steps[self._at]) + 4 * event.backward + how)
        steps[self._at + 2] += 1
        self.g.append(_without_noise(event.g))
        self.h.append(_without_noise(event.h))
        is_sum = event.f is not None and event.h != math.inf and event.f == event.g + event.h
        self.f.append(SUM if is_sum else _without_noise(event.f))


def _without_noise(value: Any) -> float:
    """Values that differ only by rounding become equal, and so compress well."""
    if value is None:
        return math.nan
    if isinstance(value, float):
        return float(f"{value:.10g}")
    return float(value) if value < sys.float_info.max else math.inf
