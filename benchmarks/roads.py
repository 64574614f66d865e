"""New York's roads."""

import random
from functools import cache
from itertools import pairwise

import numpy as np

from benchmarks.harness import DATA, WORKS, Done, Work, ours
from puzzles.graph import Route, read_graph
from statesearch import distances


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


def with_scipy(to_goal):
    """It cannot stop at a goal, so it is told the goal's distance beforehand."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    matrix = csr_array((list(map(float, arcs().values())), np.array(list(arcs()), np.int32).T))
    limits = [dijkstra(matrix, indices=a)[b] if to_goal else np.inf for a, b in pairs()]

    def cost(start, goal, limit):
        found, before = dijkstra(matrix, indices=start, limit=limit, return_predecessors=True)
        path = [goal]
        while path[-1] != start:
            path.append(before[path[-1]])
        return found[goal]

    return lambda: Done([cost(*pair, limit) for pair, limit in zip(pairs(), limits, strict=True)])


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
