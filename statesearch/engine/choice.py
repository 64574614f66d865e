"""Chooses the engine for each loop. Nothing else does.

Under `auto`, a class of problem goes through these stages, and its `History` says which it is in:

1. *In Python*, until that has taken as long as getting compiled code ready would: the history's `price`.
   A first guess at that is raised as translating shows more. So waiting costs about as much as compiling.
2. *On trial*, for the first moments of compiled code, whose pace is held against Python's `to_beat`.
3. *Compiled*: later searches use the loaded code at once. If their data takes long to pack, each first
   runs in Python for as long as that would take.
4. *Back in Python*, with the `slow_pace` at which compiled code lost its trial, or at which a whole search
   has since taken twice what Python would have. Should Python then turn out slower still, the expansions had
   only got dearer, and it returns to stage 3 for good. And since a busy machine can spoil a trial, a new
   search gets another every few seconds.

A change of engine starts the search again, by raising `Restart`. So does a `Fault` in compiled code.
"""

import importlib
import logging
import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from statesearch.engine.contract import checked_moves, checked_priority, estimate
from statesearch.engine.history import Pace, current_records
from statesearch.engine.limits import Meter, setting_up
from statesearch.engine.loops import BestFirstLoop, DepthFirstLoop, Fault, Loop, Order, Space, Stop
from statesearch.engine.memory import addresses_free
from statesearch.engine.python.best_first import PythonBestFirst
from statesearch.engine.python.depth_first import PythonDepthFirst
from statesearch.engine.transpositions import Policy
from statesearch.errors import CannotCompile, LimitReached, TooDear, unknown
from statesearch.result import Observer

if TYPE_CHECKING:
    from statesearch.engine.compiled.bound import Bound
    from statesearch.engine.compiled.verify import SpotChecks

L = TypeVar("L")
log = logging.getLogger("statesearch")
ENGINES = ("auto", "python", "compiled")


class Auto(StrEnum):
    """Two forms of `auto` that we ask for ourselves. In both, compiling is off the clock."""

    IN_A_BATCH = "auto, in a batch"  # the searches to come will repay it, however short their limits
    FROM_THE_START = "auto, from the start"  # so that a run's time is that of one engine

    def instead_of(self, engine: str) -> str:
        return self if engine == "auto" else engine


class Restart(Exception):
    """The search must begin again, on the other engine."""


