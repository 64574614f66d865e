"""How a graph looks."""

from puzzles.graph.network import Graph
from statesearch.drawing import Network


def as_network(graph: Graph, goals: tuple[int, ...]) -> Network | None:
    if graph.places is None:
        return None
    edges = sorted(
        {(min(pair), max(pair)) for pair in zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)}
    )
    labels = list(map(graph.label, range(len(graph.names))))
    return Network(graph.places.flat.tolist(), edges, lambda node: node, goals, labels)
