"""Runs loops a slice at a time, and between slices sees to limits, progress, Ctrl-C and the engine.

Work is a generator of `Pause`s. At a limit it yields one that says so, and waits: whoever runs it may
give up, or set new limits and go on.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from time import perf_counter
from typing import Any, TypeAlias, TypeVar

from attrs import evolve, frozen

from statesearch.engine.choice import Choice, Restart
from statesearch.engine.limits import NO_LIMIT, Limits, Meter
from statesearch.engine.loops import BestFirstLoop, Counters, DepthFirstLoop, Fault, Loop, Order, Space, Stop
from statesearch.errors import LimitReached
from statesearch.problem import Cost
from statesearch.result import Event, Observer, Stats

T = TypeVar("T")
L = TypeVar("L", bound=Loop)
ALLOWANCE = "allowance"  # the limit at which one step of a plan gives way to the next
_NOTHING = Counters()
_SLICE_SECONDS = 0.02
_SECONDS_TO_FREE = 1.2e-7  # for each state held in Python; a last time limit has to leave room for that


@frozen
class Progress:
    stats: Stats
    bound: Cost  # no solution is cheaper; None if the algorithm cannot tell
    engine: str


@frozen(slots=False)
class Standing:
    """What an algorithm can say before it has finished."""

    bound: Callable[[], Cost] = lambda: None
    closest: Callable[[], list[Any]] = list


@frozen
class Pause:
    standing: Standing
    limit: str | None = None


Slices: TypeAlias = Generator[Any, None, T]


class Driver:
    """One search, with every loop that it makes. If it is `resumable`, it outlives its limits."""

    def __init__(
        self,
        engine: str,
        limits: Limits,
        observer: Observer | None = None,
        progress: Callable[[Progress], object] | None = None,
        *,
        jobs: int = 1,
        resumable: bool = False,
    ) -> None:
        self.meter, self.observer = Meter(limits, jobs), observer
        self._choice = Choice(engine, self.meter, is_watched=observer is not None)
        self._progress, self.is_resumable = progress, resumable
        self._stepping = resumable and observer is not None  # then a slice is one expansion
        self._loops: list[Loop] = []
        self._earlier = _NOTHING  # of loops that have ended
        self._engine = "compiled" if engine == "compiled" else "python"
        self._most = self._cap(limits)
        self._allowance = NO_LIMIT
        self._met_dead_end = False
        self._table_seconds = self._idle_seconds = 0.0
        self._began = self._reported = self._suspended = perf_counter()

    @property
    def engine(self) -> str:
        """The one that runs the latest loop."""
        return self._loops[-1].engine if self._loops else self._engine

    @property
    def why_python(self) -> str:
        return self._choice.why_python

    @property
    def met_dead_end(self) -> bool:
        """Whether the last attempt left out a state for its infinite estimate."""
        return self._met_dead_end

    def forget_refusal(self) -> None:
        self._choice.forget_refusal()

    def suspend(self) -> None:
        self._suspended = perf_counter()

    def resume(self, limits: Limits) -> None:
        """Go on under new limits, which count from now."""
        self._idle_seconds += perf_counter() - self._suspended
        self._most = self._cap(limits)
        self.meter.renew(limits)
        if self._loops:
            self.meter.start()

    def allow(self, expansions: int | None) -> None:
        """Pause at the limit `ALLOWANCE` once an attempt has made so many."""
        self._allowance = NO_LIMIT if expansions is None else expansions

    def set_up(self, build: Callable[[], T]) -> T:
        """Make a heuristic. Its tables keep to this search's limits, and their time counts as setup."""
        began = perf_counter()
        try:
            return self.meter.watching(build)
        finally:
            self._table_seconds += perf_counter() - began

    def best_first(
        self,
        order: Order,
        *spaces: Space,
        translate: Callable[[Event], Event] | None = None,
        is_watched: bool = True,
    ) -> list[BestFirstLoop]:
        """A loop for each space, all on one engine. The observer gets their events as translated."""
        observer = outer = self.observer if is_watched else None
        if outer and translate:
            observer = lambda event: outer(translate(event))  # noqa: E731
        if getattr(spaces[0].problem, "has_free_moves", False) is True:
            order = order.for_free_moves()
        if order.priority or self.is_resumable:
            spaces = tuple(evolve(each, priority=order.priority, pauses=self.is_resumable) for each in spaces)
        return [self.adopt(loop) for loop in self._choice.best_first(list(spaces), order, observer)]

    def depth_first(self, space: Space, remembered: int | None = None) -> DepthFirstLoop:
        """It remembers up to so many states; by default, as many as fit its share of the memory."""
        space = evolve(space, pauses=True) if self.is_resumable else space
        return self.adopt(self._choice.depth_first(space, self.meter.jobs, remembered, self.observer))

    def adopt(self, loop: L) -> L:
        self._loops.append(loop)
        self.meter.start()
        return loop

    def keep(self, loop: Loop) -> None:
        """Hand a finished loop over to the caller, with its memory."""
        self._earlier, self._engine = self._counters(), self.engine
        self._loops.remove(loop)

    def attempt(self, search: Callable[[], Slices[T]]) -> Slices[T]:
        """Run a search, from the beginning again whenever the engine changes.

        The compiled loops that then take over were bound before, so the hooks must work on the same data.
        """
        while True:
            counts = True
            try:
                return (yield from search())
            except Restart:
                counts = False
            except Fault as fault:
                counts = False
                self._choice.recover(fault)
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"interrupted after {self.stats()}")
                raise
            finally:
                if counts:
                    self._earlier, self._engine = self._counters(), self.engine
                    self._met_dead_end = any(loop.met_dead_end for loop in self._loops)
                self._choice.forget_loops()
                while self._loops:
                    self._loops.pop().close()

    def complete(self, search: Callable[[], Slices[T]]) -> T:
        """Run a search that has no partial answer. A limit raises `LimitReached`."""
        with closing(self.attempt(search)) as work:
            try:
                while not (pause := next(work)).limit:
                    pass
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            done = f"{self.stats().expanded:,} states, at cost {pause.standing.bound()}"
            raise LimitReached(pause.limit, f"the {pause.limit} limit was reached after {done}")

    def drive(self, loop: Loop, standing: Standing, count: int | None = None) -> Slices[Stop]:
        """Advance a loop until it finds a goal or runs out; or until it has made `count` expansions."""
        pause_at = NO_LIMIT if count is None else loop.expanded + count
        elsewhere = sum(other.expanded for other in self._loops if other is not loop)
        while True:
            most = self._most - self._earlier.expanded
            try:
                self._report(standing)
                stop = self._slice(loop, pause_at, min(most, self._allowance) - elsewhere)
            except LimitReached as reached:
                yield Pause(standing, reached.limit)
                continue
            except MemoryError:
                yield Pause(standing, "memory")
                raise Restart from None  # the loop was stopped halfway through an expansion
            if stop is Stop.LIMIT:
                yield Pause(standing, "expansions" if most <= self._allowance else ALLOWANCE)
                continue
            is_done = stop is not Stop.PAUSED or loop.expanded >= pause_at
            if self._stepping or not is_done:
                yield Pause(standing)
            if is_done:
                return stop

    def retrying(self, work: Callable[[], None]) -> Slices[None]:
        """For work outside a loop that meets a limit by raising, and takes up where it left off."""
        while True:
            try:
                return work()
            except LimitReached as reached:
                yield Pause(Standing(), reached.limit)

    def work(self) -> Counters:
        """Of the attempt that is under way."""
        if len(self._loops) == 1:
            return self._loops[0].counters()
        return Counters.total(loop.counters() for loop in self._loops)

    @property
    def earlier(self) -> Counters:
        """Of the attempts that have ended."""
        return self._earlier

    def stats(self) -> Stats:
        setup = self._choice.setup_seconds + self._table_seconds + self.meter.checking_seconds
        return Stats(*self._counters(), perf_counter() - self._began - self._idle_seconds - setup, setup)

    def _slice(self, loop: Loop, pause_at: int, limit: int) -> Stop:
        self._choice.reconsider(loop)
        must_free = loop.engine == "python" and self.meter.limits.time and not self.is_resumable
        self.meter.check(self._counters().stored * _SECONDS_TO_FREE if must_free else 0)
        seconds = min(_SLICE_SECONDS, self.meter.deadline - perf_counter())
        return self._choice.timed(loop, loop.expanded + 1 if self._stepping else pause_at, limit, seconds)

    def _report(self, standing: Standing) -> None:
        if self._progress and perf_counter() - self._reported > 0.1:
            self._reported = perf_counter()
            self._progress(Progress(self.stats(), standing.bound(), self.engine))

    def _cap(self, limits: Limits) -> int:
        if limits.expansions is None:
            return NO_LIMIT
        return int(min(self._counters().expanded + limits.expansions, NO_LIMIT))

    def _counters(self) -> Counters:
        if not self._loops:
            return self._earlier
        return self.work() if self._earlier is _NOTHING else self._earlier.then(self.work())
