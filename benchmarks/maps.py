"""Grid maps, with eight moves and no cutting of corners."""

import math
import time
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.harness import DATA, WORKS, Done, Work, ours, yardstick
from puzzles.grid import Grid, GridMap, load
from statesearch import Search, distances, solve

SCENARIO = DATA / "grids" / "brc202d.map.scen"


def queries(every=1):
    SCENARIO.stat()
    found = load(str(SCENARIO))
    return [found.problem(number) for number in range(1, len(found) + 1, every)]


def in_cpp():
    """The program checks its costs against the scenario's, so those are what it found."""
    timed = yardstick("grid", [SCENARIO.with_suffix(""), SCENARIO])
    listed = [float(line.split()[-1]) for line in SCENARIO.read_text().splitlines()[1:] if line.strip()]
    return lambda: Done(listed, seconds=timed().seconds)


def open_cells(problems):
    grid = problems[0].map
    return np.frombuffer(grid.kinds, np.uint8).reshape(grid.height, grid.width) > 0


def lengths(paths):
    return Done([sum(math.dist(a, b) for a, b in pairwise(path)) for path in paths])


def with_w9():
    from w9_pathfinding import envs, pf

    problems = queries(10)
    rule = {
        "diagonal_movement": envs.DiagonalMovement.only_when_no_obstacle,
        "diagonal_movement_cost_multiplier": math.sqrt(2),
    }
    finder = pf.AStar(envs.Grid(np.where(open_cells(problems), 1, -1).tolist(), **rule))
    return lambda: lengths([finder.find_path(each.initial, each.targets[0]) for each in problems])


def with_tcod():
    import tcod.path

    problems = queries(10)
    free = open_cells(problems).T
    graph, cost, padded = tcod.path.CustomGraph(free.shape), free.astype(np.int8), np.pad(free, 1)
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            if dx and dy:
                sides = np.roll(padded, -dx, 0) & np.roll(padded, -dy, 1)
                graph.add_edge((dx, dy), 8119, cost=cost, condition=sides[1:-1, 1:-1].astype(np.int8))
            elif dx or dy:
                graph.add_edge(
                    (dx, dy), 5741, cost=cost
                )  # its costs are whole, and 8119 / 5741 is near the root of 2
    graph.set_heuristic(cardinal=5741, diagonal=8119)

    def path(problem):
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(problem.initial)
        return finder.path_to(problem.targets[0]).tolist()

    return lambda: lengths(list(map(path, problems)))


def scattered(side):
    cells = np.random.default_rng(1).random((side, side)) > 0.2
    cells[:8, :8] = True
    cells[-2:, -2:] = [[False, False], [False, True]]
    return GridMap.from_array(cells)


def short_queries(side):
    grid = scattered(side)
    return ours([Grid(grid, (0, k % 4), (7, 7 - k % 3)) for k in range(10_000)])


def among_scattered_walls(algorithm):
    grid = scattered(512)
    reached = np.argwhere(distances(Grid(grid, (0, 0))).to_array() < math.inf)[:, ::-1]
    return ours([Grid(grid, *ends) for ends in np.random.default_rng(1).choice(reached, (150, 2))], algorithm)


def whole_map(side):
    return ours([Grid(scattered(side), (0, 0), (side - 1, side - 1))], "astar", bytes_each=True)


def in_slices(seconds):
    """One search over a whole map, as a game would spread it over its frames."""
    problem = Grid(scattered(1000), (0, 0), (999, 999))
    solve(problem, "astar", engine="compiled", expansion_limit=1)

    def timed():
        search, taken = Search(problem, "astar", engine="compiled"), []
        while True:
            began = time.perf_counter()
            result = search.run(time_limit=seconds)
            taken.append(1000 * (time.perf_counter() - began))
            if result.limit is None:
                break
        note = f"{len(taken)} slices: median {np.median(taken):.2f} ms, longest {max(taken):.2f} ms"
        return Done([result.cost], result.stats.expanded, note=note if seconds else "")

    return timed


def every_tenth(algorithm, note_for):
    timed = ours(queries(10), algorithm)

    def with_note():
        done = timed()
        done.note = note_for(done)
        return done

    return with_note


