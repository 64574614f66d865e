import random
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from puzzles.rushhour import Car, RushHour, generate, load
from statesearch import InputError, check_heuristic, solve
from tests.graphs import assert_legal, observable

ROWS = ["AA...O", ".....O", "XX...O", "...QQQ", "....CC", "..RRR."]


def exit_row(row):
    return "/".join(["......"] * 2 + [row] + ["......"] * 3)


def test_slides_and_steps(engine):
    assert [
        solve(RushHour(exit_row("XX...."), metric), engine=engine).cost for metric in ("slides", "steps")
    ] == [1, 4]


@pytest.mark.parametrize("row", ["XX.BB.", "XX..x."])
def test_no_way_out(row):
    assert solve(RushHour(exit_row(row))).status == "unsolvable"


@st.composite
def lots(draw):
    width, height, cars, taken = draw(st.integers(4, 5)), 5, [], set()
    spots = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    for spot, length, horizontal in draw(
        st.lists(st.tuples(spots, st.integers(2, 3), st.booleans()), min_size=9, max_size=16)
    ):
        car = Car(str(len(cars)), *spot, length, horizontal)
        if all(x < width and y < height and (x, y) not in taken for x, y in car.cells()):
            cars.append(car)
            taken.update(car.cells())
    assume(cars)
    walls = [spot for spot in draw(st.lists(spots, max_size=1)) if spot not in taken]
    return RushHour(cars, draw(st.sampled_from(["slides", "steps"])), size=(width, height), walls=walls)


def brute_force(problem):
    lot, layer, depth = problem.lot, {problem.initial}, 0
    seen = set(layer)

    def legal(state):
        cells = [*lot.walls, *(cell for car in lot.placed(state) for cell in car.cells())]
        return len(set(cells)) == len(cells) and all(
            0 <= x < lot.width and 0 <= y < lot.height for x, y in cells
        )

    def moves(state):
        for k in range(len(state)):
            for way in (-1, 1):
                for far in range(1, 2 if problem.steps else 9):
                    if not legal(moved := (*state[:k], state[k] + way * far, *state[k + 1 :])):
                        break
                    yield moved

    while layer:
        if any(not legal((state[0] + 1, *state[1:])) and state[0] == lot.exit for state in layer):
            return depth
        layer, depth = {moved for state in layer for moved in moves(state)} - seen, depth + 1
        seen |= layer
    return None


@given(lots(), st.sampled_from(["blockers", "blockers-of-blockers"]))
def test_any_lot_gets_its_optimum_on_both_engines(problem, heuristic):
    python, compiled = (solve(problem, heuristic=heuristic, engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert python.cost == brute_force(problem)
    if python.solved:
        assert_legal(problem, python)


@given(lots())
def test_blockers_of_blockers_is_admissible_and_never_weaker(problem):
    report = check_heuristic(problem, "blockers-of-blockers", against="blockers")
    assert report.admissible
    assert report.rival[2] == 0


def test_blockers_of_blockers_sees_more():
    assert check_heuristic(RushHour("/".join(ROWS)), "blockers-of-blockers", against="blockers").rival[1] > 0


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "".join(ROWS),
        "\ufeff" + "\r\n".join(ROWS) + "\r\n\r\n",
        ("Card one\n\n") + "\n".join(ROWS),
        "\n".join(map(" ".join, ROWS)),
        "\n".join(map(";".join, ROWS)),
        "\n\n".join(ROWS),
        "\n".join(ROWS).replace(".", "_"),
        "04 " + "".join(ROWS).replace("A", "B").replace("X", "A").replace(".", "o") + (" 99"),
        "\n".join(ROWS).replace("X", "r"),
        "Jam\n6\n0 2 h 2\n0 0 h 2\n5 0 v 3\n3 3 h 3\n4 4 h 2\n2 5 h 3\n.",
        "Car;Orientation;Col;Row;Length\nAB;H;1;1;2\nX;h;1;3;2\nO;V;6;1;3\nQ;H;4;4;3\nC;H;5;5;2\nR;H;3;6;3",
    ],
)
def test_a_board_as_people_type_it(text, write):
    found = load(write("board6x6.txt", text))
    assert (len(found), solve(found.problem(1)).cost) == (1, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(ROWS).replace("CC", ".O"), r"board.txt:1: car O is bent"),
        ("".join(ROWS)[1:], "35 cells"),
        ("\n".join(ROWS).replace("X", "B").replace("A", "D"), "no target"),
        ("\n".join(ROWS)[:-1], ("differ in length")),
        ("car,orientation,col,row,length\nX,H,1,3,2", "--size"),
        ("Jam\n6\n0 2 h 2\n1 1 v 2\n.", "overlaps"),
        ("Jam\n6\n5 2 h 2\n.", "outside"),
        ("", "no board"),
    ],
)
def test_a_bad_board_names_its_fault(text, message, write):
    with pytest.raises(InputError, match=message):
        load(write("board.txt", text))


def test_numbered_boards_and_a_note_on_one_that_is_not_square(write):
    found = load(write("boards.txt", "\n".join(["#1", *ROWS, "2", *ROWS[:5]])))
    assert (len(found), found.notes) == (2, ["line 9: a board of 5 rows and 6 columns"])


def test_no_car_is_lost_or_mistaken_for_the_target():
    card = "AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR."
    assert [solve(load(each).problem(1)).cost for each in (card, card.lower(), card.replace("O", "o"))] == [
        8,
        8,
        8,
    ]
    with pytest.raises(InputError, match="either A or P"):
        load("AA..../...B../.PPB../....../....../......")


def test_generated_boards_take_the_slides_that_they_say(write):
    text = generate(random.Random(2), count=3)
    found = load(write("boards.txt", text))
    assert [solve(found.problem(k)).cost for k in (1, 2, 3)] == [int(line[:2]) for line in text.splitlines()]


@pytest.mark.parametrize("every", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_fogleman_optima(every, data):
    path = data / "rushhour" / "fogleman_sample.txt"
    found, lines = load(str(path)), path.read_text().splitlines()
    assert len(found) == len(lines) == 12_652
    for number in range(len(lines), 0, -every):
        assert solve(found.problem(number), engine="compiled").cost == int(lines[number - 1][:2])


def test_the_forty_cards(data):
    found = load(str(data / "rushhour" / "jams.txt"))
    depths = re.findall(r"Jam-\d+ +\| +\d+ +(\d+)", (data / "rushhour" / "jams_RESULTS.txt").read_text())
    assert [solve(found.problem(k), engine="compiled").cost for k in found.pick(None)] == list(
        map(int, depths)
    )


def test_every_course_board_and_letter_grid_is_read(data):
    for path in [*data.glob("rushhour/uva/*"), *data.glob("rushhour/letter_grids/*")]:
        problem = load(str(path)).problem(1)
        assert problem.lot.names[0] == "X"
        if problem.lot.width == 6:
            assert_legal(problem, solve(problem))
