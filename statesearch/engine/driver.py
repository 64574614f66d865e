"""Runs loops a slice at a time, and between slices sees to limits, progress, Ctrl-C and the engine."""

from collections.abc import Callable, Generator
from time import perf_counter
from typing import TypeAlias, TypeVar

from attrs import frozen

from statesearch.engine.choice import Engines, Restart
from statesearch.engine.limits import NO_LIMIT, Limits, Meter
from statesearch.engine.loops import BestFirstLoop, DepthFirstLoop, Fault, Loop, Order, Path, Space, Stop
from statesearch.errors import LimitReached
from statesearch.problem import Cost
from statesearch.result import Observer, Stats

T = TypeVar("T")
L = TypeVar("L", bound=Loop)
Slices: TypeAlias = Generator[None, None, T]  # work that pauses now and then, and ends with a T
_SLICE_SECONDS = 0.02
_SECONDS_TO_FREE = 1.2e-7  # for each state held in Python; a time limit has to leave room for that


@frozen
class Progress:
    stats: Stats
    bound: Cost  # no solution is cheaper; None if the algorithm cannot tell
    engine: str


def finish(work: Slices[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as stop:
        return stop.value  # type: ignore[no-any-return]


class Driver:
    """One call to `solve`, with every loop that it makes."""

    def __init__(
        self,
        engine: str,
        limits: Limits,
        observer: Observer | None = None,
        progress: Callable[[Progress], object] | None = None,
        stepping: bool = False,
    ) -> None:
        self.meter = Meter(limits)
        self.engines = Engines(engine, observer, self.meter)
        self.limit: str | None = None  # the one that stopped the search
        self.allowance = NO_LIMIT  # the expansions after which the present attempt gives way to the next
        self.bound: Callable[[], Cost] = lambda: None
        self.bound_holds = True  # false once the heuristic is known to overestimate
        self.on_solution: Callable[[Path, float | None], None] = lambda path, factor: None
        self.met_dead_end = False  # whether the last search left out a state for its infinite estimate
        self.table_seconds = 0.0
        self._progress, self._stepping = progress, stepping
        self._most = NO_LIMIT if limits.expansions is None else int(min(limits.expansions, NO_LIMIT))
        self._loops: list[Loop] = []
        self._earlier = (0, 0, 0, 0)
        self._began = self._reported = perf_counter()

    def best_first(self, order: Order, *spaces: Space) -> list[BestFirstLoop]:
        return [self.adopt(loop) for loop in self.engines.best_first(list(spaces), order)]

    def depth_first(self, space: Space) -> DepthFirstLoop:
        return self.adopt(self.engines.depth_first(space))

    def adopt(self, loop: L) -> L:
        self._loops.append(loop)
        self.meter.start()
        return loop

    def keep(self, loop: Loop) -> None:
        """Hand a finished loop over to the caller, with its memory."""
        self._earlier = self._counters()
        self._loops.remove(loop)

    def attempt(self, search: Callable[[], Slices[T]]) -> Slices[T]:
        """Run a search, from the beginning again whenever the engine changes."""
        self.limit, self.met_dead_end = None, False
        while True:
            try:
                outcome = yield from search()
                self._earlier = self._counters()
                self.met_dead_end |= any(loop.met_dead_end for loop in self._loops)
                return outcome
            except Restart:
                pass
            except Fault as fault:
                self.engines.recover(fault)
            except LimitReached:
                self._earlier = self._counters()
                raise
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"interrupted after {self.stats()}")
                raise
            finally:
                while self._loops:
                    self._loops.pop().close()

    def drive(self, loop: Loop, count: int | None = None) -> Slices[Stop]:
        """Advance a loop until it stops, or pause it after `count` expansions. A limit gives LIMIT."""
        pause_at = NO_LIMIT if count is None else loop.expanded + count
        most = min(self._most - self._earlier[0], self.allowance)
        most -= sum(other.expanded for other in self._loops if other is not loop)
        while True:
            self.engines.reconsider(loop)
            began = perf_counter()
            try:
                self.attend()
                stop = loop.advance(loop.expanded + 1 if self._stepping else pause_at, most, _SLICE_SECONDS)
            except (LimitReached, MemoryError) as error:
                self.limit = getattr(error, "limit", "memory")
                return Stop.LIMIT
            done = stop is not Stop.PAUSED or loop.expanded >= pause_at
            self.engines.ran(perf_counter() - began)
            if stop is Stop.LIMIT:
                self.limit = "expansions" if self._counters()[0] >= self._most else "allowance"
            if not done or self._stepping:
                yield
            if done:
                return stop

    def attend(self) -> None:
        """Report progress now and then. Raises `LimitReached` when time or memory has run out."""
        stored = self._counters()[3] if self.engines.name == "python" and self.meter.limits.time else 0
        self.meter.check(stored * _SECONDS_TO_FREE)
        if self._progress and perf_counter() - self._reported > 0.1:
            self._reported = perf_counter()
            bound = self.bound() if self.bound_holds else None
            self._progress(Progress(self.stats(), bound, self.engines.name))

    def expansions_left(self) -> int | None:
        return None if self._most == NO_LIMIT else max(0, self._most - self._counters()[0])

    def count(self, expanded: int, generated: int, stored: int) -> None:
        """Add work that was done elsewhere."""
        before = self._earlier
        self._earlier = before[0] + expanded, before[1] + generated, before[2], max(before[3], stored)

    def stats(self) -> Stats:
        setup = self.engines.setup_seconds + self.table_seconds
        expanded, generated, reopened, stored = self._counters()
        return Stats(expanded, generated, reopened, stored, perf_counter() - self._began - setup, setup)

    def _counters(self) -> tuple[int, int, int, int]:
        expanded, generated, reopened, most_stored = self._earlier
        stored = 0
        for loop in self._loops:
            counters = loop.counters()
            expanded, generated = expanded + counters[0], generated + counters[1]
            reopened, stored = reopened + counters[2], stored + counters[3]
        return expanded, generated, reopened, max(stored, most_stored)
