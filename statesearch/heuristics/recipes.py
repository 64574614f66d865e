"""Heuristics that are made for a problem when a search needs them, and how far each can be trusted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from attrs import frozen

from statesearch.batched import Batched, batched_form, estimates_of
from statesearch.errors import InputError
from statesearch.heuristics.building import Building, finish
from statesearch.hooks import function_of, is_proven, is_vouched_for
from statesearch.problem import AnyProblem, Cost, Heuristic, Problem, zero

NEVER_OVERESTIMATES = "the heuristic never overestimates"


class Recipe(ABC):
    """Makes a heuristic for a problem. Its `str` is its short spelling."""

    @abstractmethod
    def build(self, problem: AnyProblem) -> Heuristic:
        """The heuristic for this problem, as a function of a state."""

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        """For a search from these states. Override it if `build` reads `problem.initial`."""
        return self.build(problem)

    def check(self, problem: AnyProblem) -> None:  # noqa: B027
        """Raise `InputError` if it cannot be built for this problem, without building it."""

    def with_argument(self, text: str) -> "Recipe":
        """The recipe spelt `name:text`."""
        raise InputError(f"the heuristic {self} takes nothing after a colon")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        """What a guarantee that rests on this heuristic takes on trust, in words."""
        return [NEVER_OVERESTIMATES]


class TableRecipe(Recipe):
    """One of our recipes, whose table a `Search` can leave at a limit and go on with."""

    @abstractmethod
    def building(self, problem: AnyProblem, starts: Sequence[Any]) -> Building[Heuristic]:
        """With no starts, it is for a search from the initial state."""

    def build(self, problem: AnyProblem) -> Heuristic:
        return finish(self.building(problem, ()))

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        return finish(self.building(problem, starts))


HeuristicSpec: TypeAlias = str | Heuristic | Recipe | None


@frozen
class Inadmissible:
    """Marks a heuristic that may overestimate, so that no claim about a result rests on it."""

    heuristic: Heuristic
    admissible = False

    @property
    def batched(self) -> Batched | None:
        return batched_form(self.heuristic)

    def __call__(self, state: Any) -> Cost:
        return self.heuristic(state)


@frozen
class Larger:
    first: Heuristic
    second: Heuristic

    @property
    def admissible(self) -> bool:
        return may_be_admissible(self.first) and may_be_admissible(self.second)

    @property
    def consistent(self) -> bool:
        return claims_consistency(self.first) and claims_consistency(self.second)

    @property
    def screen(self) -> Any:
        """The part that fetches ahead. What that rules out is not worth the time of the others."""
        for part in self.first, self.second:
            if getattr(part, "fetch_ahead", None):
                return part.screen if isinstance(part, Larger) else part
        return None

    @property
    def fetch_ahead(self) -> Any:
        return self.screen and self.screen.fetch_ahead

    @property
    def batched(self) -> Batched | None:
        batched = batched_form(self.first) or batched_form(self.second)
        return batched and Batched(self.larger, batched.size)

    def larger(self, states: list[Any]) -> list[Cost]:
        return list(map(max, estimates_of(self.first, states), estimates_of(self.second, states)))

    def __call__(self, state: Any) -> Cost:
        return max(self.first(state), self.second(state))


@frozen
class Viewed:
    """A user's function, given states as the problem shows them to the outside."""

    heuristic: Heuristic
    view: Callable[[Any], Any]

    @property
    def admissible(self) -> bool:
        return may_be_admissible(self.heuristic)

    def __call__(self, state: Any) -> Cost:
        return self.heuristic(self.view(state))


def may_be_admissible(heuristic: Heuristic | None) -> bool:
    """False if it is marked, or is the hook of a problem whose `heuristic_overestimates` is true."""
    owner = getattr(heuristic, "__self__", None)
    if getattr(owner, "heuristic_overestimates", False) and heuristic == getattr(owner, "heuristic", None):
        return False
    return getattr(function_of(heuristic), "admissible", True) is not False


def knows_every_state(heuristic: Heuristic | None) -> bool:
    """False for a table of only what the start can reach, which a canonical state need not be in."""
    if isinstance(heuristic, Larger):
        return knows_every_state(heuristic.first) and knows_every_state(heuristic.second)
    return not getattr(heuristic, "is_of_reachable_states", False)


def claims_consistency(heuristic: Heuristic) -> bool:
    """Whether it is marked `consistent`, or is the hook of a problem with `heuristic_is_consistent`."""
    owner = getattr(heuristic, "__self__", None)
    if heuristic == getattr(owner, "heuristic", None):
        return getattr(owner, "heuristic_is_consistent", False) is True
    return heuristic is zero or getattr(heuristic, "consistent", False) is True


def heuristic_has_lapsed(problem: AnyProblem) -> bool:
    """Whether the problem inherits a heuristic that was proven for other moves or goals."""
    return not is_proven(problem, "heuristic") and is_vouched_for(problem, "heuristic")


def is_zero(heuristic: Heuristic) -> bool:
    """Whether it is `zero`, or the hook of a problem that has written none."""
    return heuristic is zero or getattr(heuristic, "__func__", None) is Problem.heuristic


def default_heuristic(problem: AnyProblem) -> Heuristic:
    """What a search uses when no heuristic is named."""
    return zero if is_zero(problem.heuristic) or heuristic_has_lapsed(problem) else problem.heuristic
