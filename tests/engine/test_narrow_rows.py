"""States of four bits an item, and nodes with short headers, give the answers that Python gives."""

import pytest

from statesearch import Problem, distances, solve
from statesearch.engine.compiling import history_of
from tests.engine.test_exactness import both, imported

TEMPLATE = """
from statesearch import Problem

def swap(items, i, j):
    items[i], items[j] = items[j], items[i]

class Shuffle(Problem):
    def __init__(self, initial):
        self.initial = initial

    def is_goal(self, state):
        return False

    def successors(self, state):
        for i in range(0, len(state) - 1, 3):
            a = list(state)
            {change}
            yield i, tuple(a), 1
"""
CHANGES = {
    "a swap": "a[i], a[-1] = a[-1], a[i]",
    "in a helper": "swap(a, i, state.index(0))",
    "through another name": "b = a; b[i] = a[i + 1]; a[i + 1] = b[0]",
    "a copy stays apart": "b = list(a); b[i] = 15; a[0] = a[i]; a[1] = b[i]",
    "one list or another": "b = list(state); c = a if i % 2 else b; c[i] = 1; a[0] = b[i]",
    "a slice is read": "a[i] = 2; a[0] = sum(a[i : i + 3]) % 16",
    "a slice is written": "a[i] = 2; a[: i + 1] = a[i::-1]",
    "reversed in place": "a[i] = 3; a.reverse(); a[0] = a[1]",
    "held in a list": "boxes = [a]; boxes[0][i] = 7; a[1] = a[i]",
    "grows and shrinks": "a[0] = a[i]; a.append(a.pop(i))",
    "searched": "a[i] = 9; a[1] = a.index(9); a[2] = (0 in a) + (16 in a) + (-1 in a) + a.count(9)",
    "compared": "a[i] = a[0]; a[1] = int(tuple(a) < state) + int(a == list(state))",
}
OUTGROWING = {"above 15": "a[i] += 5", "below 0": "a[i] -= 1", "beyond a byte": "a[i] = a[i] * 50 + 1"}


def shuffle_with(change, tmp_path):
    path = tmp_path / "shuffle.py"
    path.write_text(TEMPLATE.format(change=change))
    return imported(path).Shuffle


def reached(problem, engine):
    return dict(distances(problem, budget=4, engine=engine).items())


def is_in_nibbles(cls):
    return all(
        each.hooks.layout.nibble_runs for each in history_of(cls).programs.programs["best-first", False]
    )


@pytest.mark.parametrize("name", [*CHANGES, *OUTGROWING])
def test_a_list_made_from_a_word_changes_as_it_does_in_python(name, tmp_path):
    cls = shuffle_with({**CHANGES, **OUTGROWING}[name], tmp_path)
    problem = cls(tuple(range(15, -1, -1)) if len(name) % 2 else tuple(range(11)))
    assert reached(problem, "compiled") == reached(problem, "python")
    assert is_in_nibbles(cls) == (name in CHANGES)


def test_one_class_serves_states_that_fit_a_word_and_states_that_do_not(tmp_path):
    cls = shuffle_with(CHANGES["in a helper"], tmp_path)
    for length in 20, 30, 12, 5, 16, 17, 9:
        problem = cls(tuple(range(length)))
        assert reached(problem, "compiled") == reached(problem, "python")
    problem = cls((0, *range(20, 31)))
    assert reached(problem, "compiled") == reached(problem, "python")


class Fan(Problem):
    """The moves grow in number and in cost, so a header of one word serves only at first."""

    initial = 0

    def __init__(self, most_moves, unit):
        self.most_moves, self.unit = most_moves, unit

    def is_goal(self, n):
        return n == 2000

    def successors(self, n):
        for step in range(1, min(n + 2, self.most_moves)):
            yield step, n + step, self.unit * (step + 3)


@pytest.mark.parametrize("algorithm", ["astar", "beam:50", "weighted:2"])
@pytest.mark.parametrize(("most_moves", "unit"), [(257, 1), (400, 1), (5, 2000), (5, 2**22), (5, 2**40)])
def test_costs_and_moves_may_outgrow_a_short_header(most_moves, unit, algorithm):
    result = both(Fan(most_moves, unit), algorithm)
    assert result.cost == unit * sum(step + 3 for step in result.actions)
    assert sum(result.actions) == 2000


def test_distances_outgrow_a_short_header():
    found = distances(Fan(2, 2**18), budget=2**24, engine="compiled")
    assert dict(found.items()) == {n: n * 2**20 for n in range(17)}
    assert solve(Fan(2, 1), engine="compiled").cost == 8000
