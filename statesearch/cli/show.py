"""`statesearch show`."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from statesearch.cli import options
from statesearch.cli.terminal import SOLVED, terminal
from statesearch.lab.show import show
from statesearch.lab.workers.file_copies import Source
from statesearch.views.scene import outcome_text


def command(
    source: Source,
    out: Annotated[
        Path, typer.Option(help="A page (.html), an animation (.gif) or the last frame (.png).")
    ] = Path("search.html"),
    view: Annotated[
        Literal["search", "solution"] | None,
        typer.Option(help="What to play. By default it is the search; on a board, the solution."),
    ] = None,
    algorithm: options.Algorithms = None,
    heuristic: options.Heuristics = None,
    engine: options.Engine = "auto",
    pick: options.Pick = None,
    **limits: Any,
) -> int:
    """Write a page or a picture that plays the search. Several searches run side by side."""
    with terminal() as screen:
        loaded = options.load(source, pick).spare_inputs(out)
        problem, number = loaded.one(), loaded.numbers[0]
        files = [os.path.basename(name) for name in source.copies.files if not name.endswith(".py")]
        typed = [str(value)[:80] for value in list(source.arguments.values())[:1]]
        name = ": ".join([os.path.basename(source.puzzle), *(files[:1] or typed)])
        if len(loaded.instances) > 1:
            name += f", instance {number}"
        if loaded.instances.name(number) not in ("", str(number)):
            name += f" ({loaded.instances.name(number)})"
        scene = show(
            problem,
            out,
            algorithm or (),
            heuristic or (),
            view=view,
            name=name,
            engine=engine,
            progress=screen.searching,
            **limits,
        )
        screen.clear()
        for run in scene.runs:
            screen.say(
                f"{run.title}: {outcome_text(run.result)}, {run.result.stats.expanded:,} expanded"
                + " (too long to show whole, so only its beginning is shown)" * run.cut
            )
        screen.say(f"Wrote {out}")
        return SOLVED
