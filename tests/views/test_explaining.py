"""What the pages tell a teacher, a player and a researcher, in each browser."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pytest
from playwright.sync_api import expect

from puzzles.graph import Graph, Route
from puzzles.grid import Grid, load
from puzzles.rushhour import RushHour
from puzzles.sokoban import Sokoban
from puzzles.tiles import Tiles
from statesearch import Problem, show, solve
from statesearch.lab.experiment import run_experiment
from statesearch.lab.report import write_report
from tests.graphs import Named

pytestmark = pytest.mark.long

DETOUR = load("S...#..../.##.#.##./.#9...#.G/.........", moves=4).problem(1)
PHONE = (390, 720)


class Knight(Problem):
    initial = (0, 0)

    def is_goal(self, square):
        return square == (7, 7)

    def successors(self, square):
        x, y = square
        for dx, dy in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]:
            if 0 <= x + dx < 8 and 0 <= y + dy < 8:
                yield (dx, dy), (x + dx, y + dy), 1

    def heuristic(self, square):
        return (14 - sum(square)) // 3


@dataclass(frozen=True)
class LongWindedState:
    missionaries: int
    cannibals: int


class Ferry(Problem):
    initial, reversible = LongWindedState(3, 4), True

    def goals(self):
        return [LongWindedState(3, 0)]

    def is_goal(self, state):
        return state.cannibals == 0

    def successors(self, state):
        for change in -1, 1:
            if 0 <= state.cannibals + change <= 4:
                yield change, LongWindedState(3, state.cannibals + change), 12338.5


def settled(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def view(page):
    """The middle of the first panel, in the drawing's units, and its scale."""
    settled(page)
    return json.loads(page.locator(".viewport").first.get_attribute("data-view"))


def middle(page):
    box = page.locator(".viewport").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pixel(page, x, y):
    """The colour at a place of a grid."""
    across, down, scale = view(page)
    code = """([x, y]) => {
        const canvas = document.querySelector("canvas");
        const at = [canvas.width / 2 + x * devicePixelRatio, canvas.height / 2 + y * devicePixelRatio];
        return [...canvas.getContext("2d").getImageData(...at.map(Math.round), 1, 1).data].slice(0, 3);
    }"""
    return page.evaluate(code, [(x - across) * scale, (y - down) * scale])


def is_inside(element, frame):
    inner, outer = element.bounding_box(), frame.bounding_box()
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_a_map_zooms_and_pans_by_wheel_drag_pinch_and_keys(opened):
    page, _ = opened(Grid(np.ones((300, 300), bool), (20, 20), (280, 280)))
    home, (x, y) = view(page), middle(page)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    page.wait_for_function(
        "(scale) => JSON.parse(document.querySelector('.viewport').dataset.view)[2] > scale", arg=home[2]
    )
    before = view(page)
    page.mouse.down()
    page.mouse.move(x + 50, y)
    page.mouse.up()
    assert view(page) == pytest.approx([before[0] - 50 / before[2], *before[1:]], abs=0.6)
    for kind, finger, across in (
        ("down", 7, -20),
        ("down", 8, 20),
        ("move", 8, 60),
        ("up", 7, -20),
        ("up", 8, 60),
    ):
        page.dispatch_event(
            ".viewport", f"pointer{kind}", {"pointerId": finger, "clientX": x + across, "clientY": y}
        )
    before, doubled = view(page), 2 * before[2]
    assert before[2] == pytest.approx(doubled)
    page.keyboard.press("z")
    page.keyboard.press("s")
    assert view(page) == pytest.approx([before[0], before[1] + 60 / (1.5 * doubled), 1.5 * doubled])
    page.keyboard.press("c")
    assert view(page) == home


