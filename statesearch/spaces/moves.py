"""Compares moves with their reverses, and puts a move into words."""

from collections.abc import Iterable

from statesearch.engine.rounding import is_same_cost
from statesearch.engine.sampling import Move, MovesFrom
from statesearch.problem import state_label


def first_unmatched(moves: Iterable[Move], other_way: MovesFrom) -> Move | None:
    """The first of these that the other function does not list in reverse, at the same cost."""
    for move in moves:
        if not any(
            back.child == move.state and is_same_cost(back.cost, move.cost) for back in other_way(move.child)
        ):
            return move
    return None


def move_in_words(problem: object, move: Move) -> str:
    ends = state_label(problem, move.state), state_label(problem, move.child)
    return f"the move {move.action!r} from {ends[0]} to {ends[1]}"


def not_reversible(problem: object, move: Move) -> str:
    return (
        f"reversible is True, but no move undoes {move_in_words(problem, move)} at its cost of {move.cost}; "
        "write predecessors(state) in its place"
    )
