"""Chooses the engine for each loop, and when `auto` should switch.

`auto` runs in Python for about as long as compiling would take, over one search or a batch. So it
never loses much more than half its time, whichever engine would have been the better.
"""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from attrs import define

from statesearch.engine.best_first import PythonBestFirst
from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.depth_first import PythonDepthFirst
from statesearch.engine.limits import Meter, setting_up
from statesearch.engine.loops import BestFirstLoop, DepthFirstLoop, Fault, Order, Space
from statesearch.errors import CannotCompile, unknown
from statesearch.result import Event, Observer

if TYPE_CHECKING:
    from statesearch.engine.compiled.program import Bound

ENGINES = ("auto", "python", "compiled")
_TRANSLATE_SECONDS = 0.3  # importing NumPy and LLVM, translating, and loading cached code
_BYTES_A_SECOND = 50 << 20  # about what compiling takes in memory, for its time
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
        self._wanted: list[tuple[Space, str]] = []
        self._ready = False

    def best_first(self, spaces: list[Space], order: Order) -> list[BestFirstLoop]:
        """A loop for each space, all on one engine."""
        bounds = self._choose([(space, "best_first_kernel") for space in spaces])
        if bounds is None:
            return [PythonBestFirst(space, order, self._observer) for space in spaces]
        from statesearch.engine.compiled.best_first import CompiledBestFirst

        return [CompiledBestFirst(bound, order, self._meter.reserve) for bound in bounds]

    def depth_first(self, space: Space) -> DepthFirstLoop:
        bounds = self._choose([(space, "depth_first_kernel")])
        if bounds is None:
            return PythonDepthFirst(space, self._observer)
        from statesearch.engine.compiled.depth_first import CompiledDepthFirst

        return CompiledDepthFirst(bounds[0], self._meter.reserve)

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
            try:
                self._ready = self._compile(_sample(loop), history.spent) is not None
            except CannotCompile as refusal:
                self.why_python, self._may_compile = str(refusal), False
                history.spent = 0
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

    def _choose(self, wanted: list[tuple[Space, str]]) -> "list[Bound] | None":
        self._wanted = wanted
        kind = type(wanted[0][0].problem)
        self._history = history = _histories.get(kind) or _histories.setdefault(kind, _History())
        bounds = None
        if self._forced:
            bounds = self._compile([], math.inf)
        elif self._may_compile and (self._ready or history.binding_pays):
            try:
                bounds = self._compile([], math.inf) if self._ready else self._bind()
            except CannotCompile as refusal:
                self.why_python, self._may_compile = str(refusal), False
        self._ready = False
        self.name = "python" if bounds is None else "compiled"
        return bounds

    def _bind(self) -> "list[Bound] | None":
        """Use programs that are loaded, if some fit."""
        from statesearch.engine.compiled.program import family_of

        began = perf_counter()
        bounds = [family_of(space, kernel).find(space) for space, kernel in self._wanted]
        self._history.bind_seconds = perf_counter() - began
        self.setup_seconds += self._history.bind_seconds
        ready = [bound for bound in bounds if bound and bound.program.verified]
        if len(ready) < len(bounds) or not _comparable(ready):
            self._history.bind_seconds = 0
            return None
        self._history.spent = 0
        return ready

    def _compile(self, seen: list[Any], budget: float) -> "list[Bound] | None":
        began, history = perf_counter(), self._history
        try:
            from statesearch.engine.compiled.program import family_of
            from statesearch.engine.compiled.verify import verify

            bounds = [family_of(space, kernel).make(space) for space, kernel in self._wanted]
            if not _comparable(bounds):
                raise CannotCompile(
                    "cannot compile a search from both ends over states with strings; use numbers"
                )
            needed = max(bound.program.seconds_to_load() for bound in bounds)
            if needed and not self._forced:
                if needed > budget:
                    history.patience = needed
                    return None
                if began + 2 * needed > self._meter.deadline or self._meter.room() < needed * _BYTES_A_SECOND:
                    self._may_compile = False
                    return None
            for bound in bounds:
                if not bound.program.verified:
                    with setting_up("native code"):
                        bound.program.load()
                    verify(bound, seen)
            history.spent, history.patience, history.compiled = 0, _TRANSLATE_SECONDS, True
            return bounds
        finally:
            self.setup_seconds += perf_counter() - began


def _comparable(bounds: "list[Bound]") -> bool:
    """Each program numbers strings in its own way, so rows with strings mean nothing to another."""
    return len(bounds) == 1 or not any(bound.layout.has_symbols for bound in bounds)


def _sample(loop: Any) -> list[Any]:
    if isinstance(loop, PythonBestFirst):
        return [link[0] for link in loop.links[:: len(loop.links) // 20 + 1]]
    return list(loop.trail)[-20:]
