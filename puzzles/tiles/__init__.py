"""Sliding tiles: the 8-puzzle, the 15-puzzle and any other rectangle."""

from puzzles.tiles.formats import load
from puzzles.tiles.generator import generate
from puzzles.tiles.patterns import PatternDatabase
from puzzles.tiles.problem import Tiles
from statesearch.plugins import Plugin

plugin = Plugin(load, generate)

__all__ = ["PatternDatabase", "Tiles", "load"]
