"""Any solution can be played: as text, or on a board whose pieces come and go."""

import numpy as np
import pytest
from PIL import Image

from puzzles.tiles import Tiles
from statesearch import InputError, Problem, ProblemError, show
from statesearch.drawing import Board, Piece
from statesearch.views.pieces import followed


class Pegs(Problem):
    initial = frozenset({0, 1, 3})

    def is_goal(self, pegs):
        return len(pegs) == 1

    def successors(self, pegs):
        for peg in sorted(pegs):
            for way in 1, -1:
                if peg + way in pegs and peg + 2 * way in set(range(5)) - pegs:
                    yield f"from {peg}", pegs - {peg, peg + way} | {peg + 2 * way}, 1

    def render(self, pegs):
        return "<b>\n" + "".join(".o"[cell in pegs] for cell in range(5))


class DrawnPegs(Pegs):
    colour = "teal"

    def draw(self):
        def frames(states, _):
            return [[Piece(peg, 0, role="a peg") for peg in pegs] for pegs in states]

        return Board(5, 1, frames, colours={"a peg": self.colour})


def test_a_labelled_piece_is_followed_while_others_come_and_go():
    king, moved, pawn = Piece(0, 0, label="K"), Piece(1, 0, label="K"), Piece(1, 0)
    assert followed([[pawn, king], [moved]]) == [[pawn, king], [None, moved]]


def test_a_gif_has_a_frame_for_each_state(tmp_path):
    show(Pegs(), tmp_path / "pegs.gif", view="solution")
    with Image.open(tmp_path / "pegs.gif") as picture:
        assert picture.n_frames == 3


def test_a_picture_has_the_colour_of_a_role(tmp_path):
    show(DrawnPegs(), tmp_path / "pegs.png")
    with Image.open(tmp_path / "pegs.png") as picture:
        columns = (np.asarray(picture) == (0, 128, 128)).all(axis=2).any(axis=0)
    assert 70 < columns.sum() < 100  # one peg is left


def test_slips_are_named(tmp_path):
    with pytest.raises(InputError, match="did you mean 'solution'"):
        show(Pegs(), view="solutions")
    with pytest.raises(ProblemError, match="no colour"):
        show(type("Odd", (DrawnPegs,), {"colour": "url(x)"})(), tmp_path / "pegs.html")


def test_a_puzzle_with_a_board_can_show_its_search():
    assert show(Tiles([1, 2, 0, 3]), view="search").kind == "tree"


@pytest.mark.long
def test_a_page_plays_the_text_of_each_state(visit, tmp_path):
    show(Pegs(), tmp_path / "pegs.html", view="solution")
    page = visit(tmp_path / "pegs.html")
    page.wait_for_selector("body[data-ready]")
    assert page.text_content("pre.state") == "<b>\noo.o."
    page.click(".moves button")
    assert (page.text_content("pre.state"), page.text_content(".move")) == ("<b>\n..oo.", "Move 1: from 0")


@pytest.mark.long
def test_pieces_leave_a_page_and_come_back(opened):
    page, _ = opened(DrawnPegs())
    counts = []
    for button in "first", "step", "step", "first":
        page.click(f"#{button}")
        counts.append(page.locator(".piece").count())
    assert counts == [3, 2, 1, 3]
    assert page.eval_on_selector(".piece rect", "shape => shape.style.fill") == "rgb(0, 128, 128)"
    assert "a peg" in page.text_content("#legend")


def on_a_board(frames):
    class Step(Problem):
        initial = 0

        def is_goal(self, x):
            return x == 1

        def successors(self, x):
            yield frozenset("edcba"), x + 1, 1

        def draw(self):
            return Board(np.int64(2), 1, frames)

    return Step()


@pytest.mark.parametrize("suffix", ["html", "gif"])
def test_pieces_take_numpys_numbers_and_any_label(suffix, tmp_path):
    problem = on_a_board(lambda states, actions: [[Piece(np.int64(x), 0, label=7)] for x in states])
    (run,) = show(problem, tmp_path / f"board.{suffix}").runs
    assert run.frames[1] == [Piece(1, 0, label="7")]
    assert run.captions[1][0] == "frozenset({'a', 'b', 'c', 'd', 'e'})"


@pytest.mark.parametrize("frames", [lambda x: [Piece(x, 0)], lambda states, actions: [Piece(0, 0)]])
def test_a_function_of_the_wrong_form_for_a_board_is_named(frames):
    with pytest.raises(ProblemError, match="a list of Pieces for each state"):
        show(on_a_board(frames))
