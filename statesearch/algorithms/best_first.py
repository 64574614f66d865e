"""Best-first search and its presets, with breadth-first and depth-first as two more orders."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import evolve, field, frozen

from statesearch.algorithms.base import Algorithm, checked_factor, ratio_rounded_up
from statesearch.algorithms.iterative_deepening import DeepeningRun
from statesearch.algorithms.rankings import as_ranking, with_public_states
from statesearch.batched import batched_form
from statesearch.edits import Edit
from statesearch.engine.batches import in_batches
from statesearch.engine.contract import estimate, require_ranks
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Budget, Order, Path, Revisit, Space, Stop
from statesearch.engine.runs import Outcome, Run
from statesearch.errors import InputError, unknown
from statesearch.problem import Cost
from statesearch.result import Event
from statesearch.spaces.model import least_estimate
from statesearch.spaces.touched import Touched

# Among states of equal f: what h counts for, and then whether the newest goes first.
TIES = {
    "low-h": (1, True),
    "low-h-oldest": (1, False),
    "high-h": (-1, True),
    "newest": (0, True),
    "oldest": (0, False),
}


def valid_weight(_: object, attribute: Any, value: Any) -> None:
    if not (isinstance(value, int | float | Fraction) and (value == 0 or 1e-6 <= value <= 1e9)):
        raise InputError(
            f"{attribute.name} must be 0, or a number from 0.000001 to 1000000000, not {value!r}"
        )


def _known_ties(_: object, __: object, value: object) -> None:
    if not (callable(value) or (isinstance(value, str) and value in TIES)):
        raise unknown("tie-breaking", value, TIES)


@frozen(slots=False)  # with slots, cached properties would slow the reading of every attribute
class BestFirst(Algorithm):
    """Expands the state with the least `f = g_weight * g + h_weight * h`. The default is A*.

    `priority` is any other function of g and h, or of g, h and the state. It promises nothing, unless you
    state its `factor`. `ties` is a name or such a function, and orders the states of equal priority.
    `reopen` says whether an expanded state is expanded again when a cheaper way to it turns up. By
    default it is, wherever the promise needs that.

    Both functions are compiled with the hooks. Each must give one number, so write `100 * h + other` in place
    of a tuple. Infinity goes last, NaN is an error, and among equals the newer state goes first. `ties` never
    weakens a promise. Weights count as fractions with a denominator of at most a million.
    """

    g_weight: float = field(default=1, validator=valid_weight)
    h_weight: float = field(default=1, validator=valid_weight)
    ties: str | Callable[..., Any] = field(default="low-h", validator=_known_ties)
    priority: Callable[..., Any] | None = field(default=None, kw_only=True)
    factor: float | None = field(default=None, kw_only=True, converter=checked_factor)
    reopen: bool | None = field(default=None, kw_only=True)
    has_own_loop = False

    def __attrs_post_init__(self) -> None:
        if self.reopen not in (None, True, False):
            raise InputError(f"reopen is True or False, not {self.reopen!r}")
        if self.priority is None:
            if self.factor is not None:
                raise InputError("a factor goes with a priority; that of two weights is known")
        elif not callable(self.priority) or (self.g_weight, self.h_weight) != (1, 1):
            raise InputError("a priority is a function of g and h, and takes the place of the weights")
        if self.priority or callable(self.ties):
            self.reopening_order  # noqa: B018 (it checks their parameters)

    @cached_property
    def informed(self) -> bool:
        return self.h_weight > 0 or callable(self.ties)

    def assumptions(self, problem: Any) -> list[str]:
        return ["the priority keeps the cost within the stated factor"] if self.factor else []

    @cached_property
    def reopening_order(self) -> Order:
        # Whole weights keep integer and fractional costs exact.
        g, h = (Fraction(weight).limit_denominator(10**6) for weight in (self.g_weight, self.h_weight))
        unit = math.lcm(g.denominator, h.denominator)
        priority = self.priority and as_ranking(self.priority, "priority")
        order = Order(int(g * unit), int(h * unit), unit=unit, priority=priority)
        if callable(self.ties):
            return evolve(order, tie=0, ties=as_ranking(self.ties, "ties"))
        return evolve(order, tie=TIES[self.ties][0], newest=TIES[self.ties][1])

    @cached_property
    def pohls_factor(self) -> float | None:
        """The bound on weighted A*. It needs reopening, or else a consistent heuristic (Likhachev, 2003)."""
        order = self.reopening_order
        return ratio_rounded_up(order.h_weight, order.g_weight) if order.g_weight else None

    def start_run(self, space: Space, driver: Driver) -> Run:
        order, reopen = self.reopening_order, self.reopen
        is_consistent = space.is_consistent or space.heuristic is None
        if reopen is None:
            reopen = bool(order.g_weight) and not (is_consistent and order.h_weight > order.g_weight)
        if not reopen:
            order = evolve(order, revisit=Revisit.IMPROVE)
        if not order.is_plain:
            order = with_public_states(order, space.problem)
            require_ranks(order, 0, max(estimate(space, space.starts[0]), 0), space.starts[0])
        factor = self.factor if self.priority else self.pohls_factor
        return BestFirstRun(order, factor if reopen or is_consistent else None, space, driver)

    def __str__(self) -> str:
        return self._name

    @cached_property
    def _name(self) -> str:
        presets = {(1, 0): "dijkstra", (0, 1): "greedy", (1, 1): "astar"}
        general = (
            f"weighted:{float(self.h_weight):g}"
            if self.g_weight == 1
            else f"best-first:{float(self.g_weight):g},{float(self.h_weight):g}"
        )
        name = presets.get((self.g_weight, self.h_weight), general)  # type: ignore[arg-type]
        if self.priority:
            name = f"best-first by {_name_of(self.priority, 'priority')}"
        if self.ties != "low-h":
            name += f"/{_name_of(self.ties, 'ties') if callable(self.ties) else self.ties}"
        return name if self.reopen is None else f"{name}/{'reopen' if self.reopen else 'no-reopen'}"


def _name_of(function: object, otherwise: str) -> str:
    return getattr(function, "__name__", otherwise).strip("<>")


@frozen
class BreadthFirst(Algorithm):
    """Finds a solution with the fewest steps, whatever they cost."""

    informed = False

    def start_run(self, space: Space, driver: Driver) -> Run:
        return BestFirstRun(Order(0, 0, 0, newest=False, revisit=Revisit.KEEP), None, space, driver)

    def __str__(self) -> str:
        return "bfs"


@frozen
class DepthFirst(Algorithm):
    """Follows each state's first successor first, and expands no state twice.

    With a `depth`, it goes no more steps than that from the start, and enters a state again by a shorter way.

    It is then IDA* with every move counted as 1, as `IterativeDeepening` is. Without a solution it stops with
    the limit `depth`, unless it has seen every state.
    """

    depth: int | None = None
    informed = False

    def __attrs_post_init__(self) -> None:
        if self.depth is not None and not (isinstance(self.depth, int) and 0 <= self.depth <= 10**9):
            raise InputError(f"a depth is a whole number of steps, zero or more, not {self.depth!r}")

    def start_run(self, space: Space, driver: Driver) -> Run:
        if self.depth is not None:
            return DeepeningRun(space, driver, self.depth, self.depth)
        return BestFirstRun(Order(0, 0, 0, newest=False, revisit=Revisit.DEEPEN), None, space, driver)

    def __str__(self) -> str:
        return "dfs" if self.depth is None else f"dfs:{self.depth}"


class BestFirstRun(Run):
    """Runs the best-first loop to its first goal. `factor` is what the order promises, if anything."""

    touched: Touched | None = None  # once it has outlived an edit

    def __init__(
        self,
        order: Order,
        factor: float | None,
        space: Space,
        driver: Driver,
        translate: Callable[[Event], Event] | None = None,
        is_watched: bool = True,
    ) -> None:
        self.order, self.factor, self.space = order, factor, space
        (self.loop,) = driver.best_first(order, in_batches(space), translate=translate, is_watched=is_watched)

    def advance(self, budget: Budget) -> Stop:
        stop = self.loop.advance(budget)
        if stop is Stop.GOAL:
            edited = self.touched and self._after_edits(self.touched, self.loop.states_to_goal())
            self.outcome = Outcome(edited or self.loop.solution(), self.factor)
        elif stop is Stop.EMPTY:
            if self.touched:
                self._after_edits(self.touched, self.loop.closest())
            self.outcome = Outcome(closest=self.closest())
        return stop

    def outlives(self, edit: Edit) -> bool:
        """A state that has gained a move is expanded again, if the order lets it pass on what it gains."""
        closed = [state for state in edit.gained if self.loop.find(state)]
        if batched_form(self.space.heuristic) or (closed and self.order.revisit is not Revisit.REOPEN):
            return False
        if closed:
            self.loop.reopen(closed)
        self.touched = self.touched or Touched(self.space)
        self.touched.states |= edit.touched
        return True

    def _after_edits(self, touched: Touched, states: list[Any]) -> Path | None:
        found = self.loop.find(states[-1])
        return touched.replayed(states, found[1] if found else 0)

    def lower_bound(self) -> Cost:
        """Some open state lies on a cheapest path. Its priority is at most the larger weight times that."""
        at_the_start = least_estimate(self.space)
        if not self.factor or self.order.priority:
            return at_the_start
        lowest, weight = self.loop.lowest(), max(self.order.g_weight, self.order.h_weight)
        return max(at_the_start, lowest if weight == 1 else lowest / weight)

    def closest(self) -> Sequence[Any]:
        return self.touched.walkable(self.loop.closest()) if self.touched else self.loop.closest()
