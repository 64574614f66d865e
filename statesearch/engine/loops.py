"""What the two engines have in common: the space to search, its order, and the loops' interface."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any, Protocol

from attrs import field, frozen

from statesearch.problem import Cost, Heuristic

# A closed state is reopened only for a gain of more than this share of its cost. Rounding noise
# stays below it on a path of a million steps. Whole numbers and fractions are compared exactly.
NOISE = 1e-10
# IDA* lets f pass its bound by this share, a few last digits, or noise alone would start iterations.
BOUND_NOISE = 2.0**-48

OPEN, CLOSED, SET_ASIDE = range(3)  # a state is set aside if it cannot lead to a better solution


@frozen(eq=False)
class Space:
    """The hooks that one loop calls. None means no goal, a heuristic of zero, or no such hook."""

    problem: Any
    starts: Sequence[Any]
    successors: Callable[[Any], Iterable[tuple[Any, Any, Cost]]]
    is_goal: Callable[[Any], object] | None = None
    heuristic: Heuristic | None = None
    heuristic_after: Callable[[Cost, Any, Any, Any], Cost] | None = None
    state_index: Callable[[Any], int] | None = None
    backward: bool = False
    lasting: bool = False  # the loop is read after its search, when the user's data may have changed


class Revisit(IntEnum):
    """When a known state takes the path that has just reached it."""

    REOPEN = 0  # if that is cheaper
    IMPROVE = 1  # if that is cheaper, and the state has not been expanded
    KEEP = 2  # only for a cheaper edge from the same parent
    DEEPEN = 3  # if the state has not been expanded; and the latest parent's children go first


@frozen
class Order:
    """States leave the frontier by `g_weight * g + h_weight * h`, then `tie * h`, then age."""

    g_weight: int = 1
    h_weight: int = 1
    tie: int = 1
    newest: bool = True
    revisit: Revisit = Revisit.REOPEN
    unit: int = 1  # the weights are whole; f as the user sees it is the key divided by this

    @property
    def floor(self) -> float:
        """No cost is negative, so a negative estimate counts as zero; it would hide a cheaper goal."""
        return 0 if self.g_weight else -math.inf


class Stop(IntEnum):
    PAUSED = 0
    GOAL = 1
    EMPTY = 2
    CEILING = 3  # every state left is beyond the ceiling, or cannot better where two searches met
    LIMIT = 4


@frozen
class Path:
    states: list[Any]
    actions: list[Any]
    cost: Cost
    steps: Sequence[Cost] = field(default=(), eq=False, repr=False)  # each move's cost, where it is known


class Fault(Exception):
    """Compiled code met something that it cannot do as Python does, while expanding these states."""

    def __init__(self, message: str, space: Space, states: Sequence[Any] = (), mended: bool = False) -> None:
        super().__init__(message)
        self.space, self.states = space, states
        self.mended = mended  # a guess was wrong, and compiling again will do


class Loop(Protocol):
    @property
    def expanded(self) -> int: ...

    @property
    def met_dead_end(self) -> bool:
        """Whether the heuristic has been infinite for any state."""

    def counters(self) -> tuple[int, int, int, int]:
        """Expanded, generated, reopened, stored."""

    def advance(self, pause_at: int, limit: int, seconds: float) -> Stop:
        """Search for about so long, or until `pause_at` expansions; never make more than `limit`."""

    def solution(self) -> Path:
        """The path to the goal that was just reached."""

    def closest(self) -> list[Any]:
        """The states on the way to the lowest estimate so far."""

    def close(self) -> None:
        """Give back memory. Only the counters remain."""


class BestFirstLoop(Loop, Protocol):
    def restrict(self, ceiling: Cost = math.inf, to_beat: Cost = math.inf) -> None:
        """Stop at a key above `ceiling`, and set aside states whose g + h is not below `to_beat`."""

    def face(self, other: Any, to_beat: Cost) -> None:
        """Look for each expanded state in a search from the other end, for a path below `to_beat`."""

    def meeting(self) -> tuple[Cost, int, int] | None:
        """The best meeting since `face`: its cost, and the state's number here and in the other."""

    def lowest(self) -> Cost:
        """The least key on the frontier; infinity if it is empty."""

    def path(self, node: int) -> Path: ...

    def can_find(self, state: object) -> bool:
        """False if `find` could miss it, as a compiled loop misses 1.0 where it holds 1."""

    def find(self, state: object) -> tuple[int, Cost] | None:
        """A closed state's number and g."""

    def closed(self, nodes: range) -> Iterable[tuple[int, Any, Cost]]:
        """The number, state and g of each of these nodes that is closed."""

    def closed_costs(self, nodes: range) -> Mapping[Cost, int]:
        """How many of these nodes are closed with each g, without building their states."""

    def spread(self) -> tuple[Any, Any]:
        """The `state_index` and the g of each closed state, without building the states."""


class DepthFirstLoop(Loop, Protocol):
    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        """Start a search below the last state of this path, as deep as g + h stays within the bound."""

    def next_bound(self) -> Cost:
        """The least f that was over the bound."""
