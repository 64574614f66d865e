"""A heuristic for any problem that can go backward: how far a state is from a ball around the goals.

The idea is Dillenburg and Nelson's (1994) and Manzini's (1995). Rokicki's twsearch keeps only hashes.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import define, field, frozen

from statesearch import cache
from statesearch.algorithms.backward import backward, backward_assumptions, require_way_back
from statesearch.algorithms.claims import sample_moves
from statesearch.algorithms.symmetry import merges_backward, reduced_backward, symmetry_assumptions
from statesearch.compiler.data.fingerprints import fingerprint
from statesearch.compiler.data.shared_arrays import fetch
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.limits import parse_bytes, setting_up
from statesearch.engine.loops import Space
from statesearch.errors import InputError
from statesearch.heuristics import ball
from statesearch.heuristics.ball import Ball, Forecast, Shell, bits_for, with_core, word_for
from statesearch.heuristics.costs import ByFingerprint
from statesearch.heuristics.least_cost import least_cost
from statesearch.heuristics.recipes import (
    NEVER_OVERESTIMATES,
    Larger,
    Recipe,
    default_heuristic,
    may_be_admissible,
)
from statesearch.heuristics.tables import meter, table_driver
from statesearch.hooks import is_proven, optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Cost, Heuristic, zero

_FORMAT = 1
_SHARE_OF_PRICE = 1 / 3  # searches pay so much of a step before it is taken; later ones gain by it too
_CHEAP = 1_000_000  # expansions; up to here, a radius is refused only for a step that does not fit
_MOVES_TRIED = 200
_MOST_SHARED, _MOST_IDLE_BYTES = 4, 32 << 20  # a bigger ball is held only until another is used


@define
class _Shared:
    """The ball of one space, for all the searches in it."""

    ball: Ball
    searched: int = 0  # expansions, since it last grew


_shared: OrderedDict[str, _Shared] = OrderedDict()
_lock = threading.Lock()


@frozen
class Perimeter(Recipe):
    """Admissible for any costs. The problem needs `goals`, and `predecessors` or `reversible`.

    It grows as searches need it, within `memory` and within half of what is free. With a `radius`, it is
    built beforehand to hold every state within that cost, and stays so. The estimate is the larger of its
    own and that of the problem's heuristic, unless it is `alone`.
    """

    radius: Cost = None
    memory: int = field(default=1 << 30, converter=parse_bytes)
    alone: bool = field(default=False, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.radius is not None and not (
            isinstance(self.radius, int | float) and 0 <= self.radius < math.inf
        ):
            raise InputError(
                f"a perimeter's radius is a cost, as in perimeter:7, not {self.radius!r:.60}; "
                'a size is given as memory="2GB"'
            )
        if not (isinstance(self.memory, int | float) and self.memory > 0):
            raise InputError(
                f'a perimeter\'s memory is a number of bytes, or text such as "2GB", not {self.memory!r}'
            )

    def with_argument(self, text: str) -> Recipe:
        is_decimal = text.replace(".", "", 1).isdecimal()
        return Perimeter(int(text) if text.isdecimal() else float(text) if is_decimal else text)

    def __str__(self) -> str:
        return "perimeter" if self.radius is None else f"perimeter:{self.radius}"

    def check(self, problem: AnyProblem) -> None:
        backward(problem, "a perimeter")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        is_unproven = self._own(problem) is not zero and not is_proven(problem, "heuristic")
        own = [NEVER_OVERESTIMATES] if is_unproven else []
        return own + backward_assumptions(problem) + symmetry_assumptions(problem)

    def build(self, problem: AnyProblem) -> Heuristic:
        return self.build_from(problem, [problem.initial])

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        growth = Growth(self, problem, starts)
        if self.radius is not None:
            growth.reach(self.radius)
        own, estimate = self._own(problem), growth.estimate()
        return estimate if own is zero else Larger(own, estimate)

    def _own(self, problem: AnyProblem) -> Heuristic:
        own = default_heuristic(problem)
        return own if may_be_admissible(own) and not self.alone else zero


@frozen(eq=False)
class _Estimate:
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


def is_only_a_perimeter(heuristic: Heuristic | None) -> bool:
    return isinstance(heuristic, _Estimate)


def perimeter_in(heuristic: Heuristic | None) -> _Estimate | None:
    if isinstance(heuristic, Larger):
        return perimeter_in(heuristic.first) or perimeter_in(heuristic.second)
    return heuristic if isinstance(heuristic, _Estimate) else None


def with_ball_as_grown(heuristic: Any) -> Heuristic:
    if isinstance(heuristic, Larger):
        return Larger(with_ball_as_grown(heuristic.first), with_ball_as_grown(heuristic.second))
    may_grow = isinstance(heuristic, _Estimate) and heuristic.growth
    return heuristic.growth.estimate() if may_grow else heuristic  # type: ignore[no-any-return]


class Growth:
    """One search's hold on a ball. It finds the ball, in this process or on disk, and makes it grow."""

    def __init__(self, recipe: Perimeter, problem: AnyProblem, starts: Sequence[Any]) -> None:
        reverse = backward(problem, "a perimeter")
        require_way_back(reverse, starts)
        self._recipe = recipe
        self._canonical = optional_hook(problem, "canonical") if merges_backward(problem) else None
        self._space = reduced_backward(Space(problem, reverse.starts, reverse.successors, backward=True))
        self._least_cost = max(least_cost(problem.successors), least_cost(reverse.successors))
        made_from = footprint(
            problem.successors, reverse.successors, optional_hook(problem, "goals"), self._canonical
        )
        settings = _FORMAT, recipe.radius, recipe.memory, self._least_cost
        self._key = cache.digest("perimeter", settings, made_from.digest) if made_from.complete else None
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
        is_stuck = price == math.inf
        is_foreseen = (
            not is_stuck and price > _CHEAP and earlier is not None and bool(earlier.shells and now.shells)
        )
        if earlier and is_foreseen:
            needed = _bytes_to_reach(radius, now, earlier)
        if is_stuck or (is_foreseen and needed > self._budget):
            size = f"at least {needed / 2**30:,.2f} GB" if needed > self._budget else "more memory"
            raise InputError(
                f"{self._recipe} would need {size}, and may take {self._budget / 2**30:,.2f} GB; "
                f"so far it holds every cost below {now.beyond}. Give it a smaller radius or more memory, "
                "or no radius, so that it grows as far as it can"
            )

    def _find(self) -> _Shared:
        shared = _shared.get(self._key or "")
        if shared is None or not self._fits(shared.ball):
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
        return found if found and found.beyond > further_than and self._fits(found) else None

    def _fits(self, found: Ball) -> bool:
        """Whether it allows for the moves as they are now, on a sample of those near the goals."""
        estimate = _Estimate(found.core, found.shells)
        costs = dict.fromkeys(self._space.starts, 0)
        for move in sample_moves(self._space, _MOVES_TRIED):
            costs.setdefault(move.child, costs[move.state] + move.cost)
        return all(
            estimate(state) <= cost * (1 + 1e-9 if isinstance(cost, float) else 1)
            for state, cost in costs.items()
        )


def _bytes_to_reach(radius: Cost, now: Ball, earlier: Ball) -> float:
    """In a finite space the growth slows down, and it is taken to go on doing so."""
    growth, states = now.forecast.growth, 1.0
    slowing = min(1, growth / earlier.forecast.growth)
    for _ in range(int(min((radius - now.beyond) // (now.beyond - earlier.beyond), 100)) + 1):
        growth = max(1, growth * slowing)
        states *= growth
    return now.size + (now.least_bytes(0) - now.size) * states
