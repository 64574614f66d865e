"""Where there is no way to a goal, finds the way to the state that comes closest."""

import math
from collections.abc import Generator
from contextlib import closing
from functools import partial

from attrs import evolve

from statesearch.algorithms.base import forward
from statesearch.algorithms.best_first import BestFirst, search_in_order
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Order
from statesearch.hooks import optional_hook
from statesearch.result import Result, Status
from statesearch.solving.stage import Stage


def with_closest(result: Result, stage: Stage, driver: Driver) -> Generator[Result | None, None, Result]:
    """A search knows only the lowest estimate that it met. It may have had none, or have skipped states.

    So if the problem has `closest_by`, go through all the states with that as the estimate. This takes
    time, but is neither counted nor watched, as it is no part of the algorithm.
    """
    hook = optional_hook(stage.problem, "closest_by")
    if hook is None:
        return result
    assert stage.space
    gap = hook()
    if stage.algorithm == BestFirst() and stage.space.heuristic == gap:
        return result
    driver.allow(None)
    space = forward(stage.problem, gap, stage.starts)
    search = partial(search_in_order, Order(1, 0), None, space, driver, is_watched=False)
    with closing(driver.attempt(search)) as work:
        while True:
            try:
                pause = next(work)
            except StopIteration as stop:
                return _with(result, stop.value.closest, driver)
            if not pause.limit:
                yield None
                continue
            so_far = evolve(_with(result, pause.standing.closest(), driver), limit=pause.limit)
            if not driver.is_resumable:
                return evolve(
                    so_far, reason=f"{result.reason} (a limit cut short the search for the closest)"
                )
            reason = "there is no solution; run it again to find the closest state"
            yield evolve(so_far, status=Status.LIMIT, lower_bound=math.inf, reason=reason)


def _with(result: Result, closest: list[object], driver: Driver) -> Result:
    now = driver.stats()
    stats = evolve(result.stats, seconds=now.seconds, setup_seconds=now.setup_seconds)
    return evolve(result, closest=closest, stats=stats)
