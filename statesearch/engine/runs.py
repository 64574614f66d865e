"""A *run* is a piece of searching that is under way. A *plan* is a run that starts other runs."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from attrs import define

from statesearch.edits import Edit
from statesearch.engine.loops import Budget, Path, Stop
from statesearch.problem import Cost


@define
class Outcome:
    """What an algorithm has found. With no path and no limit, it is a proof that there is no solution."""

    path: Path | None = None
    factor: float | None = None  # the path costs at most this times the least
    lower_bound: Cost = None
    closest: Sequence[Any] = ()
    limit: str | None = None  # the algorithm's own, such as a beam's width
    met_dead_end: bool = False  # outside the loops, which say so for themselves


class Run:
    """It gets its loops from the driver when it is made. A change of engine replaces it with a new run."""

    outcome: Outcome | None = None  # an algorithm sets it when it ends, and at each better solution before

    def advance(self, budget: Budget) -> Stop:
        """Do a little more, with at most one call of a loop's `advance`. A `FINAL` stop ends the run."""
        raise NotImplementedError

    def lower_bound(self) -> Cost:
        """No solution is cheaper than this. It is None if the run cannot tell."""
        return None

    def closest(self) -> Sequence[Any]:
        """The states on the way to the lowest estimate so far."""
        return ()

    def outlives_its_loops(self) -> bool:
        """Its loops are about to be closed. Say whether it will start their work again by itself."""
        return False

    def outlives(self, edit: Edit) -> bool:
        """The problem's data has changed. Say whether it can go on. If so, it may raise `Outdated` later."""
        return False

    def find_room(self) -> bool:
        """Memory has run out. Change to something that needs less, and say whether there was any."""
        return False


R = TypeVar("R", bound=Run)


class Plan(Run):
    """What the driver is given. It starts a new `run` whenever it advances and has none."""

    run: Run | None = None

    def drop_run(self) -> None:
        """The driver calls this before it closes the run's loops, as for a change of engine."""
        if not (self.run and self.run.outlives_its_loops()):
            self.run = None

    def find_room(self) -> bool:
        return self.run is not None and self.run.find_room()


class OneRun(Plan, Generic[R]):
    """The simplest plan."""

    run: R | None

    def __init__(self, start: Callable[[], R]) -> None:
        self._start = start

    def advance(self, budget: Budget) -> Stop:
        self.run = self.run or self._start()
        return self.run.advance(budget)

    def lower_bound(self) -> Cost:
        return self.run and self.run.lower_bound()
