"""Dijkstra's algorithm from one state to all."""

import math
import weakref
from collections import Counter
from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any, Self

from attrs import evolve

from statesearch.edits import watch_on
from statesearch.engine.driver import Driver, Progress
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import BestFirstLoop, Budget, Order, Path, Space, Stop
from statesearch.engine.rounding import is_same_total, with_rounding
from statesearch.engine.runs import Run
from statesearch.engine.sampling import moves_in, sample_moves
from statesearch.errors import InputError, ProblemError
from statesearch.hooks import is_proven, optional_hook
from statesearch.inspection.detaching import detached
from statesearch.locking import imported
from statesearch.problem import AnyProblem, Cost, state_count
from statesearch.spaces.backward import backward as backward_space
from statesearch.spaces.backward import relies_on_undoing, turned_round
from statesearch.spaces.model import forward
from statesearch.spaces.moves import first_unmatched, not_reversible
from statesearch.spaces.past_goals import forgiving_goals, may_be_at_a_goal
from statesearch.spaces.playing import confirmed
from statesearch.spaces.starts import checked_starts, starts_with_costs

_MOVES_TRIED = 600
_BATCH = 20_000  # states built between two looks at the limits
_BYTES_FOR_A_STATE = 1000  # generous, for a state built in Python with its place in a dict


def batches(loop: BestFirstLoop, meter: Meter) -> Iterator[range]:
    """The numbers of a loop's nodes, a few at a time, for as long as the limits allow."""
    stored = loop.counters().stored
    for first in range(0, stored, _BATCH):
        if first:
            meter.check()
        yield range(first, min(first + _BATCH, stored))


class Distances(Mapping[Any, Cost]):
    """Each reachable state's least cost from the start, or else to the goals, as it was when the search ran.

    The states stay packed as the engine has them, and are built as they are asked for. A call that
    goes through them all has the search's limits afresh, and may raise `LimitReached`.
    """

    def __init__(
        self,
        loop: BestFirstLoop,
        space: Space,
        driver: Driver,
        as_walked: Callable[[Path], Path] | None = None,
    ) -> None:
        self._as_walked, self._space = as_walked, space
        self._loop, self.stats, self.engine = loop, driver.stats(), driver.engine
        self._count, self._limits = loop.expanded, driver.meter.limits
        self._index: dict[Any, tuple[int, Cost]] | None = None
        self._asked = 0

    def __copy__(self) -> Self:
        """It never changes, and owns the memory that its states lie in."""
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getitem__(self, state: object) -> Cost:
        return self._find(state)[1]

    def __iter__(self) -> Iterator[Any]:
        return (state for state, _ in self.pairs())

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<Distances to {len(self):,} states>"

    def items(self) -> ItemsView[Any, Cost]:
        return _Items(self)

    def values(self) -> ValuesView[Cost]:
        return _Values(self)

    def pairs(self, meter: Meter | None = None) -> Iterator[tuple[Any, Cost]]:
        """Each state with its cost. Without a meter, the caller sets the pace and only memory is limited."""
        for nodes in batches(self._loop, meter or Meter(Limits(memory=self._limits.memory))):
            for _, state, cost in self._loop.closed(nodes):
                yield state, cost

    def by_index(self) -> tuple[Any, Any]:
        """The `state_index` of each state, and its cost, as two arrays. No state is built."""
        return self._loop.by_index()

    def to_array(self) -> Any:
        """The costs as floats in a NumPy array, by `state_index`. A state not reached has infinity."""
        np = imported("numpy")
        problem = self._space.problem
        if self._space.state_index is None:
            raise ProblemError(
                f"to_array needs {type(problem).__name__} to have state_index(state) and state_count; "
                "without those, use dict(found)"
            )
        count = state_count(problem)
        Meter(self._limits).reserve(8 * count)
        costs = np.full(count, math.inf)
        indices, found = map(np.asarray, self.by_index())
        if not 0 <= indices.min(initial=0) <= indices.max(initial=0) < count:
            raise ProblemError(f"state_index must give a number from 0 to {count - 1} for every state")
        costs[indices.astype(int, copy=False)] = found
        return costs.reshape(getattr(problem, "index_shape", count))

    def path(self, state: object) -> Path:
        """A cheapest way to a state, or from it to a goal: its `states`, `actions` and `cost`."""
        path = self._loop.path(self._find(state)[0])
        return self._as_walked(path) if self._as_walked else path

    def counts(self) -> dict[Cost, int]:
        """How many states lie at each distance, nearest first."""
        counts: Counter[Cost] = Counter()
        for nodes in batches(self._loop, Meter.started(self._limits)):
            counts.update(self._loop.closed_costs(nodes))
        return dict(sorted(counts.items()))

    def at(self, cost: Cost) -> list[Any]:
        """The states at this distance. Floats that differ only by rounding count as the same."""
        if not isinstance(cost, Real | Decimal) or cost != cost:
            raise InputError(f"a distance is a number, not {cost!r}")
        return self._states_at(cost, self.counts())

    def farthest(self) -> list[Any]:
        """The states at the greatest distance."""
        costs = self.counts()
        return self._states_at(max(costs, default=0), costs)

    def _states_at(self, cost: Cost, ascending: Iterable[Cost]) -> list[Any]:
        wanted = [each for each in ascending if is_same_total(each, cost)]
        if not wanted:
            return []
        meter = Meter.started(self._limits)
        return [
            state
            for nodes in batches(self._loop, meter)
            for state in self._loop.closed_between(nodes, wanted[0], wanted[-1])
        ]

    def _find(self, state: object) -> tuple[int, Cost]:
        """Ask the loop; but after many look-ups in a compiled one, a dict of all states repays its cost."""
        self._asked += 1
        is_due = self._asked == 100 + len(self) // 10 and self.engine == "compiled"
        if is_due and len(self) * _BYTES_FOR_A_STATE < Meter(self._limits).room():
            self._build_index(Meter(Limits()))
        if self._index is None and not self._loop.can_find(state):
            self._build_index(Meter.started(self._limits))
        found = self._loop.find(state) if self._index is None else self._index.get(state)
        if found is None:
            raise KeyError(state)
        return found

    def _build_index(self, meter: Meter) -> None:
        self._index = self._index or {
            state: (node, cost)
            for nodes in batches(self._loop, meter)
            for node, state, cost in self._loop.closed(nodes)
        }


