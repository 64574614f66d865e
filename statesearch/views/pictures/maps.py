"""Draws one moment of a search on a grid or a network."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from statesearch.drawing import WALL, Network, Terrain
from statesearch.views.page import unit_points
from statesearch.views.pictures.style import FINE, colours, font_of
from statesearch.views.scene import Run, places

_MOST_NAMED = 40  # in a bigger network, only the ends have room for their names


def map_picture(drawing: Terrain | Network, run: Run, status: Any, path: list[int], side: int) -> Image.Image:
    image, point = (
        _terrain(drawing, status, side) if isinstance(drawing, Terrain) else _network(drawing, status, side)
    )
    goals = list(map(places(drawing), drawing.goals))
    _mark(image, point, path, run.starts, goals, side // 90)
    if isinstance(drawing, Network) and drawing.labels:
        others = range(len(drawing.labels) if len(drawing.labels) <= _MOST_NAMED else 0)
        _name(image, point, drawing.labels, [*run.starts, *goals], list(others), run.path, side)
    return image


def _terrain(terrain: Terrain, status: Any, side: int) -> tuple[Image.Image, Callable[[int], Any]]:
    ground, opened, closed, rough, wall = (
        np.array(ImageColor.getrgb(colours()[name]), float)
        for name in ("ground", "open", "closed", "rough", "wall")
    )
    share = np.linspace(0, 1, 256)[:, None]
    palette = np.array(
        [base + (rough - base) * share * part for base, part in ((ground, 1), (opened, 0.5), (closed, 0.5))]
    )
    palette[:, WALL] = wall
    pixels = palette.astype(np.uint8)[status, np.frombuffer(terrain.shades, np.uint8)]
    scale = side / max(terrain.width, terrain.height)
    scale = round(scale) if scale > 4 else scale
    size = max(FINE, round(terrain.width * scale)), max(FINE, round(terrain.height * scale))
    image = Image.fromarray(pixels.reshape(terrain.height, terrain.width, 3))
    image = image.resize(size, Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX)
    return image, lambda place: (
        (place % terrain.width + 0.5) * scale,
        (place // terrain.width + 0.5) * scale,
    )


def _network(network: Network, status: Any, side: int) -> tuple[Image.Image, Callable[[int], Any]]:
    units, height = unit_points(network)
    margin = side // (9 if network.labels else 40)
    points = [(margin + x * (side - 2 * margin), margin + y * (side - 2 * margin)) for x, y in units]
    image = Image.new("RGB", (side, round(height * (side - 2 * margin)) + 2 * margin), colours()["ground"])
    pen, radius = ImageDraw.Draw(image), min(side / 80, max(1, side / 8 / len(points) ** 0.5))
    for a, b in network.edges:
        pen.line((points[a], points[b]), colours()["line"], max(1, round(radius / 3)))
    for place, (x, y) in enumerate(points):
        if status[place] or len(points) <= 2000:
            pen.ellipse(
                (x - radius, y - radius, x + radius, y + radius),
                colours()[("line", "open", "closed")[status[place]]],
            )
    return image, points.__getitem__


def _name(
    image: Image.Image,
    point: Callable[[int], Any],
    labels: Sequence[str],
    ends: list[int],
    others: list[int],
    route: list[int],
    side: int,
) -> None:
    """The ends, and each other name that has room above or below its point, clear of the route."""
    pen, font = ImageDraw.Draw(image), font_of(max(side // 55, 18))
    taken = [(x, y, 0.0) for a, b in pairwise(route) for x, y in np.linspace(point(a), point(b), 20)]
    for place in dict.fromkeys([*ends, *others]):
        (x, y), half = point(place), font.getlength(labels[place]) / 2
        x, rows = max(half + 2, min(image.width - half - 2, x)), [y - side / 28, y + side / 28]
        free = [
            row
            for row in rows
            if all(abs(x - u) > half + reach + 8 or abs(row - v) > 1.2 * font.size for u, v, reach in taken)
        ]
        if free or place in ends:
            taken.append((x, free[0] if free else rows[1], half))
            pen.text(
                taken[-1][:2],
                labels[place],
                colours()["text"],
                font,
                "mm",
                stroke_width=3,
                stroke_fill=colours()["ground"],
            )


def _mark(
    image: Image.Image,
    point: Callable[[int], Any],
    path: list[int],
    starts: list[int],
    goals: list[int],
    size: int,
) -> None:
    pen = ImageDraw.Draw(image)
    if len(path) > 1:
        pen.line(list(map(point, path)), colours()["path"], round(0.8 * size), "curve")
    for place in (*starts, *goals):
        x, y = point(place)
        if place in starts:
            box = x - 1.5 * size, y - 1.5 * size, x + 1.5 * size, y + 1.5 * size
            pen.ellipse(box, colours()["start"], colours()["page"], 2)
        else:
            pen.text(
                (x, y),
                "\u2605",
                colours()["goal"],
                font_of(6 * size),
                "mm",
                stroke_width=3,
                stroke_fill="white",
            )
