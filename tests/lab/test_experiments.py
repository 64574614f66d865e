import csv
import json
import os
import random
import subprocess
import sys
import time

import psutil
import pytest

from puzzles.tiles import Tiles, generate
from statesearch import InputError, solve
from statesearch.lab.experiment import run_experiment
from statesearch.lab.experiment.store import Store
from statesearch.lab.parallel import solve_in_parallel
from statesearch.lab.report import write_report
from tests.conftest import command
from tests.graphs import assert_legal

pytestmark = pytest.mark.long

TOML = (
    'puzzle = "tiles"\ninstances = "boards.txt"\nalgorithms = ["astar", '
    '"weighted:2"]\nheuristics = ["manhattan", "h.py:h"]\n'
)
UNRULY = """
import os, time
from statesearch import Problem

class Unruly(Problem):
    initial = 0
    def __init__(self, vice):
        self.vice = vice
    def is_goal(self, n):
        print("chatter")
        return n == 2
    def successors(self, n):
        if self.vice == "hang":
            time.sleep(1000)
        if self.vice == "crash":
            os._exit(7)
        if self.vice == "raise":
            raise KeyError("=oops")
        if self.vice == "eat":
            self.food = [b"x" * 10**7 for _ in range(60)]
            time.sleep(1000)
        yield "on", n + 1, 1

def all_vices():
    return [Unruly(vice) for vice in ("hang", "crash", "raise", "eat", "none")]
"""


@pytest.fixture
def tiles(write):
    write("boards.txt", generate(random.Random(1), count=3, walk=12))
    write("h.py", "def h(state):\n    return 0")
    return write("exp.toml", TOML)


def stored(folder):
    return [json.loads(line) for line in (folder / "runs.jsonl").read_text().splitlines()]


def test_runs_are_stored_extended_and_reported(tiles, write, tmp_path):
    out = tmp_path / "out"
    assert len(run_experiment(tiles, out, jobs=2)) == 12
    before = (out / "runs.jsonl").read_bytes()
    assert {(run["format"], run["status"], run["engine"]) for run in stored(out)} == {
        (2, "solved", "compiled")
    }
    assert "llvmlite" in json.loads((out / "machines.json").read_text())[0]["versions"]
    run_experiment(write("exp.toml", TOML.replace('"astar"', '"astar", "greedy"')), out)
    assert (out / "runs.jsonl").read_bytes().startswith(before)
    files = {path.name for path in write_report(out)}
    assert {"runs.csv", "report.html", "cactus.pdf", "expansions.svg", "cost-time.svg"} < files
    assert len(list(csv.DictReader((out / "runs.csv").read_text().splitlines()))) == 18
    assert "greedy with h.py:h" in (out / "report.html").read_text()


def test_an_anytime_run_stores_its_solutions_and_is_plotted(tiles, write, tmp_path):
    write("boards.txt", "8 6 7 2 5 4 3 0 1")
    out = tmp_path / "out"
    run_experiment(write("exp.toml", TOML.replace('"weighted:2"', '"anytime"')), out)
    assert len(stored(out)) == 4
    for run in stored(out):
        costs = [cost for _, cost in run.get("solutions", ())]
        assert costs == sorted(set(costs), reverse=True)
        assert costs[-1:] == ([31] if run["algorithm"] == "anytime" else [])
    assert "anytime.svg" in {path.name for path in write_report(out)}


def test_a_run_that_refutes_its_own_heuristic_gets_a_warning(tiles, write, tmp_path, cli):
    write("boards.txt", "8 6 7 2 5 4 3 0 1")
    write(
        "h.py",
        "def h(state):\n    return 30 * sum(tile != cell for cell, tile in enumerate(state, 1) if tile)",
    )
    warnings = cli("experiment", "run", tiles, "--out", "out").stderr
    assert "astar with h.py:h found cost" in warnings
    assert "promises nothing" in warnings
    write_report(tmp_path / "out")
    assert "where 31 is possible" in (tmp_path / "out" / "report.html").read_text()


