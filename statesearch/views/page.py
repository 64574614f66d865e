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

from attrs import asdict, astuple, frozen

from statesearch.drawing import Board, Network, Terrain
from statesearch.result import number_text
from statesearch.views.pieces import role_colours
from statesearch.views.scene import Run, Scene, cost_text, outcome_text, places, promise_text
from statesearch.views.tree import Tree

_SCRIPTS = "elements", "playback", "camera", "maps", "terrain", "network", "board", "text", "tree", "player"
_UNITS = 1_000_000  # across a network


@frozen(repr=False)
class Shown(Scene):
    """A scene that plays in a notebook."""

    def __repr__(self) -> str:
        return f"<{self.title}: {'; '.join(f'{run.title}, {outcome_text(run.result)}' for run in self.runs)}>"

    def _repr_html_(self) -> str:
        """The frame keeps the page's script and style apart from the notebook's."""
        return (
            f'<div><iframe title="{html.escape(self.title)}" sandbox="allow-scripts" '
            f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(as_page(self))}"></iframe></div>'
        )


def asset(name: str) -> str:
    return (resources.files("statesearch.views") / "assets" / name).read_text("utf-8")


def as_page(scene: Scene) -> str:
    runs = list(map(_run, scene.runs))
    least = min((run.result.cost for run in scene.runs if run.result), default=0)
    for each, run in zip(runs, scene.runs, strict=True):
        each["isCheapest"] = run.result.solved and number_text(run.result.cost) == number_text(least)
    data = {"kind": scene.kind, "drawing": _drawing(scene), "runs": runs}
    # A drawing may hold NumPy's numbers, which JSON takes as floats.
    return string.Template(asset("page.html")).substitute(
        title=html.escape(scene.title),
        style=asset("page.css"),
        data=json.dumps(data, separators=(",", ":"), default=float).replace("<", "\\u003c"),
        script="\n".join(asset(f"{name}.js") for name in _SCRIPTS),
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
    points = [((x - left) / span + shift, (top - y) / span) for x, y in network.points]
    return points, max((top - min(ys)) / span, 0.1)


def _drawing(scene: Scene) -> dict[str, Any]:
    match scene.drawing:
        case Terrain(width=width, height=height, shades=shades, goals=goals, costs=costs) as terrain:
            return {
                "width": width,
                "height": height,
                "shades": _packed(shades),
                "costs": _packed(array.array("f", iter(costs))) if len(costs) > 1 else list(costs),
                "rough": terrain.shade_means,
                "goals": list(map(places(terrain), goals)),
            }
        case Network(edges=edges, goals=goals, locate=locate, labels=labels) as network:
            points = (round(_UNITS * each) for point in unit_points(network)[0] for each in point)
            return {
                "points": _packed(array.array("i", points)),
                "edges": _packed(array.array("i", (each for a, b in edges for each in (a, b - a)))),
                "goals": list(map(locate, goals)),
                "labels": _packed(json.dumps(list(labels), separators=(",", ":")).encode()),
            }
        case Board() as board:
            names = "width", "height", "walls", "targets", "exits", "cost_means"
            colours = role_colours(board, (frame for run in scene.runs for frame in run.frames))
            by_role = {"legend": list(board.legend.items()), "colours": list(colours.items())}
            return {name: getattr(board, name) for name in names} | by_role
    return {}


def _places(tree: Tree, last_step: int) -> "array.array[float]":
    """For each step, each node's column and row. The tree is laid out afresh as it grows."""
    places = array.array("f")
    for step in range(last_step + 1):
        found = tree.places(tree.at(step))
        places.extend(each for node in range(len(tree.nodes)) for each in found.get(node, (0, 0)))
    return places


def _run(run: Run) -> dict[str, Any]:
    result, recording = run.result, run.recording
    stats, frames = result.stats, [[piece and astuple(piece) for piece in frame] for frame in run.frames]
    return {
        "title": run.title,
        "solved": result.solved,
        "cost": cost_text(result.cost) if result else outcome_text(result),
        "outcome": outcome_text(result),
        "promise": promise_text(run),
        "totals": {"expanded": stats.expanded, "generated": stats.generated, "reopened": stats.reopened},
        "steps": _packed(recording.steps),
        "values": list(map(_packed, (recording.g, recording.h, recording.f))),
        "bounds": recording.bounds,
        "cut": run.cut,
        "starts": run.starts,
        "path": run.path,
        "tree": run.tree and asdict(run.tree) | {"places": _packed(_places(run.tree, recording.count + 1))},
        "pieces": frames[0] if frames else [],
        # Each later frame lists only the pieces that changed.
        "moves": [
            [[k, piece] for k, piece in enumerate(after) if piece != before[k]]
            for before, after in pairwise(frames)
        ],
        "captions": run.captions,
    }
