"""A file gets its right answer or a question, and never another file's answer."""

import pytest

from puzzles import graph, grid, rushhour, sokoban, tiles
from statesearch import InputError, solve


def costs(found):
    return [solve(found.problem(k)).cost for k in range(1, len(found) + 1)]


def graphml(inside, default="directed"):
    return f'<graphml><graph edgedefault="{default}">{inside}</graph></graphml>'


BACK = '<edge source="G" target="S" {}/>'


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [
        ("Source,Target,Type,Weight\nM,S,Undirected,4\nM,G,Directed,1\nG,S,Directed,1", {}, 5),
        ("Source,Target,Type,Weight\nS,M,road,4\nG,M,rail,1", {}, None),
        ("from,to,oneway\nM,S,0\nM,G,1", {}, 2),
        ("from,to,directed,km\nG,S,FALSE,6", {}, 6),
        ("from,to,two-way,km\nG,S,no,6", {}, None),
        ("% sym unweighted\nG S\nG X", {}, 1),
        ("LINK,P,Q,t0\n1,S,M,4\n2,M,G,2", {"weight": "t0"}, 6),
        ("# target,source,weight\nG,S,4\nS,G,1", {}, 4),
        ("# roads in km\nG S 4\nS G 1", {}, 1),
        ("4 S M\n2 M G", {"weight": "1"}, 6),
        ('from,to,weight\nS,"# 7",1\n"# 7",G,1\nS,G,5', {}, 2),
        ("from,to,weight\nS,% x,1\n% x,G,1\nS,G,5", {}, 2),
        ("S # 1\n# G 1\nS G 5", {}, 2),
        ("S,M,1\n# M,G,1\nS,G,5\nG,M,1", {}, 5),
        ("start,end,1\nS,start,1\nend,G,1", {}, 3),
        ("node1,node2\nS,node1\nnode2,G", {}, 3),
        ("source,target,weight\nS,source,1\ntarget,G,1", {}, None),
        ("S T,U V\n\nS,G\nG,X", {"start": "S T", "goal": ["U V"]}, 1),
        ("1 2 1\n2 3 1\n3 4 2\n4 5 1", {"start": "1", "goal": ["5"]}, 5),
        ("0 1 4\n1 0 4\n1 2 0", {"start": "0", "goal": ["2"], "layout": "edges"}, 4),
        ("0 1 4\n1 0 4\n1 2 0", {"start": "2", "goal": ["0"], "layout": "matrix"}, 1),
        ("0 1 4\n1 2 4\n0 2 9", {"start": "0", "goal": ["2"]}, 8),
        ("0 inf 4\n1 0 4\n1 2 0", {"start": "0", "goal": ["1"]}, 6),
        (graphml(BACK.format('directed="0"')), {}, 1),
        (graphml(BACK.format('directed="1"'), "undirected"), {}, None),
        (graphml(f'<node id="n"><graph edgedefault="undirected">{BACK.format("")}</graph></node>'), {}, 1),
        (
            graphml(
                f'<node id="n"><graph edgedefault="directed">{BACK.format("")}</graph></node>', "undirected"
            ),
            {},
            None,
        ),
    ],
)
def test_a_graph_is_read_as_it_is_meant(text, options, cost, write):
    assert costs(graph.load(write("roads", text), **{"start": "S", "goal": ["G"], **options})) == [cost]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g", '<gxl><graph><edge from="S" to="G"/></graph></gxl>', "GXL"),
        ("g", '<roads><edge from="S" to="G"/></roads>', "XML, but not GraphML"),
        ("g", "digraph roads {\nS -> G\n}", "DOT"),
        ("g", "NAME: t\nNODE_COORD_SECTION\n1 0 0\n2 3 4", "TSPLIB"),
        ("g", "*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("g", "p edge 2 1\ne 1 2", "DIMACS"),
        ("g", "1 S\n2 G\n#\n1 2", "Trivial Graph Format"),
        ("g.sif", "S pp G\nS pp H", "SIF"),
        ("g", "1 2 3\n2 3 4\n3 4 1\n4 1 2", "adjacency list"),
        ("g", "S A G\nA G S", "adjacency list"),
        ("g", "0 1 4\n1 0 4\n1 2 0", "--layout"),
        ("g", "1 2 3\n4 5 6\n7 8 9", "--layout"),
        ("g", "start,end\nS,start\nend,G", ":1: this may be a header or an edge"),
        ("g", "S;G;1\nS,M,4\nM,G,4\nG,X,1", ":1: this may be a title or a row"),
        ("g", "code,p,q,cost\nx,S,M,1\ny,M,G,1", "call.* from and to"),
        ("g", "A1 S M\nA1 M G\nA2 M X", "call.* from and to"),
        ("g", "from,to,oneway\nS,G,-1", ":2: '-1' under oneway"),
        ("g", "source,target,cost,reverse_cost\nG,S,1,1", "reverse_cost"),
        ("g", "5 3\n1 3\n3 4\n4 5", "may count the nodes"),
        ("g", graphml('<hyperedge><endpoint node="S"/></hyperedge>'), "hyperedges"),
        ("g", graphml(BACK.format('directed="perhaps"')), "true or false"),
    ],
)
def test_a_graph_that_could_be_misread_is_refused(name, text, message, write):
    with pytest.raises(InputError, match=message):
        graph.read_graph(write(name, text))


