"""Builds a table in steps, so that a search which meets a limit can go on with it later.

A *building* is a generator that returns what it has built. At a limit, it yields that limit's name.
"""

import math
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeAlias, TypeVar

from statesearch.engine.driver import Driver, Progress
from statesearch.engine.limits import Limits, Meter, current_meter
from statesearch.engine.loops import Budget, Space, Stop
from statesearch.engine.runs import OneRun, Run
from statesearch.enumeration.distances import Distances, Sweep
from statesearch.errors import LimitReached
from statesearch.problem import Cost
from statesearch.spaces.past_goals import forgiving_goals, may_be_at_a_goal

T = TypeVar("T")
R = TypeVar("R", bound=Run)
_LISTED_AT_ONCE = 20_000
Building: TypeAlias = Generator[str, None, T]


class TableRun(Run, Generic[T]):
    """A building as a run. Its searches have drivers of their own, and its time counts as setup."""

    built: T  # once it has ended

    def __init__(self, begin: Callable[[], Building[T]], meter: Meter) -> None:
        self._begin, self._meter = begin, meter
        self._building: Building[T] | None = None

    def advance(self, budget: Budget) -> Stop:
        building, self._building = self._building or self._begin(), None  # an exception ends a generator
        try:
            limit = self._meter.set_up(partial(next, building))
        except StopIteration as end:
            self.built = end.value
            return Stop.GOAL
        self._building = building
        raise LimitReached(limit)


def finish(building: Building[T]) -> T:
    """For a caller that cannot go on later. A limit raises `LimitReached`."""
    with closing(building):
        try:
            limit = next(building)
        except StopIteration as end:
            built: T = end.value
            return built
    raise LimitReached(limit)


def meter() -> Meter:
    """The limits of the search that the table is for."""
    return current_meter.get() or Meter(Limits())


def searched(
    start: Callable[[Driver], R],
    size_is_known: bool,
    progress: Callable[[Progress], object] | None = None,
    most_memory: int | None = None,
    engine: str = "auto",
) -> Building[R]:
    """Drive a run that fills a table to its end. Passing `most_memory` raises `LimitReached`.

    A table of known size is built before the caller's clock starts. Any other may have no end, so it
    starts that clock, and keeps to the limit on expansions too.
    """

    def limits() -> Limits:
        outer = meter()
        if not size_is_known:
            outer.start()
        seconds = None if outer.deadline == math.inf else max(0.0, outer.time_left())
        return Limits(
            seconds, None if size_is_known else outer.limits.expansions, most_memory or outer.limits.memory
        )

    driver = Driver(engine, Meter(limits(), meter().jobs, meter().is_resumable), progress=progress)
    plan = OneRun(partial(start, driver))
    with closing(driver):
        while limit := driver.drive(plan):
            if limit == "memory" and most_memory:
                raise LimitReached(
                    limit, f"the memory limit was reached after {driver.stats().expanded:,} states"
                )
            yield limit
            driver.resume(limits())
    assert plan.run
    return plan.run


def swept(space: Space, size_is_known: bool, **options: Any) -> Building[Distances]:
    """Each state's cost from the starts. The options are those of `searched`."""
    return (yield from _sweep(space, size_is_known, **options)).distances()


def costs_by_index(space: Space) -> Building[tuple[Any, Any]]:
    """For a space of known size: each state's index and its cost. The next search gets the buffers."""
    run = yield from _sweep(space, size_is_known=True)
    with closing(run.loop):
        return run.loop.by_index()


def _sweep(space: Space, size_is_known: bool, **options: Any) -> Building[Sweep]:
    try:
        return (yield from searched(partial(Sweep, space), size_is_known, **options))
    except Exception as error:
        if not may_be_at_a_goal(error, space):
            raise
    return (yield from searched(partial(Sweep, forgiving_goals(space)), size_is_known, **options))


def listed(found: Distances) -> Building[list[tuple[Any, Cost]]]:
    """Each state with its cost. Making the states can take longer than the search did."""
    pairs, rest = [], found.pairs()
    while batch := list(islice(rest, _LISTED_AT_ONCE)):
        pairs += batch
        yield from resumed(lambda: meter().check())
    return pairs


def resumed(work: Callable[[], T]) -> Building[T]:
    """For work that raises `LimitReached`, and goes on where it was when it is called again."""
    while True:
        try:
            return work()
        except LimitReached as reached:
            limit = reached.limit
        yield limit
