"""What a perimeter knows of the states around the goals, and how that grows a step at a time.

The *core* has the exact costs of the nearest states. Each *shell* is a Bloom filter of all the states within
some cost, and holds none of them: one iteration of a depth-first search fills it, and it takes about two
bytes for each. A state that is not in a shell lies beyond it. One that only seems to be in it gets a lower
estimate, which does no harm.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from attrs import evolve, frozen

from statesearch.algorithms.ida import iteration
from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.compiler.data.shared_arrays import clear, fetch, read, replace, shared_array
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Space
from statesearch.heuristics.bundles import bundled, unbundled
from statesearch.heuristics.costs import ByFingerprint, Costs
from statesearch.heuristics.nearest import BUSHY, nearest
from statesearch.problem import Cost

FIRST_CORE = 1000  # expansions
_CORE_GROWTH = 4
_BYTES_FOR_A_NODE = 200  # of the search that lists a core
_BITS_FOR_A_STATE, _LEAST_BITS = 16, 4
_BITS_SET = 3  # for each state, all in one word of 32
_MOST_WORDS = 1 << 31
_MOST_SHELLS = 32
_RUNAWAY = 50  # a shell that takes so many times the work that was foreseen is given up


class Shell(NamedTuple):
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
    states: float  # that a shell within the last step's bound has, or would have
    growth: float  # of those numbers, from one cost to the next


@frozen(eq=False)
class Ball:
    core: ByFingerprint
    shells: list[Shell]  # the outermost first
    forecast: Forecast

    @property
    def beyond(self) -> Cost:
        """Every state that costs less is in it."""
        return self.shells[0].beyond if self.shells else self.core.otherwise

    @property
    def size(self) -> int:
        return 9 * len(self.core.keys) + sum(shell.words.nbytes for shell in self.shells)

    def price(self, budget: float) -> float:
        """About how many expansions the next step takes. It is infinite if there can be none."""
        forecast = self.forecast
        if self._grows_a_shell(budget):
            return forecast.expanded * forecast.growth
        return _CORE_GROWTH * forecast.expanded if self._grows_its_core(budget) else math.inf

    def least_bytes(self, steps: int) -> float:
        """About what so many more shells would need."""
        return self.size + self.forecast.states * self.forecast.growth**steps * _LEAST_BITS / 8

    def grown(self, space: Space, least_cost: Cost, budget: float, driver: Driver) -> "Slices[Ball | None]":
        """None if the step ran away, as it may among free moves."""
        forecast, price = self.forecast, self.price(budget)
        if not self._grows_a_shell(budget):
            return (yield from driver.attempt(partial(with_core, space, least_cost, driver, int(price))))
        size = min(forecast.states * forecast.growth * _BITS_FOR_A_STATE / 8, budget - self.size)
        count = max(1, min(int(size / 4), _MOST_WORDS - 1))
        driver.meter.reserve(4 * count)
        marker = _Marker(shared_array("I", count))
        # A state with no move to an expanded one is a whole move beyond the next bound. If a move may be
        # free, that says nothing more, and marking only the expanded states keeps the shell small.
        if least_cost:
            marking = evolve(space, heuristic=marker.mark, fetch_ahead=marker.fetch_ahead)
        else:
            marking = evolve(space, is_goal=marker.mark)

        def fill() -> Slices[tuple[Cost, int]]:
            loop, most = driver.depth_first(marking), int(_RUNAWAY * price) + FIRST_CORE
            clear(marker.words)  # trying compiled hooks on a sample has marked states too
            return (yield from iteration(loop, marking, forecast.bound, driver, most)), loop.expanded

        over, expanded = yield from driver.attempt(fill)
        if over is None:
            return None
        states = _states_in(marker.words)
        growth = states / forecast.states if self.shells else forecast.growth
        shells = [Shell(marker.words, over + least_cost), *self.shells]
        return Ball(self.core, shells, Forecast(over, max(expanded, 1), states, max(growth, 1)))

    def _grows_a_shell(self, budget: float) -> bool:
        if self.beyond == math.inf or len(self.shells) == _MOST_SHELLS or self.least_bytes(1) > budget:
            return False
        return self.forecast.growth >= BUSHY or bool(self.shells and not self._grows_its_core(budget))

    def _grows_its_core(self, budget: float) -> bool:
        nodes = _CORE_GROWTH * max(self.forecast.states, self.forecast.expanded)
        return bool(self.beyond != math.inf and nodes * _BYTES_FOR_A_NODE <= budget)

    def as_bytes(self) -> list[bytes | memoryview]:
        core, forecast = self.core, self.forecast
        facts = {
            "core": [core.spread, core.otherwise],
            "shells": [shell.beyond for shell in self.shells],
            "forecast": [forecast.bound, forecast.expanded, forecast.states, forecast.growth],
        }
        return bundled(facts, [core.keys, core.costs.items, *(shell.words for shell in self.shells)])

    @classmethod
    def from_bytes(cls, content: memoryview) -> "Ball":
        facts, (keys, costs, *filters) = unbundled(content)
        core = ByFingerprint(keys, Costs.viewing(costs), *facts["core"])
        return cls(core, list(map(Shell, filters, facts["shells"])), Forecast(*facts["forecast"]))


def with_core(space: Space, least_cost: Cost, driver: Driver, expansions: int) -> Slices[Ball]:
    found = yield from nearest(space, driver, expansions)
    core = ByFingerprint.of(found.fingerprints, found.costs, found.beyond)
    if found.growth < BUSHY:
        return Ball(core, [], Forecast(found.beyond, found.expanded, found.stored, found.growth))
    states = len(found.costs) * (found.stored / found.expanded if least_cost else 1)
    return Ball(core, [], Forecast(found.beyond, found.expanded, states, found.growth))


def _states_in(words: memoryview) -> float:
    """How many states a filter has, going by the share of its first bits that are set."""
    sample = words[: 1 << 16]
    unset = 1 - int.from_bytes(sample, "little").bit_count() / (32 * len(sample) + 1)
    return max(1, -32 * len(words) * math.log(unset) / _BITS_SET)
