"""Iterative-deepening A* (Korf, 1985)."""

import math
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.engine.contract import estimate
from statesearch.engine.driver import Driver
from statesearch.engine.iteration import Iteration
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Budget, DepthFirstLoop, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.enumeration.state_graph import explore
from statesearch.errors import InputError, LimitReached
from statesearch.problem import Cost
from statesearch.spaces.model import estimate_from

_SUSPICIOUS, _FEW_STATES = 1_000_000, 10_000
_MOST_REMEMBERED = 1_000_000_000


@frozen
class IDAStar(Algorithm):
    """Optimal, in bounded memory.

    It remembers up to `transpositions` states, so as to notice other ways to them. By default that is as
    many as repay it, in at most 128 MB.

    With 0 it has no such table. It still never takes the move straight back, or enters a state twice on one
    path. `stats.stored` counts the table's states. Once the 128 MB are full, the engines' counters can
    differ.

    If the whole space fits the table, it ends once it has met every state. Costs such as distances on roads
    can take an iteration for each state. So after a million expansions it lists up to 10,000 states, once,
    and stops if those are all and none is a goal.
    """

    transpositions: int | None = None

    def __attrs_post_init__(self) -> None:
        count = self.transpositions
        if count is not None and not (isinstance(count, int) and 0 <= count <= _MOST_REMEMBERED):
            raise InputError(
                f"transpositions is a number of states, from 0 to {_MOST_REMEMBERED:,}, not {count!r}"
            )

    def start_run(self, space: Space, driver: Driver) -> Run:
        return IDAStarRun(driver.depth_first(space, self.transpositions), space, driver.meter)

    def __str__(self) -> str:
        return "ida" if self.transpositions is None else f"ida:{self.transpositions}"


class IDAStarRun(Run):
    def __init__(self, loop: DepthFirstLoop, space: Space, meter: Meter) -> None:
        self._loop, self._space, self._meter = loop, space, meter
        self._estimates = {start: estimate_from(space, start) for start in space.starts}
        self._iteration = self._iteration_to(min(self._estimates.values()))
        self._has_looked_for_proof = False

    def _iteration_to(self, bound: Cost) -> Iteration:
        within = [start for start, f in self._estimates.items() if f <= bound < math.inf]
        return Iteration(self._loop, within, bound, self._space.start_cost)

    def advance(self, budget: Budget) -> Stop:
        loop, iteration = self._loop, self._iteration
        if not self._has_looked_for_proof:
            if loop.expanded >= _SUSPICIOUS:
                return self._look_for_proof()
            budget = budget.pausing_after(_SUSPICIOUS - loop.expanded)
        stop = iteration.advance(budget)
        if stop is Stop.GOAL:
            self.outcome = Outcome(loop.solution(), 1)
        elif stop is Stop.EMPTY:
            bound = min([iteration.next_bound, *(f for f in self._estimates.values() if f > iteration.bound)])
            if bound != math.inf:
                self._iteration = self._iteration_to(bound)
                return Stop.PAUSED
            self.outcome = Outcome(closest=self.closest(), met_dead_end=math.inf in self._estimates.values())
        return stop

    def _look_for_proof(self) -> Stop:
        self._has_looked_for_proof = True
        may_be_small = self._loop.counters().stored <= _FEW_STATES and not self._loop.has_forgotten()
        proof = may_be_small and _proof_of_no_solution(self._space, self._meter)
        if not proof:
            return Stop.PAUSED
        self.outcome = evolve(proof, closest=self.closest())
        return Stop.EMPTY

    def lower_bound(self) -> Cost:
        return self._iteration.bound

    def closest(self) -> Sequence[Any]:
        return self._loop.closest()


def _proof_of_no_solution(space: Space, meter: Meter) -> Outcome | None:
    """With real costs even a small space takes countless iterations, so see whether it has no goal."""
    is_goal, dead_ends = space.is_goal, []
    assert is_goal

    def onward(state: object) -> Any:
        if estimate(space, state) == math.inf:
            dead_ends.append(state)
            return ()
        return () if is_goal(state) else space.successors(state)

    try:
        graph = explore(evolve(space, successors=onward), meter, _FEW_STATES)
    except LimitReached:  # the search meets the same limit next, and reports it with its bound
        return None
    if graph.complete and not any(map(is_goal, graph.states)):
        return Outcome(met_dead_end=bool(dead_ends))
    return None
