"""One puzzle, from plain to fastest."""

from functools import partial

from benchmarks.harness import WORKS, Done, Work
from examples import hanoi
from statesearch import solve


def towers(version, engine="compiled"):
    problem, heuristic = hanoi.versions(10)[version]
    solve(problem, heuristic=heuristic, engine=engine, expansion_limit=1)
    return lambda: Done([solve(problem, heuristic=heuristic, engine=engine).cost])


WORKS["hanoi"] = Work(
    "Hanoi with four pegs and ten disks",
    {
        "plain, in Python": partial(towers, "plain", "python"),
        **{name: partial(towers, name) for name in ("plain", "fixed", "packed", "with a table")},
    },
)
