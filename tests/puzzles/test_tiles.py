import csv
import itertools
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.tiles import Tiles, generate, load
from statesearch import InputError, check_heuristic, distances, solve
from statesearch.heuristics.by_name import resolve_heuristic
from tests.graphs import assert_legal, observable

SIZES = [(1, 4), (2, 2), (2, 3), (3, 2)]


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def eight_puzzle():
    return distances(Tiles([1, 2, 3, 4, 5, 6, 7, 8, 0]), engine="compiled")


@pytest.mark.parametrize("size", SIZES)
def test_the_parity_test_agrees_with_search(size):
    boards = list(itertools.permutations(range(size[0] * size[1])))
    for goal in boards[:: len(boards) // 5]:
        reachable = distances(Tiles(goal, goal, size))
        assert all(
            (Tiles(board, goal, size).why_unsolvable() is None) == (board in reachable) for board in boards
        )


def test_parity_depends_on_the_shape():
    assert solve(load("1 2 3 0 5 4", size="3x2").problem(1)).cost == 1
    assert solve(load("1 2 3 0 5 4", size="2x3").problem(1)).status == "unsolvable"


@pytest.mark.long
@pytest.mark.parametrize(
    "name", ["misplaced", "manhattan", "linear-conflict", "pdb:4-4", "pdb:7-1", "pdb:1.8/2.3.7"]
)
def test_each_heuristic_is_admissible_on_every_8_puzzle(name, eight_puzzle):
    h = resolve_heuristic(Tiles([1, 2, 3, 4, 5, 6, 7, 8, 0]), name)
    assert all(h(state) <= cost for state, cost in eight_puzzle.items())


def test_one_pattern_of_all_tiles_is_perfect():
    report = check_heuristic(Tiles([4, 0, 1, 2, 5, 3], [4, 0, 1, 2, 5, 3], (2, 3)), "pdb:5")
    assert (report.admissible, report.accuracy) == (True, 1)


def test_linear_conflict_is_not_counted_per_pair():
    problem = Tiles([3, 8, 1, 6, 5, 4, 0, 2, 7])
    assert (
        problem.manhattan(problem.initial)
        < resolve_heuristic(problem, "linear-conflict")(problem.initial)
        <= 26
    )


@given(st.permutations(range(6)), st.permutations(range(6)), st.sampled_from(SIZES[2:]), st.data())
def test_any_board_and_goal_on_both_engines(board, goal, size, data):
    problem = Tiles(board, goal, size)
    algorithm = data.draw(st.sampled_from(["astar", "ida"]))
    name = data.draw(st.sampled_from(["manhattan", "linear-conflict", "pdb:3-2"]))
    python, compiled = (solve(problem, algorithm, name, engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert python.cost == distances(problem).get(problem.goal)
    if python.solved:
        assert_legal(problem, python)


@pytest.mark.parametrize("name", ["default", "linear-conflict", "pdb:3-3-3-2"])
def test_the_optional_hooks_agree_with_the_plain_ones(name):
    assert (
        check_heuristic(Tiles(range(12), "blank-first", (3, 4)), name, max_states=100, samples=2000).faults
        == []
    )


def test_a_table_too_big_for_memory_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"needs [\d,.]+ GB"):
        solve(Tiles([1, 0, *range(2, 16)], "blank-first"), heuristic="pdb:15")


CLEAN = (1, 2, 3, 4, 5, 6, 7, 0, 8)


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3 4 5 6 7 0 8",
        "1,2,3,4,5,6,7,_,8",
        "123456708",
        "[[1,2,3],[4,5,6],[7,0,8]]",
        "3\n1 2 3\n4 5 6\n7 0 8\n",
        ("\ufeff3\r\n\r\n 1  2  3\r\n 4  5  6\r\n 7  .  8"),
        "My board\n1;2;3\n4;5;6\n7;0;8\n;;\n",
        "1;2;3\n4;5;6\n7;;8",
        "17 1 2 3 4 5 6 7 0 8",
        "1. 1 2 3 4 5 6 7 0 8",
        "# easy\n123\n456\n7_8",
        ("id\ttiles\toptimal\n1\t1 2 3 4 5 6 7 0 8\t1"),
    ],
)
def test_a_board_as_people_type_it(text, write):
    found = load(write("board.txt", text))
    assert [found.problem(k + 1).initial for k in range(len(found))] == [CLEAN]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3 4 5 6 7 8 8", "8 twice and no blank"),
        ("1 2 3 4 5 6 7 0 9", "9 among 9 cells and no 8"),
        ("1 2 3 4 5 0", "--size"),
        ("1 2 0 4 5 3\n0 1 2 4 5 3", "--size"),
        ("3\n1 2 3\n4 5 6", (":1: the size is 3")),
        ("1 2 3\n4 5\n7 8 0", ":2: 2 tiles"),
        ("", "no board"),
        ("99999999999\n1 2", "the size is"),
    ],
)
def test_a_bad_board_names_its_fault(text, message, write):
    with pytest.raises(InputError, match=message):
        load(write("board.txt", text))


