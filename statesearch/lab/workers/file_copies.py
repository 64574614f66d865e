"""Carries a user's code and data to worker processes, which may share no disk with this one."""

import ast
import importlib.abc
import importlib.util
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from attrs import Factory, define

from statesearch import cache
from statesearch.errors import InputError
from statesearch.plugins import Instances, as_instances, find_plugin, load_object, loaded_files
from statesearch.reading.files import archived, full_path, read_bytes, seal

_INSTALLED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[2]),
)


@define
class FileCopies:
    """Copies of the files that were read, and of the modules that lie beside a user's file."""

    files: dict[str, bytes] = Factory(dict)
    modules: dict[str, tuple[str, bytes]] = Factory(dict)  # the path and source of each, by its name
    spare_modules: dict[str, tuple[str, bytes]] = Factory(dict)  # those that only a function may import
    folder: str = Factory(lambda: full_path(""))  # what the files' names are relative to

    def digest(self) -> str:
        """Of what the files hold, whatever their names."""
        return cache.digest(*sorted({*self.files.values(), *(source for _, source in self.modules.values())}))

    @contextmanager
    def packing(self) -> Iterator[None]:
        with archived(self.files):
            yield
        for path in self.files:
            if path.endswith(".py"):
                self._add_imports(Path(full_path(path)).parent, self.files[path])
                self._add_spares(Path(full_path(path)).parent, self.files[path], set())

    def include(self, other: "FileCopies") -> None:
        self.files |= other.files
        self.modules |= other.modules
        self.spare_modules |= other.spare_modules

    def _add_imports(self, folder: Path, source: bytes) -> None:
        """The modules in this folder that the source has imported, and those that they have."""
        tops = _packages_named_in(source) - {"statesearch", "puzzles"}
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in tops and name not in self.modules:
                stem = folder.joinpath(*name.split("."))
                file = Path(getattr(module, "__file__", None) or stem / "__init__.py")
                if file in (stem.with_suffix(".py"), stem / "__init__.py") and (
                    file.is_file() or stem.is_dir()
                ):
                    self.modules[name] = str(file), file.read_bytes() if file.is_file() else b""
                    self._add_imports(folder, self.modules[name][1])

    def _add_spares(self, folder: Path, source: bytes, visited: set[str]) -> None:
        """The other modules in this folder that the source could come to import."""
        for top in sorted(_packages_named_in(source)):
            if top in visited:
                continue
            visited.add(top)
            for name, file in _modules_under(folder, top).items():
                content = file.read_bytes() if file.is_file() else b""
                if name not in self.modules:
                    self.spare_modules[name] = str(file), content
                self._add_spares(folder, content, visited)

    def unpack(self) -> None:
        """From now on this process, a worker, reads the copies."""
        seal(self.files, self.folder)
        sys.meta_path.insert(0, _Importer(self.spare_modules | self.modules))


def _packages_named_in(source: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # it is an error only if the module is imported
        return set()
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names}


def _modules_under(folder: Path, top: str) -> dict[str, Path]:
    """The file of each module of this package, if `import top` would find it in this folder."""
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return {}
    if spec is None or (folder == Path(__file__).parents[3] and top in ("statesearch", "puzzles")):
        return {}
    if spec.origin == str(folder / f"{top}.py"):
        return {top: folder / f"{top}.py"}
    found = {}
    if str(folder / top) in (spec.submodule_search_locations or ()):
        for file in (folder / top).rglob("*.py"):
            parts = file.relative_to(folder).with_suffix("").parts
            for depth in range(1, len(parts)):
                found[".".join(parts[:depth])] = folder.joinpath(*parts[:depth], "__init__.py")
            if file.stem != "__init__":
                found[".".join(parts)] = file
    return found


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):  # type: ignore[misc]
    def __init__(self, modules: dict[str, tuple[str, bytes]]) -> None:
        self._modules = modules

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if name in self._modules else None

    def get_filename(self, fullname: str) -> str:
        return self._modules[fullname][0]

    def get_data(self, path: str) -> bytes:
        return dict(self._modules.values())[path]


@define
class Source:
    """A puzzle and its loader's arguments, from which any process can load the same instances."""

    puzzle: str
    arguments: dict[str, Any]
    copies: FileCopies = Factory(FileCopies)
    generated: tuple[str, list[str]] | None = (
        None  # the loader's parameter, and files of the copies to give it
    )

    def load(self) -> Instances:
        load = find_plugin(self.puzzle).load
        if self.generated is None:
            return as_instances(load(**self.arguments), self.puzzle)
        parameter, names = self.generated
        parts = [as_instances(load(**self.arguments, **{parameter: name}), self.puzzle) for name in names]
        return Instances([item for part in parts for item in part.items], lacks_goal=parts[0].lacks_goal)


def dumps(value: object) -> bytes:
    """Pickle, naming a user's classes and functions by their file. Inside `packing`, the file goes along."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, thing: Any) -> str | None:
            module = sys.modules.get(thing.__module__) if isinstance(thing, type | FunctionType) else None
            if module is None or not (
                module.__name__ == "__main__" or module in loaded_files().values() or _is_loose(module)
            ):
                return None
            if "<" in thing.__qualname__ or not getattr(module, "__file__", None):
                raise InputError(
                    f"{thing.__qualname__} cannot be sent to other processes; "
                    "define it at the top level of a file"
                )
            read_bytes(str(module.__file__))
            return f"{module.__file__}:{thing.__qualname__}"

    out = io.BytesIO()
    try:
        Pickler(out).dump(value)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"the problem cannot be sent to other processes: {error}") from None
    return out.getvalue()


def _is_loose(module: ModuleType) -> bool:
    """A single file that is not installed."""
    file = getattr(module, "__file__", None)
    return bool(file and not module.__package__ and not file.startswith(_INSTALLED))


def loads(data: bytes) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, spec: str) -> Any:
            file, _, name = spec.rpartition(":")
            found = sys.modules["__main__"]
            if getattr(found, "__file__", None) != file:
                return load_object(spec)
            for part in name.split("."):
                found = getattr(found, part)
            return found

    return Unpickler(io.BytesIO(data)).load()
