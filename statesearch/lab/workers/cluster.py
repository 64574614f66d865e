"""Runs tasks on a Dask cluster. Each Dask worker supervises a process of its own, as a local run does."""

import contextlib
import logging
import math
import queue
import threading
import uuid
import weakref
from collections.abc import Iterable, Iterator
from time import perf_counter, sleep
from typing import Any

from attrs import define

from statesearch.errors import InputError, missing_extra
from statesearch.lab.workers.local import Executor, Job, LocalExecutor
from statesearch.lab.workers.machines import differences, this_machine

log = logging.getLogger("statesearch")
_AHEAD = 4  # tasks sent for each thread of the cluster
_MOST_SENDINGS = 5  # Dask itself tries a task on four workers each time
_LOOK_SECONDS = 0.2
_QUIET_SECONDS = 2.0  # workers often join, or come back, within this time
_REMEDY = "install the same statesearch on every machine"


def open_executor(job: Job, jobs: int, scheduler: str | None) -> "contextlib.closing[Executor]":
    return contextlib.closing(LocalExecutor(job, jobs) if scheduler is None else DaskExecutor(job, scheduler))


@define
class _Order:
    """A task on its way. As an object of ours, it keeps Dask from looking inside for keys and calls."""

    task: Any
    sendings: int = 0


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
        self._job, self._address, self._lost = job, scheduler, distributed.KilledWorker
        self._crew: Any = None
        self._checked: set[str] = set()
        self._warned: set[str] = set()
        self._warn_at = perf_counter() + _QUIET_SECONDS
        self.size = 1
        try:
            self._look_at_workers()
        except BaseException:
            self.close()
            raise

    def run(self, tasks: Iterable[Any]) -> Iterator[tuple[Any, Any] | None]:
        waiting = map(_Order, tasks)
        pending: dict[Any, _Order] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def send(order: _Order) -> None:
            future = self._submit(order)
            pending[future] = order
            future.add_done_callback(finished.put)

        # A worker that lacks statesearch dies of its first task, before it can be asked what it has.
        # A cluster that scales on demand starts a worker only for a task, so it gets one of Python's own.
        plain_task = None
        while not self._checked:
            if plain_task is None or plain_task.done():
                plain_task = self._client.submit(abs, 0, pure=False)
            sleep(_LOOK_SECONDS)
            self._look_at_workers()
            if self._client.status != "running":
                raise InputError(f"the Dask scheduler at {self._address} has gone")
            yield None
        try:
            while True:
                while len(pending) < _AHEAD * self.size and (order := next(waiting, None)):
                    send(order)
                if not pending:
                    return
                try:
                    future = finished.get(timeout=_LOOK_SECONDS)
                except queue.Empty:
                    self._look_at_workers()
                    yield None
                    continue
                order = pending.pop(future)
                try:
                    outcome = future.result()
                except self._lost:
                    self._warn_once("several Dask workers have died; their runs are being done again")
                    send(order)
                except Exception as error:
                    self._look_at_workers()  # one that has just joined may explain it
                    cause = f"{type(error).__name__}: {error}"
                    raise InputError(f"the cluster failed ({cause}); finished runs are kept") from None
                else:
                    yield order.task, outcome
        finally:
            with contextlib.suppress(Exception):
                self._client.cancel(list(pending))

    def _submit(self, order: _Order) -> Any:
        order.sendings += 1
        if order.sendings > _MOST_SENDINGS:
            raise InputError(
                "Dask's workers keep dying; see their logs, and whether they lack memory or statesearch. "
                "Finished runs are kept"
            )
        if self._crew is None or self._crew.status == "error":
            # A task makes the crew, not `scatter`, so that Dask can make it again when a worker is lost.
            code = this_machine()["code"]
            self._crew = self._client.submit(_Crew, self._job, code, key=f"job-{uuid.uuid4().hex}")
        return self._client.submit(_run, self._crew, order, pure=False)

    def _look_at_workers(self) -> None:
        if self._client.status != "running":
            return
        with contextlib.suppress(OSError):  # if the scheduler has gone, the pending tasks will say so
            threads = self._client.nthreads()
            self.size = max(1, sum(threads.values()))
            if threads:
                self._warn_at = perf_counter() + _QUIET_SECONDS
            elif perf_counter() > self._warn_at:
                log.warning(f"the Dask scheduler at {self._address} has no workers; waiting for one to join")
                self._warn_at = math.inf
            if new := [address for address in threads if address not in self._checked]:
                self._checked.update(new)
                for address, machine in self._client.run(
                    this_machine, workers=new, on_error="return"
                ).items():
                    self._check(address, machine)

    def _check(self, address: str, machine: Any) -> None:
        if isinstance(machine, OSError):  # it has gone again
            return
        if isinstance(machine, Exception):
            raise InputError(f"the Dask worker at {address} lacks this statesearch ({machine}); {_REMEDY}")
        other_versions = ", and ".join(differences(machine, this_machine()))
        if machine["code"] != this_machine()["code"]:
            detail = other_versions or "the same version, with other code"
            raise InputError(f"the Dask worker at {address} has another statesearch ({detail}); {_REMEDY}")
        if other_versions:
            self._warn_once(
                f"a worker on {machine['host']} has {other_versions}; its times may not be comparable"
            )

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message)

    def close(self) -> None:
        self._client.close()


class _Crew:
    """The processes that do one job on one Dask worker.

    Dask drops this object when its client closes or is killed, and that stops them.
    """

    def __init__(self, job: Job, code: str) -> None:
        if code != this_machine()["code"]:
            raise InputError(f"a worker on {this_machine()['host']} has another statesearch; {_REMEDY}")
        self._job, self._code = job, code
        self._executors: dict[int, LocalExecutor] = {}
        weakref.finalize(self, _close_all, self._executors)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Crew, (self._job, self._code)

    def for_this_thread(self) -> LocalExecutor:
        return self._executors.setdefault(threading.get_ident(), LocalExecutor(self._job, 1))


def _close_all(executors: dict[int, LocalExecutor]) -> None:
    for executor in executors.values():
        executor.close()


def _run(crew: _Crew, order: _Order) -> Any:
    from distributed import Reschedule, get_worker

    worker, executor = get_worker(), crew.for_this_thread()
    key = worker.get_current_task()
    for finished in executor.run([order.task]):
        if finished:
            return finished[1]
        state = worker.state.tasks.get(key)
        if state is None or state.state == "cancelled":
            break
    executor.close()
    raise Reschedule  # nobody wants the answer now; if somebody asks again, it is done afresh
