"""Solves many instances of one source in worker processes."""

import platform
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.edits import expect_searches
from statesearch.engine.choice import Auto
from statesearch.engine.limits import Limits, setup_progress
from statesearch.lab.compare.setups import Setup, heuristic_from, solve_steadily
from statesearch.lab.records import Record, as_record, failure_record, plain, with_path
from statesearch.lab.workers.cluster import open_executor
from statesearch.lab.workers.file_copies import Source
from statesearch.lab.workers.inputs import Watcher
from statesearch.lab.workers.local import Failure, Job
from statesearch.lab.workers.machines import this_machine
from statesearch.lab.workers.process import error_text
from statesearch.plugins import Instances, file_of, plugin_path
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result
from statesearch.solving.search import solve

_GRACE_SECONDS = 2.0
_PATIENCE_SECONDS = 600.0  # for one call of a hook, when there is no time limit


@frozen
class Task:
    instance: int
    algorithm: str | None
    heuristic: str | None
    repeat: int = 1
    to_come: int = 0  # about how many more its worker will get


@frozen
class Batch:
    """In an experiment, a run's time is that of one engine from start to end, and its inputs are noted."""

    source: Source
    limits: Limits
    engine: str
    is_experiment: bool = False
    is_on_cluster: bool = False  # then each run of an experiment says what machine it was done on

    def __call__(self) -> Callable[[Task], Record]:
        """Get a worker ready."""
        self.source.copies.unpack()
        if not self.is_experiment:
            return partial(self._record, self.source.load())
        watcher = Watcher(self.source.copies, plugin_path(self.source.puzzle))
        instances = self.source.load()
        watcher.has_loaded()

        def work(task: Task) -> Record:
            record = self._record(instances, task)
            record |= {"host": platform.node(), "inputs": watcher.inputs(file_of(task.heuristic or ""))}
            return record | {"machine": this_machine()} if self.is_on_cluster else record

        return work

    def _record(self, instances: Instances, task: Task) -> Record:
        name = instances.name(task.instance)
        try:
            problem = instances.problem(task.instance)
            found: list[tuple[float, Cost]] = []
            result = self._solve(problem, task, partial(_note, found))
            record = as_record(task.instance, name, problem, result)
            if not self.is_experiment:
                return with_path(record, problem, result.states)
            return record | {"solutions": found} if found else record
        except (Exception, SystemExit) as error:
            return failure_record(task.instance, name, error_text(error))

    def _solve(self, problem: AnyProblem, task: Task, on_solution: Callable[[Result], object]) -> Result:
        options: dict[str, Any] = {
            "engine": self.engine,
            "time_limit": self.limits.time,
            "expansion_limit": self.limits.expansions,
            "memory_limit": self.limits.memory,
            "on_solution": on_solution,
            "progress": lambda _: setup_progress.get()("", 1, 1),
        }
        if self.is_experiment:
            return solve_steadily(problem, Setup(task.algorithm or "astar", task.heuristic), **options)
        expect_searches(problem, task.to_come)
        options["engine"] = Auto.IN_A_BATCH.instead_of(self.engine)
        return solve(problem, task.algorithm, heuristic_from(task.heuristic), **options)

    def run(
        self, tasks: Iterable[Task], jobs: int, scheduler: str | None
    ) -> Generator[tuple[Task, Record], None, None]:
        """Each task with its record, as they finish."""
        patience = _PATIENCE_SECONDS if self.limits.time is None else self.limits.time + _GRACE_SECONDS
        job = Job(evolve(self, is_on_cluster=scheduler is not None), patience, self.limits.memory)
        with open_executor(job, jobs, scheduler) as executor:
            for task, outcome in filter(None, executor.run(tasks)):
                if isinstance(outcome, Failure):
                    outcome = failure_record(task.instance, "", outcome.message, outcome.limit)
                yield task, outcome


def _note(found: list[tuple[float, Cost]], result: Result) -> None:
    """The time and the cost of each better solution. One that is no better belongs to a second search."""
    cost: Cost = plain(result.cost)
    if found and cost >= found[-1][1]:
        found.clear()
    found.append((round(result.stats.seconds, 7), cost))
