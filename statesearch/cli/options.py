"""The options that commands share, and those that they derive from a plug-in's loader."""

import inspect
import os
import typing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Literal

import typer
from attrs import frozen

from statesearch.cli.terminal import complain
from statesearch.errors import InputError
from statesearch.lab.workers.file_copies import Source
from statesearch.plugins import Instances, find_plugin, is_file_spec, plugin_names
from statesearch.problem import AnyProblem

_ALGORITHMS = (
    "astar, ida, dijkstra, greedy, weighted:2, best-first:1,10, bfs, "
    "dfs, dfs:20, iddfs, bidirectional, anytime, beam:100; jps or any-angle on a grid; hierarchy on a graph"
)
_HEURISTICS = "A name that the puzzle offers, zero, perimeter, differential:10, max:A,B, or file.py:NAME"
Algorithm = Annotated[
    str | None, typer.Option(help=f"{_ALGORITHMS}. By default the puzzle picks an optimal one.")
]
Algorithms = Annotated[
    list[str] | None, typer.Option(help=f"Repeat it. {_ALGORITHMS}; A@H gives one its own heuristic.")
]
Heuristic = Annotated[str | None, typer.Option(help=f"{_HEURISTICS}.")]
Heuristics = Annotated[list[str] | None, typer.Option(help=f"Repeat it. {_HEURISTICS}.")]
Engine = Annotated[Literal["auto", "python", "compiled"], typer.Option(help="auto compiles once that pays.")]
Pick = Annotated[str | None, typer.Option(help="Which instances of the file, from 1: such as 1-10,15.")]
Json = Annotated[bool, typer.Option("--json", help="Print lines of JSON, and nothing else.")]
Jobs = Annotated[int, typer.Option(min=1, max=1024, help="How many processes to use.")]
Scheduler = Annotated[str | None, typer.Option(help="The address of a Dask scheduler to use instead.")]


def _limits(
    time_limit: Annotated[float | None, typer.Option(help="Seconds, for each search.")] = None,
    expansion_limit: Annotated[int | None, typer.Option(help="Expansions, for each search.")] = None,
    memory_limit: Annotated[str | None, typer.Option(help="For the whole process, such as 2GB.")] = None,
) -> None:
    """The options that a command gets by taking `**limits`."""


# The command to run once the arguments are parsed. Typer would hide Ctrl-C and a closed pipe from `main`.
_MOST_NOTES = 10
chosen: list[Callable[[], int | None]] = []


@frozen
class Loaded:
    source: Source
    instances: Instances
    numbers: list[int]
    seconds: float

    def spare_inputs(self, out: Path | None) -> "Loaded":
        if (
            out
            and out.exists()
            and any(os.path.exists(name) and out.samefile(name) for name in self.source.copies.files)
        ):
            raise InputError(f"{out} is an input; give --out another name")
        return self

    def sound(self) -> dict[int, AnyProblem]:
        """By their numbers. A bad instance is reported, and left out."""
        return dict(self.instances.sound(self.numbers, lambda error: complain(f"error: {error}")))

    def one(self) -> AnyProblem:
        if len(self.numbers) > 1:
            complain(
                f"note: using instance {self.numbers[0]} of {len(self.instances):,}; --pick chooses another"
            )
        return self.instances.problem(self.numbers[0])


def load(source: Source, pick: str | None, needs_goal: bool = True) -> Loaded:
    began = perf_counter()
    with source.copies.packing():
        instances = source.load()
    for note in instances.notes[:_MOST_NOTES]:
        complain(f"note: {note}")
    if len(instances.notes) > _MOST_NOTES:
        complain(f"note: and {len(instances.notes) - _MOST_NOTES:,} more notes")
    if needs_goal and instances.lacks_goal:
        raise InputError(instances.lacks_goal)
    return Loaded(source, instances, instances.pick(pick), round(perf_counter() - began, 7))


def puzzle_command(
    command: Callable[..., int | None], arguments: list[str], generating: bool
) -> Callable[..., None]:
    """A command for typer that takes the puzzle, its loader's parameters, and then the command's own."""
    own = _parameters(command)[1:]
    if own[-1].kind is inspect.Parameter.VAR_KEYWORD:
        own[-1:] = _parameters(_limits)
    takes_value = {"--" + each.name.replace("_", "-") for each in own if not isinstance(each.default, bool)}
    words = [
        word for before, word in zip(["", *arguments], arguments, strict=False) if before not in takes_value
    ]
    words = [word for word in words if not word.startswith("-")]
    name = next(
        (word for word in words if word in plugin_names() or is_file_spec(word)), words[0] if words else None
    )
    theirs: list[inspect.Parameter] = []
    summary = ""
    if name is not None:
        function = find_plugin(name).generate if generating else find_plugin(name).load
        if function is None:
            raise InputError(f"{name} cannot generate instances")
        if not is_file_spec(name):
            theirs, summary = _parameters(function)[generating:], inspect.getdoc(function) or ""
    if clashes := {each.name for each in theirs} & {"puzzle", *(each.name for each in own)}:
        raise InputError(f"the plug-in {name} has an option {min(clashes)}, and so has this command")

    def run(puzzle: str, **values: Any) -> None:
        source = Source(puzzle, {each.name: values.pop(each.name) for each in theirs})
        chosen.append(partial(command, source, **values))

    puzzle = Annotated[
        str,
        typer.Argument(help=f"{', '.join(plugin_names())}, or file.py:NAME. Name one to see its options."),
    ]
    parameters = [
        inspect.Parameter("puzzle", inspect.Parameter.KEYWORD_ONLY, annotation=puzzle),
        *map(_for_typer, theirs),
        *own,
    ]
    run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    run.__doc__ = f"{inspect.getdoc(command)}\n\n{summary}"
    return run


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    kind, text = parameter.annotation, None
    if typing.get_origin(kind) is Annotated:
        kind, text = typing.get_args(kind)[:2]
    if kind is parameter.empty:
        kind = str if parameter.default in (None, parameter.empty) else type(parameter.default)
    flag = "--" + parameter.name.replace("_", "-")
    if parameter.kind is not parameter.KEYWORD_ONLY and parameter.default is parameter.empty:
        return parameter.replace(annotation=Annotated[kind, typer.Argument(help=text)])
    return parameter.replace(
        annotation=Annotated[kind, typer.Option(*[flag] * (parameter.default is not True), help=text)]
    )
