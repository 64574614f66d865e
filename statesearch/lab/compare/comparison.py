"""Runs several algorithms and heuristics on the same problems, for one table."""

import html
import statistics
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from attrs import frozen

from statesearch.algorithms.base import Algorithm
from statesearch.engine.rounding import is_noise
from statesearch.errors import InputError
from statesearch.heuristics.by_name import heuristic_name
from statesearch.heuristics.recipes import NEVER_OVERESTIMATES, HeuristicSpec
from statesearch.lab.compare.setups import Setup, setups_for, solve_steadily
from statesearch.problem import AnyProblem, Cost, Problem
from statesearch.result import Result, Status, number_text
from statesearch.views.sheet import Sheet

_QUICK_SECONDS = 0.3


@lru_cache(maxsize=1024)
def branching_factor(generated: int, depth: int) -> float | None:
    """The b for which b + b**2 + ... + b**depth is the number generated."""
    if not depth or not generated:
        return None
    low, high = 0.0, max(1.0, generated ** (1 / depth))
    for _ in range(50):
        b = (low + high) / 2
        total = depth if b == 1 else b * (b**depth - 1) / (b - 1)
        low, high = (b, high) if total < generated else (low, b)
    return high


def broken_promise(who: str, cost: Cost, best: Cost, factor: float | None, assumes: str) -> str | None:
    """The warning for a run that claimed a factor, or that there is no solution, if another did better."""
    if best is None or factor is None:
        return None
    most = best if factor == 1 else factor * float(best)
    if cost is not None and (cost <= most or is_noise(most, cost if factor == 1 else float(cost))):
        return None
    promise = "optimal" if factor == 1 else f"within a factor of {factor:g}"
    found = "no solution" if cost is None else f"cost {number_text(cost)}"
    if assumes == NEVER_OVERESTIMATES:
        cause = "its heuristic overestimates, and `statesearch check` shows where"
    else:
        cause = f"it is not true that {assumes}" if assumes else "do the hooks always give the same answer?"
    return f"{who} should be {promise}, but found {found} where {number_text(best)} is possible; {cause}"


def withdrawn_promise(who: str, cost: Cost, best: Cost, reason: str) -> str:
    """The warning for a run whose own solution showed that its heuristic overestimates."""
    beaten = f" where {number_text(best)} is possible" if best < cost else ""
    return f"{who} found cost {number_text(cost)}{beaten}, and promises nothing, since {reason}"


@frozen
class Comparison:
    setups: list[Setup]
    results: list[list[Result]]  # for each setup, a result for each problem

    @property
    def best_costs(self) -> list[Cost]:
        return [
            min((r.cost for r in each if r.solved), default=None) for each in zip(*self.results, strict=True)
        ]

    @property
    def warnings(self) -> list[str]:
        """Runs that promised more than they gave. Something that they assume must be false."""
        found = []
        for setup, results in zip(self.setups, self.results, strict=True):
            for number, (result, best) in enumerate(zip(results, self.best_costs, strict=True), 1):
                who = f"on problem {number}, " * (len(results) > 1) + str(setup)
                factor = 1 if result.status is Status.UNSOLVABLE else result.factor
                if result.solved and result.reason:
                    found.append(withdrawn_promise(who, result.cost, best, result.reason))
                    break
                if warning := broken_promise(who, result.cost, best, factor, result.assumes):
                    found.append(warning)
                    break
        return found

    @property
    def assumptions(self) -> list[str]:
        """What each setup's guarantees rest on that was not proven."""
        pairs = zip(self.setups, self.results, strict=True)
        lines = (
            f"{setup} assumes that {r.assumes}" for setup, results in pairs for r in results if r.assumes
        )
        return list(dict.fromkeys(lines))

    def sheet(self) -> Sheet:
        """Costs are summed over the problems solved, and the work over all."""
        rows, best_costs = [], self.best_costs
        for setup, results in zip(self.setups, self.results, strict=True):
            solved = [
                (result, best) for result, best in zip(results, best_costs, strict=True) if result.solved
            ]
            cost, least = sum(result.cost for result, _ in solved), sum(best for _, best in solved)
            factors = [b for r, _ in solved if (b := branching_factor(r.stats.generated, len(r.actions)))]
            first = results[0]
            outcome = (
                f"{len(solved)}/{len(results)}"
                if len(results) > 1
                else f"{first.limit} limit"
                if first.limit
                else first.status
            )
            unused = first.heuristic == "zero" and setup.heuristic is None
            rows.append([
                str(setup.algorithm),
                "-" if unused else heuristic_name(setup.heuristic),
                str(outcome),
                cost if solved else None,
                f"{float(cost - least) / float(least):.1%}" if least else None,
                sum(result.stats.expanded for result in results),
                max(result.stats.stored for result in results),
                f"{sum(result.stats.seconds for result in results):.4f}",
                f"{statistics.fmean(factors):.3f}" if factors else None,
                "/".join(sorted({result.engine for result in results})),
            ])  # fmt: skip
        headings = "algorithm heuristic solved cost excess expanded stored seconds branching engine"
        return Sheet(headings.split(), rows)

    def __str__(self) -> str:
        return "\n".join(
            [self.sheet().text(), *self.assumptions, *(f"warning: {each}" for each in self.warnings)]
        )

    def _repr_html_(self) -> str:
        notes = [*self.assumptions, *(f"Warning: {each}" for each in self.warnings)]
        return self.sheet().html() + "".join(f"<p>{html.escape(each)}</p>" for each in notes)


def compare(
    problems: AnyProblem | Iterable[AnyProblem],
    algorithms: Iterable[Algorithm | str] = (),
    heuristics: Iterable[HeuristicSpec] = (),
    *,
    engine: str = "auto",
    **limits: Any,
) -> Comparison:
    """Run each algorithm with each heuristic. The limits are those of `solve`, for each run.

    Under `auto` all run in Python if that is quick, and otherwise all that can are compiled.

    Print the table, or read its `results`, `assumptions` and `warnings`. It has the cost, its excess over the
    best, expansions, stored states, seconds and the effective branching factor. Over several problems, costs
    and work are summed. A run that does not keep its guarantee gets a warning.
    """
    problems = [problems] if isinstance(problems, Problem) else list(problems)
    if not problems:
        raise InputError("there is no problem to compare on")
    setups = setups_for(problems[0], algorithms, heuristics)
    if engine == "auto" and (results := _if_quick(problems, setups, limits)):
        return Comparison(setups, results)
    return Comparison(
        setups, [[solve_steadily(each, setup, engine, **limits) for each in problems] for setup in setups]
    )


def _if_quick(problems: list[AnyProblem], setups: list[Setup], limits: dict[str, Any]) -> list[list[Result]]:
    results: list[list[Result]] = []
    for setup in setups:
        left = (
            _QUICK_SECONDS if limits.get("time_limit") is None else min(_QUICK_SECONDS, limits["time_limit"])
        )
        results.append([])
        for problem in problems:
            results[-1].append(
                result := solve_steadily(problem, setup, "python", **{**limits, "time_limit": max(left, 0)})
            )
            left -= result.stats.seconds
            if result.limit == "time":
                return []
    return results