def test_a_cell_tells_its_values_and_the_latest_expansion_is_marked(opened):
    page, _ = opened(DETOUR)
    page.locator("#scrubber").fill("1")
    (x, y), (across, down, scale) = middle(page), view(page)
    for cell, text in (
        ((1, 0), "1,0: cost 1, open, g 1, h 9, f 10"),
        ((2, 2), "2,2: cost 9, not reached"),
        ((4, 0), "4,0: wall"),
    ):
        page.mouse.move(x + (cell[0] + 0.5 - across) * scale, y + (cell[1] + 0.5 - down) * scale)
        expect(page.locator(".readout")).to_have_text(text)
    assert page.inner_text(".move") == "Expanded 0,0: cost 1, closed, g 0, h 10, f 10"
    assert pixel(page, 0.5 + 19 / scale, 0.5) == [0xC4, 0x00, 0x8F]
    assert page.locator("#speed option").first.inner_text() == "1/s"


def test_a_short_search_on_a_big_map_fills_the_view(opened):
    page, _ = opened(Grid(np.ones((500, 500), bool), (100, 100), (102, 101)))
    assert view(page) == pytest.approx([101, 101, 56], abs=1)
    assert page.title() == "Grid, from 100,100 to 102,101"
    page.click("#whole")
    assert view(page)[2] < 2


def test_a_network_names_its_ends_and_more_as_you_zoom(opened):
    places = {f"Station {x}-{y}": (x, y) for x in range(20) for y in range(20)}
    edges = [
        (f"Station {x}-{y}", f"Station {x + dx}-{y + 1 - dx}") for x, y in places.values() for dx in (0, 1)
    ]
    roads = Graph.from_edges([edge for edge in edges if edge[1] in places], undirected=True).locate(places)
    page, shown = opened(Route(roads, "Station 0-0", "Station 19-19"))

    def named():
        settled(page)
        return set(re.findall(r"Station [\d-]+", page.get_attribute("canvas", "aria-label")))

    far = named()
    assert {"Station 0-0", "Station 19-19"} <= far
    for _ in range(4):
        page.click("#closer")
    assert {"Station 9-9", "Station 9-10", "Station 10-9", "Station 10-10"} <= named()
    assert len(far) < 200
    page.click("#last")
    route = shown.runs[0].result.path
    assert page.locator(".route li").all_inner_texts() == route
    page.locator(".route button").nth(3).click()
    expect(page.locator(".readout")).to_contain_text(f"{route[3]}: closed, g 3,")
    assert page.inner_text(".route [aria-current=true]") == route[3]
    page.keyboard.press("Shift+ArrowUp")
    x, y = places[route[3]]
    expect(page.locator(".readout")).to_contain_text(f"Station {x}-{y + 1}: ")


def test_the_keyboard_points_at_cells_and_on_a_phone_the_values_are_below_the_map(opened):
    page, _ = opened(DETOUR, size=PHONE)
    for key in "Down", "Down", "Left", "Right":  # to the start, one down, against the edge, and one right
        page.keyboard.press(f"Shift+Arrow{key}")
    expect(page.locator(".readout")).to_have_text("1,1: wall")
    assert page.input_value("#scrubber") == "0"
    viewport, values = (page.locator(part).bounding_box() for part in (".viewport", ".readout"))
    assert values["y"] == pytest.approx(viewport["y"] + viewport["height"])
    assert pixel(page, 8.5, 2.5) == [0x00, 0x87, 0x5F]  # the goal has a colour that no wall has


def test_a_search_says_where_solve_would_pick_another():
    field = Grid(np.ones((100, 100), bool), (0, 0), (99, 80))
    assert solve(field).algorithm == "jps"
    titles = [show(*each).runs[0].title for each in ((field,), (field, None, ["astar"]), (DETOUR,))]
    assert titles == ["astar (solve tries jps first)", "astar", "astar"]


def test_the_list_of_moves_stays_under_the_pointer(opened):
    page, _ = opened(Tiles([8, 6, 7, 2, 5, 4, 3, 0, 1]))
    move = page.locator(".moves button").nth(14)
    before = move.bounding_box()
    page.mouse.click(before["x"] + 5, before["y"] + 5)
    assert (page.inner_text("#position"), move.bounding_box()) == ("15 of 31", before)