def test_a_run_that_should_be_optimal_and_is_not_gets_a_warning(write, cli):
    write("edges.csv", "from,to,cost\nS,A,1\nA,G,1\nS,G,5")
    write("h.py", "def h(node):\n    return 9 * (node == 'A')")
    settings = 'puzzle = "graph"\ninstances = "edges.csv"\nheuristics = ["zero", "h.py:h"]\n'
    experiment = write("exp.toml", settings + '[options]\nstart = "S"\ngoal = "G"')
    warnings = cli("experiment", "run", experiment, "--out", "out").stderr
    assert "astar with h.py:h should be optimal, but found cost 5 where 2 is possible" in warnings


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("boards.txt", "1 2 0 3", "instances"),
        ("exp.toml", TOML + "time_limit = 5", "time_limit"),
        ("h.py", "def h(state):\n    return 1", "source of h.py:h"),
    ],
)
def test_other_conditions_are_never_mixed_in(name, content, message, tiles, write, tmp_path):
    run_experiment(tiles, tmp_path / "out")
    before = (tmp_path / "out" / "runs.jsonl").read_bytes()
    write(name, content)
    with pytest.raises(InputError, match=message):
        run_experiment(tiles, tmp_path / "out")
    assert (tmp_path / "out" / "runs.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOML + ("time_limt = 3"), "time_limit"),
        (TOML.replace("astar", "astra"), "'astar'"),
        (TOML + 'pick = "9"', "1 to 3"),
        (TOML.replace("manhattan", "pdb:6-6-3"), "add up"),
        (TOML + ("options = {gaol = 1}"), "'goal'"),
        (TOML + "oops", "line 5|end"),
        (TOML.replace("h.py:h", "h.py:g"), "unknown name"),
        (TOML + 'time_limit = "1"', "int or float"),
        (
            'puzzle = "tiles"\nalgorithms = ["weighted:{w}"]\nrepeats = 1000\n'
            '[generate]\ncount = 20\nsize = "3x3"\n'
            f"[sweep]\nw = {list(range(1, 1001))}",
            "20,000,000 runs",
        ),
    ],
)
def test_the_file_is_checked_before_anything_runs(text, message, tiles, write, tmp_path):
    with pytest.raises(InputError, match=f"exp.toml: .*({message})"):
        run_experiment(write("exp.toml", text), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_second_command_on_a_folder_is_refused(tiles, tmp_path, cli):
    with Store.opened(tmp_path / "out"):
        assert "another command" in cli("experiment", "run", tiles, "--out", "out", status=2).stderr


def test_a_killed_experiment_finishes_and_redoes_nothing(slow, tmp_path, cli):
    path = tmp_path / "out" / "runs.jsonl"
    with subprocess.Popen(command("experiment", "run", slow, "--out", path.parent, "--jobs", 2)) as process:
        while process.poll() is None and (not path.exists() or path.read_bytes().count(b"\n") < 5):
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children()
        assert not any(each.net_connections() for each in [psutil.Process(process.pid), *workers])
        process.kill()
    alive = psutil.wait_procs(workers, timeout=2)[1]
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    before = path.read_bytes()
    assert before.count(b"\n") < 40
    path.write_bytes(before + b'{"format": 1, "instance": 39, "sta')
    cli("experiment", "run", slow, "--out", "out", "--jobs", 2)
    assert path.read_bytes().startswith(before)
    assert sorted(run["instance"] for run in stored(path.parent)) == list(range(1, 41))


@pytest.mark.parametrize("has_launcher", [False, True])
def test_an_unruly_hook_becomes_its_runs_outcome(has_launcher, write, tmp_path, monkeypatch):
    if has_launcher:  # as in a virtual environment on Windows
        launcher = write("launcher", f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
        os.chmod(launcher, 0o755)
        monkeypatch.setattr(sys, "executable", launcher)
    write("unruly.py", UNRULY)
    runs = run_experiment(
        write("exp.toml", 'puzzle = "unruly.py:all_vices"\ntime_limit = 1\nmemory_limit = "300MB"'),
        tmp_path / "out",
        2,
    )
    outcomes = [(run["status"], run["limit"]) for run in runs]
    assert outcomes == [
        ("limit", "time"),
        ("error", None),
        ("error", None),
        ("limit", "memory"),
        ("solved", None),
    ]
    assert runs[2]["reason"] == "KeyError: '=oops'"
    assert len(write_report(tmp_path / "out")) > 2


def test_split_iterations_end_when_the_goal_is_walled_off(cli):
    rows = "/".join(["S......."] + ["." * 8] * 5 + ["......##", "......#G"])
    assert (
        "No solution"
        in cli("solve", "grid", rows, "--moves", 4, "--algorithm", "ida", "--jobs", 2, status=1).stdout
    )


def test_one_instance_on_two_cores_is_still_optimal():
    problem = Tiles([*range(1, 5), 9, 5, 12, 7, 13, 0, 6, 8, 14, 11, 10, 15])
    result = solve_in_parallel(problem, "linear-conflict")
    assert_legal(problem, result)
    assert (result.cost, result.optimal) == (solve(problem).cost, True)
    assert solve_in_parallel(Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1]), expansion_limit=50).limit == "expansions"


@pytest.mark.parametrize(
    ("edges", "cost"), [("S>A 0, A>S 0, A>B 1, S>B 3, B>G 1, S>G 9", 2), ("S>A 1, A>S 1", None)]
)
def test_split_iterations_end_on_cycles(edges, cost, write, cli):
    roads = write("roads.csv", edges.replace(", ", "\n").replace(">", " ") + "\nG G 1")
    arguments = "--start", "S", "--goal", "G", "--algorithm", "ida", "--jobs", 2, "--json"
    assert json.loads(cli("solve", "graph", roads, *arguments, status=cost is None).stdout)["cost"] == cost


HIRES_HELP = """
import subprocess, sys
from statesearch import Problem

class Hires(Problem):
    initial = 0

    def is_goal(self, n):
        return n == 1

    def successors(self, n):
        subprocess.run([sys.executable, "-c", "import time; held = b'x' * (500 << 20); time.sleep(30)"])
        yield "on", 1, 1
"""


def test_the_memory_limit_covers_a_process_that_a_hook_starts(write, tmp_path):
    write("hires.py", HIRES_HELP)
    settings = write("exp.toml", 'puzzle = "hires.py:Hires"\nmemory_limit = "300MB"\nengine = "python"')
    (run,) = run_experiment(settings, tmp_path / "out")
    assert (run["status"], run["limit"]) == ("limit", "memory")
