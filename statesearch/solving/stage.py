"""One attempt of a plan, made ready: its algorithm, its space, and what its claims rest on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from statesearch.algorithms.backward import goals_disagree, listed_goals
from statesearch.algorithms.base import Outcome, forward, with_heuristic
from statesearch.algorithms.evidence import overestimate_on
from statesearch.algorithms.spelling import resolve_algorithm
from statesearch.algorithms.starts import require_estimates
from statesearch.algorithms.symmetry import real_path, reduced, require_symmetry, symmetry_assumptions
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Path, Space
from statesearch.heuristics.perimeter import perimeter_in, with_ball_as_grown
from statesearch.heuristics.recipes import (
    claims_consistency,
    heuristic_has_lapsed,
    knows_every_state,
    may_be_admissible,
)
from statesearch.heuristics.spelling import heuristic_assumptions, heuristic_name
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Heuristic, zero
from statesearch.solving.plans import Attempt, heuristic_for

if TYPE_CHECKING:
    from statesearch.heuristics.growth import Growth


class Trust(NamedTuple):
    in_algorithm: list[str]
    in_heuristic: list[str]
    overestimates: bool = False  # then the heuristic proves nothing
    evidence: str = ""  # if a solution showed that, where


_NOTHING_ASSUMED = Trust([], [])


class Stage:
    def __init__(self, problem: AnyProblem, attempt: Attempt, starts: Sequence[Any]) -> None:
        self.problem, self.starts = problem, starts
        self.algorithm, spec = resolve_algorithm(problem, attempt.algorithm), attempt.heuristic
        is_default = spec in (None, "default")
        self._is_proven = is_default and is_proven(problem, "heuristic")
        if not self.algorithm.informed or (
            is_default and not self._is_proven and heuristic_has_lapsed(problem)
        ):
            spec, self._is_proven = zero, False
        self._spec, self.heuristic_name = spec, heuristic_name(spec)
        self._is_reduced = False  # whether the space is of canonical states
        self.space: Space | None = None  # until the heuristic has been built
        self.trust = _NOTHING_ASSUMED
        self.growth: Growth | None = None

    def prepare(self, driver: Driver, own_starts: Sequence[Any]) -> None:
        """Build the heuristic, which may raise `LimitReached`. `own_starts` are the caller's, if any."""
        problem, spec, algorithm = self.problem, self._spec, self.algorithm
        is_reduced = optional_hook(problem, "canonical") is not None and algorithm.merges_symmetric_states(
            problem
        )
        if is_reduced:
            require_symmetry(problem, self.starts)
        heuristic: Heuristic | None
        if self._is_proven:  # short queries come this way, and have no time to spare
            heuristic, assumptions = problem.heuristic, []
        else:
            heuristic = heuristic_for(problem, spec, own_starts, driver)
            assumptions = heuristic_assumptions(problem, spec) if heuristic else []
            is_reduced = is_reduced and knows_every_state(heuristic)
            perimeter = perimeter_in(heuristic)
            if perimeter and algorithm.follows_the_heuristic and not driver.observer:
                self.growth = perimeter.growth
        if heuristic and own_starts:
            require_estimates(problem, heuristic, own_starts)
        self.trust = Trust(algorithm.assumptions(problem), assumptions, not may_be_admissible(heuristic))
        is_proven_right = heuristic is not None and not assumptions and not self.trust.overestimates
        space = forward(
            problem, heuristic, self.starts, is_proven_right and claims_consistency(heuristic or zero)
        )
        if space.heuristic_after and isinstance(spec, str) and heuristic_has_lapsed(problem):
            space = evolve(space, heuristic_after=None)  # it speaks of the moves that were replaced
        if is_reduced:
            space = reduced(space)
            self.trust = self.trust._replace(
                in_algorithm=self.trust.in_algorithm + symmetry_assumptions(problem)
            )
        self.space, self._is_reduced = space, is_reduced

    def take_up_growth(self) -> None:
        assert self.space and self.space.heuristic
        self.space = with_heuristic(self.space, with_ball_as_grown(self.space.heuristic))

    def audit(self, path: Path, deadline: float) -> None:
        """Stop trusting an unproven heuristic if this path shows that it overestimates."""
        trust = self.trust
        if trust.in_heuristic and not trust.overestimates:
            assert self.space
            if perimeter_in(self.space.heuristic) and path.states[-1] not in listed_goals(
                self.problem, "a perimeter"
            ):
                raise goals_disagree(self.problem, path.states[-1])
            evidence = overestimate_on(path, self.space, deadline)
            self.trust = trust._replace(overestimates=bool(evidence), evidence=evidence)

    def as_played(self, outcome: Outcome) -> Outcome:
        """With real states in place of canonical ones."""
        if not self._is_reduced:
            return outcome
        path, closest = outcome.path, outcome.closest
        if closest:
            closest = real_path(self.problem, self.starts, Path(closest, [], None)).states
        return evolve(outcome, path=path and real_path(self.problem, self.starts, path), closest=closest)
