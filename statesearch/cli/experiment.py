"""`statesearch experiment run` and `statesearch experiment report`."""

import importlib.util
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
def report(folder: Annotated[Path, typer.Argument(help="A folder of runs.")]) -> None:
    """Write runs.csv, report.html and the plots, from the stored runs."""
    options.chosen.append(partial(_report, folder))


def _run(file: Path, out: Path, jobs: int, scheduler: str | None) -> None:
    from statesearch.lab.experiment import run_experiment
    from statesearch.lab.report.summary import assumptions, broken_promises, summary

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
        screen.say(
            summary(runs).text(),
            "cost, expanded and seconds are geometric means over the instances that all solved,",
            "apart from any on which all have 0",
            *assumptions(runs),
            f"{len(runs):,} runs are in {out}; for plots: statesearch experiment report {out}",
        )
        for warning in broken_promises(runs):
            complain(f"warning: {warning}")
        if errors := [each for each in runs if each["status"] == "error"]:
            complain(f"warning: {len(errors):,} runs ended in an error; the first: {errors[0]['reason']}")


def _report(folder: Path) -> None:
    from statesearch.lab.report import write_report

    with terminal() as screen:
        screen.say(*(f"Wrote {path}" for path in write_report(folder)))
    if not importlib.util.find_spec("matplotlib"):
        complain(f"note: {missing_extra('plot', 'drawing the plots')}")