def test_breadth_first_search_promises_the_fewest_steps_only_where_the_page_shows_those(opened):
    sokoban, _ = opened(Sokoban("######/#.$  #/#   @#/######", "moves"), ["bfs"])
    assert sokoban.inner_text(".result") == "cost 3: no guarantee on the cost"
    assert "the fewest steps" in opened(Tiles([1, 2, 0, 3]), ["bfs"])[0].inner_text(".result")


def test_a_tile_slides_as_the_words_say_and_the_moves_can_be_clicked(opened):
    page, _ = opened(Tiles([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 13, 14, 15]))
    page.click("#step")
    assert (page.inner_text(".move"), page.text_content(".moved text")) == ("Move 1: Slide 13 left", "13")
    page.get_by_role("button", name="Slide 15 left").click()
    assert (page.inner_text("#position"), page.text_content(".moved text")) == ("3 of 3", "15")


def test_sokoban_and_rush_hour_speak_of_their_own_moves_and_costs(opened):
    page, _ = opened(Sokoban("######/#.$  #/#   @#/######"))
    assert sorted(page.locator(".moves li").all_inner_texts()) == ["Push left", "Walk left", "Walk up"]
    assert all(
        words in page.inner_text("#legend") for words in ("The cost counts pushes", "goal", "wall", "box")
    )
    page, _ = opened(RushHour("..B. XXB. .... ...."))
    page.click("#last")
    page.wait_for_timeout(400)
    way_out, car = page.locator(".exit").bounding_box(), page.locator(".piece.main").bounding_box()
    assert (way_out["x"], way_out["y"]) == pytest.approx((car["x"] + car["width"], car["y"]), abs=15)


def test_an_unsolvable_board_gives_its_reason(opened):
    assert "moves keep a parity" in opened(Tiles([2, 1, 3, 0]))[0].inner_text(".result")


def test_searches_side_by_side_show_their_guarantees_and_their_work(opened):
    page, shown = opened(DETOUR, ["dijkstra", "greedy", "astar", "weighted:2"])
    rows = page.locator("#summary tr").all()[1:]
    promises = [row.locator("td").nth(1).inner_text() for row in rows]
    assert promises == ["optimal", "no guarantee on the cost", "optimal", "within a factor of 2 of optimal"]
    work = [run.result.stats.expanded for run in shown.runs]
    assert ["least work" in row.inner_text() for row in rows] == [each == min(work) for each in work]


def test_the_view_follows_a_tree_to_its_goal(opened):
    page, _ = opened(Knight())
    page.click("#step")
    assert page.locator(".open-list li").all_inner_texts() == ["(2, 1) (f\xa04)", "(1, 2) (f\xa04)"]
    assert "(1, 2), cost 1" in page.locator(".node .move").all_text_contents()
    page.click("#last")
    frame = page.locator(".viewport")
    assert view(page)[2] >= 0.85
    assert is_inside(page.locator(".node", has_text="(7, 7)").locator("rect"), frame)
    page.click("#whole")
    settled(page)
    assert all(is_inside(box, frame) for box in page.locator(".node.path rect").all())


def test_labels_and_numbers_tell_states_apart(opened):
    page, _ = opened(Ferry())
    page.click("#last")
    assert page.locator(".node .label").all_text_contents() == [f"cannibals={n}" for n in (4, 3, 2, 1, 0)]
    assert page.locator(".node .values").nth(1).text_content() == "g 12338.5  h 0  f 12338.5"


def test_a_search_from_both_ends_is_two_trees_that_meet(opened):
    page, _ = opened(Ferry(), ["bidirectional"])
    page.click("#last")
    nodes = sorted(
        page.locator(".node.path").all(), key=lambda node: node.locator("rect").bounding_box()["y"]
    )
    costs = [float(node.locator(".values").text_content().split()[1]) / 12338.5 for node in nodes]
    turn = next(k for k in range(5) if costs[k] + costs[k + 1] == 4 and costs[k] == k)
    assert costs == [*range(turn + 1), *range(4 - turn, -1, -1)]
    assert [node.locator(".move").text_content() for node in nodes[1:-1]] == ["-1, cost 12338.5"] * 4


