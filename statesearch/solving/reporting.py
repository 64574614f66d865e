"""Turns what an algorithm found into a `Result`, which claims only what its stage can be trusted for."""

from collections.abc import Sequence
from typing import Any

from statesearch.algorithms.base import Outcome
from statesearch.engine.driver import Driver
from statesearch.result import Origin, Result, Status
from statesearch.solving.plans import in_words
from statesearch.solving.stage import Stage


def result_of(outcome: Outcome, stage: Stage, driver: Driver, advice: str = "") -> Result:
    path, trust, limit = outcome.path, stage.trust, outcome.limit
    if path is None and not limit:
        reason = "no goal can be reached"
        if stage.problem.is_goal(stage.starts[0]) is None:
            reason += " (is_goal returned None; is a `return` missing?)"
        # A heuristic has a part in this only where it was infinite.
        met_dead_end = driver.met_dead_end or outcome.met_dead_end
        assumptions = trust.in_algorithm + (trust.in_heuristic if met_dead_end else [])
        return unsolvable(reason, assumptions, stage, driver, outcome.closest)
    factor, bound = (None, 0) if trust.overestimates else (outcome.factor, outcome.lower_bound)
    claims_nothing = factor is None and not bound
    assumes = "" if claims_nothing else in_words(trust.in_algorithm + trust.in_heuristic)
    if path is None:
        return _result(
            Status.LIMIT,
            stage,
            driver,
            lower_bound=bound,
            closest=outcome.closest,
            reason=advice,
            limit=limit,
            assumes=assumes,
        )
    return _result(
        Status.SOLVED,
        stage,
        driver,
        cost=path.cost,
        states=path.states,
        actions=path.actions,
        path=stage.problem.reconstruct_path(path.states, path.actions),
        factor=factor,
        lower_bound=path.cost if factor == 1 else bound,
        reason=trust.evidence or advice,
        limit=limit,
        assumes=assumes,
    )


def unsolvable(
    reason: str, assumptions: list[str], stage: Stage, driver: Driver, closest: Sequence[Any] = ()
) -> Result:
    path = list(closest or stage.starts[:1])
    return _result(
        Status.UNSOLVABLE, stage, driver, reason=reason, assumes=in_words(assumptions), closest=path
    )


def _result(status: Status, stage: Stage, driver: Driver, **findings: Any) -> Result:
    algorithm = stage.algorithm
    return Result(
        status,
        engine=driver.engine,
        stats=driver.stats(),
        algorithm=str(algorithm),
        heuristic=stage.heuristic_name,
        why_python=f"{algorithm} runs only in Python" if algorithm.has_own_loop else driver.why_python,
        origin=Origin(stage.problem),
        **findings,
    )
