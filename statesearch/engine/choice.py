"""Chooses the engine for each loop, and when `auto` should switch.

`auto` runs in Python for about as long as compiling would take, over one search or a batch. So it
never loses much more than half its time, whichever engine would have been the better.
"""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from attrs import define

from statesearch.engine.best_first import PythonBestFirst
from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.depth_first import PythonDepthFirst
from statesearch.engine.limits import Meter, setting_up
from statesearch.engine.loops import BestFirstLoop, DepthFirstLoop, Fault, Order, Space
from statesearch.engine.memory import addresses_free
from statesearch.errors import CannotCompile, LimitReached, unknown
from statesearch.result import Event, Observer

if TYPE_CHECKING:
    from statesearch.engine.compiled.program import Bound

ENGINES = ("auto", "python", "compiled")
_TRANSLATE_SECONDS = 0.3  # importing NumPy and LLVM, translating, and loading cached code
_BYTES_A_SECOND = 50 << 20  # about what compiling takes in memory, for its time
_ADDRESSES_TO_LOAD = 700 << 20  # NumPy, numba and LLVM map this much, and abort the process if they cannot
L = TypeVar("L")
log = logging.getLogger("statesearch")


class Restart(Exception):
    """The search must begin again, on the other engine."""


@define
class _History:
    """How one class of problem has fared in this process."""

    spent: float = 0.0  # in Python, since the last attempt to compile
    patience: float = _TRANSLATE_SECONDS
    compiled: bool = False
    bind_seconds: float = 0.0
    said: str = ""

    @property
    def binding_pays(self) -> bool:
        """Big lists are packed anew for each search, which short ones do not repay."""
        return self.compiled and self.bind_seconds <= 1e-3 + self.spent / 4


_histories: WeakKeyDictionary[type, _History] = WeakKeyDictionary()


