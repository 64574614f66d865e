"""Sorts an experiment's runs by their swept options, their setup and their instance."""

import math
import re
import statistics
from functools import lru_cache
from typing import Any

from attrs import frozen

from statesearch.lab.compare.comparison import branching_factor
from statesearch.lab.compare.setups import setup_name
from statesearch.lab.records import Record
from statesearch.views.escaping import printable

Runs = dict[str, dict[int, Record]]  # by setup, then by instance


@frozen
class Group:
    """The runs on one set of instances. Of a run's repeats, that with the median time stands for all."""

    variant: dict[str, Any]
    runs: Runs

    @property
    def title(self) -> str:
        return variant_text(self.variant)


def variant_text(variant: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in variant.items())


@lru_cache(maxsize=1024)  # thousands of runs share a few names
def by_number(text: str) -> tuple[Any, ...]:
    """A key that puts 1.5 before 2, and 2 before 10."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", text)
    return tuple(float(part) if k % 2 else part for k, part in enumerate(parts))


def in_order(run: Record) -> tuple[Any, ...]:
    """Setups come as in the experiment's file, where the runs have stored that."""
    variant = by_number(variant_text(dict(sorted(run["variant"].items()))))
    setup = run.get("place", 0), by_number(run["algorithm"]), by_number(run["heuristic"])
    return variant, setup, run["instance"], run["repeat"]


def groups_of(runs: list[Record]) -> list[Group]:
    repeats: dict[tuple[Any, ...], list[Record]] = {}
    for run in sorted(map(_printable, runs), key=in_order):
        key = (
            frozenset(run["variant"].items()),
            setup_name(run["algorithm"], run["heuristic"]),
            run["instance"],
        )
        repeats.setdefault(key, []).append(run)
    groups: dict[Any, Group] = {}
    for (variant, setup, instance), same in repeats.items():
        group = groups.setdefault(variant, Group(same[0]["variant"], {}))
        group.runs.setdefault(setup, {})[instance] = _median_run(same)
    return list(groups.values())


def _printable(value: Any) -> Any:
    """Every table, plot and remark is made from the groups, so a user's text is made harmless here."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, dict):
        return {printable(key): _printable(each) for key, each in value.items()}
    return value


def _median_run(repeats: list[Record]) -> Record:
    """It gets `noise`: half the range of the times, as a share of their median. Set-up is done only once."""
    times = [run["seconds"] for run in repeats if run["status"] == "solved"]
    noise = (max(times) - min(times)) / 2 / (statistics.median(times) or 1) if len(times) > 1 else None
    ranked = sorted(repeats, key=lambda run: run["seconds"] if run["status"] == "solved" else math.inf)
    setup = max(run.get("setup_seconds") or 0 for run in repeats)
    run = ranked[(len(ranked) - 1) // 2]
    branching = branching_factor(run.get("generated") or 0, len(run.get("actions") or ()))
    return run | {"noise": noise, "setup_seconds": setup, "branching": branching}


def solved(runs: dict[int, Record]) -> dict[int, Record]:
    return {number: run for number, run in runs.items() if run["status"] == "solved"}
