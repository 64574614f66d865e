"""Rush Hour: slide the cars until the target can reach the exit."""

from puzzles.rushhour.formats import load
from puzzles.rushhour.generator import generate
from puzzles.rushhour.lot import Car, Slide
from puzzles.rushhour.problem import RushHour
from statesearch.plugins import Plugin

plugin = Plugin(load, generate)

__all__ = ["Car", "RushHour", "Slide", "load"]
