"""`any-angle` and `line_of_sight`, held against exact geometry."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from puzzles.grid import Grid, GridMap, load
from statesearch import InputError, Search, show, solve

RULES = st.sampled_from(["never", "one", "always"])
HALF = Fraction(1, 2)


def overlap(start, end, cell):
    """The part of a line, from 0 to 1, that lies in a cell's closed square. It is negative if none does."""
    first, last = Fraction(0), Fraction(1)
    for here, there, centre in zip(start, end, cell, strict=True):
        if here == there and here != centre:
            return -1, None
        if here != there:
            low, high = sorted((centre + side - here) / (there - here) for side in (-HALF, HALF))
            first, last = max(first, low), min(last, high)
    return last - first, first


def exactly_clear(is_open, start, end, corners):
    met = [overlap(start, end, (int(x), int(y))) for y, x in np.argwhere(~is_open)]
    touches = [where for length, where in met if length == 0]
    most = {"never": 0, "one": 1, "always": 2}[corners]
    return all(length <= 0 for length, _ in met) and all(touches.count(each) <= most for each in touches)


@st.composite
def maps(draw):
    shape = draw(st.integers(1, 9)), draw(st.integers(1, 12))
    is_open = draw(
        arrays(bool, shape, elements=st.sampled_from([True, True, True, False]), fill=st.nothing())
    )
    ends = [(draw(st.integers(0, shape[1] - 1)), draw(st.integers(0, shape[0] - 1))) for _ in range(3)]
    for x, y in ends:
        is_open[y, x] = True
    return is_open, ends


@given(maps(), RULES)
def test_line_of_sight_is_exact(drawn, corners):
    is_open, (start, *_) = drawn
    ground = GridMap.from_array(is_open)
    for y, x in np.ndindex(is_open.shape):
        expected = exactly_clear(is_open, start, (x, y), corners)
        assert (
            ground.line_of_sight(start, (x, y), corners)
            == ground.line_of_sight((x, y), start, corners)
            == expected
        )


@given(maps(), RULES, st.sampled_from([1, 2.5, 0]), st.sampled_from([None, 0, 2, 1e15]))
def test_a_path_is_clear_and_no_longer_than_the_grids(drawn, corners, cell_cost, paid):
    is_open, (start, other, goal) = drawn
    ground = GridMap.from_array(np.where(is_open, cell_cost, math.inf), wall=math.inf)
    problem, starts = (
        Grid(ground, start, goal, corners=corners),
        None if paid is None else {other: 1, start: paid},
    )
    result, compiled = (
        solve(problem, "any-angle", starts=starts, engine=each) for each in ("python", "compiled")
    )
    best = solve(problem, "dijkstra", starts=starts, engine="python")
    assert (result.status, result.path, result.stats.expanded) == (
        best.status,
        compiled.path,
        compiled.stats.expanded,
    )
    if result:
        lines, first = list(pairwise(result.path)), (starts or {start: 0})[result.path[0]]
        assert all(exactly_clear(is_open, *line, corners) for line in lines)
        assert result.cost == pytest.approx(first + cell_cost * sum(math.dist(*line) for line in lines))
        assert result.cost <= best.cost + 1e-9 + 4 * math.ulp(best.cost)
        assert (result.path[-1], result.guarantee, result.lower_bound) == (goal, "none", None)
        assert len(lines) <= 1 or not exactly_clear(is_open, result.path[0], goal, corners)
    else:
        assert result.closest == best.closest


@pytest.mark.parametrize(
    ("rows", "corners", "cost"),
    [
        ("S#./.../..G", "never", 1 + 5**0.5),
        ("S#./.../..G", "one", 8**0.5),
        ("S.#../....G", "never", 2 + 5**0.5),
        ("S...#/....G", "never", 17**0.5),
    ],
)
def test_known_traps(rows, corners, cost):
    assert solve(load(rows, corners=corners).problem(1), "any-angle").cost == pytest.approx(cost)


def test_open_ground_takes_one_line_and_little_search():
    result = solve(Grid(np.ones((200, 300), bool), (3, 190), (280, 7)), "any-angle")
    assert (result.path, result.actions) == ([(3, 190), (280, 7)], [(277, -183)])
    assert result.stats.expanded < 200 * 300 / 20


def test_uneven_costs_are_refused():
    with pytest.raises(InputError, match="every open cell to cost the same"):
        solve(Grid([[1, 2, 1]], (0, 0), (2, 0)), "any-angle")


@given(drawn=maps(), corners=RULES, data=st.data())
def test_a_waiting_search_is_right_for_the_map_as_it_is(drawn, corners, data, engine):
    is_open, (start, goal, _) = drawn
    ground = GridMap.from_array(is_open)
    problem = Grid(ground, start, goal, corners=corners)
    search = Search(problem, "any-angle", engine=engine)
    for _ in range(8):
        result = search.run(expansion_limit=2)
        assert all(exactly_clear(is_open, *line, corners) for line in pairwise(result.closest))
        y, x = (data.draw(st.integers(0, size - 1)) for size in is_open.shape)
        is_open[y, x] = not is_open[y, x]
        ground.set_cost((x, y), 1 if is_open[y, x] else math.inf)
    result, best = search.run(), solve(problem, "dijkstra", engine="python")
    assert result.status == best.status
    assert all(exactly_clear(is_open, *line, corners) for line in pairwise(result.states))
    assert not result or result.cost <= best.cost + 1e-9


def test_the_terminal_and_pages_draw_it(cli, tmp_path):
    assert cli("solve", "grid", "S..../....G", "--algorithm", "any-angle").stdout.startswith(
        "S**..\n...*G\n\nto 4,1\n"
    )
    (run,) = show(load("S.#../....G").problem(1), tmp_path / "page.html", "any-angle").runs
    assert (run.result.path[-1], len(run.result.path)) == ((4, 1), 3)
    assert "any-angle" in (tmp_path / "page.html").read_text()


def test_a_page_has_the_cost_of_each_expanded_cell():
    (run,) = show(Grid([[True] * 4], (0, 0), (3, 0)), None, "any-angle").runs
    assert list(run.recording.g)[:3] == [0, 1, 2]
