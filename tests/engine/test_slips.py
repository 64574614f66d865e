"""A beginner's slip is named once, and a right program hears nothing."""

import os
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

import statesearch
from puzzles.graph import Route
from puzzles.tiles import Tiles
from statesearch import InputError, Problem, ProblemError, check_heuristic, compare, show, solve


class Walk(Problem):
    initial = (0, 0)

    def is_goal(self, cell):
        return cell == (7, 7)

    def successors(self, cell):
        for name, (dx, dy) in zip("ESWN", [(1, 0), (0, 1), (-1, 0), (0, -1)], strict=True):
            if 0 <= cell[0] + dx < 8 and 0 <= cell[1] + dy < 8:
                yield name, (cell[0] + dx, cell[1] + dy), 1


def estimate(self, cell):
    return 14 - sum(cell)


@pytest.mark.parametrize(
    ("name", "meant"), [("h", "heuristic"), ("huristic", "heuristic"), ("predecesors", "predecessors")]
)
def test_a_misspelt_hook_is_named_once(name, meant, caplog):
    cls = type("Mine", (Walk,), {name: estimate})
    assert [solve(cls()).cost for _ in range(2)] == [14, 14]
    (message,) = caplog.messages
    assert f"method {name}; did you mean to name it {meant}?" in message


def test_a_helper_with_such_a_name_is_no_slip(caplog):
    solve(type("Both", (Walk,), {"h": estimate, "heuristic": estimate})())
    passed = type("Passed", (Walk,), {"h": estimate})()
    solve(passed, heuristic=passed.h)
    solve(type("Used", (Walk,), {"h": estimate, "is_goal": lambda self, cell: self.h(cell) == 0})())
    assert caplog.messages == []


def test_a_goal_test_with_no_return_is_named_before_an_endless_search(caplog):
    class Endless(Problem):
        initial = 0

        def is_goal(self, number):
            number == 5  # noqa: B015

        def successors(self, number):
            yield "add", number + 1, 1

    class SometimesNone(Endless):
        def is_goal(self, number):
            return True if number == 5 else None

    assert solve(SometimesNone()).cost == 5
    assert caplog.messages == []
    solve(Endless(), expansion_limit=10)
    (message,) = caplog.messages
    assert "is a `return` missing?" in message


def test_a_goal_test_that_is_always_true_or_never_is_named(caplog):
    solve(type("Comma", (Walk,), {"is_goal": lambda self, cell: (cell[0] == 7, cell[1] == 7)})())
    (message,) = caplog.messages
    assert "did you mean `and`" in message
    listed = type("Listed", (Walk,), {"goal": [7, 7], "is_goal": lambda self, cell: cell == self.goal})
    assert "a list never equals a tuple" in solve(listed()).reason


