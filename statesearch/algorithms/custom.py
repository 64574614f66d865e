"""Runs an algorithm that a user has written, as one more loop under the driver."""

import inspect
import math
from collections.abc import Callable, Generator, Sequence
from time import perf_counter
from typing import Any, TypeAlias

from attrs import define, frozen

from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.loops import Budget, Counters, Path, Space, Stop
from statesearch.engine.python.mutation import guarded
from statesearch.errors import InputError, ProblemError
from statesearch.problem import Cost
from statesearch.result import Event, Kind, Observer

Move: TypeAlias = tuple[Any, Any, Cost]


@define
class Task:
    """What an algorithm is given. It may count `stored` and `reopened`; the rest is counted for it."""

    starts: Sequence[Any]
    is_goal: Callable[[Any], object]
    heuristic: Callable[[Any], Cost]
    stored: int = 0
    reopened: int = 0


@frozen
class Solution:
    """What an algorithm finds. With a `factor`, it promises at most that many times the least cost.

    Its moves are checked, and its cost is worked out. A factor of 1 says that it is optimal.
    """

    states: Sequence[Any]
    actions: Sequence[Any]
    factor: float | None = None


UsersSearch: TypeAlias = Generator[Any, list[Move], Solution | None]


class CustomLoop:
    """Each state that the algorithm yields is an expansion, and it is sent that state's moves."""

    engine = "python"

    def __init__(self, run: Callable[[Task], UsersSearch], space: Space, observer: Observer | None) -> None:
        space = guarded(space)
        assert space.is_goal
        if space.start_costs:
            raise InputError(f"{run.__qualname__} is told of no costs at its starts; give a list of starts")
        self._space, self._observer, self._name = space, observer, run.__qualname__
        self._task = Task(list(space.starts), space.is_goal, self._estimate)
        self._work = run(self._task)
        if not inspect.isgenerator(self._work):
            raise ProblemError(f"{self._name} must get a state's moves with `moves = yield state`")
        self.expanded = self._generated = self._stored = 0
        self.met_dead_end = False
        self.found: Solution | None = None
        self._moves: Any = None
        self._asked: list[Any] = []  # the state that it is waiting for the moves of, if any
        self._g = dict.fromkeys(space.starts, 0)  # kept up only for an observer
        for state in space.starts if observer else ():
            self._tell(Kind.START, state, new=True)

    def advance(self, budget: Budget) -> Stop:
        pause_at, limit = self.expanded + budget.pause_after, self.expanded + budget.limit
        deadline = perf_counter() + budget.seconds
        while self.expanded < pause_at and perf_counter() <= deadline:
            if not self._asked:
                try:
                    self._asked.append(self._work.send(self._moves))
                except StopIteration as stop:
                    self.found = stop.value
                    return Stop.EMPTY if self.found is None else Stop.GOAL
                finally:
                    self._stored = max(self._stored, self._task.stored)
            if self.expanded >= limit:
                return Stop.LIMIT
            self._expand(self._asked.pop())
        return Stop.PAUSED

    def solution(self) -> Path:
        """The path, once it has been followed through the problem's own moves."""
        found, space = self.found, self._space
        if not isinstance(found, Solution) or len(found.states) != len(found.actions) + 1:
            raise ProblemError(
                f"{self._name} must return None, or a Solution with one more state than actions"
            )
        states, steps = list(found.states), []
        if states[0] not in space.starts or not self._task.is_goal(states[-1]):
            raise ProblemError(f"{self._name} returned a path that does not lead from a start to a goal")
        for state, action, child in zip(states, found.actions, states[1:], strict=False):
            costs = [move[2] for move in checked_moves(space, state) if move[:2] == (action, child)]
            if min(costs, default=math.inf) == math.inf:
                raise ProblemError(
                    f"{self._name} returned the move {action!r} from {state!r}, which there is not"
                )
            steps.append(min(costs))
        if self._observer:
            self._tell(Kind.GOAL, states[-1])
        return Path.from_steps(states, list(found.actions), steps)

    def counters(self) -> Counters:
        return Counters(self.expanded, self._generated, self._task.reopened, self._stored)

    def closest(self) -> list[Any]:
        return list(self._space.starts[:1])

    def close(self) -> None:
        self._work.close()

    def _estimate(self, state: object) -> Cost:
        h = estimate(self._space, state)
        self.met_dead_end |= h == math.inf
        return h

    def _expand(self, state: object) -> None:
        if self._observer:
            self._tell(Kind.EXPAND, state)
        try:
            moves = checked_moves(self._space, state)
        except Exception as error:
            error.add_note(f"{self._name} yielded {state!r:.80}. Yield only a state, and return a Solution.")
            raise
        self.expanded, self._generated = self.expanded + 1, self._generated + len(moves)
        self._moves = [move for move in moves if move[2] != math.inf]
        for action, child, cost in self._moves if self._observer else ():
            is_new, g = child not in self._g, self._g.get(state, 0) + cost
            self._g[child] = g if is_new else min(g, self._g[child])
            self._tell(Kind.GENERATE, child, parent=state, action=action, new=is_new)

    def _tell(self, kind: Kind, state: object, **details: Any) -> None:
        assert self._observer
        self._observer(Event(kind, state, self._g.get(state, 0), estimate(self._space, state), **details))
