"""What a perimeter knows of the states around the goals, and how that grows a step at a time.

The *core* has the exact costs of the nearest states. Each Bloom *filter* stands for all the states within
some cost, and holds none of them: one iteration of a depth-first search fills it, and it takes about two
bytes for each. A state that is not in a filter lies beyond it. One that only seems to be in it gets a lower
estimate, which does no harm.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from attrs import evolve, frozen

from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.compiler.data.shared_arrays import clear, fetch, read, replace, shared_array
from statesearch.engine.driver import Driver
from statesearch.engine.iteration import filling
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Budget, Space, Stop
from statesearch.engine.runs import Run
from statesearch.heuristics.bundles import bundled, unbundled
from statesearch.heuristics.costs import ByFingerprint, Costs
from statesearch.heuristics.nearest import BUSHY, NearestRun
from statesearch.problem import Cost

FIRST_CORE = 1000  # expansions
_CORE_GROWTH = 4
_BYTES_FOR_A_NODE = 200  # of the search that lists a core
_BITS_FOR_A_STATE, _LEAST_BITS = 16, 4
_BITS_SET = 3  # for each state, all in one word of 32
_MOST_WORDS = 1 << 31
_MOST_FILTERS = 32
_RUNAWAY = 50  # a filter that takes so many times the work that was foreseen is given up


class Filter(NamedTuple):
    words: Any
    beyond: Cost  # what a state that is not in it costs at least


def word_for(key: int, words: Sequence[int]) -> int:
    return (key >> 31) * len(words) >> 31


def bits_for(key: int) -> int:
    return 1 << (key & 31) | 1 << (key >> 5 & 31) | 1 << (key >> 10 & 31)


@frozen(eq=False)
class _Marker:
    words: Any

    def fetch_ahead(self, state: Any) -> None:
        fetch(self.words, word_for(fingerprint(state), self.words))

    def mark(self, state: Any) -> int:
        """It stands in the place of the heuristic or the goal test, and so gives zero."""
        key = fingerprint(state)
        place, bits = word_for(key, self.words), bits_for(key)
        while True:
            old = read(self.words, place)
            if old & bits == bits or replace(self.words, place, old, old | bits):
                return 0


@frozen
class Forecast:
    """What the last step shows about the next."""

    bound: Cost  # every state that costs less has been expanded
    expanded: int  # by the last step
    states: float  # that a filter within the last step's bound has, or would have
    growth: float  # of those numbers, from one cost to the next


@frozen(eq=False)
class PerimeterTable:
    core: ByFingerprint
    filters: list[Filter]  # the outermost first
    forecast: Forecast

    @property
    def beyond(self) -> Cost:
        """Every state that costs less is in it."""
        return self.filters[0].beyond if self.filters else self.core.otherwise

    @property
    def size(self) -> int:
        return 9 * len(self.core.keys) + sum(each.words.nbytes for each in self.filters)

    def price(self, budget: float) -> float:
        """About how many expansions the next step takes. It is infinite if there can be none."""
        forecast = self.forecast
        if self._grows_a_filter(budget):
            return forecast.expanded * forecast.growth
        return _CORE_GROWTH * forecast.expanded if self._grows_its_core(budget) else math.inf

    def least_bytes(self, steps: int) -> float:
        """About what so many more filters would need."""
        return self.size + self.forecast.states * self.forecast.growth**steps * _LEAST_BITS / 8

    def next_step(
        self, space: Space, least_cost: Cost, budget: float, meter: Meter
    ) -> "Callable[[Driver], GrowthStep]":
        """What starts the search for the next bigger table. A new filter's memory is taken here, once."""
        forecast = self.forecast
        if not self._grows_a_filter(budget):
            return partial(CoreStep, space, least_cost, int(self.price(budget)))
        size = min(forecast.states * forecast.growth * _BITS_FOR_A_STATE / 8, budget - self.size)
        count = max(1, min(int(size / 4), _MOST_WORDS - 1))
        meter.reserve(4 * count)
        most = int(_RUNAWAY * self.price(budget)) + FIRST_CORE
        return partial(_FilterStep, self, space, least_cost, _Marker(shared_array("I", count)), most)

    def _grows_a_filter(self, budget: float) -> bool:
        if self.beyond == math.inf or len(self.filters) == _MOST_FILTERS or self.least_bytes(1) > budget:
            return False
        return self.forecast.growth >= BUSHY or bool(self.filters and not self._grows_its_core(budget))

    def _grows_its_core(self, budget: float) -> bool:
        nodes = _CORE_GROWTH * max(self.forecast.states, self.forecast.expanded)
        return bool(self.beyond != math.inf and nodes * _BYTES_FOR_A_NODE <= budget)

    def as_bytes(self) -> list[bytes | memoryview]:
        core, forecast = self.core, self.forecast
        facts = {
            "core": [core.spread, core.otherwise],
            "filters": [each.beyond for each in self.filters],
            "forecast": [forecast.bound, forecast.expanded, forecast.states, forecast.growth],
        }
        return bundled(facts, [core.keys, core.costs.items, *(each.words for each in self.filters)])

    @classmethod
    def from_bytes(cls, content: memoryview) -> "PerimeterTable":
        facts, (keys, costs, *words) = unbundled(content)
        core = ByFingerprint(keys, Costs.viewing(costs), *facts["core"])
        return cls(core, list(map(Filter, words, facts["filters"])), Forecast(*facts["forecast"]))


