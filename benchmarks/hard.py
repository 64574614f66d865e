"""Puzzles that are too hard for A*: Rubik's cube and TopSpin with no heuristic, and the whole 2x2x2 cube."""

import json
import os
import subprocess
import tempfile
import time
from functools import partial

from benchmarks.harness import WORKS, Done, Work, built_yardstick
from examples.corners import ALL_CORNERS, Pocket
from examples.cube import Cube
from examples.topspin import shuffled
from statesearch import Maximum, distances, solve

THIRTEEN_TURNS = [
    "U R' B' L R2 D2 L2 F' L' D R D' U'",
    "F' D U2 B2 F' D' L2 D' F' D U2 B' R2",
    "L F' U' R' L2 U D' R2 U' R' B2 U' B",
    "R2 B2 D B R' L2 U' B' U D' F R2 U2",
    "R' B2 D2 R' L2 U B L' F2 D U F' U",
]
SIX_TURNS = "U R' B' L R2 D2"
FIFTEEN_TURNS = "L2 U2 F2 L2 F D2 F2 D2 B R2 F R2 F' D' L2"


class PlainCube(Cube):
    """As it is first written."""

    reversible, goals = False, None


def solved(problems, *setup, **options):
    """By the clock on the wall, with compiling and tables."""
    began = time.perf_counter()
    results = [solve(problem, *setup, **options) for problem in problems]
    endings = dict.fromkeys(
        f"{each.algorithm} with {each.heuristic}" if each else f"out of {each.limit}" for each in results
    )
    costs = [each.cost for each in results]
    note = "; ".join(endings) + (f": {', '.join(map(str, costs))}" if any(costs) else "")
    return Done(costs, note=note, seconds=time.perf_counter() - began, is_here=True)


def with_empty_cache(work, *arguments, **options):
    def timed():
        with tempfile.TemporaryDirectory() as os.environ["STATESEARCH_CACHE"]:
            return work(*arguments, **options)

    return timed


def with_tables(problems, heuristic, **options):
    solve(Cube(THIRTEEN_TURNS[0]), "ida", heuristic, engine="compiled", jobs=2)
    return partial(solved, problems, "ida", heuristic, **options)


def in_cpp():
    program = built_yardstick("cube")

    def timed():
        run = json.loads(subprocess.check_output([program], input="\n".join(THIRTEEN_TURNS), text=True))
        return Done(run["costs"], seconds=run["seconds"])

    return timed


def farthest_pocket_cubes():
    began = time.perf_counter()
    found = distances(Pocket())
    hardest = found.farthest()
    note = f"{len(hardest):,} of {len(found):,} positions take {found[hardest[0]]} turns"
    return Done(note=note, seconds=time.perf_counter() - began, is_here=True)


def corners_table():
    began = time.perf_counter()
    ALL_CORNERS.build(Cube(""))
    return Done(seconds=time.perf_counter() - began, is_here=True)


CUBES, RINGS = list(map(Cube, THIRTEEN_TURNS)), [shuffled(16, seed) for seed in range(1, 6)]
WORKS["cube"] = Work(
    "Five cubes of 13 turns, with an empty cache",
    {
        "C++": in_cpp,
        "statesearch": partial(with_empty_cache, solved, CUBES),
        "statesearch, jobs=2": partial(with_empty_cache, solved, CUBES, jobs=2),
    },
)
WORKS["cube-six"] = Work(
    "A cube of six turns, in 2 GB, with an empty cache",
    {
        "as first written": partial(with_empty_cache, solved, [PlainCube(SIX_TURNS)], memory_limit="2GB"),
        "the same, astar": partial(
            with_empty_cache, solved, [PlainCube(SIX_TURNS)], "astar", memory_limit="2GB"
        ),
        "reversible, with goals": partial(with_empty_cache, solved, [Cube(SIX_TURNS)], memory_limit="2GB"),
    },
    same_costs=False,
    once=True,
)
WORKS["cube-fifteen"] = Work(
    "A cube of 15 turns, with the tables built",
    {
        "perimeter:7": partial(with_tables, [Cube(FIFTEEN_TURNS)], "perimeter:7"),
        "and the corners": partial(with_tables, [Cube(FIFTEEN_TURNS)], Maximum("perimeter:7", ALL_CORNERS)),
        "perimeter:8": partial(with_tables, [Cube(FIFTEEN_TURNS)], "perimeter:8"),
    },
    once=True,
)
WORKS["topspin"] = Work(
    "Five shuffled TopSpin rings of 16, in 2 GB, with an empty cache",
    {
        "by default": partial(with_empty_cache, solved, RINGS, memory_limit="2GB"),
        "bidirectional": partial(with_empty_cache, solved, RINGS, "bidirectional", memory_limit="2GB"),
    },
    same_costs=False,
    once=True,
)
WORKS["pocket"] = Work(
    "The farthest 2x2x2 cubes, with an empty cache",
    {"statesearch": partial(with_empty_cache, farthest_pocket_cubes)},
)
WORKS["corners"] = Work(
    "The table of the cube's 88,179,840 corner positions",
    {"statesearch": partial(with_empty_cache, corners_table)},
    once=True,
)
