"""The class that users subclass, and how its states and moves are checked and shown."""

import inspect
from collections.abc import Callable, Iterable
from numbers import Real
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from statesearch.errors import ProblemError
from statesearch.hooks import function_of, optional_hook
from statesearch.records import stable_repr, stable_str

if TYPE_CHECKING:  # with defaults, a plain `Problem` or `Result` passes a strict checker
    import typing_extensions

    State = typing_extensions.TypeVar("State", default=Any)
    Action = typing_extensions.TypeVar("Action", default=Any)
else:
    State, Action = TypeVar("State"), TypeVar("Action")

Cost: TypeAlias = Any  # int, float, Fraction or Decimal: they share no useful base class
Heuristic: TypeAlias = Callable[[Any], Cost]


class Problem(Generic[State, Action]):
    """A state space: where it starts, where it ends and how to move.

    Give a subclass `initial`, `is_goal` and `successors`. It may be a plain class, a dataclass or an attrs
    class, and need not call `super().__init__()`. States are hashable values.

    docs/reference/hooks.md lists the optional hooks, such as `goals` and `render`. They are not defined here,
    so that a subclass may use their names for fields of its own.
    """

    __slots__ = ()

    initial: Any  # with the type `State`, checkers would refuse a property in its place

    def is_goal(self, state: State, /) -> bool:
        """Whether the search may end here."""
        raise ProblemError(f"{type(self).__name__} needs a method is_goal(self, state)")

    def successors(self, state: State, /) -> Iterable[tuple[Action, State, Cost]]:
        """Yield or return `(action, next_state, cost)` for each move. Costs are zero or more."""
        raise ProblemError(
            f"{type(self).__name__} needs a method successors(self, state) "
            "that yields (action, next_state, cost)"
        )

    def heuristic(self, state: State, /) -> Cost:
        """Estimate the cost to a goal. Too high a value loses optimality; infinity marks a dead end."""
        return 0

    def reconstruct_path(self, states: list[State], actions: list[Action], /) -> Any:
        """What `result.path` holds."""
        return states


AnyProblem: TypeAlias = Problem[Any, Any]


def initial_state(problem: AnyProblem) -> Any:
    """The problem's initial state, once it is known to be one."""
    if not isinstance(problem, Problem):
        if isinstance(problem, type):
            raise ProblemError(f"pass an instance, {problem.__name__}(...), not the class itself")
        raise ProblemError(
            f"expected an instance of a Problem subclass, got {type(problem).__name__}; "
            "pass your problem as the first argument"
        )
    if not hasattr(type(problem), "initial") and not hasattr(problem, "initial"):
        raise ProblemError(f"{type(problem).__name__} needs its start state in an attribute named initial")
    is_goal = function_of(problem.is_goal)
    if type(is_goal) is FunctionType and is_goal.__code__.co_flags & inspect.CO_GENERATOR:
        raise ProblemError(f"{type(problem).__name__}.is_goal yields; it must return True or False")
    state = problem.initial
    if getattr(state, "__self__", None) is problem:
        raise ProblemError(
            f"{type(problem).__name__}.initial is a method; make it an attribute or a property"
        )
    require_hashable(state)
    return state


def state_count(problem: object) -> int:
    """The number that goes with `state_index`, as a Python integer."""
    count: Any = getattr(problem, "state_count", None)
    if type(count) is int:
        return count
    if not isinstance(count, Real) or count != int(count):  # type: ignore[call-overload]
        raise ProblemError(
            f"{type(problem).__name__} has state_index, so state_count must be a whole number, not {count!r}"
        )
    return int(count)  # type: ignore[call-overload, no-any-return]


def require_hashable(state: object) -> int:
    """Returns its hash."""
    try:
        return hash(state)
    except TypeError as error:
        raise ProblemError(
            f"the state {state!r} cannot be hashed ({error}); "
            "use a tuple for a list, a frozenset for a set, frozen=True on a dataclass, "
            "and __hash__ beside an __eq__ of your own"
        ) from None


def zero(state: object) -> int:
    """The heuristic that knows nothing."""
    return 0


def state_text(problem: object, state: object) -> str:
    """A state as people read it, perhaps on several lines."""
    render = optional_hook(problem, "render")
    if not render:
        return state if isinstance(state, str) and state else stable_repr(state)
    text = render(state)
    if text is None:
        raise ProblemError(
            f"{type(problem).__name__}.render returned None; return the text, and do not print it"
        )
    is_lines = isinstance(text, list) and all(isinstance(line, str) for line in text)
    return "\n".join(text) if is_lines else str(text)


def state_label(problem: object, state: object) -> str:
    """A state on one line."""
    return on_one_line(state_text(problem, state))


def on_one_line(text: str) -> str:
    return " / ".join(" ".join(line.split()) for line in text.splitlines())


def action_texts(problem: object, states: list[Any], actions: list[Any]) -> list[str]:
    """A solution's moves as people write them."""
    render = optional_hook(problem, "render_actions")
    return list(render(states, actions)) if render and states else list(map(stable_str, actions))
