"""What the two engines have in common: the space to search, its order, and the loops' interface."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, TypeAlias

from attrs import define, evolve, field, frozen

from statesearch.batched import Batched
from statesearch.problem import Cost, Heuristic

# A finite float cost must be below this, so that no total, and no weighted total, overflows.
COST_LIMIT = 1e280

Ranking: TypeAlias = Callable[[Cost, Cost, Any], Cost]  # of g, h and the state; the least goes first

NO_START_COSTS: Mapping[Any, Cost] = {}
NONE = -1  # in place of a node
# A state is set aside if it cannot lead to a better solution, or while it waits for its estimate.
OPEN, CLOSED, SET_ASIDE = range(3)


@define(eq=False)  # it is never changed, but a frozen class takes several times as long to make
class Space:
    """The hooks that one loop calls. None means no goal, a heuristic of zero, or no such hook."""

    problem: Any
    starts: Sequence[Any]
    successors: Callable[[Any], Iterable[tuple[Any, Any, Cost]]]
    is_goal: Callable[[Any], object] | None = None
    heuristic: Heuristic | None = None
    heuristic_after: Callable[[Cost, Any, Any, Any], Cost] | None = None
    state_index: Callable[[Any], int] | None = None
    is_consistent: bool = False  # whether the heuristic is proven so
    is_index_dense: bool = True  # whether the index stays below the problem's `state_count`
    is_keyed: bool = False  # then each state is a pair, and two with the same first part are duplicates
    backward: bool = False
    lists_states: bool = False  # whether stored states are read out, and not only those on a path
    lasting: bool = False  # the loop is read after its search, when the user's data may have changed
    pauses: bool = False  # the user's code runs between slices, and may resize that data
    priority: Ranking | None = None  # this and the next are the order's, and are compiled with the hooks
    ties: Ranking | None = None
    batched: Batched | None = None  # in place of a heuristic; new nodes wait for it
    fetch_ahead: Callable[[Any], object] | None = None  # starts reading what the heuristic will need
    screen: Heuristic | None = None  # with `fetch_ahead`: a quick estimate, never above the heuristic's
    start_costs: Mapping[Any, Cost] = NO_START_COSTS  # of the starts that are not free

    def start_cost(self, start: object) -> Cost:
        return self.start_costs.get(start, 0) if self.start_costs else 0

    def without_heuristic(self) -> "Space":
        return evolve(self, heuristic=None, heuristic_after=None, fetch_ahead=None, screen=None)


class Revisit(IntEnum):
    """When a known state takes the path that has just reached it."""

    REOPEN = 0  # if that is cheaper
    IMPROVE = 1  # if that is cheaper, and the state has not been expanded
    KEEP = 2  # only for a cheaper edge from the same parent
    DEEPEN = 3  # if the state has not been expanded; and the latest parent's children go first


@frozen
class Order:
    """States leave the frontier by priority, then by `tie * h`, then by age.

    The priority is `g_weight * g + h_weight * h`. A function may take the place of that, or of the tie.
    """

    g_weight: int = 1
    h_weight: int = 1
    tie: int = 1
    newest: bool = True
    revisit: Revisit = Revisit.REOPEN
    unit: int = 1  # the weights are whole; f as the user sees it is the key divided by this
    priority: Ranking | None = None
    ties: Ranking | None = None  # with this, `tie` is 0
    is_layered: bool = False  # whether the loop may be asked to `narrow` or to `keep_within`
    seed: int = 0  # unless it is 0, it shuffles ties; with `newest`, only among the children of one state
    counts_steps: bool = False  # then ties go to the path with the fewest steps, and `tie` is 0
    is_plain: bool = field(init=False)  # whether the weights and `tie` are all there is to it

    @is_plain.default
    def _has_no_other_rule(self) -> bool:
        has_own = self.priority or self.ties or self.seed or self.counts_steps
        return not (has_own or self.revisit is Revisit.DEEPEN)

    def for_free_moves(self) -> "Order":
        """Among states that cost the same, taking the newest first would wander. Other ties are kept."""
        return evolve(self, tie=0, counts_steps=True) if self.tie == 1 and self.newest else self

    def shown(self, g: Cost, h: Cost, state: object) -> Cost:
        """The f that an observer is told."""
        if not (self.g_weight or self.h_weight):
            return None
        if h == math.inf:
            return h
        f = self.priority(g, h, state) if self.priority else self.g_weight * g + self.h_weight * h
        return f if self.unit == 1 else f / self.unit

    def floor(self) -> float:
        """No cost is negative, so a negative estimate counts as zero; it would hide a cheaper goal."""
        return 0 if self.g_weight else -math.inf


class Stop(IntEnum):
    PAUSED = 0
    GOAL = 1
    EMPTY = 2  # nothing is left, or nothing below the ceiling
    LIMIT = 3  # the next step would be an expansion too many


FINAL = Stop.GOAL, Stop.EMPTY  # after any other stop there is more to do


class Budget(NamedTuple):
    """What one call of `advance` may use."""

    seconds: float
    limit: int  # it stops with `Stop.LIMIT` rather than make more expansions than this
    pause_after: int  # after so many expansions it pauses, without a look at the next state

    def limited_to(self, expansions: int) -> "Budget":
        return self if expansions >= self.limit else Budget(self.seconds, expansions, self.pause_after)

    def pausing_after(self, expansions: int) -> "Budget":
        return self if expansions >= self.pause_after else Budget(self.seconds, self.limit, expansions)


class Counters(NamedTuple):
    expanded: int = 0
    generated: int = 0
    reopened: int = 0
    stored: int = 0

    @classmethod
    def total(cls, parts: Iterable["Counters"]) -> "Counters":
        """Of loops that run side by side."""
        return cls(*map(sum, zip(*parts, strict=True)))

    def then(self, later: "Counters") -> "Counters":
        """With a loop that ran after this one had given back its memory."""
        expanded, generated, reopened, stored = later
        return Counters(
            self.expanded + expanded,
            self.generated + generated,
            self.reopened + reopened,
            max(self.stored, stored),
        )


@define  # it is never changed either
class Path:
    states: list[Any]
    actions: list[Any]
    cost: Cost
    steps: Sequence[Cost] = field(default=(), eq=False, repr=False)  # each move's cost, where it is known

    @classmethod
    def from_steps(
        cls, states: list[Any], actions: list[Any], steps: Sequence[Cost], start_cost: Cost = 0
    ) -> "Path":
        cost = start_cost
        for step in steps:  # not sum(), which rounds floats otherwise than a search does
            cost += step
        return cls(states, actions, cost, steps)


class Loop(Protocol):
    @property
    def engine(self) -> str:
        """The one that really runs it."""

    @property
    def expanded(self) -> int: ...

    @property
    def met_dead_end(self) -> bool:
        """Whether the heuristic has been infinite for any state."""

    def counters(self) -> Counters: ...

    def advance(self, budget: Budget) -> Stop:
        """Search until a goal turns up, nothing is left, or the budget is spent."""

    def solution(self) -> Path:
        """The path to the goal that was just reached."""

    def closest(self) -> list[Any]:
        """The states on the way to the lowest estimate so far."""

    def close(self) -> None:
        """Give back memory. The loop is of no use after this."""


class BestFirstLoop(Loop, Protocol):
    def restrict(self, ceiling: Cost = None, cutoff: Cost = None) -> None:
        """Stop at a priority above `ceiling`, and set aside states whose g + h is not below `cutoff`."""

    def look_for(self, other: Any, cost: Cost) -> None:
        """Make it the goal to be past the best meeting with a search from the other end, below `cost`."""

    def meeting(self) -> tuple[Cost, int, int] | None:
        """The best meeting since `look_for`: its cost, and the state's node here and in the other."""

    def keep_within(self, other: Any) -> None:
        """Take only the moves to states that another loop, made with this one, has met."""

    def narrow(self, width: int) -> Cost:
        """Give the best open nodes priorities below zero. Forget the rest, and return their least key."""

    def least_estimate(self) -> Cost:
        """Of all the states that it has met."""

    def lowest(self) -> Cost:
        """The least key on the frontier; infinity if it is empty."""

    def path(self, node: int) -> Path: ...

    def states_to_goal(self) -> list[Any]:
        """Those of `solution`. This asks nothing of the hooks, whose data may have been edited."""

    def reopen(self, states: Collection[Any]) -> None:
        """Put these closed states back on the frontier."""

    def can_find(self, state: object) -> bool:
        """False if `find` could miss it, as a compiled loop misses 1.0 where it holds 1."""

    def find(self, state: object) -> tuple[int, Cost] | None:
        """A closed state's number and g."""

    def closed(self, nodes: range) -> Iterable[tuple[int, Any, Cost]]:
        """The number, state and g of each of these nodes that is closed."""

    def closed_between(self, nodes: range, least: Cost, most: Cost) -> list[Any]:
        """The states of those that are closed with such a g. No other state is built."""

    def closed_costs(self, nodes: range) -> Mapping[Cost, int]:
        """How many of these nodes are closed with each g, without building their states."""

    def by_index(self) -> tuple[Any, Any]:
        """The `state_index` and the g of each closed state, without building the states."""


class DepthFirstLoop(Loop, Protocol):
    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        """Start a search below the last state of this path, as deep as g + h stays within the bound."""

    def has_forgotten(self) -> bool:
        """Whether it is known to have met more states than it could remember."""

    def next_bound(self) -> Cost:
        """The least f that was over the bound, leaving out states that had been reached as cheaply."""
