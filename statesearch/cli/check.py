"""`statesearch check`."""

from typing import Annotated

import typer
from attrs import evolve

from statesearch.cli import options
from statesearch.cli.terminal import BAD_INPUT, terminal
from statesearch.heuristics.by_name import find_heuristic
from statesearch.lab.check.checking import check_heuristic
from statesearch.lab.check.findings import HeuristicReport
from statesearch.lab.compare.setups import heuristic_from
from statesearch.lab.records import Record, as_line, plain
from statesearch.lab.workers.file_copies import Source
from statesearch.problem import state_label


def command(
    source: Source,
    heuristic: options.Heuristics = None,
    pick: options.Pick = None,
    max_states: Annotated[
        int, typer.Option(min=1, help="List every state if there are no more than this.")
    ] = 500_000,
    samples: Annotated[int, typer.Option(min=1, help="Otherwise, about how many to try.")] = 20_000,
    seed: Annotated[int, typer.Option(help="For the sample.")] = 0,
    json: options.Json = False,
) -> int:
    """Prove a heuristic admissible and consistent, or show where it is not. Exits with 1 on a violation.

    Each heuristic after the first is also compared with the first, to see which dominates.
    """
    with terminal() as screen:
        loaded, names, passed = options.load(source, pick), heuristic or ["default"], True
        heuristics = list(map(heuristic_from, names))
        problems = loaded.sound() if pick else {loaded.numbers[0]: loaded.one()}
        for number, problem in problems.items():
            for each in heuristics:
                find_heuristic(problem, each)
            for k, (name, each) in enumerate(zip(names, heuristics, strict=True)):
                against = heuristics[0] if k else None
                report = check_heuristic(
                    problem, each, against=against, max_states=max_states, samples=samples, seed=seed
                )
                passed &= report.passed
                report = evolve(report, name=name)
                screen.write(as_line({"instance": number, **_record(report)})) if json else screen.say(
                    str(report), ""
                )
        if pick and len(problems) < len(loaded.numbers):
            return BAD_INPUT
        return 0 if passed else 1


def _record(report: HeuristicReport) -> Record:
    keys = (
        "admissible consistent exhaustive states overestimated inconsistent "
        "faults accuracy seconds_per_call dominance"
    )
    examples = [
        {
            "state": state_label(report.problem, each.state),
            "estimate": plain(each.estimate),
            "true_cost": plain(each.true_cost),
        }
        for each in report.overestimates
    ]
    return {
        "heuristic": report.name,
        **{key: getattr(report, key) for key in keys.split()},
        "overestimates": examples,
    }
