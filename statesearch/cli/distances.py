"""`statesearch distances`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from statesearch.algorithms.sweep import distances
from statesearch.cli import options
from statesearch.cli.terminal import NO_SOLUTION, SOLVED, terminal
from statesearch.lab.records import as_line, plain
from statesearch.lab.workers.parcels import Source
from statesearch.problem import action_texts, state_label
from statesearch.saving import save
from statesearch.views.sheet import Sheet, as_csv, csv_bytes, number_text, printable

_MOST_LISTED = 200


def command(
    source: Source,
    budget: Annotated[float | None, typer.Option(help="Leave out states that cost more than this.")] = None,
    counts: Annotated[bool, typer.Option("--counts", help="Count the states at each distance.")] = False,
    to: Annotated[
        str | None, typer.Option(help="Show a cheapest path to this state, written as it is listed.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write CSV to this file.")] = None,
    json: options.Json = False,
    engine: options.Engine = "auto",
    pick: options.Pick = None,
    **limits: Any,
) -> int:
    """List the least cost from the start to every state."""
    with terminal() as screen:
        problem = options.load(source, pick, needs_goal=False).spare_inputs(out).one()
        found = distances(problem, budget, engine=engine, progress=screen.searching, by_name=False, **limits)
        screen.clear()
        if to is not None:
            wanted = _squeezed(to)
            for state in found:
                if _squeezed(state_label(problem, state)) == wanted:
                    path = found.path(state)
                    moves = action_texts(problem, path.states, path.actions)
                    line = as_line({"state": to, "distance": plain(path.cost), "actions": moves})
                    screen.write(line) if json else screen.say(*moves, f"cost {number_text(path.cost)}")
                    return SOLVED
            screen.say(f"{to} is not among the {len(found):,} states reached")
            return NO_SOLUTION
        tally: dict[Any, int] = {}
        for cost, count in found.counts().items():
            # Sums of floats that differ only by rounding are one distance.
            key = float(number_text(cost)) if isinstance(cost, float) else cost
            tally[key] = tally.get(key, 0) + count
        if counts or not (csv or out or json or len(found) <= _MOST_LISTED):
            headings, rows = ["distance", "states"], list(tally.items())
        else:
            ordered = sorted(found.items(), key=lambda pair: pair[1])
            headings, rows = (
                ["state", "distance"],
                [(state_label(problem, state), cost) for state, cost in ordered],
            )
        if out:
            save(out, csv_bytes([headings, *rows]))
        elif csv:
            screen.write(printable(as_csv([headings, *rows])))
        elif json:
            lines = (
                dict(zip(headings, (a if isinstance(a, str) else plain(a), plain(b)), strict=True))
                for a, b in rows
            )
            screen.write("".join(map(as_line, lines)))
        else:
            shown = rows if counts else rows[:_MOST_LISTED]
            screen.say(Sheet(headings, shown).text(), *["..."] * (len(shown) < len(rows)))
        if not (csv or json):
            hint = "; --csv lists them" * (not out and len(found) > _MOST_LISTED)
            screen.say(f"{len(found):,} states, the farthest at {number_text(max(tally))}{hint}")
        return SOLVED


def _squeezed(label: str) -> list[str]:
    return ["0" if word == "." else word for word in label.translate(str.maketrans("(),/", "    ")).split()]
