"""Runs searches and writes them out to be watched."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal

from statesearch.algorithms.base import Algorithm
from statesearch.drawing import Board, Drawing, Network, Terrain
from statesearch.engine.slips import warn_once
from statesearch.errors import InputError, unknown
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.hooks import optional_hook
from statesearch.lab.compare.setups import as_list, heuristic_from, setups_for
from statesearch.problem import AnyProblem, initial_state, state_label
from statesearch.result import Event, Kind, Observer, Result, verdict
from statesearch.saving import save
from statesearch.solving.search import solve
from statesearch.spaces.starts import checked_starts
from statesearch.views.page import Shown, as_page
from statesearch.views.scene import Text, drawing_of, record
from statesearch.views.trace import Trace


def show(
    problem: AnyProblem,
    out: str | os.PathLike[str] | None = None,
    algorithms: Iterable[Algorithm | str] = (),
    heuristics: Iterable[HeuristicSpec] = (),
    *,
    view: Literal["search", "solution"] | None = None,
    title: str = "",
    name: str = "",
    **options: Any,
) -> Shown:
    """Write a page (.html), an animation (.gif) or its last frame (.png). Options are those of `solve`.

    The `view` is the solution if the problem draws a `Board`, and otherwise the search.
    What it returns plays in a notebook, where `out` may be left out. Unless it is given, the title is
    the instance's `name` and where the search starts.
    """
    initial_state(problem)
    if out is not None and Path(out).suffix.lower() not in (".html", ".htm", ".gif", ".png"):
        raise InputError(f"{out}: the name must end in .html, .gif or .png")
    if out is not None and not Path(out).parent.is_dir():
        raise InputError(f"{out}: there is no such folder")
    if view not in (None, "search", "solution"):
        raise unknown("view", view, ["search", "solution"])
    if isinstance(options.get("starts"), Iterator):  # it is read for each search
        options["starts"] = list(options["starts"])
    starts = checked_starts(problem, options.get("starts"))
    algorithms, drawing, runs = as_list(algorithms), _drawing_for(problem, view), []
    is_of_solution = view == "solution" or isinstance(drawing, Board)
    for setup in setups_for(problem, algorithms, heuristics):
        heuristic = heuristic_from(setup.heuristic)
        # Where only the solution is shown, the problem's own plan may find it.
        algorithm = None if is_of_solution and not algorithms else setup.algorithm
        result = solve(problem, algorithm, heuristic, **options)
        if view == "solution" and not result:
            warn_once(problem, f"there is no solution to play. {verdict(result, 0)}")
        label = str(setup) if algorithm else f"{result.algorithm} with {result.heuristic}"
        label = label.removesuffix(" with default")
        if algorithm and not algorithms and not options.get("starts"):
            label += _if_solve_differs(problem, heuristic)
        search = partial(solve, problem, algorithm, heuristic, starts=options.get("starts"))
        replay = partial(_again, search, result) if not is_of_solution else lambda observer: None
        runs.append(record(problem, drawing, label, result, replay, starts))
    is_named_enough = name and isinstance(drawing, Board)
    ends = "" if is_named_enough else _ends_in_words(problem, drawing, starts)
    scene = Shown(title or (name or type(problem).__name__) + ends, drawing, runs)
    if out is not None:
        save(out, _as_file(scene, Path(out).suffix.lower()))
    elif "IPython" not in sys.modules and "marimo" not in sys.modules:
        warn_once(problem, 'outside a notebook, show needs a file to write, as in show(problem, "page.html")')
    return scene


def _if_solve_differs(problem: AnyProblem, heuristic: HeuristicSpec) -> str:
    """A search is shown as A*, which is easy to follow. This says so where the problem plans another."""
    plan = optional_hook(problem, "default_plan")
    first = str(next(iter(plan(heuristic))).algorithm) if plan else "astar"
    return "" if first == "astar" else f" (solve tries {first} first)"


def _drawing_for(problem: AnyProblem, view: str | None) -> Drawing | Text | None:
    """None stands for the search tree."""
    drawing = drawing_of(problem)
    if view == "solution":
        return drawing or Text()
    return None if view == "search" and isinstance(drawing, Board) else drawing


def _ends_in_words(problem: AnyProblem, drawing: Drawing | Text | None, starts: Sequence[Any]) -> str:
    """For a title: where the search starts, and on a map where it ends."""

    def named(states: Sequence[Any]) -> str:
        text = state_label(problem, states[0])
        if len(text) > 60 and all(len(word) == 1 for word in text.split()):  # a board of letters
            text = text.replace(" ", "")
        return (text if len(text) <= 60 else f"{text[:59]}\u2026") + (
            " and others" if len(states) > 1 else ""
        )

    goals = drawing.goals if isinstance(drawing, Terrain | Network) else ()
    return f", from {named(starts)}" + (f" to {named(goals)}" if goals else "")


def _as_file(scene: Shown, suffix: str) -> bytes:
    if suffix in (".gif", ".png"):
        from statesearch.views.pictures.frames import as_picture

        return as_picture(scene, animated=suffix == ".gif")
    return as_page(scene).encode("utf-8", "xmlcharrefreplace")


def trace(
    problem: AnyProblem, algorithm: Algorithm | str = "astar", heuristic: HeuristicSpec = None, **options: Any
) -> Trace:
    """The first steps of a search, as a textbook's table. Print it. Options are those of `solve`.

    It has `headings`, `rows` and `result`. IDA*, `iddfs` and `dfs:20` have no open list, so their rows give
    the iteration, its bound, the path, and the successors that were dropped.
    """
    steps = Trace(problem)
    steps.result = solve(problem, algorithm, heuristic, observer=steps, **options)
    return steps


class _CaughtUp(Exception):
    """A search that is run again has come as far as a limit let it the first time."""


def _again(search: Callable[..., object], result: Result, observer: Observer) -> None:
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
        search(observer=watch)
