"""A user's typed program passes strict checkers."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT, skip_unless

pytestmark = pytest.mark.long

PROGRAM = """
from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_type

from statesearch import Problem, Result, Search, solutions, solve

Square = tuple[int, int]

class Walk(Problem[Square, str]):
    def is_goal(self, square: Square) -> bool:
        return square == (2, 0)

    def successors(self, square: Square) -> Iterator[tuple[str, Square, int]]:
        yield "east", (square[0] + 1, square[1]), 1

    def heuristic(self, state: Square) -> float:
        return 0

class OnTheClass(Walk):
    initial = (0, 0)

class OnTheInstance(Walk):
    def __init__(self) -> None:
        self.initial: Square = (0, 0)

@dataclass(frozen=True)
class AsAField(Walk):
    initial: Square

class AsAProperty(Walk):
    @property
    def initial(self) -> Square:
        return (0, 0)

def cost_of(result: Result) -> object:
    return result.cost

result = assert_type(solve(AsAProperty()), Result[Square, str])
assert_type(result.states, list[Square])
assert_type(Search(OnTheClass()).run().actions, list[str])
assert_type(next(solutions(AsAField((0, 0)))).states, list[Square])
print(cost_of(solve(OnTheInstance())))
"""
MISTAKE = "steps: list[int] = result.actions\n"


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_states_and_actions_keep_their_types(checker, write, tmp_path):
    skip_unless(checker == "mypy" or shutil.which("node"), "pyright needs node")
    write("pyrightconfig.json", json.dumps({"typeCheckingMode": "strict", "extraPaths": [str(ROOT)]}))
    write("mypy.ini", f"[mypy]\nstrict = True\nmypy_path = {ROOT}\nfollow_imports = silent")
    options = ["--pythonpath", sys.executable] if checker == "pyright" else []
    command = [sys.executable, "-m", checker, *options, write("program.py", PROGRAM + MISTAKE)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if "error:" in line]
    assert len(errors) == 1, done.stdout + done.stderr
    assert f"program.py:{PROGRAM.count(chr(10)) + 1}:" in errors[0]


def test_the_typed_program_runs(write):
    assert subprocess.check_output([sys.executable, write("program.py", PROGRAM)]).strip() == b"2"
