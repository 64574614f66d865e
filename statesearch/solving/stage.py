"""One attempt of a plan, made ready: its algorithm, its space, and what its claims rest on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from statesearch.algorithms.backward_claims import require_claims_near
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
from statesearch.heuristics.spelling import heuristic_assumptions, heuristic_name, without_tables
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Heuristic, zero
from statesearch.solving.plans import Plan, heuristic_for, in_words

if TYPE_CHECKING:
    from statesearch.heuristics.growth import Growth


class Trust(NamedTuple):
    in_algorithm: list[str]
    in_heuristic: list[str]
    overestimates: bool = False  # then the heuristic proves nothing
    evidence: str = ""  # if a solution showed that, where


_NOTHING_ASSUMED = Trust([], [])


class Stage:
    def __init__(self, problem: AnyProblem, plan: Plan, starts: Sequence[Any]) -> None:
        self.problem, self.starts, self._trusts_claims = problem, starts, plan.trusts_claims
        self.algorithm, spec = resolve_algorithm(problem, plan.attempt.algorithm), plan.attempt.heuristic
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
        may_merge = self._trusts_claims and algorithm.merges_symmetric_states(problem)
        is_reduced = may_merge and optional_hook(problem, "canonical") is not None
        if is_reduced:
            require_symmetry(problem, self.starts)
        in_algorithm = algorithm.assumptions(problem)
        require_claims_near(problem, self.starts, in_algorithm)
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
        self.trust = Trust(in_algorithm, assumptions, not may_be_admissible(heuristic))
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
        """Test what was taken on trust along this path, whose states are sure to be within reach.

        A false claim raises `FalseClaim`. A heuristic that overestimates there is trusted no more.
        """
        trust = self.trust
        require_claims_near(self.problem, path.states, trust.in_algorithm + trust.in_heuristic)
        if trust.in_heuristic and not trust.overestimates:
            assert self.space
            evidence = overestimate_on(path, self.space, deadline)
            self.trust = trust._replace(overestimates=bool(evidence), evidence=evidence)

    def doubt_about_no_path(self, met_dead_end: bool) -> str:
        """If finding no path rests on optional hooks, words that say so. It is then no proof."""
        claims = [] if self.algorithm.searches_forward else self.algorithm.assumptions(self.problem)
        if self._is_reduced:
            claims += symmetry_assumptions(self.problem)
        if met_dead_end and without_tables(self.problem, self._spec) is not self._spec:
            claims += self.trust.in_heuristic or ["its table is right"]
        return f"{self.algorithm} found no solution, but only if {in_words(claims)}" if claims else ""

    def as_played(self, outcome: Outcome) -> Outcome:
        """With real states in place of canonical ones."""
        if not self._is_reduced:
            return outcome
        path, closest = outcome.path, outcome.closest
        if closest:
            closest = real_path(self.problem, self.starts, Path(closest, [], None)).states
        return evolve(outcome, path=path and real_path(self.problem, self.starts, path), closest=closest)
