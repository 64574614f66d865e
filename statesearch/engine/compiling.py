"""Gets machine code ready for a search: when to translate its hooks, and how long that may take."""

import math
import os
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from time import thread_time
from types import ModuleType
from typing import Any

from attrs import Factory, define

from statesearch import cache
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Space
from statesearch.engine.memory import addresses_free
from statesearch.errors import CallsALibrary, CannotCompile, TooSlowToPrepare
from statesearch.locking import imported, without_collecting

COMPILED_ENGINE = "statesearch.engine.compiled.interface"  # importing it loads NumPy and the compiler
FIRST_WAIT = 0.15  # seconds in Python before translating; it is about what importing the compiler takes
_BEFORE_ASKING_THE_CACHE = 0.02  # seconds; a search that ends sooner is not worth that import
_TOO_SHORT_TO_GAIN = 4e-5  # seconds; it takes about so much longer to start and end a compiled search
_AFTER_A_REFUSAL = 5.0  # seconds before trying again, in case other data leads around the call
_GRANTED = 0.5  # translating may take so many seconds, and as many more as Python has had
_FREE_PACKING = 0.001  # seconds that any search may take to hand its data to code that is there
_SECONDS_TO_IMPORT, _SECONDS_TO_TRANSLATE = 0.3, 0.05  # with less time to spare, it is no use to begin
_OVERDUE = 5.0  # after so many seconds in searches too short to translate in, that is done off the clock
_BYTES_TO_IMPORT = 100 << 20
_ADDRESSES_TO_IMPORT = 700 << 20  # NumPy and LLVM map this much, and abort the process if they cannot


@define
class History:
    """What this process knows about one class of problem."""

    python_seconds: float = 0.0  # of searching, since the class was last translated or run compiled
    wait: float = FIRST_WAIT  # how long Python has to search before the hooks are translated
    packing_seconds: float = 0.0  # what it takes to hand the latest data to code that is there, if much
    programs: Any = None  # its `Programs`, once the compiler has been imported
    translations: int = 0
    has_asked_the_cache: bool = False
    earlier_refusal: str = ""  # what an earlier run was told, with the same source files
    refusals: dict[Hashable, int] = Factory(dict)  # how many in a row, for each set of hooks
    last_warning: str = ""


@lru_cache(maxsize=64)
def history_of(kind: Hashable) -> History:
    return History()


