"""Turns the entries that a kernel has traced into a path, and has Python replay it.

Only a plug-in that vouches for its moves is spared a whole replay, and only if compiled code knows all about
the path. Its paths are then replayed for as long as the program has earned time for checking.
"""

import math
import sys
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from statesearch.engine.compiled.bound import Bound
from statesearch.engine.compiled.context import PLACE, ROW
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.contract import checked_moves
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Fault, Path, Space
from statesearch.errors import LimitReached
from statesearch.hooks import is_proven
from statesearch.problem import Cost

_GRACE_SECONDS = 0.5  # a solution is worth this much past the time limit
_DEEPEST_REPLAY = 8000  # frames, which a stack of 8 MB holds


def decoded_path(bound: Bound, entries: memoryview, cost: float, start_g: Cost = 0) -> Path:
    """The path as compiled code has it. Its actions are None if they cannot be decoded."""
    moves = entries[8 * bound.entry_words :]
    steps = bound.costs(moves)
    return Path(
        bound.states(entries, ROW, bound.entry_words),
        bound.actions(moves) or [None] * len(steps),
        bound.number(cost) if steps else start_g,
        steps,
    )


def replayed_path(
    bound: Bound, space: Space, entries: memoryview, decoded: Path, start_g: Cost, deadline: float
) -> Path:
    """The same path, with the very states, actions and costs that the hooks of `space` give."""
    first = decoded.states[0]
    states, actions, steps = [next((start for start in space.starts if start == first), first)], [], []
    total = start_g
    for action, state, step in _replay(bound, space, entries, decoded, states[0]):
        if perf_counter() > deadline + _GRACE_SECONDS:
            raise LimitReached("time")
        states.append(state)
        actions.append(action)
        steps.append(step)
        total += step
    return Path(states, actions, total, steps)


def checked_path(bound: Bound, entries: memoryview, cost: float, start_g: Cost, meter: Meter) -> Path:
    """The path that a search returns. Raises `Fault` if Python does not take the same steps."""
    program, path = bound.program, decoded_path(bound, entries, cost, start_g)
    is_known = program.hooks.action is not None and program.types_are_known and program.keeps_order
    if not (is_known and is_proven(bound.space.problem, "heuristic")):
        deadline = math.inf if bound.space.pauses else meter.deadline  # a `Search` would only start again
        return replayed_path(bound, bound.space, entries, path, start_g, deadline)
    if program.checking_seconds > 0:
        began = perf_counter()
        for _ in _replay(bound, bound.space, entries, path, path.states[0]):
            if perf_counter() > min(began + program.checking_seconds, meter.deadline):
                break
        taken = perf_counter() - began
        program.checking_seconds -= taken
        meter.checking_seconds += taken
    return path


def check_goal(bound: Bound, path: Path) -> Path:
    is_goal = bound.space.is_goal
    if is_goal and not is_goal(path.states[-1]):
        bound.differs(is_goal, path.states[-1])
    return path


def _replay(
    bound: Bound, space: Space, entries: memoryview, decoded: Path, state: Any
) -> Iterator[tuple[Any, Any, Cost]]:
    """Python's own move for each step. Only the order of a set can change its place among its siblings."""
    places = entries[8 * bound.entry_words :].cast("q")[PLACE :: bound.entry_words]
    has_actions = bound.program.hooks.action is not None
    for k, place in enumerate(places):
        moves = _moves(bound, space, state)
        for action, child, step in moves[place : place + 1] if bound.program.keeps_order else moves:
            is_same = child == decoded.states[k + 1] and math.isclose(step, decoded.steps[k], rel_tol=1e-12)
            if is_same and not (has_actions and action != decoded.actions[k]):
                break
        else:
            bound.differs(space.successors, state)
        yield action, child, step
        state = child


def _moves(bound: Bound, space: Space, state: Any) -> list[tuple[Any, Any, Cost]]:
    """Compiled code has filled its own caches and not Python's, so a cached recursion may go deep here."""
    try:
        return checked_moves(space, state)
    except RecursionError:
        limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_REPLAY))
    try:
        return checked_moves(space, state)
    except RecursionError:
        raise Fault(
            f"{where_is(space.successors)}: recursion that is too deep to replay", bound.space
        ) from None
    finally:
        sys.setrecursionlimit(limit)
