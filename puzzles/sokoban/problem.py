"""The Sokoban puzzle."""

from collections.abc import Iterable, Iterator
from operator import index
from typing import Any, Literal, NamedTuple

from puzzles.sokoban import drawing
from puzzles.sokoban.heuristics import Matching, Nearest, is_frozen_off_goal
from puzzles.sokoban.level import LETTERS, Level, State
from statesearch import InputError, Problem, vouch
from statesearch.drawing import Board

Metric = Literal["pushes", "moves"]


class Push(NamedTuple):
    box: int  # its cell
    way: int  # 0 to 3: left, up, right, down


class Sokoban(Problem[State, Push]):
    """An action is a walk and then one push. `result.path` is the solution in LURD letters.

    When only pushes count, it does not matter where in an area the player stands, so a state has
    the area's first cell. Pushes onto dead squares and into frozen clusters are left out, unless a
    subclass has other moves or goals, for which those may be no dead ends.

    >>> from statesearch import solve
    >>> solve(Sokoban("######/#@ $.#/######")).path
    'rR'
    """

    def __init__(self, level: str, metric: Metric = "pushes") -> None:
        """`level` is XSB text, with a newline or `/` after each row."""
        if metric not in ("pushes", "moves"):
            raise InputError(f"the metric is pushes or moves, not {metric!r}")
        self.level, self.count_moves = Level(level), metric == "moves"
        player, *boxes = self.level.start
        self.initial = (player if self.count_moves else min(self.level.walks(player, boxes)), *boxes)
        self._as_drawn = self.initial  # the state that stands for the level's own picture
        self.matching = Matching(self.level)
        cls = type(self)
        self.prunes = cls.is_goal is Sokoban.is_goal and cls.successors is Sokoban.successors
        vouch(self, Sokoban, "level", "count_moves", "matching")

    def is_goal(self, state: State) -> bool:
        return state[1:] == self.level.goals and not self.level.sealed_off

    def successors(self, state: State) -> Iterator[tuple[Push, State, int]]:
        level = self.level
        taken = [False] * level.wall + [True]
        for box in state[1:]:
            taken[box] = True
        steps = self._steps(state[0], taken)
        for k, box in enumerate(state[1:]):
            for way, target in enumerate(level.beside[box]):
                walk = steps[level.beside[box][way ^ 2]]
                if walk < 0 or taken[target] or (self.prunes and level.dead[target]):
                    continue
                boxes = list(state[1:])
                boxes[k], taken[box], taken[target] = target, False, True
                if not (self.prunes and is_frozen_off_goal(level, boxes, taken)):
                    boxes.sort()
                    player = box if self.count_moves else self._first_cell(box, taken)
                    yield Push(box, way), (player, *boxes), walk + 1 if self.count_moves else 1
                taken[box], taken[target] = True, False

    def heuristic(self, state: State) -> float:
        return self.matching(state)

    def reconstruct_path(self, states: list[State], actions: list[Push]) -> str:
        return "".join(self._moves(states, actions))

    def as_state(self, cells: Iterable[int]) -> State:
        """The player's cell and then the boxes', as numbered in `level.cells`."""
        player, *boxes = state = tuple(map(index, cells))
        are_on_floor = all(0 <= cell < self.level.wall for cell in state)
        if not (are_on_floor and len(set(state)) == len(state) == len(self.initial)):
            raise InputError(f"it needs {len(self.initial)} different cells, from 0 to {self.level.wall - 1}")
        return (player if self.count_moves else min(self.level.walks(player, boxes)), *sorted(boxes))

    def why_unsolvable(self) -> str | None:
        if self.level.sealed_off:
            return "a box or a goal is walled off from the player"
        return "a box can reach no goal" if any(self.level.dead[box] for box in self.initial[1:]) else None

    def named_heuristics(self) -> dict[str, Any]:
        return {"matching": self.matching, "nearest": Nearest(self.level)}

    def render(self, state: State) -> str:
        return drawing.as_text(self.level, self.level.start if state == self._as_drawn else state)

    def render_actions(self, states: list[State], actions: list[Push]) -> list[str]:
        return list(self._moves(states, actions))

    def draw(self) -> Board | None:
        """The picture plays pushes, so it cannot show the moves of a subclass that has others."""
        is_plain = type(self).successors is Sokoban.successors
        return drawing.as_board(self.level, self._moves, self.count_moves) if is_plain else None

    def _steps(self, player: int, taken: list[bool]) -> list[int]:
        """How far the player has to walk to each cell; -1 where there is no way."""
        steps, waiting = [-1] * len(taken), [player]
        steps[player] = 0
        for cell in waiting:
            for other in self.level.beside[cell]:
                if steps[other] < 0 and not taken[other]:
                    steps[other] = steps[cell] + 1
                    waiting.append(other)
        return steps

    def _first_cell(self, player: int, taken: list[bool]) -> int:
        return next(cell for cell, steps in enumerate(self._steps(player, taken)) if steps >= 0)

    def _moves(self, states: list[State], actions: list[Any]) -> Iterator[str]:
        """The letters of each walk and push. A move that a subclass adds is its action, in brackets."""
        player = self.level.start[0] if states[0] == self._as_drawn else states[0][0]
        for state, action, after in zip(states, actions, states[1:], strict=False):
            walks = self.level.walks(player, state[1:])
            behind = self.level.beside[action.box][action.way ^ 2] if isinstance(action, Push) else None
            if behind in walks:
                yield from walks[behind] + LETTERS[action.way].upper()
                player = action.box
            else:
                yield f"[{action}]"
                player = after[0]
