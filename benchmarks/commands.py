"""Whole commands, by the clock on the wall: starting up, changing engine, and using two cores."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import DATA, ROOT, WORKS, Done, Work, yardstick
from benchmarks.maps import SCENARIO

KORF, CRUCIBLE = DATA / "tiles" / "korf100.txt", f"{ROOT / 'tests' / 'problems' / 'crucible.py'}:large"
HARDEST = "solve", "tiles", "8 6 7 2 5 4 3 0 1", "--json"


def run(*arguments, cache=None):
    environment = (
        os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | ({"STATESEARCH_CACHE": cache} if cache else {})
    )
    began = time.perf_counter()
    line = [sys.executable, "-m", "statesearch", *map(str, arguments)]
    out = subprocess.run(line, stdout=subprocess.PIPE, check=True, env=environment).stdout
    seconds = time.perf_counter() - began
    return Done(
        [json.loads(line)["cost"] for line in out.splitlines() if line.startswith(b"{")], seconds=seconds
    )


def warm(*arguments):
    DATA.stat()
    run(*arguments)
    return partial(run, *arguments)


def cold(*arguments, after=None):
    """With an empty cache, or one that has seen only another command."""
    DATA.stat()

    def timed():
        with tempfile.TemporaryDirectory() as cache:
            if after:
                run(*after, cache=cache)
            return run(*arguments, cache=cache)

    return timed


def experiment(settings, jobs, boards=None):
    DATA.stat()

    def timed():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "boards.txt").write_text(boards or KORF.read_text())
            Path(folder, "exp.toml").write_text(f'puzzle = "tiles"\ninstances = "boards.txt"\n{settings}')
            seconds = run(
                "experiment", "run", Path(folder, "exp.toml"), "--out", folder, "--jobs", jobs
            ).seconds
            runs = map(json.loads, Path(folder, "runs.jsonl").read_text().splitlines())
            return Done(sorted(each["cost"] for each in runs), seconds=seconds)

    for name in re.findall(
        r"pdb:[0-9-]+|linear-conflict", settings
    ):  # so that neither contender builds the tables
        run(
            "solve",
            "tiles",
            KORF,
            "--goal",
            "blank-first",
            "--pick",
            79,
            "--heuristic",
            name,
            "--engine",
            "compiled",
        )
    return timed


def cpp_process():
    timed = yardstick("grid", [SCENARIO.with_suffix(""), SCENARIO])

    def whole():
        began = time.perf_counter()
        timed()
        return Done(seconds=time.perf_counter() - began)

    return whole


COMPILED = *HARDEST, "--engine", "compiled"
ONE_HARD = (
    "solve",
    "tiles",
    KORF,
    "--goal",
    "blank-first",
    "--pick",
    1,
    "--algorithm",
    "ida",
    "--heuristic",
    "manhattan",
    "--json",
)
MANY = """options = { goal = "blank-first" }
pick = "4-13"
algorithms = ["ida"]
heuristics = ["linear-conflict", "pdb:5-5-5", "pdb:4-4-4-3"]
"""

WORKS["start"] = Work(
    "The hardest 8-puzzle, whole command",
    {
        "by default": partial(cold, *HARDEST),
        "compiled, first on this machine": partial(cold, *COMPILED),
        "compiled, first of this puzzle": partial(
            cold, *COMPILED, after=["solve", "grid", "S.G", "--engine", "compiled"]
        ),
        "compiled, again": partial(warm, *COMPILED),
    },
)
for how, name in (cold, "an empty cache"), (warm, "a warm cache"):
    WORKS[f"auto-{how.__name__}"] = Work(
        f"The crucible problem with {name}, whole command",
        {
            engine: partial(how, "solve", CRUCIBLE, "--json", "--engine", engine)
            for engine in ("auto", "python", "compiled")
        },
    )
WORKS["grid-process"] = Work(
    "brc202d, A*, whole command",
    {
        "C++": cpp_process,
        "statesearch": partial(warm, "solve", "grid", SCENARIO, "--algorithm", "astar", "--json"),
    },
    same_costs=False,
)
WORKS["jobs"] = Work(
    "An experiment of 30 runs", {f"--jobs {n}": partial(experiment, MANY, n) for n in (2, 1)}
)
WORKS["split"] = Work(
    "IDA* on Korf's 1, whole command",
    {f"--jobs {n}": partial(warm, *ONE_HARD, "--jobs", n) for n in (2, 1)},
)
WORKS["overhead"] = Work(
    "An experiment of 10,000 tiny runs",
    {"statesearch": partial(experiment, "", 1, "1 2 3 4 5 6 7 0 8\n" * 10_000)},
)
