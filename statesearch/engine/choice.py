"""Chooses the engine for each loop. Nothing else does.

Under `auto`, a search starts in Python unless there is machine code for it. Once its class has searched for a
while, the hooks are translated. Python goes on while LLVM builds them, and then the search starts again.
"""

import logging
import math
from collections.abc import Callable, Hashable, Sequence
from enum import StrEnum
from time import perf_counter
from typing import Any

from statesearch.engine.compiling import COMPILED_ENGINE, FIRST_WAIT, Compilation
from statesearch.engine.contract import checked_moves, estimate, require_ranks
from statesearch.engine.faults import Fault, Overrun, WrongGuess
from statesearch.engine.limits import Meter
from statesearch.engine.loops import BestFirstLoop, DepthFirstLoop, Order, Space
from statesearch.engine.memory import memory_used
from statesearch.engine.python.best_first import PythonBestFirst
from statesearch.engine.python.depth_first import PythonDepthFirst
from statesearch.engine.transpositions import TablePolicy
from statesearch.errors import CannotCompile, LimitReached, unknown
from statesearch.locking import imported
from statesearch.result import Observer

log = logging.getLogger("statesearch")
ENGINES = ("auto", "python", "compiled")
_MOST_REFUSALS = 3  # after so many in a row, translating is not worth trying before each search
_LONGEST_CALL = 4.0  # seconds; a compiled hook that takes longer may be one that only Python can finish
_BYTES_FOR_A_STATE = 4000  # with more memory than this for each, it has not gone on the states


class Auto(StrEnum):
    """The forms of `auto` that we ask for ourselves. In each, compiling is off the clock."""

    IN_A_BATCH = "auto, in a batch"  # the searches to come will repay it, however short their limits
    FROM_THE_START = "auto, from the start"  # so that a run's time is that of one engine
    ON_THE_QUICK_BUILD = "auto, on the quick build"  # the same, for work too short to repay the best build

    def instead_of(self, engine: str) -> str:
        return self if engine == "auto" else engine


WAITING = "compiled", Auto.FROM_THE_START, Auto.ON_THE_QUICK_BUILD


def require_engine(engine: str) -> None:
    if engine not in ENGINES and not isinstance(engine, Auto):
        raise unknown("engine", engine, ENGINES)


