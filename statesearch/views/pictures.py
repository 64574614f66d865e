"""Draws a scene as a picture or an animation, in the page's light colours."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve
from PIL import Image, ImageColor, ImageDraw, ImageFont

from statesearch.drawing import WALL, Board, Network, Terrain
from statesearch.views.page import asset, placed_labels, unit_points
from statesearch.views.scene import RESTART, Run, Scene, outcome_text, places

_FINE = 2  # drawn this much larger and then shrunk, for smooth edges
_FRAMES, _GAP, _CAPTION = 60, 14, 48
_OPEN, _CLOSED = 1, 2
_Painter: TypeAlias = Callable[[float], tuple[Image.Image, str]]  # from a step to a panel and its caption


@cache
def _colours() -> dict[str, str]:
    return dict(re.findall(r"--(\w+): (#\w+)", asset("page.css").partition("@media")[0]))


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


def as_picture(scene: Scene, animated: bool) -> bytes:
    """A GIF of the whole scene, or a PNG of its last frame."""
    side = 640 if len(scene.runs) == 1 else 320
    painters = [_painter(scene, run, side * _FINE) for run in scene.runs]
    board = isinstance(scene.drawing, Board)
    total = max(len(run.frames) - 1 if board else _length(run) + 1 for run in scene.runs)
    count = min(4 * total, 400) if board else min(total, _FRAMES)
    steps = [total * k / count for k in range(count)] * animated + [total]
    frames = [_compose(scene, [paint(step) for paint in painters]) for step in steps]
    out = io.BytesIO()
    if animated:
        pause = 70 if board else max(100, 5000 // len(frames) if len(frames) > 6 else 800)
        durations = [pause] * (len(frames) - 1) + [2500]
        frames[0].save(out, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    else:
        frames[0].save(out, "PNG", optimize=True)
    return out.getvalue()


def _compose(scene: Scene, panels: list[tuple[Image.Image, str]]) -> Image.Image:
    width, height = (max(panel.size[axis] for panel, _ in panels) // _FINE for axis in (0, 1))
    width, columns = max(width, 240), 1 if scene.drawing is None else min(len(panels), 5)
    rows = -(-len(panels) // columns)
    size = columns * (width + _GAP) + _GAP, rows * (height + _CAPTION + _GAP) + _GAP
    sheet = Image.new("RGB", size, _colours()["page"])
    pen = ImageDraw.Draw(sheet)
    for k, (run, (panel, caption)) in enumerate(zip(scene.runs, panels, strict=True)):
        x, y = _GAP + k % columns * (width + _GAP), _GAP + k // columns * (height + _CAPTION + _GAP)
        pen.text((x, y), run.title, _colours()["text"], _font(18))
        pen.text((x, y + 23), caption, _colours()["faint"], _font(15))
        sheet.paste(panel.reduce(_FINE), (x, y + _CAPTION))
    return sheet


def _expansions(run: Run) -> Iterator[tuple[int, bool, list[int]]]:
    """Each place, whether it is a start, and the places that it opened."""
    at, steps = 0, run.steps
    while at < len(steps):
        place, generated, count = steps[at : at + 3]
        yield (
            place,
            generated == RESTART,
            [place + (change >> 2) for change in steps[at + 3 : at + 3 + count]],
        )
        at += 3 + count


def _length(run: Run) -> int:
    return sum(not start for _, start, _ in _expansions(run))


def _painter(scene: Scene, run: Run, side: int) -> _Painter:
    drawing = scene.drawing
    if isinstance(drawing, Board):
        return lambda step: _board(drawing, run, step, side)
    count = (
        len(run.nodes)
        if drawing is None
        else len(drawing.shades if isinstance(drawing, Terrain) else drawing.points)
    )
    status, coming, length, expanded = np.zeros(count, np.uint8), _expansions(run), _length(run), 0

    def paint(step: float) -> tuple[Image.Image, str]:
        nonlocal expanded
        while expanded < min(int(step), length):
            place, start, opened = next(coming)
            if start and expanded:
                status[:] = 0
            status[place], expanded = _OPEN if start else _CLOSED, expanded + (not start)
            status[opened] = _OPEN
        done = step > length
        caption = f"{run.result.stats.expanded if done else expanded:,} expanded"
        caption += (f", {outcome_text(run.result)}" + " (recording cut)" * run.cut) * done
        path = run.path if done else []
        if drawing is None:
            return _tree(run, status, expanded, path), caption
        image, point = (
            _terrain(drawing, status, side)
            if isinstance(drawing, Terrain)
            else _network(drawing, status, side)
        )
        _mark(image, point, path, run.start, list(map(places(drawing), drawing.goals)), side // 90)
        return image, caption

    return paint


def _terrain(terrain: Terrain, status: Any, side: int) -> tuple[Image.Image, Callable[[int], Any]]:
    ground, opened, closed, rough, wall = (
        np.array(ImageColor.getrgb(_colours()[name]), float)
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
    size = max(_FINE, round(terrain.width * scale)), max(_FINE, round(terrain.height * scale))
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
    image = Image.new("RGB", (side, round(height * (side - 2 * margin)) + 2 * margin), _colours()["ground"])
    pen, radius = ImageDraw.Draw(image), min(side / 80, max(1, side / 8 / len(points) ** 0.5))
    for a, b in network.edges:
        pen.line((points[a], points[b]), _colours()["line"], max(1, round(radius / 3)))
    for place, (x, y) in enumerate(points):
        if status[place] or len(points) <= 2000:
            pen.ellipse(
                (x - radius, y - radius, x + radius, y + radius),
                _colours()[("line", "open", "closed")[status[place]]],
            )
    for place, label, below in placed_labels(network):
        x, y = points[place]
        pen.text((x, y + below * side / 38), label, _colours()["text"], _font(side // 55), "mm")
    return image, points.__getitem__


def _mark(
    image: Image.Image, point: Callable[[int], Any], path: list[int], start: int, goals: list[int], size: int
) -> None:
    pen = ImageDraw.Draw(image)
    if len(path) > 1:
        pen.line(list(map(point, path)), _colours()["path"], round(0.8 * size), "curve")
    for place in (start, *goals):
        x, y = point(place)
        box = x - 1.5 * size, y - 1.5 * size, x + 1.5 * size, y + 1.5 * size
        shape = pen.ellipse if place == start else pen.rectangle
        shape(box, _colours()["start" if place == start else "goal"], _colours()["page"], 2)


def _board(board: Board, run: Run, step: float, side: int) -> tuple[Image.Image, str]:
    step, colours = min(step, len(run.frames) - 1), _colours()
    unit = max(min(side // max(board.width, board.height), 200), 2)
    image = Image.new("RGB", (board.width * unit, board.height * unit), colours["ground"])
    pen = ImageDraw.Draw(image)

    def box(x: float, y: float, width: int, height: int, gap: float) -> tuple[float, ...]:
        return tuple(unit * each for each in (x + gap, y + gap, x + width - gap, y + height - gap))

    for x, y in board.walls:
        pen.rectangle(box(x, y, 1, 1, 0), colours["wall"])
    for x, y in board.targets:
        pen.rounded_rectangle(box(x, y, 1, 1, 0.2), unit // 10, None, colours["main"], max(1, unit // 20))
    before, after, part = run.frames[int(step)], run.frames[-int(-step // 1)], step % 1
    for piece, later in zip(before, after, strict=True):
        piece = evolve(piece, x=piece.x + (later.x - piece.x) * part, y=piece.y + (later.y - piece.y) * part)  # type: ignore[arg-type]
        player = piece.role == "player"
        corners = box(piece.x, piece.y, piece.width, piece.height, 0.15 if player else 0.05)
        pen.rounded_rectangle(corners, unit * (0.33 if player else 0.12), colours[piece.role])
        middle = unit * (piece.x + piece.width / 2), unit * (piece.y + piece.height / 2)
        pen.text(
            middle,
            piece.label,
            colours["text" if piece.role == "plain" else "page"],
            _font(max(1, unit * 2 // 5)),
            "mm",
        )
    done = step == len(run.frames) - 1
    return image, f"move {int(step)}" + f", {outcome_text(run.result)}" * done


def _tree(run: Run, status: Any, step: int, path: list[int]) -> Image.Image:
    texts = [text for node in run.nodes for text in (node.label[:28], *(entry[1] for entry in node.history))]
    wide = max((_font(26).getlength(text) for text in texts), default=100) + 24
    centres = [(node.x * (wide + 20), 60 + node.y * 160) for node in run.nodes]
    size = (
        round(max((centre[axis] for centre in centres), default=0) + extra)
        for axis, extra in enumerate((wide / 2 + 10, 60))
    )
    image, colours = Image.new("RGB", (next(size), next(size)), _colours()["page"]), _colours()
    pen = ImageDraw.Draw(image)
    known = {k: entry for k, node in enumerate(run.nodes) for entry in node.history if entry[0] <= step}
    for k, (_, _, parent) in known.items():
        if parent >= 0:
            pen.line((centres[parent], centres[k]), colours["faint"], 3)
    for a, b in pairwise(path):
        pen.line((centres[a], centres[b]), colours["path"], 8)
    for k, (_, text, _) in known.items():
        (x, y), fill = centres[k], colours[("ground", "open", "closed")[status[k]]]
        pen.rounded_rectangle(
            (x - wide / 2, y - 44, x + wide / 2, y + 44), 16, fill, colours["path"] if k in path else fill, 7
        )
        pen.text((x, y - 17), run.nodes[k].label[:28], colours["text"], _font(26), "mm")
        pen.text((x, y + 19), text, colours["text"], _font(23), "mm")
    return image
