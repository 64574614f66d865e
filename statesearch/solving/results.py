"""Turns what an algorithm found into a `Result`, which claims only what its attempt can be trusted for."""

import math

from statesearch.algorithms.base import ratio_rounded_up
from statesearch.engine.driver import Driver
from statesearch.engine.runs import Outcome
from statesearch.hooks import is_proven
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result, Status
from statesearch.solving.attempts import RunningAttempt, in_words
from statesearch.spaces.model import Model


def result_of(outcome: Outcome, attempt: RunningAttempt, driver: Driver, reason: str = "") -> Result:
    """The `reason` is advice; or, where there is no solution, why not."""
    path, problem, algorithm = outcome.path, attempt.model.problem, attempt.algorithm
    factor, bound = outcome.factor, 0 if attempt.overestimates else outcome.lower_bound
    if attempt.overestimates or factor == math.inf:
        factor = None
    assumes = attempt.assumes if factor or bound else ()
    if path:
        status, bound, reason = Status.SOLVED, path.cost if factor == 1 else bound, attempt.evidence or reason
        cost, states, actions, closest = path.cost, path.states, path.actions, []
    else:
        status = Status.LIMIT if outcome.limit else Status.UNSOLVABLE
        cost, states, actions, closest = None, [], [], list(outcome.closest or attempt.model.starts[:1])
        if not outcome.limit:  # a heuristic has a part in this only where it was infinite
            bound, assumes = None, attempt.assumes if outcome.met_dead_end else attempt.algorithm_assumes
    return Result(
        status,
        cost,
        states,
        actions,
        problem.reconstruct_path(states, actions) if path else None,
        driver.engine,
        driver.stats(),
        str(algorithm),
        attempt.heuristic_name,
        factor,
        outcome.limit,
        bound,
        closest,
        reason,
        f"{algorithm} runs only in Python" if algorithm.has_own_loop else driver.why_python,
        in_words(assumes),
        problem,
    )


def no_goal_in_reach(model: Model) -> str:
    start = model.starts[0]
    if model.problem.is_goal(start) is None:
        return "no goal can be reached (is_goal returned None; is a `return` missing?)"
    if isinstance(start, tuple) and isinstance(getattr(model.problem, "goal", None), list):
        return "no goal can be reached (`goal` is a list, and a list never equals a tuple)"
    return "no goal can be reached"


def unsolvable_assumptions(problem: AnyProblem) -> list[str]:
    """What a reason from `why_unsolvable` rests on."""
    return [] if is_proven(problem, "why_unsolvable") else ["why_unsolvable() is right"]


def with_bound(best: Outcome, bound: Cost, limit: str | None) -> Outcome:
    """A solution's factor shrinks as the lower bound rises."""
    assert best.path
    bound = min(max(bound or 0, best.lower_bound or 0), best.path.cost)
    factor = min(best.factor or math.inf, ratio_rounded_up(best.path.cost, bound))
    return Outcome(best.path, factor, bound, limit=limit)
