"""A `Search` goes on through edits to its map, and its answer is right for the map as it is."""

import math
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest

from puzzles.grid import Grid, GridMap
from statesearch import Search, distances, solve

INF = math.inf
RULES = [(4, "never"), (8, "never"), (8, "one"), (8, "always")]


def assert_walkable(problem, cells):
    assert all(b in [child for _, child, _ in problem.successors(a)] for a, b in pairwise(cells))


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [(each, None) for each in ("astar", "dijkstra", "jps", "weighted:2", "bfs", "ida", "bidirectional")]
    + [("astar", "differential:2"), ("astar", "euclidean")],
)
def test_every_result_is_right_for_the_map_as_it_is(algorithm, heuristic, engine):
    for seed in range(80):
        rng = random.Random(seed)
        costs = [1, 1, INF] if algorithm == "jps" or seed % 2 else [1, 2, 3, 0.5 + seed % 3, INF]
        cells = np.array([[rng.choice(costs[:-1] * 2 + [INF]) for _ in range(7)] for _ in range(6)], float)
        cells[0, 0] = cells[5, 6] = 1
        ground = GridMap.from_array(cells, wall=INF)
        problem = Grid(ground, (0, 0), (6, 5), *rng.choice(RULES))
        search = Search(problem, algorithm, heuristic, engine=engine)
        for _ in range(15):
            result = search.run(expansion_limit=rng.choice([1, 2, 5]))
            if not result.limit:
                break
            assert_walkable(problem, result.closest)
            best = solve(problem, "dijkstra", engine="python")
            assert not best or (result.lower_bound or 0) <= best.cost + 1e-9
            ground.set_cost([(rng.randrange(7), rng.randrange(6)) for _ in range(2)], rng.choice(costs))
        result, best = search.run(), solve(problem, "dijkstra", engine="python")
        assert result.status == best.status
        assert_walkable(problem, result.states or result.closest)
        if result:
            moves = zip(result.states, result.actions, strict=False)
            paid = sum(
                cost for cell, way in moves for name, _, cost in problem.successors(cell) if name == way
            )
            assert result.cost == pytest.approx(paid)
            assert result.cost <= (result.factor or INF) * best.cost + 1e-9
        else:
            assert problem.heuristic(result.closest[-1]) == problem.heuristic(best.closest[-1])


def two_rooms():
    cells = np.ones((100, 200), bool)
    cells[:70, 50] = cells[99, 199] = False
    return GridMap.from_array(cells)


@pytest.mark.parametrize("algorithm", [None, "astar", "weighted:1.1", "bfs"])
@pytest.mark.parametrize(("cell", "cost"), [((190, 5), INF), ((199, 99), 1), ((0, 0), INF)])
def test_it_goes_on_after_an_edit_that_cannot_matter(algorithm, cell, cost, engine):
    ground = two_rooms()
    problem = Grid(ground, (10, 10), (90, 10))
    whole, search = solve(problem, algorithm), Search(problem, algorithm, engine=engine)
    search.run(expansion_limit=whole.stats.expanded - 1)
    ground.set_cost(cell, cost)
    assert search.run(expansion_limit=1).cost == whole.cost


def test_it_takes_a_door_that_opens_behind_it(engine):
    ground = two_rooms()
    search = Search(Grid(ground, (10, 10), (90, 10)), "astar", engine=engine)
    search.run(expansion_limit=2500)
    ground.set_cost((50, 10), 1)
    result = search.run(expansion_limit=100)
    assert (result.cost, result.stats.expanded > 2500) == (80, True)


def test_a_subclass_with_other_moves_starts_again():
    class WithLeaps(Grid):
        def successors(self, cell):
            yield from super().successors(cell)
            if cell == (10, 10) and self.map.cost((199, 99)) == 1:
                yield "leap", (90, 10), 1

    ground = two_rooms()
    search = Search(WithLeaps(ground, (10, 10), (90, 10)), "dijkstra")
    search.run(expansion_limit=50)
    ground.set_cost((199, 99), 1)
    assert search.run().actions == ["leap"]


def test_a_new_start_keeps_to_the_limit():
    ground = GridMap.from_array(np.ones((1, 50), bool))
    search = Search(Grid(ground, (0, 0), (49, 0)), "astar", engine="python")
    search.run(expansion_limit=45)
    ground.set_cost((20, 0), 3)
    assert search.run(expansion_limit=10).stats.expanded == 6
    assert search.run().cost == 51


@pytest.mark.parametrize("algorithm", ["astar", "jps", "any-angle"])
def test_a_unit_walks_up_to_its_goal_on_the_map_as_it_is(algorithm, engine):
    for seed in range(40):
        rng = random.Random(seed)
        cells = [(x, y) for x in range(6) for y in range(5) if (x, y) != (0, 0)]
        moves, goal = rng.choice([4, 8]), rng.choice(cells)
        first = Grid(np.ones((5, 6), bool), (0, 0), goal, moves, walk_up=True)
        first.map.set_cost(rng.sample(cells, 8), INF)
        problem = pickle.loads(pickle.dumps(first)) if seed % 2 else first
        search = Search(problem, algorithm, engine=engine)
        while (result := search.run(expansion_limit=1)).limit:
            problem.map.set_cost(rng.choice([goal, rng.choice(cells)]), rng.choice([1, INF]))
        fresh = Grid(problem.map, (0, 0), goal, moves, walk_up=True)
        expected = solve(fresh, "astar")
        assert problem.goals() == fresh.goals() and result.status == expected.status
        if result.path:
            assert result.path[-1] in fresh.goals() and result.cost <= expected.cost + 1e-9


def test_a_search_goes_on_from_the_starts_that_are_still_open():
    ground = GridMap.from_array(np.ones((1, 5), bool))
    search = Search(Grid(ground, (0, 0), (4, 0)), "astar", starts={(0, 0): 0, (1, 0): 2})
    search.run(expansion_limit=1)
    ground.set_cost((0, 0), INF)
    assert search.run().cost == 5


def test_no_cell_is_reached_if_every_start_is_over_the_budget(engine):
    found = distances(Grid(np.ones((1, 2), bool), (0, 0)), 3, starts={(0, 0): 4}, engine=engine)
    assert found.to_array().tolist() == [[INF, INF]]