class EngineChoice:
    """The choice for one search."""

    _latest: Compilation | None = None
    _python_loops: Sequence[Any] = ()
    _was_compiled = False  # whether the latest loops were
    _is_switching = False  # whether the search starts again because its machine code is there

    def __init__(self, engine: str, meter: Meter, is_watched: bool) -> None:
        require_engine(engine)
        if engine == "compiled" and is_watched:
            raise CannotCompile('only the Python engine can be watched; leave out engine="compiled"')
        self._engine, self._meter = "python" if is_watched else engine, meter
        self._waits = engine in WAITING  # for machine code, at the start
        self.why_python = ""
        self._compilation: Compilation | None = None  # for the latest loops, unless they stay in Python
        self._refusals: dict[Hashable, str] = {}  # why each set of hooks stays in Python
        self._building: set[Any] = set()  # the programs that may have a helper process at work

    def best_first(
        self, spaces: Sequence[Space], order: Order, observer: Observer | None
    ) -> Sequence[BestFirstLoop]:
        kernel = (
            "batched" if spaces[0].batched else "beam" if order.is_layered or order.seed else "best-first"
        )
        loops = self._compiled_loops(spaces, kernel, order)
        if not loops:
            self._python_loops = loops
            for space in spaces:
                loops.append(PythonBestFirst(space, order, observer))
        return loops

    def depth_first(self, space: Space, remembered: int | None, observer: Observer | None) -> DepthFirstLoop:
        loops = self._compiled_loops([space], "depth-first", remembered)
        if not loops:
            self._python_loops = loops = [
                PythonDepthFirst(space, TablePolicy(self._meter, remembered), observer)
            ]
        loop: DepthFirstLoop = loops[0]
        return loop

    def prepare_switch(self) -> bool:
        """Between two slices: go on with compiling, and say whether the other engine takes over now."""
        compilation, meter = self._compilation, self._meter
        if compilation is None or self._waits:
            return False
        if not self._python_loops:
            self._prepare(compilation, lambda: compilation.go_on(()))
            return self._compilation is None
        self._count_python_seconds()
        if compilation.history.earlier_refusal and compilation.python_seconds >= FIRST_WAIT:
            self._explain(compilation, compilation.history.earlier_refusal)
        self._prepare(compilation, lambda: compilation.between_slices(self._python_loops[0].sample))
        # Compiled code has to do Python's work again, and a last time limit may leave no room for that.
        has_time = meter.is_resumable or meter.time_left() > compilation.python_seconds / 4
        self._is_switching = compilation.is_ready and has_time and self._compilation is not None
        return self._is_switching

    def recover(self, fault: Fault) -> None:
        """Prepare to start again after a fault; or, if the compiled engine was demanded, raise."""
        compilation, meter, is_demanded = self._compilation, self._meter, self._engine == "compiled"
        if compilation is None:
            raise fault
        if isinstance(fault, WrongGuess) and compilation.history.programs.give_up(fault.guess):
            compilation.history.python_seconds = compilation.history.wait
        elif isinstance(fault, Overrun) and (
            is_demanded or meter.longest_call < _LONGEST_CALL or meter.time_left() <= 0
        ):
            meter.longest_call *= 4
        elif is_demanded:
            _raise_as_python_would(fault)
            raise CannotCompile(
                f'{fault}: compiled code cannot match Python here; use engine="auto"'
            ) from None
        else:
            if self._waits:
                wasted = perf_counter() - self._prepared_at
                meter.setup_seconds += wasted
                meter.extend(wasted)
            self._stay_in_python(compilation, f"{fault}, which only Python handles")

    def leaves_compiled_code_for_memory(self, stored: int) -> bool:
        """Python needs more for each state. But it may need less for the data, and for a hook's values."""
        may_leave = not (self._python_loops or self._engine == "compiled" or self._meter.is_resumable)
        if not (self._compilation and may_leave) or stored * _BYTES_FOR_A_STATE > memory_used():
            return False
        self._stay_in_python(self._compilation, "compiled code ran out of memory")
        return True

    def rebind(self) -> bool:
        """Give compiled code the data as it is after an edit. Returns whether the loops can go on."""
        compilation = self._compilation
        if compilation is None or all(each.rebind() for each in compilation.compiled):
            return True
        compilation.compiled, compilation.is_ready = (), False
        return bool(self._python_loops)

    def counters_kept(self) -> list[Any]:
        """The `Counters` that the user's hooks keep, as far as translating has shown them."""
        return [each.counters for each in self._latest.compiled if each.counters] if self._latest else []

    def forget_loops(self) -> None:
        if self._compilation:
            self._count_python_seconds()
        self._compilation, self._python_loops = None, ()

    def stop_building(self) -> None:
        self._latest = None
        while self._building:
            self._building.pop().stop_building()

    def _compiled_loops(self, spaces: Sequence[Space], kernel: str, setting: object) -> list[Any]:
        """A compiled loop for each space; or none, if the search is to run in Python."""
        if self._engine == "python":
            return []
        self.forget_loops()
        compilation = Compilation(
            spaces, kernel, self._meter, self._engine is Auto.IN_A_BATCH, self._building
        )
        history, was_ready, self._is_switching = compilation.history, self._is_switching, False
        self.why_python = self._refusals.get(_hooks_of(compilation), "") if self._refusals else ""
        if self.why_python or (self._waits and self._engine != "compiled" and _is_hopeless(compilation)):
            return []
        self._compilation = self._latest = compilation
        if not (self._waits or history.programs or compilation.is_due()):
            return []
        loops: list[Any] = []

        def make_loops() -> None:
            if self._waits:
                compilation.finish(is_quick=self._engine is Auto.ON_THE_QUICK_BUILD)
            else:
                compilation.begin(was_ready, self._was_compiled)
            self._was_compiled = compilation.is_ready
            if compilation.is_ready:
                loops.extend(imported(COMPILED_ENGINE).loops_for(compilation.compiled, setting, self._meter))
                history.python_seconds = 0.0
                if history.refusals:
                    history.refusals.pop(_hooks_of(compilation), None)

        self._prepare(compilation, make_loops)
        return loops

    def _prepare(self, compilation: Compilation, work: Callable[[], None]) -> None:
        """Its time counts as setup. Whatever goes wrong in it, Python can still do the search."""
        began = perf_counter()
        try:
            work()
        except (Fault, LimitReached):
            raise
        except Exception as error:
            is_refusal = isinstance(error, CannotCompile)
            why = str(error) if is_refusal else f"compiling failed ({type(error).__name__}: {error})"
            if self._engine == "compiled":
                raise CannotCompile(why) from (None if is_refusal else error)
            history = compilation.history
            history.python_seconds, history.wait = 0.0, max(FIRST_WAIT, 4 * (perf_counter() - began))
            history.refusals[_hooks_of(compilation)] = history.refusals.get(_hooks_of(compilation), 0) + 1
            self._stay_in_python(compilation, why)
        finally:
            self._prepared_at = perf_counter()
            self._meter.setup_seconds += self._prepared_at - began
            if self._engine is Auto.IN_A_BATCH:
                self._meter.extend(self._prepared_at - began)

    def _stay_in_python(self, compilation: Compilation, why: str) -> None:
        self._compilation = None
        self._refusals[_hooks_of(compilation)] = why
        self._explain(compilation, why)

    def _explain(self, compilation: Compilation, why: str) -> None:
        self.why_python = why
        if compilation.history.last_warning != why:
            compilation.history.last_warning = why
            log.warning("staying in Python: %s", why)

    def _count_python_seconds(self) -> None:
        if self._compilation and self._python_loops:
            self._compilation.note_python(sum([loop.seconds for loop in self._python_loops]))


def _hooks_of(compilation: Compilation) -> Hashable:
    """What a refusal holds for. Another run of the same search may have other hooks, and compile."""
    hooks: list[Any] = [hook for space in compilation.spaces for hook in (space.successors, space.heuristic)]
    codes: list[Any] = [getattr(hook, "__code__", type(hook)) for hook in hooks]
    return compilation.kernel, *codes


def _is_hopeless(compilation: Compilation) -> bool:
    return compilation.history.refusals.get(_hooks_of(compilation), 0) >= _MOST_REFUSALS


def _raise_as_python_would(fault: Fault) -> None:
    """If Python raises at the states where compiled code faulted, that is the error to show."""
    space = fault.space
    for state in fault.states:
        h = estimate(space, state)
        if h == math.inf or (space.is_goal and space.is_goal(state)):
            continue
        moves = checked_moves(space, state)
        require_ranks(space, fault.g, h, state)
        for _, child, cost in moves:
            require_ranks(space, fault.g + cost, estimate(space, child), child)
