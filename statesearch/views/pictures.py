"""Draws a scene as a picture or an animation, in the page's light colours."""

import io
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve
from PIL import Image, ImageColor, ImageDraw, ImageFont

from statesearch.drawing import WALL, Board, Network, Terrain
from statesearch.engine.slips import log
from statesearch.views.page import asset, unit_points
from statesearch.views.pieces import role_colours
from statesearch.views.scene import Run, Scene, Text, outcome_text, places
from statesearch.views.tree import Tree

_FINE = 2  # drawn this much larger and then shrunk, for smooth edges
_FRAMES, _GAP, _CAPTION = 60, 14, 48
_MOST_FRAMES, _MOST_LINES, _MOST_LETTERS = 400, 100, 200  # in a picture of a solution
_WINDOW = 1100 * _FINE, 700 * _FINE  # an animation shows this much of a tree, around the latest expansion
_MOST_NAMED = 40  # in a bigger network, only the ends have room for their names
_OPEN, _CLOSED = 1, 2
_Painter: TypeAlias = Callable[[float], tuple[Image.Image, str]]  # from a step to a panel and its caption


@cache
def _colours() -> dict[str, str]:
    return dict(re.findall(r"--(\w+): (#\w+)", asset("page.css").partition("@media")[0]))


@cache
def _font(size: int) -> Any:
    """DejaVu Sans has the Latin, Greek and Cyrillic letters, which Pillow's own font lacks."""
    file = resources.files("statesearch.views") / "assets" / "DejaVuSans.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), size)


