"""A pattern database from a projection alone, over the problem's own moves."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, field, frozen

from statesearch.engine.loops import Space
from statesearch.engine.memory import memory_used
from statesearch.errors import InputError, LimitReached
from statesearch.heuristics.abstraction import Projected, explored_table, keep_for, kept_for
from statesearch.heuristics.building import Building, meter
from statesearch.heuristics.goal_tables import Table, costs_to_goals
from statesearch.heuristics.projection import Projection
from statesearch.heuristics.recipes import TableRecipe
from statesearch.hooks import optional_hook
from statesearch.inspection.footprint import footprint
from statesearch.problem import AnyProblem, Heuristic
from statesearch.spaces.backward import backward_assumptions, listed_goals, way_back
from statesearch.spaces.past_goals import forgiving_goals

_MOST_BYTES = 2 << 30


@frozen(eq=False)
class Pattern(TableRecipe):
    """Estimates a state by the least cost of making its pattern, `project(state)`, that of a goal.

    The problem needs `goals`. A `state_index` that numbers the patterns below `state_count` makes the
    table an array, and lets it be far bigger.

    A pattern may be a simpler state that the hooks accept. With `reversible` or `predecessors` it may be any
    hashable value, if a move does the same to it whichever state it came from. Either is checked on a sample,
    and an error shows a move that the projection loses.

    An entry takes a byte where costs are whole and below 255, and 10 bytes more to find it. Building takes
    about 100 bytes for each, and with no `memory_limit` it stops with an error at 2 GB. An array of over ten
    million entries is built in four bytes for each, if costs are small and whole and the patterns multiply.
    Any cost beyond 254 then counts as 254.
    """

    project: Callable[[Any], Any]
    state_index: Callable[[Any], int] | None = field(default=None, kw_only=True)
    state_count: int = field(default=0, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if not callable(self.project):
            raise InputError(
                f"a Pattern takes a function from a state to its pattern, not {self.project!r:.60}"
            )
        has_count = isinstance(self.state_count, int) and self.state_count > 0
        if callable(self.state_index) != has_count:
            raise InputError(
                "a Pattern's state_index is a function, and goes with a whole number, state_count"
            )

    def __str__(self) -> str:
        return "pattern"

    def check(self, problem: AnyProblem) -> None:
        listed_goals(problem, "a Pattern")

    def assumptions(self, problem: AnyProblem) -> list[str]:
        return [
            "what the pattern leaves out never makes a move possible or cheaper",
            *backward_assumptions(problem),
        ]

    def building(self, problem: AnyProblem, starts: Sequence[Any]) -> Building[Heuristic]:
        starts = starts or [problem.initial]
        goals, key = listed_goals(problem, "a Pattern"), self._key(problem)
        projection = Projection(problem, self.project)
        patterns = list(map(projection.checked, starts))
        if kept := kept_for(self, key, patterns):
            return kept
        if predecessors := way_back(problem):
            whole = Space(problem, goals, predecessors, backward=True)
            space = evolve(
                projection.space(whole, starts), state_index=self.state_index, is_index_dense=False
            )
            if self.state_index:
                projection.require_index(self.state_index, self.state_count)
            table = yield from self._from_goals(space, key)
        else:
            whole = forgiving_goals(Space(problem, starts, problem.successors, problem.is_goal))
            space = projection.space(whole, [])
            table = yield from explored_table(space, set(map(self.project, goals)).__contains__)
        estimate = Projected(self.project, table)
        projection.require_consistency(estimate, starts)
        reached = None if predecessors else frozenset(patterns)
        keep_for(self, estimate, key, reached)
        return estimate

    def _from_goals(self, space: Space, key: str | None) -> Building[Table]:
        """Nobody knows the size of a table with no index, so it may not just take all the memory there is."""
        is_capped = not self.state_index and meter().limits.memory is None
        most_memory = memory_used() + _MOST_BYTES if is_capped else None
        try:
            return (yield from costs_to_goals(str(self), space, self.state_count, key, most_memory))
        except LimitReached as reached:
            if reached.limit != "memory" or not is_capped:
                raise
            raise InputError(
                f"this Pattern has too many entries to build in {_MOST_BYTES >> 30} GB ({reached}). Let it "
                "keep less of a state, give it state_index and state_count, or allow more with memory_limit"
            ) from None

    def _key(self, problem: AnyProblem) -> str | None:
        hooks = problem.successors, way_back(problem), optional_hook(problem, "goals")
        return footprint(*hooks, self.project, self.state_index, self.state_count).key