def weighted(algorithm):
    return every_tenth(
        algorithm, lambda done: f"{done.expanded // len(done.costs):,} expanded for each query"
    )


def with_edits(*setup, cost=math.inf):
    """Before each query a cell changes, and the one before changes back. None is on a query's best path."""
    problems = queries(10)
    ground = problems[0].map
    used = {cell for each in problems for cell in solve(each, "astar", engine="compiled").states}
    near = {(x + dx, y + dy) for x, y in used for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    doors = [cell for y, x in np.argwhere(open_cells(problems)) if (cell := (int(x), int(y))) not in near][
        ::7
    ]
    solve(problems[-1], *setup, engine="compiled")
    ground.set_cost(doors[0], cost)
    solve(problems[-1], *setup, engine="compiled")

    def timed():
        done = Done()
        for problem, (last, door) in zip(problems, pairwise(doors), strict=False):
            ground.set_cost(last, 1)
            ground.set_cost(door, cost)
            done.costs.append(
                solve(Grid(ground, problem.initial, problem.targets), *setup, engine="compiled").cost
            )
        return done

    return timed


def our_arrays():
    """tcod's diagonal steps may cut any corner."""
    problems = [Grid(each.map, each.initial, corners="always") for each in queries(50)]
    distances(problems[0], engine="compiled")
    return lambda: farthest(distances(each, engine="compiled").to_array() for each in problems)


def tcod_arrays():
    import tcod.path

    problems = queries(50)
    cost = open_cells(problems).astype(np.int32)

    def array(problem):
        found = tcod.path.maxarray(cost.shape)
        found[problem.initial[::-1]] = 0
        return tcod.path.dijkstra2d(found, cost, 5741, 8119, out=found)

    return lambda: farthest(map(array, problems), 5741)


def farthest(arrays, unit=1):
    """Only making the arrays is timed."""
    done = Done(seconds=0)
    while True:
        began = time.process_time()
        array = next(arrays, None)
        done.seconds += time.process_time() - began
        if array is None:
            return done
        done.costs.append(float(array[array < 2**31 - 1].max() / unit))


WORKS["edits"] = Work(
    "brc202d, every tenth query, with two edits before each",
    {
        "A*, with no edits": lambda: ours(queries(10), "astar"),
        "A*": partial(with_edits, "astar"),
        "A*, where the cell costs 5": partial(with_edits, "astar", cost=5),
        "jump points": partial(with_edits, "jps"),
        "10 landmarks": partial(with_edits, "astar", "differential"),
    },
)
WORKS["arrays"] = Work(
    "brc202d, 51 arrays of distances", {"statesearch": our_arrays, "tcod": tcod_arrays}, tolerance=1e-6
)
WORKS["slices"] = Work(
    "A* over a map of 1000x1000, in slices",
    {"whole": partial(in_slices, None), "2 ms": partial(in_slices, 0.002)},
)
WORKS["weighted"] = Work(
    "brc202d, every tenth query, weighted",
    {name: partial(weighted, name) for name in ("astar", "weighted:3", "weighted:3/reopen")},
    same_costs=False,
)
WORKS["grid"] = Work(
    "brc202d, 2,519 queries",
    {
        "C++ A*": in_cpp,
        "statesearch A*": lambda: ours(queries(), "astar"),
        "statesearch jump points": lambda: ours(queries(), "jps"),
    },
    tolerance=1e-5,
)
WORKS["scattered"] = Work(
    "512x512 with a fifth of the cells walled at random, 150 queries",
    {name: partial(among_scattered_walls, name) for name in ("astar", "default")},
)
WORKS["grid-peers"] = Work(
    "brc202d, every tenth query, A*",
    {"statesearch": lambda: ours(queries(10), "astar"), "w9-pathfinding": with_w9, "tcod": with_tcod},
    tolerance=1e-6,
)
WORKS["short"] = Work(
    "10,000 short queries", {f"{side}x{side}": partial(short_queries, side) for side in (64, 4096)}
)
WORKS["big-map"] = Work(
    "A* over a whole map; for each expansion",
    {f"{side}x{side}": partial(whole_map, side) for side in (1000, 3163)},
    "expanded",
)
