"""Finds a perimeter's table, in this process or on disk, makes it grow, and estimates from it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import define, frozen

from statesearch import cache
from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.compiler.data.shared_arrays import fetch
from statesearch.engine.driver import Driver
from statesearch.engine.limits import setting_up
from statesearch.engine.loops import Space
from statesearch.errors import InputError
from statesearch.heuristics import recent_tables
from statesearch.heuristics.building import Building, finish, meter, searched
from statesearch.heuristics.costs import ByFingerprint
from statesearch.heuristics.least_cost import least_cost
from statesearch.heuristics.perimeter_table import (
    FIRST_CORE,
    CoreStep,
    Filter,
    Forecast,
    GrowthStep,
    PerimeterTable,
    bits_for,
    word_for,
)
from statesearch.hooks import optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Cost
from statesearch.spaces.backward import backward
from statesearch.spaces.symmetry import merges_backward, reduced_backward

_FORMAT = 2
_SHARE_OF_PRICE = 1 / 3  # searches pay so much of a step before it is taken; later ones gain by it too
_CHEAP = 1_000_000  # expansions; up to here, a radius is refused only for a step that does not fit
_MOST_IDLE_BYTES = 32 << 20  # for all the perimeters but the one that was used last


@define
class _Shared:
    """The table of one space, for all the searches in it."""

    table: PerimeterTable
    searched: int = 0  # expansions, since it last grew


@frozen(eq=False)
class PerimeterEstimate:
    """What a `Perimeter` builds."""

    core: ByFingerprint
    filters: list[Filter]
    canonical: Callable[[Any], Any] | None
    growth: "PerimeterGrowth | None"  # None if its radius is fixed
    forecast: Forecast

    @property
    def fetch_ahead(self) -> Callable[[Any], None] | None:
        return self._fetch if self.filters and self.canonical is None else None

    def _fetch(self, state: Any) -> None:
        words = self.filters[0].words
        fetch(words, word_for(fingerprint(state), words))

    def __call__(self, state: Any) -> Cost:
        key = fingerprint(state if self.canonical is None else self.canonical(state))
        bits = bits_for(key)
        for words, beyond in self.filters:
            if words[word_for(key, words)] & bits != bits:
                return beyond
        return self.core.of_key(key)


class PerimeterGrowth:
    """One search's hold on a perimeter's table."""

    def __init__(self, problem: AnyProblem, name: str, radius: Cost, memory: int) -> None:
        reverse = backward(problem, "a perimeter")
        self._name, self._radius = name, radius
        self._canonical = optional_hook(problem, "canonical") if merges_backward(problem) else None
        self._space = reduced_backward(Space(problem, reverse.starts, reverse.successors, backward=True))
        self._least_cost = max(least_cost(problem.successors), least_cost(reverse.successors))
        hooks = problem.successors, reverse.successors, optional_hook(problem, "goals"), self._canonical
        hooks_key = footprint(*hooks).key
        settings = _FORMAT, radius, memory, self._least_cost
        self._key = cache.digest("perimeter", settings, hooks_key) if hooks_key else None
        self._shared = self._find()
        self._budget = min(memory, self._shared.table.size + meter().room() / 2)
        self._step: Callable[[Driver], GrowthStep] | None = None  # what starts the one that is under way

    def estimate(self) -> PerimeterEstimate:
        found, growth = self._shared.table, self if self._radius is None else None
        return PerimeterEstimate(found.core, found.filters, self._canonical, growth, found.forecast)

    def note_search(self, expansions: int) -> None:
        self._shared.searched += expansions

    def is_possible(self) -> bool:
        return self._shared.table.price(self._budget) < math.inf

    def is_due(self) -> bool:
        return self._shared.searched >= _SHARE_OF_PRICE * self._shared.table.price(self._budget)

    def stop(self) -> None:
        self._budget, self._step = 0, None

    def release(self) -> None:
        """Give a big table's memory back, once the search has dropped its estimate."""
        if self._shared.table.size > _MOST_IDLE_BYTES:
            recent_tables.forget(self._key)

    def start_step(self, driver: Driver) -> GrowthStep:
        """The run that finds the next table. Give it to `end_step` when it has ended."""
        if self._step is None:
            self._before = before = self._shared.table
            loaded = self._load(before.beyond)  # another process may have done the work
            if loaded or not self.is_possible():  # or another thread may have taken the last step
                return GrowthStep(loaded)
            self._step = before.next_step(self._space, self._least_cost, self._budget, driver.meter)
        return self._step(driver)

    def end_step(self, step: GrowthStep) -> None:
        shared, grown = self._shared, step.grown
        # Only a state that compiled code can hold is sure to have the same fingerprint next time.
        if grown and self._key and step.was_compiled and grown.beyond > self._before.beyond:
            cache.store("tables", self._key, *grown.as_bytes())
        if grown and grown.beyond >= shared.table.beyond:
            shared.table = grown
        elif grown is None or shared.table is self._before:
            self.stop()
        self._step, shared.searched = None, 0

    def reach_radius(self) -> Building[None]:
        earlier = None
        while (now := self._shared.table).beyond <= self._radius:
            self._require_room(now, earlier)
            with setting_up(self._name):
                step = yield from searched(self.start_step, size_is_known=False)
            self.end_step(step)
            earlier = now

    def _require_room(self, now: PerimeterTable, earlier: PerimeterTable | None) -> None:
        """Cheap steps are simply taken. Before a dear one, the growth so far shows what the radius needs."""
        price, needed = now.price(self._budget), now.least_bytes(1)
        is_refused = price == math.inf
        if not is_refused and price > _CHEAP and earlier and earlier.filters and now.filters:
            needed = _bytes_to_reach(self._radius, now, earlier)
            is_refused = needed > self._budget
        if is_refused:
            size = f"at least {needed / 2**30:,.2f} GB" if needed > self._budget else "more memory"
            raise InputError(
                f"{self._name} would need {size}, and may take {self._budget / 2**30:,.2f} GB; "
                f"so far it holds every cost below {now.beyond}. Give it a smaller radius or more memory, "
                "or no radius, so that it grows as far as it can"
            )

    def _find(self) -> _Shared:
        shared: _Shared | None = recent_tables.recall(self._key)
        if shared is None:
            first = partial(CoreStep, self._space, self._least_cost, FIRST_CORE)
            table = self._load(0) or finish(searched(first, size_is_known=True)).grown
            assert table
            shared = _Shared(table)
        if self._key:
            recent_tables.remember(self._key, shared)
            _forget_idle_perimeters(shared)
        return shared

    def _load(self, further_than: Cost) -> PerimeterTable | None:
        """Reading a file touches all of it, so one that would take too much memory is left alone."""
        if not self._key or not 0 < cache.size("tables", self._key) <= meter().room() / 2:
            return None
        content = cache.load("tables", self._key)
        found = PerimeterTable.from_bytes(content) if content else None
        return found if found and found.beyond > further_than else None


def _bytes_to_reach(radius: Cost, now: PerimeterTable, earlier: PerimeterTable) -> float:
    """In a finite space the growth slows down, and it is taken to go on doing so."""
    growth, states = now.forecast.growth, 1.0
    slowing = min(1, growth / earlier.forecast.growth)
    for _ in range(int(min((radius - now.beyond) // (now.beyond - earlier.beyond), 100)) + 1):
        growth = max(1, growth * slowing)
        states *= growth
    return now.size + (now.least_bytes(0) - now.size) * states


def _forget_idle_perimeters(in_use: _Shared) -> None:
    idle_bytes = 0
    for key, other in recent_tables.latest_first():
        if isinstance(other, _Shared) and other is not in_use:
            idle_bytes += other.table.size
            if idle_bytes > _MOST_IDLE_BYTES:
                recent_tables.forget(key)
