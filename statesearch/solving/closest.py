"""Where there is no way to a goal, finds the way to the state that comes closest."""

import math
from functools import partial

from attrs import evolve

from statesearch.algorithms.best_first import BestFirst, BestFirstRun
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Order, Space
from statesearch.engine.runs import OneRun
from statesearch.hooks import optional_hook
from statesearch.result import Result, Status
from statesearch.solving.attempts import RunningAttempt


class ClosestSearch(OneRun[BestFirstRun]):
    """Goes through all the states, with the problem's `closest_by` as the estimate.

    This takes time, but is neither counted nor watched, as it is no part of the algorithm.
    """

    def __init__(self, proof: Result, space: Space, driver: Driver) -> None:
        super().__init__(partial(BestFirstRun, Order(1, 0), None, space, driver, is_watched=False))
        self._proof, self._driver = proof, driver
        driver.end_run()

    def result(self, limit: str | None) -> Result:
        proof, now = self._proof, self._driver.stats()
        stats = evolve(proof.stats, seconds=now.seconds, setup_seconds=now.setup_seconds)
        result = evolve(
            proof, closest=list(self.run.closest()) if self.run else proof.closest, stats=stats, limit=limit
        )
        if limit is None:
            return result
        if not self._driver.meter.is_resumable:
            return evolve(result, reason=f"{proof.reason} (a limit cut short the search for the closest)")
        reason = "there is no solution; run it again to find the closest state"
        return evolve(result, status=Status.LIMIT, lower_bound=math.inf, reason=reason)


def closest_search(proof: Result, attempt: RunningAttempt, driver: Driver) -> ClosestSearch | None:
    """A search knows only the lowest estimate that it met. It may have had none, or have skipped states.

    This gives None if the problem has no `closest_by`, or if the search has used that.
    """
    hook = optional_hook(attempt.model.problem, "closest_by")
    if hook is None or attempt.space is None:
        return None
    gap = hook()
    if attempt.algorithm == BestFirst() and attempt.space.heuristic == gap:
        return None
    return ClosestSearch(proof, attempt.model.space(gap), driver)
