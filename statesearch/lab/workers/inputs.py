"""Notices the files that a run really imports or opens, so that a folder never mixes two versions of one.

A run's inputs map each file's name to a digest of it. The name is relative to the experiment's folder,
or starts with `./` if the file was opened from the current one. The digest is empty for a file that was
looked for and not found, and None for one that the run also wrote, such as a cache of its own. A name
with a star is a pattern that was searched for, and its digest is of the names that match.
"""

import contextlib
import glob
import hashlib
import os
import site
import sys
import sysconfig
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import FrameType
from typing import Any

from attrs import define

from statesearch import cache
from statesearch.engine.limits import setting_up
from statesearch.lab.workers.file_copies import FileCopies

Inputs = dict[str, str | None]
ON_LOADING = "(the files read on loading)"  # notices a file that joins or leaves a folder of instances
EDITED = "edited during the run"
_ROOT = Path(__file__).parents[3]
_WRITING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL


def name_of(path: str, folder: str) -> str:
    if not os.path.isabs(path):
        return f"./{Path(os.path.normpath(path)).as_posix()}"
    whole = Path(os.path.normpath(path))
    return (whole.relative_to(folder) if whole.is_relative_to(folder) else whole).as_posix()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:40]


def digest_on_disk(name: str, folder: str) -> str:
    path = name if name.startswith("./") else os.path.join(folder, name)
    if "*" in name:
        base = "." if name.startswith("./") else folder
        matches = glob.iglob(name, root_dir=base, recursive=True)
        # Folders are left out, as one of them may hold the experiment's own results.
        return cache.digest(sorted(each for each in matches if os.path.isfile(os.path.join(base, each))))
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:40]
    except OSError:
        return ""


class InputVersions:
    """The one version of each input that the runs of a folder have used."""

    def __init__(self, earlier: Iterable[Inputs]) -> None:
        self._digests: Inputs = {}
        for inputs in earlier:
            self.enter(inputs)

    def enter(self, inputs: Inputs) -> list[str]:
        """Take in one run's inputs, and give the names of those that are not as they were."""
        changed = []
        for name, digest in inputs.items():
            known = self._digests.setdefault(name, digest)
            if known is None or digest is None:
                self._digests[name] = None
            elif digest != known or digest == EDITED:
                changed.append(name)
        return changed

    def edited_since(self, folder: str) -> list[str]:
        """A file that is not here may be on a cluster's workers; `enter` hears of it from there."""
        now = {
            name: digest_on_disk(name, folder) for name, digest in self._digests.items() if digest is not None
        }
        return [name for name, digest in now.items() if digest and digest != self._digests[name]]


@define
class _Seen:
    stamp: tuple[int, int] | None  # the size and time of the file when it was first opened
    readers: set[str]  # the files whose code opened it; an empty name for an imported module
    may_write: bool = False  # if so, a change to it is the run's own doing
    digest: str | None = None


