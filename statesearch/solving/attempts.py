"""One attempt of a plan: an algorithm with a heuristic, and what their claims rest on."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.algorithms.base import Algorithm
from statesearch.algorithms.by_name import resolve_algorithm
from statesearch.edits import Edit
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Path, Space
from statesearch.engine.runs import Outcome, Run
from statesearch.engine.slips import warn_of_slips_in_class, warn_once
from statesearch.heuristics.building import TableRun
from statesearch.heuristics.by_name import (
    checked_heuristic,
    find_heuristic,
    heuristic_assumptions,
    heuristic_name,
    without_tables,
)
from statesearch.heuristics.perimeter import perimeter_in, with_grown_perimeter
from statesearch.heuristics.perimeter_growth import PerimeterGrowth
from statesearch.heuristics.perimeter_table import GrowthStep
from statesearch.heuristics.recipes import (
    NEVER_OVERESTIMATES,
    HeuristicSpec,
    Recipe,
    claims_consistency,
    heuristic_has_lapsed,
    is_zero,
    knows_every_state,
    may_be_admissible,
)
from statesearch.problem import Heuristic, zero
from statesearch.spaces.backward_claims import require_claims_near
from statesearch.spaces.model import Model, with_heuristic
from statesearch.spaces.overestimates import overestimate_on
from statesearch.spaces.starts import require_estimates
from statesearch.spaces.symmetry import real_path, reduced, require_symmetry, symmetry_assumptions


@frozen(slots=False)
class Attempt:
    """A step of a problem's `default_plan`. After so many expansions it gives way to the next.

    On the last step, `expansions` is where to give up if the caller set no limit.
    """

    algorithm: Algorithm | str = "astar"
    heuristic: HeuristicSpec = None
    expansions: int | None = None


class RunningAttempt:
    """It has a run that builds the heuristic, if that is needed, and then the algorithm's run.

    A perimeter may grow in between, after which the algorithm starts again.
    """

    is_growing = False
    evidence = ""  # if a solution has shown that the heuristic overestimates, where
    algorithm_assumes: Sequence[str] = ()
    heuristic_assumes: Sequence[str] = ()
    assumes: Sequence[str] = ()  # both of those

    def __init__(self, model: Model, attempt: Attempt, trusts_claims: bool = True) -> None:
        """Unless it `trusts_claims`, it does without `canonical`."""
        self.model, self.attempt, self.trusts_claims = model, attempt, trusts_claims
        self.space: Space | None = None  # until the heuristic has been built
        self.growth: PerimeterGrowth | None = None
        self.overestimates = False  # then the heuristic proves nothing
        self._is_reduced = False  # whether the space is of canonical states
        self._table: TableRun[Heuristic | None] | None = None
        self.algorithm, self._spec = resolve_algorithm(model.problem, attempt.algorithm), attempt.heuristic
        is_default = self._spec in (None, "default")
        if not self.algorithm.informed:
            self._spec = zero
        elif is_default and model.has_proven_heuristic:
            self._spec = None
        elif is_default and model.is_vouched_for:
            self._spec = zero
            _warn_of_lapsed_heuristic(model.problem)
        elif is_default:
            cls: type = type(model.problem)
            warn_of_slips_in_class(cls)
        self.heuristic_name = getattr(self.algorithm, "own_heuristic", None) or heuristic_name(self._spec)

    @property
    def is_building(self) -> bool:
        return self.space is None and self._table is not None

    @property
    def is_searching(self) -> bool:
        return self.space is not None and not self.is_growing

    def start_run(self, driver: Driver) -> Run:
        """The run that comes next; or the same again, if the last one did not end."""
        if self.space is None and self._table is None:
            self._prepare(driver)
        if self.space is None:
            assert self._table
            return self._table
        if self.growth and self.is_growing:
            return self.growth.start_step(driver)
        return self.algorithm.start_run(self.space, driver)

    def take_up(self, run: Run, driver: Driver) -> None:
        """Use the table that a run has finished."""
        if isinstance(run, TableRun):
            assumptions = heuristic_assumptions(self.model.problem, self._spec) if run.built else []
            self._use(run.built, assumptions)
            perimeter = perimeter_in(run.built)
            if perimeter and self.algorithm.follows_the_heuristic and not driver.observer:
                self.growth = perimeter.growth
            return
        assert isinstance(run, GrowthStep) and self.growth and self.space and self.space.heuristic
        self.growth.end_step(run)
        self.space = with_heuristic(self.space, with_grown_perimeter(self.space.heuristic))
        self.is_growing = False

    def _prepare(self, driver: Driver) -> None:
        model, problem = self.model, self.model.problem
        if model.canonical and self.trusts_claims and self.algorithm.merges_symmetric_states(problem):
            require_symmetry(problem, model.starts)
            self._is_reduced = True
        self.algorithm_assumes = self.algorithm.assumptions(problem)
        if self.algorithm_assumes:
            require_claims_near(problem, model.starts, self.algorithm_assumes)
        if self._spec is not None and self._spec is not zero:
            self._table = TableRun(
                partial(checked_heuristic, problem, self._spec, model.given_starts), driver.meter
            )
        elif self._spec is zero or is_zero(model.heuristic):
            self._use(None, [])
        else:
            self._use(model.heuristic, [] if model.has_proven_heuristic else [NEVER_OVERESTIMATES])

    def _use(self, heuristic: Heuristic | None, assumptions: list[str]) -> None:
        model, problem = self.model, self.model.problem
        is_consistent = False
        if heuristic:
            if model.given_starts:
                require_estimates(problem, heuristic, model.given_starts)
            self.heuristic_assumes, self.overestimates = assumptions, not may_be_admissible(heuristic)
            is_consistent = not (assumptions or self.overestimates) and claims_consistency(heuristic)
        space = model.space(heuristic, is_consistent)
        if space.heuristic_after and isinstance(self._spec, str) and heuristic_has_lapsed(problem):
            space = evolve(space, heuristic_after=None)  # it speaks of the moves that were replaced
        self._is_reduced = self._is_reduced and knows_every_state(heuristic)
        if self._is_reduced:
            space = reduced(space)
            self.algorithm_assumes = [*self.algorithm_assumes, *symmetry_assumptions(problem)]
        self.space, self.assumes = space, [*self.algorithm_assumes, *self.heuristic_assumes]

    def outlives(self, edit: Edit) -> bool:
        """After a saving, a table's estimates may be too high, and so may those of a caller's function."""
        if not self.is_searching or self._is_reduced:
            return False
        if not edit.gained or self._spec in (None, zero):
            return True
        is_a_table = isinstance(find_heuristic(self.model.problem, self._spec), Recipe)
        return isinstance(self._spec, str) and not is_a_table

    def audit(self, path: Path, deadline: float) -> None:
        """Test what was taken on trust along this path, whose states are sure to be within reach.

        A false claim raises `FalseClaim`. A heuristic that overestimates there is trusted no more.
        """
        if self.algorithm_assumes or self._table:
            require_claims_near(self.model.problem, path.states, self.assumes)
        if self.heuristic_assumes and not self.overestimates:
            assert self.space
            self.evidence = overestimate_on(path, self.space, deadline)
            self.overestimates = bool(self.evidence)

    def doubt_about_no_path(self, met_dead_end: bool) -> str:
        """If finding no path rests on optional hooks, words that say so. It is then no proof."""
        problem = self.model.problem
        claims = [] if self.algorithm.searches_forward else self.algorithm.assumptions(problem)
        if self._is_reduced:
            claims += symmetry_assumptions(problem)
        if met_dead_end and without_tables(problem, self._spec) is not self._spec:
            claims += self.heuristic_assumes or ["its table is right"]
        return f"{self.algorithm} found no solution, but only if {in_words(claims)}" if claims else ""

    def as_played(self, outcome: Outcome) -> Outcome:
        """The same with real states in place of canonical ones."""
        if not self._is_reduced:
            return outcome
        play = partial(real_path, self.model.space(None))
        path, closest = outcome.path, outcome.closest
        return evolve(
            outcome, path=path and play(path), closest=closest and play(Path(list(closest), [], None)).states
        )


def in_words(assumptions: Sequence[str]) -> str:
    return assumptions[0] if len(assumptions) == 1 else ", and ".join(dict.fromkeys(assumptions))


def _warn_of_lapsed_heuristic(problem: Any) -> None:
    names = ", ".join(map(repr, problem.named_heuristics())) if hasattr(problem, "named_heuristics") else ""
    warn_once(
        problem,
        "the moves or the goals have been changed, so the inherited heuristic is not used. If it still never "
        f"overestimates, pass it as heuristic=...{f' (there are {names})' if names else ''}; "
        "if not, write your own, or pass 'zero'",
    )
