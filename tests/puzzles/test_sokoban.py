import csv
import heapq
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.sokoban import Sokoban, load
from statesearch import InputError, solve
from tests.graphs import observable

WAYS = {"l": -1, "r": 1, "u": -1j, "d": 1j}


def parts(level):
    marks = {complex(x, y): mark for y, row in enumerate(level.split("/")) for x, mark in enumerate(row)}
    (player,), *rest = ({at for at in marks if marks[at] in kinds} for kinds in ("@+", "$*", ".*+", "#"))
    return player, *map(frozenset, rest)


def step(player, boxes, walls, way):
    to = player + way
    if to in walls or (to in boxes and to + way in walls | boxes):
        return None
    return to, boxes - {to} | {to + way} if to in boxes else boxes


def brute_force(level, metric):
    player, boxes, goals, walls = parts(level)
    order = itertools.count()
    heap, seen = [(0, 0, player, boxes)], set()
    while heap:
        cost, _, player, boxes = heapq.heappop(heap)
        if boxes == goals:
            return cost
        if (player, boxes) not in seen:
            seen.add((player, boxes))
            for after in filter(None, (step(player, boxes, walls, way) for way in WAYS.values())):
                heapq.heappush(heap, (cost + (metric == "moves" or after[1] != boxes), next(order), *after))
    return None


def assert_plays_out(level, letters):
    player, boxes, goals, walls = parts(level)
    for letter in letters:
        assert letter.isupper() == (player + WAYS[letter.lower()] in boxes)
        player, boxes = step(player, boxes, walls, WAYS[letter.lower()])
    assert boxes == goals


@pytest.mark.parametrize(
    ("level", "moves", "pushes"),
    [
        ("######/#*@$.#/######", 1, 1),
        ("######/#**  #/#**  #/#@$. #/######", 1, 1),
        (("######/### @#/#.$$ #/###.##/######"), 3, 2),
        ("#####/#+$ #/#   #/#####", 5, 1),
        ("#######/#@$.#*#/#######", 1, 1),
    ],
)
def test_case(level, moves, pushes, engine):
    assert [solve(Sokoban(level, metric), engine=engine).cost for metric in ("moves", "pushes")] == [
        moves,
        pushes,
    ]


@st.composite
def levels(draw):
    cells = draw(st.permutations(range(25)))
    inner = [cell for cell in cells if cell % 5 in (1, 2, 3) and 5 <= cell < 20]
    boxes = inner[: draw(st.integers(1, 3))]
    player, *rest = (cell for cell in cells if cell not in boxes)
    walls = rest[: draw(st.integers(0, 6))]
    goals = draw(st.permutations([cell for cell in cells if cell not in walls]))[: len(boxes)]
    marks = [
        "#" if cell in walls else ("@+" if cell == player else "$*" if cell in boxes else " .")[cell in goals]
        for cell in range(25)
    ]
    return "/".join(["#" * 7, *(f"#{''.join(marks[at : at + 5])}#" for at in range(0, 25, 5)), "#" * 7])


@given(levels(), st.sampled_from(["moves", "pushes"]))
def test_any_level_gets_its_optimum_on_both_engines(level, metric):
    python, compiled = (solve(Sokoban(level, metric), engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert python.cost == brute_force(level, metric)
    if python.solved:
        assert_plays_out(level, python.path)
        assert python.cost == sum(metric == "moves" or letter.isupper() for letter in python.path)


@given(levels())
def test_the_matching_is_the_cheapest_assignment(level):
    problem = Sokoban(level)
    rows = [problem.level.pushes[box] for box in problem.initial[1:]]
    if not problem.level.sealed_off:
        least = min(
            sum(row[goal] for row, goal in zip(rows, order, strict=True))
            for order in itertools.permutations(range(len(rows)))
        )
        assert min(problem.heuristic(problem.initial), 10_000) == min(least, 10_000)


ONE, TWO = "#####\n#@$.#\n#####\n", " ######\n #@$ .#\n ######\n"


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ((f"; My set\n; of 2 levels\n\n; 1\n\n{ONE}\n; 2\n\n{TWO}"), ["1", "2"]),
        (f"A set\n\n{ONE}; 1\n\n{TWO}; 2\n", ["1", "2"]),
        ((f"\ufeff{ONE}Title: A\n{TWO}Title: B").replace("\n", "\r\n"), ["A", "B"]),
        (f"{ONE}\n{TWO}".replace(" ", "-"), ["", ""]),
        (f"########\n# My set #\n########\n\n{ONE}\n{TWO}", ["", ""]),
    ],
)
def test_a_collection_as_people_save_it(text, titles, write):
    found = load(write("set.xsb", text))
    assert [(found.name(k), solve(found.problem(k)).cost) for k in found.pick(None)] == list(
        zip(titles, [1, 2], strict=True)
    )


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("#####/#@$ #/#####", ("1 boxes and 0 goals")),
        ("#####/# $.#/#####", "0 players"),
        ("## ##/#@$.#/#####", "open"),
        ("######/#@$.?#/######", "not part of a level"),
        ("#####/#@$./#####", "wall is open in row 2"),
    ],
)
def test_a_bad_level_names_its_fault(level, message):
    with pytest.raises(InputError, match=message):
        load(level)


@pytest.mark.parametrize("metric", ["pushes", "moves"])
@pytest.mark.parametrize("every", [6, pytest.param(1, marks=pytest.mark.slow)])
def test_microban_optima(every, metric, data):
    found = load(str(data / "sokoban" / "Microban.txt"), metric=metric)
    rows = list(
        csv.DictReader(
            (data / "sokoban" / "microban_optima_computed.tsv").read_text().splitlines(), delimiter="\t"
        )
    )
    assert (len(found), len(load(str(data / "sokoban" / "Original.xsb")))) == (155, 90)
    for row in rows[::every]:
        if row[f"min_{metric}"] != "NA":
            problem = found.problem(int(row["level"]))
            result = solve(problem, engine="compiled")
            assert result.cost == int(row[f"min_{metric}"])
            assert_plays_out("/".join(problem.level.rows), result.path)
