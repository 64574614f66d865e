"""What a search will try, and with which heuristic."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.backward_claims import require_claims_near
from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits
from statesearch.engine.loops import Space
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.heuristics.spelling import (
    find_heuristic,
    heuristic_assumptions,
    resolve_heuristic,
    without_tables,
)
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Heuristic, Problem, initial_state, zero

_FIRST_CHECKPOINT = 256


@frozen(slots=False)
class Attempt:
    """A step of a problem's `default_plan`. After so many expansions it gives way to the next.

    On the last step, `expansions` is where to give up if the caller set no limit.
    """

    algorithm: Algorithm | str = "astar"
    heuristic: HeuristicSpec = None
    expansions: int | None = None


class Turn(Enum):
    GO_ON = auto()
    MOVE_ON = auto()  # to the plan's new `attempt`
    GROW = auto()  # the perimeter, and then start the same attempt again
    GIVE_UP = auto()
    OUT_OF_MEMORY = auto()


class Plan:
    """A list of attempts. The course asks it what to do whenever an attempt has made so many expansions."""

    def __init__(self, attempts: Sequence[Attempt], is_the_problems_own: bool = False) -> None:
        self.attempt, *self._later = attempts
        self.is_the_problems_own = is_the_problems_own
        self.adds_to_what_went_before = False  # whether this attempt assumes all that the last one did
        self.is_insisted_on = False  # whoever asks to go on after a limit does not want it given up
        self.trusts_claims = True  # whether a search may rely on the optional hooks
        self.doubt = ""  # why it has fallen back to A*, if it has

    @property
    def is_on_a_shortcut(self) -> bool:
        """Whether the attempt is one that nobody asked for, so that its failure is no error."""
        return False

    @property
    def last(self) -> Attempt:
        return self._later[-1] if self._later else self.attempt

    def next_review(self, expanded: int, limits: Limits) -> int | None:
        has_limit = limits.time is not None or limits.expansions is not None
        return self.attempt.expansions if self._later or not (has_limit or self.is_insisted_on) else None

    def review(self, space: Space, driver: Driver) -> Turn:
        expanded = driver.work().expanded
        most = self.next_review(expanded, driver.meter.limits)
        if most is None or expanded < most:
            return Turn.GO_ON
        if not self._later:
            return Turn.GIVE_UP
        self.attempt = self._later.pop(0)
        return Turn.MOVE_ON

    def without_memory(self, space: Space, driver: Driver) -> Turn:
        return Turn.OUT_OF_MEMORY

    def gives_up_shortcut(self) -> bool:
        """Go back from a shortcut that has run out of memory. False if there is nothing to go back to."""
        return False

    def do_without_heuristic(self) -> None:
        self.attempt = evolve(self.attempt, heuristic=zero)

    def fall_back(self, problem: AnyProblem, doubt: str) -> None:
        """Go on with an A* that relies on no optional hook."""
        self.attempt, self._later = Attempt("astar", without_tables(problem, self.attempt.heuristic)), []
        self.trusts_claims, self.adds_to_what_went_before, self.doubt = False, False, doubt


def next_checkpoint(expanded: int) -> int:
    """They lie at fixed counts, so that what is decided at them does not depend on the engine."""
    checkpoint = _FIRST_CHECKPOINT
    while checkpoint <= expanded:
        checkpoint += checkpoint // 4
    return checkpoint


def plan_for(
    problem: AnyProblem,
    algorithm: Algorithm | str | None,
    heuristic: HeuristicSpec,
    from_initial: bool = True,
) -> Plan:
    """Raises if a name is unknown. A problem's own plan speaks of its initial state."""
    if heuristic not in (None, "default"):
        find_heuristic(problem, heuristic)
    if algorithm is None and from_initial and (hook := optional_hook(problem, "default_plan")):
        return Plan(hook(heuristic), is_the_problems_own=True)
    return Plan([Attempt(resolve_algorithm(problem, "astar" if algorithm is None else algorithm), heuristic)])


def is_left_to_us(problem: AnyProblem, algorithm: Algorithm | str | None) -> bool:
    """Whether nobody has said what to run. A plug-in that vouches for its hooks and has no plan wants A*."""
    return (
        algorithm is None
        and not is_proven(problem, "heuristic")
        and not optional_hook(problem, "default_plan")
    )


def heuristic_for(
    problem: AnyProblem, spec: HeuristicSpec, starts: Sequence[Any], driver: Driver
) -> Heuristic | None:
    """None for one that is always zero. The hooks that its tables rely on are tested first."""

    def build() -> Heuristic:
        require_claims_near(problem, starts or [initial_state(problem)], heuristic_assumptions(problem, spec))
        return resolve_heuristic(problem, spec, starts)

    heuristic = driver.set_up(build)
    is_zero = heuristic is zero or getattr(heuristic, "__func__", None) is Problem.heuristic
    return None if is_zero else heuristic


def why_unsolvable(problem: AnyProblem) -> str:
    hook = optional_hook(problem, "why_unsolvable")
    return (hook and hook()) or ""


def unsolvable_assumptions(problem: AnyProblem) -> list[str]:
    return [] if is_proven(problem, "why_unsolvable") else ["why_unsolvable() is right"]


def in_words(assumptions: list[str]) -> str:
    return ", and ".join(dict.fromkeys(assumptions)) if assumptions else ""
