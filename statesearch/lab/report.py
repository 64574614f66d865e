"""Rebuilds an experiment's tables, plots and page from its stored runs."""

import base64
import html
import importlib.util
import math
import os
import statistics
import string
from pathlib import Path

from statesearch.errors import InputError, missing_extra
from statesearch.lab.compare import broken_promise, withdrawn_promise
from statesearch.lab.records import Record
from statesearch.lab.store import read_machines, read_runs
from statesearch.views.page import asset
from statesearch.views.sheet import Sheet, csv_bytes

_COLUMNS = (
    "instance", "name", "algorithm", "heuristic", "status", "cost", "expanded", "generated", "reopened",
    "stored", "engine", "seconds", "setup_seconds", "guarantee", "limit", "lower_bound", "reason",
)  # fmt: skip
_MOST_LISTED = 50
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


def geometric_mean(runs: dict[int, Record], numbers: list[int], key: str) -> float | None:
    """A zero would swallow the rest, so it counts as one, or as a microsecond."""
    values = [runs[number][key] or (1e-6 if key == "seconds" else 1) for number in numbers]
    return statistics.geometric_mean(values) if values else None


def summary(runs: list[Record]) -> Sheet:
    """Coverage, and geometric means over the instances that every setup solved."""
    grouped = by_setup(runs)
    common, rows = solved_by_all(grouped), []
    for setup, own in grouped.items():
        statuses = [run["status"] for run in own.values()]
        cost, expanded, seconds = (
            geometric_mean(own, common, key) for key in ("cost", "expanded", "seconds")
        )
        counts = map(statuses.count, ("unsolvable", "limit", "error"))
        means = (cost and f"{cost:,.2f}", expanded and round(expanded), seconds and f"{seconds:.5f}")
        engines = "/".join(sorted({run["engine"] for run in own.values()} - {None}))
        rows.append([setup, f"{statuses.count('solved')}/{len(own)}", *counts, *means, engines])
    return Sheet(
        ["setup", "solved", "unsolvable", "limit", "error", "cost", "expanded", "seconds", "engine"], rows
    )


def broken_promises(runs: list[Record]) -> list[str]:
    """For each setup, a run that showed its heuristic to overestimate, or claimed the least cost and lost."""
    least: dict[int, float] = {}
    for run in runs:
        if run["status"] == "solved":
            least[run["instance"]] = min(run["cost"], least.get(run["instance"], math.inf))
    found = {}
    for setup, own in by_setup(runs).items():
        for number, run in sorted(own.items(), reverse=True):
            who = f"on instance {number}, {setup}"
            claims = run["status"] == "unsolvable" or run.get("guarantee") == "optimal"
            if run["status"] == "solved" and run.get("reason"):
                found[setup] = withdrawn_promise(who, run["cost"], least[number], run["reason"])
            elif claims and (warning := broken_promise(who, run["cost"], least.get(number))):
                found[setup] = warning
    return list(found.values())


def write_report(out: str | os.PathLike[str]) -> list[Path]:
    """Write `runs.csv`, `report.html` and, with matplotlib, `plots/`. Returns the files."""
    folder = Path(out)
    runs = sorted(read_runs(folder)[0], key=lambda run: (run["instance"], run["algorithm"], run["heuristic"]))
    if not runs:
        raise InputError(f"{folder} holds no runs; make some with statesearch experiment run")
    files = {"runs.csv": csv_bytes([_COLUMNS, *([run.get(key) for key in _COLUMNS] for run in runs)])}
    grouped = by_setup(runs)
    if importlib.util.find_spec("matplotlib"):
        from statesearch.lab.plots import draw_plots

        figures = ""
        for name, caption, formats in draw_plots(grouped, solved_by_all(grouped), geometric_mean):
            files |= {f"plots/{name}.{suffix}": content for suffix, content in formats.items()}
            picture = (
                f'<img alt="{name}" '
                f'src="data:image/svg+xml;base64,{base64.b64encode(formats["svg"]).decode()}">'
            )
            figures += f"<figure>{picture}<figcaption>{html.escape(caption)}</figcaption></figure>"
    else:
        figures = f"<p>{html.escape(str(missing_extra('plot', 'Drawing the plots')))}</p>"
    failed = [
        [run["instance"], run["algorithm"], run["heuristic"], run["reason"]]
        for run in runs
        if run["status"] == "error"
    ]
    machines = [
        [each.get(key) for key in ("started", "platform", "cores", "python")]
        + [each["versions"]["statesearch"]]
        for each in read_machines(folder)
    ]
    conditions = [
        [key, str(value)] for key, value in runs[0]["conditions"].items() if value not in (None, {})
    ]
    files["report.html"] = (
        string.Template(asset("report.html"))
        .substitute(
            title=html.escape(f"{runs[0]['conditions']['puzzle']}: {len(runs):,} runs"),
            common=len(solved_by_all(grouped)),
            summary=summary(runs).html()
            + "".join(f"<p><b>Warning:</b> {html.escape(each)}</p>" for each in broken_promises(runs)),
            figures=figures,
            errors="<h2>Errors</h2>"
            + Sheet(["instance", "algorithm", "heuristic", "error"], failed[:_MOST_LISTED]).html()
            if failed
            else "",
            conditions=Sheet(["condition", "value"], conditions).html(),
            machines=Sheet(["started", "platform", "cores", "Python", "statesearch"], machines).html(),
        )
        .encode("utf-8", "xmlcharrefreplace")
    )
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return [folder / name for name in files]
