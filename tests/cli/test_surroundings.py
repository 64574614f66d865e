"""The command beside a user's own files: it neither spoils them nor trips over them."""

import os
import resource
import stat

import pytest

GRID = "/".join(["S" + "." * 39] + ["." * 40] * 38 + ["." * 39 + "G"])


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["generate", "tiles", "--count", 300], "boards.txt"),
        (["distances", "grid", GRID], "costs.csv"),
        (["show", "grid", GRID], "search.html"),
        (["show", "grid", GRID], "search.gif"),
    ],
)
def test_a_failed_write_leaves_the_old_file(arguments, name, write, cli, tmp_path):
    write(name, "precious")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))

    done = cli(*arguments, "--out", name, status=2, preexec_fn=fill_the_disk)
    assert f"error: {name}: " in done.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "precious"}


def test_out_keeps_links_and_permissions_and_may_be_a_stream(write, cli, tmp_path):
    os.chmod(write("real.txt", "old"), 0o600)
    (tmp_path / "link.txt").symlink_to("real.txt")
    cli("generate", "tiles", "--out", "link.txt")
    assert (tmp_path / "link.txt").is_symlink()
    assert stat.S_IMODE((tmp_path / "real.txt").stat().st_mode) == 0o600
    assert cli("generate", "tiles", "--out", "/dev/stdout").stdout == (tmp_path / "real.txt").read_text()


MINE = "from puzzles.tiles import Tiles\nboard = Tiles([1, 2, 0, 3])\n"


@pytest.mark.parametrize("own", ["puzzles.py", "puzzles/__init__.py"])
def test_a_students_own_puzzles_module_hides_nothing(own, write, cli, tmp_path):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    write(own, "raise SystemExit('homework was run')")
    write("mine.py", MINE)
    assert "cost 1" in cli("solve", "tiles", "1 2 0 3").stdout
    assert "cost 1" in cli("solve", "mine.py:board").stdout
    assert "cost 1" in cli("solve", "mine.py:board", "--algorithm", "ida", "--jobs", 2).stdout


def test_nor_do_files_named_after_pythons_own_modules(write, cli):
    for name in ("heapq", "random", "copy", "string", "numbers"):
        write(f"{name}.py", "raise SystemExit('homework was run')")
    assert "cost 1" in cli("solve", "tiles", "1 2 0 3").stdout


def test_a_students_own_puzzles_module_can_be_solved_and_imported(write, cli):
    write("puzzles.py", MINE)
    assert "cost 1" in cli("solve", "puzzles.py:board").stdout
    write("puzzles.py", "START = 3")
    write(
        "mine.py",
        """
from puzzles import START
from statesearch import Problem

class Down(Problem):
    initial = START
    def is_goal(self, n):
        return n == 0
    def successors(self, n):
        yield "down", n - 1, 1
""",
    )
    assert "cost 3" in cli("solve", "mine.py:Down").stdout
