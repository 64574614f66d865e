"""Writes a scene as one page that needs nothing else."""

import array
import base64
import html
import json
import string
import sys
import zlib
from importlib import resources
from itertools import pairwise
from typing import Any

from attrs import astuple

from statesearch.drawing import Board, Network, Terrain
from statesearch.views.scene import Run, Scene, outcome_text, places


def asset(name: str) -> str:
    return (resources.files("statesearch.views") / "assets" / name).read_text("utf-8")


def as_page(scene: Scene) -> str:
    data = {"kind": scene.kind, "drawing": _drawing(scene), "runs": list(map(_run, scene.runs))}
    return string.Template(asset("page.html")).substitute(
        title=html.escape(scene.title),
        style=asset("page.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(asset, ("playback.js", "views.js", "player.js"))),
    )


def _packed(numbers: "array.array[Any] | bytes") -> str:
    if isinstance(numbers, array.array) and sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return base64.b64encode(zlib.compress(numbers)).decode()


def unit_points(network: Network) -> tuple[list[tuple[float, float]], float]:
    """The points with x from 0 to 1 and y downwards, and how far y then runs."""
    xs, ys = zip(*network.points, strict=True)
    left, top = min(xs), max(ys)
    span = max(max(xs) - left, (top - min(ys)) / 1.5) or 1
    shift = (1 - (max(xs) - left) / span) / 2
    return [((x - left) / span + shift, (top - y) / span) for x, y in network.points], max(
        (top - min(ys)) / span, 0.1
    )


def placed_labels(network: Network) -> list[tuple[int, str, int]]:
    """Each label that has room, with its point and whether it goes above (-1) or below (1)."""
    taken: list[tuple[float, float, float]] = []
    placed = []
    for place, (label, (x, y)) in enumerate(zip(network.labels, unit_points(network)[0], strict=False)):
        half = 0.0065 * len(label)
        for side in (-1, 1):
            if all(abs(x - u) > half + reach or abs(y + 0.028 * side - v) > 0.024 for u, v, reach in taken):
                taken.append((x, y + 0.028 * side, half))
                placed.append((place, label, side))
                break
    return placed


def _drawing(scene: Scene) -> dict[str, Any]:
    match scene.drawing:
        case Terrain(width=width, height=height, shades=shades, goals=goals) as terrain:
            return {
                "width": width,
                "height": height,
                "shades": _packed(shades),
                "goals": list(map(places(terrain), goals)),
            }
        case Network(edges=edges, goals=goals, locate=locate) as network:
            points, height_ = unit_points(network)
            return {
                "height": height_,
                "points": _packed(
                    array.array("i", (round(20000 * each) for point in points for each in point))
                ),
                "edges": _packed(array.array("i", (each for a, b in edges for each in (a, b - a)))),
                "goals": list(map(locate, goals)),
                "labels": placed_labels(network),
            }
        case Board(width=width, height=height, walls=walls, targets=targets):
            return {"width": width, "height": height, "walls": list(walls), "targets": list(targets)}
    return {}


def _run(run: Run) -> dict[str, Any]:
    stats, frames = run.result.stats, [list(map(astuple, frame)) for frame in run.frames]
    return {
        "title": run.title,
        "outcome": outcome_text(run.result),
        "totals": {"expanded": stats.expanded, "generated": stats.generated, "reopened": stats.reopened},
        "steps": _packed(run.steps),
        "cut": run.cut,
        "start": run.start,
        "path": run.path,
        "nodes": [[node.label, node.x, node.y, node.history] for node in run.nodes],
        "edges": sorted(run.edges),
        "pieces": frames[0] if frames else [],
        # Each later frame lists only the pieces that changed.
        "moves": [
            [[k, piece] for k, piece in enumerate(after) if piece != before[k]]
            for before, after in pairwise(frames)
        ],
        "captions": run.captions,
    }
