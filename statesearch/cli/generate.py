"""`statesearch generate`."""

import random
from pathlib import Path
from typing import Annotated

import typer

from statesearch.cli.terminal import terminal
from statesearch.lab.workers.file_copies import Source
from statesearch.plugins import find_plugin
from statesearch.saving import save


def command(
    source: Source,
    seed: Annotated[int, typer.Option(help="The same seed gives the same instances.")] = 0,
    out: Annotated[Path | None, typer.Option(help="Write to this file, not to standard output.")] = None,
) -> None:
    """Make solvable instances, in a format that the other commands read."""
    generate = find_plugin(source.puzzle).generate
    assert generate
    with terminal() as screen:
        text = generate(random.Random(seed), **source.arguments)
        if out:
            save(out, text.encode())
        else:
            screen.write(text)
