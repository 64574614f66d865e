import math
import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from puzzles.grid import Grid, GridMap, generate, load
from statesearch import InputError, solve
from tests.graphs import assert_legal, bellman_ford, observable

ROOT_2 = math.sqrt(2)
ALGORITHMS = ["astar", "jps", "bidirectional", "ida"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("rows", "options", "cost"),
    [
        ("S#/.G", {"corners": "never"}, 2),
        ("S#/.G", {"corners": "one"}, ROOT_2),
        ("S#/.G", {"corners": "always"}, ROOT_2),
        ("S#/#G", {"corners": "never"}, None),
        ("S#/#G", {"corners": "one"}, None),
        ("S#/#G", {"corners": "always"}, ROOT_2),
        ("S#G/...", {"moves": 4}, 4),
        ("S#G", {}, None),
        ("S./#G", {}, 2),
        ("G..S.G", {}, 2),
        ("S" + "." * 4999 + "G", {}, 5000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_case(rows, options, cost, algorithm, engine):
    problem = load(rows, **options).problem(1)
    result = solve(problem, algorithm, engine=engine)
    assert result.cost == cost
    if result.solved:
        assert_legal(problem, result)


def test_rounding_noise_reopens_nothing(engine):
    cells = np.ones((64, 64), bool)
    cells[62, 62:] = cells[62:, 62] = False
    result = solve(Grid(cells, (0, 0), (63, 63)), "astar", engine=engine)
    assert (result.status, result.stats.reopened, result.stats.expanded) == ("unsolvable", 0, 64 * 64 - 4)


def test_ida_ends_when_the_goal_is_walled_off():
    cells = np.ones((64, 64), bool)
    cells[62, 62:] = cells[62:, 62] = False
    assert solve(Grid(cells, (0, 0), (63, 63)), "ida", engine="compiled").status == "unsolvable"


def test_costs_below_one_scale_the_heuristic(engine):
    assert solve(load("S,.,G/0.25,0.25,0.25", moves=4).problem(1), engine=engine).cost == 1.75


@pytest.mark.parametrize(
    ("start", "goal"), [("1,0", "1,0"), ("1,0", "0,0"), ("0,0", "1,0"), ("-1,0", "0,0"), ("0,2", "0,0")]
)
def test_an_end_on_a_wall_or_off_the_map_is_bad_input(start, goal):
    with pytest.raises(InputError, match=r"on a wall|off the map"):
        load(".#./...", start=start, goal=[goal])


def test_manhattan_with_diagonal_moves_is_not_called_optimal():
    assert solve(load("S../..G").problem(1), heuristic="manhattan").guarantee == "none"
    assert solve(load("S../..G", moves=4).problem(1), heuristic="manhattan").optimal


@st.composite
def grids(draw, costs):
    width, height = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    cells = np.array(
        draw(st.lists(st.sampled_from(costs), min_size=width * height, max_size=width * height)), float
    )
    cells = cells.reshape(height, width)
    free = [(int(x), int(y)) for y, x in np.argwhere(cells < math.inf)]
    assume(free)
    ends = draw(st.lists(st.sampled_from(free), min_size=2, max_size=3))
    moves, corners = draw(st.sampled_from([(4, "never"), (8, "never"), (8, "one"), (8, "always")]))
    edges = []
    for a, (x, y) in enumerate(free):
        for b, (u, v) in enumerate(free):
            walls = ((u, y) not in free) + ((x, v) not in free)
            diagonal = (
                abs(x - u) == abs(y - v) == 1
                and moves == 8
                and walls <= ["never", "one", "always"].index(corners)
            )
            if diagonal or abs(x - u) + abs(y - v) == 1:
                edges.append((a, b, math.dist((x, y), (u, v)) * cells[v, u]))
    true = bellman_ford(len(free), edges, [free.index(ends[0])])
    return Grid(cells, ends[0], ends[1:], moves, corners), min(true[free.index(goal)] for goal in ends[1:])


def assert_optimal_on_both_engines(problem, least, algorithm, heuristic=None):
    python, compiled = (solve(problem, algorithm, heuristic, engine=each) for each in ("python", "compiled"))
    assert observable(python) == observable(compiled)
    assert (python.cost if python.solved else math.inf) == pytest.approx(least)
    if python.solved:
        assert_legal(problem, python)


@given(
    grids([0.25, 1, 3, math.inf]),
    st.sampled_from([None, "octile", "euclidean", "chebyshev", "differential:2"]),
)
def test_any_terrain_gets_its_optimum(case, heuristic):
    assert_optimal_on_both_engines(*case, "astar", heuristic)
    assert_optimal_on_both_engines(*case, "bidirectional")


@settings(max_examples=4 * settings().max_examples)
@given(grids([1, 1, math.inf]) | grids([2, 2, 2, 2, 2, math.inf]))
def test_jump_points_give_the_optimum_under_every_rule(case):
    assert_optimal_on_both_engines(*case, "jps")


@pytest.mark.parametrize(("moves", "corners"), [(4, "never"), (8, "never"), (8, "one"), (8, "always")])
def test_jump_points_on_larger_maps(moves, corners):
    rng = np.random.default_rng(0)
    for density in (0.05, 0.15, 0.3, 0.4):
        cells = rng.random((23, 37)) > density
        grid, free = GridMap.from_array(cells), np.argwhere(cells)[:, ::-1]
        for start, goal in rng.choice(free, (60, 2)):
            plain, jumping = (
                solve(Grid(grid, start, goal, moves, corners), each, engine="compiled")
                for each in ("astar", "jps")
            )
            assert jumping.cost == pytest.approx(plain.cost)
            assert jumping.stats.stored <= len(free)  # a cell is stored once, however it is reached


def test_jump_points_refuse_uneven_costs():
    with pytest.raises(InputError, match="cost the same"):
        solve(load("S2G").problem(1), "jps")


def test_zeros_are_not_guessed_at(write):
    with pytest.raises(InputError, match="wall=0"):
        Grid(np.array([[1, 0], [1, 1]]), (0, 0), (1, 1))
    assert solve(Grid(GridMap.from_array([[0, 1], [0, 0]], wall=1), (0, 0), (1, 1))).cost == 2
    with pytest.raises(InputError, match="--walls"):
        load("S10/00G")
    assert solve(load("S10/00G", walls="1", moves=4).problem(1)).cost == 3


@pytest.mark.parametrize(
    "text",
    [
        "S#G\n...\n",
        ("\ufeffS#G\r\n\r\n...  \r\n"),
        "My first maze\n\nS#G\n...",
        "S # G\n. . .",
        "S;#;G\n1;1,0;1\n",
        "  s#g\n  ___",
        "#####\n#S#G#\n#   #\n#####",
        "S\tX\tE\n.\t.\t.",
    ],
)
def test_a_maze_as_people_type_it(text, write):
    assert solve(load(write("maze.txt", text), moves=4).problem(1)).cost == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S.G\n..\n...", ":2: 2 cells"),
        ("S.G\n.?.", r":2: '\?' is not a cell"),
        ("..G", "no S"),
        ("S.S.G", "2 S"),
        ("type octile\nheight 2\nwidth 3\nmap\n...\n", "says 2 rows"),
        ("S;1,234;G", "--decimals"),
        ("type octile\nheight 99999999\nwidth 99999999\nmap\n", "8192x8192"),
    ],
)
def test_a_bad_map_names_its_fault(text, message, write):
    with pytest.raises(InputError, match=message):
        load(write("maze.txt", text))


@pytest.mark.parametrize(
    ("text", "walls", "cost"),
    [
        ("1.0e+00 9.0e+00 1.0e+00\n1.0e+00 2.0e+00 1.0e+00", None, 5),
        ("2 3\n.#.\n.#.", None, None),
        ("2 3\n1 9 1\n1 2 1", None, 5),
        ("0.0,1.0,0.0\n0.0,0.0,0.0", "1", 4),
        ("1.0,0.0,1.0\n1.0,0.0,1.0", "0", None),
        ("1,255,1\n2,5,2", "255", 10),
        ("1,-1,1\n1,1,1", "-1", 4),
        ("S#G\n   \n###", None, 4),
        ("S G\n# #", None, 2),
        ("S#G\n # \n   \n", None, 6),
        ("Test\nS#G\n...\n\nS = start\n# = wall", None, 4),
    ],
)
def test_no_row_or_wall_is_misread(text, walls, cost, write):
    assert (
        solve(load(write("map.txt", text), start="0,0", goal=["2,0"], moves=4, walls=walls).problem(1)).cost
        == cost
    )


@pytest.mark.parametrize("text", ["S #\n\n  G", "S,,1\n,,\n1,1,G", "S,#,G\n,,\n"])
def test_an_empty_row_that_may_be_floor_is_not_guessed_at(text, write):
    with pytest.raises(InputError, match=":2: this empty row"):
        load(write("map.txt", text))


def test_masks_and_images():
    masked = np.ma.array([[1, 1, 1], [1, 1, 1]], mask=[[0, 1, 0], [0, 0, 0]])
    image = GridMap.from_array(np.array([[0, 255, 0], [0, 0, 0]], np.uint8), wall=255)
    assert [solve(Grid(each, (0, 0), (2, 0), moves=4)).cost for each in (masked, image)] == [4, 4]


def test_a_scenario_finds_its_map_beside_it(write):
    write("my room.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.T.\r\n.SG\r\n")
    found = load(
        write(
            "a.scen",
            "version 1.0\r\n0 maps/old/my room.map 3 2 0 0 2 0 "
            "4.00\r\n0\tmy room.map\t3\t2\t1\t0\t0\t0\t1\n\n",
        )
    )
    assert solve(found.problem(1)).cost == 4
    with pytest.raises(InputError, match=r"a.scen:3: the start 1,0 is on a wall"):
        found.problem(2)


@pytest.mark.parametrize("style", ["rooms", "maze", "scatter"])
@pytest.mark.parametrize("size", ["5x5", "24x17", "33x40"])
def test_generated_maps_can_be_solved(style, size, write):
    assert solve(
        load(write("map.txt", generate(random.Random(0), size=size, style=style)), moves=4).problem(1)
    ).solved


@pytest.mark.parametrize("algorithm", ALGORITHMS[:3])
@pytest.mark.parametrize("every", [97, pytest.param(1, marks=pytest.mark.slow)])
def test_scenario_optima(every, algorithm, data):
    for path in sorted(set(data.glob("grids/*.scen")) - set(data.glob("grids/swamp*"))):
        found, lengths = (
            load(str(path)),
            [float(line.split()[-1]) for line in path.read_text().splitlines()[1:] if line.strip()],
        )
        assert len(found) == len(lengths)
        for number in range(len(found), 0, -every):
            cost = solve(found.problem(number), algorithm, engine="compiled").cost
            assert cost == pytest.approx(lengths[number - 1], abs=0.01), (path.name, number)


def test_ten_landmarks_save_two_thirds_of_the_expansions(data):
    found = load(str(data / "grids" / "16room_000.map.scen"))
    octile, landmarks = (
        sum(
            solve(found.problem(k), "astar", name, engine="compiled").stats.expanded
            for k in range(1, len(found), 10)
        )
        for name in ("octile", "differential:10")
    )
    assert 3 * landmarks <= octile


def test_on_a_big_map_the_default_builds_no_table_until_searches_have_repaid_it():
    cells = np.ones((520, 520), bool)
    cells[1:, 500] = False
    problem = Grid(cells, (0, 519), (519, 519))
    results = [solve(problem, engine="compiled") for _ in range(8)]
    assert (results[0].algorithm, results[-1].algorithm) == ("astar", "jps")
    assert results[0].cost == pytest.approx(results[-1].cost)
