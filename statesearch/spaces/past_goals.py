"""Goes through a whole space, in which a goal may have moves or may be where the hooks stop working."""

from collections.abc import Callable
from typing import Any

from attrs import evolve, frozen

from statesearch.engine.loops import Space
from statesearch.errors import CannotCompile, LimitReached


@frozen(eq=False)
class _Forgiving:
    moves: Callable[[Any], Any]
    is_goal: Callable[[Any], object]

    def successors(self, state: Any) -> list[Any]:
        try:
            return list(self.moves(state))
        except Exception:
            if self.is_goal(state):
                return []
            raise


def forgiving_goals(space: Space) -> Space:
    """No search asks a goal for its moves, so `successors` may fail there. Such a goal then has none."""
    assert space.is_goal
    return evolve(space, successors=_Forgiving(space.successors, space.is_goal).successors)


def may_be_at_a_goal(error: Exception, space: Space) -> bool:
    """Whether to try again with `forgiving_goals`. The space as it is goes first, since it compiles best."""
    is_ours = isinstance(error, CannotCompile | LimitReached | MemoryError)
    return not is_ours and space.is_goal is not None and not space.backward
