"""Holds compiled hooks against the Python ones on a sample of states, before they are trusted."""

import math
import random
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np

from statesearch.compiler.ir.memory import mapped
from statesearch.engine.compiled.bound import Bound
from statesearch.engine.compiled.context import NO_NUMBER, ROW, SCRATCH_WORDS
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.contract import checked_estimate, checked_moves
from statesearch.errors import CannotCompile

_STATES, _SECONDS = 40, 0.02
_REMEDY = "make it depend only on the state and on data that does not change"


def verify(bound: Bound, seen: Sequence[Any]) -> None:
    """Try states that a search has seen, then others a random walk away."""
    if bound.program.disproof:
        raise CannotCompile(f"{bound.program.disproof}; {_REMEDY}")
    scratch, entries = np.frombuffer(mapped(16 * SCRATCH_WORDS), np.int64), np.empty(1 << 20, np.int64)
    bound = bound.with_own_pools()
    bound.lend_pools(scratch)
    rng, deadline = random.Random(0), perf_counter() + _SECONDS
    waiting = [*seen, *bound.space.starts[:1]]
    for _ in range(_STATES):
        if not waiting or perf_counter() > deadline:
            break
        children = _compare(bound, waiting.pop(), scratch, entries)
        if children and not waiting:
            waiting.append(rng.choice(children))
    bound.program.verified = True


def _compare(bound: Bound, state: Any, scratch: Any, entries: Any) -> list[Any]:
    space, functions = bound.space, bound.program.functions
    if not bound.holds(state):
        return []
    try:
        row = np.array([*bound.row_of(state, scratch), 0, 0], np.int64)
        goal = bool(space.is_goal and space.is_goal(state))
        h = checked_estimate(space.heuristic(state), state, -math.inf) if space.heuristic else 0
        moves = [] if goal or h == math.inf else checked_moves(space, state)
    except Exception:  # if the search comes this way, it will meet the same error
        return []

    def agree(same: bool, hook: object) -> None:
        if not same:
            raise CannotCompile(
                f"{where_is(hook)}: compiled, this hook differs from Python at {state!r}; {_REMEDY}"
            )

    arguments = bound.image.address, scratch.ctypes.data, row.ctypes.data
    agree(functions["hook_is_goal"](*arguments) in (goal, -1), space.is_goal)
    native_h = functions["hook_estimate"](*arguments)
    agree(native_h == NO_NUMBER or math.isclose(bound.amount(native_h), h, rel_tol=1e-12), space.heuristic)
    start = entries.ctypes.data
    count = functions["hook_list_moves"](*arguments, start, start + entries.nbytes - 32) if moves else -1
    if count >= 0:  # a fault is no disagreement
        table = entries.data.cast("B")[: 8 * bound.entry_words * count]
        agree(_same_moves(bound, table, moves), space.successors)
    return [move[1] for move in moves]


def _same_moves(bound: Bound, entries: memoryview, moves: list[Any]) -> bool:
    children, costs, actions = (
        bound.states(entries, ROW, bound.entry_words),
        bound.costs(entries),
        bound.actions(entries),
    )
    unmatched: dict[Any, list[int]] = {}
    for place, child in enumerate(children):
        unmatched.setdefault(child, []).append(place)
    for place, (action, child, cost) in enumerate(moves):
        for twin in unmatched.get(child, ()):
            is_in_order = twin == place or not bound.program.keeps_order
            if (
                is_in_order
                and math.isclose(costs[twin], cost, rel_tol=1e-12)
                and (actions is None or actions[twin] == action)
            ):
                unmatched[child].remove(twin)
                break
        else:
            return False
    return len(children) == len(moves)
