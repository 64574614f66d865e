"""Shortest paths in weighted graphs and road networks."""

from puzzles.graph.formats import load, read_graph
from puzzles.graph.network import Graph
from puzzles.graph.problem import Route
from statesearch.plugins import Plugin

plugin = Plugin(load)

__all__ = ["Graph", "Route", "load", "read_graph"]
