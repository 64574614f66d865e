"""Reads the maps of the Moving AI benchmarks."""

import re

from puzzles.grid.editing import LAND, WALL, WATER
from puzzles.grid.terrain import GridMap, check_size
from statesearch.reading import Text, whole_number

_KINDS = {".": LAND, "G": LAND, "S": LAND, "W": WATER, "@": WALL, "O": WALL, "T": WALL}


def is_map(text: Text) -> bool:
    return bool(re.search(r"(?im)^[ \t]*(height|width)[ \t]+\S+[ \t]*$", text.content[:2000]))


def parse_map(text: Text) -> GridMap:
    lines, size = text.lines(), {}
    start = next((k + 1 for k, line in enumerate(lines[:20]) if line.text.strip().lower() == "map"), None)
    for number, line in lines[: start or 20]:
        key, *values = line.lower().split()
        if key in ("width", "height") and len(values) == 1:
            with text.at(number):
                size[key] = whole_number(values[0], f"the {key}")
    if start is None or len(size) < 2:
        raise text.error(None, "a Moving AI map has the lines `height H`, `width W` and `map` above its rows")
    width, height, rows = size["width"], size["height"], lines[start:]
    with text.at(None):
        check_size(width, height)
    if len(rows) != height:
        raise text.error(None, f"the header says {height} rows, and there are {len(rows)}")
    for number, row in rows:
        if len(row.strip()) != width:
            raise text.error(
                number, f"the header says {width} cells to a row, and this has {len(row.strip())}"
            )
        if strange := set(row.strip()) - _KINDS.keys():
            raise text.error(number, f"{min(strange)!r} is not a kind of cell; there are {' '.join(_KINDS)}")
    kinds = "".join(row.strip() for _, row in rows).translate(
        {ord(mark): kind for mark, kind in _KINDS.items()}
    )
    return GridMap(width, height, kinds.encode())