@pytest.mark.parametrize("size", ["2x2", "3x3", "2x4", "3x4", "4x4", "1x5", "3x2"])
def test_generated_boards_are_solvable_and_read_back(size, write):
    text = generate(random.Random(1), count=5, size=size)
    found = load(write("boards.txt", text))
    assert text == generate(random.Random(1), count=5, size=size)
    assert [found.problem(k).why_unsolvable() for k in found.pick(None)] == [None] * 5


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("0 1 3 2\n1 0 3 2", [2, 1]),
        ("1,2,3\n4,5,6\n7,8,", [0]),
        ("\t1\n3\t2", [2]),
        ("2 3\n1 2 3\n4 0 5", [1]),
        ("Puzzle 1\n1 2\n0 3\nPuzzle 2\n1 2\n3 0", [1, 0]),
    ],
)
def test_small_boards_and_lists_of_them(text, costs, write):
    found = load(write("boards.txt", text))
    assert [solve(found.problem(k)).cost for k in found.pick(None)] == costs


def test_the_count_of_8_puzzles_at_each_distance(data, eight_puzzle):
    rows = table(data / "tiles" / "8puzzle_distance_distribution.tsv")
    assert eight_puzzle.counts() == {int(row["distance"]): int(row["states"]) for row in rows}


def test_princeton_files(data):
    for path in (data / "tiles" / "princeton").iterdir():
        problem = load(str(path)).problem(1)
        optimum = None if "unsolvable" in path.name else int(re.findall(r"\d+", path.stem)[-1])
        if optimum is None or optimum < 46:
            assert solve(problem, engine="compiled").cost == optimum, path.name


def test_korf_with_the_wrong_goal_gets_a_hint(data):
    result = solve(load(str(data / "tiles" / "korf100.txt")).problem(1))
    assert (result.status, result.stats.expanded) == ("unsolvable", 0)
    assert "--goal blank-first" in result.reason


@pytest.mark.parametrize(
    ("algorithm", "heuristic", "pick"),
    [
        ("astar", None, "2,9,12,79"),
        ("ida", "pdb:6-6-3", "1-12"),
        pytest.param(None, None, None, marks=pytest.mark.slow),
    ],
)
def test_korf_optima(algorithm, heuristic, pick, data):
    found, rows = (
        load(str(data / "tiles" / "korf100.txt"), goal="blank-first"),
        table(data / "tiles" / "korf100_optima.tsv"),
    )
    for number in found.pick(pick):
        assert solve(found.problem(number), algorithm, heuristic, engine="compiled").cost == int(
            rows[number - 1]["optimal"]
        )


def test_weighted_astar_solves_the_24_puzzles(data):
    path = data / "tiles" / "korf_felner_24puzzle_50.tsv"
    found = load(str(path), goal="blank-first")
    for number, row in enumerate(table(path), 1):
        result = solve(found.problem(number), "weighted:3", "linear-conflict", engine="compiled")
        assert int(row["optimal"]) <= result.cost <= 3 * int(row["optimal"])


class LongSlides(Tiles):
    """A move pushes one or two tiles along, and costs as much."""

    def successors(self, state):
        for way, child, _ in super().successors(state):
            yield way, child, 1
            for again, further, _ in super().successors(child):
                if again == way:
                    yield way, further, 2


def test_a_named_heuristic_is_worked_out_afresh_for_other_moves(engine):
    board = [8, 6, 7, 2, 5, 4, 3, 0, 1]
    result = solve(LongSlides(board), "astar", "manhattan", engine=engine)
    plain = Tiles(board).manhattan.__call__
    assert result.stats.expanded == solve(LongSlides(board), "astar", plain, engine=engine).stats.expanded
    assert result.cost == 31