def test_a_first_row_of_nodes_is_not_taken_for_a_header(write):
    roads = write("roads.csv", "h,start,1\nstart,goal,2")
    found = graph.load(roads, start="h", goal=["goal"], estimates=write("h.csv", "h,3\nstart,2"))
    assert found.problem(1).heuristic(found.problem(1).initial) == 3
    with pytest.raises(InputError, match="header or a query"):
        graph.load(roads, queries=write("ask.csv", "start,goal\nh,goal"))


BIG, SMALL = "." * 12 + "XX" + "." * 22, "..B.XXB........."


@pytest.mark.parametrize(
    ("puzzle", "text", "expected"),
    [
        (rushhour, f"01 {BIG} 5\n02 {SMALL.replace('.', 'o')} 9\n01 {BIG} 5", [1, 2, 1]),
        (rushhour, f"{BIG}\neasy one: {SMALL}\nDifficult puzzles\n{BIG}", [1, 2, 1]),
        (rushhour, f"{BIG}\nthe second: ..B./XXB./..../....", [1, 2]),
        (sokoban, "#####\n#@$.#\n#####\n\n6#|#@$-.#|6#\n\n7#\n#@$2-.#\n7#", [1, 2, 3]),
        (sokoban, "#####\n#pb.#\n#####\n\n2(3#)|#.-bp#|6#", [1, 2]),
        (sokoban, "Made 20201231.\n; #@$.# is the least\n#####\n#@$.#\n#####", [1]),
        (tiles, "#1 1 2 3 4 5 6 7 0 8\n# 1 2 3 4 5 6 7 8 0\n#2: 1 2 3 4 5 6 0 7 8", [1, 2]),
        (tiles, "name,tiles\nfirst,1 2 3 4 5 6 7 0 8\nsecond,123456078", [1, 2]),
        (tiles, "Korf 1985, 100 of the 15-puzzle, 2020-01-02\n1 2 3 4 5 6 7 0 8", [1]),
        (grid, "sxg\n...", [4]),
        (grid, "My maze\nSxe.\n....", [4]),
    ],
)
def test_no_instance_vanishes(puzzle, text, expected, write):
    assert costs(puzzle.load(write("file", text))) == expected


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        (
            rushhour,
            "AABBCC top row\n......\nXX....\n......\n......\n......",
            ":1: this may be a title or a row",
        ),
        (sokoban, "<SokobanLevels><L>#####</L></SokobanLevels>", "SLC"),
        (sokoban, "999(999#)|#@$.#", "run lengths"),
        (tiles, "easy 1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8", ":1: this has both words and tiles"),
        (tiles, "123456078\neasy: 123456708", ":2: this has both words and tiles"),
        (grid, "S#G\n.#.\n   \n", ":3: this empty row"),
        (grid, ",0,1,2\n0,S,9,G\n1,1,2,1", ":1: this may number the columns"),
        (grid, "S--x\nxx-x\nG---", "--floor=-"),
        (grid, "S,1,nan\n1,1,G\n1,1,1", ":1: 'nan' is not a cell"),
        (grid, "S#....G\n...bog.", ":2: 'b' is not a cell"),
        (grid, "..... top\nS###G\n.....", ":1: "),
        (grid, "version 1\na.map 3 3 0 0 1 1 1.4\n0 a.map 3 3 0 0 1 1 1.4", ":2: expected"),
    ],
)
def test_a_line_that_could_be_data_is_not_dropped(puzzle, text, message, write):
    with pytest.raises(InputError, match=message):
        puzzle.load(write("file", text))


@pytest.mark.parametrize(
    "text", ["S--x\nxx-x\nG---", "S - - x\nx x - x\nG - - -", "S,-,-,x\nx,x,-,x\nG,-,-,-"]
)
def test_the_floor_can_be_named(text, write):
    assert costs(grid.load(write("maze", text), floor="-", moves=4)) == [6]


@pytest.mark.parametrize(
    ("puzzle", "text", "options"),
    [
        (graph, "Zürich,Bern,3\nBern,Sion,4", {"start": "Zürich", "goal": ["Sion"]}),
        (grid, "Größe drei\nS.G", {}),
        (rushhour, f"Rätsel eins\n{BIG}", {}),
        (sokoban, "; Müller\n#####\n#@$.#\n#####", {}),
        (tiles, "Rätsel\n1 2 0 3", {}),
    ],
)
def test_text_that_is_not_utf_8_gets_a_note(puzzle, text, options, write):
    for encoding, name in ("cp1252", "Windows-1252"), ("utf-16", "UTF-16"), ("utf-8", None):
        notes = puzzle.load(write("file", text.encode(encoding)), **options).notes
        assert [note.rpartition(" ")[2] for note in notes if "not UTF-8" in note] == ([name] if name else [])
