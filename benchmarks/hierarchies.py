"""Many queries on New York's roads: with its own weights, and with each raised at random by up to 30%."""

import os
import tempfile
import time
from functools import cache, partial

import numpy as np

from benchmarks import roads
from benchmarks.harness import WORKS, Done, Work
from puzzles.graph import Graph, Route, distance_matrix
from statesearch import solve

ROUTES = 300


@cache
def arcs(is_raised):
    """Sources, targets and weights, with no arc twice."""
    (sources, targets), weights = np.array(list(roads.arcs())).T, np.array(list(roads.arcs().values()))
    if is_raised:
        weights = weights * np.random.default_rng(1).uniform(1, 1.3, len(weights))
    return sources, targets, weights


def nodes(*shape):
    return np.random.default_rng(shape).integers(0, len(roads.graph().names), shape)


def our_graph(is_raised):
    return Graph(range(len(roads.graph().names)), *arcs(is_raised))


def prepared(is_raised):
    graph = our_graph(is_raised)
    solve(Route(graph, 0, 1), "hierarchy", engine="compiled")
    return graph


def sparse_matrix(is_raised):
    from scipy.sparse import csr_array

    sources, targets, weights = arcs(is_raised)
    return csr_array((weights.astype(float), (sources.astype(np.int32), targets.astype(np.int32))))


def network(is_raised):
    """On one thread, as the others are. It keeps three decimals of each weight."""
    os.environ["OMP_NUM_THREADS"] = "1"
    import pandana
    import pandas as pd

    sources, targets, weights = arcs(is_raised)
    x, y = map(pd.Series, np.random.default_rng(0).random((2, len(roads.graph().names))))
    costs = pd.DataFrame({"weight": weights.astype(float)})
    return pandana.Network(x, y, pd.Series(sources), pd.Series(targets), costs, twoway=False)


def our_routes(is_raised):
    graph, pairs = prepared(is_raised), nodes(ROUTES, 2).tolist()
    return lambda: Done([solve(Route(graph, *pair), "hierarchy").cost for pair in pairs])


def pandana_routes(is_raised):
    """It gives paths or costs, so only the paths are timed. One call for all is its quickest way."""
    net, (starts, goals) = network(is_raised), nodes(ROUTES, 2).T
    costs = list(net.shortest_path_lengths(starts, goals))
    return lambda: Done(costs, len(net.shortest_paths(starts, goals)))


def our_matrix(is_raised, rows, columns, has_hierarchy=True):
    graph = prepared(is_raised) if has_hierarchy else our_graph(is_raised)
    starts, goals = nodes(rows).tolist(), nodes(columns + 1)[1:].tolist()
    distance_matrix(graph, starts[:2], goals[:2], engine="compiled", jobs=1)
    return lambda: Done(distance_matrix(graph, starts, goals, jobs=1).sum(axis=1).tolist())


def plain_matrix(*arguments):
    os.environ["STATESEARCH_CACHE"] = (folder := tempfile.TemporaryDirectory()).name
    timed = our_matrix(*arguments, has_hierarchy=False)
    return lambda: folder and timed()


def scipy_matrix(is_raised, rows, columns):
    from scipy.sparse.csgraph import dijkstra

    matrix, starts, goals = sparse_matrix(is_raised), nodes(rows), nodes(columns + 1)[1:]
    return lambda: Done([dijkstra(matrix, indices=start)[goals].sum() for start in starts])


def pandana_matrix(is_raised, rows, columns):
    net, starts, goals = network(is_raised), nodes(rows), nodes(columns + 1)[1:]
    pairs = np.repeat(starts, columns), np.tile(goals, rows)
    return lambda: Done(np.reshape(net.shortest_path_lengths(*pairs), (rows, columns)).sum(axis=1).tolist())


def building(build, is_raised):
    """By the clock, and with an empty cache, so that ours includes compiling."""
    arcs(is_raised)

    def timed():
        with tempfile.TemporaryDirectory() as os.environ["STATESEARCH_CACHE"]:
            began = time.perf_counter()
            build(is_raised)
            return Done(seconds=time.perf_counter() - began)

    return timed


for is_raised, suffix, title in (False, "", "New York"), (True, "-raised", "The same with raised weights"):
    WORKS[f"hierarchy{suffix}"] = Work(
        f"{title}, {ROUTES} routes with their paths",
        {
            "statesearch hierarchy": partial(our_routes, is_raised),
            "pandana": partial(pandana_routes, is_raised),
            "SciPy, stopped at the goal's distance": lambda is_raised=is_raised: roads.scipy_routes(
                sparse_matrix(is_raised), nodes(ROUTES, 2).tolist(), to_goal=True
            ),
        },
        tolerance=1e-5,
    )
    WORKS[f"big-matrix{suffix}"] = Work(
        f"{title}, a matrix of 1,000 by 1,000 (run once)",
        {
            "statesearch hierarchy": partial(our_matrix, is_raised, 1000, 1000),
            "pandana": partial(pandana_matrix, is_raised, 1000, 1000),
            "SciPy": partial(scipy_matrix, is_raised, 1000, 1000),
        },
        tolerance=1e-5,
        once=True,
    )
    WORKS[f"contraction{suffix}"] = Work(
        f"{title}, building the hierarchy (run once)",
        {
            "statesearch": partial(building, prepared, is_raised),
            "pandana": partial(building, network, is_raised),
        },
        once=True,
    )
WORKS["wide-matrix"] = Work(
    "New York, a matrix of 50 by 10,000",
    {
        "statesearch, with no hierarchy": partial(plain_matrix, False, 50, 10_000),
        "statesearch hierarchy": partial(our_matrix, False, 50, 10_000),
        "SciPy": partial(scipy_matrix, False, 50, 10_000),
    },
)
