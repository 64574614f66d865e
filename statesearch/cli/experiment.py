"""`statesearch experiment run` and `statesearch experiment report`."""

import importlib.util
import textwrap
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from statesearch.cli import options
from statesearch.cli.terminal import complain, terminal
from statesearch.errors import missing_extra

app = typer.Typer(
    help="Run many searches from a TOML file, and report on them.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def run(
    file: Annotated[Path, typer.Argument(help="The experiment, in TOML.")],
    out: Annotated[Path, typer.Option(help="The folder for its runs. Give it again to go on after a stop.")],
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Do the runs that the folder still lacks."""
    options.chosen.append(partial(_run, file, out, jobs, scheduler))


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="A folder of runs.")],
    baseline: Annotated[
        str | None, typer.Option(help="The setup that the others are measured against.")
    ] = None,
) -> None:
    """Write runs.csv, report.html, a LaTeX table and the plots, from the stored runs."""
    options.chosen.append(partial(_report, folder, baseline))


def _run(file: Path, out: Path, jobs: int, scheduler: str | None) -> None:
    from statesearch.lab.experiment import run_experiment
    from statesearch.lab.experiment.store import read_baseline, read_machines
    from statesearch.lab.report.groups import groups_of
    from statesearch.lab.report.promises import assumptions, broken_promises, mixed_timings
    from statesearch.lab.report.summary import Summary

    with terminal() as screen:
        try:
            runs = run_experiment(
                file, out, jobs, scheduler, screen.counting, lambda note: complain(f"note: {note}")
            )
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(
                f"interrupted; the finished runs are in {out}, and the same command does the rest"
            )
            raise
        screen.clear()
        groups = groups_of(runs)
        for group in groups:
            summary = Summary(group, read_baseline(out))
            heading = [group.title] if group.title else []
            prose = [" ".join(summary.remarks()), *summary.verdict()]
            screen.say(*heading, summary.sheet().text(), *(textwrap.fill(each, 100) for each in prose), "")
        screen.say(
            *assumptions(groups),
            f"These {len(runs):,} runs are in {out}. To report on all that it holds: "
            f"statesearch experiment report {out}",
        )
        warnings = [warning for group in groups for warning in broken_promises(group)]
        for warning in warnings + mixed_timings(read_machines(out)):
            complain(f"warning: {warning}")
        if errors := [each for each in runs if each["status"] == "error"]:
            complain(f"warning: {len(errors):,} runs ended in an error; the first: {errors[0]['reason']}")


def _report(folder: Path, baseline: str | None) -> None:
    from statesearch.lab.report import write_report

    with terminal() as screen:
        screen.say(*(f"Wrote {path}" for path in write_report(folder, baseline)))
    if not importlib.util.find_spec("matplotlib"):
        complain(f"note: {missing_extra('plot', 'drawing the plots')}")
