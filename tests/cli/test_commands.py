import csv
import json
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT, command

EXAMPLES = ROOT / "examples"
ROADS = (
    "graph",
    EXAMPLES / "roads.csv",
    "--start",
    "A",
    "--goal",
    "D",
    "--estimates",
    EXAMPLES / "estimates.csv",
)
BOARDS = "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 8 7 0\n8 6 7 2 5 4 3 0 1\n"
MINE = """
from statesearch import Problem
from beside import TARGET

class Count(Problem):
    initial = 0
    def is_goal(self, n):
        print("chatter")
        return n == TARGET
    def successors(self, n):
        yield "up", n + 1, 1

class Broken(Count):
    def successors(self, n):
        return {}[n]

class Needy(Count):
    def __init__(self, size): ...

one = Count()
def many():
    return [one, Count()]
def guess(n):
    return TARGET - n
"""


@pytest.fixture
def mine(write):
    write("beside.py", "TARGET = 3")
    return write("mine.py", MINE)


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_people_get_the_moves_and_the_board(cli):
    out = cli("solve", "tiles", "1 2 3 4 5 6 0 7 8").stdout
    assert ". 7 8      7 8 ." in out
    assert "right x2" in out
    assert "cost 2 in 2 moves (optimal)" in out
    assert "S#G\n***" in cli("solve", "grid", "S#G/...").stdout
    assert "rR" in cli("solve", "sokoban", "######/#@ $.#/######").stdout


def test_the_textbook_trace(cli):
    done = cli("solve", *ROADS, "--trace")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()[2:6]]
    assert rows == [
        "1 A 0 6 6 B (5), C (7) A",
        "2 B 1 4 5 C (7), D (8) A, B",
        "3 C 5 2 7 D (8) A, B, C",
        "4 D (goal) 8 0 8 A, B, C, D",
    ]
    assert "A -> B -> D" in done.stdout
    assert "weights from cost; edges are one-way" in done.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_json_has_a_line_for_each_instance_in_order(cli, jobs):
    found = records(
        cli("solve", "tiles", "-", "--json", "--jobs", jobs, "--pick", "3,1-2", input=BOARDS, status=1)
    )
    assert [(each["instance"], each["status"], each["cost"]) for each in found] == [
        (3, "solved", 31),
        (1, "solved", 1),
        (2, "unsolvable", None),
    ]
    assert found[1]["actions"] == ["right"]
    assert {"expanded", "generated", "engine", "seconds", "setup_seconds"} < found[0].keys()


def test_a_batch_gets_a_summary_and_the_worst_status(cli):
    out = cli("solve", "tiles", "-", "--expansion-limit", 5, input=BOARDS, status=3).stdout
    assert "1 of 3 solved, 1 unsolvable, 1 stopped by a limit" in out


@pytest.mark.parametrize(("name", "count"), [("Count", 1), ("one", 1), ("many", 2)])
def test_a_users_file(cli, mine, name, count):
    found = records(cli("solve", f"{mine}:{name}", "--json", "--heuristic", f"{mine}:guess"))
    assert [(each["cost"], each["heuristic"]) for each in found] == [(3, "guess")] * count


def test_an_exception_in_a_users_file_shows_only_their_frames(cli, mine):
    errors = cli("solve", f"{mine}:Broken", status=2).stderr
    assert errors.count('  File "') == 1
    assert errors.endswith("KeyError: 0\nthe search had called successors(n=0)\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tiles missing.txt", ("missing.txt: No such file")),
        ("tile 1230", "did you mean 'tiles'"),
        ("tiles 1233", "3 twice"),
        ("tiles 1230 --pick 2", "from 1 to 1"),
        (("tiles 1230 --algorithm astra"), "'astar'"),
        ("tiles 1230 --heuristic h", "manhattan"),
        (("tiles 1230 --time-limit -1"), "time limit"),
        ("grid S.G --moves 6", "--moves"),
        ("grid S..", "no G"),
        ("tiles .", "directory"),
        ("mine.py:Cuont", ("did you mean 'Count'")),
        ("mine.py:Needy", "needs arguments"),
        ("mine.py", "mine.py:Count"),
        ("mine.py:TARGET", "gives int"),
        ("tiles 1203 --algorithm mine.py:TARGET", "where an Algorithm is needed"),
    ],
)
def test_bad_input_gets_one_message(cli, mine, arguments, message):
    done = cli("solve", *arguments.split(), status=2)
    assert message in done.stderr
    assert ("Traceback" in done.stderr, done.stdout) == (False, "")


