"""How a result looks in a notebook."""

import base64
import html

from statesearch.drawing import Board, Network, Terrain
from statesearch.problem import action_texts, state_text
from statesearch.result import Result
from statesearch.views.scene import Scene, drawing_of, record
from statesearch.views.sheet import Sheet

_MOST_SHOWN = 40


def result_html(result: Result) -> str:
    stats, problem = result.stats, result.problem
    headings = ["status", "cost", "guarantee", "algorithm", "expanded", "generated", "engine", "seconds"]
    row = [
        str(result.status),
        result.cost,
        result.guarantee,
        result.algorithm,
        stats.expanded,
        stats.generated,
    ]
    parts = [Sheet(headings, [[*row, result.engine, round(stats.seconds, 4)]]).html()]
    if result.assumes:
        parts.append(f"<p>This assumes that {html.escape(result.assumes)}.</p>")
    if result.reason:
        parts.append(f"<p>{html.escape(result.reason)}</p>")
    if problem is None or not result.solved:
        return "".join(parts)
    drawing = drawing_of(problem)
    if isinstance(drawing, Terrain | Network | Board):
        from statesearch.views.pictures.frames import as_picture

        animated = isinstance(drawing, Board) and len(result.actions) <= 100
        run = record(problem, drawing, result.algorithm, result, lambda observer: None, result.states[:1])
        picture = base64.b64encode(as_picture(Scene("", drawing, [run]), animated)).decode()
        parts.append(
            '<img alt="the solution" width="360" '
            f'src="data:image/{"gif" if animated else "png"};base64,{picture}">'
        )
    else:
        moves = ["start", *action_texts(problem, result.states, result.actions)]
        cells = (
            f"<tr><td>{html.escape(move)}</td>"
            f"<td><pre>{html.escape(state_text(problem, state))}</pre></td></tr>"
            for move, state in zip(moves, result.states[:_MOST_SHOWN], strict=False)
        )
        more = f"<p>and {len(moves) - _MOST_SHOWN:,} more</p>" * (len(moves) > _MOST_SHOWN)
        parts.append(f"<table><tr><th>move</th><th>state</th></tr>{''.join(cells)}</table>{more}")
    return "".join(parts)
