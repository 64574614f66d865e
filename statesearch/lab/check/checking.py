"""Decides whether a heuristic is admissible and consistent, or looks hard for a state where it is not."""

import math
import random
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from attrs import evolve

from statesearch.batched import estimates_of
from statesearch.engine.contract import checked_estimate, checked_moves
from statesearch.engine.driver import Driver
from statesearch.engine.limits import Limits, Meter
from statesearch.engine.loops import Path, Space
from statesearch.engine.rounding import is_clearly_above
from statesearch.engine.slips import warn_of_slips_in_class, warn_once
from statesearch.enumeration.distances import sweep
from statesearch.enumeration.state_graph import StateGraph, explore
from statesearch.errors import ChangedState
from statesearch.heuristics.by_name import heuristic_name, resolve_heuristic
from statesearch.heuristics.recipes import HeuristicSpec, heuristic_has_lapsed
from statesearch.lab.check.contradictions import contradictions, fault_in_states
from statesearch.lab.check.findings import HeuristicReport, Inconsistency, Overestimate
from statesearch.problem import AnyProblem, Cost, Heuristic, initial_state
from statesearch.solving.search import solve
from statesearch.spaces.backward import backward, can_go_backward
from statesearch.spaces.model import forward
from statesearch.spaces.past_goals import forgiving_goals

_MOST_EXAMPLES, _HOOK_SAMPLE, _WALK = 100, 2000, 200


def check_heuristic(
    problem: AnyProblem,
    heuristic: HeuristicSpec = None,
    *,
    against: HeuristicSpec = None,
    max_states: int = 500_000,
    samples: int = 20_000,
    seed: int = 0,
) -> HeuristicReport:
    """Check a heuristic on every state that the start can reach, or on a sample if there are too many.

    `against` is a second heuristic, to see which of the two dominates.

    Beyond `max_states`, the seeded sample has states around the goals, on a solution and on random walks.
    Consistency includes an estimate of 0 at goals, and floats may be off by one part in a billion. The report
    is false on any violation. That includes an admissible heuristic that is not consistent, as the tiles'
    pattern databases can be, although A* is optimal with one.

    The report's `faults` are slips in the problem: a hook that changes its state or gives different answers,
    equal states with different hashes, or an optional hook that disagrees with `successors` or `is_goal`.
    Those are looked for on up to 2,000 states, and `reversible` and `canonical` are tried on all.
    """
    initial_state(problem)
    if heuristic is None:
        cls: type = type(problem)
        warn_of_slips_in_class(cls)
    try:
        return _check(problem, heuristic, against, max_states, samples, seed)
    except ChangedState as error:
        return HeuristicReport(problem, heuristic_name(heuristic), faults=[str(error)])


def _check(
    problem: AnyProblem,
    heuristic: HeuristicSpec,
    against: HeuristicSpec,
    max_states: int,
    samples: int,
    seed: int,
) -> HeuristicReport:
    space = forgiving_goals(forward(problem, _to_check(problem, heuristic)))
    if fault := fault_in_states(space):
        return HeuristicReport(problem, heuristic_name(heuristic), faults=[fault])
    rng, meter = random.Random(seed), Meter(Limits())
    assert space.heuristic
    graph = explore(space, meter, max_states)
    exhaustive = graph.complete
    if not exhaustive:
        seeds = list(dict.fromkeys(_seeds(space, graph, samples, rng, meter)))
        graph = explore(evolve(space, starts=seeds), meter, expansions=len(seeds))
    states, goals = graph.states, [k for k, state in enumerate(graph.states) if problem.is_goal(state)]
    if exhaustive and not goals:
        warn_once(problem, "no goal can be reached, so any heuristic passes; look at is_goal and successors")
    began = perf_counter()
    raw = estimates_of(space.heuristic, states)
    seconds = (perf_counter() - began) / len(states)
    h = [checked_estimate(value, state, -math.inf) for value, state in zip(raw, states, strict=True)]
    # In a part of the space, a cost is that of some path: if the estimate is above it, it is too high.
    true = sweep(graph.backward_from(goals), Driver("python", meter))
    cost = dict(true.items())

    def proof(number: int) -> Path:
        path = true.path(number)
        return Path([states[k] for k in reversed(path.states)], path.actions[::-1], cost[number])

    over = sorted(
        (k for k, least in cost.items() if h[k] > least and is_clearly_above(h[k], least)),
        key=cost.__getitem__,
    )
    broken = [(k, None, k, 0) for k in goals if h[k] > 0] + [
        (k, action, child, step)
        for k, edges in enumerate(graph.edges)
        for action, child, step in edges
        if h[k] > h[child] and h[k] > h[child] + step and is_clearly_above(h[k], h[child] + step)
    ]
    broken.sort(key=lambda edge: cost.get(edge[0], math.inf))
    ratios = [float(h[k]) / float(least) for k, least in cost.items() if least and h[k] != math.inf]
    sample = rng.sample(range(len(graph.edges)), min(_HOOK_SAMPLE, len(graph.edges)))
    return HeuristicReport(
        problem=problem,
        name=heuristic_name(heuristic),
        states=len(states),
        known=len(cost),
        exhaustive=exhaustive,
        overestimated=len(over),
        overestimates=[Overestimate(states[k], h[k], cost[k], proof(k)) for k in over[:_MOST_EXAMPLES]],
        inconsistent=len(broken),
        inconsistencies=[
            Inconsistency(states[k], h[k], action, states[child], h[child], step)
            for k, action, child, step in broken[:_MOST_EXAMPLES]
        ],
        faults=list(dict(contradictions(space, graph, h, sorted(sample, reverse=True))).values()),
        accuracy=math.fsum(ratios) / len(ratios) if ratios else None,
        seconds_per_call=seconds,
        rival=None
        if against is None
        else (heuristic_name(against), *_contest(h, _to_check(problem, against), states)),
    )


def _to_check(problem: AnyProblem, spec: HeuristicSpec) -> Heuristic:
    """By default the problem's own, even if it has lapsed: a check shows whether it still holds."""
    is_default = spec is None or (spec == "default" and heuristic_has_lapsed(problem))
    return problem.heuristic if is_default else resolve_heuristic(problem, spec)


def _contest(h: list[Cost], other: Heuristic, states: list[Any]) -> tuple[int, int]:
    """On how many states the first is higher, and on how many the second."""
    pairs = [
        (mine, checked_estimate(theirs, state, -math.inf))
        for mine, theirs, state in zip(h, estimates_of(other, states), states, strict=True)
    ]
    return sum(a > b and is_clearly_above(a, b) for a, b in pairs), sum(
        b > a and is_clearly_above(b, a) for a, b in pairs
    )


def _seeds(
    space: Space, near_start: StateGraph, count: int, rng: random.Random, meter: Meter
) -> Iterator[Any]:
    """States around the goals, where true costs are known, and states on random walks."""
    problem = space.problem
    path = solve(problem, "weighted:3", space.heuristic, engine="python", expansion_limit=5 * count).states
    goals = path[-1:] + [state for state in near_start.states if problem.is_goal(state)][:100]
    around = evolve(space, starts=goals)
    if can_go_backward(problem):
        around = backward(problem, "")
    yield from path
    yield from explore(around, meter, count // 2).states[: count // 2]
    for walk in range(count // 2 // _WALK + 1):
        source = around if walk % 2 and around.starts else space
        state = rng.choice(source.starts if source is around else near_start.states)
        for _ in range(_WALK):
            yield state
            moves = checked_moves(source, state)
            if not moves:
                break
            state = rng.choice(moves)[1]
