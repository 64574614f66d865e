"""Rebuilds an experiment's tables, plots and page from its stored runs."""

import base64
import html
import importlib.util
import os
import re
import string
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from statesearch.errors import InputError, missing_extra
from statesearch.lab.compare.setups import matching_setup
from statesearch.lab.experiment.store import read_baseline, read_machines, read_runs
from statesearch.lab.records import Record
from statesearch.lab.report.groups import groups_of, in_order, variant_text
from statesearch.lab.report.promises import assumed_by, assumptions, broken_promises, mixed_timings
from statesearch.lab.report.summary import Summary
from statesearch.lab.report.sweeps import option_sweeps, parameter_sweeps
from statesearch.saving import save_all
from statesearch.views.page import asset
from statesearch.views.sheet import Sheet, csv_bytes

if TYPE_CHECKING:
    from statesearch.lab.report.plots import Plot

_COLUMNS = (
    "instance", "name", "algorithm", "heuristic", "status", "cost", "expanded", "generated", "reopened",
    "stored", "engine", "seconds", "setup_seconds", "guarantee", "limit", "lower_bound", "reason",
    "assumes", "repeat",
)  # fmt: skip
_MOST_LISTED = 50
_MOST_PLOTTED = 12  # sets of instances that get plots of their own
_RATIOS = (
    "Each figure is the setup's over the baseline's: the geometric mean over the instances that both solved, "
    "and in brackets the range of the middle half of them. Below 1 is better."
)
_NOISE = (
    "Of a run's repeats, the one with the median time counts. Noise is how far they typically lie from it."
)


def write_report(out: str | os.PathLike[str], baseline: str | None = None) -> list[Path]:
    """Write `runs.csv`, `report.html`, `tables.tex` and, with matplotlib, `plots/`. Returns the files."""
    folder = Path(out)
    runs = sorted(read_runs(folder)[0], key=in_order)
    if not runs:
        raise InputError(f"{folder} holds no runs; make some with statesearch experiment run")
    groups = groups_of(runs)
    setups = (setup for group in groups for setup in group.runs)
    baseline = matching_setup(baseline, setups) if baseline else read_baseline(folder)
    summaries = [Summary(group, baseline) for group in groups]
    plots = _plots(summaries) if importlib.util.find_spec("matplotlib") else None
    files = {"runs.csv": _csv(runs), "tables.tex": _latex(summaries).encode("utf-8", "replace")}
    for plot in (plot for some in plots or () for plot in some):
        files |= {f"plots/{plot.name}.{suffix}": content for suffix, content in plot.files.items()}
    files["report.html"] = _page(runs, summaries, plots, folder).encode("utf-8", "xmlcharrefreplace")
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
    save_all({folder / name: content for name, content in files.items()})
    return [folder / name for name in files]


def _plots(summaries: list[Summary]) -> "list[list[Plot]]":
    """First those across the sets of instances, and then those of each set."""
    from statesearch.lab.report.plots import plots_of, sweep_plot

    found = [[sweep_plot(_file_name("sweep", each.name), each) for each in option_sweeps(summaries)]]
    for summary in summaries[:_MOST_PLOTTED]:
        own = [
            sweep_plot(_file_name("sweep", each.name.removeprefix("x in ")), each)
            for each in parameter_sweeps(summary)
        ]
        number = str(len(found)) if summary.group.variant else ""
        found.append(
            [
                plot._replace(name=_file_name(plot.name, number, summary.group.title))
                for plot in own + plots_of(summary)
            ]
        )
    return found


