"""Checks what the hooks return, and explains a mistake."""

import math
import traceback
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

from attrs import evolve

from statesearch.engine.loops import COST_LIMIT, Order, Space
from statesearch.engine.slips import swapped_move
from statesearch.errors import ProblemError, changed_state
from statesearch.problem import Cost, require_hashable

PLAIN = frozenset([int, float])
_SIGNS_OF_A_BAD_MOVE = TypeError, ValueError, LookupError, AttributeError
_MAXIMISING = ". To maximise a score, see docs/problems.md#maximising-a-score"


def _number(value: Any) -> Cost:
    """NumPy's numbers become Python's, which do not wrap around. What is no number becomes NaN."""
    if type(value).__module__ == "numpy" and not value.shape:
        value = value.item()
    return value if type(value) in PLAIN or isinstance(value, Real | Decimal) else math.nan


def checked_cost(value: object, state: object, action: object) -> Cost:
    cost = _number(value)
    if cost != cost or cost < 0:
        hint = _MAXIMISING if cost == cost else ""
        raise ProblemError(
            f"the move {action!r} from {state!r} costs {value!r}; "
            f"a move is (action, next_state, cost), and a cost is a number, zero or more{hint}"
        )
    if isinstance(cost, float) and COST_LIMIT <= cost < math.inf:
        raise ProblemError(
            f"the move {action!r} from {state!r} costs {value!r}, and totals of such costs overflow; "
            f"keep a float cost below {COST_LIMIT:g}, or give math.inf for no move"
        )
    return cost


def checked_estimate(value: Any, state: object, floor: float = 0) -> Cost:
    estimate = value if type(value) in PLAIN else _number(value)
    if estimate != estimate:
        hint = "is a `return` missing?" if value is None else "it must be a number"
        raise ProblemError(f"the heuristic gives {value!r} for {state!r}; {hint}")
    return 0 if estimate < floor else estimate


def checked_priority(value: object, g: Cost, h: Cost, what: str = "priority") -> Cost:
    priority = value if type(value) in PLAIN else _number(value)
    if priority != priority:
        raise ProblemError(f"the {what} is {value!r} for g={g!r} and h={h!r}; it must be a number")
    return priority


def checked_tie(value: object, g: Cost, h: Cost) -> float:
    """Both engines compare ties as floats, so that even a hash can be one."""
    return float(checked_priority(value, g, h, "tie-break"))


def require_ranks(order: Order | Space, g: Cost, h: Cost, state: object) -> None:
    """Raise if the user's functions give no numbers here. Compiled code could not say so as clearly."""
    if order.priority and math.inf not in (g, h):
        checked_priority(order.priority(g, h, state), g, h)
    if order.ties and math.inf not in (g, h):
        checked_tie(order.ties(g, h, state), g, h)


def estimate(space: Space, state: object, floor: float = 0) -> Cost:
    return checked_estimate(space.heuristic(state), state, floor) if space.heuristic else 0


def checked_moves(space: Space, state: object) -> list[tuple[Any, Any, Cost]]:
    """A state's successors, each looked at closely."""
    hook = "predecessors" if space.backward else "successors"
    code = require_hashable(state)
    found = space.successors(state)
    if not hasattr(found, "__iter__"):
        raise ProblemError(f"{hook}({state!r}) returned {found!r}; yield each move, or return a list of them")
    moves = []
    for move in found:
        if (type(move) is not tuple and (not hasattr(move, "__len__") or isinstance(move, str))) or len(
            move
        ) != 3:
            raise ProblemError(
                f"{hook}({state!r}) gave {move!r}; each move is (action, next_state, cost), "
                "with a yield for each"
            )
        action, child, cost = move
        require_hashable(child)
        is_plain = type(cost) in PLAIN and 0 <= cost < COST_LIMIT
        moves.append((action, child, cost if is_plain else checked_cost(cost, state, action)))
    if hash(state) != code:
        raise changed_state(hook, state)
    return moves


def explain(space: Space, state: object, error: Exception) -> None:
    """If the error arose in our loop, raise one that teaches. If it arose in a hook, add any hint to it."""
    if not isinstance(error, _SIGNS_OF_A_BAD_MOVE):
        return
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_name == "__hash__":
            break
        if not str(frame.f_globals.get("__name__")).startswith("statesearch."):
            _hint_at_swapped_moves(space, error)
            return
    # Some algorithms wrap the problem's hook, and the wrapper trips over the same mistake.
    for successors in space.successors, space.problem.successors:
        try:
            checked_moves(evolve(space, successors=successors), state)
            break
        except ProblemError as better:
            raise better from None
        except _SIGNS_OF_A_BAD_MOVE:
            continue
    if "Decimal" in str(error):
        raise ProblemError(
            f"at {state!r}, Decimal meets another kind of number; use one for costs and estimates"
        )


def _hint_at_swapped_moves(space: Space, error: Exception) -> None:
    with suppress(Exception):  # the first error is the one to show
        start = space.starts[0]
        action, child, _ = next(iter(space.successors(start)))
        if words := swapped_move(start, action, child):
            error.add_note(words)
