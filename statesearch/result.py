"""What a search reports: its result, its statistics and, to an observer, its events."""

from collections.abc import Callable
from decimal import ROUND_CEILING, Context
from enum import StrEnum
from typing import Any, Generic, TypeAlias

from attrs import Factory, field, frozen

from statesearch.problem import Action, Cost, State


class Status(StrEnum):
    """How a search ended: `solved`, `unsolvable` or `limit`."""

    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"  # a proof: every reachable state was ruled out
    LIMIT = "limit"


@frozen(slots=False)  # a frozen class with slots takes twice as long to make, which a short query feels
class Stats:
    """The work that a search did. `setup_seconds` is the time to compile and to build tables."""

    expanded: int = 0  # states whose successors were listed; the goal is not one of them
    generated: int = 0  # successors listed, duplicates included
    reopened: int = 0
    stored: int = 0  # the most states held at once
    seconds: float = 0.0  # searching, and building the path
    setup_seconds: float = 0.0  # compiling, and building tables

    def __str__(self) -> str:
        return f"{self.expanded:,} expanded, {self.generated:,} generated, {self.seconds:.3g} s"


@frozen(slots=False)
class Result(Generic[State, Action]):
    """The answer. `cost`, `states`, `actions` and `path` are empty unless it is solved."""

    status: Status
    cost: Cost = None
    states: list[State] = field(factory=list, repr=False)
    actions: list[Action] = field(factory=list, repr=lambda actions: f"<{len(actions)} actions>")
    path: Any = field(default=None, repr=False)
    engine: str = "python"
    stats: Stats = Factory(Stats)
    algorithm: str = ""
    heuristic: str = ""
    factor: float | None = None  # the cost is at most this times the least
    limit: str | None = None  # "time", "expansions", "memory", "width" or "depth"
    lower_bound: Cost = None  # no solution is cheaper
    closest: list[State] = field(factory=list, repr=False)  # the path to the lowest estimate
    reason: str = ""  # why there is no solution or no guarantee, or what to try after a limit
    why_python: str = ""  # what kept a long search off the compiled engine
    assumes: str = ""  # what the factor, the lower bound or "unsolvable" rests on that was not proven
    problem: Any = field(default=None, repr=False, eq=False)  # for drawing the result

    def __getstate__(self) -> dict[str, Any]:
        """A copy, as for another process, goes without the problem."""
        return vars(self) | {"problem": None}

    def __bool__(self) -> bool:
        return self.solved

    def __str__(self) -> str:
        """What was found, what is promised, and the work. `repr` has the rest."""
        advice = f" {as_sentence(self.reason)}" if self.status is Status.LIMIT and self.reason else ""
        return f"{verdict(self, len(self.actions)).removesuffix('.')}. {work_done(self)}.{advice}"

    @property
    def solved(self) -> bool:
        return self.status is Status.SOLVED

    @property
    def optimal(self) -> bool:
        return self.solved and self.factor == 1

    @property
    def guarantee(self) -> str:
        """What is promised about the cost, given what the result `assumes`."""
        if not self.solved or self.factor is None:
            return "none"
        if self.optimal:
            return "optimal"
        rounded_up = Context(prec=4, rounding=ROUND_CEILING).create_decimal(repr(self.factor))
        return f"within a factor of {rounded_up.normalize():f}"


def number_text(value: Any) -> str:
    """A cost without its rounding noise."""
    if value is None:
        return "-"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def as_sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def verdict(result: Result, moves: int) -> str:
    condition = f", if {result.assumes}" if result.assumes else ""
    if result.status is Status.UNSOLVABLE:
        return f"No solution: {result.reason}{condition}."
    if result.status is Status.LIMIT:
        bound = f" Any solution costs at least {number_text(result.lower_bound)}{condition}."
        return f"Stopped by the {result.limit} limit.{bound if result.lower_bound else ''}"
    promise = "not known to be the cheapest" if result.factor is None else result.guarantee + condition
    promise += f", since {result.reason}" if result.reason else ""
    promise += f"; stopped by the {result.limit} limit" if result.limit else ""
    return f"Solved: cost {number_text(result.cost)} in {moves:,} move{'s' * (moves != 1)} ({promise})"


def work_done(result: Result) -> str:
    heuristic = "" if result.heuristic in ("default", "zero") else f" with {result.heuristic}"
    return f"{result.algorithm}{heuristic}: {result.stats} ({result.engine} engine)"


class Kind(StrEnum):
    START = "start"
    EXPAND = "expand"
    GENERATE = "generate"
    IMPROVE = "improve"  # a state on the frontier was reached by a better path
    REOPEN = "reopen"  # an expanded state was
    GOAL = "goal"


@frozen
class Event:
    """One thing that a search did. `h` and `f` are None where they were not worked out."""

    kind: Kind
    state: Any
    g: Cost
    h: Cost = None
    f: Cost = None
    parent: Any = None
    action: Any = None
    new: bool = False  # whether this put a state on the frontier that was not there
    backward: bool = False
    rank: tuple[Any, ...] = field(default=(), repr=False)  # the frontier gives up its least rank first
    bound: Cost = field(default=None, repr=False)  # of the iteration that this starts, in IDA* and its like


Observer: TypeAlias = Callable[[Event], object]
