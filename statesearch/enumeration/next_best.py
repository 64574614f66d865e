"""Lists solutions in order of cost, by splitting those that are left into families (Lawler, 1972).

A family is all the solutions that end in a given way, and do not join that ending by certain moves.
Its best member is found by searching backward from the ending (Yen, 1971). The forward search has left
each state's exact cost from the start, so that search goes straight there unless the ending is in its
way. And it is advanced only while its family could hold the next solution.
"""

import heapq
import math
from collections.abc import Iterator
from itertools import count
from typing import Any

from attrs import Factory, define, frozen

from statesearch.engine.limits import Meter
from statesearch.engine.loops import Path
from statesearch.engine.rounding import is_noise
from statesearch.enumeration.explored import END, Explored
from statesearch.problem import Cost

_STALE = -1  # an age that the explored part never has


@frozen(eq=False)
class _Step:
    """A state on a solution, with the move that leads on from it."""

    state: Any
    action: Any = None
    cost: Cost = 0
    place: int = 0  # of that move among the arrivals at the next state
    next: "_Step | None" = None
    remaining: Cost = 0  # the cost from here to the end
    moves_left: int = 0


@define
class _Family:
    ending: _Step
    banned: frozenset[int]  # places among the arrivals at the ending's first state
    along: dict[
        Any, int
    ]  # the moves left at each state of a solution with this ending; its families share it
    age: int = _STALE  # of the explored part, when the search below began
    frontier: list[tuple[Cost, Cost, int, _Step]] = Factory(list)  # whole cost, g, order of arrival, step
    closed: set[Any] = Factory(set)

    def first(self) -> _Step:
        return self.frontier[0][3]

    def bound(self) -> Cost:
        return self.frontier[0][0] if self.frontier else math.inf

    def is_in_ending(self, state: Any) -> bool:
        return self.along.get(state, math.inf) <= self.ending.moves_left


class NextBest:
    def __init__(self, explored: Explored, start: Any) -> None:
        self._explored, self._start = explored, start
        self._serial = count()
        self._age = explored.age
        self._horizon: Cost = 0
        # Each family has a lower bound. Of equals the newest goes first, so they do not take turns.
        self._families: list[tuple[Cost, int, _Family]] = [(0, 0, _Family(_Step(END), frozenset(), {}))]

    def forget_bounds(self) -> None:
        """For when the horizon turns out to have been too far."""
        self._horizon, self._age = 0, _STALE

    def peek(self, meter: Meter) -> Path | None:
        """The cheapest solution that is left; or None, if that may lie beyond the horizon."""
        if self._age != self._explored.age:
            self._take_up_growth()
        families = self._families
        while self._is_within_horizon(families[0][0]):
            meter.check()
            _, rank, family = families[0]
            try:
                if family.age != self._age:
                    self._begin(family)
                elif family.first().state == self._start:
                    return _path_from(family.first())
                else:
                    self._expand(family)
            except BaseException:  # such as Ctrl-C, halfway through
                family.age = _STALE
                raise
            heapq.heapreplace(families, (family.bound(), rank, family))
        return None

    def take(self) -> None:
        """Remove what `peek` gave. Each other member of its family joins it for good at one of its states."""
        bound, _, family = heapq.heappop(self._families)
        steps = _steps_from(family.first())
        along = {step.state: step.moves_left for step in steps}
        for step in steps[: len(steps) - family.ending.moves_left]:
            assert step.next
            banned = family.banned if step.next is family.ending else frozenset()
            rest = _Family(step.next, banned | {step.place}, along)
            heapq.heappush(self._families, (bound, -next(self._serial), rest))

    def _is_within_horizon(self, bound: Cost) -> bool:
        return bound != math.inf and (bound <= self._horizon or is_noise(self._horizon, bound))

    def _take_up_growth(self) -> None:
        """Any family may have gained members, though none that costs less than the old horizon."""
        self._families = [(min(bound, self._horizon), rank, family) for bound, rank, family in self._families]
        heapq.heapify(self._families)
        self._horizon, self._age = self._explored.horizon, self._explored.age

    def _begin(self, family: _Family) -> None:
        family.age, family.frontier, family.closed = self._age, [], set()
        for step, g in self._steps_before(family.ending, family):
            if step.place not in family.banned:
                heapq.heappush(family.frontier, (g + step.remaining, g, next(self._serial), step))

    def _expand(self, family: _Family) -> None:
        total, g, _, step = heapq.heappop(family.frontier)
        if step.state not in family.closed:
            family.closed.add(step.state)
            for before, g_before in self._steps_before(step, family):
                # Adding only the loss keeps rounding from telling equally good ways apart.
                through = g_before + before.cost
                loss = 0 if through <= g or is_noise(g, through) else through - g
                heapq.heappush(family.frontier, (total + loss, g_before, next(self._serial), before))

    def _steps_before(self, step: _Step, family: _Family) -> Iterator[tuple[_Step, Cost]]:
        """Each with its state's g. A solution ends at the first goal that it meets."""
        explored = self._explored
        for place, (action, state, cost) in enumerate(explored.arrivals(step.state)):
            if cost == math.inf or state in family.closed or family.is_in_ending(state):
                continue
            if (step.state is END or not explored.is_goal(state)) and (g := explored.g(state)) is not None:
                yield _Step(state, action, cost, place, step, cost + step.remaining, step.moves_left + 1), g


def _steps_from(step: _Step) -> list[_Step]:
    steps = []
    while step.next:
        steps.append(step)
        step = step.next
    return steps


def _path_from(first: _Step) -> Path:
    steps = _steps_from(first)
    moves = steps[:-1]  # the last leads from the goal to the end
    return Path.from_steps(
        [step.state for step in steps], [move.action for move in moves], [move.cost for move in moves]
    )
