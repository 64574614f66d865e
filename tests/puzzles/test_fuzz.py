"""Any text gives problems or one of our errors."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles import graph, grid, rushhour, sokoban, tiles
from statesearch import InputError, solve
from statesearch.reading.files import archived

pytestmark = pytest.mark.long

ROADS = "from,to,cost\n1,2,1.5\n2,3,2\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"
READERS = {
    "tiles": (tiles.load, ["3\n1 2 3\n4 5 6\n7 0 8\n", "1 1 2 3 0\n2 1 0 3 2\n", "id\ttiles\n1\t1 2 3 0"]),
    "rushhour": (
        rushhour.load,
        [
            "..B.\nXXB.\n..x.\n....",
            "02 oooBoooooBooAAoBoooooooooooooooooooo 14",
            "J\n4\n0 1 h 2\n2 0 v 2\n.",
            "car,orientation,col,row,length\nX,H,1,2,2",
        ],
    ),
    "grid": (
        lambda name: grid.load(name, start="0,0", goal=["2,0"]),
        [
            MAP,
            "S#G\n.2.",
            "1;0,5;1\n#;1;1",
            "P2\n3 1\n255\n255 200 255\n",
            "image: a.pgm\nresolution: 1\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.2",
        ],
    ),
    "scenario": (grid.load, ["version 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t4\n"]),
    "graph": (
        lambda name: graph.load(name, start="1", goal=["2"]),
        [
            ROADS,
            ",1,2\n1,0,3\n2,-,0",
            "c x\np sp 2 1\na 1 2 5\n",
            "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1.5",
            "%%MatrixMarket matrix array real symmetric\n2 2\n0\n3\n0",
            'graph [ node [ id 1 label "1" ] node [ id 2 ] edge [ source 1 target 2 weight 2 ] ]',
            '{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": 1, "target": 2, "weight": 2}]}',
            "1 2 {'weight': 2}\n2 3 {}",
            "#a\n# GMT b\n1 2 3\n2 3",
            "1 1\n2 {'weight': 2}\n2 0",
            '<gexf><graph><nodes><node id="1"/></nodes><edges>'
            '<edge source="1" target="2" weight="2"/></edges></graph></gexf>',
            (
                '<graphml><key id="w" attr.name="weight"/><graph><edge source="1" '
                'target="2"><data key="w">3</data></edge></graph></graphml>'
            ),
        ],
    ),
    "coordinates": (
        lambda name: graph.load("a.gr", start="1", goal=["2"], coordinates=name),
        ["id,lat,lon,name\n1,0,0,A\n2,0,1,B\n", "p aux sp co 2\nv 1 0 0\nv 2 5 5\n"],
    ),
    "estimates": (
        lambda name: graph.load("a.csv", start="1", goal=["3"], estimates=name),
        ["node,h\n1,3\n2,1.5\n"],
    ),
    "queries": (
        lambda name: graph.load("a.csv", queries=name),
        ["start,goal\n1,3\n", "c x\np aux sp p2p 2\nq 1 3\nq 2 3"],
    ),
    "sokoban": (
        sokoban.load,
        [
            "; 1\n######\n#@$ .#\n######\n",
            '<SokobanLevels><Level Id="a"><L>#####</L><L>#@$.#</L><L>#####</L></Level></SokobanLevels>',
        ],
    ),
}
BITS = st.sampled_from(
    [*"\n\n ,;\t\"'#.-019@$xXSG/e_²", "", "", "-1", "1e999", "9" * 30, "nan", "\n\n"]
) | st.text(max_size=3)


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(BITS) + text[at + draw(st.sampled_from([0, 1, 1, 2, 8])) :]
    return text.encode()


@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=4 * settings().max_examples)
@given(data=st.data())
def test_a_reader_gives_problems_or_an_input_error(kind, data):
    read, samples = READERS[kind]
    content = data.draw(damaged(samples) | damaged(samples) | st.binary(max_size=20))
    files = {"file4x4": content, "a.map": MAP.encode(), "a.csv": ROADS.encode(), "a.gr": b"p sp 2 1\na 1 2 5"}
    files["a.pgm"] = b"P2 3 1 255 255 255 255 "
    with archived(files), contextlib.suppress(InputError):
        found = read("file4x4")
        assert len(found) > 0
        solve(found.problem(1), "astar", engine="python", expansion_limit=20)