class GrowthStep(Run):
    """A run that finds a bigger table. This one has nothing to do; its subclasses search."""

    grown: PerimeterTable | None = None  # it stays None if the step runs away, as it may among free moves
    was_compiled = False

    def __init__(self, grown: PerimeterTable | None) -> None:
        self.grown = grown

    def advance(self, budget: Budget) -> Stop:
        return Stop.EMPTY


class CoreStep(GrowthStep):
    def __init__(self, space: Space, least_cost: Cost, expansions: int, driver: Driver) -> None:
        self._least_cost, self._nearest = least_cost, NearestRun(space, expansions, driver)
        self.was_compiled = driver.engine == "compiled"

    def advance(self, budget: Budget) -> Stop:
        stop = self._nearest.advance(budget)
        if stop is Stop.EMPTY:
            found = self._nearest.found
            states: float = found.stored
            if found.growth >= BUSHY:
                states = len(found.costs) * (found.stored / found.expanded if self._least_cost else 1)
            core = ByFingerprint.of(found.fingerprints, found.costs, found.beyond)
            self.grown = PerimeterTable(
                core, [], Forecast(found.beyond, found.expanded, states, found.growth)
            )
        return stop


class _FilterStep(GrowthStep):
    def __init__(
        self,
        before: PerimeterTable,
        space: Space,
        least_cost: Cost,
        marker: _Marker,
        most: int,
        driver: Driver,
    ) -> None:
        self._before, self._least_cost, self._words, self._most = before, least_cost, marker.words, most
        # A state with no move to an expanded one is a whole move beyond the next bound. If a move may be
        # free, that says nothing more, and marking only the expanded states keeps the filter small.
        if least_cost:
            marking = evolve(space, heuristic=marker.mark, fetch_ahead=marker.fetch_ahead)
        else:
            marking = evolve(space, is_goal=marker.mark)
        self._loop = driver.depth_first(marking)
        self.was_compiled = driver.engine == "compiled"
        clear(marker.words)  # trying compiled hooks on a sample has marked states too
        self._iteration = filling(self._loop, marking, before.forecast.bound)

    def advance(self, budget: Budget) -> Stop:
        stop = self._iteration.advance(budget.pausing_after(self._most - self._loop.expanded))
        if stop is Stop.EMPTY:
            before, over, states = self._before, self._iteration.next_bound, _states_in(self._words)
            growth = states / before.forecast.states if before.filters else before.forecast.growth
            filters = [Filter(self._words, over + self._least_cost), *before.filters]
            forecast = Forecast(over, max(self._loop.expanded, 1), states, max(growth, 1))
            self.grown = PerimeterTable(before.core, filters, forecast)
        return Stop.EMPTY if self._loop.expanded >= self._most else stop


def _states_in(words: memoryview) -> float:
    """How many states a filter has, going by the share of its first bits that are set."""
    sample = words[: 1 << 16]
    unset = 1 - int.from_bytes(sample, "little").bit_count() / (32 * len(sample) + 1)
    return max(1, -32 * len(words) * math.log(unset) / _BITS_SET)
