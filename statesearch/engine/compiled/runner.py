"""What the two compiled loops share: their memory, and calling a kernel for a slice of time."""

import ctypes
import math
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any, ClassVar

import numpy as np

from statesearch.compiler.arithmetic import EXACT
from statesearch.compiler.builder import Builder
from statesearch.engine.compiled import blocks
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.program import Bound, family_of
from statesearch.engine.compiled.ticker import ticker
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Fault, Stop

Reserve = Callable[[int], None]  # told of bytes about to be taken; raises if they are not to be had
_KEPT_BYTES = 32 << 20
_REPLAY_SHARE = 0.03  # of the time spent searching, that Python may spend on checking paths
_STOPS = list(Stop)


class Buffer:
    """Zeroed words at a known address. Pages that are never touched cost nothing."""

    def __init__(self, words: int) -> None:
        self.array = np.zeros(words, np.int64)
        self.address: int = self.array.ctypes.data

    def grow(self, words: int, reserve: Reserve) -> None:
        """Big buffers grow by a small share, in place where the system can, so the peak stays low."""
        size = len(self.array)
        if words > size:
            words = max(words, size + min(3 * size, max(1 << 19, size // 16)))
            reserve(8 * (words - size))
            self.array.resize(words, refcheck=False)
            self.address = self.array.ctypes.data

    def view(self, words: int) -> memoryview:
        return self.array.data.cast("B")[: 8 * words]


class Runner:
    """Buffers are handed on to the next search, so that a short query allocates nothing."""

    BLOCK: ClassVar[Any]
    SIZES: ClassVar[dict[str, int]]
    _spares: ClassVar[threading.local] = threading.local()

    def __init__(self, bound: Bound, meter: Meter) -> None:
        self.bound, self.meter, self.reserve = bound, meter, meter.reserve
        sizes = {"scratch": Builder.SCRATCH_BYTES // 8 + 8, "trace": 1 << 12, **self.SIZES}
        spares = vars(self._spares).setdefault(type(self).__name__, [])
        self.buffers: dict[str, Buffer] = spares.pop() if spares else {n: Buffer(w) for n, w in sizes.items()}
        self.s = s = self.BLOCK()
        self._kernel, self._address = bound.program.functions["kernel"], ctypes.addressof(s)
        s.data, s.least_h, s.ticker = bound.image.address, math.inf, ticker.address
        s.exact_below = EXACT if bound.program.whole_costs else math.inf

    @property
    def expanded(self) -> int:
        return self.s.expanded  # type: ignore[no-any-return]

    @property
    def met_dead_end(self) -> bool:
        return bool(self.s.dead_ends)

    def point(self) -> None:
        """Tell the kernel where the buffers are now."""
        s, buffers = self.s, self.buffers
        for name, buffer in buffers.items():
            setattr(s, name, buffer.address)
        s.entries_end = s.entries + buffers["entries"].array.nbytes - 64
        s.trace_room = len(buffers["trace"].array)

    def run(self, task: int) -> int:
        self.s.task, self.s.tick = task, ticker.count.value
        code: int = self._kernel(self._address)
        if code == blocks.FAULT:
            message = self.bound.program.hooks.unit.faults[self.buffers["scratch"].array[0]]
            row = ctypes.string_at(self.s.culprit, 8 * self.bound.width) if self.s.culprit else b""
            if message.endswith(Builder.TOO_WIDE) and family_of(self.bound.space).give_up_bytes():
                raise Fault(message, self.bound.space, mended=True)
            raise Fault(message, self.bound.space, self.bound.states(memoryview(row), 0, self.bound.width))
        if code == blocks.INEXACT:
            self.inexact()
        return code

    def inexact(self) -> None:
        raise Fault(f"{where_is(self.bound.space.successors)}: a total cost beyond 2**53", self.bound.space)

    def advance(self, pause_at: int, limit: int, seconds: float) -> Stop:
        s = self.s
        s.pause_at, s.limit = pause_at, limit
        began = perf_counter()
        with ticker:
            while True:
                code = self.run(blocks.ADVANCE)
                if code > Stop.LIMIT:
                    self.make_room(code)
                    code = Stop.PAUSED
                taken = perf_counter() - began
                if code != Stop.PAUSED or s.expanded >= pause_at or taken > seconds:
                    self.bound.program.replay_seconds += _REPLAY_SHARE * taken
                    return _STOPS[code]

    def make_room(self, code: int) -> None:
        entries = self.buffers["entries"]
        entries.grow(2 * len(entries.array), self.reserve)
        self.point()

    def traced(self) -> memoryview:
        while self.run(blocks.TRACE) == blocks.NEEDS_ROOM:
            self.buffers["trace"].grow(self.s.traced * self.bound.entry_words, lambda _: None)
            self.point()
        return self.buffers["trace"].view(self.s.traced * self.bound.entry_words)

    def hand_on(self) -> None:
        buffers, self.buffers = self.buffers, {}
        spares = vars(self._spares).setdefault(type(self).__name__, [])
        grown = sum(
            buffer.array.nbytes for name, buffer in buffers.items() if name not in ("scratch", "table")
        )
        if grown < _KEPT_BYTES and len(spares) < 2:
            spares.append(buffers)
