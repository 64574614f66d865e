"""Sums up an experiment's runs: coverage, means, and what their guarantees came to."""

import math
import statistics

from statesearch.lab.compare.comparison import broken_promise, withdrawn_promise
from statesearch.lab.records import Record
from statesearch.views.sheet import Sheet

_LEAST = {"cost": 0, "expanded": 1, "seconds": 1e-6}
Runs = dict[str, dict[int, Record]]  # by setup, then by instance


def by_setup(runs: list[Record]) -> Runs:
    grouped: Runs = {}
    for run in sorted(runs, key=lambda run: (run["algorithm"], run["heuristic"])):
        grouped.setdefault(f"{run['algorithm']} with {run['heuristic']}", {})[run["instance"]] = run
    return grouped


def solved_by_all(grouped: Runs) -> list[int]:
    solved = [
        {number for number, run in runs.items() if run["status"] == "solved"} for runs in grouped.values()
    ]
    return sorted(set.intersection(*solved))


def geometric_mean(grouped: Runs, setup: str, key: str) -> float | None:
    """Over the instances that every setup solved.

    An instance on which all setups have 0, as when its start is a goal, would swallow the rest and tell
    them nothing apart, so it is left out. Elsewhere 0 expansions count as 1, and 0 seconds as a microsecond.
    """
    common = solved_by_all(grouped)
    telling = [number for number in common if any(runs[number][key] for runs in grouped.values())]
    values = [grouped[setup][number][key] or _LEAST[key] for number in telling]
    if not common:
        return None
    return statistics.geometric_mean(values) if values and all(values) else 0


def summary(runs: list[Record]) -> Sheet:
    """Coverage, and geometric means over the instances that every setup solved."""
    grouped = by_setup(runs)
    rows = []
    for setup, own in grouped.items():
        statuses = [run["status"] for run in own.values()]
        cost, expanded, seconds = (geometric_mean(grouped, setup, key) for key in _LEAST)
        counts = map(statuses.count, ("unsolvable", "limit", "error"))
        means = (cost and _cost_text(cost), expanded and round(expanded), seconds and f"{seconds:.5f}")
        engines = "/".join(sorted({run["engine"] for run in own.values()} - {None}))
        rows.append([setup, f"{statuses.count('solved')}/{len(own)}", *counts, *means, engines])
    return Sheet(
        ["setup", "solved", "unsolvable", "limit", "error", "cost", "expanded", "seconds", "engine"], rows
    )


def _cost_text(cost: float) -> str:
    return f"{cost:,.2f}" if cost >= 1 else f"{cost:.3g}"


def assumptions(runs: list[Record]) -> list[str]:
    """What each setup's guarantees rest on that was not proven."""
    lines = (
        f"{setup} assumes that {assumed}"
        for setup, own in by_setup(runs).items()
        for run in own.values()
        if (assumed := assumed_by(run))
    )
    return list(dict.fromkeys(lines))


def assumed_by(run: Record) -> str:
    """A run that was stored without `assumes` took any heuristic on trust."""
    has_claim = (
        run.get("guarantee", "none") != "none" or run["status"] == "unsolvable" or run.get("lower_bound")
    )
    on_trust = "the heuristic never overestimates" if has_claim and run["heuristic"] != "zero" else ""
    return str(run.get("assumes", on_trust))


def _factor(run: Record) -> float | None:
    guarantee = run.get("guarantee", "none")
    if run["status"] == "unsolvable" or guarantee == "optimal":
        return 1
    return None if guarantee == "none" else float(guarantee.split()[-1])


def broken_promises(runs: list[Record]) -> list[str]:
    """For each setup, a run that showed its heuristic to overestimate, or did not keep its guarantee."""
    least: dict[int, float] = {}
    for run in runs:
        if run["status"] == "solved":
            least[run["instance"]] = min(run["cost"], least.get(run["instance"], math.inf))
    found = {}
    for setup, own in by_setup(runs).items():
        for number, run in sorted(own.items(), reverse=True):
            who = f"on instance {number}, {setup}"
            if run["status"] == "solved" and run.get("reason"):
                found[setup] = withdrawn_promise(who, run["cost"], least[number], run["reason"])
            elif warning := broken_promise(
                who, run["cost"], least.get(number), _factor(run), assumed_by(run)
            ):
                found[setup] = warning
    return list(found.values())