def as_picture(scene: Scene, animated: bool) -> bytes:
    """A GIF of the whole scene, or a PNG of its last frame."""
    _warn_of_missing_letters(scene)
    side = 640 if len(scene.runs) == 1 else 320
    painters = [_painter(scene, run, side * _FINE, animated) for run in scene.runs]
    board = isinstance(scene.drawing, Board)
    if isinstance(scene.drawing, Text):
        total = max(len(run.captions) - 1 for run in scene.runs)
        count = min(total, _MOST_FRAMES)
    elif board:
        total = max(len(run.frames) - 1 for run in scene.runs)
        count = min(4 * total, _MOST_FRAMES)
    else:
        total = max(run.recording.count + 1 for run in scene.runs)
        count = min(total, _FRAMES)
    steps = [total * k / count for k in range(count)] * animated + [total]
    frames = [_compose(scene, [paint(step) for paint in painters]) for step in steps]
    out = io.BytesIO()
    if animated:
        in_all = 15_000 if isinstance(scene.drawing, Text) else 5000  # milliseconds
        pause = 70 if board else max(100, min(800, in_all // len(frames)))
        durations = [pause] * (len(frames) - 1) + [2500]
        frames[0].save(out, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    else:
        frames[0].save(out, "PNG", optimize=True)
    return out.getvalue()


def _warn_of_missing_letters(scene: Scene) -> None:
    def drawn(letter: str) -> bytes:
        return bytes(_font(16).getmask(letter))

    texts = [text for run in scene.runs for caption in run.captions for text in caption]
    texts += [piece.label for run in scene.runs for frame in run.frames for piece in frame if piece]
    missing = [each for each in sorted(set("".join(texts))) if each > "~" and drawn(each) == drawn("\uffff")]
    if missing:
        log.warning(
            "A picture cannot draw %s. Write a page (.html), or use other characters.", " ".join(missing[:8])
        )


def _compose(scene: Scene, panels: list[tuple[Image.Image, str]]) -> Image.Image:
    width, height = (max(panel.size[axis] for panel, _ in panels) // _FINE for axis in (0, 1))
    width = max(width, 320 if scene.drawing is None else 240)
    columns = max(1, min(len(panels), 5, 1700 // width))
    rows = -(-len(panels) // columns)
    size = columns * (width + _GAP) + _GAP, rows * (height + _CAPTION + _GAP) + _GAP
    sheet = Image.new("RGB", size, _colours()["page"])
    pen = ImageDraw.Draw(sheet)
    for k, (run, (panel, caption)) in enumerate(zip(scene.runs, panels, strict=True)):
        x, y = _GAP + k % columns * (width + _GAP), _GAP + k // columns * (height + _CAPTION + _GAP)
        pen.text((x, y), run.title, _colours()["text"], _font(16))
        pen.text((x, y + 23), caption, _colours()["faint"], _font(13))
        sheet.paste(panel.reduce(_FINE), (x, y + _CAPTION))
    return sheet


def _painter(scene: Scene, run: Run, side: int, animated: bool) -> _Painter:
    drawing = scene.drawing
    if isinstance(drawing, Board):
        roles = role_colours(drawing, (frame for each in scene.runs for frame in each.frames))
        return lambda step: _board(drawing, roles, run, step, side)
    if isinstance(drawing, Text):
        return _text_painter(run, side)
    count = (
        len(run.tree.nodes if run.tree else ())
        if drawing is None
        else len(drawing.shades if isinstance(drawing, Terrain) else drawing.points)
    )
    status, coming, length, expanded = np.zeros(count, np.uint8), iter(run.recording), run.recording.count, 0
    starts = latest = 0

    def paint(step: float) -> tuple[Image.Image, str]:
        nonlocal expanded, starts, latest
        while expanded < min(int(step), length):
            place, start, opened = next(coming)
            if start and expanded:
                status[:] = 0
            status[place], expanded = _OPEN if start else _CLOSED, expanded + (not start)
            status[opened], starts, latest = _OPEN, starts + start, place
        done = step > length
        whole = f"{run.result.stats.expanded:,} expanded"
        caption = f"{expanded:,} of {whole}" if run.cut else whole if done else f"{expanded:,} expanded"
        if run.recording.bounds:
            caption += f", bound {run.recording.bounds[max(starts - 1, 0)]}"
        if done:
            caption += f"{'; in the end' if run.cut else ''}, {outcome_text(run.result)}"
        path = run.path if done else []
        if drawing is None:
            assert run.tree
            focus = (run.tree.meeting or path[-1:])[0] if path else latest
            return _tree(run.tree, status, expanded + done, path, focus if animated else None), caption
        image, point = (
            _terrain(drawing, status, side)
            if isinstance(drawing, Terrain)
            else _network(drawing, status, side)
        )
        goals = list(map(places(drawing), drawing.goals))
        _mark(image, point, path, run.starts, goals, side // 90)
        if isinstance(drawing, Network) and drawing.labels:
            others = range(len(drawing.labels) if len(drawing.labels) <= _MOST_NAMED else 0)
            _name(image, point, drawing.labels, [*run.starts, *goals], list(others), run.path, side)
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
    pen, font = ImageDraw.Draw(image), _font(max(side // 55, 18))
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
                _colours()["text"],
                font,
                "mm",
                stroke_width=3,
                stroke_fill=_colours()["ground"],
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
        pen.line(list(map(point, path)), _colours()["path"], round(0.8 * size), "curve")
    for place in (*starts, *goals):
        x, y = point(place)
        if place in starts:
            box = x - 1.5 * size, y - 1.5 * size, x + 1.5 * size, y + 1.5 * size
            pen.ellipse(box, _colours()["start"], _colours()["page"], 2)
        else:
            pen.text(
                (x, y),
                "\u2605",
                _colours()["goal"],
                _font(6 * size),
                "mm",
                stroke_width=3,
                stroke_fill="white",
            )


def _board(
    board: Board, roles: dict[str, tuple[str, str]], run: Run, step: float, side: int
) -> tuple[Image.Image, str]:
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
    for x, y, dx, dy in board.exits:  # an arrow in the last cell, pointing out
        shape = (0.1, -0.25), (0.45, 0), (0.1, 0.25)
        arrow = [(x + 0.5 + a * dx + b * dy, y + 0.5 + a * dy + b * dx) for a, b in shape]
        pen.polygon([(unit * u, unit * v) for u, v in arrow], colours["path"])
    before, after, part = run.frames[int(step)], run.frames[-int(-step // 1)], step % 1
    for piece, later in zip(before, after, strict=True):
        if piece and later:
            x, y = piece.x + (later.x - piece.x) * part, piece.y + (later.y - piece.y) * part  # type: ignore[assignment]
            piece = evolve(piece, x=x, y=y)
        elif part >= 0.5:
            piece = later
        if piece is None:
            continue
        our_ink = colours["text" if piece.role == "plain" else "page"]
        fill, ink = roles.get(piece.role) or (colours[piece.role], our_ink)
        player = piece.role == "player"
        corners = box(piece.x, piece.y, piece.width, piece.height, 0.15 if player else 0.05)
        pen.rounded_rectangle(corners, unit * (0.33 if player else 0.12), fill)
        middle = unit * (piece.x + piece.width / 2), unit * (piece.y + piece.height / 2)
        pen.text(middle, piece.label, ink, _font(max(1, unit * 2 // 5)), "mm")
    return image, _move_caption(run, int(step), step == len(run.frames) - 1)


def _move_caption(run: Run, step: int, is_last: bool) -> str:
    caption = f"Move {step}" + (f": {run.captions[step][0]}" if 1 <= step < len(run.captions) else "")
    if not run.result:
        return outcome_text(run.result)
    return f"{caption}; total {outcome_text(run.result)}" if is_last else caption


def _text_painter(run: Run, side: int) -> _Painter:
    """Each letter gets a cell of its own, as in a terminal."""
    texts = [
        [line[:_MOST_LETTERS] for line in text.expandtabs().splitlines()[:_MOST_LINES]] or [""]
        for _, text in run.captions
    ]
    columns, rows = 2 + max(len(line) for lines in texts for line in lines), 1 + max(map(len, texts))
    size = max(12, min(64, int(side / (0.7 * columns)), int(side / (1.3 * rows))))
    wide, tall = 0.7 * size, 1.3 * size

    def paint(step: float) -> tuple[Image.Image, str]:
        at = min(int(step), len(texts) - 1)
        image = Image.new(
            "RGB", (max(int(wide * columns), side // 2), int(tall * rows)), _colours()["ground"]
        )
        pen = ImageDraw.Draw(image)
        for row, line in enumerate(texts[at]):
            for column, letter in enumerate(line):
                pen.text(
                    (wide * (column + 1.5), tall * (row + 1)), letter, _colours()["text"], _font(size), "mm"
                )
        return image, _move_caption(run, at, at == len(texts) - 1)

    return paint


def _tree(tree: Tree, status: Any, step: int, path: list[int], focus: int | None) -> Image.Image:
    """Each node has the place in which it ends. A big tree is cut to the part around any `focus`."""
    nodes, font, line = tree.nodes, _font(23), 30
    texts = [text for node in nodes for each in node.history for text in (each.text, each.edge, *node.label)]
    wide = max(map(font.getlength, texts), default=100) + 24
    tall = line * (max((len(node.label) for node in nodes), default=1) + 1) + 24
    ever = {k: node.history[-1] for k, node in enumerate(nodes) if node.history}
    spots = tree.places(ever)
    left = min((x for x, _ in spots.values()), default=0)
    centres = {
        k: ((x - left + 0.5) * (wide + 20), tall / 2 + 12 + y * (tall + 90)) for k, (x, y) in spots.items()
    }
    width = round(max((x for x, _ in centres.values()), default=0) + wide / 2 + 16)
    height = round(max((y for _, y in centres.values()), default=0) + tall / 2 + 12)
    if focus is not None:
        (x, y), size = centres.get(focus, (0, 0)), (min(width, _WINDOW[0]), min(height, _WINDOW[1]))
        left, top = (
            max(0, min(x - size[0] / 2, width - size[0])),
            max(0, min(y - size[1] / 2, height - size[1])),
        )
        centres, (width, height) = {k: (x - left, y - top) for k, (x, y) in centres.items()}, size
    image, colours = Image.new("RGB", (width, height), _colours()["page"]), _colours()
    pen = ImageDraw.Draw(image)
    known = tree.at(step)

    def join(a: int, b: int, colour: str, width: int) -> None:
        """From the bottom of the upper box to the top of the lower, so that it passes behind no other."""
        (x, y), (to_x, to_y) = sorted([centres[a], centres[b]], key=lambda centre: centre[1])
        pen.line([(x, y + tall / 2), (to_x, to_y - tall / 2)], colours[colour], width)

    for k, values in known.items():
        if values.parent in centres:
            join(values.parent, k, "faint", 3)
    for a, b in pairwise(node for node in path if node in centres):
        join(a, b, "path", 8)
        if (a, b) == tree.meeting:
            middle = centres[a][0], (centres[a][1] + centres[b][1]) / 2
            pen.text(
                middle, "they meet", colours["path"], font, "mm", stroke_width=6, stroke_fill=colours["page"]
            )
    for k, values in known.items():
        (x, y), fill = centres[k], colours[("ground", "open", "closed")[status[k]]]
        if not -wide < x < width + wide:
            continue
        box = x - wide / 2, y - tall / 2, x + wide / 2, y + tall / 2
        pen.rounded_rectangle(box, 16, fill, colours["path"] if k in path else fill, 7)
        for row, text in enumerate([*nodes[k].label, values.text]):
            pen.text((x, y + (row - len(nodes[k].label) / 2) * line), text, colours["text"], font, "mm")
        above = (x, y + (tall / 2 + 18) * (1 if nodes[k].is_backward else -1))
        pen.text(
            above, values.edge, colours["text"], _font(21), "mm", stroke_width=5, stroke_fill=colours["page"]
        )
    return image
