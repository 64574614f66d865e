"""Finds puzzles: installed plug-ins, and classes in a user's own file."""

import contextlib
import importlib.util
import inspect
import linecache
import os
import re
import sys
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from attrs import frozen

from statesearch.errors import InputError, unknown
from statesearch.problem import AnyProblem, Problem
from statesearch.reading.files import Text, full_path, read_bytes

GROUP = "statesearch.puzzles"


@frozen
class Instance:
    """One problem of a file. `make` raises `InputError` if this one alone is bad."""

    make: Callable[[], AnyProblem]
    name: str = ""
    is_bad: bool = False  # whether that is known already

    @classmethod
    def of(cls, problem: AnyProblem, name: str = "") -> "Instance":
        """For a problem that is already made."""
        return cls(lambda: problem, name)

    @classmethod
    def bad(cls, error: InputError, name: str = "") -> "Instance":
        """It keeps its number among the others."""
        message = str(error)

        def make() -> AnyProblem:
            raise InputError(message)

        return cls(make, name, is_bad=True)

    @classmethod
    def tried(
        cls, make: Callable[[], AnyProblem], text: Text, line: int | None, name: str = ""
    ) -> "Instance":
        """Make it now, from this line of a file."""
        try:
            return cls.of(make(), name)
        except InputError as error:
            return cls.bad(text.error(line, str(error)), name)


@frozen
class Instances:
    """What a loader returns when a list of problems does not say enough.

    Its `notes` say how the input was read. `lacks_goal` is what to tell a user who asks for a solution and
    named no goal.
    """

    items: Sequence[Instance | AnyProblem]
    notes: Sequence[str] = ()
    lacks_goal: str = ""

    def __attrs_post_init__(self) -> None:
        """If all are bad, the file is, and the first says why."""
        if self.items and all(isinstance(item, Instance) and item.is_bad for item in self.items):
            self.problem(1)

    def __len__(self) -> int:
        return len(self.items)

    def sound(
        self, numbers: Sequence[int], tell: Callable[[InputError], object] = lambda error: None
    ) -> Iterator[tuple[int, AnyProblem]]:
        """The number and the problem of each of these that is not bad. If all are, it raises."""
        errors = 0
        for number in numbers:
            try:
                problem = self.problem(number)
            except InputError as error:
                errors += 1
                if errors == len(numbers):
                    raise
                tell(error)
            else:
                yield number, problem

    def problem(self, number: int) -> AnyProblem:
        """The instance with this number, counted from 1."""
        item = self.items[number - 1]
        return item.make() if isinstance(item, Instance) else item

    def name(self, number: int) -> str:
        item = self.items[number - 1]
        return item.name if isinstance(item, Instance) else ""

    def pick(self, ranges: str | None) -> list[int]:
        """The numbers, from 1, that text such as `1-10,15` names."""
        if ranges is None:
            return list(range(1, len(self) + 1))
        numbers: list[int] = []
        for part in ranges.split(","):
            found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", part)
            if not found:
                raise InputError(f"cannot read the pick {ranges!r}; write it like 1-10,15")
            first, last = int(found[1]), int(found[2] or found[1])
            if not 1 <= first <= last <= len(self):
                raise InputError(f"cannot pick {part.strip()}: the instances run from 1 to {len(self)}")
            numbers += range(first, last + 1)
        return list(dict.fromkeys(numbers))


@frozen
class Plugin:
    """What an entry point names; a bare `load` function will do too.

    `load(source, *, options)` returns a problem, several, or `Instances`. Its typed parameters are
    its options in every command, and `Annotated[type, "text"]` gives each its help.
    `generate(rng, *, options)` returns the text of a file that `load` reads.
    """

    load: Callable[..., Any]
    generate: Callable[..., str] | None = None


@cache
def _entry_points() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=GROUP)}


def plugin_names() -> list[str]:
    return sorted(_entry_points())


def is_file_spec(text: str) -> bool:
    return ".py" in text and bool(re.fullmatch(r".+\.py(:[\w.]*(:.*)?)?", text))


def file_of(spec: str) -> str | None:
    """The full path in `file.py:NAME`."""
    return full_path(_split(spec)[0]) if is_file_spec(spec) else None


def _split(spec: str) -> tuple[str, str]:
    stem, _, name = spec.rpartition(".py:") if ".py:" in spec else (spec.removesuffix(".py"), "", "")
    return f"{stem}.py", name


def find_plugin(name: str) -> Plugin:
    if is_file_spec(name):
        return Plugin(partial(_own_instances, name))
    if name not in _entry_points():
        raise InputError(f"{unknown('puzzle', name, plugin_names())}; for your own, write file.py:NAME")
    found = _entry_points()[name].load()
    return found if isinstance(found, Plugin) else Plugin(found)


