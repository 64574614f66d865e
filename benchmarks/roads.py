"""New York's roads."""

import random
import time
from functools import cache, partial
from itertools import islice, pairwise

import numpy as np

from benchmarks.harness import DATA, WORKS, Done, Work, ours
from puzzles.graph import Graph, Route, distance_matrix, read_graph
from statesearch import distances, solutions


@cache
def graph():
    path = DATA / "graphs" / "USA-road-d.NY.gr.gz"
    path.stat()
    return read_graph(path)


def pairs():
    rng = random.Random(1)
    return [(rng.randrange(len(graph().names)), rng.randrange(len(graph().names))) for _ in range(30)]


def routes():
    return [Route(graph(), a + 1, b + 1) for a, b in pairs()]


@cache
def arcs():
    """The peers would add up repeated arcs, or keep the last."""
    order = np.argsort(-graph().weights)
    ends = zip(graph().sources[order].tolist(), graph().targets[order].tolist(), strict=True)
    return dict(zip(ends, graph().weights[order].tolist(), strict=True))


def sparse_matrix():
    from scipy.sparse import csr_array

    return csr_array((list(map(float, arcs().values())), np.array(list(arcs()), np.int32).T))


def with_scipy(to_goal):
    return scipy_routes(sparse_matrix(), pairs(), to_goal)


def scipy_routes(matrix, ends, to_goal):
    """It cannot stop at a goal, so it is told the goal's distance beforehand."""
    from scipy.sparse.csgraph import dijkstra

    limits = [dijkstra(matrix, indices=a)[b] if to_goal else np.inf for a, b in ends]

    def cost(start, goal, limit):
        found, before = dijkstra(matrix, indices=start, limit=limit, return_predecessors=True)
        path = [goal]
        while path[-1] != start:
            path.append(before[path[-1]])
        return found[goal]

    return lambda: Done([cost(*pair, limit) for pair, limit in zip(ends, limits, strict=True)])


def with_rustworkx():
    import rustworkx

    roads = rustworkx.PyDiGraph()
    roads.extend_from_weighted_edge_list([(*ends, float(weight)) for ends, weight in arcs().items()])

    def cost(start, goal):
        path = rustworkx.dijkstra_shortest_paths(roads, start, goal, weight_fn=float)[goal]
        return sum(map(arcs().get, pairwise(path)))

    return lambda: Done([cost(*pair) for pair in pairs()])


def with_networkx():
    import networkx

    roads = networkx.DiGraph((*ends, {"weight": weight}) for ends, weight in arcs().items())
    return lambda: Done([networkx.single_source_dijkstra(roads, *pair)[0] for pair in pairs()])


def to_all():
    problems = routes()
    distances(problems[0], 0, engine="compiled")
    return lambda: Done(
        [distances(each, engine="compiled").path(graph().names[each.targets[0]]).cost for each in problems]
    )


def our_matrix(is_warm, jobs=None):
    """Timed by the clock."""
    starts, goals = (np.array(each) + 1 for each in zip(*pairs(), strict=True))
    if is_warm:
        distance_matrix(graph(), starts[:1], goals, engine="compiled")

    def timed():
        began = time.perf_counter()
        costs = distance_matrix(graph(), starts, goals, jobs=jobs).ravel().tolist()
        return Done(costs, seconds=time.perf_counter() - began)

    return timed


def scipy_matrix():
    from scipy.sparse.csgraph import dijkstra

    matrix, (starts, goals) = sparse_matrix(), zip(*pairs(), strict=True)
    return lambda: Done(dijkstra(matrix, indices=starts)[:, goals].ravel().tolist())


def rome():
    """networkx takes no parallel edges here, and many minutes for one long route in New York."""
    import networkx

    path = DATA / "graphs" / "rome99.gr"
    path.stat()
    city, roads, rng = read_graph(path), networkx.DiGraph(), random.Random(1)
    roads.add_weighted_edges_from(map(city.edge, np.argsort(-city.weights)))
    return roads, [rng.sample(city.names, 2) for _ in range(10)]


def our_ten_best():
    roads, ends = rome()
    city = Graph.from_networkx(roads)
    return lambda: Done([each.cost for pair in ends for each in islice(solutions(Route(city, *pair)), 10)])


def networkx_ten_best():
    from networkx import path_weight, shortest_simple_paths

    roads, ends = rome()
    paths = (path for pair in ends for path in islice(shortest_simple_paths(roads, *pair, "weight"), 10))
    return lambda: Done([path_weight(roads, path, "weight") for path in paths])


WORKS["matrix"] = Work(
    "New York, a matrix of 30 by 30",
    {
        "statesearch, two threads": partial(our_matrix, is_warm=True),
        "statesearch, jobs=1": partial(our_matrix, is_warm=True, jobs=1),
        "statesearch, two threads, the first in a process": partial(our_matrix, is_warm=False),
        "SciPy": scipy_matrix,
    },
)
WORKS["ten-best"] = Work(
    "Rome, the ten best routes for 10 pairs", {"statesearch": our_ten_best, "networkx": networkx_ten_best}
)
WORKS["roads"] = Work(
    "New York, 30 routes",
    {
        "statesearch Dijkstra": lambda: ours(routes(), "dijkstra"),
        "statesearch, 16 landmarks": lambda: ours(routes(), "astar", "differential:16"),
        "SciPy, stopped at the goal's distance": lambda: with_scipy(to_goal=True),
        "rustworkx": with_rustworkx,
        "networkx": with_networkx,
    },
)
WORKS["roads-all"] = Work(
    "New York, from 30 starts to all, and a path from each",
    {"statesearch": to_all, "SciPy": lambda: with_scipy(to_goal=False)},
)
