"""Searches over a problem's canonical states, and then follows the path again over the real ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from attrs import evolve, frozen

from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import is_same_cost
from statesearch.engine.sampling import Move, MovesFrom, moves_in, sample_moves
from statesearch.errors import ProblemError
from statesearch.hooks import is_proven, optional_hook
from statesearch.problem import AnyProblem, Cost, state_label
from statesearch.spaces.backward import relies_on_undoing
from statesearch.spaces.moves import move_in_words
from statesearch.spaces.playing import played
from statesearch.spaces.starts import SIGNS_OF_A_STRANGER, cheapest

_MOVES_TRIED = 200


@frozen(eq=False)
class _Canonical:
    moves: Callable[[Any], Any]
    canonical: Callable[[Any], Any]

    def successors(self, state: Any) -> Iterator[tuple[Any, Any, Cost]]:
        for action, child, cost in self.moves(state):
            yield action, self.canonical(child), cost


def reduced(space: Space) -> Space:
    """With one state for each class of symmetric ones. Its actions may mean nothing to the player.

    Symmetric states are equally far from a goal, so an admissible heuristic stays so. A consistent one
    need not, since it may tell them apart.
    """
    canonical = optional_hook(space.problem, "canonical")
    if canonical is None:
        return space
    costs = cheapest((canonical(start), space.start_cost(start)) for start in space.starts)
    return evolve(
        space,
        starts=list(costs),
        start_costs=space.start_costs and costs,
        successors=_Canonical(space.successors, canonical).successors,
        heuristic_after=None,
        is_consistent=False,
    )


def merges_backward(problem: AnyProblem) -> bool:
    """States with like moves ahead need not have like moves behind, unless each move can be undone."""
    return optional_hook(problem, "canonical") is not None and relies_on_undoing(problem)


def reduced_backward(space: Space) -> Space:
    """It keeps every goal, since all goals may share a class however unlike their neighbours are."""
    return evolve(reduced(space), starts=space.starts) if merges_backward(space.problem) else space


def symmetry_assumptions(problem: AnyProblem) -> list[str]:
    is_trusted = optional_hook(problem, "canonical") and not is_proven(problem, "canonical")
    return ["canonical() merges only states that are symmetric"] if is_trusted else []


def require_symmetry(problem: AnyProblem, starts: Sequence[Any]) -> None:
    """Raise if `canonical` merges unlike states near these."""
    if not symmetry_assumptions(problem):
        return
    space = Space(problem, starts, problem.successors, problem.is_goal)
    moves_from = moves_in(space)
    for state in starts[:_MOVES_TRIED]:
        _require_alike(problem, state, moves_from)
    for move in sample_moves(space, _MOVES_TRIED):
        _require_alike(problem, move.child, moves_from)


def _require_alike(problem: Any, state: object, moves_from: Any) -> None:
    if fault := asymmetry(problem, problem.canonical, moves_from, state):
        raise ProblemError(fault)


def real_path(space: Space, path: Path) -> Path:
    """The player's own way through the same classes, in the space as it was before it was reduced."""
    problem = space.problem
    start = min(
        (each for each in space.starts if problem.canonical(each) == path.states[0]), key=space.start_cost
    )
    real = played(space, [start, *path.states[1:]], problem.canonical)
    is_dearer = path.cost is not None and real.cost > path.cost and not is_same_cost(real.cost, path.cost)
    for state in real.states if is_dearer else real.states[-1:]:
        _require_alike(problem, state, moves_in(space))
    if len(real.states) < len(path.states):
        raise ProblemError(f"canonical hides a dead end at {state_label(problem, real.states[-1])}")
    return real


def asymmetry(problem: Any, canonical: Callable[[Any], Any], moves_from: MovesFrom, state: object) -> str:
    """How a state differs from its canonical one; empty if it does not."""
    twin, label = canonical(state), partial(state_label, problem)
    try:
        hash(twin)
        is_fixed, ends_here = canonical(twin) == twin, bool(problem.is_goal(twin))
        if is_fixed and twin == state:
            return ""
        theirs = {} if ends_here else _cheapest_by_class(canonical, moves_from(twin))
    except SIGNS_OF_A_STRANGER as error:
        return f"canonical must give a state, but the hooks fail on {twin!r:.80}: {error!r}"
    if not is_fixed:
        difference = f"{label(canonical(twin))} for that"
    elif ends_here != bool(problem.is_goal(state)):
        difference = "only one of them is a goal"
    else:
        mine = {} if ends_here else _cheapest_by_class(canonical, moves_from(state))
        move = _only_in(mine, theirs, twin) or _only_in(theirs, mine, twin)
        if move is None:
            return ""
        difference = f"only one of them has a move like {move_in_words(problem, move)} at cost {move.cost}"
    return f"canonical gives {label(twin)} for {label(state)}, but {difference}"


def _cheapest_by_class(canonical: Callable[[Any], Any], moves: list[Move]) -> dict[Any, Move]:
    dearest_first = sorted(moves, key=lambda move: move.cost, reverse=True)
    return {canonical(move.child): move for move in dearest_first}


def _only_in(these: dict[Any, Move], those: dict[Any, Move], own_class: object) -> Move | None:
    """A move within a state's own class leads nowhere new, and so does not count."""
    for child, move in these.items():
        if child != own_class and not (child in those and is_same_cost(those[child].cost, move.cost)):
            return move
    return None