def test_names_stay_text_in_the_terminal_and_in_csv(cli, write, tmp_path):
    roads = write("roads.csv", "from,to,cost\n[red],=1+1,1\n=1+1,\x1b[2Jé,2\n")
    out = cli("solve", "graph", roads, "--start", "[red]", "--goal", "\x1b[2Jé", "--trace").stdout
    assert "[red] -> =1+1 -> \\x1b[2Jé" in out
    assert "\x1b" not in out
    cli("distances", "graph", roads, "--start", "[red]", "--out", "all.csv")
    rows = list(csv.reader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [["state", "distance"], ["[red]", "0"], ["'=1+1", "1"], ["\x1b[2Jé", "3"]]


def test_distances_shows_the_hardest_positions_and_levels_of_a_chosen_difficulty(cli):
    board = "distances", "tiles", "4 1 3 2 0 5", "--size", "2x3", "--backward"
    assert cli(*board, "--farthest").stdout == "4 5 .\n1 2 3\n\n1 of 360 states at distance 21\n"
    assert sorted(cli(*board, "--at", 1, "--csv").stdout.splitlines()) == [
        "1 2 . / 4 5 3,1",
        "1 2 3 / 4 . 5,1",
        "state,distance",
    ]
    assert cli(*board, "--at", 22, status=1).stdout == "0 of 360 states at distance 22\n"
    assert "only one of" in cli(*board, "--at", 1, "--farthest", status=2).stderr


def test_distances_with_a_budget_counts_and_a_path(cli):
    board = "tiles", "1 2 3 4 5 6 7 8 0"
    assert (
        cli("distances", *board, "--budget", 2, "--counts", "--csv").stdout
        == "distance,states\n0,1\n1,2\n2,4\n"
    )
    assert (
        cli("distances", *board, "--budget", 2, "--to", "1 2 3 4 5 6 0 7 8").stdout == "left\nleft\ncost 2\n"
    )
    assert "limit was reached" in cli("distances", *board, "--expansion-limit", 9, status=3).stderr


def test_an_input_is_never_overwritten(cli, write):
    assert "is an input" in cli("distances", "grid", write("m.txt", "S.."), "--out", "m.txt", status=2).stderr


def test_check_exits_with_one_on_a_violation(cli):
    out = cli("check", *ROADS, status=1).stdout
    assert "estimates: admissible" in out
    assert "drops from 6 to 4 on a move that costs 1" in out
    assert (
        "manhattan dominates misplaced"
        in cli("check", "tiles", "1203", "--heuristic", "misplaced", "--heuristic", "manhattan").stdout
    )


def test_compare_warns_of_a_run_that_should_be_optimal(cli, write):
    bad = write("bad.py", "def h(node):\n    return 99 * (node == 'B')")
    done = cli(
        "compare", *ROADS, "--algorithm", "astar", "--algorithm", "dijkstra", "--heuristic", f"{bad}:h"
    )
    assert "87.5%" in done.stdout
    assert "should be optimal, but found cost 15 where 8 is possible" in done.stderr


@pytest.mark.parametrize("puzzle", ["tiles", "rushhour", "grid"])
def test_what_is_generated_can_be_solved(cli, puzzle):
    text = cli("generate", puzzle, "--seed", 3).stdout
    assert text == cli("generate", puzzle, "--seed", 3).stdout != cli("generate", puzzle).stdout
    assert records(cli("solve", puzzle, "-", "--json", input=text))[0]["cost"] > 0


def test_play_steps_through_the_solution(cli):
    assert "Move 1 of 2  right\n1 2 3\n4 5 6\n7 . 8" in cli("solve", "tiles", "123456078", "--play").stdout


def test_a_closed_pipe_gives_no_traceback(write):
    line = command("solve", "tiles", write("boards.txt", BOARDS[:18] * 3000), "--json")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gives_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            command("solve", "tiles", "1203"), stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (2, "error: No space left on device\n")


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_only_on_a_terminal(cli):
    import contextlib
    import pty

    arguments = (
        "solve",
        "tiles",
        " ".join(map(str, [*range(15, 2, -1), 1, 2, 0])),
        "--algorithm",
        "dijkstra",
        "--time-limit",
        1.2,
    )
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen(
        command(*arguments), stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    assert all(word in shown for word in (b"expanded", b"/s", b"bound", b"MB"))
    assert cli(*arguments, status=3).stderr == ""