def _file_name(*words: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", " ".join(words)))[:100]


def _csv(runs: list[Record]) -> bytes:
    swept = list(runs[0]["variant"])
    rows = (
        [*map((run | {"assumes": assumed_by(run)}).get, _COLUMNS), *map(run["variant"].get, swept)]
        for run in sorted(runs, key=lambda run: run["instance"])
    )
    return csv_bytes(
        [[*_COLUMNS, *(f"option_{name}" if name in _COLUMNS else name for name in swept)], *rows]
    )


def _latex(summaries: list[Summary]) -> str:
    parts = [r"% These tables need \usepackage{booktabs}."]
    for summary in summaries:
        sheet = summary.sheet()
        tables = [
            (
                [
                    summary.group.title,
                    *summary.remarks(),
                    *assumptions([summary.group]),
                    *broken_promises(summary.group),
                ],
                Sheet(sheet.headings[:-1], [row[:-1] for row in sheet.rows]),
            )
        ]
        if len(summary.group.runs) > 1:
            tables.append(([f"Against {summary.baseline}.", _RATIOS], summary.ratios()))
        for remarks, table in tables:
            comments = [f"% {line}" for remark in remarks for line in remark.splitlines()]
            parts.append("\n".join([*comments, table.latex()]))
    return "\n\n".join(parts) + "\n"


def _page(
    runs: list[Record], summaries: list[Summary], plots: "list[list[Plot]] | None", folder: Path
) -> str:
    across, *own_plots = plots or [[]]
    sections = [_paragraphs(f"Warning: {each}" for each in mixed_timings(read_machines(folder)))]
    if across:
        sections.append(f"<h2>Across the sweep</h2>{_figures(across)}")
    for k, summary in enumerate(summaries):
        sections.append(_section(summary) + _figures(own_plots[k] if k < len(own_plots) else []))
    if plots is None:
        sections.append(_paragraphs([str(missing_extra("plot", "Drawing the plots"))]))
    failed = [
        [
            run["instance"],
            f"{run['algorithm']} with {run['heuristic']} {variant_text(run['variant'])}",
            run["reason"],
        ]
        for run in runs
        if run["status"] == "error" and run["repeat"] == 1
    ]
    if failed:
        sections.append(
            "<h2>Errors</h2>" + Sheet(["instance", "setup", "error"], failed[:_MOST_LISTED]).html()
        )
    machines = [
        [*map(each.get, ("started", "host", "platform", "cores", "python")), each["versions"]["statesearch"]]
        for each in read_machines(folder)
    ]
    return string.Template(asset("report.html")).substitute(
        title=html.escape(f"{runs[0]['conditions']['puzzle']}: {len(runs):,} runs"),
        sections="\n".join(sections),
        conditions=Sheet(["condition", "value"], _conditions(runs)).html(),
        machines=Sheet(["started", "host", "platform", "cores", "Python", "statesearch"], machines).html(),
    )


def _section(summary: Summary) -> str:
    group, sheet = summary.group, summary.sheet()
    parts = [
        f"<h2>{html.escape(group.title or 'Results')}</h2>",
        f'<div class="verdict">{_paragraphs(summary.verdict())}</div>' if summary.verdict() else "",
        _paragraphs(f"Warning: {each}" for each in broken_promises(group)),
        sheet.html(),
        _paragraphs(
            [
                " ".join([*summary.remarks(), _NOISE if "noise" in sheet.headings else ""]),
                *assumptions([group]),
            ]
        ),
    ]
    if len(group.runs) > 1:
        parts += [
            f"<h3>Against {html.escape(summary.baseline)}</h3>",
            summary.ratios().html(),
            _paragraphs([_RATIOS]),
        ]
    return "\n".join(parts)


def _conditions(runs: list[Record]) -> list[list[str]]:
    """The inputs go by their names. Runs in format 1 have only a digest of them."""
    conditions = dict(runs[0]["conditions"])
    names = dict.fromkeys(name for run in runs for name in run["input_names"])
    conditions["instances"] = "; ".join(list(names)[:_MOST_LISTED]) or "their names were not stored"
    conditions["options"] = variant_text(conditions["options"])
    return [
        [key.replace("_", " "), str(value)] for key, value in conditions.items() if value not in (None, "")
    ]


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{html.escape(text)}</p>" for text in texts)


def _figures(plots: "list[Plot]") -> str:
    figures = []
    for plot in plots:
        source = f"data:image/svg+xml;base64,{base64.b64encode(plot.files['svg']).decode()}"
        caption = f"<figcaption>{html.escape(plot.caption)}</figcaption>"
        figures.append(f'<figure><img alt="{plot.name}" src="{source}">{caption}</figure>')
    return f'<div class="plots">{"".join(figures)}</div>'
