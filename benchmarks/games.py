"""What a game asks of a map: straight paths, and many units that wait for theirs while the map changes."""

import math
import random
import time
from collections import deque
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.harness import DATA, WORKS, Done, Work
from benchmarks.maps import every_tenth
from puzzles.grid import Grid, read_map
from statesearch import Search, solve

UNITS, FRAME_SECONDS = 200, 0.004


def with_lengths(algorithm):
    return every_tenth(algorithm, lambda done: f"mean length {np.mean(done.costs):.1f}")


def require_right(problem, result):
    best = solve(problem, "dijkstra", engine="compiled")
    assert result.status == best.status
    assert all(problem.map.line_of_sight(*line) for line in pairwise(result.states))
    if result:
        assert math.isclose(
            result.cost, sum(math.dist(*line) for line in pairwise(result.states)), abs_tol=1e-9
        )
        assert result.cost <= best.cost + 1e-6


def waiting_units(algorithm, edits=1, name="Aftershock", engine="compiled"):
    """The units take turns. Each answer is checked on the map as it then is, which is not timed."""
    ground, rng = read_map(DATA / "grids" / f"{name}.map"), random.Random(1)
    ends = rng.sample([(x, y) for y, x in np.argwhere(ground.kinds_by_row()).tolist()], 2 * UNITS)
    problems = [Grid(ground, *pair) for pair in zip(ends[:UNITS], ends[UNITS:], strict=True)]
    solve(Grid(ground.copy(), ends[0], ends[1]), algorithm, engine=engine)

    def timed():
        waiting, frames = deque((each, Search(each, algorithm, engine=engine)) for each in problems), []
        while waiting:
            began, answers = time.perf_counter(), []
            for _ in range(edits):
                cell = rng.randrange(ground.width), rng.randrange(ground.height)
                ground.set_cost(cell, math.inf if ground.cost(cell) == 1 and cell not in ends else 1)
            while waiting and (left := began + FRAME_SECONDS - time.perf_counter()) > 0:
                problem, search = waiting.popleft()
                result = search.run(time_limit=left)
                waiting.append((problem, search)) if result.limit else answers.append((problem, result))
            frames.append(time.perf_counter() - began)
            for answer in answers:
                require_right(*answer)
        usual, slow = 1000 * np.percentile(frames, [50, 95])
        note = f"{len(frames)} frames: median {usual:.1f} ms, 95th percentile {slow:.1f} ms"
        return Done(seconds=sum(frames), note=note, is_here=True)

    return timed


WORKS["straight"] = Work(
    "brc202d, every tenth query, in straight lines",
    {algorithm: partial(with_lengths, algorithm) for algorithm in ("astar", "any-angle")},
    same_costs=False,
)
WORKS["units"] = Work(
    f"Aftershock (512x512), {UNITS} units that share 4 ms in each frame",
    {
        "A*, with no edits": partial(waiting_units, "astar", edits=0),
        "A*, with an edit in each frame": partial(waiting_units, "astar"),
        "the default, with the same": partial(waiting_units, None),
        "any-angle, with the same": partial(waiting_units, "any-angle"),
    },
)
