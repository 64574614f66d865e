"""Plays a scene frame by frame, with a panel for each search, into a GIF or a PNG."""

import io

import numpy as np
from PIL import Image, ImageDraw

from statesearch.drawing import Board, Terrain
from statesearch.engine.slips import log
from statesearch.views.pictures.maps import map_picture
from statesearch.views.pictures.solutions import board_picture, text_painter
from statesearch.views.pictures.style import FINE, Painter, colours, font_of
from statesearch.views.pictures.trees import tree_picture
from statesearch.views.pieces import role_colours
from statesearch.views.scene import Run, Scene, Text, outcome_text

_FRAMES, _GAP, _CAPTION = 60, 14, 48
_MOST_FRAMES = 400  # in an animation of a solution
_OPEN, _CLOSED = 1, 2


def as_picture(scene: Scene, animated: bool) -> bytes:
    """A GIF of the whole scene, or a PNG of its last frame."""
    _warn_of_missing_letters(scene)
    side = 640 if len(scene.runs) == 1 else 320
    painters = [_painter(scene, run, side * FINE, animated) for run in scene.runs]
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
        return bytes(font_of(16).getmask(letter))

    texts = [text for run in scene.runs for caption in run.captions for text in caption]
    texts += [piece.label for run in scene.runs for frame in run.frames for piece in frame if piece]
    missing = [each for each in sorted(set("".join(texts))) if each > "~" and drawn(each) == drawn("\uffff")]
    if missing:
        log.warning(
            "A picture cannot draw %s. Write a page (.html), or use other characters.", " ".join(missing[:8])
        )


def _compose(scene: Scene, panels: list[tuple[Image.Image, str]]) -> Image.Image:
    width, height = (max(panel.size[axis] for panel, _ in panels) // FINE for axis in (0, 1))
    width = max(width, 320 if scene.drawing is None else 240)
    columns = max(1, min(len(panels), 5, 1700 // width))
    rows = -(-len(panels) // columns)
    size = columns * (width + _GAP) + _GAP, rows * (height + _CAPTION + _GAP) + _GAP
    sheet = Image.new("RGB", size, colours()["page"])
    pen = ImageDraw.Draw(sheet)
    for k, (run, (panel, caption)) in enumerate(zip(scene.runs, panels, strict=True)):
        x, y = _GAP + k % columns * (width + _GAP), _GAP + k // columns * (height + _CAPTION + _GAP)
        pen.text((x, y), run.title, colours()["text"], font_of(16))
        pen.text((x, y + 23), caption, colours()["faint"], font_of(13))
        sheet.paste(panel.reduce(FINE), (x, y + _CAPTION))
    return sheet


def _painter(scene: Scene, run: Run, side: int, animated: bool) -> Painter:
    drawing = scene.drawing
    if isinstance(drawing, Board):
        roles = role_colours(drawing, (frame for each in scene.runs for frame in each.frames))
        return lambda step: board_picture(drawing, roles, run, step, side)
    if isinstance(drawing, Text):
        return text_painter(run, side)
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
            return tree_picture(run.tree, status, expanded + done, path, focus if animated else None), caption
        return map_picture(drawing, run, status, path, side), caption

    return paint