class Choice:
    """The choice for one search."""

    def __init__(self, engine: str, meter: Meter, is_watched: bool) -> None:
        if engine not in ENGINES and not isinstance(engine, Auto):
            raise unknown("engine", engine, ENGINES)
        if engine == "compiled" and is_watched:
            raise CannotCompile('only the Python engine can be watched; leave out engine="compiled"')
        self._engine, self._meter, self._records = engine, meter, current_records.get()
        self._clock, self._policy = self._records.clock, self._records.policy
        self._may_compile = self._is_allowed_to_compile = engine != "python" and not is_watched
        self._is_due = False  # the next loops are compiled, whatever that takes
        self._prepared: list[Bound] = []  # for the loops that take over after a restart
        self._spaces: list[Space] = []  # of the loops that are running, if they were chosen here
        self._checks: dict[object, SpotChecks] = {}  # for each of those loops that is compiled
        self._searched = 0.0  # by those loops
        self._pace = Pace()  # of those loops
        self._haste = 1  # how many times Python's seconds count towards the price of compiling
        self.why_python = ""
        self.setup_seconds = 0.0

    def best_first(self, spaces: list[Space], order: Order, observer: Observer | None) -> list[BestFirstLoop]:
        def compiled(bound: "Bound") -> BestFirstLoop:
            return _compiled().CompiledBestFirst(bound, order, self._meter)  # type: ignore[no-any-return]

        loops = self._choose(spaces, "beam" if order.is_layered else "best-first", compiled)
        return loops or [PythonBestFirst(space, order, observer) for space in spaces]

    def depth_first(
        self, space: Space, jobs: int, remembered: int | None, observer: Observer | None
    ) -> DepthFirstLoop:
        """Threads share compiled code. They would gain nothing in Python, which runs one at a time."""

        def compiled(bound: "Bound") -> DepthFirstLoop:
            from statesearch.engine.threads import ThreadedDepthFirst

            loops: list[DepthFirstLoop] = [
                _compiled().CompiledDepthFirst(bound, self._meter, Policy(self._meter, remembered, 1 / jobs))
                for _ in range(jobs)
            ]
            return ThreadedDepthFirst(space, loops) if jobs > 1 else loops[0]

        loops = self._choose([space], "depth-first", compiled)
        return loops[0] if loops else PythonDepthFirst(space, Policy(self._meter, remembered), observer)

    def forget_refusal(self) -> None:
        """The hooks that kept the search in Python are no longer used, so it may compile again."""
        self.why_python, self._may_compile = "", self._is_allowed_to_compile

    def forget_loops(self) -> None:
        self._spaces, self._checks = [], {}

    def timed(self, loop: Loop, pause_at: int, limit: int, seconds: float) -> Stop:
        """Advance a loop, and note its pace. Then check some of what compiled code has done."""
        began, expanded = self._clock(), loop.expanded
        stop = loop.advance(pause_at, limit, seconds)
        taken = self._clock() - began
        if checks := self._checks.get(loop):
            self._meter.checking_seconds += checks.after_slice(loop, taken, loop.expanded - expanded)
        if self._spaces and self._engine not in ("python", "compiled"):
            history = self._history
            pace = history.python if loop.engine == "python" else history.trial
            pace.add(taken, loop.expanded - expanded)
            self._searched += taken
            # A very long slice may only mean that the process was suspended, so it counts for little.
            self._pace.add(min(taken, self._policy.trial), loop.expanded - expanded)
            if self.why_python and history.last_warning != self.why_python:
                history.last_warning = self.why_python
                log.warning("staying in Python: %s", self.why_python)
        return stop

    def reconsider(self, loop: Loop) -> None:
        """Raises `Restart` when the other engine should take over."""
        if not (self._spaces and self._may_compile) or self._engine in ("compiled", Auto.FROM_THE_START):
            return
        if loop.engine == "compiled":
            self._judge_compiled()
        elif self._history.slow_pace is not None:
            self._judge_python()
        elif self._repays_packing() or self._haste * self._history.python.seconds >= self._history.price:
            try:
                bounds = self._prepare(list(loop.sample()))
            except Exception as error:
                self._stay_in_python(error)
                return
            if bounds and self._meter.time_left() > 0:  # otherwise Python's work so far is all there is
                self._prepared = bounds
                raise Restart

    def recover(self, fault: Fault) -> None:
        """Prepare to start again after a fault; or, if the compiled engine was demanded, raise."""
        if fault.mended:
            self._is_due = True
            return
        if self._engine == "compiled":
            _raise_as_python_would(fault)
            raise CannotCompile(
                f'{fault}: compiled code cannot match Python here; use engine="auto"'
            ) from None
        if self._engine is Auto.FROM_THE_START:
            self.setup_seconds += self._searched
            self._meter.extend(self._searched)
        self.why_python, self._may_compile = f"{fault}, which only Python handles", False

    def _choose(self, spaces: list[Space], kernel: str, make_loop: "Callable[[Bound], L]") -> list[L]:
        """A compiled loop for each space; or none, if the search is to run in Python."""
        self._spaces, self._kernel, self._searched = spaces, kernel, 0.0
        self._pace = Pace()
        self._history = history = self._records.history(type(spaces[0].problem))
        is_due, self._is_due = self._is_due or self._engine == "compiled", False
        if not self._may_compile:
            return []
        if history.slow_pace is not None and history.demoted.seconds >= self._policy.overdue:
            history.begin_trial(history.demoted.each)
            history.slow_pace = None
        try:
            bounds = self._bounds(is_due)
            began = self._clock()
            loops = list(map(make_loop, bounds))  # the first in a process has to get its memory
        except Exception as error:
            self._stay_in_python(error)
            return []
        if loops:
            self._checks.update(zip(loops, map(_compiled().SpotChecks, bounds), strict=True))
            self.setup_seconds += self._clock() - began
            self._haste = self._policy.haste
        return loops

    def _bounds(self, is_due: bool) -> "list[Bound]":
        history = self._history
        if self._prepared:
            bounds, self._prepared = self._prepared, []
            return bounds
        if is_due:
            return self._find(math.inf) or self._compile([], math.inf, math.inf)
        if self._is_overdue():
            return self._compile([], history.python.seconds, math.inf)
        if self._engine is Auto.FROM_THE_START:
            return self._compile_unless_refused()
        if history.is_compiled and history.slow_pace is None:
            self._meter.start()
            return self._bind()
        return []

    def _is_overdue(self) -> bool:
        history = self._history
        return history.slow_pace is None and history.python.seconds >= max(
            self._policy.overdue, history.price
        )

    def _compile_unless_refused(self) -> "list[Bound]":
        heuristic, refusals = self._spaces[0].heuristic, self._history.refusals
        key = self._kernel, getattr(heuristic, "__code__", type(heuristic))
        refusals[key] = refusals.get(key, 0) + 1
        if refusals[key] > self._policy.most_refusals:
            return []
        bounds = self._compile([], math.inf, math.inf)
        refusals.pop(key, None)
        return bounds

    def _repays_packing(self) -> bool:
        """Whether this search has run for as long as it would take to pack its data for loaded code."""
        return self._policy.free_packing < self._history.packing_seconds <= self._searched

    def _bind(self) -> "list[Bound]":
        """Use loaded programs, if some fit. Short searches do not repay packing big data that is new."""
        history = self._history
        budget = min(self._policy.free_packing + history.python.seconds / 4, self._meter.time_left() / 2)
        if history.packing_seconds > budget:
            return []
        before = self.setup_seconds
        try:
            bounds = self._find(budget)
        except TooDear as dear:
            history.packing_seconds = dear.seconds
            return []
        history.packing_seconds = self.setup_seconds - before if bounds else 0
        if bounds:
            history.python.seconds = history.python.expansions = 0
        return bounds

    def _find(self, seconds: float) -> "list[Bound]":
        if not self._history.is_compiled:
            return []
        began = self._clock()
        bounds: list[Bound] = self._family().find(self._spaces, self._kernel, seconds)
        self.setup_seconds += self._clock() - began
        return bounds

    def _prepare(self, seen: Sequence[Any]) -> "list[Bound]":
        """Compile in the middle of a search, if that has been earned and there is time."""
        history = self._history
        earned = self._haste * max(history.python.seconds, self._searched)
        if self._engine is Auto.IN_A_BATCH:
            before = self.setup_seconds
            try:
                return self._compile(seen, earned, math.inf)
            finally:
                self._meter.extend(self.setup_seconds - before)
        least = history.packing_seconds if self._repays_packing() else history.price
        most = self._meter.time_left() / 2
        return self._compile(seen, earned, most) if most >= least else []

    def _compile(self, seen: Sequence[Any], earned: float, most: float) -> "list[Bound]":
        """Gives nothing if a stage would take more seconds than Python has `earned`, or than `most`."""
        began, history, policy = self._clock(), self._history, self._policy
        if not history.is_compiled and addresses_free() < policy.addresses:
            raise CannotCompile("the limit on address space (ulimit -v) leaves no room to load LLVM")
        try:
            family = self._family()
            bounds: list[Bound] = family.make(self._spaces, self._kernel, seen, min(earned, most))
            needed = max(bound.program.seconds_to_load() for bound in bounds)
            if needed > min(earned, most - (self._clock() - began) / 2):
                raise TooDear(needed)
            if needed and earned != math.inf and self._meter.room() < needed * policy.bytes_a_second:
                self._may_compile = False
                return []
            for bound in bounds:
                if not bound.program.verified:
                    with setting_up("native code"):
                        bound.program.load()
                    _compiled().verify(bound, seen)
        except TooDear as dear:
            history.price, history.packing_seconds = max(dear.seconds, 1.2 * min(earned, most)), 0
            return []
        finally:
            self.setup_seconds += self._clock() - began
        if history.python.seconds >= policy.trial:
            history.begin_trial(history.python.each)
        history.python, history.price, history.is_compiled = Pace(), policy.translating, True
        history.packing_seconds = 0  # the data is packed now, and stays so unless it changes
        return bounds

    def _family(self) -> Any:
        return self._records.family(type(self._spaces[0].problem), _compiled().Family)

    def _judge_compiled(self) -> None:
        history = self._history
        pace, margin = (history.trial, 1) if history.is_on_trial else (self._pace, 2)
        if history.to_beat is None or pace.seconds < self._policy.trial:
            return
        history.is_on_trial = False
        if pace.each > margin * history.to_beat:
            history.slow_pace, history.to_beat = pace.each, None
            history.python, history.demoted = Pace(), Pace()
            self.why_python = "compiled code was slower on this problem"
            raise Restart

    def _judge_python(self) -> None:
        """Perhaps the expansions had got dearer on any engine. If so, compiled code has the job for good."""
        history = self._history
        if history.python.seconds >= self._policy.trial:
            pace = history.python.each
            history.demoted.add(history.python.seconds, history.python.expansions)
            history.python = Pace()
            if pace > 2 * (history.slow_pace or 0):
                history.slow_pace, self.why_python, self._is_due = None, "", True
                raise Restart

    def _stay_in_python(self, error: Exception) -> None:
        """Whatever goes wrong in setting up compiled code, Python can still do the search."""
        if isinstance(error, Fault | LimitReached):
            raise error
        is_refusal = isinstance(error, CannotCompile)
        why = str(error) if is_refusal else f"compiling failed ({type(error).__name__}: {error})"
        if self._engine == "compiled":
            raise CannotCompile(why) from (None if is_refusal else error)
        self.why_python, self._may_compile, self._history.python = why, False, Pace()


@cache
def _compiled() -> Any:
    """Importing this loads NumPy and the compiler, which a short search in Python should not wait for."""
    return importlib.import_module("statesearch.engine.compiled.loops")


def _raise_as_python_would(fault: Fault) -> None:
    """If Python raises at the states where compiled code faulted, that is the error to show."""
    space = fault.space
    for state in fault.states:
        h = estimate(space, state)
        if h == math.inf or (space.is_goal and space.is_goal(state)):
            continue
        steps = [(0, h), *((cost, estimate(space, child)) for _, child, cost in checked_moves(space, state))]
        for step, h in steps:
            if space.priority and math.inf not in (step, h):
                checked_priority(space.priority(fault.g + step, h), fault.g + step, h)
