"""Finds a perimeter's ball, in this process or on disk, makes it grow, and estimates from it."""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import define, frozen

from statesearch import cache
from statesearch.algorithms.backward import backward
from statesearch.algorithms.symmetry import merges_backward, reduced_backward
from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.compiler.data.shared_arrays import fetch
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.limits import setting_up
from statesearch.engine.loops import Space
from statesearch.errors import InputError
from statesearch.heuristics import ball
from statesearch.heuristics.ball import Ball, Forecast, Shell, bits_for, with_core, word_for
from statesearch.heuristics.costs import ByFingerprint
from statesearch.heuristics.least_cost import least_cost
from statesearch.heuristics.perimeter import Perimeter, PerimeterEstimate
from statesearch.heuristics.tables import meter, table_driver
from statesearch.hooks import optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Cost

_FORMAT = 1
_SHARE_OF_PRICE = 1 / 3  # searches pay so much of a step before it is taken; later ones gain by it too
_CHEAP = 1_000_000  # expansions; up to here, a radius is refused only for a step that does not fit
_MOST_SHARED, _MOST_IDLE_BYTES = 4, 32 << 20  # a bigger ball is held only until another is used


@define
class _Shared:
    """The ball of one space, for all the searches in it."""

    ball: Ball
    searched: int = 0  # expansions, since it last grew


_shared: OrderedDict[str, _Shared] = OrderedDict()
_lock = threading.Lock()


@frozen(eq=False)
class _Estimate(PerimeterEstimate):
    core: ByFingerprint
    shells: list[Shell]
    canonical: Callable[[Any], Any] | None = None
    growth: "Growth | None" = None
    forecast: Forecast | None = None

    @property
    def fetch_ahead(self) -> Callable[[Any], None] | None:
        return self._fetch if self.shells and self.canonical is None else None

    def _fetch(self, state: Any) -> None:
        words = self.shells[0].words
        fetch(words, word_for(fingerprint(state), words))

    def __call__(self, state: Any) -> Cost:
        key = fingerprint(state if self.canonical is None else self.canonical(state))
        bits = bits_for(key)
        for words, beyond in self.shells:
            if words[word_for(key, words)] & bits != bits:
                return beyond
        return self.core.of_key(key)


class Growth:
    """One search's hold on a ball."""

    def __init__(self, recipe: Perimeter, problem: AnyProblem) -> None:
        reverse = backward(problem, "a perimeter")
        self._recipe = recipe
        self._canonical = optional_hook(problem, "canonical") if merges_backward(problem) else None
        self._space = reduced_backward(Space(problem, reverse.starts, reverse.successors, backward=True))
        self._least_cost = max(least_cost(problem.successors), least_cost(reverse.successors))
        hooks = problem.successors, reverse.successors, optional_hook(problem, "goals"), self._canonical
        hooks_key = footprint(*hooks).key
        settings = _FORMAT, recipe.radius, recipe.memory, self._least_cost
        self._key = cache.digest("perimeter", settings, hooks_key) if hooks_key else None
        self._shared = self._find()
        self._budget = min(recipe.memory, self._shared.ball.size + meter().room() / 2)

    def estimate(self) -> _Estimate:
        found, growth = self._shared.ball, self if self._recipe.radius is None else None
        return _Estimate(found.core, found.shells, self._canonical, growth, found.forecast)

    def note_search(self, expansions: int) -> None:
        self._shared.searched += expansions

    def is_possible(self) -> bool:
        return self._shared.ball.price(self._budget) < math.inf

    def is_due(self) -> bool:
        return self._shared.searched >= _SHARE_OF_PRICE * self._shared.ball.price(self._budget)

    def stop(self) -> None:
        self._budget = 0

    def release(self) -> None:
        """Give a big ball's memory back, once the search has dropped its estimate."""
        if self._shared.ball.size > _MOST_IDLE_BYTES:
            with _lock:
                _shared.pop(self._key or "", None)

    def grow(self, driver: Driver) -> Slices[None]:
        shared, before = self._shared, self._shared.ball
        if not self.is_possible():  # another thread has taken the last step
            return
        grown = self._load(before.beyond)  # another process may have done the work
        if grown is None:
            grown = yield from before.grown(self._space, self._least_cost, self._budget, driver)
            # Only a state that compiled code can hold is sure to have the same fingerprint next time.
            if grown and self._key and driver.engine == "compiled" and grown.beyond > before.beyond:
                cache.store("tables", self._key, *grown.as_bytes())
        if grown is None:
            self.stop()
        elif grown.beyond >= shared.ball.beyond:
            shared.ball = grown
        elif shared.ball is before:
            self.stop()
        shared.searched = 0

    def reach(self, radius: Cost) -> None:
        earlier = None
        with setting_up(str(self._recipe)):
            while (now := self._shared.ball).beyond <= radius:
                self._require_room(radius, now, earlier)
                driver = table_driver(size_is_known=False)
                driver.complete(partial(self.grow, driver))
                earlier = now

    def _require_room(self, radius: Cost, now: Ball, earlier: Ball | None) -> None:
        """Cheap steps are simply taken. Before a dear one, the growth so far shows what the radius needs."""
        price, needed = now.price(self._budget), now.least_bytes(1)
        is_refused = price == math.inf
        if not is_refused and price > _CHEAP and earlier and earlier.shells and now.shells:
            needed = _bytes_to_reach(radius, now, earlier)
            is_refused = needed > self._budget
        if is_refused:
            size = f"at least {needed / 2**30:,.2f} GB" if needed > self._budget else "more memory"
            raise InputError(
                f"{self._recipe} would need {size}, and may take {self._budget / 2**30:,.2f} GB; "
                f"so far it holds every cost below {now.beyond}. Give it a smaller radius or more memory, "
                "or no radius, so that it grows as far as it can"
            )

    def _find(self) -> _Shared:
        shared = _shared.get(self._key or "")
        if shared is None:
            driver = table_driver(size_is_known=True)
            first = partial(with_core, self._space, self._least_cost, driver, ball.FIRST_CORE)
            shared = _Shared(self._load(0) or driver.complete(first))
        if self._key:
            with _lock:
                _shared[self._key] = shared
                _shared.move_to_end(self._key)
                for place, key in enumerate(list(_shared)[-2::-1], 1):
                    if place >= _MOST_SHARED or _shared[key].ball.size > _MOST_IDLE_BYTES:
                        del _shared[key]
        return shared

    def _load(self, further_than: Cost) -> Ball | None:
        """Reading a file touches all of it, so one that would take too much memory is left alone."""
        if not self._key or not 0 < cache.size("tables", self._key) <= meter().room() / 2:
            return None
        content = cache.load("tables", self._key)
        found = Ball.from_bytes(content) if content else None
        return found if found and found.beyond > further_than else None


def _bytes_to_reach(radius: Cost, now: Ball, earlier: Ball) -> float:
    """In a finite space the growth slows down, and it is taken to go on doing so."""
    growth, states = now.forecast.growth, 1.0
    slowing = min(1, growth / earlier.forecast.growth)
    for _ in range(int(min((radius - now.beyond) // (now.beyond - earlier.beyond), 100)) + 1):
        growth = max(1, growth * slowing)
        states *= growth
    return now.size + (now.least_bytes(0) - now.size) * states
