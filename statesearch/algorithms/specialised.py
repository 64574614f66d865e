"""An algorithm that a problem offers, with a loop of its own over flat arrays."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from attrs import frozen

from statesearch.algorithms.base import Algorithm
from statesearch.edits import Edit
from statesearch.engine.choice import Auto
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Counters, Path, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Event, Kind
from statesearch.routines import Routines

_AT_ONCE = {"python": 10, "compiled": 500}  # expansions between two looks at the clock


class Request(NamedTuple):
    """What a specialised algorithm is asked for."""

    starts: dict[Any, Cost]  # each with its cost
    engine: str
    has_limits: bool  # on time or expansions, now or later
    is_studied: bool  # by an observer, or in an experiment


class ArraySearch:
    """One search that is under way. It works through its `routines`, whose engine is chosen for it."""

    routines: Routines[Any]
    factor: float | None = None  # its path costs at most this times the least

    def advance(self, expansions: int) -> bool:
        """Make at most so many expansions, and say whether the search has ended."""
        raise NotImplementedError

    def counts(self) -> tuple[int, int, int, int]:
        """Expanded, generated, reopened and stored."""
        raise NotImplementedError

    def solution(self) -> tuple[list[Any], list[Any], Cost] | None:
        """At the end: the states, the actions and the cost; or None if there is no path."""
        raise NotImplementedError

    def latest(self) -> Event:
        """The last expansion, for an observer."""
        raise NotImplementedError

    def lower_bound(self) -> Cost:
        return None

    def closest(self) -> list[Any]:
        return []

    def outlives(self, edit: Edit) -> bool:
        """Whether it can go on after an edit. If so, `solution` may yet raise `Outdated`."""
        return False

    def release(self) -> None:
        """It has ended and been read, so another search may use its arrays."""


@frozen
class Specialised(Algorithm):
    """`begin(request)` starts the search. It may build a table first, or raise `GivesWay`.

    `own_heuristic` names what guides it, since it takes no other.
    """

    name: str
    begin: Callable[[Request], ArraySearch]
    own_heuristic: str = "zero"

    @property
    def informed(self) -> bool:
        return False

    def merges_symmetric_states(self, problem: AnyProblem) -> bool:
        return False

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return (
            [] if is_proven(problem, "named_algorithms") else [f"{self} is complete and keeps to its factor"]
        )

    def start_run(self, space: Space, driver: Driver) -> Run:
        meter, engine = driver.meter, driver.wanted_engine
        request = Request(
            {start: space.start_cost(start) for start in space.starts},
            engine,
            meter.is_resumable or meter.limits.time is not None or meter.limits.expansions is not None,
            driver.observer is not None or engine is Auto.FROM_THE_START,
        )
        return driver.adopt(_SpecialisedRun(meter.set_up(partial(self.begin, request)), request, driver))

    def __str__(self) -> str:
        return self.name


class _SpecialisedRun(Run):
    """It is its own loop."""

    met_dead_end = False

    def __init__(self, search: ArraySearch, request: Request, driver: Driver) -> None:
        self._search, self._request, self._meter, self._observer = (
            search,
            request,
            driver.meter,
            driver.observer,
        )
        self._counters = Counters()
        self._choose_engine()
        for start, cost in request.starts.items() if driver.observer else ():
            self._tell(Event(Kind.START, start, cost, new=True))

    @property
    def expanded(self) -> int:
        return self._counters.expanded

    def counters(self) -> Counters:
        return self._counters

    def advance(self, budget: Budget) -> Stop:
        search, deadline = self._search, perf_counter() + budget.seconds
        limit, pause_at = self.expanded + budget.limit, self.expanded + budget.pause_after
        if self.engine == "python":
            self._choose_engine()
        while True:
            before, most = self.expanded, 1 if self._observer else _AT_ONCE[self.engine]
            has_ended = search.advance(min(most, limit - before, pause_at - before))
            self._counters = Counters(*search.counts())
            if self._observer and self.expanded > before:
                self._tell(search.latest())
            if has_ended:
                return self._end()
            if self.expanded >= limit:
                return Stop.LIMIT
            if self.expanded >= pause_at or perf_counter() > deadline:
                return Stop.PAUSED

    def solution(self) -> Path:
        assert self.outcome and self.outcome.path
        return self.outcome.path

    def lower_bound(self) -> Cost:
        return self._search.lower_bound()

    def closest(self) -> list[Any]:
        return self._search.closest()

    def outlives(self, edit: Edit) -> bool:
        goes_on = self._search.outlives(edit)
        self._choose_engine()
        return goes_on

    def close(self) -> None:
        """A search that was cut short may have left its arrays in disorder, so they are not used again."""
        if self.outcome:
            self._search.release()

    def _choose_engine(self) -> None:
        routines = self._search.routines
        self._meter.set_up(partial(routines.choose, self._request.engine))
        self.engine = "compiled" if routines.is_compiled else "python"

    def _end(self) -> Stop:
        found = self._search.solution()
        if found is None:
            self.outcome = Outcome(closest=self.closest())
            return Stop.EMPTY
        path = Path(*found)
        self._tell(Event(Kind.GOAL, path.states[-1], path.cost))
        self.outcome = Outcome(path, self._search.factor)
        return Stop.GOAL

    def _tell(self, event: Event) -> None:
        if self._observer:
            self._observer(event)