class Watcher:
    """Listens, in a worker, to Python's audit events (PEP 578). It stays for the life of the process.

    A file that one run has read may serve later runs from memory, so it counts for those too. Only a
    file that a heuristic opens by itself is kept apart, so that it can change with that heuristic alone.
    """

    def __init__(self, copies: FileCopies, plugin_path: str | None) -> None:
        self._folder, self._plugin_path = copies.folder, plugin_path
        self._sources = dict([*copies.modules.values(), *copies.spare_modules.values()])
        # The experiment has digests of its own for these.
        self._covered = {os.path.abspath(os.path.join(copies.folder, name)) for name in copies.files}
        self._covered |= {path for path, _ in copies.modules.values()}
        self._covered -= {path for path, _ in copies.spare_modules.values()}
        self._foreign = _foreign_folders()
        self._seen: dict[str, _Seen] = {}
        self._written: set[str] = set()
        self._run_files: set[str] = set()
        self._puzzle_files: set[str] = set()
        self._heuristic_files: set[str] = set()
        self._on_loading: list[str] = []
        sys.addaudithook(self._hear)

    def has_loaded(self) -> None:
        """Call this once the instances are loaded, and before any heuristic is."""
        self._on_loading, self._puzzle_files = list(self._seen), set(self._run_files)

    def inputs(self, heuristic_file: str | None) -> Inputs:
        """Those of the run that has just ended."""
        if heuristic_file and heuristic_file not in self._puzzle_files:
            self._heuristic_files.add(heuristic_file)
        other_heuristics = self._heuristic_files - {heuristic_file}
        found = {
            name_of(path, self._folder): self._digest(path, seen)
            for path, seen in list(self._seen.items())
            if not seen.readers <= other_heuristics
        }
        loaded = (self._digest(path, self._seen[path]) for path in self._on_loading)
        return found | {ON_LOADING: None if self._written else cache.digest(*sorted(filter(None, loaded)))}

    def _digest(self, path: str, seen: _Seen) -> str | None:
        if os.path.abspath(path) in self._written:
            return None
        if path in self._sources:
            return digest_of(self._sources[path])
        if seen.digest is None:
            with setting_up("digests"):  # a big file takes a while
                seen.digest = digest_on_disk(name_of(path, self._folder), self._folder)
            if _stamp(path) != seen.stamp:
                seen.digest = None if seen.may_write else EDITED
        return seen.digest

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._opened(arguments[0], arguments[2])
        elif event == "os.rename":
            self._opened(arguments[1], os.O_WRONLY)
        elif event == "sqlite3.connect":
            self._opened(arguments[0], os.O_RDWR)
        elif event == "ctypes.dlopen":
            self._opened(arguments[0], os.O_RDONLY)
        elif event == "exec":
            self._imported(getattr(arguments[0], "co_filename", None))
        elif event == "import" and arguments[1]:  # only an extension module comes with its file
            self._imported(arguments[1])
        elif event == "import" and arguments[0].isidentifier() and (caller := self._caller()):
            # It may not be there yet. If a file of this name joins the caller's, that is what is imported.
            self._note(os.path.join(os.path.dirname(caller), f"{arguments[0]}.py"), "")
        elif event == "glob.glob":
            self._opened(arguments[0], os.O_RDONLY)
        elif event in ("pathlib.Path.glob", "pathlib.Path.rglob"):
            self._opened(arguments[0] / ("**" if "rglob" in event else "") / arguments[1], os.O_RDONLY)

    def _imported(self, path: str | None) -> None:
        if path and self._is_users(path):
            self._run_files.add(path)
            self._note(path, "")

    def _opened(self, file: object, flags: int) -> None:
        if not isinstance(file, str | bytes | os.PathLike):
            return
        path = os.fsdecode(file)
        reader = self._caller() if self._is_users(path) else None
        if reader and flags & _WRITING:
            self._written.add(os.path.abspath(path))
        elif reader:
            self._note(path, reader, may_write=bool(flags & os.O_RDWR))

    def _caller(self) -> str | None:
        """The user's file on whose behalf this code runs. A library being imported acts on its own."""
        frame: FrameType | None = sys._getframe()
        while frame:
            if frame.f_code.co_filename in self._run_files:
                return frame.f_code.co_filename
            if frame.f_code.co_name == "<module>" and frame.f_code.co_filename.startswith(self._foreign):
                break
            frame = frame.f_back
        # Only the user's code starts threads here that open files.
        is_in_thread = frame is None and threading.current_thread() is not threading.main_thread()
        return "a thread" if is_in_thread else None

    def _note(self, path: str, reader: str, may_write: bool = False) -> None:
        if path in self._covered:
            return
        stamp = _stamp(path)
        seen = self._seen.setdefault(path, _Seen(stamp, set()))
        seen.readers.add(reader)
        seen.may_write |= may_write
        if stamp != seen.stamp:
            seen.digest = None  # `_digest` looks again, and finds that it was edited

    def _is_users(self, path: str) -> bool:
        if path.startswith("<") or "__pycache__" in path:
            return False
        whole = os.path.abspath(path)
        is_in_plugin = self._plugin_path is not None and whole.startswith(self._plugin_path)
        return is_in_plugin or not whole.startswith(self._foreign)


def _foreign_folders() -> tuple[str, ...]:
    """Python, what is installed, this package with its puzzles, its cache, and the system's own files."""
    folders = [
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        *(str(_ROOT / name) for name in ("statesearch", "puzzles")),
        *(str(cache.folder(shelf)) for shelf in ("code", "tables")),
        *("/proc", "/sys", "/etc"),
    ]
    return tuple(os.path.abspath(folder) + os.sep for folder in folders)


def _stamp(path: str) -> tuple[int, int] | None:
    with contextlib.suppress(OSError, ValueError):
        if os.path.isfile(path):
            status = os.stat(path)
            return status.st_size, status.st_mtime_ns
    return None


def copied_inputs(files: Mapping[str, bytes], folder: str) -> Inputs:
    """For files that the workers are sent, and so never open."""
    return {name_of(os.path.join(folder, name), folder): digest_of(data) for name, data in files.items()}
