"""Finds some of a space's states in Python, to guess their layout from."""

import random
from itertools import islice
from time import perf_counter
from typing import Any

from statesearch.engine.loops import Space

_EXPANSIONS, _SECONDS = 60, 0.03
_MOST_STATES = 600


def sample_states(space: Space) -> list[Any]:
    """Those along a random walk from the start, and their siblings."""
    rng, deadline = random.Random(0), perf_counter() + _SECONDS
    states = [space.starts[0]]
    state = states[0]
    for _ in range(_EXPANSIONS):
        children = _children(space, state)
        states += children if len(children) < 10 else rng.sample(children, 10)
        state = rng.choice(children or states)
        if perf_counter() > deadline:
            break
    return states


def _children(space: Space, state: Any) -> list[Any]:
    """None where a search would not go on, or would meet an error of its own."""
    try:
        if space.is_goal and space.is_goal(state):
            return []
        children = [move[1] for move in islice(space.successors(state), _MOST_STATES)]
        hash(tuple(children))
    except Exception:
        return []
    return children
