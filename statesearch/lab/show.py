"""Runs searches and writes them out to be watched."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from statesearch.algorithms.base import Algorithm
from statesearch.drawing import Board
from statesearch.errors import InputError
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.lab.compare.setups import heuristic_from, setups_for
from statesearch.problem import AnyProblem, initial_state
from statesearch.result import Event, Kind, Observer, Result
from statesearch.saving import save
from statesearch.solving.search import solve
from statesearch.views.scene import Scene, drawing_of, record


def show(
    problem: AnyProblem,
    out: str | os.PathLike[str],
    algorithms: Iterable[Algorithm | str] = (),
    heuristics: Iterable[HeuristicSpec] = (),
    *,
    title: str = "",
    **options: Any,
) -> Scene:
    """Write a page (.html), an animation (.gif) or its last frame (.png). Options are those of `solve`."""
    suffix = Path(out).suffix.lower()
    if suffix not in (".html", ".htm", ".gif", ".png"):
        raise InputError(f"{out}: the name must end in .html, .gif or .png")
    if not Path(out).parent.is_dir():
        raise InputError(f"{out}: there is no such folder")
    initial_state(problem)
    drawing, algorithms, runs = drawing_of(problem), list(algorithms), []
    for setup in setups_for(problem, algorithms, heuristics):
        heuristic = heuristic_from(setup.heuristic)
        # A board shows only the solution, so the problem's own plan may find it.
        algorithm = None if isinstance(drawing, Board) and not algorithms else setup.algorithm
        result = solve(problem, algorithm, heuristic, **options)
        name = (
            str(setup)
            if algorithm
            else f"{result.algorithm} with {result.heuristic}".removesuffix(" with default")
        )
        runs.append(
            record(problem, drawing, name, result, partial(_again, problem, algorithm, heuristic, result))
        )
    scene = Scene(title or type(problem).__name__, drawing, runs)
    if suffix in (".gif", ".png"):
        from statesearch.views.pictures import as_picture

        save(out, as_picture(scene, animated=suffix == ".gif"))
    else:
        from statesearch.views.page import as_page

        save(out, as_page(scene).encode("utf-8", "xmlcharrefreplace"))
    return scene


class _CaughtUp(Exception):
    """A search that is run again has come as far as a limit let it the first time."""


def _again(
    problem: AnyProblem, algorithm: Any, heuristic: HeuristicSpec, result: Result, observer: Observer
) -> None:
    """Both engines take the same steps, so this watches the very search that gave the result."""
    if result.limit and not result.stats.expanded:  # the limit may have stopped a table that has no end
        return
    expanded = 0

    def watch(event: Event) -> None:
        nonlocal expanded
        expanded += event.kind is Kind.EXPAND
        if expanded > result.stats.expanded:
            raise _CaughtUp
        observer(event)

    with suppress(_CaughtUp):
        solve(problem, algorithm, heuristic, observer=watch)
