"""A pattern database from a projection alone, over the problem's own moves.

The moves of a pattern are found in one of two ways. If the hooks work on patterns, as they do on a stack in
which some pancakes look alike, they are asked. Otherwise, as for a tuple of the corners' stickers, the first
whole state that shows a pattern stands for all that do.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from attrs import Factory, evolve, field, frozen

from statesearch.algorithms.backward import backward_assumptions, listed_goals, require_way_back, way_back
from statesearch.algorithms.claims import Move, is_same_cost, move_in_words, moves_in, sample_moves
from statesearch.engine.loops import Space
from statesearch.errors import InputError, ProblemError, StateSearchError
from statesearch.heuristics.abstraction import KEEPS_MOVES, Built, Projected, explored_table
from statesearch.heuristics.goal_tables import costs_to_goals, drops_too_far
from statesearch.heuristics.recipes import Recipe
from statesearch.hooks import optional_hook
from statesearch.inspection.footprint import Footprint, footprint
from statesearch.problem import AnyProblem, Cost, Heuristic, require_hashable

_MOVES_TRIED = 1000  # from each end


@frozen(eq=False)
class _Moves:
    moves: Callable[[Any], Any]
    project: Callable[[Any], Any]

    def of_pattern(self, pattern: Any) -> Iterator[tuple[None, Any, Cost]]:
        """For a projection that leaves a pattern as it is."""
        for _, child, cost in self.moves(pattern):
            yield None, self.project(child), cost

    def of_example(self, pair: Any) -> Iterator[tuple[None, Any, Cost]]:
        for _, child, cost in self.moves(pair[1]):
            yield None, (self.project(child), child), cost


@frozen(eq=False)
class Pattern(Recipe):
    """Estimates a state by the least cost of making its pattern, `project(state)`, that of a goal.

    The problem needs `goals`. A `state_index` that numbers the patterns below `state_count` makes the
    table an array, and lets it be far bigger.
    """

    project: Callable[[Any], Any]
    state_index: Callable[[Any], int] | None = field(default=None, kw_only=True)
    state_count: int = field(default=0, kw_only=True)
    _built: list[Built] = field(default=Factory(list), init=False, repr=False)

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
        return [KEEPS_MOVES, *backward_assumptions(problem)]

    def build(self, problem: AnyProblem) -> Heuristic:
        return self.build_from(problem, [problem.initial])

    def build_from(self, problem: AnyProblem, starts: Sequence[Any]) -> Heuristic:
        goals, before = listed_goals(problem, "a Pattern"), self._footprint(problem)
        patterns = list(map(self.project, starts))
        for pattern in patterns:
            require_hashable(pattern)
        for built in self._built:
            if built.serves(before, patterns):
                return built.estimate
        sample = list(sample_moves(Space(problem, starts, problem.successors, problem.is_goal), _MOVES_TRIED))
        if predecessors := way_back(problem):
            reverse = Space(problem, goals, predecessors, backward=True)
            require_way_back(reverse, starts)
            space = self._space(reverse, [*sample_moves(reverse, _MOVES_TRIED), *map(_reversed, sample)])
            table = costs_to_goals(
                str(self), space, self.state_count, before.digest if before.complete else None
            )
        else:
            space = self._space(Space(problem, starts, problem.successors), sample)
            table = explored_table(space, set(map(self.project, goals)).__contains__)
        estimate = Projected(self.project, table)
        for move in sample:
            if drops_too_far(estimate(move.state), move.cost, estimate(move.child)):
                raise self._loses(problem, move)
        reached = None if predecessors else frozenset(patterns)
        self._built[:] = [Built(estimate, before.common_with(self._footprint(problem)), reached)]
        return estimate

    def _footprint(self, problem: AnyProblem) -> Footprint:
        hooks = problem.successors, way_back(problem), optional_hook(problem, "goals")
        return footprint(*hooks, self.project, self.state_index, self.state_count)

    def _space(self, whole: Space, sample: list[Move]) -> Space:
        """The patterns, with moves in the direction of the whole space and of its sample."""
        self._require_index(whole, sample)
        moves, patterns = _Moves(whole.successors, self.project), list(map(self.project, whole.starts))
        space = evolve(
            whole, starts=list(dict.fromkeys(patterns)), state_index=self.state_index, is_index_dense=False
        )
        lost = None
        try:
            is_idempotent = all(
                self.project(self.project(move.child)) == self.project(move.child) for move in sample
            )
        except Exception:  # it takes only whole states
            is_idempotent = False
        direct = evolve(space, successors=moves.of_pattern) if is_idempotent else space
        try:
            lost = self._first_lost(direct, sample)
            if lost is None:
                return direct
        except Exception:  # the hooks take only whole states
            pass
        if not whole.backward:
            if lost:
                raise self._loses(whole.problem, lost)
            raise ProblemError(
                f"the hooks of {type(whole.problem).__name__} do not work on a pattern such as "
                f"{patterns[0]!r:.80}, so this Pattern needs either reversible = True or predecessors(state)"
            )
        if lost := self._first_unlike(whole, sample):
            raise self._loses(whole.problem, _reversed(lost))
        examples = list(dict(zip(patterns, whole.starts, strict=True)).items())
        return evolve(space, starts=examples, successors=moves.of_example, is_keyed=True)

    def _first_lost(self, space: Space, sample: list[Move]) -> Move | None:
        """A move that its pattern does not have."""
        moves_from = moves_in(space)
        for move in sample:
            ways = [(way.child, way.cost) for way in moves_from(self.project(move.state))]
            if not self._has_its_like(move, ways):
                return move
        return None

    def _first_unlike(self, whole: Space, sample: list[Move]) -> Move | None:
        """A move that another state with the same pattern does not have."""
        moves_from, examples = moves_in(whole), {}  # type: ignore[var-annotated]
        for state in dict.fromkeys(state for move in sample for state in (move.state, move.child)):
            example = examples.setdefault(self.project(state), state)
            for one, other in ((state, example), (example, state)) if state != example else ():
                ways = [(self.project(way.child), way.cost) for way in moves_from(other)]
                for move in moves_from(one):
                    if not self._has_its_like(move, ways):
                        return move
        return None

    def _has_its_like(self, move: Move, ways: list[tuple[Any, Cost]]) -> bool:
        wanted = self.project(move.child)
        return wanted == self.project(move.state) or any(
            pattern == wanted and (cost <= move.cost or is_same_cost(cost, move.cost))
            for pattern, cost in ways
        )

    def _require_index(self, whole: Space, sample: list[Move]) -> None:
        numbered: dict[int, Any] = {}
        for pattern in {self.project(move.child) for move in sample} if self.state_index else ():
            assert self.state_index
            index = self.state_index(pattern)
            if not 0 <= index < self.state_count or numbered.setdefault(index, pattern) != pattern:
                raise ProblemError(
                    f"state_index gives {index} for {pattern!r:.80}; each pattern needs a number of its own, "
                    f"from 0 to {self.state_count - 1}"
                )

    def _loses(self, problem: AnyProblem, move: Move) -> StateSearchError:
        ends = " to ".join(f"{self.project(state)!r:.80}" for state in (move.state, move.child))
        return ProblemError(
            f"the projection loses {move_in_words(problem, move)}: not every state with that pattern has "
            f"a move from {ends} at cost {move.cost}. A pattern must keep what decides which moves there are"
        )


def _reversed(move: Move) -> Move:
    return Move(move.child, move.action, move.state, move.cost)
