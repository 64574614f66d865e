"""Problems written with no thought of the compiler: python -m benchmarks.everyday [NAME ...]

Each way of solving each problem runs once, in a process of its own, with an empty cache. Needs Linux.
"""

import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import textbook
from benchmarks.harness import ROOT, write_bytecode
from statesearch import solve
from tests import problems

WAYS = ("heapq", "compiled", "auto", "python")


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def run_here(name, way):
    """Compiled code is compiled beforehand, for another instance, so its time includes packing the data."""
    setup = 0
    if way == "compiled":
        setup = solve(problems.sample(name, "large"), engine=way, expansion_limit=1).stats.setup_seconds
    problem = problems.sample(name, "large")
    Path("/proc/self/clear_refs").write_text("5")  # which starts the peak afresh
    before, began = megabytes("VmRSS"), time.process_time()
    cost = textbook.astar(problem)[0] if way == "heapq" else solve(problem, engine=way).cost
    seconds, peak = time.process_time() - began, megabytes("VmHWM")
    expected = problems.EXPECTED[name]["large"]
    assert cost == expected or math.isclose(cost, expected), (name, way, cost)
    print(json.dumps({"seconds": seconds, "setup": setup, "peak": peak, "growth": peak - before}))


def measure(name, way):
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"STATESEARCH_CACHE": cache, "OPENBLAS_NUM_THREADS": "1"}
        line = [sys.executable, "-m", "benchmarks.everyday", "--child", name, way]
        return json.loads(
            subprocess.run(line, stdout=subprocess.PIPE, check=True, cwd=ROOT, env=environment).stdout
        )


def report(names):
    print(
        "| Problem | heapq, seconds | Gain, compiled | Gain, by default | Gain, in Python |",
        end="",
    )
    print(" Seconds to compile | MB for the search: heapq | compiled |\n|---|" + "--:|" * 7)
    gains, peaks = {way: [] for way in WAYS[1:]}, {"heapq": [], "compiled": []}
    for name in names:
        runs = {way: measure(name, way) for way in WAYS if way != "compiled" or name in problems.COMPILE}
        cells = [name, f"{runs['heapq']['seconds']:.2f}"]
        for way, found in gains.items():
            found += [runs["heapq"]["seconds"] / runs[way]["seconds"]] if way in runs else []
            cells.append(f"{found[-1]:.1f}" if way in runs else "-")
        cells.append(f"{runs['compiled']['setup']:.1f}" if "compiled" in runs else "-")
        for way, found in peaks.items():
            found += [runs[way]["peak"]] if way in runs else []
            cells.append(f"{runs[way]['growth']:.1f}" if way in runs else "-")
        print(f"| {' | '.join(cells)} |", flush=True)
    means = (f"**{statistics.geometric_mean(found):.3g}**" for found in gains.values())
    print(f"| **Geometric mean** | | {' | '.join(means)} | | | |\n")
    for way, found in peaks.items():
        print(f"Whole process, {way}: {min(found):.0f} to {max(found):.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        run_here(*sys.argv[2:])
    else:
        write_bytecode()
        report(sys.argv[1:] or sorted(problems.EXPECTED))
