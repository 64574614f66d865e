"""What every algorithm is, and what it hands back."""

from abc import ABC, abstractmethod
from typing import Any

from attrs import Factory, frozen

from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Path, Space
from statesearch.errors import ProblemError
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Cost, Heuristic, initial_state, require_hashable


@frozen
class Outcome:
    """With no path and no limit on the driver, this is a proof that there is no solution."""

    path: Path | None = None
    factor: float | None = None
    lower_bound: Cost = None
    closest: list[Any] = Factory(list)


class Algorithm(ABC):
    """Its `str` is its short spelling."""

    @property
    def informed(self) -> bool:
        """Whether it reads the heuristic."""
        return True

    def assumptions(self, problem: AnyProblem) -> list[str]:
        """What its guarantee takes on trust, in words, apart from the heuristic."""
        return []

    @abstractmethod
    def search(self, space: Space, driver: Driver) -> Slices[Outcome]: ...


def forward(problem: AnyProblem, heuristic: Heuristic | None = None) -> Space:
    """A problem's space, from its initial state."""
    if heuristic is not None and heuristic == problem.heuristic:
        after = optional_hook(problem, "heuristic_after")
    else:
        after = getattr(heuristic, "after", None)
    index = optional_hook(problem, "state_index")
    return Space(
        problem, [initial_state(problem)], problem.successors, problem.is_goal, heuristic, after, index
    )


def backward_assumptions(problem: AnyProblem) -> list[str]:
    """What is taken on trust about whichever of `predecessors` and `goals` the problem has."""
    claims = {"predecessors": "predecessors() reverses every move", "goals": "goals() lists every goal"}
    return [
        claim
        for name, claim in claims.items()
        if optional_hook(problem, name) and not is_proven(problem, name)
    ]


def backward(problem: AnyProblem, purpose: str) -> Space:
    """A problem's space with every move reversed, from its goals."""
    predecessors, goals = optional_hook(problem, "predecessors"), optional_hook(problem, "goals")
    if not (predecessors and goals):
        raise ProblemError(
            f"{purpose} needs {type(problem).__name__}.predecessors(state), "
            "giving (action, previous_state, cost), "
            "and goals(), giving the goal states; "
            "a subclass that changes the moves or the goals must give them again"
        )
    starts = list(goals())
    for state in starts:
        require_hashable(state)
    return Space(
        problem, starts, predecessors, state_index=optional_hook(problem, "state_index"), backward=True
    )
