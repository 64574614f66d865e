"""Turns what an algorithm found into a `Result`, which claims only what its attempt can be trusted for."""

from collections.abc import Sequence
from typing import Any

from statesearch.algorithms.base import ratio_rounded_up
from statesearch.engine.driver import Driver
from statesearch.engine.runs import Outcome
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Origin, Result, Status
from statesearch.solving.attempts import RunningAttempt, in_words


def result_of(outcome: Outcome, attempt: RunningAttempt, driver: Driver, advice: str = "") -> Result:
    path, limit, problem = outcome.path, outcome.limit, attempt.model.problem
    if path is None and not limit:
        reason = "no goal can be reached"
        if problem.is_goal(attempt.model.starts[0]) is None:
            reason += " (is_goal returned None; is a `return` missing?)"
        # A heuristic has a part in this only where it was infinite.
        assumptions = [
            *attempt.algorithm_assumes,
            *(attempt.heuristic_assumes if outcome.met_dead_end else ()),
        ]
        return unsolvable(reason, assumptions, attempt, driver, outcome.closest)
    factor, bound = (None, 0) if attempt.overestimates else (outcome.factor, outcome.lower_bound)
    claims_nothing = factor is None and not bound
    assumes = "" if claims_nothing else in_words([*attempt.algorithm_assumes, *attempt.heuristic_assumes])
    if path is None:
        closest = list(outcome.closest)
        return _result(
            Status.LIMIT,
            attempt,
            driver,
            lower_bound=bound,
            closest=closest,
            reason=advice,
            limit=limit,
            assumes=assumes,
        )
    return _result(
        Status.SOLVED,
        attempt,
        driver,
        cost=path.cost,
        states=path.states,
        actions=path.actions,
        path=problem.reconstruct_path(path.states, path.actions),
        factor=factor,
        lower_bound=path.cost if factor == 1 else bound,
        reason=attempt.evidence or advice,
        limit=limit,
        assumes=assumes,
    )


def unsolvable(
    reason: str, assumptions: list[str], attempt: RunningAttempt, driver: Driver, closest: Sequence[Any] = ()
) -> Result:
    path = list(closest or attempt.model.starts[:1])
    return _result(
        Status.UNSOLVABLE, attempt, driver, reason=reason, assumes=in_words(assumptions), closest=path
    )


def unsolvable_assumptions(problem: AnyProblem) -> list[str]:
    """What a reason from `why_unsolvable` rests on."""
    return [] if is_proven(problem, "why_unsolvable") else ["why_unsolvable() is right"]


def with_bound(best: Outcome, bound: Cost, limit: str | None) -> Outcome:
    """A solution's factor shrinks as the lower bound rises."""
    assert best.path and best.factor
    bound = min(max(bound, best.lower_bound), best.path.cost)
    return Outcome(best.path, min(best.factor, ratio_rounded_up(best.path.cost, bound)), bound, limit=limit)


def _result(status: Status, attempt: RunningAttempt, driver: Driver, **findings: Any) -> Result:
    algorithm = attempt.algorithm
    return Result(
        status,
        engine=driver.engine,
        stats=driver.stats(),
        algorithm=str(algorithm),
        heuristic=attempt.heuristic_name,
        why_python=f"{algorithm} runs only in Python" if algorithm.has_own_loop else driver.why_python,
        origin=Origin(attempt.model.problem),
        **findings,
    )
