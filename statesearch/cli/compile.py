"""`statesearch compile`."""

from typing import Annotated

import typer

from statesearch.cli import options
from statesearch.cli.terminal import terminal
from statesearch.errors import CannotCompile
from statesearch.lab.compare.setups import heuristic_from
from statesearch.lab.records import as_line
from statesearch.lab.workers.file_copies import Source
from statesearch.problem import initial_state
from statesearch.solving.search import solve

_TRIAL_EXPANSIONS = 100  # enough to show a fault that every search would meet


def command(
    source: Source,
    algorithm: Annotated[str, typer.Option(help="The one whose hooks to compile.")] = "astar",
    heuristic: options.Heuristic = None,
    pick: options.Pick = None,
    json: options.Json = False,
) -> int:
    """Show whether a problem compiles, or else every line that keeps it in Python. Exits with 1 if not."""
    with terminal() as screen:
        problem, blockers = options.load(source, pick).one(), []
        setup = algorithm, heuristic_from(heuristic)
        try:
            starts = [
                initial_state(problem)
            ]  # so that a problem that is known to be unsolvable is compiled too
            result = solve(
                problem, *setup, starts=starts, engine="compiled", expansion_limit=_TRIAL_EXPANSIONS
            )
            if result.engine != "compiled":
                blockers = [result.why_python]
        except CannotCompile as error:
            blockers = str(error).splitlines()
        if json:
            screen.write(as_line({"compiles": not blockers, "blockers": blockers}))
        else:
            screen.say(*blockers, "It stays in Python." if blockers else f"It compiles for {algorithm}.")
        return 1 if blockers else 0
