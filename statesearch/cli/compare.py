"""`statesearch compare`."""

from typing import Any

from statesearch.cli import options
from statesearch.cli.terminal import BAD_INPUT, LIMIT, NO_SOLUTION, SOLVED, complain, terminal
from statesearch.lab.compare.comparison import compare
from statesearch.lab.records import as_line, as_record
from statesearch.lab.workers.file_copies import Source
from statesearch.result import Status


def command(
    source: Source,
    algorithm: options.Algorithms = None,
    heuristic: options.Heuristics = None,
    engine: options.Engine = "auto",
    pick: options.Pick = None,
    json: options.Json = False,
    **limits: Any,
) -> int:
    """Run each algorithm with each heuristic, and print one table."""
    with terminal() as screen:
        loaded = options.load(source, pick)
        problems = loaded.sound()
        comparison = compare(
            list(problems.values()),
            algorithm or (),
            heuristic or (),
            engine=engine,
            progress=screen.searching,
            **limits,
        )
        screen.clear()
        if json:
            for results in comparison.results:
                for (number, problem), result in zip(problems.items(), results, strict=True):
                    screen.write(as_line(as_record(number, loaded.instances.name(number), problem, result)))
        else:
            screen.say(comparison.sheet().text(), *comparison.assumptions)
        for warning in comparison.warnings:
            complain(f"warning: {warning}")
        if len(problems) < len(loaded.numbers):
            return BAD_INPUT
        statuses = {result.status for results in comparison.results for result in results}
        return LIMIT if Status.LIMIT in statuses else NO_SOLUTION if Status.UNSOLVABLE in statuses else SOLVED