def test_show_asks_for_a_file_only_outside_a_notebook(caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    show(type("InNotebook", (Walk,), {})())
    assert caplog.messages == []
    monkeypatch.delitem(sys.modules, "IPython")
    show(type("InScript", (Walk,), {})())
    assert "show needs a file" in caplog.messages[0]


def test_a_check_that_would_pass_anything_says_so(caplog):
    check_heuristic(type("Misspelt", (Walk,), {"heuristics": estimate})())
    check_heuristic(type("NoGoal", (Walk,), {"is_goal": lambda self, cell: cell == [7, 7]})())
    misspelt, no_goal = caplog.messages
    assert "did you mean to name it heuristic?" in misspelt
    assert "any heuristic passes" in no_goal


@pytest.mark.parametrize(
    ("hooks", "words"),
    [
        ({"draw": lambda self, cell: "x"}, "name it render"),
        ({"render": lambda self, cell: "\U0001f7e8"}, "cannot draw \U0001f7e8"),
        ({"is_goal": lambda self, cell: False}, "no solution to play"),
    ],
)
def test_an_animation_that_will_disappoint_says_why(hooks, words, caplog, tmp_path):
    show(type("Mine", (Walk,), hooks)(), tmp_path / "walk.png", view="solution")
    (message,) = caplog.messages
    assert words in message


def test_render_gives_text_or_its_lines():
    lines = type("Lines", (Walk,), {"render": lambda self, cell: ["a", "b"]})()
    assert show(lines, view="solution").runs[0].captions[0] == ("start", "a\nb")
    with pytest.raises(ProblemError, match="do not print it"):
        show(type("Printing", (Walk,), {"render": lambda self, cell: None})())


def test_arguments_in_the_wrong_places_are_named():
    with pytest.raises(ProblemError, match="first argument"):
        show("walk.gif", Walk())
    with pytest.raises(InputError, match="heuristic="):
        solve(Walk(), lambda cell: 0)


class Cell:
    def __init__(self, place, parent=None):
        self.place, self.parent = place, parent


def test_states_that_are_never_equal_are_named(caplog):
    class Objects(Problem):
        initial = Cell((0, 0))

        def is_goal(self, cell):
            return False

        def successors(self, cell):
            return [(name, Cell(place, cell), cost) for name, place, cost in Walk().successors(cell.place)]

    solve(Objects(), expansion_limit=500, engine="python")
    (message,) = caplog.messages
    assert "the class Cell has no __eq__" in message


def test_objects_that_all_differ_need_no_eq(caplog):
    class Tree(Problem):
        initial = Cell(1)

        def is_goal(self, cell):
            return False

        def successors(self, cell):
            return [(bit, Cell(2 * cell.place + bit), 1) for bit in (0, 1)]

    assert solve(Tree(), expansion_limit=500, engine="python").limit == "expansions"
    assert caplog.messages == []


@pytest.mark.parametrize("algorithm", ["astar", "ida"])
def test_moves_in_another_order_are_named_in_the_error(algorithm):
    class Swapped(Walk):
        def successors(self, cell):
            return [(child, name, cost) for name, child, cost in super().successors(cell)]

    with pytest.raises(TypeError, match=r"a move is \(action, next_state, cost\)"):
        solve(Swapped(), algorithm)


def test_moves_in_another_order_are_named_if_they_lead_nowhere(caplog):
    class Swapped(Walk):
        def successors(self, cell):
            return {(0, 0): [((7, 7), "jump", 1)]}.get(cell, [])

    assert not solve(Swapped())
    assert "a move is (action, next_state, cost)" in caplog.text


@pytest.mark.parametrize("algorithm", ["astar", "ida", "iddfs", "dfs:5"])
@pytest.mark.parametrize("moves", [None, [("a", "B")]])
def test_a_wrong_answer_from_successors_is_named_under_every_algorithm(algorithm, moves):
    class Fork(Walk):
        def successors(self, cell):
            return [("a", (1, 1), 1)] if cell == (0, 0) else moves

    with pytest.raises(ProblemError, match=r"successors\(\(1, 1\)\)"):
        solve(Fork(), algorithm)


def test_an_inherited_heuristic_that_has_lapsed_is_named(caplog):
    class Counted(Tiles):
        def successors(self, state):
            return super().successors(state)

    board = [4, 1, 3, 7, 2, 6, 0, 5, 8]
    solve(Counted(board), heuristic="manhattan")
    assert caplog.messages == []
    solve(Counted(board))
    assert "inherited heuristic is not used" in caplog.text and "'manhattan'" in caplog.text


@pytest.mark.parametrize("algorithm", [None, "ida", "beam:5"])
def test_a_traceback_starts_in_the_hook_and_names_the_state(algorithm, engine):
    class Dividing(Walk):
        def heuristic(self, cell):
            return 1 // (2 - cell[0] - cell[1])

    with pytest.raises(ZeroDivisionError, match=r"had called heuristic\(cell=\(\d, \d\)\)") as caught:
        solve(Dividing(), algorithm, engine=engine)
    ours = str(Path(statesearch.__file__).parent)
    frames = traceback.extract_tb(caught.tb)
    assert frames[-1].name == "heuristic"
    assert sum(frame.filename.startswith(ours) for frame in frames) <= 3


def test_one_name_stands_for_a_list_of_one():
    assert len(compare(Walk(), "astar", "zero").setups) == 1


def test_estimates_are_no_function():
    with pytest.raises(InputError, match="heuristic="):
        Route({"S": {"G": 1}}, "S", "G", estimates=lambda node, goal: 0)


def test_a_result_prints_as_a_sentence():
    assert str(solve(Walk())).startswith("Solved: cost 14 in 14 moves (optimal). astar: 63 expanded, ")
    assert str(solve(Walk(), expansion_limit=1)).startswith("Stopped by the expansions limit. Any solution")
    assert str(solve(Tiles([2, 1, 3, 0]))).startswith("No solution: ")
    assert repr(solve(Walk())).startswith("Result(status=")


CELL = """%%time

from statesearch import Problem, solve
class Count(Problem):
    initial = 0
    def is_goal(self, n): return n == 6
    def successors(self, n): yield "up", n + STEP, 1
print("cost", solve(Count(), engine="compiled").cost)
"""


@pytest.mark.long
def test_a_class_in_a_timed_cell_compiles(tmp_path):
    cells = [CELL.replace("STEP", step) for step in "12"]
    script = f"import IPython\nfor cell in {cells}: IPython.InteractiveShell.instance().run_cell(cell, True)"
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    out = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert [line for line in out.splitlines() if line.startswith("cost")] == ["cost 6", "cost 3"]
