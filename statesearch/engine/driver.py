"""The one loop that drives every search. Between slices it sees to limits, progress and the engine."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

from attrs import evolve, frozen

from statesearch.engine.choice import EngineChoice
from statesearch.engine.faults import Fault
from statesearch.engine.limits import NO_LIMIT, Limits, Meter
from statesearch.engine.loops import (
    FINAL,
    BestFirstLoop,
    Budget,
    Counters,
    DepthFirstLoop,
    Loop,
    Order,
    Space,
    Stop,
)
from statesearch.engine.runs import OneRun, Plan, Run
from statesearch.engine.tracebacks import shorten
from statesearch.errors import LimitReached
from statesearch.problem import Cost
from statesearch.result import Event, Observer, Stats

R = TypeVar("R", bound=Run)
L = TypeVar("L", bound=Loop)
STEP = "step"  # what stops a search that is resumable and watched, after each expansion
_SLICE = Budget(0.02, NO_LIMIT, NO_LIMIT)
_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_TO_FREE = 1.2e-7  # for each state held in Python; a last time limit has to leave room for that
_NO_WORK = Counters()


@frozen
class Progress:
    stats: Stats
    bound: Cost  # no solution is cheaper; None if the algorithm cannot tell
    engine: str


@frozen
class _Counted:
    """Work that a run has to do again is in the user's counters already. They stand still meanwhile."""

    expansions: int
    values: list[tuple[Any, list[Any]]]  # each `Counters`, with what it held

    def restore(self) -> None:
        for counters, values in self.values:
            counters.restore(values)


