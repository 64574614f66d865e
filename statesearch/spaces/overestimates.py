"""Holds a heuristic against a path that was found with it."""

from time import perf_counter

from statesearch.engine.contract import checked_estimate
from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import is_lost_in
from statesearch.problem import Cost, state_label, zero
from statesearch.spaces.playing import played

_LEAST_SECONDS = 0.1


def overestimate_on(path: Path, space: Space, deadline: float) -> str:
    """Words for the last state on the path whose estimate is above its remaining cost; empty if none is.

    A slow heuristic is tried only on as much of the path as the time limit leaves room for.
    """
    deadline = max(deadline, perf_counter() + _LEAST_SECONDS)
    steps = path.steps if len(path.steps) == len(path.actions) else played(space, path.states).steps
    remaining: Cost = 0
    heuristic = space.heuristic or zero
    for state, step_before in zip(reversed(path.states), [*reversed(steps), 0], strict=True):
        h = checked_estimate(heuristic(state), state)
        if h > remaining and not is_lost_in(h - remaining, path.cost):
            return (
                f"the heuristic overestimates: it gives {_text(h)} for {state_label(space.problem, state)}, "
                f"and the path from there costs {_text(remaining)}"
            )
        if perf_counter() > deadline:
            break
        remaining += step_before
    return ""


def _text(cost: Cost) -> str:
    return f"{cost:.12g}" if isinstance(cost, float) else str(cost)
