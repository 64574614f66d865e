"""Goes through a whole space, in which a goal may have moves or may be where the hooks stop working."""

from collections.abc import Callable
from typing import Any, TypeVar

from attrs import evolve, frozen

from statesearch.engine.loops import Space
from statesearch.errors import CannotCompile, LimitReached

T = TypeVar("T")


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


def past_goals(work: Callable[[Space], T], space: Space) -> T:
    """Do the work on the space as it is, which compiles best; and if a hook raises, on a forgiving one."""
    try:
        return work(space)
    except (CannotCompile, LimitReached, MemoryError):
        raise
    except Exception:
        if space.is_goal is None or space.backward:
            raise
    return work(forgiving_goals(space))
