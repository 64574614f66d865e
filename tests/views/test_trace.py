from dataclasses import dataclass

from PIL import ImageFont

from statesearch import Problem, trace
from statesearch.views import labels
from statesearch.views.pictures.style import font_of
from tests.graphs import Named

ROADS = Named("S>A 1, S>B 4, A>G 5, B>G 1", S=2, A=2, B=1)


def test_a_trace_has_the_open_and_closed_lists():
    steps = trace(ROADS)
    assert steps.rows[1] == [2, "A", "1", "2", "3", "B (5), G (6)", "S, A"]
    assert (steps.result.cost, "G (goal)" in str(steps), "<td" in steps._repr_html_()) == (5, True, True)


def test_that_of_ida_has_its_iterations_and_bounds():
    steps = trace(ROADS, "ida")
    rows = [dict(zip(steps.headings, row, strict=True)) for row in steps.rows]
    assert [(row["iteration"], row["bound"], row["path"], row["dropped (f)"]) for row in rows] == [
        (1, "2", "S", "A (3), B (5)"),
        (2, "3", "S", "B (5)"),
        (2, "3", "S > A", "G (6)"),
        (3, "5", "S", ""),
        (3, "5", "S > A", "G (6)"),
        (3, "5", "S > B", ""),
        (3, "5", "S > B > G", ""),
    ]


@dataclass(frozen=True)
class Bag:
    size: int
    holds: frozenset


class Packing(Problem):
    initial = Bag(5, frozenset())

    def is_goal(self, bag):
        return len(bag.holds) == 5

    def successors(self, bag):
        letter = "ebdac"[len(bag.holds)]
        yield letter, Bag(bag.size, bag.holds | {letter}), 1


def test_a_trace_shows_the_fields_that_vary_and_sorts_sets():
    assert trace(Packing()).rows[-1][1] == "holds=frozenset({'a', 'b', 'c', 'd', 'e'}) (goal)"


def test_labels_differ_wherever_states_and_numbers_do():
    states = [(*range(300), last, *range(300)) for last in range(3)]
    assert len(set(map(tuple, labels.state_labels(ROADS, states)))) == 3
    values = [12338.5, 1 / 3, 0.3334, 2.0]
    assert list(map(labels.number_labels(values), values)) == ["12338.5", "0.3333", "0.3334", "2"]


def test_pictures_have_letters_beyond_ascii():
    def drawn(font, letter):
        return bytes(font.getmask(letter))

    ours, pillows = font_of(20), ImageFont.load_default(20)
    assert drawn(pillows, "Ж") == drawn(pillows, "\uffff")
    assert all(drawn(ours, letter) != drawn(ours, "\uffff") for letter in "üãŁЖΩ")
