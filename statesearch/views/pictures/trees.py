"""Draws one moment of a search tree."""

from itertools import pairwise
from typing import Any

from PIL import Image, ImageDraw

from statesearch.views.pictures.style import FINE, colours, font_of
from statesearch.views.tree import Tree

_WINDOW = 1100 * FINE, 700 * FINE  # an animation shows this much of a tree, around the latest expansion


def tree_picture(tree: Tree, status: Any, step: int, path: list[int], focus: int | None) -> Image.Image:
    """Each node has the place in which it ends. A big tree is cut to the part around any `focus`."""
    nodes, font, line = tree.nodes, font_of(23), 30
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
    image = Image.new("RGB", (width, height), colours()["page"])
    pen = ImageDraw.Draw(image)
    known = tree.at(step)

    def join(a: int, b: int, colour: str, width: int) -> None:
        """From the bottom of the upper box to the top of the lower, so that it passes behind no other."""
        (x, y), (to_x, to_y) = sorted([centres[a], centres[b]], key=lambda centre: centre[1])
        pen.line([(x, y + tall / 2), (to_x, to_y - tall / 2)], colours()[colour], width)

    for k, values in known.items():
        if values.parent in centres:
            join(values.parent, k, "faint", 3)
    for a, b in pairwise(node for node in path if node in centres):
        join(a, b, "path", 8)
        if (a, b) == tree.meeting:
            middle = centres[a][0], (centres[a][1] + centres[b][1]) / 2
            pen.text(
                middle,
                "they meet",
                colours()["path"],
                font,
                "mm",
                stroke_width=6,
                stroke_fill=colours()["page"],
            )
    for k, values in known.items():
        (x, y), fill = centres[k], colours()[("ground", "open", "closed")[status[k]]]
        if not -wide < x < width + wide:
            continue
        box = x - wide / 2, y - tall / 2, x + wide / 2, y + tall / 2
        pen.rounded_rectangle(box, 16, fill, colours()["path"] if k in path else fill, 7)
        for row, text in enumerate([*nodes[k].label, values.text]):
            pen.text((x, y + (row - len(nodes[k].label) / 2) * line), text, colours()["text"], font, "mm")
        above = (x, y + (tall / 2 + 18) * (1 if nodes[k].is_backward else -1))
        pen.text(
            above,
            values.edge,
            colours()["text"],
            font_of(21),
            "mm",
            stroke_width=5,
            stroke_fill=colours()["page"],
        )
    return image
