import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from puzzles.tiles import Tiles
from statesearch import InputError, Problem, solve
from statesearch.engine import limits
from tests.conftest import command
from tests.graphs import observable

HOPELESS = [
    "14",
    "5",
    "9",
    "2",
    "18",
    "8",
    "23",
    "19",
    "12",
    "17",
    "15",
    "0",
    "10",
    "20",
    "4",
    "6",
    "11",
    "21",
    "1",
    "7",
    "24",
    "3",
    "16",
    "22",
    "13",
]
HARD = [8, 6, 7, 2, 5, 4, 3, 0, 1]


def hopeless():
    return Tiles(map(int, HOPELESS), "blank-first")


@pytest.mark.parametrize("algorithm", ["astar", "ida", "bidirectional"])
def test_a_time_limit_stops_with_a_bound_and_advice(algorithm, engine):
    result = solve(hopeless(), algorithm, engine=engine, time_limit=0.1)
    assert (result.status, result.limit, result.cost) == ("limit", "time", None)
    assert 0 < result.lower_bound <= 95
    assert "weighted:2" in result.reason


def test_the_clock_is_read_after_every_expansion():
    class Sudden(Problem):
        initial, slow = 0, 0

        def is_goal(self, state):
            return False

        def successors(self, state):
            if state >= 2000:
                self.slow += 1
                time.sleep(0.2)
            yield "on", state + 1, 1

    problem = Sudden()
    assert solve(problem, engine="python", time_limit=0.3).limit == "time"
    assert problem.slow <= 2


def test_a_search_fits_a_limit_of_exactly_its_expansions(engine):
    needed = solve(Tiles(HARD), engine=engine).stats.expanded
    assert solve(Tiles(HARD), engine=engine, expansion_limit=needed).solved
    assert solve(Tiles(HARD), engine=engine, expansion_limit=needed - 1).limit == "expansions"


def test_anytime_gives_its_best_at_a_limit(engine):
    result = solve(hopeless(), "anytime:5", engine=engine, expansion_limit=60_000)
    assert (result.status, result.limit, result.optimal) == ("solved", "expansions", False)
    assert result.lower_bound <= 95 <= result.cost <= 95 * result.factor


def test_a_memory_limit_stops_the_search(engine, cli):
    arguments = " ".join(HOPELESS), "--goal", "blank-first", "--algorithm", "astar", "--engine", engine
    done = cli(
        "solve",
        "tiles",
        *arguments,
        "--memory-limit",
        "100MB" if engine == "python" else "300MB",
        "--json",
        status=3,
    )
    assert json.loads(done.stdout)["limit"] == "memory"


def test_with_no_limit_a_search_stops_before_the_machine_is_full(engine, monkeypatch):
    free = iter([10**9, 10**9])
    monkeypatch.setattr(limits, "memory_free", lambda: next(free, 10**8))
    result = solve(hopeless(), "astar", engine=engine)
    assert result.limit == "memory"
    assert "try ida" in result.reason


@pytest.mark.parametrize(
    "limit", [{"time_limit": -1}, {"time_limit": float("nan")}, {"memory_limit": "lots"}]
)
def test_a_senseless_limit_is_refused(limit):
    with pytest.raises(InputError, match="limit"):
        solve(Tiles(HARD), **limit)


def test_ctrl_c_raises_in_the_library_and_leaves_the_engine_usable(engine):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        solve(hopeless(), "astar", engine=engine, progress=interrupt)
    assert "expanded" in caught.value.__notes__[0]
    assert solve(Tiles(HARD), engine=engine).cost == 31


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_prints_the_statistics_and_leaves_no_process(jobs, write):
    import psutil

    boards = write("boards.txt", f"{' '.join(map(str, range(25)))}\n" + f"{' '.join(HOPELESS)}\n" * 2)
    arguments = command(
        "solve", "tiles", boards, "--goal", "blank-first", "--algorithm", "ida", "--json", "--jobs", jobs
    )
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        os.kill(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert "interrupted" in errors
    assert not any(child.is_running() for child in children)


def test_threads_may_solve_at_once():
    boards = [solve(Tiles(HARD), engine="python").states[k] for k in range(0, 24, 2)] * 3
    jobs = [(board, algorithm) for board in boards for algorithm in ("astar", "ida")]
    expected = {job: observable(solve(Tiles(job[0]), job[1], engine="python")) for job in set(jobs)}
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda job: observable(solve(Tiles(job[0]), job[1], engine="compiled")), jobs))
    assert found == [expected[job] for job in jobs]
