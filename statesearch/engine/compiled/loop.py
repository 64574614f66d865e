"""What the two compiled loops share: their memory, and calling a kernel for a slice of time."""

import ctypes
import math
import threading
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from time import perf_counter
from typing import Any, ClassVar

from statesearch.compiler.ir.builder import SCRATCH_WORDS
from statesearch.compiler.ir.module import Cause
from statesearch.compiler.shapes import Misfit
from statesearch.compiler.types.numbers import EXACT
from statesearch.engine.compiled.buffers import Buffer, Workspace
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.kernels.context import Exit
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.compiled.ticker import TICK_SECONDS, TimedHooks, ticker
from statesearch.engine.compiled.verify import Verifier, is_check_due, timed_as_a_check
from statesearch.engine.faults import Fault, Overrun, WrongGuess
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Budget, Stop

_KEPT_BYTES = 32 << 20
_FIRST_BURST = 16  # expansions
_WORDS_OF = attrgetter("words")
_STOPS, _PAUSED = list(Stop), int(Stop.PAUSED)


class CompiledLoop:
    engine = "compiled"
    SIZES: ClassVar[dict[str, int]]
    _spares: ClassVar[threading.local] = threading.local()
    _verifier: Verifier | None = None
    _has_faulted = False  # then a hook may have filled the scratch, which is better given back

    @staticmethod
    def new_machine() -> tuple[Any, ...]:
        raise NotImplementedError

    def __init__(self, compiled: CompiledSpace, meter: Meter) -> None:
        self.compiled, self.space, self.meter, self.reserve = compiled, compiled.space, meter, meter.reserve
        spares: dict[Any, list[Workspace]] = vars(self._spares)
        self._spare_workspaces = spares.setdefault((type(self), self.space.pauses), [])
        if self._spare_workspaces:
            workspace = self._spare_workspaces.pop()
        else:
            sizes = {"scratch": 2 * SCRATCH_WORDS, "trace": 1 << 12, **self.SIZES}
            workspace = Workspace(self.new_machine(), sizes, self.space.pauses)
        self.workspace, self.buffers, self._scratch = workspace, workspace.buffers, workspace.scratch
        self.context, self.budget = workspace.context, workspace.budget
        self._functions, self._address = compiled.program.functions, workspace.address
        compiled.prepare_scratch(self._scratch, meter)

    def clear_machine(self) -> None:
        self.workspace.machine[:] = bytes(len(self.workspace.machine))
        self.context.exact_below = EXACT if self.compiled.program.whole_costs else math.inf

    def row_of(self, state: object) -> list[int]:
        return self.compiled.row_of(state, self._scratch)

    def replace(self, name: str, words: int) -> None:
        """Put an empty buffer in the place of one."""
        self.buffers[name] = Buffer(words, self.space.pauses)
        self.workspace.blank_for = None

    @property
    def expanded(self) -> int:
        return self.budget.expanded  # type: ignore[no-any-return]

    def point(self) -> None:
        """Tell the kernel where the buffers are now, and all else that is outside the machine."""
        self.workspace.blank_for = None
        context, entries, trace = self.context, self.buffers["entries"], self.buffers["trace"]
        context.entries, context.entries_end = entries.address, entries.address + 8 * entries.words - 64
        context.trace, context.trace_room = trace.address, 8 * trace.words
        context.data, context.scratch = self.compiled.image.address, self.buffers["scratch"].address
        self.budget.ticker = ticker.address

    def call(self, name: str, argument: int = 0) -> int:
        """Run one of the kernel's functions. Raises `Fault` if it cannot do as Python does."""
        if self.compiled.memos:  # they may be full
            self.compiled.lend_pools(self._scratch, self.meter)
        code: int = self._functions[name](self._address, argument)
        if code < len(_STOPS):  # the commonest, made quick
            return code
        if code == Exit.FAULT:
            self._has_faulted = True
            raise self._fault()
        if code == Exit.INEXACT:
            self.inexact()
        return code

    def call_and_count(self, name: str, argument: int = 0) -> int:
        """The same for work of the search itself, which goes into the user's counters once it is done."""
        counters = self.compiled.counters
        if counters is None:
            return self.call(name, argument)
        expanded = self.expanded
        try:
            counters.load()
            code = self.call(name, argument)
        except Misfit:
            raise Fault(
                f"{where_is(self.space.successors)}: a counter that is no number", self.space
            ) from None
        except Fault:
            self.budget.expanded = expanded  # as far as the counters have come
            raise
        if code in (Exit.NEEDS_ROOM, Exit.NEEDS_ENTRIES, Exit.NEEDS_LONG_HEADERS):
            counters.go_back()  # the last expansion will be made again
        counters.store()
        return code

    def _fault(self) -> Fault:
        compiled = self.compiled
        note = compiled.program.hooks.unit.faults[self.context.fault]
        if note.reason is Cause.OVERRUN:
            return Overrun(str(note), self.space)
        if isinstance(note.reason, Cause):
            return WrongGuess(str(note), self.space, note.reason)
        row = memoryview(ctypes.string_at(self.context.expanding, 8 * (compiled.width or 1)))
        return Fault(str(note), self.space, compiled.states(row, 0, compiled.width or 1), self.g_at_fault())

    def g_at_fault(self) -> Any:
        return 0

    def inexact(self) -> None:
        raise Fault(
            f"{where_is(self.space.successors)}: a total cost or an estimate beyond 2**53", self.space
        )

    def advance(self, budget: Budget) -> Stop:
        began, before = perf_counter(), self.budget.expanded
        stop = self.search(budget)
        self.spot_check(perf_counter() - began, self.budget.expanded - before)
        return stop

    def search(self, budget: Budget) -> Stop:
        """The ticker ends a long slice. A short one is run in bursts, each sized by the pace of the last."""
        counter, now = self.budget, perf_counter()
        pause_at, counter.limit = counter.expanded + budget.pause_after, counter.expanded + budget.limit
        burst = _FIRST_BURST if budget.seconds < 1.5 * TICK_SECONDS else pause_at
        deadline, code = now + budget.seconds, _PAUSED
        with TimedHooks(self._scratch, self.meter):
            while code == _PAUSED and counter.expanded < pause_at and now < deadline:
                before, expanded = now, counter.expanded
                counter.pause_at = min(pause_at, expanded + burst)
                code, now = self.step(), perf_counter()
                if burst < pause_at and counter.expanded > expanded:
                    fits = (counter.expanded - expanded) * (deadline - now) / max(now - before, 1e-7) / 2
                    burst = max(1, min(8 * burst, int(fits)))
        return _STOPS[code]

    def spot_check(self, seconds: float, expansions: int) -> None:
        """After so much searching, have Python expand again some of the states that it has met."""
        program = self.compiled.program
        program.seconds_run += seconds
        if is_check_due(program):
            with timed_as_a_check(program, self.meter):
                self._verifier = self._verifier or Verifier(self.compiled, self.meter)
                self._verifier.spot_check(islice(self.sample(), expansions), seconds)

    def sample(self) -> Iterator[Any]:
        raise NotImplementedError

    def step(self) -> int:
        """Advance until the budget says to pause; or else do one piece of upkeep, and pause."""
        self.budget.tick = ticker.count.value
        code = self.call_and_count("advance")
        if code < len(_STOPS):
            return code
        self.make_room(code)
        return Stop.PAUSED

    def make_room(self, code: int) -> None:
        entries = self.buffers["entries"]
        entries.grow(2 * entries.words, self.reserve)
        self.point()

    def traced(self, node: int = 0) -> memoryview:
        while self.call("trace", node) == Exit.NEEDS_ROOM:
            self.buffers["trace"].grow(self.context.traced * self.compiled.entry_words, lambda _: None)
            self.point()
        return self.buffers["trace"].view(self.context.traced * self.compiled.entry_words)

    def hand_on(self, kept_anyway: int = 0) -> None:
        """Leave the buffers to the next search, unless they have grown big, apart from so many words."""
        buffers, workspace, self.buffers = self.buffers, self.workspace, {}
        del self.workspace, self._scratch, self.context, self.budget
        words = sum(map(_WORDS_OF, buffers.values())) - buffers["scratch"].words
        if (
            8 * (words - kept_anyway) < _KEPT_BYTES
            and not self._has_faulted
            and len(self._spare_workspaces) < 2
        ):
            self._spare_workspaces.append(workspace)
