"""Solves many instances of one source in worker processes."""

import platform
from collections.abc import Callable, Generator, Iterable
from typing import Any

from attrs import frozen

from statesearch.engine.limits import Limits, setup_progress
from statesearch.errors import InputError
from statesearch.lab.cluster import open_executor
from statesearch.lab.parcels import Source
from statesearch.lab.records import Record, as_record, failure_record
from statesearch.lab.setups import Setup, heuristic_from, solve_steadily
from statesearch.lab.workers import Failure, Job
from statesearch.solving import solve

_GRACE_SECONDS = 2.0
_PATIENCE_SECONDS = 600.0  # for one call of a hook, when there is no time limit


@frozen
class Task:
    instance: int
    algorithm: str | None
    heuristic: str | None


@frozen
class Batch:
    """With `steady`, a run's time is that of one engine from start to end."""

    source: Source
    limits: Limits
    engine: str
    steady: bool = False

    def __call__(self) -> Callable[[Task], Record]:
        """Get a worker ready."""
        self.source.parcel.unpack()
        instances = self.source.load()
        options: dict[str, Any] = {
            "time_limit": self.limits.time,
            "expansion_limit": self.limits.expansions,
            "memory_limit": self.limits.memory,
            "progress": lambda _: setup_progress.get()("", 1, 1),
        }

        def work(task: Task) -> Record:
            try:
                problem = instances.problem(task.instance)
            except InputError as error:
                return failure_record(task.instance, instances.name(task.instance), str(error))
            if self.steady:
                result = solve_steadily(
                    problem, Setup(task.algorithm or "astar", task.heuristic), self.engine, **options
                )
            else:
                result = solve(
                    problem, task.algorithm, heuristic_from(task.heuristic), engine=self.engine, **options
                )
            record = as_record(task.instance, instances.name(task.instance), problem, result)
            return record | {"host": platform.node()} if self.steady else record

        return work

    def run(
        self, tasks: Iterable[Task], jobs: int, scheduler: str | None
    ) -> Generator[tuple[Task, Record], None, None]:
        """Each task with its record, as they finish."""
        patience = _PATIENCE_SECONDS if self.limits.time is None else self.limits.time + _GRACE_SECONDS
        with open_executor(Job(self, patience, self.limits.memory), jobs, scheduler) as executor:
            for task, outcome in filter(None, executor.run(tasks)):
                if isinstance(outcome, Failure):
                    outcome = failure_record(task.instance, "", outcome.message, outcome.limit)
                yield task, outcome
