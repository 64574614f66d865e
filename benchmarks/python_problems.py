"""Problems written in everyday Python, with no thought of the compiler."""

import importlib
import statistics
import sys
import time
from functools import partial

from benchmarks import textbook
from benchmarks.harness import DATA, WORKS, Done, Work, ours
from examples import hanoi
from statesearch import solve

COMPILED = [
    "fifteen_puzzle",
    "pancake",
    "crucible",
    "knight",
    "blizzard_valley",
    "water_jugs",
    "terrain_robot",
]
OTHERS = ["blocks_world", "hanoi", "keys_and_doors", "klotski", "word_ladder"]


def sample(name):
    sys.dont_write_bytecode = True
    sys.path.append(str(DATA.parent / "problems"))
    return importlib.import_module(name).large()


def each_of(names, engine):
    """The geometric mean of their times."""
    problems = list(map(sample, names))
    runs = [
        ours([each], engine=engine) if engine else lambda each=each: Done([textbook.astar(each)[0]])
        for each in problems
    ]

    def timed():
        costs, times = [], []
        for run in runs:
            began = time.process_time()
            costs += run().costs
            times.append(time.process_time() - began)
        return Done(
            costs, note=" ".join(f"{each:.2g}" for each in times), seconds=statistics.geometric_mean(times)
        )

    return timed


def towers(version):
    problem, heuristic = hanoi.versions(10)[version]
    engine = "python" if version == "plain" else "compiled"
    solve(problem, heuristic=heuristic, engine=engine, expansion_limit=1)
    return lambda: Done([solve(problem, heuristic=heuristic, engine=engine).cost])


WORKS["everyday"] = Work(
    "Seven everyday problems that compile; geometric mean",
    {"statesearch": partial(each_of, COMPILED, "compiled"), "heapq": partial(each_of, COMPILED, None)},
)
WORKS["python"] = Work(
    "Those and five more, in Python; geometric mean",
    {
        "heapq": partial(each_of, COMPILED + OTHERS, None),
        "statesearch in Python": partial(each_of, COMPILED + OTHERS, "python"),
    },
)
WORKS["hanoi"] = Work(
    "Hanoi with four pegs and ten disks",
    {name: partial(towers, name) for name in ("plain", "fixed", "packed", "with a table")},
)
