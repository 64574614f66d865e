"""In a collection, a bad instance spoils only itself and keeps its number."""

import json

import pytest

from puzzles import grid, rushhour, sokoban, tiles
from statesearch import InputError, solve

ONE, TWO = "#####\n#@$.#\n#####", "######\n#@$ .#\n######"
NEAR, FAR = "1 2 3\n4 5 6\n7 0 8", "1 2 3\n4 5 6\n0 7 8"
FREE, BLOCKED = "." * 12 + "XX" + "." * 22, "." * 9 + "B..XX.B" + "." * 20
JAM = "{}\n4\n0 1 h 2\n{}.\n"


def slc(*levels):
    rows = ("".join(f"<L>{row}</L>" for row in level.split("\n")) for level in levels)
    return "<SokobanLevels>" + "".join(f'<Level Id="a">{each}</Level>' for each in rows) + "</SokobanLevels>"


def in_line(board):
    return board.replace("\n", " ")


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        (sokoban, f"{ONE}\n\n#####\n#@$.\n#####\n\n{TWO}", ":5: the wall is open"),
        (sokoban, f"{ONE}\n\n#####\n# $.#\n#####\n\n{TWO}", ":5: .* 0 players"),
        (sokoban, f"{ONE}\n\n#####\n#@$.#\n\n{TWO}", ":5: the wall is open"),
        (sokoban, f"{ONE}\n\n999(999#)|#@$.#\n\n{TWO}", ":5: these run lengths"),
        (sokoban, f"{ONE}\n\n#####|#@$.#|##### the second\n\n{TWO}", ":5: this holds part of a level"),
        (sokoban, f"{ONE}\n\nXXXXX\nX@$.X\nXXXXX\n\n{TWO}", ":6: .*a wall is #"),
        (sokoban, slc(ONE, "#@$", TWO), "level 2: "),
        (tiles, f"{in_line(NEAR)}\n1 2 3 4 5 6 7 7 8\n{in_line(FAR)}", ":2: .*7 twice"),
        (tiles, f"{in_line(NEAR)}\n1 2 3 4 5 6 7 0\n{in_line(FAR)}", ":2: "),
        (tiles, f"{in_line(NEAR)}\n1 2 3 4 5 6 7 O 8\n{in_line(FAR)}", ":2: .*'O'"),
        (tiles, f"{NEAR}\n\n1 2 3\n4 5 0\n7 5 8\n\n{FAR}", ":[57]: "),
        (tiles, f"{NEAR}\n7 7 8\n1 2 3\n4 5 0\n{FAR}", ":4: .*7 twice"),
        (tiles, f"3\n{NEAR}\n3\n1 2 3\n4 5\n3\n{FAR}", ":5: the size is 3"),
        (tiles, "123456708\n12345607q\n123456078", ":2: "),
        (rushhour, f"{FREE}\n{FREE[1:]}\n{BLOCKED}", ":2: 35 cells"),
        (rushhour, f"{FREE}\nB{FREE[1:]}\n{BLOCKED}", ":2: car B"),
        (rushhour, JAM.format("a", "") + JAM.format("b", "2 x v 2\n") + JAM.format("c", "2 0 v 2\n"), ":8: "),
    ],
)
def test_the_second_of_three_is_bad(puzzle, text, message, write):
    found = puzzle.load(write("file", text))
    assert (len(found), solve(found.problem(1)).cost, solve(found.problem(3)).cost) == (3, 1, 2)
    with pytest.raises(InputError, match=message):
        found.problem(2)


@pytest.mark.parametrize("line", ["0 a.map 3 1 0 0 1", "0 gone.map 3 1 0 0 1 0 1", "0 a.map 9 9 0 0 1 0 1"])
def test_a_bad_query_of_a_scenario(line, write):
    write("a.map", "type octile\nheight 1\nwidth 3\nmap\n...")
    found = grid.load(write("a.scen", f"version 1\n{line}\n0 a.map 3 1 0 0 2 0 2"))
    assert [(number, solve(problem).cost) for number, problem in found.sound([1, 2])] == [(2, 2)]


def test_every_command_goes_on_after_a_bad_instance(cli, write, tmp_path):
    write("levels", f"#####\n#@$.\n#####\n\n{TWO}")
    for words in (
        ["solve"],
        ["solve", "--jobs", 2],
        ["compare", "--algorithm", "astar"],
        ["check", "--pick", "1-2"],
    ):
        done = cli(*words, "sokoban", "levels", "--json", status=2)
        assert json.loads(done.stdout.splitlines()[-1])["instance"] == 2
        assert "the wall is open" in done.stderr
    write("e.toml", 'puzzle = "sokoban"\ninstances = "levels"')
    cli("experiment", "run", "e.toml", "--out", "out")
    runs = map(json.loads, (tmp_path / "out" / "runs.jsonl").read_text().splitlines())
    assert {run["instance"]: run["cost"] for run in runs if "instance" in run} == {1: None, 2: 2}


def test_the_snail_and_comments_after_tiles(write):
    path = write("board", "# two moves\n3 # the side\n1 2 3 # top\n8 4 5 // the middle\n7 6 0")
    assert solve(tiles.load(path, goal="snail").problem(1)).cost == 2
    assert "the goal blank-last" in (reason := solve(tiles.load(path).problem(1)).reason)
    assert "--goal snail" in reason
    assert tiles.Tiles(range(12), "snail", (3, 4)).goal == (1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6)


@pytest.mark.parametrize(
    ("puzzle", "text", "costs"),
    [
        (tiles, "1 2 3 // 4 5 6 // 7 0 8", [1]),
        (tiles, f"No. #,tiles\nQ#1,{in_line(NEAR)}\nQ#2,{in_line(FAR)}", [1, 2]),
        (sokoban, "######\n#    #\n\n### ##\n#@$ .#\n######", [2]),
        (rushhour, JAM.format("a", "") + "2003 edition", [1]),
    ],
)
def test_what_only_looks_bad_is_read(puzzle, text, costs, write):
    found = puzzle.load(write("file", text))
    assert [solve(found.problem(number)).cost for number in found.pick(None)] == costs


def test_a_mistake_in_a_big_board_makes_no_small_one(write):
    with pytest.raises(InputError, match=r"twice|needs each"):
        tiles.load(write("file", f"{NEAR}\n9 10 11\n12 13 14\n15 16 16"))
