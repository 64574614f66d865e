"""python -m benchmarks [WORK ...] [--repeats N]"""

import argparse
import math
import platform
import statistics

from benchmarks import (  # noqa: F401
    commands,
    fixed_cost,
    games,
    hard,
    harness,
    hierarchies,
    maps,
    puzzles,
    research,
    roads,
    towers,
)


def spread(values):
    middle = f"{statistics.median(values):.3g}"
    return middle if len(set(values)) == 1 else f"{middle} ({min(values):.3g}-{max(values):.3g})"


def report(name, repeats):
    """Each round runs every contender once, so that a drift in the machine's speed touches all alike."""
    work = harness.WORKS[name]
    rounds = [
        {who: harness.measure(name, who) for who in work.contenders}
        for _ in range(1 if work.once else repeats)
    ]
    first = next(iter(work.contenders))
    entries = []
    for who in work.contenders:
        runs = [(each[who], each[first]) for each in rounds]
        if not all(run and base for run, base in runs):
            entries.append(f"{who}: not at hand")
            continue
        for run, base in runs if work.same_costs else ():
            pairs = zip(run["costs"], base["costs"], strict=True)
            assert all(a == b or math.isclose(a, b, rel_tol=work.tolerance) for a, b in pairs), (
                f"{who} has other costs"
            )
        ratios = [(run["seconds"] / run[work.per]) / (base["seconds"] / base[work.per]) for run, base in runs]
        seconds, run = statistics.median(run["seconds"] for run, _ in runs), runs[-1][0]
        time = f"{seconds:.3g} s" if who == first else f"\u00d7{spread(ratios)}"
        memory = f"{run['peak'] >> 20} MB" if run["peak"] else ""
        entries.append(f"{who}: {', '.join(filter(None, [time, memory, run['note']]))}")
    print(f"| {work.title} | {entries[0]} | {'<br>'.join(entries[1:])} |", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("works", nargs="*", help=f"any of: {' '.join(harness.WORKS)}")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument("--child", help=argparse.SUPPRESS)
arguments = parser.parse_args()
if arguments.child:
    harness.run_here(arguments.works[0], arguments.child)
else:
    harness.write_bytecode()
    print(f"{platform.platform()}, Python {platform.python_version()}\n")
    print("| Work | First | The others |\n|---|---|---|")
    for each in arguments.works or harness.WORKS:
        report(each, arguments.repeats)
