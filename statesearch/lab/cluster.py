"""Runs tasks on a Dask cluster. Each Dask worker supervises a process of its own, as a local run does."""

import contextlib
import queue
import threading
import uuid
from collections.abc import Iterable, Iterator
from typing import Any

from statesearch.errors import InputError, missing_extra
from statesearch.lab.workers import Executor, Failure, Job, LocalExecutor

_AHEAD = 4  # tasks sent for each thread of the cluster


def open_executor(job: Job, jobs: int, scheduler: str | None) -> "contextlib.closing[Executor]":
    return contextlib.closing(LocalExecutor(job, jobs) if scheduler is None else DaskExecutor(job, scheduler))


class DaskExecutor:
    def __init__(self, job: Job, scheduler: str) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("cluster", "--scheduler") from None
        try:
            self._client: Any = distributed.Client(scheduler, timeout=15, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
        self._name = uuid.uuid4().hex
        # A task holds the job, not `scatter`, so that Dask can send it again when a worker is lost.
        self._job = self._client.submit(_identity, job, key=f"job-{self._name}")
        self._lost: Any = distributed.KilledWorker
        self.size = self._threads()

    def _threads(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def run(self, tasks: Iterable[Any]) -> Iterator[tuple[Any, Any] | None]:
        waiting = iter(tasks)
        pending: dict[Any, Any] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            while True:
                while len(pending) < _AHEAD * self.size and (task := next(waiting, self)) is not self:
                    future = self._client.submit(_run, self._name, self._job, _Sealed(task), pure=False)
                    pending[future] = task
                    future.add_done_callback(finished.put)
                if not pending:
                    return
                try:
                    future = finished.get(timeout=0.2)
                except queue.Empty:
                    self.size = self._threads() if self._client.status == "running" else self.size
                    yield None
                    continue
                yield pending.pop(future), self._outcome(future)
        finally:
            with contextlib.suppress(Exception):
                self._client.cancel(list(pending))

    def _outcome(self, future: Any) -> Any:
        try:
            return future.result()
        except self._lost:
            return Failure("several Dask workers died while running this")
        except Exception as error:
            raise InputError(
                f"the cluster failed ({type(error).__name__}: {error}); finished runs are kept"
            ) from None

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.run(_release, self._name, on_error="ignore")
        self._client.close()


class _Sealed:
    """Keeps Dask from looking inside a task for keys and calls of its own."""

    def __init__(self, task: Any) -> None:
        self.task = task


def _identity(job: Job) -> Job:
    return job


_executors: dict[tuple[str, int], LocalExecutor] = {}


def _run(name: str, job: Job, sealed: _Sealed) -> Any:
    key = name, threading.get_ident()
    if key not in _executors:
        for old in [
            each for each in list(_executors) if each[1] == key[1]
        ]:  # left by a client that was killed
            _executors.pop(old).close()
        _executors[key] = LocalExecutor(job, 1)
    return [outcome for outcome in _executors[key].run([sealed.task]) if outcome][0][1]  # noqa: RUF015


def _release(name: str) -> None:
    for key in [each for each in list(_executors) if each[0] == name]:
        _executors.pop(key).close()
