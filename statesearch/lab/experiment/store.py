"""An experiment's folder. This is users' stored data, in the format of docs/reference/experiments.md."""

import contextlib
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import filelock

from statesearch.errors import InputError
from statesearch.lab.records import Record, as_line
from statesearch.lab.workers.machines import Machine
from statesearch.saving import save

FORMAT = 2
_NOT_IN_FORMAT_1: Record = {"variant": {}, "repeat": 1, "input_names": []}
_NEEDED = {"format", "instance", "status", "cost", "algorithm", "heuristic", "conditions", "heuristic_digest"}


def read_runs(folder: Path) -> tuple[list[Record], int]:
    """The runs, and how many bytes they take. What follows is a last line that a kill has torn."""
    path = folder / "runs.jsonl"
    runs, size = [], 0
    for number, line in enumerate(path.read_bytes().splitlines(keepends=True) if path.exists() else [], 1):
        try:
            run = json.loads(line) if line.strip() else None
        except ValueError:
            if not line.endswith(b"\n"):
                break
            run = {}
        if isinstance(run, dict) and isinstance(run.get("format"), int) and run["format"] > FORMAT:
            raise InputError(
                f"{path}:{number}: this is in format {run['format']}; upgrade statesearch to read it"
            )
        if run is not None and not (isinstance(run, dict) and run.keys() >= _NEEDED):
            raise InputError(
                f"{path}:{number}: this line is damaged; delete it, and that run will be done again"
            )
        if run:
            runs.append(_NOT_IN_FORMAT_1 | run)
        size += len(line)
    return runs, size


class Store:
    """The only writer of a folder, for as long as it is open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runs, self._size = read_runs(folder)
        self._file: Any = None
        self._machines: list[Machine] = []

    @classmethod
    @contextlib.contextmanager
    def opened(cls, folder: Path) -> Iterator["Store"]:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(folder / ".lock", timeout=0), contextlib.closing(cls(folder)) as store:
                yield store
        except filelock.Timeout:
            raise InputError(f"{folder}: another command is running an experiment in this folder") from None

    def begin(self) -> str:
        """Mend a torn end. Returns the time, which names this sitting in each run."""
        self._machines = read_machines(self.folder)
        self._file = file = (self.folder / "runs.jsonl").open("a+b")
        file.truncate(self._size)
        file.seek(max(self._size - 1, 0))
        if file.read(1) not in (b"", b"\n"):
            file.write(b"\n")
        return datetime.now(UTC).isoformat(timespec="milliseconds")

    def note_machine(self, started: str, machine: Machine) -> None:
        entry = {"started": started, "format": FORMAT, **machine}
        if entry not in self._machines:
            self._machines.append(entry)
            save(self.folder / "machines.json", json.dumps(self._machines, indent=1).encode() + b"\n")

    def note_baseline(self, setup: str) -> None:
        save(self.folder / "baseline.txt", f"{setup}\n".encode())

    def add(self, run: Record) -> None:
        self._file.write(as_line({"format": FORMAT, **run}).encode())
        self._file.flush()

    def close(self) -> None:
        if self._file:
            self._file.close()


def read_baseline(folder: Path) -> str | None:
    """The one that the experiment's file chose when it was last run."""
    path = folder / "baseline.txt"
    return path.read_text("utf-8", "replace").strip() if path.exists() else None


def read_machines(folder: Path) -> list[Machine]:
    path = folder / "machines.json"
    try:
        return list(json.loads(path.read_bytes())) if path.exists() else []
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged; move it away, and the runs are still read") from None
