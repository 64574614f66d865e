"""Runs tasks in supervised processes on this machine. They are reused, and no port is opened."""

import contextlib
import math
import os
import pickle
import platform
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Any, Protocol

from attrs import frozen

from statesearch.engine.memory import memory_free
from statesearch.errors import InputError
from statesearch.lab.workers.process import MARK
from statesearch.locking import imported

_LOOK_SECONDS = 0.05
_SECONDS_TO_END = 2.0  # a worker that takes longer is killed
_LEAST_FREE = 200 << 20
_KILLED_FROM_OUTSIDE = (-signal.SIGTERM, -9)  # Windows has no name for SIGKILL
_MOST_KILLS = 5  # a task that is killed so often in a row brings it on itself, as by taking all the memory


@frozen
class Job:
    """`prepare()` is called once in each worker, and returns the function that does a task."""

    prepare: Callable[[], Callable[[Any], Any]]
    patience: float = math.inf  # how long a task may stay silent
    memory: int | None = None


@frozen
class Failure:
    """A task that gave no result. `limit` is "time" or "memory" if the worker had to be stopped."""

    message: str
    limit: str | None = None
    traceback: str = ""


class Executor(Protocol):
    size: int

    def run(self, tasks: Iterable[Any]) -> Iterator[tuple[Any, Any] | None]:
        """Each task with its result or `Failure`, as they finish; and None now and then meanwhile."""

    def close(self) -> None: ...


class _Worker:
    def __init__(self, job: Job, inbox: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        # A fixed hash seed gives sets of strings the same order, and so a run the same counters, everywhere.
        environment = {**os.environ, MARK: "1", "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", "statesearch.lab.workers.process"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._pid = self.process.pid  # in a virtual environment on Windows, that is only a launcher
        self.task: Any = None
        self.kills = 0  # how many workers were killed under this task before
        self.deadline = math.inf
        self._reader = threading.Thread(target=self._read, args=(inbox,), daemon=True)
        self._reader.start()
        self.send(job.prepare)

    def _read(self, inbox: "queue.SimpleQueue[tuple[_Worker, Any]]") -> None:
        assert self.process.stdout
        with self.process.stdout as replies, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            (self._pid,) = pickle.load(replies)
            while True:
                inbox.put((self, pickle.load(replies)))
        inbox.put((self, ("gone",)))

    def send(self, value: object) -> None:
        self._write(pickle.dumps(value))

    def _write(self, message: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # if it has died, the reader says so
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def _processes(self) -> list[Any]:
        """With any that it has started."""
        psutil = imported("psutil")
        try:
            process = psutil.Process(self.process.pid)
            return [process, *process.children(recursive=True)]
        except psutil.Error:
            return []

    def memory(self) -> int:
        """The most that any one of its processes has."""
        return max((_memory_of(process.pid) for process in self._processes()), default=0)

    def own_memory(self) -> int:
        """This is far quicker, since finding its children means listing all the machine's processes."""
        return _memory_of(self._pid)

    def exit_status(self) -> int | None:
        """Its pipe closes a moment before it ends."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        return self.process.returncode

    def tell_to_end(self) -> None:
        """One that is idle then ends as any program does, so that the user's files are closed."""
        self._write(b"")

    def stop(self, patience: float = 0) -> None:
        assert self.process.stdin
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        for process in self._processes() if self.process.poll() is None else ():
            with contextlib.suppress(imported("psutil").Error):
                process.kill()
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.process.wait()


def _memory_of(pid: int) -> int:
    psutil = imported("psutil")
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0


class LocalExecutor:
    def __init__(self, job: Job, size: int) -> None:
        if os.environ.get(MARK):
            raise InputError(
                'a worker has run your script again; start jobs under `if __name__ == "__main__":`'
            )
        if size < 1:
            raise InputError(f"the number of jobs must be 1 or more, not {size}")
        self.job, self.size = job, size
        self._inbox: queue.SimpleQueue[tuple[_Worker, Any]] = queue.SimpleQueue()
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []

    def run(self, tasks: Iterable[Any]) -> Iterator[tuple[Any, Any] | None]:
        waiting, looked = iter(tasks), perf_counter()
        finished: list[tuple[Any, Any]] = []
        while True:
            # A worker gets its next task first, so that it need not wait while its last is dealt with.
            while len(self._busy) < self.size and (task := next(waiting, self)) is not self:
                self._start(task, kills=0)
            yield from finished
            if not self._busy:
                return
            finished = []
            with contextlib.suppress(queue.Empty):
                finished = list(self._receive(*self._inbox.get(timeout=_LOOK_SECONDS)))
            if perf_counter() - looked >= _LOOK_SECONDS and self._inbox.empty():
                looked = perf_counter()
                yield from self._supervise()
                yield None

    def _start(self, task: Any, kills: int) -> None:
        if self._idle:
            worker = self._idle.pop()
            worker.deadline = perf_counter() + self.job.patience
        else:
            worker = _Worker(self.job, self._inbox)  # it has no deadline until it says that it is alive
        self._busy.append(worker)
        worker.task, worker.kills = task, kills
        worker.send(task)

    def _receive(self, worker: _Worker, message: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
        if worker not in self._busy:
            self._idle = [each for each in self._idle if each is not worker]
        elif message[0] == "alive":
            worker.deadline = perf_counter() + self.job.patience + message[1]
        elif message[0] == "unfit":
            raise InputError(f"a worker on {platform.node()} could not load the puzzle: {message[1]}")
        elif message[0] == "gone":
            status = worker.exit_status()
            crash = self._end(worker, f"the worker process crashed (exit status {status})", None)
            if status in _KILLED_FROM_OUTSIDE and worker.kills + 1 < _MOST_KILLS:
                self._start(worker.task, worker.kills + 1)
            else:
                yield crash
        else:
            self._busy.remove(worker)
            # What one run leaves behind must not count against the next one's limit.
            if self.job.memory is not None and worker.own_memory() > max(self.job.memory / 2, 120 << 20):
                worker.tell_to_end()
                worker.stop(_SECONDS_TO_END)
            else:
                self._idle.append(worker)
            yield worker.task, message[1] if message[0] == "done" else Failure(message[1], None, message[2])

    def _supervise(self) -> Iterator[tuple[Any, Any]]:
        used = {worker: worker.memory() for worker in self._busy}
        for worker, size in used.items():
            starving = size == max(used.values()) and size > _LEAST_FREE > memory_free()
            setting_up = worker.deadline == math.inf and self.job.patience != math.inf
            if starving or (self.job.memory is not None and size > 1.2 * self.job.memory and not setting_up):
                yield self._end(worker, "a hook took too much memory, so its worker was stopped", "memory")
            elif perf_counter() > worker.deadline:
                yield self._end(worker, "a hook did not return, so its worker was stopped", "time")

    def _end(self, worker: _Worker, message: str, limit: str | None) -> tuple[Any, Failure]:
        self._busy.remove(worker)
        worker.stop()
        return worker.task, Failure(message, limit)

    def close(self) -> None:
        idle, busy, self._idle, self._busy = self._idle, self._busy, [], []
        for worker in busy:
            worker.stop()
        for worker in idle:  # all are told first, so that they end side by side
            worker.tell_to_end()
        deadline = perf_counter() + _SECONDS_TO_END
        for worker in idle:
            worker.stop(deadline - perf_counter())
