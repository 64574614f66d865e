import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statesearch import Steps, distances, optimal_solutions, solve
from tests.graphs import assert_legal, bellman_ford, observable, problems, to_goal

OPTIMAL = ["astar", "dijkstra", "ida", "bidirectional", "anytime", "weighted:0.5"]
OPTIMAL += [f"astar/{ties}" for ties in ("low-h-oldest", "high-h", "newest", "oldest")]
OTHERS = ["greedy", "weighted:1.5", "best-first:2,7", "bfs", "dfs"]


def close(a, b):
    return math.isclose(a, b, rel_tol=1e-9)


@pytest.mark.parametrize("algorithm", OPTIMAL + OTHERS)
@given(problem=problems())
def test_each_algorithm_keeps_its_guarantee(algorithm, problem):
    result, least = solve(problem, algorithm, engine="python"), to_goal(problem)[0]
    assert result.status == ("unsolvable" if least == math.inf else "solved")
    if result.solved:
        assert_legal(problem, result)
        assert result.optimal == (algorithm in OPTIMAL)
        assert result.factor is None or result.cost <= result.factor * least * (1 + 1e-9)


@pytest.mark.parametrize("algorithm", [*OPTIMAL, *OTHERS, "beam:1", "beam:3", "weighted:2/no-reopen"])
@given(problem=problems(), limit=st.none() | st.integers(0, 6))
def test_the_engines_agree_in_path_and_counters(algorithm, problem, limit):
    python, compiled = (
        solve(problem, algorithm, engine=each, expansion_limit=limit) for each in ("python", "compiled")
    )
    assert (python.engine, compiled.engine) == ("python", "compiled")
    assert observable(python) == observable(compiled)


@pytest.mark.parametrize("algorithm", [*OPTIMAL[:5], *OTHERS, "beam:2"])
@given(problem=problems(), limit=st.integers(0, 4))
def test_a_stopped_search_gives_a_true_lower_bound(algorithm, problem, limit):
    result = solve(problem, algorithm, engine="python", expansion_limit=limit)
    assert result.stats.expanded <= limit
    if result.status == "limit":
        assert result.cost is None
        assert result.closest[0] == 0
        assert result.lower_bound <= to_goal(problem)[0] * (1 + 1e-9)


@given(problems())
def test_breadth_first_takes_the_fewest_steps(problem):
    steps = bellman_ford(len(problem.estimates), [(b, a, 1) for a, b, _ in problem.edges], problem.targets)[0]
    result = solve(problem, "bfs")
    assert (len(result.actions) if result.solved else math.inf) == steps


@given(problems(), st.integers(1, 3))
def test_a_beam_never_calls_a_solvable_problem_unsolvable(problem, width):
    result = solve(problem, f"beam:{width}")
    if result.solved:
        assert_legal(problem, result)
        assert not result.optimal
    else:
        assert result.limit == "width" or to_goal(problem)[0] == math.inf
    assert solve(problem, "beam:99").solved == (to_goal(problem)[0] < math.inf)


@given(problems())
def test_anytime_solutions_improve_and_keep_their_bounds(problem):
    found = []
    result, least = solve(problem, "anytime:5", on_solution=found.append), to_goal(problem)[0]
    costs = [each.cost for each in found]
    assert costs == sorted(set(costs), reverse=True)
    assert costs[-1:] == [result.cost] * result.solved
    assert all(each.cost <= each.factor * least * (1 + 1e-9) for each in found)


@given(problem=problems(), budget=st.none() | st.integers(0, 4))
def test_distances_equal_bellman_ford(engine, problem, budget):
    found = distances(problem, budget, engine=engine)
    true = bellman_ford(len(problem.estimates), problem.edges, [0])
    assert found == {
        node: cost for node, cost in enumerate(true) if cost <= (1e9 if budget is None else budget)
    }
    assert sum(found.counts().values()) == len(found)
    for node in found:
        assert (found.path(node).states[-1], found.path(node).cost) == (node, true[node])


@given(problem=problems().filter(lambda problem: 1e-12 not in problem.costs))
def test_every_optimal_solution_is_listed_once(engine, problem):
    def simple_paths(node, seen, actions, cost):
        if problem.is_goal(node):
            yield actions, cost
            return
        for action, child, step in problem.successors(node):
            if child not in seen:
                yield from simple_paths(child, seen | {child}, [*actions, action], cost + step)

    expected = sorted(
        actions for actions, cost in simple_paths(0, {0}, [], 0) if close(cost, to_goal(problem)[0])
    )
    found = optimal_solutions(problem, engine=engine)
    assert sorted(path.actions for path in found) == expected
    assert found.count == len(expected)


@pytest.mark.parametrize("algorithm", ["astar", "ida", "bidirectional", "dfs", "beam:2"])
@given(problem=problems())
def test_events_add_up_to_the_counters(algorithm, problem):
    watched, steps = [], Steps(problem, algorithm)
    result = solve(problem, algorithm, observer=watched.append)
    assert list(steps) == watched
    assert observable(steps.result) == observable(result) == observable(solve(problem, algorithm))
    kinds, stats = [event.kind for event in watched], result.stats
    assert list(map(kinds.count, ("expand", "generate", "reopen"))) == [
        stats.expanded,
        stats.generated,
        stats.reopened,
    ]
