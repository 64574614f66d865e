"""Plays a path forward through a problem's own moves, so that no false one is returned."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from statesearch.engine.contract import checked_moves
from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import is_same_cost
from statesearch.errors import FalsePath
from statesearch.problem import state_label


def played(space: Space, states: Sequence[Any], key: Callable[[Any], Any] = lambda state: state) -> Path:
    """The path from the first state through the rest, as far as there are moves for it.

    It takes the cheapest move between each two. A child counts as the next state if its `key` equals that.
    """
    visited, actions, steps = [states[0]], [], []
    for wanted in states[1:]:
        moves = checked_moves(space, visited[-1])
        ways = [move for move in moves if move[2] != math.inf and key(move[1]) == wanted]
        if not ways:
            break
        action, child, cost = min(ways, key=lambda way: way[2])
        visited.append(child)
        actions.append(action)
        steps.append(cost)
    return Path.from_steps(visited, actions, steps, space.start_cost(states[0]))


def confirmed(space: Space, path: Path) -> Path:
    """The same path with the actions that `successors` gives. Raises `FalsePath` if it is not as stated."""
    if path.states[0] not in space.starts:
        raise FalsePath("the path that was found does not begin at the start")
    real = played(space, path.states)
    if len(real.states) < len(path.states):
        here, there = real.states[-1], path.states[len(real.states)]
        raise FalsePath(
            f"the path that was found steps from {state_label(space.problem, here)} "
            f"to {state_label(space.problem, there)}, and successors has no such move"
        )
    if not is_same_cost(real.cost, path.cost):
        raise FalsePath(f"the path that was found to cost {path.cost} costs {real.cost} by successors")
    if space.is_goal and not space.is_goal(real.states[-1]):
        raise FalsePath(
            f"the path that was found ends at {state_label(space.problem, real.states[-1])}, which is no goal"
        )
    return real