class Engines:
    def __init__(self, engine: str, observer: Observer | None, meter: Meter) -> None:
        if engine not in ENGINES:
            raise unknown("engine", engine, ENGINES)
        if engine == "compiled" and observer is not None:
            raise CannotCompile('only the Python engine can be watched; leave out engine="compiled"')
        self._forced, self._observer, self._meter = engine == "compiled", observer, meter
        self._may_compile = engine != "python" and observer is None
        self.name = "compiled" if self._forced else "python"
        self.why_python = ""
        self.setup_seconds = self._python_seconds = 0.0
        self._wanted: list[Space] = []
        self._kernel = ""
        self._ready = False

    def best_first(self, spaces: list[Space], order: Order) -> list[BestFirstLoop]:
        """A loop for each space, all on one engine."""

        def compiled(bound: "Bound") -> BestFirstLoop:
            from statesearch.engine.compiled.best_first import CompiledBestFirst

            return CompiledBestFirst(bound, order, self._meter)

        loops = self._choose(spaces, "best_first_kernel", compiled)
        return loops or [PythonBestFirst(space, order, self._observer) for space in spaces]

    def depth_first(self, space: Space) -> DepthFirstLoop:
        def compiled(bound: "Bound") -> DepthFirstLoop:
            from statesearch.engine.compiled.depth_first import CompiledDepthFirst

            return CompiledDepthFirst(bound, self._meter)

        loops = self._choose([space], "depth_first_kernel", compiled)
        return loops[0] if loops else PythonDepthFirst(space, self._observer)

    def python_only(self, what: str) -> Observer | None:
        if self._forced:
            raise CannotCompile(f'{what} runs only in Python; leave out engine="compiled"')
        self.name, self._wanted = "python", []
        return self._observer

    @contextmanager
    def relaying(self, change: Callable[[Event], Event]) -> Iterator[None]:
        """Have the observer see each event as changed."""
        observer = self._observer
        self._observer = observer and (lambda event: observer(change(event)))
        try:
            yield
        finally:
            self._observer = observer

    def ran(self, seconds: float) -> None:
        if self.name == "compiled" or not self._wanted:
            return
        history = self._history
        history.spent += seconds
        self._python_seconds += seconds
        if self.why_python and history.said != self.why_python:
            history.said = self.why_python
            log.warning("staying in Python: %s", self.why_python)

    def reconsider(self, loop: Any) -> None:
        """Raises `Restart` once the compiled engine is ready to take over."""
        if self.name == "compiled" or not self._wanted or not self._may_compile:
            return
        history = self._history
        if history.compiled and history.bind_seconds > 1e-3 and self._python_seconds > history.bind_seconds:
            history.bind_seconds = 0
            raise Restart
        if history.spent >= history.patience:
            with self._or_python():
                self._ready = bool(self._compile(_sample(loop), history.spent))
            if self._ready:
                raise Restart

    def recover(self, fault: Fault) -> None:
        """Prepare to start again after a fault; or, if the compiled engine was demanded, raise."""
        space = fault.space
        if fault.mended:
            self._ready = True
            return
        if self._forced:
            for state in fault.states:  # if Python raises here too, that is the error to show
                if estimate(space, state) != math.inf and not (space.is_goal and space.is_goal(state)):
                    for _, child, _ in checked_moves(space, state):
                        estimate(space, child)
            raise CannotCompile(
                f'{fault}: compiled code cannot match Python here; use engine="auto"'
            ) from None
        self.why_python, self._may_compile = f"{fault}, which only Python handles", False

    @contextmanager
    def _or_python(self) -> Iterator[None]:
        """Whatever goes wrong in setting up compiled code, Python can still do the search."""
        try:
            yield
        except (Fault, LimitReached):
            raise
        except Exception as error:
            refused = isinstance(error, CannotCompile)
            why = str(error) if refused else f"compiling failed ({type(error).__name__}: {error})"
            if self._forced:
                raise CannotCompile(why) from (None if refused else error)
            self.why_python, self._may_compile, self._history.spent = why, False, 0

    def _choose(self, spaces: list[Space], kernel: str, make_loop: "Callable[[Bound], L]") -> list[L]:
        """A compiled loop for each space; or none, if the search is to run in Python."""
        self._wanted, self._kernel = spaces, kernel
        kind = type(spaces[0].problem)
        self._history = history = _histories.get(kind) or _histories.setdefault(kind, _History())
        must_compile, self._ready = self._forced or (self._may_compile and self._ready), False
        loops = []
        if must_compile or (self._may_compile and history.binding_pays):
            with self._or_python():
                bounds = self._compile([], math.inf) if must_compile else self._bind()
                loops = list(map(make_loop, bounds))
        self.name = "compiled" if loops else "python"
        return loops

    def _bind(self) -> "list[Bound]":
        """Use programs that are loaded, if some fit."""
        from statesearch.engine.compiled.program import family_of

        began = perf_counter()
        bounds = family_of(self._wanted[0]).find(self._wanted, self._kernel)
        seconds = perf_counter() - began
        self.setup_seconds += seconds
        self._history.bind_seconds = seconds if bounds else 0
        if bounds:
            self._history.spent = 0
        return bounds or []

    def _compile(self, seen: list[Any], budget: float) -> "list[Bound]":
        """Gives nothing if compiling would take longer than the budget, or than the limits allow."""
        began, history = perf_counter(), self._history
        if not history.compiled and addresses_free() < _ADDRESSES_TO_LOAD:
            raise CannotCompile("the limit on address space (ulimit -v) leaves no room to load LLVM")
        try:
            from statesearch.engine.compiled.program import family_of
            from statesearch.engine.compiled.verify import verify

            bounds = family_of(self._wanted[0]).make(self._wanted, self._kernel)
            needed = max(bound.program.seconds_to_load() for bound in bounds)
            if needed and not self._forced:
                if needed > budget:
                    history.patience = needed
                    return []
                if began + 2 * needed > self._meter.deadline or self._meter.room() < needed * _BYTES_A_SECOND:
                    self._may_compile = False
                    return []
            for bound in bounds:
                if not bound.program.verified:
                    with setting_up("native code"):
                        bound.program.load()
                    verify(bound, seen)
            history.spent, history.patience, history.compiled = 0, _TRANSLATE_SECONDS, True
            return bounds
        finally:
            self.setup_seconds += perf_counter() - began


def _sample(loop: Any) -> list[Any]:
    if isinstance(loop, PythonBestFirst):
        return [link[0] for link in loop.links[:: len(loop.links) // 20 + 1]]
    return list(loop.trail)[-20:]