class Driver:
    """Drives one search. It makes the loops that the search's runs ask for, and counts their work."""

    def __init__(
        self,
        engine: str,
        meter: Meter,
        observer: Observer | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self.meter, self.observer, self._progress = meter, observer, progress
        self._choice = EngineChoice(engine, meter, observer is not None)
        self.wanted_engine = "python" if observer else engine
        self._loops: list[Loop] = []
        self._most_expansions = meter.limits.expansions
        self._is_stepping = meter.is_resumable and observer is not None
        self._began = self._reported = self._suspended = perf_counter()
        self._idle_seconds = 0.0
        self.earlier = _NO_WORK  # the work of the runs that have ended
        self._released = _NO_WORK  # that of the loops which the current run has given up
        self._last_engine = engine if engine == "compiled" else "python"  # of the last loop to have gone
        self._counted: _Counted | None = None

    def drive(self, plan: Plan) -> str | None:
        """Advance a plan to its end, or else return the name of the limit that has stopped it."""
        while True:
            try:
                self.meter.check(self._seconds_to_free() if self._loops else 0)
                if self._loops and self._choice.prepare_switch():
                    self._start_again(plan)
                budget = self._next_slice()
                stop = self._catch_up(plan, budget, self._counted) if self._counted else plan.advance(budget)
                if stop in FINAL:
                    return None
                if stop is Stop.LIMIT:
                    return "expansions"
                if self._is_stepping:
                    return STEP
                self._report(plan)
            except Fault as fault:
                self._recover(plan, fault)
            except LimitReached as reached:
                if reached.limit != "memory" or not self._find_room(plan):
                    return reached.limit
            except MemoryError:
                plan.drop_run()  # it was stopped halfway through an expansion
                if not self._find_room(plan):
                    self.end_run()
                    return "memory"
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"interrupted after {self.stats()}")
                raise
            except Exception as error:
                shorten(error)
                raise

    def complete(self, start: Callable[[], R]) -> R:
        """Drive a run that has no partial answer, and close its loops. A limit raises `LimitReached`."""
        plan = OneRun(start)
        try:
            if limit := self.drive(plan):
                done = f"{self.stats().expanded:,} states, at cost {plan.lower_bound()}"
                raise LimitReached(limit, f"the {limit} limit was reached after {done}")
        finally:
            self.end_run()
            self.close()
        assert plan.run
        return plan.run

    def suspend(self) -> None:
        self._suspended = perf_counter()

    def resume(self, limits: Limits) -> None:
        """Go on under new limits, which count from now."""
        self._idle_seconds += perf_counter() - self._suspended
        more = limits.expansions
        self._most_expansions = None if more is None else self.counters().expanded + more
        self.meter.renew(limits)
        if self._loops:
            self.meter.start()

    def limits_left(self) -> Limits:
        limits, most = self.meter.limits, self._most_expansions
        seconds = None if limits.time is None else max(0.0, self.meter.time_left())
        return Limits(seconds, None if most is None else most - self.counters().expanded, limits.memory)

    # What a run may ask for.

    def best_first(
        self,
        order: Order,
        *spaces: Space,
        translate: Callable[[Event], Event] | None = None,
        is_watched: bool = True,
    ) -> Sequence[BestFirstLoop]:
        """A loop for each space, all on one engine. The observer gets their events as translated."""
        observer = self.observer if is_watched else None
        if observer and translate:
            observer = partial(_tell_translated, observer, translate)
        if getattr(spaces[0].problem, "has_free_moves", False) is True and not spaces[0].batched:
            order = order.for_free_moves()
        if order.priority or order.ties or self.meter.is_resumable:
            adapted = partial(
                evolve, priority=order.priority, ties=order.ties, pauses=self.meter.is_resumable
            )
            spaces = tuple(map(adapted, spaces))
        loops = self._choice.best_first(spaces, order, observer)
        self._loops += loops
        self.meter.start()
        return loops

    def depth_first(self, space: Space, remembered: int | None = None) -> DepthFirstLoop:
        """It remembers up to so many states; by default, as many as fit its share of the memory."""
        space = evolve(space, pauses=True) if self.meter.is_resumable else space
        return self.adopt(self._choice.depth_first(space, remembered, self.observer))

    def adopt(self, loop: L) -> L:
        """Count the work of a loop, and close it in the end."""
        self._loops.append(loop)
        self.meter.start()
        return loop

    def release(self, loop: Loop, closes: bool = True) -> None:
        """The run is done with a loop, whose work still counts. Unless that `closes` it, the caller must."""
        self._released, self._last_engine = self._released.then(loop.counters()), loop.engine
        self._loops.remove(loop)
        if not self._loops:
            self._choice.forget_loops()
        if closes:
            loop.close()

    # What a plan, or the driver's owner, may ask for.

    def end_run(self) -> None:
        """Close the loops of a run that is over. Its work still counts."""
        self.earlier, self._last_engine, self._counted = self.counters(), self.engine, None
        self._close_loops()

    def close(self) -> None:
        """The search is over, so give back its memory and stop any compiling for it."""
        self._close_loops()
        self._choice.stop_building()

    def rebind(self) -> bool:
        """The problem's data has been edited. Returns whether the loops can go on with it."""
        return self._choice.rebind()

    def stop_building(self) -> None:
        self._choice.stop_building()

    # How things stand.

    @property
    def engine(self) -> str:
        """The one that runs the latest loop."""
        return self._loops[-1].engine if self._loops else self._last_engine

    @property
    def loops(self) -> Sequence[Loop]:
        """Those that have not been released, the latest last."""
        return self._loops

    @property
    def threads(self) -> int:
        """How many of its loops may advance at once. Counters must read as they would in Python."""
        are_compiled = self._loops and all(loop.engine == "compiled" for loop in self._loops)
        return self.meter.jobs if are_compiled and not self._choice.counters_kept() else 1

    @property
    def why_python(self) -> str:
        return self._choice.why_python

    @property
    def met_dead_end(self) -> bool:
        """Whether the current run has left out a state for its infinite estimate."""
        return any(loop.met_dead_end for loop in self._loops)

    def work(self) -> Counters:
        """The counters of the current run."""
        if len(self._loops) == 1:
            work = self._loops[0].counters()
        else:
            work = Counters.total([_NO_WORK, *(loop.counters() for loop in self._loops)])
        return work if self._released is _NO_WORK else self._released.then(work)

    def expanded_by_run(self) -> int:
        return self._released.expanded + sum([loop.expanded for loop in self._loops])

    def counters(self) -> Counters:
        """Those of all the runs so far."""
        return self.work() if self.earlier is _NO_WORK else self.earlier.then(self.work())

    def stats(self) -> Stats:
        setup = self.meter.setup_seconds
        expanded, generated, reopened, stored = self.counters()
        seconds = perf_counter() - self._began - self._idle_seconds - setup
        return Stats(expanded, generated, reopened, stored, seconds, setup)

    def _seconds_to_free(self) -> float:
        must_free = self.meter.limits.time and not self.meter.is_resumable and self.engine == "python"
        return self.work().stored * _SECONDS_TO_FREE if must_free else 0

    def _next_slice(self) -> Budget:
        budget = _SLICE.pausing_after(1) if self._is_stepping else _SLICE
        if self._most_expansions is not None:
            budget = budget.limited_to(int(min(self._most_expansions - self.counters().expanded, NO_LIMIT)))
        if self.meter.limits.time is not None:
            budget = budget._replace(seconds=min(budget.seconds, self.meter.time_left()))
        return budget

    def _catch_up(self, plan: Plan, budget: Budget, counted: _Counted) -> Stop:
        try:
            stop = plan.advance(budget.pausing_after(counted.expansions - self.expanded_by_run()))
        finally:
            counted.restore()
        if self.expanded_by_run() >= counted.expansions:
            self._counted = None
        return stop

    def _recover(self, plan: Plan, fault: Fault) -> None:
        try:
            self._choice.recover(fault)
        except Exception as error:  # Python has raised it, where compiled code could only stop
            shorten(error)
            raise
        self._start_again(plan)

    def _start_again(self, plan: Plan) -> None:
        """The next run will do the same work, so this one's counts only if there is no time for that."""
        if self._loops and not self._counted and (kept := self._choice.counters_kept()):
            self._counted = _Counted(self.expanded_by_run(), [(each, each.values()) for each in kept])
        plan.drop_run()
        if self.meter.time_left() <= 0:
            self.end_run()
        released = self._released if plan.run else _NO_WORK
        self._close_loops()
        self._released = released

    def _find_room(self, plan: Plan) -> bool:
        if not self._choice.leaves_compiled_code_for_memory(self.work().stored):
            return plan.find_room()
        self._start_again(plan)
        return True

    def _close_loops(self) -> None:
        self._choice.forget_loops()
        self._released = _NO_WORK
        while self._loops:
            self._loops.pop().close()

    def _report(self, plan: Plan) -> None:
        if self._progress and perf_counter() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = perf_counter()
            self._progress(Progress(self.stats(), plan.lower_bound(), self.engine))


def _tell_translated(observer: Observer, translate: Callable[[Event], Event], event: Event) -> None:
    observer(translate(event))
