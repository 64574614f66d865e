"""Turns the entries that a kernel has traced into a path, and has Python replay it.

Only a plug-in that vouches for its moves is spared a whole replay, and only if compiled code knows all about
the path. Its paths are then replayed for as long as the program has earned time for checking.
"""

import math
import sys
from contextlib import suppress
from time import perf_counter
from typing import Any

from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.kernels.context import PLACE, ROW
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.compiled.verify import seconds_for_checks, timed_as_a_check
from statesearch.engine.contract import PLAIN, checked_cost
from statesearch.engine.faults import Fault, Overrun
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import engines_agree
from statesearch.hooks import is_proven
from statesearch.problem import Cost

_GRACE_SECONDS = 0.5  # a solution is worth this much past the time limit
_DEEPEST_REPLAY = 8000  # frames, which a stack of 8 MB holds


def decoded_path(compiled: CompiledSpace, entries: memoryview, cost: float, start_g: Cost) -> Path:
    """The path as compiled code has it. Its actions are None if they cannot be decoded."""
    moves = entries[8 * compiled.entry_words :]
    steps = compiled.costs(moves)
    return Path(
        compiled.states(entries, ROW, compiled.entry_words),
        compiled.actions(moves) or [None] * len(steps),
        compiled.number(cost) if steps else start_g,
        steps,
    )


def replayed_path(
    compiled: CompiledSpace, space: Space, entries: memoryview, start_g: Cost, deadline: float
) -> Path:
    """The path with the very states, actions and costs that the hooks of `space` give.

    Raises `Fault` if they have no such path, and `Overrun` if it is still being played at the deadline.
    """
    state, *later = compiled.states(entries, ROW, compiled.entry_words)
    state = space.starts[space.starts.index(state)] if state in space.starts else state
    states, actions, steps, total = [state], [], [], start_g
    moves, keeps_order = entries[8 * compiled.entry_words :], compiled.program.keeps_order
    places = moves.cast("q")[PLACE :: compiled.entry_words]
    with compiled.as_a_check:
        for wanted, cost, place in zip(later, compiled.costs(moves), places, strict=True):
            if deadline < math.inf and perf_counter() > deadline:
                raise Overrun("the time limit came while the path was being played", space)
            choices = _moves(compiled, space, state)
            # Only the order of a set can change a move's place among its siblings.
            for action, child, given in choices[place : place + 1] if keeps_order else choices:
                step = given if type(given) in PLAIN else checked_cost(given, state, action)
                if child == wanted and (step == cost or engines_agree(step, cost)):
                    break
            else:
                compiled.differs(space.successors, state)
            state, total = child, total + step
            states.append(state)
            actions.append(action)
            steps.append(step)
    return Path(states, actions, total, steps)


def checked_path(
    compiled: CompiledSpace, entries: memoryview, cost: float, start_g: Cost, meter: Meter
) -> Path:
    """The path that a search returns. Raises `Fault` if Python does not take the same steps."""
    program, space = compiled.program, compiled.space
    is_known = program.hooks.action is not None and program.types_are_known and program.keeps_order
    if not (is_known and is_proven(space.problem, "heuristic")):
        deadline = math.inf if space.pauses else meter.deadline  # a `Search` would only start again
        return replayed_path(compiled, space, entries, start_g, deadline + _GRACE_SECONDS)
    if (allowed := seconds_for_checks(program)) > 0:
        with timed_as_a_check(program, meter), suppress(Overrun):
            replayed_path(compiled, space, entries, start_g, min(perf_counter() + allowed, meter.deadline))
    return decoded_path(compiled, entries, cost, start_g)


def real_states(compiled: CompiledSpace, decoded: list[Any]) -> list[Any]:
    """Where rows hold only part of each state, Python makes the states along this way again."""
    if not compiled.program.hooks.layout.has_load:
        return decoded
    states: list[Any] = []
    choices = compiled.space.starts
    with compiled.as_a_check:
        for wanted in decoded:
            if states:
                choices = [child for _, child, _ in _moves(compiled, compiled.space, states[-1])]
            if wanted not in choices:  # a cheaper way to an earlier state has changed its moves
                break
            states.append(choices[choices.index(wanted)])
    return states


def check_goal(compiled: CompiledSpace, path: Path) -> Path:
    is_goal = compiled.space.is_goal
    with compiled.as_a_check:
        if is_goal and not is_goal(path.states[-1]):
            compiled.differs(is_goal, path.states[-1])
    return path


def _moves(compiled: CompiledSpace, space: Space, state: Any) -> list[tuple[Any, Any, Cost]]:
    """Compiled code has filled its own caches and not Python's, so a cached recursion may go deep here."""
    try:
        return list(space.successors(state))
    except RecursionError:
        limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_REPLAY))
    try:
        return list(space.successors(state))
    except RecursionError:
        raise Fault(
            f"{where_is(space.successors)}: recursion that is too deep to replay", compiled.space
        ) from None
    finally:
        sys.setrecursionlimit(limit)
