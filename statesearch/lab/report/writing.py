"""Rebuilds an experiment's tables, plots and page from its stored runs."""

import base64
import html
import importlib.util
import os
import string
from pathlib import Path

from statesearch.errors import InputError, missing_extra
from statesearch.lab.experiment.store import read_machines, read_runs
from statesearch.lab.report.summary import (
    assumed_by,
    assumptions,
    broken_promises,
    by_setup,
    solved_by_all,
    summary,
)
from statesearch.saving import save_all
from statesearch.views.page import asset
from statesearch.views.sheet import Sheet, csv_bytes

_COLUMNS = (
    "instance", "name", "algorithm", "heuristic", "status", "cost", "expanded", "generated", "reopened",
    "stored", "engine", "seconds", "setup_seconds", "guarantee", "limit", "lower_bound", "reason",
    "assumes",
)  # fmt: skip
_MOST_LISTED = 50


def write_report(out: str | os.PathLike[str]) -> list[Path]:
    """Write `runs.csv`, `report.html` and, with matplotlib, `plots/`. Returns the files."""
    folder = Path(out)
    runs = sorted(read_runs(folder)[0], key=lambda run: (run["instance"], run["algorithm"], run["heuristic"]))
    if not runs:
        raise InputError(f"{folder} holds no runs; make some with statesearch experiment run")
    runs = [run | {"assumes": assumed_by(run)} for run in runs]
    files = {"runs.csv": csv_bytes([_COLUMNS, *([run.get(key) for key in _COLUMNS] for run in runs)])}
    grouped = by_setup(runs)
    if importlib.util.find_spec("matplotlib"):
        from statesearch.lab.report.plots import draw_plots

        figures = ""
        for name, caption, formats in draw_plots(grouped):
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
        [each.get(key) for key in ("started", "host", "platform", "cores", "python")]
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
            + "".join(f"<p>{html.escape(each)}</p>" for each in assumptions(runs))
            + "".join(f"<p><b>Warning:</b> {html.escape(each)}</p>" for each in broken_promises(runs)),
            figures=figures,
            errors="<h2>Errors</h2>"
            + Sheet(["instance", "algorithm", "heuristic", "error"], failed[:_MOST_LISTED]).html()
            if failed
            else "",
            conditions=Sheet(["condition", "value"], conditions).html(),
            machines=Sheet(
                ["started", "host", "platform", "cores", "Python", "statesearch"], machines
            ).html(),
        )
        .encode("utf-8", "xmlcharrefreplace")
    )
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
    save_all({folder / name: content for name, content in files.items()})
    return [folder / name for name in files]
