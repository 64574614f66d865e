"""Holds compiled hooks against the Python ones: before they are trusted, and all through a search."""

import math
import random
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from statesearch.compiler.ir.memory import mapped
from statesearch.engine.compiled.bound import Bound
from statesearch.engine.compiled.context import FAULTED, NO_NUMBER, ROW, SCRATCH_WORDS
from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.loops import Fault, Loop
from statesearch.errors import CannotCompile

_FIRST_STATES, _FIRST_SECONDS = 40, 0.02
_SHARE = 0.02  # of the time spent searching, that Python may spend on checking
_LEAST_SECONDS = 0.0004  # until so much has been earned, getting ready would take most of it
_REMEDY = "make it depend only on the state and on data that does not change"
_RANDOM = random.Random(0)
_RAISED = object()  # in place of the answer of a hook that raises


class Verifier:
    """It has memory of its own, so that it leaves the search as it is."""

    def __init__(self, bound: Bound) -> None:
        self._bound = bound.with_own_pools()
        self._scratch = np.frombuffer(mapped(16 * SCRATCH_WORDS), np.int64)
        self._entries = np.empty(1 << 20, np.int64)

    def compare(self, state: Any) -> list[Any]:
        """Raise `Fault` if the hooks differ at a state, or on a child's estimate. Returns the children.

        A fault in compiled code is no difference, since it hands the search to Python.
        """
        space = self._bound.space
        try:
            if self._compare_goal_test(state) or self._compare_estimate(state) in (math.inf, _RAISED):
                return []
            children = self._compare_moves(state)
            if children and space.heuristic:
                self._compare_estimate(_RANDOM.choice(children))
        except RecursionError:  # compiled code has filled its own caches, and not Python's
            return []
        return children

    def _compare_goal_test(self, state: Any) -> object:
        is_goal = self._bound.space.is_goal
        expected = _in_python(lambda: bool(is_goal and is_goal(state)))
        if self._call("hook_is_goal", state) not in (None, FAULTED, expected):
            self._bound.differs(is_goal, state)
        return expected

    def _compare_estimate(self, state: Any) -> Any:
        bound = self._bound
        expected = _in_python(lambda: estimate(bound.space, state, -math.inf))
        word = self._call("hook_estimate", state)
        if word is None or word == NO_NUMBER:
            return expected
        if expected is _RAISED or not math.isclose(bound.amount(word), expected, rel_tol=1e-12):
            bound.differs(bound.space.heuristic, state)
        return expected

    def _compare_moves(self, state: Any) -> list[Any]:
        bound, entries = self._bound, self._entries
        moves = _in_python(lambda: checked_moves(bound.space, state))
        start = entries.ctypes.data
        count = self._call("hook_list_moves", state, start, start + entries.nbytes - 32)
        if count is not None and count >= 0:
            table = entries.data.cast("B")[: 8 * bound.entry_words * count]
            if moves is _RAISED or not _same_moves(bound, table, moves):
                bound.differs(bound.space.successors, state)
        return [] if moves is _RAISED else [child for _, child, cost in moves if cost != math.inf]

    def _call(self, name: str, state: Any, *arguments: int) -> int | None:
        """None for a state that compiled code cannot hold."""
        bound, scratch = self._bound, self._scratch
        if not bound.holds(state):
            return None
        bound.lend_pools(scratch)
        try:
            row = np.array([*bound.row_of(state, scratch), 0, 0], np.int64)
        except Fault:
            return None
        function: Callable[..., int] = bound.program.functions[name]
        return function(bound.image.address, scratch.ctypes.data, row.ctypes.data, *arguments)


def verify(bound: Bound, seen: Sequence[Any]) -> None:
    """Before a program's first search, try states that Python has seen, and others a random walk away."""
    if bound.program.disproof:
        raise CannotCompile(f"{bound.program.disproof}; {_REMEDY}")
    verifier, deadline = Verifier(bound), perf_counter() + _FIRST_SECONDS
    waiting = [*seen, *bound.space.starts[:1]]
    for _ in range(_FIRST_STATES):
        if not waiting or perf_counter() > deadline:
            break
        try:
            children = verifier.compare(waiting.pop())
        except Fault as difference:
            raise CannotCompile(f"{difference}; {_REMEDY}") from None
        if children and not waiting:
            waiting.append(_RANDOM.choice(children))
    bound.program.verified = True


class SpotChecks:
    """Has Python expand again some of the states that a compiled loop has just met."""

    def __init__(self, bound: Bound) -> None:
        self._bound = bound
        self._verifier: Verifier | None = None

    def after_slice(self, loop: Loop, seconds: float, expansions: int) -> float:
        """Raises `Fault` at a difference. Returns the seconds that it took.

        It spends half of the time that the program has earned, and leaves the rest for replaying paths.
        """
        program = self._bound.program
        program.checking_seconds += _SHARE * seconds
        if program.checking_seconds < _LEAST_SECONDS:
            return 0
        began = perf_counter()
        deadline = began + min(program.checking_seconds / 2, seconds)
        self._verifier = self._verifier or Verifier(self._bound)
        for _, state in zip(range(expansions), loop.sample(), strict=False):
            # A depth-first loop pauses above its deepest states, so go one step further.
            if children := self._verifier.compare(state):
                self._verifier.compare(_RANDOM.choice(children))
            if perf_counter() > deadline:
                break
        taken = perf_counter() - began
        program.checking_seconds -= taken
        return taken


def _in_python(hook: Callable[[], Any]) -> Any:
    try:
        return hook()
    except (RecursionError, MemoryError):
        raise
    except Exception:
        return _RAISED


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
