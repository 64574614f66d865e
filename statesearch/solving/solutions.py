"""More solutions than one: all the cheapest, or all in order of cost."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, Generic

from attrs import evolve, field, frozen

from statesearch.edits import watch_on
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import Path
from statesearch.engine.rounding import is_noise
from statesearch.engine.runs import OneRun
from statesearch.enumeration.every_optimum import EveryOptimumRun, OptimalSolutions
from statesearch.enumeration.explored import Explored, ExploringRun
from statesearch.enumeration.next_best import NextBest
from statesearch.errors import LimitReached
from statesearch.heuristics.building import finish
from statesearch.heuristics.by_name import checked_heuristic, heuristic_assumptions, without_tables
from statesearch.heuristics.recipes import HeuristicSpec, may_be_admissible
from statesearch.hooks import optional_hook
from statesearch.problem import Action, AnyProblem, Cost, Heuristic, Problem, State, initial_state
from statesearch.solving.attempts import in_words
from statesearch.solving.results import unsolvable_assumptions
from statesearch.spaces.model import forward
from statesearch.spaces.overestimates import overestimate_on


@frozen
class Ranked(Generic[State, Action]):
    """One of `solutions`. Its fields are those of a `Result`."""

    cost: Cost
    states: list[State] = field(repr=False)
    actions: list[Action] = field(repr=lambda actions: f"<{len(actions)} actions>")
    path: Any = field(repr=False)
    assumes: str = ""  # what its place in the order rests on that was not proven


class _Solutions(Iterator[Ranked]):
    """Not a generator, which a limit or Ctrl-C would end for good."""

    def __init__(self, problem: AnyProblem, spec: HeuristicSpec, engine: str, limits: Limits) -> None:
        self._problem, self._limits, self._watch = problem, limits, watch_on(problem)
        self._driver = Driver(engine, Meter(limits, is_resumable=True))
        self._explored = Explored(problem)
        self._next_best = NextBest(self._explored, initial_state(problem))
        self._last_cost: Cost = 0
        self._doubts_no_solution = without_tables(problem, spec) is not spec
        self._is_unsolvable = bool(_why_unsolvable(problem))
        heuristic = None if self._is_unsolvable else _heuristic_for(problem, spec, self._driver)
        if heuristic is not None and may_be_admissible(heuristic):
            self._explore_with(heuristic, heuristic_assumptions(problem, spec))
        else:
            self._explore_with(None, [])

    def _explore_with(self, heuristic: Heuristic | None, assumptions: list[str]) -> None:
        self._space, self._assumptions = forward(self._problem, heuristic), assumptions
        self._driver.end_run()
        self._exploring = OneRun(partial(ExploringRun, self._explored, self._space, self._driver))
        self._explored.must_grow = True

    def __next__(self) -> Ranked:
        self._watch.require_unchanged()
        if self._is_unsolvable:
            raise StopIteration
        self._driver.resume(self._limits)
        while True:
            if self._explored.must_grow:
                self._grow()
            if path := self._next_best.peek(self._driver.meter):
                if self._assumptions and overestimate_on(path, self._space, self._driver.meter.deadline):
                    self._do_without_heuristic()
                    continue
                self._next_best.take()
                self._doubts_no_solution = False
                return self._ranked(path)
            if self._explored.horizon != math.inf:
                self._explored.must_grow = True
            elif self._space.heuristic and self._doubts_no_solution:
                self._do_without_heuristic()
            else:
                raise StopIteration

    def _do_without_heuristic(self) -> None:
        self._next_best.forget_bounds()
        self._explore_with(None, [])

    def _grow(self) -> None:
        try:
            limit = self._driver.drive(self._exploring)
        except BaseException:
            self._explore_with(self._space.heuristic, self._assumptions)
            raise
        if limit:
            raise LimitReached(limit, f"the {limit} limit was reached before the next solution")

    def _ranked(self, path: Path) -> Ranked:
        """Of two costs that differ only by rounding, the later is not given as the lower."""
        if not (path.cost < self._last_cost and is_noise(path.cost, self._last_cost)):
            self._last_cost = path.cost
        shown = self._problem.reconstruct_path(path.states, path.actions)
        return Ranked(self._last_cost, path.states, path.actions, shown, in_words(self._assumptions))


def solutions(
    problem: Problem[State, Action],
    heuristic: HeuristicSpec = None,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
) -> Iterator[Ranked[State, Action]]:
    """Every solution that repeats no state and ends at the first goal it meets, cheapest first.

    Each is found when it is asked for, under the limits afresh. A limit raises `LimitReached`, and
    asking again goes on. A heuristic that is known to overestimate, or turns out to, is done without.

    Each has `cost`, `states`, `actions`, `path` and `assumes`, as a result does. Two moves between the same
    states make two solutions. It keeps all that A* meets, so A* must fit in memory, and it lists the moves of
    your own problem once more in Python.
    """
    return _Solutions(problem, heuristic, engine, Limits(time_limit, expansion_limit, memory_limit))


def optimal_solutions(
    problem: AnyProblem,
    heuristic: HeuristicSpec = None,
    *,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
) -> OptimalSolutions:
    """All the cheapest solutions: iterate over them, or read `count`. A limit raises `LimitReached`.

    A heuristic that is known to overestimate, or turns out to, is done without.

    Each has `states`, `actions` and `cost`, and repeats no state. `count` gets the limits afresh. It is
    quick, unless cycles of free moves make it go through every solution.
    """
    driver = Driver(engine, Meter(Limits(time_limit, expansion_limit, memory_limit)))
    start, watch = initial_state(problem), watch_on(problem)
    if _why_unsolvable(problem):
        assumes = in_words(unsolvable_assumptions(problem))
        return OptimalSolutions(None, driver.engine, start, {}, driver.meter.limits, assumes)

    def search(estimate: Heuristic | None, assumptions: list[str]) -> OptimalSolutions | None:
        space = forward(problem, estimate)
        run = driver.complete(lambda: EveryOptimumRun(space, driver, audited=bool(assumptions)))
        if run.found is None or not (run.found or run.met_dead_end):
            return run.found
        return evolve(run.found, assumes=in_words(assumptions))

    estimate, found = _heuristic_for(problem, heuristic, driver), None
    if may_be_admissible(estimate):
        found = search(estimate, heuristic_assumptions(problem, heuristic) if estimate else [])
    if found is None or (not found and found.assumes and without_tables(problem, heuristic) is not heuristic):
        found = search(None, [])
    assert found is not None
    watch.require_unchanged()
    return found


def _heuristic_for(problem: AnyProblem, spec: HeuristicSpec, driver: Driver) -> Heuristic | None:
    return driver.meter.set_up(lambda: finish(checked_heuristic(problem, spec, ())))


def _why_unsolvable(problem: AnyProblem) -> str | None:
    hook = optional_hook(problem, "why_unsolvable")
    return hook() if hook else None