class ReturningKnight(Knight):
    reversible = True

    def goals(self):
        return [(4, 4)]

    def is_goal(self, square):
        return square == (4, 4)

    def heuristic(self, square):
        return 0


@pytest.mark.parametrize("size", [(1200, 800), PHONE])
def test_the_meeting_is_in_view_and_its_line_crosses_no_other_state(size, opened):
    page, _ = opened(ReturningKnight(), ["bidirectional"], size=size)
    page.click("#last")
    settled(page)
    line = page.locator(".edge.meeting").bounding_box()

    def is_crossed(box):
        is_level = box["y"] < line["y"] + line["height"] and line["y"] < box["y"] + box["height"]
        return is_level and box["x"] < line["x"] < box["x"] + box["width"]

    nodes = page.locator(".node:not(.hidden)").all()
    crossed = [node for node in nodes if is_crossed(node.locator("rect").bounding_box())]
    assert [node.locator(".label").text_content() for node in crossed] == ["(0, 4)", "(0, 4)"]
    assert all(is_inside(node.locator("rect"), page.locator(".viewport")) for node in crossed)
    expect(page.get_by_text("they meet")).to_be_visible()


def test_ida_shows_its_bound(opened):
    page, _ = opened(Knight(), ["ida"])
    page.click("#last")
    assert page.inner_text("p.move") == "Iteration 3, with the bound 6"


def test_a_depth_first_tree_has_a_node_for_each_path_and_the_real_costs(opened):
    page, _ = opened(Named("S>A 1, S>B 4, A>B 2, A>G 12, B>G 1"), ["iddfs"])
    page.click("#last")
    shown = page.locator(".node:not(.hidden)").all()
    texts = sorted(
        tuple(node.locator(part).text_content() for part in (".label", ".values", ".move")) for node in shown
    )
    assert [text for text in texts if text[0] == "B"] == [
        ("B", "steps 1", "1, cost 4"),
        ("B", "steps 2", "2, cost 2"),
    ]
    assert page.locator(".open-list li").all_inner_texts() == ["B"]


def luminance(colour):
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in np.array(colour) / 255
    ]
    return np.dot(linear, (0.2126, 0.7152, 0.0722)) + 0.05


def test_a_phone_in_the_dark_shows_every_panel(opened):
    page, _ = opened(DETOUR, ["dijkstra", "greedy", "astar"], size=PHONE, dark=True)
    page.click("#last")
    assert page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    boxes = [each.bounding_box() for each in page.locator(".viewport, #summary").all()]
    assert all(box["x"] + box["width"] <= PHONE[0] and box["y"] + box["height"] <= PHONE[1] for box in boxes)
    assert all(
        min(box["width"], box["height"]) >= 44
        for each in page.locator("button").all()
        if (box := each.bounding_box())
    )
    assert luminance(pixel(page, 0.5, 3.5)) / luminance(pixel(page, 1.5, 1.5)) > 4.5


def test_space_works_the_button_that_has_the_focus(opened):
    page, _ = opened(DETOUR)
    page.locator("#scrubber").fill("5")
    page.focus("#back")
    page.keyboard.press("Space")
    assert (page.input_value("#scrubber"), page.inner_text("#play")) == ("4", "Play")


def test_it_plays_inside_a_notebook(visit, tmp_path):
    (tmp_path / "notebook.html").write_text(show(DETOUR)._repr_html_(), "ascii", "xmlcharrefreplace")
    frame = visit(tmp_path / "notebook.html").frame_locator("iframe")
    frame.locator("body[data-ready] #last").click()
    assert frame.locator(".result").inner_text() == "cost 12: optimal"


def test_a_report_fits_a_phone(visit, write, tmp_path):
    settings = 'puzzle = "tiles"\nalgorithms = ["astar", "greedy"]\n[generate]\ncount = 2\nwalk = 9'
    run_experiment(write("exp.toml", settings), tmp_path / "out")
    page = visit(write_report(tmp_path / "out")[-1], size=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert page.inner_text(".verdict").startswith("Best: ")
