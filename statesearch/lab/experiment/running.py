"""Runs what an experiment's folder still lacks."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from statesearch.errors import InputError
from statesearch.lab.experiment.settings import Experiment, read_experiment
from statesearch.lab.experiment.store import Store
from statesearch.lab.records import Record
from statesearch.lab.workers.inputs import ON_LOADING, Ledger
from statesearch.lab.workers.machines import this_machine

log = logging.getLogger("statesearch")


def run_experiment(
    path: str | os.PathLike[str],
    out: str | os.PathLike[str],
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
    on_note: Callable[[str], object] = log.info,
) -> list[Record]:
    """Do the runs that `out` lacks, storing each as it ends. Returns all of the experiment's runs.

    `on_note` is told how the instances were read.
    """
    experiment = read_experiment(path)
    for note in experiment.notes:
        on_note(note)
    with Store.opened(Path(out)) as store:
        ledger = _ledger_of(experiment, store)
        done = {(run["instance"], run["algorithm"], run["heuristic"]): run for run in store.runs}
        keys = {task: (task.instance, task.algorithm, task.heuristic) for task in experiment.tasks}
        missing = [task for task, key in keys.items() if key not in done]
        started = store.begin() if missing else ""
        if missing and scheduler is None:
            store.note_machine(started, this_machine())
        progress(len(keys) - len(missing), len(keys))
        with closing(experiment.batch.run(missing, jobs, scheduler)) as finished:
            for count, (task, record) in enumerate(finished if missing else (), len(keys) - len(missing) + 1):
                inputs = experiment.inputs[str(task.algorithm)] | record.get("inputs", {})
                _refuse_if_changed(store, ledger.enter(inputs))
                if machine := record.pop("machine", None):
                    store.note_machine(started, machine)
                done[keys[task]] = record | {
                    "algorithm": task.algorithm,
                    "heuristic": task.heuristic,
                    "heuristic_digest": experiment.heuristic_digests[str(task.heuristic)],
                    "conditions": experiment.conditions,
                    "inputs": inputs,
                    "started": started,
                }
                store.add(done[keys[task]])
                progress(count, len(keys))
    return [done[key] for key in keys.values()]


def _ledger_of(experiment: Experiment, store: Store) -> Ledger:
    """What the stored runs have read. Anything that has changed since they were done is refused."""
    digests = experiment.heuristic_digests
    for run in store.runs:
        changed = [key for key, value in experiment.conditions.items() if run["conditions"].get(key) != value]
        if digests.get(run["heuristic"], run["heuristic_digest"]) != run["heuristic_digest"]:
            changed.append(f"source of {run['heuristic']}")
        _refuse(store, changed)
    wanted = (
        run for run in store.runs if run["heuristic"] in digests and run["algorithm"] in experiment.inputs
    )
    ledger = Ledger(run.get("inputs", {}) for run in wanted)
    _refuse_if_changed(store, ledger.edited_since(experiment.batch.source.parcel.folder))
    return ledger


def _refuse_if_changed(store: Store, inputs: list[str]) -> None:
    files = [f"version of {name}" for name in inputs if name != ON_LOADING]
    _refuse(store, files[:3] or ["instances" for _ in inputs])


def _refuse(store: Store, changed: list[str]) -> None:
    if changed:
        raise InputError(
            f"{store.folder} holds runs that differ in their {' and '.join(changed)}; "
            "choose another folder, or put back what has changed"
        )
