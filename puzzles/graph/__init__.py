"""Shortest paths in weighted graphs and road networks."""

from puzzles.graph.formats import load, read_graph
from puzzles.graph.many_to_many import distance_matrix
from puzzles.graph.network import Graph
from puzzles.graph.problem import Route
from statesearch.plugins import Plugin

plugin = Plugin(load)

__all__ = ["Graph", "Route", "distance_matrix", "load", "read_graph"]
