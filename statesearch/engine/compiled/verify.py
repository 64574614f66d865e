"""Holds compiled hooks against the Python ones: before they are trusted, and all through a search."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter, thread_time
from typing import Any

import numpy as np

from statesearch.compiler.ir.builder import SCRATCH_WORDS
from statesearch.compiler.ir.memory import mapped
from statesearch.engine.compiled.kernels.context import FAULTED, NO_NUMBER, ROW
from statesearch.engine.compiled.program import Program
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.compiled.ticker import TimedHooks
from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.faults import Fault
from statesearch.engine.limits import Meter
from statesearch.engine.rounding import engines_agree
from statesearch.engine.sampling import sample_states
from statesearch.errors import CannotCompile

_FIRST_STATES, _FIRST_SECONDS = 40, 0.02
_SHARE = 0.02  # of the time spent searching, that Python may spend on checking
_LEAST_SECONDS = 0.0004  # until so much has been earned, getting ready would take most of it
_FAR_SLOWER, _LEAST_TO_JUDGE = 3, 0.02  # times Python's CPU time; and seconds, below which that may be noise
_REMEDY = "make it depend only on the state and on data that does not change"
_RANDOM = random.Random(0)
_RAISED = object()  # in place of the answer of a hook that raises


class Verifier:
    """It has memory of its own, so that it leaves the search as it is."""

    def __init__(self, compiled: CompiledSpace, meter: Meter) -> None:
        self._compiled, self._meter = compiled.with_own_pools(), meter
        self._scratch = np.frombuffer(mapped(16 * SCRATCH_WORDS), np.int64)
        self._compiled.prepare_scratch(self._scratch, meter)
        self._entries = np.empty(1 << 20, np.int64)
        self._python_seconds = self._compiled_seconds = 0.0  # of CPU time, on the same states

    def spot_check(self, states: Iterable[Any], seconds_searched: float) -> None:
        """Compare at some of these states.

        It spends half of the time that the program has earned, and leaves the rest for replaying paths.
        """
        deadline = perf_counter() + min(seconds_for_checks(self._compiled.program) / 2, seconds_searched)
        for state in states:
            # A depth-first loop pauses above its deepest states, so go one step further.
            if children := self.compare(state):
                self.compare(_RANDOM.choice(children))
            if perf_counter() > deadline:
                break

    def compare(self, state: Any) -> list[Any]:
        """Raise `Fault` if the hooks differ at a state, or on a child's estimate. Returns the children.

        A fault in compiled code is no difference, since it hands the search to Python.
        """
        space = self._compiled.space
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
        is_goal = self._compiled.space.is_goal
        expected = self._in_python(lambda: bool(is_goal and is_goal(state)))
        if self._call("hook_is_goal", state) not in (None, FAULTED, expected):
            self._compiled.differs(is_goal, state)
        return expected

    def _compare_estimate(self, state: Any) -> Any:
        compiled = self._compiled
        expected = self._in_python(lambda: estimate(compiled.space, state, -math.inf))
        word = self._call("hook_estimate", state)
        if word is None or word == NO_NUMBER:
            return expected
        if expected is _RAISED or not engines_agree(compiled.amount(word), expected):
            compiled.differs(compiled.space.heuristic, state)
        return expected

    def _compare_moves(self, state: Any) -> list[Any]:
        compiled, entries = self._compiled, self._entries
        moves = self._in_python(lambda: checked_moves(compiled.space, state))
        start = entries.ctypes.data
        count = self._call("hook_list_moves", state, start, start + entries.nbytes - 32)
        if count is not None and count >= 0:
            table = entries.data.cast("B")[: 8 * compiled.entry_words * count]
            if moves is _RAISED or not _same_moves(compiled, table, moves):
                compiled.differs(compiled.space.successors, state)
        return [] if moves is _RAISED else [child for _, child, cost in moves if cost != math.inf]

    def _call(self, name: str, state: Any, *arguments: int) -> int | None:
        """None for a state that compiled code cannot hold."""
        compiled, scratch = self._compiled, self._scratch
        if not compiled.holds(state):
            return None
        compiled.lend_pools(scratch, self._meter)
        try:
            row = np.array([*compiled.row_of(state, scratch), 0, 0], np.int64)
        except Fault:
            return None
        function: Callable[..., int] = compiled.program.functions[name]
        # Python's caches are warm and these are not, so where there are any, a second call is timed.
        for _ in range(2 if compiled.memos else 1):
            with TimedHooks(scratch, self._meter):
                began = thread_time()
                answer = function(compiled.image.address, scratch.ctypes.data, row.ctypes.data, *arguments)
                taken = thread_time() - began
        self._compiled_seconds += taken
        if self._compiled_seconds > max(_LEAST_TO_JUDGE, _FAR_SLOWER * self._python_seconds):
            compiled.program.is_slow = True
        return answer

    def _in_python(self, hook: Callable[[], Any]) -> Any:
        began = thread_time()
        try:
            with self._compiled.as_a_check:
                return hook()
        except (RecursionError, MemoryError):
            raise
        except Exception:
            return _RAISED
        finally:
            self._python_seconds += thread_time() - began


def verify(compiled: CompiledSpace, seen: Sequence[Any], meter: Meter) -> None:
    """Before a program's first search, try states that Python has seen, and others near the start."""
    if compiled.program.disproof:
        raise CannotCompile(f"{compiled.program.disproof}; {_REMEDY}")
    with compiled.as_a_check:
        states = [*sample_states(compiled.space, _FIRST_STATES, _FIRST_SECONDS / 2), *seen]
    verifier, deadline = Verifier(compiled, meter), perf_counter() + _FIRST_SECONDS
    for state in [states[0], *_RANDOM.sample(states, min(len(states), _FIRST_STATES))]:
        try:
            verifier.compare(state)
        except Fault as difference:
            raise CannotCompile(f"{difference}; {_REMEDY}") from None
        if perf_counter() > deadline:
            break
    compiled.program.is_verified = True


def seconds_for_checks(program: Program) -> float:
    """What Python may still spend on checking a program."""
    return _SHARE * program.seconds_run - program.seconds_checked


@contextmanager
def timed_as_a_check(program: Program, meter: Meter) -> Iterator[None]:
    """The block's time comes out of what the program has earned, and counts as setup."""
    began = perf_counter()
    yield
    taken = perf_counter() - began
    program.seconds_checked += taken
    meter.setup_seconds += taken


def is_check_due(program: Program) -> bool:
    return seconds_for_checks(program) >= _LEAST_SECONDS


def _same_moves(compiled: CompiledSpace, entries: memoryview, moves: list[Any]) -> bool:
    children, costs, actions = (
        compiled.states(entries, ROW, compiled.entry_words),
        compiled.costs(entries),
        compiled.actions(entries),
    )
    unmatched: dict[Any, list[int]] = {}
    for place, child in enumerate(children):
        unmatched.setdefault(child, []).append(place)
    for place, (action, child, cost) in enumerate(moves):
        for twin in unmatched.get(child, ()):
            is_in_order = twin == place or not compiled.program.keeps_order
            if (
                is_in_order
                and engines_agree(costs[twin], cost)
                and (actions is None or actions[twin] == action)
            ):
                unmatched[child].remove(twin)
                break
        else:
            return False
    return len(children) == len(moves)
