"""A problem's moves in reverse, from `predecessors` or because it is `reversible`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

from attrs import evolve

from statesearch.algorithms.claims import (
    Move,
    first_unmatched,
    move_in_words,
    moves_in,
    not_reversible,
    sample_moves,
)
from statesearch.engine.loops import Path, Space
from statesearch.errors import ProblemError
from statesearch.hooks import has_lapsed_hook, is_proven, is_reversible, optional_hook
from statesearch.problem import AnyProblem, require_hashable, state_label

_MOVES_TRIED = 600  # from each end
_GOALS = "a method goals(), giving the goal states"
_WAY_BACK = (
    "either reversible = True, if each move can be undone at the same cost, "
    "or a method predecessors(state), giving (action, previous_state, cost)"
)


def way_back(problem: AnyProblem) -> Callable[[Any], Any] | None:
    """The hook that gives a state's predecessors. If that is `successors`, its actions lead the other way."""
    return optional_hook(problem, "predecessors") or (problem.successors if is_reversible(problem) else None)


def can_go_backward(problem: AnyProblem) -> bool:
    return bool(optional_hook(problem, "goals") and way_back(problem))


def backward_assumptions(problem: AnyProblem) -> list[str]:
    """What is taken on trust about whichever of the hooks for going backward the problem has."""
    claims = {"predecessors": "predecessors() reverses every move", "goals": "goals() lists every goal"}
    unproven = [
        claim
        for name, claim in claims.items()
        if optional_hook(problem, name) and not is_proven(problem, name)
    ]
    return (
        ["every move can be undone at the same cost", *unproven] if relies_on_undoing(problem) else unproven
    )


def relies_on_undoing(problem: AnyProblem) -> bool:
    return is_reversible(problem) and not optional_hook(problem, "predecessors")


def listed_goals(problem: AnyProblem, purpose: str) -> list[Any]:
    goals = optional_hook(problem, "goals")
    if not goals:
        raise _needs(problem, purpose, [_GOALS])
    listed = goals()
    if not isinstance(listed, Iterable):
        raise ProblemError(
            f"goals() gives {listed!r:.80}; it must give a list of states, even if there is one"
        )
    states = list(listed)
    for state in states:
        require_hashable(state)
    return states


def _needs(problem: AnyProblem, purpose: str, missing: list[str]) -> ProblemError:
    message = f"{purpose} needs {type(problem).__name__} to have {'; and '.join(missing)}"
    if any(has_lapsed_hook(problem, name) for name in ("goals", "predecessors", "reversible")):
        message += ". A subclass that changes the moves or the goals must give these again"
    return ProblemError(message)


def backward(problem: AnyProblem, purpose: str, ends: Sequence[Any] | None = None) -> Space:
    """A problem's space with every move reversed, from these states or else from its goals.

    What its hooks claim is not tried here.
    """
    predecessors = way_back(problem)
    if not predecessors:
        lacks_goals = ends is None and not optional_hook(problem, "goals")
        raise _needs(problem, purpose, [_WAY_BACK, _GOALS] if lacks_goals else [_WAY_BACK])
    starts = listed_goals(problem, purpose) if ends is None else ends
    return Space(
        problem, starts, predecessors, state_index=optional_hook(problem, "state_index"), backward=True
    )


def require_reversible(problem: AnyProblem, starts: Sequence[Any]) -> None:
    """If the way back is the moves themselves, raise for one near these states that cannot be undone."""
    if relies_on_undoing(problem):
        space = Space(problem, starts, problem.successors)
        if move := first_unmatched(sample_moves(space, _MOVES_TRIED), moves_in(space)):
            raise ProblemError(f"{not_reversible(problem, move)}; write predecessors(state) in its place")


def require_way_back(reverse: Space, starts: Sequence[Any]) -> None:
    """Raise if the hooks for going backward contradict the plain ones, near the goals or these starts."""
    problem, goals = reverse.problem, reverse.starts
    ahead = Space(problem, starts, problem.successors)
    if not is_proven(problem, "goals"):
        _require_goals(ahead, reverse)
    if relies_on_undoing(problem):
        require_reversible(problem, starts)
        require_reversible(problem, goals)
    elif not is_proven(problem, "predecessors"):
        near_goals = [move.child for move in sample_moves(reverse, _MOVES_TRIED // 10)]
        for states in starts, near_goals:
            moves = sample_moves(evolve(ahead, starts=states, is_goal=problem.is_goal), _MOVES_TRIED)
            if move := first_unmatched(moves, moves_in(reverse)):
                raise ProblemError(f"predecessors lacks {move_in_words(problem, move)} at cost {move.cost}")


def _require_goals(ahead: Space, reverse: Space) -> None:
    problem, goals = ahead.problem, reverse.starts
    listed, spaces = set(goals), [evolve(ahead, is_goal=problem.is_goal)]
    if relies_on_undoing(problem):  # otherwise a goal behind another may be one that no search can reach
        spaces.append(reverse)
    met = (move.child for space in spaces for move in sample_moves(space, _MOVES_TRIED))
    for state in chain(goals[:_MOVES_TRIED], ahead.starts, met):
        if bool(problem.is_goal(state)) != (state in listed):
            raise goals_disagree(problem, state)


def goals_disagree(problem: AnyProblem, state: object) -> ProblemError:
    return ProblemError(
        f"goals and is_goal disagree about {state_label(problem, state)}; "
        "goals() must give a list of all the goal states, and of nothing else"
    )


def turned_round(path: Path, problem: AnyProblem, successors: Callable[[Any], Any]) -> Path:
    """A path that was found from a goal, as the player would walk it."""
    states, steps = path.states[::-1], path.steps[::-1]
    if not relies_on_undoing(problem):
        return Path(states, path.actions[::-1], path.cost, steps)
    moves_from, actions = moves_in(Space(problem, states, successors)), []
    for state, child, undone, cost in zip(states, states[1:], path.actions[::-1], steps, strict=False):
        move = Move(child, undone, state, cost)
        if first_unmatched([move], moves_from):
            raise ProblemError(f"{not_reversible(problem, move)}; write predecessors(state) in its place")
        ways = [way for way in moves_from(state) if way.child == child]
        actions.append(min(ways, key=lambda way: abs(way.cost - move.cost)).action)
    return Path(states, actions, path.cost, steps)
