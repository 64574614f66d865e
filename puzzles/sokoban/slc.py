"""Reads SLC, in which a collection of levels is XML."""

from functools import partial

from puzzles.sokoban.problem import Metric, Sokoban
from statesearch.plugins import Instance
from statesearch.reading import Text, read_xml


def read_slc(text: Text, metric: Metric) -> list[Instance]:
    levels = read_xml(text).findall(".//{*}Level")
    if not levels:
        raise text.error(None, "this XML has no <Level>, so it is not SLC")
    found = []
    for number, level in enumerate(levels, 1):
        picture = "\n".join((row.text or "").rstrip() for row in level.findall("{*}L"))
        place = Text(f"{text.name}: level {number}", "")
        found.append(Instance.tried(partial(Sokoban, picture, metric), place, None, level.get("Id", "")))
    return found