class _NamedDistances(Distances):
    """For a problem whose states only stand for something else, as a graph's numbers do for its nodes."""

    def __init__(
        self,
        loop: BestFirstLoop,
        space: Space,
        driver: Driver,
        name_of: Callable[[Any], Any],
        state_of: Callable[[Any], Any],
        as_walked: Callable[[Path], Path] | None,
    ) -> None:
        super().__init__(loop, space, driver, as_walked)
        self._name_of, self._state_of = name_of, state_of

    def pairs(self, meter: Meter | None = None) -> Iterator[tuple[Any, Cost]]:
        return ((self._name_of(state), cost) for state, cost in super().pairs(meter))

    def _states_at(self, cost: Cost, ascending: Iterable[Cost]) -> list[Any]:
        return list(map(self._name_of, super()._states_at(cost, ascending)))

    def path(self, state: object) -> Path:
        path = super().path(state)
        return evolve(path, states=list(map(self._name_of, path.states)))

    def _find(self, state: object) -> tuple[int, Cost]:
        try:
            return super()._find(self._state_of(state))
        except KeyError:
            raise KeyError(state) from None


class _Items(ItemsView[Any, Cost]):
    _mapping: Distances

    def __iter__(self) -> Iterator[tuple[Any, Cost]]:
        return self._mapping.pairs()


class _Values(ValuesView[Cost]):
    _mapping: Distances

    def __iter__(self) -> Iterator[Cost]:
        return (cost for _, cost in self._mapping.pairs())


