"""Carries a user's code and data to worker processes, which may share no disk with this one."""

import ast
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
    str(Path(__file__).parents[1]),
)


@define
class Parcel:
    """Copies of the files that were read, and of the modules that lie beside a user's file."""

    files: dict[str, bytes] = Factory(dict)
    modules: dict[str, bytes] = Factory(dict)  # by their paths below the folder that they are imported from
    folder: str = Factory(lambda: full_path(""))  # what the files' names are relative to

    def digest(self) -> str:
        """Of what the files hold, whatever their names."""
        return cache.digest(*sorted({*self.files.values(), *self.modules.values()}))

    @contextmanager
    def packing(self) -> Iterator[None]:
        with archived(self.files):
            yield
        for path in self.files:
            if path.endswith(".py"):
                self._add_imports(Path(full_path(path)).parent, self.files[path])

    def _add_imports(self, folder: Path, source: bytes) -> None:
        """The modules and packages in this folder that the source imports, and those that they import."""
        for node in ast.walk(ast.parse(source)):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            names += (
                [node.module] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
            )
            for top in {name.partition(".")[0] for name in names} - {"statesearch", "puzzles"}:
                for file in [folder / f"{top}.py", *(folder / top).rglob("*.py")]:
                    relative = file.relative_to(folder).as_posix()
                    if relative not in self.modules and file.is_file():
                        self.modules[relative] = file.read_bytes()
                        self._add_imports(folder, self.modules[relative])

    def unpack(self) -> None:
        """From now on this process, a worker, reads the copies."""
        seal(self.files, self.folder)
        if self.modules:
            folder = cache.folder("modules") / cache.digest(self.modules)
            with cache.building("modules", folder.name):
                for relative, content in self.modules.items():
                    path = folder / relative
                    if not path.exists() or path.read_bytes() != content:
                        with suppress(OSError):  # on this machine the originals will do
                            path.parent.mkdir(parents=True, exist_ok=True)
                            path.write_bytes(content)
            sys.path.append(str(folder))


@define
class Source:
    """A puzzle and its loader's arguments, from which any process can load the same instances."""

    puzzle: str
    arguments: dict[str, Any]
    parcel: Parcel = Factory(Parcel)

    def load(self) -> Instances:
        return as_instances(find_plugin(self.puzzle).load(**self.arguments), self.puzzle)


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
