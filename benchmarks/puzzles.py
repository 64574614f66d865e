"""Sliding tiles and Rush Hour."""

import time
from functools import partial

from benchmarks import textbook
from benchmarks.harness import DATA, WORKS, Done, Work, ours, yardstick
from puzzles.rushhour import RushHour
from puzzles.tiles import Tiles


def korf(*numbers):
    lines = (DATA / "tiles" / "korf100.txt").read_text().split("\n")
    return [Tiles(map(int, lines[number - 1].split()), "blank-first") for number in numbers]


def against_cpp(algorithm, *numbers, setup=None):
    return {
        "C++": lambda: yardstick("tiles", *([algorithm, *each.initial] for each in korf(*numbers))),
        "statesearch": setup
        or (lambda: ours(korf(*numbers), algorithm, "manhattan", bytes_each=algorithm == "astar")),
    }


def by_default():
    problems = korf(*range(1, 101))
    ours(problems[:1], "ida", "pdb:6-6-3")
    return ours(problems, engine="auto")


def with_nographs():
    import nographs

    (problem,) = korf(9)

    def timed():
        search = nographs.TraversalAStar(
            lambda state, _: ((child, 1) for _, child, _ in problem.successors(state))
        )
        search.start_from(problem.manhattan, problem.initial, build_paths=True).go_to(problem.goal)
        return Done([len(search.paths[problem.goal]) - 1])

    return timed


def with_didppy():
    import didppy

    (problem,) = korf(9)
    model = didppy.Model()
    kind = model.add_object_type(number=16)
    tiles = [model.add_element_var(object_type=kind, target=tile) for tile in problem.initial]
    steps = model.add_int_table(
        [list(problem.manhattan.steps[16 * tile : 16 * tile + 16]) for tile in range(16)]
    )
    left = model.add_int_var(target=problem.manhattan(problem.initial))
    for blank, moves in enumerate(problem.moves):
        for name, cell in moves:
            change = steps[tiles[cell], blank] - steps[tiles[cell], cell]
            effects = [(tiles[blank], tiles[cell]), (tiles[cell], 0), (left, left + change)]
            cost = didppy.IntExpr.state_cost() + 1
            model.add_transition(
                didppy.Transition(name=name, cost=cost, effects=effects, preconditions=[tiles[blank] == 0])
            )
    model.add_base_case([left == 0])
    model.add_dual_bound(left)
    return lambda: Done([len(didppy.CAASDy(model, quiet=True).search().transitions)])


def with_heapq():
    (problem,) = korf(9)
    return lambda: Done([textbook.astar(problem)[0]])


def hardest_jams():
    lines = sorted((DATA / "rushhour" / "fogleman_sample.txt").read_text().splitlines())
    return [line.split()[1] for line in lines[-150:]]


def over_strings():
    boards = hardest_jams()
    return lambda: Done(list(map(textbook.rush_hour, boards)))


def in_threads(jobs):
    """By the clock, since the CPU time would add up the threads."""
    search = ours(korf(1), "ida", "manhattan", jobs=jobs)

    def timed():
        began = time.perf_counter()
        done = search()
        done.seconds = time.perf_counter() - began
        return done

    return timed


def growing(expansions):
    return ours(korf(88), "astar", "manhattan", expansion_limit=expansions, bytes_each=True)


WORKS["ida"] = Work(
    "15-puzzle, IDA*, Manhattan, Korf's 2, 5 and 6; for each expansion",
    against_cpp("ida", 2, 5, 6),
    "expanded",
)
WORKS["threads"] = Work(
    "IDA* on Korf's 1, the search alone", {f"jobs={n}": partial(in_threads, n) for n in (2, 1)}
)
WORKS["astar"] = Work("15-puzzle, A*, Manhattan, Korf's 2", against_cpp("astar", 2))
WORKS["korf9"] = Work(
    "Korf's 9, A*, Manhattan",
    {
        "statesearch": lambda: ours(korf(9), "astar", "manhattan"),
        "statesearch in Python": lambda: ours(korf(9), "astar", "manhattan", engine="python"),
        "didppy": with_didppy,
        "nographs": with_nographs,
        "heapq": with_heapq,
    },
)
WORKS["korf100"] = Work(
    "Korf's 100 (run once), our defaults with the table built, against IDA* with Manhattan",
    dict(reversed(against_cpp("ida", *range(1, 101), setup=by_default).items())),
    once=True,
)
WORKS["rushhour"] = Work(
    "The 150 hardest Rush Hour boards",
    {
        "statesearch": lambda: ours(list(map(RushHour, hardest_jams()))),
        "breadth-first over strings": over_strings,
    },
)
WORKS["growth"] = Work(
    "A* on Korf's 88, stopped early; for each expansion",
    {"a million states": partial(growing, 540_000), "ten million": partial(growing, 5_600_000)},
    "expanded",
    same_costs=False,
)
