import pickle

import numpy as np
import pytest
from PIL import Image

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, load
from puzzles.rushhour import RushHour
from puzzles.sokoban import Sokoban
from puzzles.tiles import Tiles
from statesearch import InputError, show, solve
from statesearch.views import recording

pytestmark = pytest.mark.long

NASTY = "</script><b>[red]"
ROADS = [("S", NASTY, 4), ("S", "B", 1), ("B", NASTY, 2), (NASTY, "G", 5)]
PLACES = {"S": (0, 0), "B": (1, 1), NASTY: (2, 0), "G": (5, 1)}
PROBLEMS = {
    "terrain": load("S..#..../.#.#.##./.#...#.G").problem(1),
    "network": Route(Graph.from_edges(ROADS).locate(PLACES), "S", "G"),
    "tree": Route(Graph.from_edges(ROADS), "S", "G", estimates={"B": 7}),
    "tiles": Tiles([4, 1, 3, 7, 2, 6, 0, 5, 8]),
    "rushhour": RushHour("..B. XXB. .... ...."),
    "sokoban": Sokoban("######/#@ $.#/######"),
}


def counters(page):
    names = "expanded", "generated", "reopened"
    columns = [
        [int(text.replace(",", "")) for text in page.locator(f"dd.{name}").all_inner_texts()]
        for name in names
    ]
    return list(zip(*columns, strict=True))


def totals(shown):
    return [
        (run.result.stats.expanded, run.result.stats.generated, run.result.stats.reopened)
        for run in shown.runs
    ]


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_controls_work_and_the_counters_end_at_the_result(name, opened):
    page, shown = opened(PROBLEMS[name], ["astar", "dijkstra", "ida"])
    total, first = int(page.get_attribute("#scrubber", "max")), page.locator("#panels").screenshot()
    for control, step in [("#step", 1), ("#step", 2), ("#back", 1), ("#last", total), ("#first", 0)]:
        page.click(control)
        assert page.inner_text("#position") == f"{step} of {total}"
    page.keyboard.press("ArrowRight")
    assert page.input_value("#scrubber") == "1"
    page.locator("#scrubber").fill(str(total - 1))  # the last expansion, counted by the page itself
    assert counters(page) == totals(shown)
    page.keyboard.press("Home")
    page.select_option("#speed", "30")
    page.click("#play")
    page.get_by_text(f"{total} of {total}", exact=True).wait_for()
    assert (counters(page), page.inner_text("#play")) == (totals(shown), "Play")
    assert page.locator("#panels").screenshot() != first
    assert page.locator(".result").first.inner_text().startswith("cost ")


def test_pausing_stops_the_playback(opened):
    page, _ = opened(PROBLEMS["terrain"])
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.keyboard.press("Space")
    position = page.input_value("#scrubber")
    page.wait_for_timeout(900)
    assert (page.inner_text("#play"), page.input_value("#scrubber")) == ("Play", position)


def test_names_stay_text(opened):
    page, shown = opened(PROBLEMS["tree"], title=NASTY)
    page.click("#last")
    assert page.locator("b").count() == 0
    assert page.title() == page.inner_text("h1") == NASTY
    assert NASTY in page.locator(".node.path .label").all_text_contents()
    assert totals(shown)[0][2] == 1


def test_a_cut_recording_says_so(opened, monkeypatch):
    monkeypatch.setattr(recording, "MOST_STEPS", 3)
    page, shown = opened(PROBLEMS["terrain"])
    page.click("#last")
    assert page.inner_text(".cut") == "Only the first 3 expansions were recorded."
    assert page.inner_text("dd.expanded") == f"3 of {shown.runs[0].result.stats.expanded}"
    assert page.inner_text(".result").startswith("In the end, cost ")


def test_dijkstra_across_a_big_map_fits_in_three_megabytes(opened, tmp_path):
    page, shown = opened(Grid(np.ones((512, 512), bool), (0, 0), (511, 511)), ["dijkstra"])
    page.locator("#scrubber").fill(str(512 * 512 - 1))
    assert counters(page) == totals(shown)
    assert (tmp_path / "page.html").stat().st_size < 3_000_000


@pytest.mark.parametrize("name", PROBLEMS)
def test_pictures_and_animations(name, tmp_path):
    for suffix in ("png", "gif"):
        show(PROBLEMS[name], tmp_path / f"out.{suffix}")
        with Image.open(tmp_path / f"out.{suffix}") as image:
            assert (image.format, image.n_frames > 1) == (suffix.upper(), suffix == "gif")
            assert len(image.convert("RGB").getcolors(100_000)) > 4


def test_an_animation_of_a_wide_tree_shows_a_window_of_it(tmp_path):
    star = Route(Graph.from_edges([("S", f"leaf {k}", k + 1) for k in range(40)]), "S", "leaf 2")
    for suffix in "png", "gif":
        show(star, tmp_path / f"tree.{suffix}")
    with Image.open(tmp_path / "tree.png") as whole, Image.open(tmp_path / "tree.gif") as window:
        assert window.width < 1200 < whole.width


def test_an_unknown_kind_of_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.html, \.gif or \.png"):
        show(PROBLEMS["tiles"], tmp_path / "out.jpg")


def test_a_result_displays_in_a_notebook():
    assert "data:image/png" in solve(PROBLEMS["terrain"])._repr_html_()
    assert "data:image/gif" in solve(PROBLEMS["tiles"])._repr_html_()
    result = solve(PROBLEMS["tree"])
    assert "&lt;/script&gt;&lt;b&gt;" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)) == result
