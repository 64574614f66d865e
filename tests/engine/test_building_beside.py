"""Python goes on while a helper process builds the code."""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from statesearch import Problem, Search, solve
from statesearch.compiler.ir import builds, llvm
from statesearch.engine import compiling
from statesearch.engine.choice import Auto
from statesearch.engine.compiled import program
from statesearch.engine.limits import Meter
from tests import problems
from tests.graphs import observable

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def nothing_is_built(monkeypatch, tmp_path, new_histories):
    monkeypatch.setenv("STATESEARCH_CACHE", str(tmp_path))
    monkeypatch.setattr(builds, "_cores", lambda: 2)
    monkeypatch.setattr(compiling, "_GRANTED", 100)
    monkeypatch.setattr(program, "_GRANTED", 100)


class Count(Problem):
    initial = 0

    def __init__(self, goal=-1):
        self.goal = goal

    def is_goal(self, n):
        return n == self.goal

    def successors(self, n):
        yield "on", n + 1, 1


def run_until(search, is_done):
    deadline = time.monotonic() + 100
    while not is_done(result := search.run(expansion_limit=2000)):
        assert time.monotonic() < deadline
        time.sleep(0.01)  # or else an endless search would fill the memory
    return result


def the_program():
    [[found]] = compiling.history_of(Count).programs.programs.values()
    return found


def helpers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):  # it has just ended
            found += [child] if llvm.__file__ in child.cmdline() else []
    return found


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name == "statesearch build"]


def test_python_goes_on_until_the_quick_build_is_there_and_the_best_follows(monkeypatch):
    monkeypatch.setattr(llvm, "object_code", None)  # so nothing is built in this process
    monkeypatch.setattr(program, "_SECONDS_ON_THE_QUICK_BUILD", 0)
    search = Search(Count(), "astar")
    assert run_until(search, lambda _: helpers()).engine == "python"
    run_until(search, lambda result: result.engine == "compiled")
    assert not the_program().is_best
    assert run_until(search, lambda _: the_program().is_best).engine == "compiled"
    assert not (helpers() or our_threads())


def test_a_helper_ends_with_its_search_unless_a_batch_needs_it(monkeypatch):
    monkeypatch.setattr(compiling.Compilation, "is_due", lambda self: True)
    assert solve(Count(5)).engine == "python"
    assert not (helpers() or our_threads())
    assert solve(Count(5)).engine == "python"
    for thread in our_threads():
        thread.join()
    assert not helpers()
    assert solve(Count(5)).engine == "compiled"


def test_a_helper_ends_with_a_search_that_is_dropped():
    search = Search(Count(), "astar")
    run_until(search, lambda _: helpers())
    del search
    assert not (helpers() or our_threads())


def test_a_batch_with_no_time_to_translate_still_takes_up_a_build(monkeypatch):
    monkeypatch.setattr(compiling.Compilation, "is_due", lambda self: True)
    solve(Count(5))
    monkeypatch.setattr(Meter, "time_left", lambda self: 0.01)
    solve(Count(5))
    for thread in our_threads():
        thread.join()
    assert solve(Count(5)).engine == "compiled"


def test_threads_that_are_the_first_to_compile_a_class_share_its_programs(monkeypatch):
    both_are_importing, load = threading.Barrier(2), compiling.imported

    def slowly(name):
        if compiling.history_of(Count).programs is None and name == compiling.COMPILED_ENGINE:
            both_are_importing.wait(60)
        return load(name)

    monkeypatch.setattr(compiling, "imported", slowly)
    searches = [Search(Count(), algorithm) for algorithm in ("astar", "beam:1")]
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(
            lambda each: run_until(each, lambda r: r.engine == "compiled" or r.why_python), searches
        )
    assert [result.engine for result in results] == ["compiled"] * 2


@pytest.mark.parametrize("executable", ["", "/nowhere/python", "blender"])
def test_with_no_way_to_start_a_process_it_builds_in_this_one(executable, monkeypatch):
    monkeypatch.setattr(sys, "executable", executable)
    assert solve(Count(1_000_000)).engine == "compiled"


def test_a_helper_that_fails_is_done_without(monkeypatch, write):
    monkeypatch.setattr(llvm, "__file__", write("broken.py", "raise SystemExit(1)"))
    run_until(Search(Count(), "astar"), lambda result: result.engine == "compiled")


def test_a_script_with_no_guard_runs_once_and_what_python_prints_does_no_harm(write, tmp_path):
    write("sitecustomize.py", "print('hello')")
    script = write(
        "script.py",
        """
import statesearch
from statesearch.compiler.ir import builds, llvm
builds._cores, llvm.object_code = lambda: 2, None
class Count(statesearch.Problem):
    initial = 0
    def is_goal(self, n): return False
    def successors(self, n): yield "on", n + 1, 1
open(__file__ + ".log", "a").write("ran ")
search = statesearch.Search(Count())
while search.run(expansion_limit=1000).engine == "python": pass
""",
    )
    subprocess.run(
        [sys.executable, script], check=True, timeout=100, env=os.environ | {"PYTHONPATH": tmp_path}
    )
    assert (tmp_path / "script.py.log").read_text() == "ran "


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_a_helper_of_its_own():
    search = Search(Count(), "astar")
    run_until(search, lambda _: helpers())

    def go_on():
        run_until(search, lambda result: result.engine == "compiled")

    child = multiprocessing.get_context("fork").Process(target=go_on)
    child.start()
    go_on()
    child.join(100)
    assert child.exitcode == 0


@pytest.mark.parametrize("name", ["word_ladder", "vault", "blocks_world"])
def test_a_change_of_build_in_the_middle_of_a_search_changes_nothing(name, monkeypatch):
    monkeypatch.setattr(builds, "_cores", lambda: 1)
    monkeypatch.setattr(compiling.Compilation, "is_due", lambda self: True)
    problem = problems.sample(name, "small")
    search = Search(problem, "astar")
    assert search.run(expansion_limit=3).engine == "compiled"
    monkeypatch.setattr(program, "_SECONDS_ON_THE_QUICK_BUILD", 0)
    result = search.run()
    [[built]] = compiling.history_of(type(problem)).programs.programs.values()
    assert (built.is_best, len(built._libraries)) == (True, 2)
    assert observable(result) == observable(solve(problem, "astar", engine="compiled"))


def test_a_machine_too_slow_to_translate_the_kernel_in_a_moment_still_compiles(monkeypatch):
    monkeypatch.setattr(program, "_GRANTED", 0)
    monkeypatch.setattr(program, "_kernel_texts", {})
    result = run_until(Search(Count(), "astar"), lambda result: result.engine == "compiled")
    assert result.why_python == ""


def test_a_short_piece_of_our_own_work_waits_only_for_the_quick_build(monkeypatch):
    built, build = [], llvm.object_code
    monkeypatch.setattr(llvm, "object_code", lambda *given: built.append(given[2]) or build(*given))
    assert solve(Count(9), engine=Auto.ON_THE_QUICK_BUILD).engine == "compiled"
    assert built == [True, True]  # the hooks and the kernel
    assert solve(Count(9), engine="compiled").cost == 9
    assert built == [True, True, False]
