"""Runs what an experiment's folder still lacks."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from statesearch.errors import InputError
from statesearch.lab.experiment_file import Experiment, read_experiment
from statesearch.lab.records import Record
from statesearch.lab.store import Store


def run_experiment(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str],
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Record]:
    """Do the runs that `out` lacks, storing each as it ends. Returns all of the experiment's runs."""
    experiment = read_experiment(path)
    with Store.opened(Path(out)) as store:
        _refuse_to_mix(experiment, store)
        done = {(run["instance"], run["algorithm"], run["heuristic"]): run for run in store.runs}
        keys = {task: (task.instance, task.algorithm, task.heuristic) for task in experiment.tasks}
        missing = [task for task, key in keys.items() if key not in done]
        started = store.begin() if missing else ""
        progress(len(keys) - len(missing), len(keys))
        with closing(experiment.batch.run(missing, jobs, scheduler)) as finished:
            for count, (task, record) in enumerate(finished if missing else (), len(keys) - len(missing) + 1):
                done[keys[task]] = record | {
                    "algorithm": task.algorithm,
                    "heuristic": task.heuristic,
                    "heuristic_digest": experiment.heuristic_digests[str(task.heuristic)],
                    "conditions": experiment.conditions,
                    "started": started,
                }
                store.add(done[keys[task]])
                progress(count, len(keys))
    return [done[key] for key in keys.values()]


def _refuse_to_mix(experiment: Experiment, store: Store) -> None:
    for run in store.runs:
        changed = [key for key, value in experiment.conditions.items() if run["conditions"].get(key) != value]
        if (
            experiment.heuristic_digests.get(run["heuristic"], run["heuristic_digest"])
            != run["heuristic_digest"]
        ):
            changed.append(f"source of {run['heuristic']}")
        if changed:
            raise InputError(
                f"{store.folder} holds runs that differ in their {' and '.join(changed)}; "
                "choose another folder, or put back what has changed"
            )
