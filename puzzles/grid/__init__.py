"""Paths on a map of square cells."""

from puzzles.grid.formats import load, read_map
from puzzles.grid.generator import generate
from puzzles.grid.problem import Grid
from puzzles.grid.terrain import GridMap
from statesearch.plugins import Plugin

plugin = Plugin(load, generate)

__all__ = ["Grid", "GridMap", "load", "read_map"]
