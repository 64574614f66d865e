"""Reads an experiment's TOML file, and checks all of it before anything runs."""

import enum
import inspect
import os
import tomllib
import types
import typing
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from statesearch import cache
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.engine.choice import ENGINES
from statesearch.engine.limits import Limits
from statesearch.errors import InputError, unknown
from statesearch.heuristics.recipes import Recipe
from statesearch.heuristics.spelling import find_heuristic
from statesearch.lab.compare.setups import heuristic_from
from statesearch.lab.workers.batch import Batch, Task
from statesearch.lab.workers.inputs import Inputs, copied_inputs
from statesearch.lab.workers.parcels import Parcel, Source
from statesearch.plugins import find_plugin, is_file_spec, load_object
from statesearch.reading import read_text
from statesearch.reading.files import archived, relative_to

_KEYS: dict[str, tuple[type, ...]] = {
    "puzzle": (str,),
    "instances": (str,),
    "pick": (str, int),
    "options": (dict,),
    "algorithms": (list,),
    "heuristics": (list,),
    "engine": (str,),
    "time_limit": (int, float),
    "expansion_limit": (int,),
    "memory_limit": (int, str),
}


@frozen
class Experiment:
    batch: Batch
    tasks: list[Task]
    conditions: dict[str, Any]  # what every run in one folder must have in common
    heuristic_digests: dict[str, str]  # of the source of each heuristic that comes from a file
    inputs: dict[str, Inputs]  # for each algorithm: its own files, and any read in making a picked instance
    notes: Sequence[str]  # how the instances were read


def read_experiment(path: str | os.PathLike[str]) -> Experiment:
    text = read_text(path)
    try:
        settings = tomllib.loads(text.content)
    except tomllib.TOMLDecodeError as error:
        raise text.error(None, str(error)) from None
    with text.at(None), relative_to(os.path.dirname(path)):
        return _checked(settings)


def _checked(settings: dict[str, Any]) -> Experiment:
    for key, value in settings.items():
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
        if type(value) not in _KEYS[key] or (isinstance(value, list) and set(map(type, value)) != {str}):
            wanted = (
                "a list of names" if list in _KEYS[key] else " or ".join(kind.__name__ for kind in _KEYS[key])
            )
            raise InputError(f"{key} should be {wanted}, not {value!r}")
    if "puzzle" not in settings:
        raise InputError('say which puzzle, as in puzzle = "tiles" or puzzle = "mine.py:instances"')
    engine = settings.get("engine", "auto")
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    limits = Limits.named(**{key: value for key, value in settings.items() if key.endswith("_limit")})
    source = Source(settings["puzzle"], _arguments(settings))
    with source.parcel.packing():
        instances = source.load()
    if instances.lacks_goal:
        raise InputError(instances.lacks_goal)
    conditions = {
        "puzzle": settings["puzzle"],
        "options": settings.get("options", {}),
        "instances": cache.digest(
            settings.get("instances") if not source.parcel.files else "", source.parcel.digest()
        ),
        "engine": engine,
        "time_limit": limits.time,
        "expansion_limit": limits.expansions,
        "memory_limit": limits.memory,
    }
    numbers = instances.pick(str(settings["pick"]) if "pick" in settings else None)
    algorithms = list(dict.fromkeys(settings.get("algorithms", ["astar"])))
    heuristics, digests = {}, {}
    for name in settings.get("heuristics", ["default"]):
        parcel = Parcel()
        with parcel.packing():
            heuristics[name] = heuristic_from(name)
        digests[name] = parcel.digest() if is_file_spec(name) else ""
        source.parcel.include(parcel)
    inputs = {}
    for name in algorithms:
        parcel = Parcel()
        with parcel.packing():
            if is_file_spec(name):
                load_object(name)
        inputs[name] = copied_inputs(parcel.files | dict(parcel.modules.values()), parcel.folder)
        source.parcel.include(parcel)
    early = set(source.parcel.files)
    with archived(source.parcel.files):
        for _, problem in instances.sound(numbers):
            for algorithm in algorithms:
                resolve_algorithm(problem, algorithm)
            for heuristic in heuristics.values():
                if isinstance(found := find_heuristic(problem, heuristic), Recipe):
                    found.check(problem)
    tasks = [
        Task(number, algorithm, name) for number in numbers for algorithm in algorithms for name in heuristics
    ]
    late = {name: data for name, data in source.parcel.files.items() if name not in early}
    inputs = {name: own | copied_inputs(late, source.parcel.folder) for name, own in inputs.items()}
    batch = Batch(source, limits, engine, is_experiment=True)
    return Experiment(batch, tasks, conditions, digests, inputs, instances.notes)


def _arguments(settings: dict[str, Any]) -> dict[str, Any]:
    """The loader's arguments, checked against its typed parameters."""
    load = find_plugin(settings["puzzle"]).load
    parameters, hints = inspect.signature(load).parameters, typing.get_type_hints(load)
    positional = [name for name, each in parameters.items() if each.kind is not each.KEYWORD_ONLY][:1]
    if bool(positional) != ("instances" in settings):
        raise InputError(
            'name the file of instances, as in instances = "boards.txt"'
            if positional
            else "this puzzle takes no instances"
        )
    arguments = dict.fromkeys(positional, settings.get("instances"))
    for key, value in settings.get("options", {}).items():
        name = key.replace("-", "_")
        if name not in parameters or name in positional:
            raise unknown("option", key, [each for each in parameters if each not in positional])
        try:
            arguments[name] = _converted(value, hints.get(name, type(value)))
        except ValueError:
            raise InputError(
                f"the option {key} cannot be {value!r}; see statesearch solve {settings['puzzle']} --help"
            ) from None
    return arguments


def _converted(value: Any, hint: Any) -> Any:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return _converted(value, parts[0])
    if origin is list:
        return [_converted(each, parts[0]) for each in (value if isinstance(value, list) else [value])]
    if origin is typing.Literal:
        return parts[list(map(str, parts)).index(str(value))]
    if type(value) is hint or issubclass(hint, enum.Enum) or (type(value) is int and hint in (str, float)):
        return hint(value)
    raise ValueError
