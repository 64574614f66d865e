"""Records searches, as the plain data that a page or a picture plays back."""

import array
from collections.abc import Callable, Sequence
from typing import Any

from attrs import Factory, define, frozen

from statesearch.drawing import Board, Drawing, Network, Piece, Terrain
from statesearch.hooks import optional_hook
from statesearch.problem import action_texts, state_label, state_text
from statesearch.result import Event, Kind, Observer, Result
from statesearch.views.sheet import number_text

MOST_STEPS = 1_000_000  # expansions recorded on a map
MOST_NODES = 120  # states in a search tree
MOST_FRAMES = 5000  # moves of a solution
NEW, REOPENED, IMPROVED = range(3)
RESTART = -1


class Full(Exception):
    """The recording has reached its cap."""


@define
class Node:
    """A state in a search tree, with its g, h and f and its parent from each step at which they changed."""

    label: str
    parent: int
    history: list[tuple[int, str, int]] = Factory(list)
    x: float = 0
    y: int = 0


@define
class Run:
    """`steps` holds, for each expansion: the place, how many successors it generated, how many
    places it changed, and for each of those `4 * (its distance from this place) + how`.
    A start has `RESTART` for the number generated.
    """

    title: str
    result: Result
    steps: "array.array[int]" = Factory(lambda: array.array("i"))
    cut: bool = False
    start: int = 0
    path: list[int] = Factory(list)
    nodes: list[Node] = Factory(list)
    edges: set[tuple[int, int]] = Factory(set)
    frames: list[list[Piece]] = Factory(list)
    captions: list[tuple[str, str]] = Factory(list)  # each move, and the state after it


@frozen
class Scene:
    title: str
    drawing: Drawing | None
    runs: list[Run]

    @property
    def kind(self) -> str:
        return "tree" if self.drawing is None else type(self.drawing).__name__.lower()


def drawing_of(problem: object) -> Drawing | None:
    hook = optional_hook(problem, "draw")
    drawing = hook() if hook else None
    return drawing if isinstance(drawing, Terrain | Network | Board) else None


def places(drawing: Terrain | Network) -> Callable[[Any], int]:
    if isinstance(drawing, Network):
        return drawing.locate
    return lambda state: (cell := drawing.locate(state))[1] * drawing.width + cell[0]


def record(
    problem: Any, drawing: Drawing | None, title: str, result: Result, replay: Callable[[Observer], object]
) -> Run:
    """`replay` runs the search again for an observer; a board needs only the result."""
    run = Run(title, result)
    moves = action_texts(problem, result.states, result.actions)
    if isinstance(drawing, Board):
        frames = drawing.frames(result.states or [problem.initial], result.actions)
        run.frames, run.cut = frames[: MOST_FRAMES + 1], len(frames) > MOST_FRAMES + 1
        run.captions = [(move, "") for move in ["start", *moves[:MOST_FRAMES]]]
        return run
    recorder = _TreeRecorder(run, problem) if drawing is None else _Recorder(run, places(drawing))
    try:
        replay(recorder)
    except Full:
        run.cut = True
    if isinstance(recorder, _TreeRecorder):
        canonical, numbers = optional_hook(problem, "canonical"), recorder.numbers
        searched = [
            canonical(state) if canonical and state not in numbers else state for state in result.states
        ]
        run.path = [numbers[state] for state in searched if state in numbers]
        shown = zip(["start", *moves], result.states[:MOST_FRAMES], strict=False)
        run.captions = [(move, state_text(problem, state)) for move, state in shown]
        _lay_out(run.nodes)
    else:
        run.start, run.path = recorder.place(problem.initial), list(map(recorder.place, result.states))
    return run


class _Recorder:
    def __init__(self, run: Run, place: Callable[[Any], int]) -> None:
        self.run, self.place = run, place
        self.count = self._at = 0

    def __call__(self, event: Event) -> None:
        steps, kind = self.run.steps, event.kind
        if kind is Kind.GENERATE:
            steps[self._at + 1] += 1
            if event.new:
                self._change(event, NEW)
        elif kind is Kind.EXPAND or kind is Kind.START:
            if self.count == MOST_STEPS:
                raise Full
            self._at, self.count = len(steps), self.count + (kind is Kind.EXPAND)
            steps.extend((self.place(event.state), 0 if kind is Kind.EXPAND else RESTART, 0))
        elif kind is not Kind.GOAL:
            self._change(event, REOPENED if kind is Kind.REOPEN else IMPROVED)

    def _change(self, event: Event, how: int) -> None:
        if how != IMPROVED:
            steps = self.run.steps
            steps.append(4 * (self.place(event.state) - steps[self._at]) + how)
            steps[self._at + 2] += 1


class _TreeRecorder(_Recorder):
    def __init__(self, run: Run, problem: object) -> None:
        self.numbers: dict[Any, int] = {}
        self._problem = problem
        super().__init__(run, self.numbers.__getitem__)

    def __call__(self, event: Event) -> None:
        nodes = self.run.nodes
        parent = -1 if event.kind is Kind.START else self.numbers.get(event.parent, -1)
        if self.count >= 20 * MOST_NODES or (event.state not in self.numbers and len(nodes) == MOST_NODES):
            raise Full
        number = self.numbers.setdefault(event.state, len(nodes))
        if number == len(nodes):
            nodes.append(Node(state_label(self._problem, event.state), parent))
        if event.kind is Kind.GENERATE and parent not in (-1, number):
            self.run.edges.add((parent, number))
        super().__call__(event)
        if event.h is not None and event.kind not in (Kind.EXPAND, Kind.GOAL):
            values = {"g": event.g} if event.f is None else {"g": event.g, "h": event.h, "f": event.f}
            text = "  ".join(f"{name} {_short(value)}" for name, value in values.items())
            nodes[number].history.append((self.count, text, parent))


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else number_text(value)


def _lay_out(nodes: Sequence[Node]) -> None:
    """A state hangs from its last parent. Each leaf has a column, and a parent stands over its children."""

    def ancestors(number: int) -> list[int]:
        return [number, *ancestors(nodes[number].parent)] if number >= 0 else []

    for number, node in enumerate(nodes):
        if node.history and number not in ancestors(node.history[-1][2]):
            node.parent = node.history[-1][2]
    order = sorted(range(len(nodes)), key=lambda number: len(ancestors(number)))
    widths = dict.fromkeys([-1, *order], 0)
    for number in reversed(order):
        widths[number] = widths[number] or 1
        widths[nodes[number].parent] += widths[number]
    next_free = {-1: 0}
    for number in order:
        node = nodes[number]
        left = next_free[number] = next_free[node.parent]
        next_free[node.parent] += widths[number]
        node.x, node.y = left + widths[number] / 2, len(ancestors(number)) - 1


def outcome_text(result: Result) -> str:
    if result.solved:
        return f"cost {_short(result.cost) if result.cost < 1000 else number_text(round(result.cost, 1))}"
    if result.limit:
        return f"stopped by the {result.limit} limit"
    return f"no solution, if {result.assumes}" if result.assumes else "no solution"
