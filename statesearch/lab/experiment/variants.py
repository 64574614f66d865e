"""Turns an experiment's options, generator and sweep into its variants: one set of instances for each."""

import enum
import inspect
import itertools
import random
import re
import types
import typing
from collections.abc import Callable
from typing import Any

from attrs import frozen

from statesearch.errors import InputError, unknown
from statesearch.lab.workers.file_copies import FileCopies, Source
from statesearch.plugins import find_plugin, is_file_spec, load_object

_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")
_MOST_COMBINATIONS = 10_000
_MOST_GENERATED = 1_000_000
Sweep = dict[str, list[Any]]


@frozen
class Variant:
    values: dict[str, Any]  # of the options that are swept
    source: Source
    origin: str  # where its instances come from, in words; empty for a file or a function


def checked_sweep(sweep: dict[str, Any]) -> Sweep:
    combinations = 1
    for name, values in sweep.items():
        if not (
            isinstance(values, list)
            and values
            and all(isinstance(each, str | int | float) for each in values)
        ):
            raise InputError(f"in [sweep], {name} should be a list of numbers or words, not {values!r}")
        combinations *= len(values)
    if combinations > _MOST_COMBINATIONS:
        raise InputError(f"[sweep] has {combinations:,} combinations; the limit is {_MOST_COMBINATIONS:,}")
    return {name: list(dict.fromkeys(values)) for name, values in sweep.items()}


def placeholders(*spellings: str) -> list[str]:
    return list(dict.fromkeys(name for spelling in spellings for name in _PLACEHOLDER.findall(spelling)))


def combinations_of(sweep: Sweep, names: list[str]) -> list[dict[str, Any]]:
    for name in names:
        if name not in sweep:
            raise InputError(f"{{{name}}} has no values; give them under [sweep], as in {name} = [1, 2]")
    return [
        dict(zip(names, values, strict=True)) for values in itertools.product(*map(sweep.__getitem__, names))
    ]


def filled(spelling: str, values: dict[str, Any]) -> str:
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), spelling)


def variants_of(settings: dict[str, Any], sweep: Sweep, swept: list[str]) -> list[Variant]:
    """A swept name is an option of the puzzle, of its generator, or of both."""
    puzzle, options, generating = settings["puzzle"], settings.get("options", {}), settings.get("generate")
    copies = FileCopies()
    with copies.packing():
        load, source_name = _loader(puzzle)
    generate = None if generating is None else find_plugin(puzzle).generate
    if generating is not None and (generate is None or "instances" in settings):
        raise InputError(
            "give instances or [generate], not both" if generate else f"{puzzle} cannot generate instances"
        )
    if generating is None and bool(source_name) != ("instances" in settings):
        wanted = 'name the file of instances, as in instances = "boards.txt"'
        raise InputError(wanted if source_name else "this puzzle takes no instances")
    loading = [name for name in inspect.signature(load).parameters if name != source_name]
    making = [*list(inspect.signature(generate).parameters)[1:], "seed", "count"] if generate else []
    for name in swept:
        if name.replace("-", "_") not in loading + making:
            error = unknown("option", name, dict.fromkeys(loading + making))
            raise InputError(
                f"in [sweep], {error}; for an algorithm or a heuristic, write {{{name}}} in its name"
            )
        if name in options or name in (generating or {}):
            raise InputError(f"{name} is both swept and fixed; give it in one place")
    variants = []
    for values in combinations_of(sweep, swept):
        own = options | {name: value for name, value in values.items() if name.replace("-", "_") in loading}
        source = Source(puzzle, _arguments(load, own, loading, f"solve {puzzle}"))
        source.copies.include(copies)
        origin = ""
        if generate:
            # A board is generated for the goal that it is solved for.
            asked = {
                name: value for name, value in (options | values).items() if name.replace("-", "_") in making
            }
            origin = _generate(source, source_name, generate, asked | (generating or {}), making)
            for name in (generating or {}).keys() & set(loading) - source.arguments.keys():
                source.arguments |= _arguments(
                    load, {name: settings["generate"][name]}, loading, f"solve {puzzle}"
                )
        elif source_name:
            source.arguments[source_name] = settings["instances"]
        variants.append(Variant(values, source, origin))
    return variants


def _loader(puzzle: str) -> tuple[Callable[..., Any], str]:
    """What takes the options, and the name of its parameter for the file of instances, if it has one."""
    if is_file_spec(puzzle):
        found = load_object(puzzle)
        return found if callable(found) else lambda: found, ""
    load = find_plugin(puzzle).load
    parameters = inspect.signature(load).parameters
    return load, next((name for name, each in parameters.items() if each.kind is not each.KEYWORD_ONLY), "")


def _generate(
    source: Source, source_name: str, generate: Callable[..., str], options: dict[str, Any], known: list[str]
) -> str:
    """Put the texts among the source's files. A generator with no `count` makes one for each seed."""
    options = dict(options)
    seed, count = options.pop("seed", 0), options.pop("count", 1)
    if type(seed) is not int or type(count) is not int or not 1 <= count <= _MOST_GENERATED:
        raise InputError(
            f"in [generate], seed and count are whole numbers, and count is 1 to {_MOST_GENERATED:,}"
        )
    arguments = _arguments(generate, options, known, f"generate {source.puzzle}")
    if "count" in inspect.signature(generate).parameters:
        texts = [generate(random.Random(seed), count=count, **arguments)]
    else:
        texts = [generate(random.Random(seed + k), **arguments) for k in range(count)]
    source.generated = source_name, [f"generated-{seed + k}.txt" for k in range(len(texts))]
    source.copies.files |= {
        name: text.encode() for name, text in zip(source.generated[1], texts, strict=True)
    }
    return "generated with " + ", ".join(
        f"{key} {value}" for key, value in (options | {"count": count, "seed": seed}).items()
    )


def _arguments(
    function: Callable[..., Any], options: dict[str, Any], known: list[str], command: str
) -> dict[str, Any]:
    """The options, checked against a plug-in's typed parameters. A user's class takes them as they are."""
    hints = {} if is_file_spec(command) else typing.get_type_hints(function)
    arguments = {}
    for key, value in options.items():
        name = key.replace("-", "_")
        if name not in known:
            raise unknown("option", key, known)
        try:
            arguments[name] = _converted(value, hints[name]) if name in hints else value
        except ValueError:
            raise InputError(
                f"the option {key} cannot be {value!r}; see statesearch {command} --help"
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
