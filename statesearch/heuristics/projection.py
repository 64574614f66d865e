"""Finds the moves between the patterns of a projection, and tries on a sample that none is lost.

If the hooks work on patterns, as they do on a stack in which some pancakes look alike, they are asked.
Otherwise, as for a tuple of the corners' stickers, the first whole state that shows a pattern is its
*example*, and stands for all that do.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from time import perf_counter
from typing import Any

from attrs import evolve, frozen

from statesearch.engine.loops import Space
from statesearch.engine.rounding import drops_too_far, is_same_cost
from statesearch.engine.sampling import Move, moves_in, sample_moves
from statesearch.errors import ProblemError
from statesearch.problem import AnyProblem, Cost, Heuristic
from statesearch.spaces.moves import move_in_words

_MOVES_TRIED = 1000  # at random, from each end
_MOST_MOVES, _SECONDS = 200_000, 0.4  # of examples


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


class Projection:
    def __init__(self, problem: AnyProblem, project: Callable[[Any], Any]) -> None:
        self._problem, self._project = problem, project
        self._pattern = lru_cache(maxsize=None)(project)
        self._moves_of: dict[Any, list[Move]] = {}  # the sample

    def checked(self, state: object) -> Any:
        pattern = self._project(state)
        try:
            is_a_value = pattern in {self._project(state)}
        except TypeError:
            is_a_value = False
        if not is_a_value:
            raise ProblemError(
                f"the projection gives {pattern!r:.80}, but a pattern must be a value that can be hashed; "
                "make a tuple of a list or a generator"
            )
        return pattern

    def space(self, whole: Space, other_ends: Sequence[Any]) -> Space:
        """The patterns, with moves in the direction of the whole space."""
        self._take_sample(whole, other_ends)
        moves, patterns = _Moves(whole.successors, self._project), list(map(self._project, whole.starts))
        direct = evolve(whole, starts=list(dict.fromkeys(patterns)))
        if self._leaves_patterns_as_they_are():
            direct = evolve(direct, successors=moves.of_pattern)
        try:
            lost = self._first_lost(direct)
        except Exception as error:  # the hooks take only whole states, and may fail on a pattern in any way
            if not whole.backward:
                raise ProblemError(
                    f"the hooks of {type(self._problem).__name__} do not work on a pattern such as "
                    f"{patterns[0]!r:.80}, so this Pattern needs reversible = True or predecessors(state)"
                ) from error
        else:
            if lost is None:
                return direct
            if not whole.backward:
                raise self._loses(lost.state, lost.child, lost.cost)
        if lost := self._first_unlike():
            raise self._loses(lost.child, lost.state, lost.cost)
        examples = list(dict(zip(patterns, whole.starts, strict=True)).items())
        return evolve(whole, starts=examples, successors=moves.of_example, is_keyed=True)

    def require_index(self, index_of: Callable[[Any], int], count: int) -> None:
        numbered: dict[int, Any] = {}
        for pattern in map(self._pattern, self._moves_of):
            index = index_of(pattern)
            if not 0 <= index < count or numbered.setdefault(index, pattern) != pattern:
                raise ProblemError(
                    f"state_index gives {index} for {pattern!r:.80}; each pattern needs a number of its own, "
                    f"from 0 to {count - 1}"
                )

    def require_consistency(self, estimate: Heuristic, starts: Sequence[Any]) -> None:
        problem = self._problem
        for move in sample_moves(Space(problem, starts, problem.successors, problem.is_goal), _MOVES_TRIED):
            if drops_too_far(estimate(move.state), move.cost, estimate(move.child)):
                raise self._loses(move.state, move.child, move.cost)

    def _take_sample(self, whole: Space, other_ends: Sequence[Any]) -> None:
        """Some states at random, and then two examples of each pattern, the nearest patterns first.

        Two that differ in what the pattern leaves out, such as a key, so come to every door together.
        """
        problem, moves_from = self._problem, moves_in(whole)
        ahead = Space(problem, other_ends, problem.successors, problem.is_goal)
        at_random = [move.child for space in (whole, ahead) for move in sample_moves(space, _MOVES_TRIED)]
        waiting = deque(dict.fromkeys([*whole.starts[:_MOVES_TRIED], *other_ends, *at_random]))
        examples: dict[Any, set[Any]] = {}
        deadline, count = perf_counter() + _SECONDS, 0
        while waiting and count < _MOST_MOVES and perf_counter() < deadline:
            state = waiting.popleft()
            self._moves_of[state] = moves_from(state)
            count += len(self._moves_of[state])
            for move in self._moves_of[state]:
                known = examples.setdefault(self._pattern(move.child), set())
                if len(known) < 2 and move.child not in known:
                    known.add(move.child)
                    waiting.append(move.child)

    def _leaves_patterns_as_they_are(self) -> bool:
        try:
            return all(self._pattern(each) == each for each in set(map(self._pattern, self._moves_of)))
        except Exception:  # it takes only whole states
            return False

    def _first_lost(self, patterns: Space) -> Move | None:
        """A move that the hooks do not give for its pattern."""
        moves_from = moves_in(patterns)
        for state, moves in self._moves_of.items():
            ways = [(way.child, way.cost) for way in moves_from(self._pattern(state))]
            if lost := self._first_without_its_like(moves, ways):
                return lost
        return None

    def _first_unlike(self) -> Move | None:
        """A move that another state with the same pattern does not have."""
        examples: dict[Any, Any] = {}
        for state in self._moves_of:
            example = examples.setdefault(self._pattern(state), state)
            for one, other in (state, example), (example, state):
                ways = [(self._pattern(way.child), way.cost) for way in self._moves_of[other]]
                if one is not other and (lost := self._first_without_its_like(self._moves_of[one], ways)):
                    return lost
        return None

    def _first_without_its_like(self, moves: Iterable[Move], ways: list[tuple[Any, Cost]]) -> Move | None:
        cheapest = dict(sorted(ways, key=lambda way: way[1], reverse=True))
        for move in moves:
            wanted = self._pattern(move.child)
            cost = 0 if wanted == self._pattern(move.state) else cheapest.get(wanted)
            if cost is None or (cost > move.cost and not is_same_cost(cost, move.cost)):
                return move
        return None

    def _loses(self, state: object, child: object, cost: Cost) -> ProblemError:
        problem = self._problem
        action = next((move[0] for move in problem.successors(state) if move[1] == child), None)
        ends = " to ".join(f"{self._project(each)!r:.80}" for each in (state, child))
        return ProblemError(
            f"the projection loses {move_in_words(problem, Move(state, action, child, cost))}: "
            f"not every state with that pattern has a move from {ends} at cost {cost}. "
            "Keep what decides which moves there are, or give it the value that allows the most"
        )
