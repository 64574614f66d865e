"""Dijkstra's algorithm from both ends."""

import math
from typing import Any

from attrs import frozen

from statesearch.algorithms.backward import backward, backward_assumptions, turned_round
from statesearch.algorithms.base import Algorithm, Outcome
from statesearch.algorithms.playing import confirmed
from statesearch.algorithms.symmetry import merges_backward, reduced_backward
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.loops import NONE, Order, Path, Space, Stop
from statesearch.problem import AnyProblem


@frozen
class Bidirectional(Algorithm):
    """Optimal. Needs `goals`, with `predecessors` or `reversible`, and reads no heuristic.

    The first meeting need not be the best. The search ends when the two frontiers' least costs
    add up to the best meeting's, since every other path has a state on each (Nicholson, 1966).
    """

    informed = False
    searches_forward = False

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return backward_assumptions(problem)

    def merges_symmetric_states(self, problem: AnyProblem) -> bool:
        return merges_backward(problem)

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        reverse = reduced_backward(backward(space.problem, "bidirectional search"))
        if not reverse.starts:
            return Outcome()
        ahead, behind = driver.best_first(Order(1, 0), space, reverse)
        best: Any = math.inf
        meeting = None

        def lower_bound() -> Any:
            ends = ahead.lowest(), behind.lowest()
            met = min([best, *(found[0] for found in (ahead.meeting(), behind.meeting()) if found)])
            return met if math.inf in ends else min(met, ends[0] + ends[1])

        standing, stop = Standing(lower_bound, ahead.closest), Stop.PAUSED
        while stop is Stop.PAUSED:
            # Turns grow with the search, so that changing sides costs next to nothing.
            loop, other = (ahead, behind) if ahead.expanded <= behind.expanded else (behind, ahead)
            if other.lowest() == math.inf:
                break
            loop.look_for(other, best)
            stop = yield from driver.drive(loop, standing, 1 + loop.expanded // 4)
            if found := loop.meeting():
                best, meeting = found[0], found[1:] if loop is ahead else found[:0:-1]
        if meeting is None:
            return Outcome()
        there = ahead.path(meeting[0])
        if meeting[1] == NONE:  # the forward half has met a goal
            return Outcome(there, 1)
        rest = turned_round(behind.path(meeting[1]))
        if merges_backward(space.problem):
            rest.states[-1] = space.problem.canonical(rest.states[-1])
        whole = Path(there.states + rest.states[1:], there.actions + rest.actions, there.cost + rest.cost)
        return Outcome(confirmed(space, whole) if self.assumptions(space.problem) else whole, 1)

    def __str__(self) -> str:
        return "bidirectional"