def _own_instances(spec: str, /, **options: Any) -> Any:
    """Only an experiment gives options, which are the arguments of the class or the function."""
    found = load_object(spec)
    return partial(found, **options) if options else found


def plugin_path(name: str) -> str | None:
    """The folder or the file of a plug-in that was installed apart from this package."""
    point = _entry_points().get(name)
    if point is None or point.dist.name == "statesearch":
        return None
    spec = importlib.util.find_spec(point.module.partition(".")[0])
    if spec and spec.submodule_search_locations:
        return os.path.join(next(iter(spec.submodule_search_locations)), "")
    return spec.origin if spec else None


def as_instances(found: Any, origin: str) -> Instances:
    if isinstance(found, Instances):
        return found
    if callable(found) and not isinstance(found, Problem):
        try:
            inspect.signature(found).bind()
        except TypeError as error:
            raise InputError(
                f"{origin} needs arguments ({error}); name a function that returns an instance"
            ) from None
        return as_instances(found(), origin)
    if isinstance(found, dict):
        found = [Instance.of(problem, str(name)) for name, problem in found.items()]
    items = list(found) if isinstance(found, Iterable) and not isinstance(found, Problem | str) else [found]
    for item in items or [None]:
        if not isinstance(item, Problem | Instance):
            raise InputError(f"{origin} gives {type(item).__name__}, where a Problem is needed")
    return Instances(items)


_modules: dict[tuple[str, bytes], types.ModuleType] = {}


def loaded_files() -> dict[str, types.ModuleType]:
    """The users' files that have been run, by their full paths."""
    return {path: module for (path, _), module in _modules.items()}


def has_run_foreign_code() -> bool:
    """Whether a user's file has been run, or a plug-in that is not one of ours."""
    theirs = (point.module for point in _entry_points().values() if not point.module.startswith("puzzles."))
    return bool(_modules) or any(module in sys.modules for module in theirs)


def _import_plugins_named_in(source: bytes) -> None:
    """Once a file's folder is on the path, a neighbour such as puzzles.py would hide `puzzles.tiles`."""
    for point in _entry_points().values():
        if "." in point.module and re.search(rf"(from|import) {re.escape(point.module)}\b".encode(), source):
            importlib.import_module(point.module)


def load_object(spec: str) -> Any:
    """What `file.py:NAME` names; or, for `file.py:NAME:1.5,size=3`, what it gives for those arguments."""
    path, rest = _split(spec)
    name, _, arguments = rest.partition(":")
    found = _named_in(path, name)
    return _called(found, arguments, f"{path}:{name}") if arguments else found


def _called(function: Any, arguments: str, name: str) -> Any:
    pairs = [each.strip().rpartition("=") for each in arguments.split(",")]
    by_place = [_value_of(text) for key, _, text in pairs if not key]
    by_name = {key.strip(): _value_of(text.strip()) for key, _, text in pairs if key}
    if not (inspect.isroutine(function) or isinstance(function, type | partial)):
        raise InputError(f"{name} takes no arguments, since it is no function or class")
    try:
        inspect.signature(function).bind(*by_place, **by_name)
    except TypeError as error:
        raise InputError(f"{name} cannot take the arguments {arguments} ({error})") from None
    return function(*by_place, **by_name)


def _value_of(text: str) -> Any:
    """A number, True, False or None; or else the text itself."""
    with contextlib.suppress(ValueError):
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def _named_in(path: str, name: str) -> Any:
    """The file runs once, as a module, and may import its neighbours."""
    data, full = read_bytes(path), full_path(path)
    if (full, data) not in _modules:
        _import_plugins_named_in(data)
        stem = os.path.basename(path).removesuffix(".py")
        module = sys.modules.get(stem)
        if getattr(module, "__file__", None) != full or any(file == full for file, _ in _modules):
            taken = stem in sys.modules or stem in sys.stdlib_module_names
            module = types.ModuleType(f"{stem}_{len(_modules)}" if taken else stem)
            module.__file__, sys.modules[module.__name__] = full, module
            code = compile(data, full, "exec", dont_inherit=True)
            # The compiler reads the source from here, even on a machine that lacks the file.
            linecache.cache[full] = (
                len(data),
                None,
                importlib.util.decode_source(data).splitlines(keepends=True),
                full,
            )
            sys.path.insert(0, os.path.dirname(full))
            exec(code, vars(module))
        assert module
        _modules[full, data] = module
    found: Any = _modules[full, data]
    own = [key for key, value in vars(found).items() if getattr(value, "__module__", None) == found.__name__]
    if not name:
        problems = [key for key in own if Problem in getattr(vars(found)[key], "__mro__", ())]
        example = (problems or own or ["NAME"])[0]
        raise InputError(f"say what to use from {path}, as in {path}:{example}")
    for part in name.split("."):
        if not hasattr(found, part):
            raise InputError(f"{path}: {unknown('name', part, own)}")
        found = getattr(found, part)
    return found
