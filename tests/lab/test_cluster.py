import json
import subprocess
import time

import psutil
import pytest

from puzzles.tiles import Tiles
from statesearch import InputError
from statesearch.lab.experiment import run_experiment
from statesearch.lab.parallel import solve_in_parallel
from tests.conftest import command

pytestmark = pytest.mark.long

WAITING = """
import os, pathlib, time
from statesearch import Problem

class Waiting(Problem):
    initial = 0
    def is_goal(self, n):
        here = pathlib.Path(__file__).parent
        (here / f"{os.getpid()}.pid").touch()
        while not (here / "go").exists():
            time.sleep(0.02)
        return True
    def successors(self, n):
        return []

def two():
    return [Waiting(), Waiting()]
"""


def essence(runs):
    return sorted(
        (run["instance"], run["status"], run["cost"], run["expanded"], run["generated"]) for run in runs
    )


@pytest.fixture
def cluster(tmp_path):
    from distributed import LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        **options, worker_dashboard_address=None, local_directory=tmp_path / "dask", silence_logs=60
    ) as running:
        yield running


def test_a_cluster_needs_no_shared_disk_and_survives_losing_a_worker(slow, cluster, tmp_path):
    local = run_experiment(slow, tmp_path / "local", jobs=2)

    def meddle(done, total):
        if done == 0:
            for name in ("slow.py", "beside.py"):
                (tmp_path / name).unlink()
        if done == 10:
            psutil.Process(cluster.workers[0].pid).kill()

    remote = run_experiment(slow, tmp_path / "remote", scheduler=cluster.scheduler_address, progress=meddle)
    assert essence(remote) == essence(local)
    assert (
        solve_in_parallel(Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1]), scheduler=cluster.scheduler_address).cost == 31
    )


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def waiting(write, tmp_path):
    """Starts an experiment whose runs wait for a file called go."""
    write("waiting.py", WAITING)
    experiment = write("exp.toml", 'puzzle = "waiting.py:two"')
    started = []

    def start(*options):
        arguments = command("experiment", "run", experiment, "--out", tmp_path / "out", *options)
        started.append(subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def running(folder):
    return [int(file.stem) for file in folder.glob("*.pid") if is_alive(int(file.stem))]


def statuses(folder):
    return [json.loads(line)["status"] for line in (folder / "out" / "runs.jsonl").read_text().splitlines()]


def test_lost_workers_are_not_the_outcome_of_a_run(waiting, cluster, tmp_path):
    cluster.scale(1)
    until(lambda: len(cluster.scheduler.workers) == 1)
    process = waiting("--scheduler", cluster.scheduler_address)
    for _ in range(5):
        (pid,) = until(lambda: running(tmp_path))
        psutil.Process(pid).parent().kill()
        until(lambda pid=pid: not is_alive(pid))
    (tmp_path / "go").touch()
    assert process.wait(90) == 0
    assert statuses(tmp_path) == ["solved", "solved"]


def test_a_local_worker_that_is_killed_is_not_the_outcome_either(waiting, tmp_path):
    process = waiting()
    for _ in range(2):
        (pid,) = until(lambda: running(tmp_path))
        psutil.Process(pid).kill()
        until(lambda pid=pid: not is_alive(pid))
    (tmp_path / "go").touch()
    assert process.wait(90) == 0
    assert statuses(tmp_path) == ["solved", "solved"]


def test_the_runs_of_a_killed_client_stop(waiting, cluster, tmp_path):
    process = waiting("--scheduler", cluster.scheduler_address)
    until(lambda: running(tmp_path))
    process.kill()
    until(lambda: not running(tmp_path))
    assert statuses(tmp_path) == []


def test_a_finished_job_leaves_no_process_behind(waiting, cluster, tmp_path):
    (tmp_path / "go").touch()
    assert waiting("--scheduler", cluster.scheduler_address).wait(90) == 0
    assert list(tmp_path.glob("*.pid"))
    until(lambda: not running(tmp_path))


def test_with_no_worker_it_says_so_and_waits_for_one(waiting, cluster, tmp_path):
    cluster.scale(0)
    until(lambda: not cluster.scheduler.workers)
    (tmp_path / "go").touch()
    process = waiting("--scheduler", cluster.scheduler_address)
    assert "has no workers" in process.stderr.readline()
    cluster.scale(1)
    assert process.wait(90) == 0


def pretend(cluster, **facts):
    def change():
        from statesearch.lab.workers.machines import this_machine

        this_machine().update(facts)

    with cluster.get_client() as client:
        client.run(change)


def test_a_worker_with_other_code_is_refused(slow, cluster, tmp_path):
    pretend(cluster, code="other")
    with pytest.raises(InputError, match="has another statesearch"):
        run_experiment(slow, tmp_path / "out", scheduler=cluster.scheduler_address)
    assert statuses(tmp_path) == []


def test_other_versions_get_a_warning(cluster, caplog):
    pretend(cluster, python="3.99.0")
    assert solve_in_parallel(Tiles([1, 2, 0, 3]), scheduler=cluster.scheduler_address).cost == 1
    assert "has Python 3.99.0, not 3." in caplog.text


def test_the_machines_that_are_recorded_are_those_that_ran(slow, cluster, tmp_path, monkeypatch):
    from statesearch.lab.workers.machines import this_machine

    really = this_machine()["python"]
    monkeypatch.setitem(this_machine(), "python", "3.99.0")
    run_experiment(slow, tmp_path / "out", scheduler=cluster.scheduler_address)
    assert [each["python"] for each in json.loads((tmp_path / "out" / "machines.json").read_text())] == [
        really
    ]


def test_a_cluster_that_scales_on_demand_is_given_a_reason_to_start_a_worker(cluster):
    cluster.scale(0)
    until(lambda: not cluster.scheduler.workers)
    adaptive = cluster.adapt(minimum=0, maximum=1, interval="200ms", wait_count=100)
    try:
        assert (
            solve_in_parallel(Tiles([1, 2, 3, 4, 5, 6, 0, 7, 8]), scheduler=cluster.scheduler_address).cost
            == 2
        )
    finally:
        adaptive.stop()
