"""When `auto` changes engine. The clock is the tests' own, and runs only as loops expand states."""

import pytest

from statesearch import Problem, solve
from statesearch.compiler.data import effort
from statesearch.engine.choice import Auto
from statesearch.engine.compiled.program import Program
from statesearch.engine.compiled.runner import Runner
from statesearch.engine.history import Records, current_records
from statesearch.engine.limits import Meter
from statesearch.engine.python.best_first import PythonBestFirst


class Clock:
    def __init__(self):
        self.now = 0.0
        self.pace = {"python": lambda n: 1e-3, "compiled": lambda n: 1e-5}  # for the nth expansion
        self.spent = {"python": 0.0, "compiled": 0.0}

    def charging(self, advance):
        def charged(loop, pause_at, limit, seconds):
            before = loop.expanded
            stop = advance(loop, min(pause_at, before + 10), limit, 60)
            taken = sum(map(self.pace[loop.engine], range(before, loop.expanded)))
            self.now, self.spent[loop.engine] = self.now + taken, self.spent[loop.engine] + taken
            return stop

        return charged


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for loop in (PythonBestFirst, Runner):
        monkeypatch.setattr(loop, "advance", clock.charging(loop.advance))
    monkeypatch.setattr(Program, "seconds_to_load", lambda self: 0 if self.functions else 0.5)
    token = current_records.set(Records(clock=lambda: clock.now))
    yield clock
    current_records.reset(token)


class Walk(Problem):
    initial = 0

    def __init__(self, length, tolls=(1,)):
        self.length, self.tolls = length, tolls

    def is_goal(self, n):
        return n == self.length

    def successors(self, n):
        yield "on", n + 1, self.tolls[0]


def test_python_runs_for_as_long_as_compiling_takes(clock):
    assert solve(Walk(200)).engine == "python"
    assert solve(Walk(5000)).engine == "compiled"
    assert clock.spent["python"] == pytest.approx(0.5, abs=0.03)
    assert solve(Walk(1)).engine == "compiled"


def test_short_searches_earn_it_together(clock):
    engines = [solve(Walk(100)).engine for _ in range(8)]
    assert engines[:4] == ["python"] * 4
    assert engines[6:] == ["compiled"] * 2


def test_slower_compiled_code_gives_way_and_stays_away(clock):
    clock.pace["compiled"] = lambda n: 1e-2
    result = solve(Walk(3000))
    assert (result.engine, result.stats.expanded) == ("python", 3000)
    assert "slower" in result.why_python
    assert solve(Walk(100)).engine == "python"
    assert clock.spent["compiled"] < 0.35


def test_compiled_code_that_wins_its_trial_and_then_falls_behind_gives_way(clock):
    clock.pace["compiled"] = lambda n: 5e-4 if n < 1000 else 1e-2
    assert solve(Walk(10_000)).engine == "python"
    assert clock.spent["compiled"] < 3


def test_a_suspended_process_is_no_reason_to_give_way(clock):
    clock.pace["compiled"] = lambda n: 3600 if n == 1000 else 5e-4
    assert solve(Walk(3000)).engine == "compiled"


def test_a_spoilt_trial_is_held_again(clock):
    clock.pace["compiled"] = lambda n: 1e-2
    assert solve(Walk(1000)).engine == "python"
    clock.pace["compiled"] = lambda n: 1e-5
    assert [solve(Walk(3000)).engine for _ in range(3)] == ["python", "python", "compiled"]


def test_expansions_that_get_dearer_on_both_engines_are_no_reason_to_give_way(clock):
    clock.pace = {
        "python": lambda n: 1e-3 if n < 600 else 1.0,
        "compiled": lambda n: 1e-5 if n < 600 else 0.1,
    }
    assert solve(Walk(5000)).engine == "compiled"
    assert clock.spent["python"] < 15


def test_big_data_is_packed_only_once_that_has_been_earned(clock, monkeypatch):
    monkeypatch.setattr(effort, "seconds_to_pack", lambda value: float(isinstance(value, list)))
    tolls = [1] * 100
    assert solve(Walk(900, tolls)).engine == "python"
    assert solve(Walk(4000, tolls)).engine == "compiled"
    assert solve(Walk(10, tolls)).engine == "compiled"
    tolls[0] = 2
    assert solve(Walk(10, tolls)).engine == "python"
    assert solve(Walk(4000, tolls)).engine == "compiled"
    assert solve(Walk(10, tolls)).engine == "compiled"


@pytest.fixture
def little_time(monkeypatch):
    monkeypatch.setattr(Meter, "time_left", lambda self: 0.1)


def test_compiling_that_would_not_fit_the_time_limit_waits_until_it_is_overdue(clock, little_time):
    assert [solve(Walk(2000)).engine for _ in range(4)] == ["python"] * 3 + ["compiled"]


def test_a_batch_compiles_off_the_clock(clock, little_time):
    assert solve(Walk(2000), engine=Auto.IN_A_BATCH).engine == "compiled"


def test_an_experiment_compiles_from_the_start_or_not_at_all(clock):
    assert solve(Walk(3), engine=Auto.FROM_THE_START).engine == "compiled"
    assert clock.spent["python"] == 0
    result = solve(Walk(3, (2**70,)), engine=Auto.FROM_THE_START)
    assert (result.engine, result.cost) == ("python", 3 * 2**70)
