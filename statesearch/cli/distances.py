"""`statesearch distances`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from statesearch.cli import options
from statesearch.cli.terminal import NO_SOLUTION, SOLVED, Terminal, terminal
from statesearch.enumeration.distances import distances
from statesearch.errors import InputError
from statesearch.lab.records import as_line, plain
from statesearch.lab.workers.file_copies import Source
from statesearch.problem import AnyProblem, Cost, action_texts, state_label, state_text
from statesearch.result import number_text
from statesearch.saving import save
from statesearch.views.escaping import printable
from statesearch.views.sheet import Sheet, as_csv, csv_bytes

_MOST_LISTED, _MOST_DRAWN = 200, 20


def command(
    source: Source,
    budget: Annotated[float | None, typer.Option(help="Leave out states that cost more than this.")] = None,
    counts: Annotated[bool, typer.Option("--counts", help="Count the states at each distance.")] = False,
    farthest: Annotated[bool, typer.Option("--farthest", help="Show only the farthest states.")] = False,
    at: Annotated[float | None, typer.Option(help="Show only the states at this distance.")] = None,
    backward: Annotated[
        bool, typer.Option("--backward", help="Give each state's cost to the goals.")
    ] = False,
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
    """List the least cost from the start to every state, or from every state to the goals."""
    if [counts, farthest, at is not None, to is not None].count(True) > 1:
        raise InputError("give only one of --counts, --farthest, --at and --to")
    with terminal() as screen:
        problem = options.load(source, pick, needs_goal=backward).spare_inputs(out).one()
        found = distances(
            problem,
            budget,
            backward=backward,
            engine=engine,
            progress=screen.searching,
            by_name=False,
            **limits,
        )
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
            example = state_label(problem, next(iter(found)))
            screen.say(
                f"{to} is not among the {len(found):,} states reached, as they are listed, such as {example}",
                "for a place that is no state itself, use solve with --goal",
            )
            return NO_SOLUTION
        tally: dict[Any, int] = {}
        for cost, count in found.counts().items():
            # Sums of floats that differ only by rounding are one distance.
            key = float(number_text(cost)) if isinstance(cost, float) else cost
            tally[key] = tally.get(key, 0) + count
        cost = max(tally) if farthest else at
        if cost is not None:
            states = found.farthest() if farthest else found.at(cost)
            if not (csv or out or json):
                return _show(screen, problem, states, cost, len(found))
            cost = found[states[0]] if states else cost
            headings, rows = ["state", "distance"], [(state_label(problem, state), cost) for state in states]
        elif counts or not (csv or out or json or len(found) <= _MOST_LISTED):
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
            hint = "; --csv lists them" if not out and len(found) > _MOST_LISTED else ""
            screen.say(f"{len(found):,} states, the farthest at {number_text(max(tally))}{hint}")
        return SOLVED


def _show(screen: Terminal, problem: AnyProblem, states: list[Any], cost: Cost, total: int) -> int:
    """As the problem draws them."""
    texts = [state_text(problem, state) for state in states[:_MOST_DRAWN]]
    for text in texts:
        screen.say(*text.splitlines())
        if "\n" in text:
            screen.say("")
    hint = "; --csv lists them all" if len(states) > len(texts) else ""
    screen.say(f"{len(states):,} of {total:,} states at distance {number_text(cost)}{hint}")
    return SOLVED if states else NO_SOLUTION


def _squeezed(label: str) -> list[str]:
    return ["0" if word == "." else word for word in label.translate(str.maketrans("(),/", "    ")).split()]
