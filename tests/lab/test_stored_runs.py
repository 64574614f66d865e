"""A folder holds the runs of one version of everything, and opens in every later release."""

import csv
import shutil
from pathlib import Path

import pytest

from statesearch import InputError
from statesearch.lab.experiment import run_experiment
from statesearch.lab.report import write_report

LINE = """
import concurrent.futures, importlib, pathlib
from statesearch import Problem
from statesearch.reading import read_text

HERE = pathlib.Path(__file__).parent
POOL = concurrent.futures.ThreadPoolExecutor(1)

def cost():
    {}

class Line(Problem):
    initial = 0
    def is_goal(self, n):
        return n == 2
    def successors(self, n):
        yield "on", n + 1, cost()

def lines():
    return [Line(), Line(), Line()]
"""


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def run(pick, more="", **options):
        experiment = write(
            "exp.toml", f'puzzle = "line.py:lines"\nengine = "python"\npick = "{pick}"\n{more}'
        )
        return run_experiment(experiment, tmp_path / "out", **options)

    return run


@pytest.mark.long
@pytest.mark.parametrize(
    ("body", "file", "content"),
    [
        ("import rules; return rules.COST", "rules.py", "COST = {}"),
        ("from deep import rules; return rules.COST", "deep/rules.py", "COST = {}"),
        ("return importlib.import_module('ru' + 'les').COST", "rules.py", "COST = {}"),
        ("return int(open('cost.txt').read())", "cost.txt", "{}"),
        ("return int((HERE / 'deep' / 'cost.txt').read_text())", "deep/cost.txt", "{}"),
        ("return int(read_text('cost.txt').content)", "cost.txt", "{}"),
        ("return int(POOL.submit((HERE / 'cost.txt').read_text).result())", "cost.txt", "{}"),
        ("file = open('cost.txt', 'a+'); file.seek(0); return int(file.read())", "cost.txt", "{}"),
        ("import numpy; return int(numpy.loadtxt(HERE / 'cost.txt'))", "cost.txt", "{}"),
    ],
)
def test_an_edit_to_what_a_hook_imports_or_opens_is_noticed(body, file, content, run, write, tmp_path):
    (tmp_path / "deep").mkdir()
    write("line.py", LINE.format(body))
    write(file, content.format(1))
    assert [each["cost"] for each in run("1")] == [2]
    write(file, content.format(7))
    for pick in ("1", "1-2"):
        with pytest.raises(InputError, match=file):
            run(pick)
    write(file, content.format(1))
    assert [each["cost"] for each in run("1-3")] == [2, 2, 2]


# A worker runs ahead of the reports on its progress, so these lines wait for the edit.
WAITING = """
class Waiting(Line):
    def successors(self, n):
        while (HERE / "cost.txt").stat().st_size < 2:
            pass
        return super().successors(n)

def lines():
    return [Line(), Waiting(), Waiting()]
"""


def test_an_edit_while_the_experiment_runs_stops_it(run, write, tmp_path):
    write("line.py", LINE.format("return int(open('cost.txt').read())") + WAITING)
    write("cost.txt", "1")
    with pytest.raises(InputError, match=r"cost\.txt"):
        run("1-3", progress=lambda done, total: done == 1 and write("cost.txt", "77"))
    assert (tmp_path / "out" / "runs.jsonl").read_text().count("\n") == 1


def test_a_file_that_joins_the_instances_is_noticed(run, write):
    found = "\nCOSTS = [int(file.read_text()) for file in sorted(HERE.glob('*.txt'))]"
    write("line.py", LINE.format("return COSTS[0]") + found)
    write("b.txt", "1")
    run("1")
    write("a.txt", "7")
    with pytest.raises(InputError, match=r"\*\.txt"):
        run("1-2")


def test_a_module_that_was_missing_is_noticed_when_it_comes(run, write):
    write("line.py", LINE.format("try: import settings\n    except ImportError: return 1\n    return 7"))
    run("1")
    write("settings.py", "x = 1")
    with pytest.raises(InputError, match=r"settings\.py"):
        run("1-2")


def test_what_no_run_uses_and_what_runs_write_may_change(run, write):
    logs = "open('log.txt', 'a').write('called'); open('log.txt').read(); return 1"
    write("line.py", LINE.format(logs) + "\nif __name__ == '__main__':\n    import plots")
    write("plots.py", "")
    run("1")
    write("plots.py", "this is not even Python")
    assert len(run("1-3")) == 3


def test_a_heuristics_own_data_may_change_once_it_is_dropped(run, write):
    write("line.py", LINE.format("return 1"))
    write("h.py", "def h(n):\n    return int(open('weights.txt').read())")
    write("weights.txt", "0")
    both = 'heuristics = ["h.py:h", "zero"]'
    run("1-2", both)
    write("weights.txt", "1")
    with pytest.raises(InputError, match=r"weights\.txt"):
        run("1-3", both)
    assert len(run("1-3", 'heuristics = ["zero"]')) == 3


def test_a_module_that_only_a_function_imports_is_sent_to_the_workers(run, write, tmp_path):
    write("line.py", LINE.format("import rules; return rules.COST"))
    write("rules.py", "COST = 4")
    runs = run("1", progress=lambda done, total: (tmp_path / "rules.py").unlink(missing_ok=True))
    assert runs[0]["cost"] == 8


def test_a_worker_that_cannot_load_the_puzzle_stores_nothing(run, write, tmp_path):
    write("line.py", LINE.format("return 1") + "\nopen('needed.txt')")
    write("needed.txt", "")
    with pytest.raises(InputError, match=r"could not load the puzzle.*needed\.txt"):
        run("1-3", progress=lambda done, total: (tmp_path / "needed.txt").unlink())
    assert (tmp_path / "out" / "runs.jsonl").read_text() == ""


def test_a_folder_from_the_first_release_is_reported_and_extended(tmp_path):
    shutil.copytree(Path(__file__).parent / "first_release", tmp_path, dirs_exist_ok=True)
    out, experiment = tmp_path / "out", tmp_path / "experiment.toml"
    before = (out / "runs.jsonl").read_bytes()
    write_report(out)
    rows = list(csv.DictReader((out / "runs.csv").read_text().splitlines()))
    assert [row["cost"] for row in rows] == ["2", "2", "3", "3"]
    assert {row["assumes"] for row in rows} == {"the heuristic never overestimates"}
    experiment.write_text(experiment.read_text().replace("1-2", "1-3"))
    assert [run["cost"] for run in run_experiment(experiment, out)] == [2, 2, 3, 3, 4, 4]
    assert (out / "runs.jsonl").read_bytes().startswith(before)
    assert "0.1.0" in write_report(out)[-1].read_text()