class Compilation:
    """Takes the spaces of one run to machine code. Its methods raise if that cannot be done."""

    compiled: Sequence[Any] = ()  # a `CompiledSpace` for each, once they are translated
    is_ready = False  # whether those can run
    python_seconds = 0.0

    def __init__(
        self, spaces: Sequence[Space], kernel: str, meter: Meter, is_off_the_clock: bool, building: set[Any]
    ) -> None:
        """It adds to `building` each program that may get a helper process."""
        kind: type = type(spaces[0].problem)
        self.spaces, self.kernel, self.history = spaces, kernel, history_of(kind)
        self._meter, self._is_off_the_clock, self._building = meter, is_off_the_clock, building
        self._translations_seen = self.history.translations

    @without_collecting()
    def finish(self, is_quick: bool) -> None:
        """Wait for the quick build, or else for the best."""
        self._translate((), math.inf)
        for each in self.compiled:
            each.program.wait_for_build(is_quick)
        self._verify(())
        self._meter.start()

    def begin(self, was_ready: bool, was_compiled: bool) -> None:
        """At the start of a run. It `was_ready` if the run starts again because the code is there.

        If the search's last loop `was_compiled`, the search is long enough to repay packing its data.
        """
        history = self.history
        is_overdue = self._is_overdue()
        if not is_overdue:
            self._meter.start()
        if was_ready:
            self.compiled = history.programs.find(self.spaces, self.kernel, math.inf)
            if not self.compiled:
                raise CannotCompile("cannot compile hooks or data that change from one start to the next")
        elif history.programs:
            self._find(math.inf if was_compiled else _FREE_PACKING + history.python_seconds / 4)
        if self.compiled or self.is_due():
            self.go_on((), is_overdue)

    def between_slices(self, sample: Callable[[], Iterable[Any]]) -> None:
        """While Python searches. A search that has been waiting takes up code that was made for another."""
        if not self.compiled and self._translations_seen < self.history.translations:
            self._translations_seen = self.history.translations
            self._find(math.inf)
        if self.compiled or self.is_due():
            self.go_on(sample(), self._meter.is_resumable and self._is_overdue())

    def note_python(self, seconds: float) -> None:
        """Python has searched these spaces for so long in all. A class that the cache knows need not wait."""
        if seconds < _TOO_SHORT_TO_GAIN:
            return
        history = self.history
        history.python_seconds += seconds - self.python_seconds
        self.python_seconds = seconds
        if seconds >= _BEFORE_ASKING_THE_CACHE and not history.has_asked_the_cache:
            history.has_asked_the_cache = True
            if cache.has("code", self._mark()):
                history.wait = 0.0
            if key := self._key_of_refusal():
                history.earlier_refusal = str(cache.load("code", key) or b"", "utf-8")
                history.wait = _AFTER_A_REFUSAL if history.earlier_refusal else history.wait

    def is_due(self) -> bool:
        """Whether Python has searched for long enough to translate."""
        return self.history.python_seconds >= (self.history.packing_seconds or self.history.wait)

    @without_collecting()
    def go_on(self, seen: Iterable[Any], is_overdue: bool = False) -> None:
        """Do what can be done without waiting for LLVM. `seen` has some states that the search has met."""
        history = self.history

        def to_spare() -> float:
            return math.inf if is_overdue else self._seconds_to_spare()

        try:
            if not self.compiled:
                least = _SECONDS_TO_TRANSLATE if COMPILED_ENGINE in sys.modules else _SECONDS_TO_IMPORT
                if to_spare() < least:
                    return
                if COMPILED_ENGINE not in sys.modules and self._meter.room() < _BYTES_TO_IMPORT:
                    raise CannotCompile("the memory limit leaves no room to load the compiler")
                seen = list(seen)
                self._translate(seen, min(_GRANTED + history.python_seconds, to_spare()))
                history.wait, history.packing_seconds = FIRST_WAIT, 0.0
                if not is_overdue:  # if it is, it stays so until the code runs
                    history.python_seconds = 0.0
            for each in self.compiled:
                self._building.add(each.program)
                each.program.build_on(to_spare())
        except TooSlowToPrepare as slow:
            history.wait = max(slow.seconds - _GRANTED, 2 * history.python_seconds, FIRST_WAIT)
            history.packing_seconds = 0.0
            if not self.is_ready:
                self.compiled = ()
            return
        if not self.is_ready and all(each.program.functions for each in self.compiled):
            self._verify(seen)
        if any(each.program.is_slow for each in self.compiled):
            raise CannotCompile("compiled code is far slower than Python on this problem")

    def _is_overdue(self) -> bool:
        return self.history.python_seconds >= max(self.history.wait, _OVERDUE)

    def _seconds_to_spare(self) -> float:
        """A search that can go on later needs no time left over for itself."""
        share = 0.8 if self._meter.is_resumable else 0.5
        return math.inf if self._is_off_the_clock else share * self._meter.time_left()

    def _find(self, seconds: float) -> None:
        """Use code that is there, if some fits. A short search does not repay packing big, new data."""
        history = self.history
        allowed = min(seconds, self._seconds_to_spare())
        if history.packing_seconds > allowed:
            return
        began = thread_time()  # which a busy machine does not stretch
        try:
            self.compiled = history.programs.find(self.spaces, self.kernel, allowed)
        except TooSlowToPrepare as slow:
            history.packing_seconds = slow.seconds
            return
        taken = thread_time() - began
        history.packing_seconds = taken if self.compiled and taken > _FREE_PACKING else 0.0

    def _translate(self, seen: Sequence[Any], seconds: float) -> None:
        history = self.history
        if history.programs is None:
            if COMPILED_ENGINE not in sys.modules and addresses_free() < _ADDRESSES_TO_IMPORT:
                raise CannotCompile("the limit on address space (ulimit -v) leaves no room to load LLVM")
            programs = imported(COMPILED_ENGINE).Programs()
            history.programs = history.programs or programs  # another thread may have come first
            imported("psutil")  # or else a compiled search would wait for it, to look at the memory
        history.earlier_refusal = ""
        try:
            self.compiled = history.programs.make(self.spaces, self.kernel, seen, seconds)
            self._translations_seen = history.translations = history.translations + 1
        except CallsALibrary as refusal:
            if key := self._key_of_refusal():
                cache.store("code", key, str(refusal).encode())
            raise

    def _verify(self, seen: Iterable[Any]) -> None:
        for each in self.compiled:
            if not each.program.is_verified:
                seen = list(seen)
                imported(COMPILED_ENGINE).verify(each, seen, self._meter)
                if cache.load("code", self._mark()) is None:
                    cache.store("code", self._mark())
        self.is_ready = True

    def _mark(self) -> str:
        """The key of an empty entry, which tells a later process that the cache probably has its code."""
        space = self.spaces[0]
        code = getattr(getattr(space.successors, "__code__", None), "co_code", b"")
        length = len(space.starts[0]) if isinstance(space.starts[0], tuple) else 0
        return cache.digest(type(space.problem).__qualname__, code, self.kernel, length)

    def _key_of_refusal(self) -> str | None:
        """It changes with an edit to any module beside the hooks' own. It is None if those have no file."""
        space = self.spaces[0]
        codes = [getattr(hook, "__code__", None) for hook in (space.successors, space.heuristic)]
        file = codes[0].co_filename if codes[0] else ""
        folder = os.path.dirname(os.path.abspath(file))
        loaded = (
            vars(module).get("__file__")
            for module in list(sys.modules.values())
            if type(module) is ModuleType
        )
        beside = {each for each in loaded if isinstance(each, str) and os.path.dirname(each) == folder}
        try:
            edited = [(path, os.stat(path).st_mtime_ns) for path in sorted({__file__, file, *beside})]
        except OSError:
            return None
        return cache.digest(self._mark(), repr(edited), getattr(codes[1], "co_qualname", ""))
