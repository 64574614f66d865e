import math

import numpy as np
import pytest

from statesearch import Problem, ProblemError, solve
from tests.graphs import Named


def made(**hooks):
    usual = {
        "initial": 0,
        "is_goal": lambda self, s: s == 3,
        "successors": lambda self, s: [("on", s + 1, 1)],
    }
    return type(
        "Mine", (Problem,), {name: hook for name, hook in (usual | hooks).items() if hook is not ...}
    )()


@pytest.mark.parametrize("algorithm", ["astar", "ida", "beam:2"])
@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"initial": ...}, "attribute named initial"),
        ({"initial": [0]}, "tuple for a list"),
        ({"initial": lambda self: 0}, "is a method"),
        ({"is_goal": ...}, "needs a method is_goal"),
        ({"is_goal": lambda self, s: (yield s == 3)}, "must return True or False"),
        ({"successors": ...}, "needs a method successors"),
        ({"successors": lambda self, s: None}, "returned None"),
        ({"successors": lambda self, s: [(s + 1, 1)]}, r"\(action, next_state, cost\)"),
        ({"successors": lambda self, s: [s + 1]}, r"\(action, next_state, cost\)"),
        ({"successors": lambda self, s: [("on", [s], 0)]}, "tuple for a list"),
        ({"successors": lambda self, s: [("on", 1, (s,))]}, "a cost is a number"),
        ({"successors": lambda self, s: [("on", s + 1, -1)]}, "from 0 costs -1"),
        ({"successors": lambda self, s: [("on", s + 1, math.nan)]}, "costs nan"),
        ({"heuristic": lambda self, s: None}, "`return` missing"),
        ({"heuristic": lambda self, s: math.nan if s else 0}, "gives nan for 1"),
    ],
)
def test_a_mistake_gets_a_message_that_teaches(hooks, message, algorithm):
    with pytest.raises(ProblemError, match=message):
        solve(made(**hooks), algorithm)


def test_a_class_is_not_a_problem():
    with pytest.raises(ProblemError, match="pass an instance"):
        solve(Named)


def test_a_negative_cost_names_its_state_on_both_engines(engine):
    with pytest.raises(ProblemError, match="from 'A' costs -2"):
        solve(Named("S>A 1, A>G -2"), engine=engine)


class Raises(Problem):
    initial = 0

    def is_goal(self, state):
        return False

    def successors(self, state):
        if state == 500:
            raise ValueError("my own")
        yield "on", state + 1, 1


def test_an_exception_in_a_hook_keeps_its_type_and_traceback(engine):
    with pytest.raises(ValueError, match="my own") as caught:
        solve(Raises(), engine=engine)
    assert type(caught.value) is ValueError
    assert caught.traceback[-1].name == "successors"


class Bytes(Problem):
    initial = 0
    costs = np.full(10, 200, np.uint8)

    def is_goal(self, state):
        return state == 9

    def successors(self, state):
        yield "on", state + 1, self.costs[state]


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_numpy_costs_do_not_wrap_around(algorithm, engine):
    result = solve(Bytes(), algorithm, engine=engine)
    assert (result.cost, type(result.cost)) == (1800, int)


def test_reconstruct_path_says_what_the_path_holds():
    assert solve(made(reconstruct_path=lambda self, states, actions: "-".join(actions))).path == "on-on-on"
