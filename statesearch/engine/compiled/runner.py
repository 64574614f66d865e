"""What the two compiled loops share: their memory, and calling a kernel for a slice of time."""

import ctypes
import math
import threading
from operator import attrgetter
from time import perf_counter
from typing import Any, ClassVar

from statesearch.compiler.types.numbers import EXACT
from statesearch.engine.compiled.bound import Bound
from statesearch.engine.compiled.buffers import Buffer, Workspace
from statesearch.engine.compiled.context import SCRATCH_WORDS, Exit
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.ticker import TICK_SECONDS, ticker
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Fault, Stop

_KEPT_BYTES = 32 << 20
_FIRST_BURST = 16  # expansions
_WORDS_OF = attrgetter("words")
_STOPS = list(Stop)


class Runner:
    engine = "compiled"
    SIZES: ClassVar[dict[str, int]]
    _spares: ClassVar[threading.local] = threading.local()

    def __init__(self, machine: Any, bound: Bound, meter: Meter) -> None:
        self.bound, self.space, self.meter, self.reserve = bound, bound.space, meter, meter.reserve
        self.context, self.budget = machine.context, machine.budget
        self.context.exact_below = EXACT if bound.program.whole_costs else math.inf
        self._functions, self._address = bound.program.functions, ctypes.addressof(machine)
        spares: dict[Any, list[Workspace]] = vars(self._spares)
        self._spare_workspaces = spares.setdefault((type(self), self.space.pauses), [])
        if self._spare_workspaces:
            self.workspace = self._spare_workspaces.pop()
        else:
            sizes = {"scratch": 2 * SCRATCH_WORDS, "trace": 1 << 12, **self.SIZES}
            self.workspace = Workspace(sizes, self.space.pauses)
        self.buffers: dict[str, Buffer] = self.workspace.buffers
        if bound.program.has_pools:
            bound.lend_pools(self.buffers["scratch"].array)

    def row_of(self, state: object) -> list[int]:
        return self.bound.row_of(state, self.buffers["scratch"].array)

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
        context.data, context.scratch = self.bound.image.address, self.buffers["scratch"].address
        self.budget.ticker = ticker.address

    def call(self, name: str, argument: int = 0) -> int:
        """Run one of the kernel's functions. Raises `Fault` if it cannot do as Python does."""
        if self.bound.memos:  # they may be full
            self.bound.lend_pools(self.buffers["scratch"].array)
        code: int = self._functions[name](self._address, argument)
        if code < len(_STOPS):  # the commonest, made quick
            return code
        if code == Exit.FAULT:
            bound = self.bound
            note = bound.program.hooks.unit.faults[self.context.fault]
            if bound.family.mend(note.reason):
                raise Fault(str(note), self.space, mended=True)
            row = memoryview(ctypes.string_at(self.context.expanding, 8 * (bound.width or 1)))
            raise Fault(str(note), self.space, bound.states(row, 0, bound.width or 1), self.g_at_fault())
        if code == Exit.INEXACT:
            self.inexact()
        return code

    def g_at_fault(self) -> Any:
        return 0

    def inexact(self) -> None:
        raise Fault(f"{where_is(self.space.successors)}: a total cost beyond 2**53", self.space)

    def advance(self, pause_at: int, limit: int, seconds: float) -> Stop:
        """The ticker ends a long slice. A short one is run in bursts, each sized by the pace of the last."""
        budget, began = self.budget, perf_counter()
        budget.limit = limit
        burst = _FIRST_BURST if seconds < 1.5 * TICK_SECONDS else pause_at
        with ticker:
            now = began
            while True:
                before, expanded = now, budget.expanded
                budget.pause_at = min(pause_at, expanded + burst)
                code = self.step()
                now = perf_counter()
                left = began + seconds - now
                if code != Stop.PAUSED or budget.expanded >= pause_at or left <= 0:
                    return _STOPS[code]
                if burst < pause_at and budget.expanded > expanded:
                    fits = (budget.expanded - expanded) * left / max(now - before, 1e-7) / 2
                    burst = max(1, min(8 * burst, int(fits)))

    def step(self) -> int:
        """Advance until the budget says to pause; or else do one piece of upkeep, and pause."""
        self.budget.tick = ticker.count.value
        code = self.call("advance")
        if code <= Stop.LIMIT:
            return code
        self.make_room(code)
        return Stop.PAUSED

    def make_room(self, code: int) -> None:
        entries = self.buffers["entries"]
        entries.grow(2 * entries.words, self.reserve)
        self.point()

    def traced(self, node: int = 0) -> memoryview:
        while self.call("trace", node) == Exit.NEEDS_ROOM:
            self.buffers["trace"].grow(self.context.traced * self.bound.entry_words, lambda _: None)
            self.point()
        return self.buffers["trace"].view(self.context.traced * self.bound.entry_words)

    def hand_on(self, kept_anyway: int = 0) -> None:
        """Leave the buffers to the next search, unless they have grown big, apart from so many words."""
        buffers, workspace, self.buffers = self.buffers, self.workspace, {}
        del self.workspace
        words = sum(map(_WORDS_OF, buffers.values())) - buffers["scratch"].words
        if 8 * (words - kept_anyway) < _KEPT_BYTES and len(self._spare_workspaces) < 2:
            self._spare_workspaces.append(workspace)
