"""Under `auto`, no failure of the compiler's is the user's problem."""

import resource

import numpy as np
import pytest

from statesearch import CannotCompile, Problem, solve
from statesearch.compiler.ir import native
from statesearch.engine.compiled import programs


def long_walk():
    class Walk(Problem):
        initial, state_count = 0, np.int64(60_001)

        def is_goal(self, n):
            return n == 60_000

        def successors(self, n):
            yield "on", n + 1, 1

        def state_index(self, n):
            return n

    return Walk()


def test_without_a_failure_it_is_compiled(eager):
    assert solve(long_walk()).engine == "compiled"


@pytest.mark.parametrize("error", [OSError, ImportError, MemoryError, RecursionError, KeyError])
@pytest.mark.parametrize(("owner", "name"), [(programs.Programs, "make"), (native.Library, "__init__")])
def test_a_failure_to_translate_or_load(owner, name, error, eager, monkeypatch):
    def fail(*arguments):
        raise error("broken")

    monkeypatch.setattr(owner, name, fail)
    result = solve(long_walk())
    assert (result.cost, result.engine) == (60_000, "python")
    assert "broken" in result.why_python
    with pytest.raises(CannotCompile, match="broken"):
        solve(long_walk(), engine="compiled")


@pytest.mark.long
@pytest.mark.parametrize("megabytes", [300, 700])
def test_too_little_address_space_for_llvm(megabytes, write, cli):
    write(
        "slow.py",
        """
from statesearch import Problem

class Slow(Problem):
    initial = 0
    def is_goal(self, n):
        return n == 2500
    def successors(self, n):
        yield max(range(20_000)), n + 1, 1
""",
    )

    def restrict():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    assert '"cost": 2500' in cli("solve", "slow.py:Slow", "--json", preexec_fn=restrict).stdout
