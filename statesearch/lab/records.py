"""A result as plain data: a line of `solve --json`, and the core of a stored run."""

import json
import math
from typing import Any

from statesearch.hooks import optional_hook
from statesearch.problem import AnyProblem, Cost, action_texts
from statesearch.result import Result, Status

Record = dict[str, Any]
_NOTHING = Result(Status.LIMIT)


def plain(cost: Cost) -> float | None:
    """JSON has no fractions and no infinity."""
    if cost is None or isinstance(cost, int):
        return cost
    return float(cost) if math.isfinite(cost) else None


def as_record(number: int, name: str, problem: AnyProblem | None, result: Result) -> Record:
    stats = result.stats
    return {
        "instance": number,
        "name": name,
        "status": str(result.status),
        "cost": plain(result.cost),
        "actions": action_texts(problem, result.states, result.actions),
        "expanded": stats.expanded,
        "generated": stats.generated,
        "reopened": stats.reopened,
        "stored": stats.stored,
        "engine": result.engine,
        "seconds": round(stats.seconds, 7),
        "setup_seconds": round(stats.setup_seconds, 7),
        "algorithm": result.algorithm,
        "heuristic": result.heuristic,
        "guarantee": result.guarantee,
        "assumes": result.assumes,
        "limit": result.limit,
        "lower_bound": plain(result.lower_bound),
        "reason": result.reason,
    }


def with_path(record: Record, problem: AnyProblem, states: list[Any]) -> Record:
    """What `solve --json` adds, from the hook `describe_path`. A stored run goes without it."""
    describe = optional_hook(problem, "describe_path")
    return record | describe(states) if describe else record


def as_geojson(records: list[Record]) -> str:
    """A feature for each record. One with no route has no geometry."""
    kept = "instance", "name", "status", "cost", "path"
    features = [
        {
            "type": "Feature",
            "geometry": each.get("geometry"),
            "properties": {key: each.get(key) for key in kept},
        }
        for each in records
    ]
    return as_line({"type": "FeatureCollection", "features": features})


def failure_record(number: int, name: str, message: str, limit: str | None = None) -> Record:
    unknown = dict.fromkeys(["expanded", "generated", "reopened", "stored", "engine", "seconds"])
    outcome = {"status": "limit" if limit else "error", "limit": limit, "reason": message}
    return as_record(number, name, None, _NOTHING) | unknown | outcome


def as_line(record: Record) -> str:
    return json.dumps(record, check_circular=False) + "\n"