class Sweep(Run):
    """Dijkstra's algorithm with no goal. With `until`, it ends soon after it has closed those states."""

    _next_look = 256  # expansions

    def __init__(
        self, space: Space, driver: Driver, radius: Cost = math.inf, until: Iterable[Any] = ()
    ) -> None:
        self._space, self._driver, self._wanted = space, driver, list(until)
        blind = evolve(space, is_goal=None, heuristic=None, heuristic_after=None, fetch_ahead=None)
        (self.loop,) = driver.best_first(Order(1, 0), evolve(blind, lists_states=True))
        self.loop.restrict(ceiling=None if radius == math.inf else with_rounding(radius))

    def advance(self, budget: Budget) -> Stop:
        loop, wanted = self.loop, self._wanted
        if wanted:  # it looks for them now and then, so that the loop itself has nothing more to do
            stop = loop.advance(budget.pausing_after(self._next_look - loop.expanded))
            if loop.expanded >= self._next_look:
                self._next_look += max(256, loop.expanded // 16)
                while wanted and loop.can_find(wanted[-1]) and loop.find(wanted[-1]):
                    wanted.pop()
            stop = stop if wanted else Stop.EMPTY
        else:
            stop = loop.advance(budget)
        if stop is Stop.EMPTY:
            self._driver.release(loop, closes=False)
        return stop

    def lower_bound(self) -> Cost:
        return self.loop.lowest()

    def distances(self) -> Distances:
        """Call it once, when the run has ended."""
        return Distances(self.loop, self._space, self._driver)


def _swept(space: Space, driver: Driver, radius: Cost = math.inf, until: Sequence[Any] = ()) -> Sweep:
    try:
        return driver.complete(partial(Sweep, space, driver, radius, until))
    except Exception as error:
        if not may_be_at_a_goal(error, space):
            raise
    return driver.complete(partial(Sweep, forgiving_goals(space), driver, radius, until))


def sweep(space: Space, driver: Driver) -> Distances:
    return _swept(space, driver).distances()


def _require_reversible(space: Space) -> None:
    if relies_on_undoing(space.problem):
        one_way = first_unmatched(sample_moves(space, _MOVES_TRIED), moves_in(space))
        if one_way:
            raise ProblemError(not_reversible(space.problem, one_way))


def _way_to_walk(problem: AnyProblem, end_costs: Mapping[Any, Cost]) -> Callable[[Path], Path]:
    """What turns a path from the goals round. Unless that is proven right, it plays the path too."""
    if is_proven(problem, "predecessors"):
        return turned_round
    successors = detached(problem.successors)

    def walked(path: Path) -> Path:
        first, paid = path.states[-1], end_costs.get(path.states[0], 0)
        return confirmed(Space(problem, [first], successors, start_costs={first: paid}), turned_round(path))

    return walked


def distances(
    problem: AnyProblem,
    budget: Cost = None,
    *,
    starts: Iterable[Any] | None = None,
    backward: bool = False,
    until: Iterable[Any] | None = None,
    engine: str = "auto",
    time_limit: float | None = None,
    expansion_limit: int | None = None,
    memory_limit: int | str | None = None,
    progress: Callable[[Progress], object] | None = None,
    by_name: bool = True,
) -> Distances:
    """Map every state within `budget` of the start, or of the nearest of `starts`, to its cost.

    `starts` may be a dict that gives each the cost so far. With `backward`, it is each state's cost to the
    goals, or to `starts`. With `until`, it stops soon after it has all of those states. A limit raises
    `LimitReached`.

    Where the problem has `state_names`, as a `Route` has, the keys are those names, unless `by_name`
    is false.

    The mapping is a snapshot, which later changes to the problem do not reach. Its `counts`, `at` and
    `farthest` get the limits afresh.
    """
    if not (budget is None or budget >= 0):
        raise InputError(f"the budget must be zero or more, not {budget!r}")
    driver = Driver(engine, Meter(Limits(time_limit, expansion_limit, memory_limit)), progress=progress)
    (chosen, start_costs), as_walked = starts_with_costs(problem, starts), None
    if backward:
        space = backward_space(problem, "distances with backward=True", None if starts is None else chosen)
        _require_reversible(space)
        as_walked = _way_to_walk(problem, start_costs)
    else:
        space = forward(problem, None, chosen)
    if not space.starts:
        raise InputError("goals() lists no state, so there is nothing to measure the distances to")
    wanted, watch = () if until is None else checked_starts(problem, until, "until"), watch_on(problem)
    space = evolve(space, start_costs=start_costs)
    loop = _swept(evolve(space, lasting=True), driver, math.inf if budget is None else budget, wanted).loop
    watch.require_unchanged()
    state_names = optional_hook(problem, "state_names")
    if state_names and by_name:
        name_of, state_of = state_names()
        found: Distances = _NamedDistances(loop, space, driver, name_of, state_of, as_walked)
    else:
        found = Distances(loop, space, driver, as_walked)
    weakref.finalize(found, loop.close).atexit = False  # so that the next search can use its buffers
    return found
