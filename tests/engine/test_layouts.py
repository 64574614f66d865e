"""Whatever form its states take, a problem has one answer: from either end, and split among workers."""

import enum
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statesearch import CannotCompile, Problem, distances, solve
from statesearch.lab.parallel import solve_in_parallel
from tests.conftest import ROOT
from tests.graphs import assert_legal, bellman_ford, observable


class Side(enum.Enum):
    NEAR, FAR = 1, 2


class Pair(NamedTuple):
    node: int
    load: int


@dataclass(frozen=True)
class Box:
    node: int
    loads: tuple


class Dressed(Problem):
    """A small graph whose nodes are dressed up as states. Each node has a load, which may be large."""

    def __init__(self, edges, loads):
        self.edges, self.loads = tuple(edges), tuple(loads)
        self.initial, self.last = self.dress(0), len(loads) - 1

    def __repr__(self):
        return f"{type(self).__name__}({self.edges}, {self.loads})"

    def is_goal(self, state):
        return state == self.dress(self.last)

    def goals(self):
        return [self.dress(self.last)]

    def successors(self, state):
        for tail, head, cost in self.edges:
            if state == self.dress(tail):
                yield head, self.dress(head), cost

    def predecessors(self, state):
        for tail, head, cost in self.edges:
            if state == self.dress(head):
                yield head, self.dress(tail), cost


class AsLongTuple(Dressed):
    def dress(self, node):
        return tuple(self.loads[node] if k else node for k in range(6))


class AsTupleOfAnyLength(Dressed):
    def dress(self, node):
        return tuple(node for _ in range(4 + self.loads[node] % 3))


class AsNamedTuple(Dressed):
    def dress(self, node):
        return Pair(node, self.loads[node])


class AsDataclass(Dressed):
    def dress(self, node):
        return Box(node, (self.loads[node],) * 5)


class AsNested(Dressed):
    def dress(self, node):
        return (node, self.loads[node] > 5), (Side.FAR if node % 2 else Side.NEAR)


class AsTwoKinds(Dressed):
    def dress(self, node):
        return (node, self.loads[node]) if node else (node, None)


FORMS = [AsLongTuple, AsTupleOfAnyLength, AsNamedTuple, AsDataclass, AsNested, AsTwoKinds]
LOADS = st.lists(st.sampled_from([0, 0, 3, 99, 100, 127, 128, 256, -1, -129, 2**40]), min_size=5, max_size=5)
NODES = st.integers(0, 4)
EDGES = st.lists(st.tuples(NODES, NODES, st.integers(1, 4)), min_size=6, max_size=12)


def fresh(form):
    """A class with no history, so that the compiler makes its guesses anew."""
    return type(form.__name__, (form,), {})


@pytest.mark.long
@pytest.mark.parametrize("form", FORMS)
def test_every_search_finds_the_least_cost_or_is_refused(form):
    ran = []

    @settings(max_examples=settings().max_examples // 4)
    @given(EDGES, LOADS)
    def check(edges, loads):
        problem, least = fresh(form)(edges, loads), bellman_ford(5, edges, [0])
        for algorithm in ("bidirectional", "astar", "ida"):
            python = solve(problem, algorithm, engine="python")
            assert (python.cost if python else float("inf")) == least[4]
            try:
                assert observable(solve(problem, algorithm, engine="compiled")) == observable(python)
            except CannotCompile:
                continue
            ran.append(algorithm)

    check()
    assert ran or form is AsTwoKinds


@pytest.mark.parametrize("stranger", [(1, 0), (1, 0, 0, 0, 0, 0, 0), (257, 0, 0, 0, 0, 0), "text", None])
def test_a_state_of_another_form_is_not_found(stranger):
    found = distances(AsLongTuple([(0, 1, 1)], [0] * 5), engine="compiled")
    assert (stranger in found, (1, 0, 0, 0, 0, 0) in found) == (False, True)


@pytest.mark.parametrize("form", FORMS)
def test_a_split_search_finds_the_least_cost(form, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # a worker process imports this module

    @settings(max_examples=max(2, settings().max_examples // 50))
    @given(EDGES, LOADS.filter(lambda loads: len(set(loads)) > 3))
    def check(more, loads):
        edges = [(k, k + 1, cost) for k in range(4) for cost in (1, 2)] + [(a, b, 3 + c) for a, b, c in more]
        problem = form(edges, loads)
        result = solve_in_parallel(problem, jobs=2)
        assert_legal(problem, result)
        assert result.cost == 4

    check()
