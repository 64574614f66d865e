"""Searches as the plain data that a page or a picture plays back."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, define, frozen

from statesearch.drawing import Board, Drawing, Network, Terrain
from statesearch.engine.slips import warn_once
from statesearch.hooks import optional_hook
from statesearch.problem import action_texts, state_text
from statesearch.result import Observer, Result, Status, number_text
from statesearch.views.pieces import Frame, accepts, followed, frames_of
from statesearch.views.recording import Full, Recording
from statesearch.views.tree import Tree, TreeRecorder

MOST_FRAMES = 5000  # moves of a solution


class Text:
    """In place of a drawing: a solution is played as the text of each state."""


@define
class Run:
    title: str
    result: Result
    recording: Recording = Factory(lambda: Recording(lambda event: 0))
    cut: bool = False
    starts: list[int] = Factory(list)  # this and the path are places on a map, or nodes of a tree
    path: list[int] = Factory(list)
    tree: Tree | None = None
    frames: list[Frame] = Factory(list)
    captions: list[tuple[str, str]] = Factory(list)  # each move, and the state after it


@frozen
class Scene:
    title: str
    drawing: Drawing | Text | None
    runs: list[Run]

    @property
    def kind(self) -> str:
        return "tree" if self.drawing is None else type(self.drawing).__name__.lower()


def drawing_of(problem: object) -> Drawing | None:
    hook = optional_hook(problem, "draw")
    if hook and not accepts(hook):
        warn_once(problem, "draw takes no state, so yours is not used; for a state as text, name it render")
        return None
    drawing = hook() if hook else None
    return drawing if isinstance(drawing, Terrain | Network | Board) else None


def places(drawing: Terrain | Network) -> Callable[[Any], int]:
    if isinstance(drawing, Network):
        return drawing.locate
    return lambda state: (cell := drawing.locate(state))[1] * drawing.width + cell[0]


def record(
    problem: Any,
    drawing: Drawing | Text | None,
    title: str,
    result: Result,
    replay: Callable[[Observer], object],
    starts: Sequence[Any],
) -> Run:
    """`replay` runs the search again for an observer; a board or a text needs only the result."""
    run = Run(title, result)
    moves = action_texts(problem, result.states, result.actions)
    if isinstance(drawing, Board):
        frames = frames_of(drawing, result.states or list(starts[:1]), result.actions)
        moves = drawing.describe(result.states, result.actions) if drawing.describe and result else moves
        run.frames, run.cut = followed(frames[: MOST_FRAMES + 1]), len(frames) > MOST_FRAMES + 1
        run.captions = [(move, "") for move in ["start", *moves[:MOST_FRAMES]]]
    elif isinstance(drawing, Text):
        states = (result.states or list(starts[:1]))[: MOST_FRAMES + 1]
        names = ["start", *(moves if len(moves) == len(result.actions) else map(str, result.actions))]
        run.captions = [(name, state_text(problem, each)) for name, each in zip(names, states, strict=False)]
        run.cut = len(states) < len(result.states)
    elif drawing is None:
        recorder = TreeRecorder(problem, counts_steps=result.algorithm.startswith(("iddfs", "dfs:")))
        run.cut, run.recording = _is_cut(replay, recorder), recorder.recording
        run.tree = recorder.tree([] if run.cut else result.states)  # a cut tree does not hold the solution
        run.path = run.tree.path
        shown = zip(["start", *moves], result.states[:MOST_FRAMES], strict=False)
        run.captions = [(move, state_text(problem, state)) for move, state in shown]
    else:
        place = places(drawing)
        run.recording = Recording(lambda event: place(event.state))
        run.cut = _is_cut(replay, run.recording)
        run.starts, run.path = list(map(place, starts)), list(map(place, result.states))
    return run


def _is_cut(replay: Callable[[Observer], object], observer: Observer) -> bool:
    try:
        replay(observer)
    except Full:
        return True
    return False


def cost_text(cost: Any) -> str:
    return number_text(round(cost, 2) if isinstance(cost, float) and cost >= 1 else cost)


def outcome_text(result: Result) -> str:
    if result.solved:
        return f"cost {cost_text(result.cost)}"
    if result.status is Status.LIMIT:
        return f"stopped by the {result.limit} limit"
    return f"no solution, if {result.assumes}" if result.assumes else "no solution"


def promise_text(run: Run) -> str:
    """What a solution guarantees; or why there is none."""
    result = run.result
    if not result.solved:
        return "" if result.status is Status.LIMIT else result.reason
    plays_more_steps = len(run.frames) > len(result.states)  # as a walk before each push in Sokoban
    if result.algorithm in ("bfs", "iddfs") and not plays_more_steps:
        return "the fewest steps, whatever they cost"
    if result.factor is None:
        return "no guarantee on the cost" + (f", since {result.reason}" if result.reason else "")
    promise = "optimal" if result.optimal else f"{result.guarantee} of optimal"
    return f"{promise}, if {result.assumes}" if result.assumes else promise
