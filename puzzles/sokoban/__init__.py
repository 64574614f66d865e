"""Sokoban: push every box onto a goal."""

from puzzles.sokoban.formats import load
from puzzles.sokoban.problem import Sokoban
from statesearch.plugins import Plugin

plugin = Plugin(load)

__all__ = ["Sokoban", "load"]
