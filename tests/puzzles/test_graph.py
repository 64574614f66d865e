import csv
import gzip
import math
import random

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from puzzles.graph import Graph, Route, load, read_graph
from statesearch import InputError, check_heuristic, solve
from tests.graphs import problems


def edges_of(graph):
    return [graph.edge(k) for k in range(len(graph.weights))]


def test_parallel_edges_name_the_one_taken(engine):
    graph = Graph.from_edges([("S", "G", 5), ("S", "G", 2), ("S", "G", 7)])
    result = solve(Route(graph, "S", "G"), engine=engine)
    assert (result.cost, result.path, result.actions, graph.edge(1)) == (2, ["S", "G"], [1], ("S", "G", 2))


def test_a_negative_weight_is_refused_at_once():
    with pytest.raises(InputError, match="A -> G has weight -2"):
        Graph.from_edges([("S", "G", 1), ("S", "A", 2), ("A", "G", -2)])


def test_an_unknown_node_gets_the_nearest_names():
    with pytest.raises(InputError, match=r"unknown node 'Z'.*Arad, Zerind"):
        Route({"Arad": ["Zerind"]}, "Z", "Z")


def test_coordinates_in_other_units_are_scaled(engine):
    graph = Graph.from_edges([("S", "G", 3), ("S", "A", 1), ("A", "G", 1)]).locate(
        {"S": (0, 0), "A": (0, 100), "G": (100, 0)}
    )
    assert solve(Route(graph, "S", "G"), engine=engine).cost == 2


@given(problems(), st.booleans(), st.data())
def test_the_straight_line_is_always_admissible(problem, geographic, data):
    count = len(problem.estimates)
    points = data.draw(
        st.lists(st.tuples(st.integers(-90, 90), st.integers(-180, 180)), min_size=count, max_size=count)
    )
    graph = Graph.from_edges(problem.edges, nodes=range(count)).locate(points, geographic)
    assert check_heuristic(Route(graph, 0, goals=problem.targets)).passed


def test_a_heuristic_function_gets_names(engine):
    route, exact = Route({2: {1: 1, 0: 3}, 1: {0: 1}}, 2, 0), {0: 0, 1: 1, 2: 2}
    assert check_heuristic(route, lambda node: exact[node]).accuracy == 1
    assert solve(route, heuristic=exact.get, engine=engine).path == [2, 1, 0]


def test_a_table_that_overestimates_is_not_called_optimal():
    roads = {"S": {"A": 1, "G": 3}, "A": {"G": 1}}
    assert solve(Route(roads, "S", "G", estimates={"A": 1})).optimal
    assert solve(Route(roads, "S", "G", estimates={"A": 9})).guarantee == "none"
    assert solve(Route(roads, "S", "G", estimates={"A": 9}), "dijkstra").optimal


@pytest.mark.parametrize(
    "graph",
    [
        {0: {1: 2}, 1: {2: 3}},
        {0: [(1, 2)], 1: [(2, 3)]},
        np.array([[0, 2, 0], [0, 0, 3], [0, 0, 0]]),
        Graph.from_matrix([[0, 5, None], [math.inf, 0, 0], [None, None, 0]]),
        networkx.Graph([(1, 0, {"weight": 2}), (2, 1, {"weight": 3})]),
        networkx.MultiDiGraph(
            [(0, 1, {"weight": 9}), (0, 1, {"weight": 2}), (1, 2, {"weight": 3}), (2, 0, {"weight": 1})]
        ),
    ],
)
def test_graphs_from_python(graph):
    result = solve(Route(graph, 0, 2))
    assert (result.cost, result.path) == (5, [0, 1, 2])


CLEAN = "from,to,cost\nNA,007,1.5\n007,São Paulo,1200\n"
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d" for="edge" attr.name="length"/>
<graph edgedefault="directed"><node id="NA"/><edge source="NA" target="007"><data key="d">1.5</data></edge>
<edge source="007" target="São Paulo"><data key="d">1200</data></edge></graph></graphml>"""


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n\r\n"),
        ("Roads of 2024, by me\n\n") + CLEAN,
        "Roads,,\n" + CLEAN + ",,\n",
        CLEAN.partition("\n")[2],
        CLEAN.replace(",", " , ").replace("from", "FROM"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("1200", '"1,200"'),
        "sep=;\nfrom;to;cost\nNA;007;1,5\n007;São Paulo;1.200",
        "NA;007;1,5\n007;São Paulo;1 200",
        'NA 007 1,5\n007 "São Paulo" 1200',
        "km,To,line,From\n1.5,007,3,NA\n1200,São Paulo,4,007",
        "von,nach,Strecke\nNA,007,1.5\n007,São Paulo,1200",
        "NA;007;São Paulo\n0;1,5;0\n0;0;1200\n0;0;0",
        ",NA,007,São Paulo\n007,,0,1200\nNA,0,1.5,\nSão Paulo,-,inf,0",
        GRAPHML,
    ],
    ids=lambda content: repr(content)[:30],
)
def test_a_graph_as_people_save_it(content, write):
    assert edges_of(read_graph(write("roads", content))) == [("NA", "007", 1.5), ("007", "São Paulo", 1200)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,distance,time\nA,B,1,2", "distance or time.*--weight"),
        ("A;B;1,200", ":1: .*--decimals"),
        ("from,to,cost\nA,B,1\nB,C,x", ":3: 'x' is not a number"),
        ("A,B,1\nB,C,2\nC,D", ":3: 2 cells"),
        ("A,B,1\nB,C,-2", ":2: .*negative"),
        ("5 4\n1 2\n2 3\n3 4\n3 5", "may count the nodes"),
        ("from,to,cost\n(a),(b),km\nA,B,1\nB,C,2", ":2: 'km' is not"),
        ("A;B;1,5\nB;C;2.5", (":2: .*decimal comma")),
        ("A,B,\nB,C,2\nC,D,3", ":1: .*missing"),
        ("A,B\nB,C,2\nC,D,3", ":1: 2 cells"),
        ("A,B,x\nB,C,2\nC,D,3", ":1: 'x' is not"),
        ("A,B,1,9\nB,C,2\nC,D,3", ":1: 4 cells"),
        (("p sp 2 2\na 1 2 5"), "cut short"),
        ("p sp 2 1\na 1 3 5", ":2: no such node"),
        ("p sp 2 1\na 1 2", ":2: expected"),
        (("p sp 9000000000 1\na 1 2 5"), "the limits are"),
        ("<graphml><graph>", "well-formed"),
        (b"\x01\x02\0\0", "not text"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_graph_names_its_fault(text, message, write):
    with pytest.raises(InputError, match=message):
        read_graph(write("roads", text))


@pytest.mark.parametrize(
    ("text", "start", "goal", "cost"),
    [
        ("0,1,2,3\n1,0,9,8\n2,9,0,4\n3,8,4,0", "1", "2", 3),
        ("0,1\n1,0", "0", "1", 1),
        (",0,1,2\n0,0,7,0\n1,7,0,2\n2,0,2,0", "0", "2", 9),
        (",1,2\n1,0,7\n2,7,0", "1", "2", 7),
        (",10,20\n10,0,7\n20,7,0", "10", "20", 7),
        ("A,B\nB,C", "A", "C", 2),
        ("1,0,5\n2,1,0", "2", "0", 5),
        ("edge_id,node_a,node_b,km\n1,2,3,5\n2,3,1,7\n3,1,2,4", "1", "3", 9),
        (",a,b,weight\n0,1,2,5\n1,2,3,7\n2,1,3,20", "1", "3", 12),
        ("id,parent,cost\n1,2,5\n2,3,7", "1", "3", 12),
        ("3 3\n1 2 5\n2 3 7\n1 3 20", "1", "3", 12),
        ("Roads, 2024\nfrom,to,weight\nA,B,3\nB,C,4", "A", "C", 7),
        ("A -> B 5\nB -> C 5", "A", "C", 10),
    ],
)
def test_small_tables_are_not_taken_for_something_else(text, start, goal, cost, write):
    assert solve(load(write("roads.csv", text), start=start, goal=[goal]).problem(1)).cost == cost


@pytest.mark.long
def test_a_gzip_bomb_is_refused(write):
    with pytest.raises(InputError, match="too big"):
        read_graph(write("bomb.gz", gzip.compress(b"a" * (1 << 20)) * 4000))


def test_queries_coordinates_and_second_names(write):
    roads, places = (
        write("roads.csv", "1,2,5\n2,3,5\n1,3,20"),
        write("at.csv", "ID,Lat,Lon,Name\n1,0,0,Ash\n2,0,1,Elm\n3,0,2,Oak"),
    )
    found = load(
        roads, queries=write("ask.csv", "start,goal\nAsh,Oak\n3,1"), coordinates=places, layout="edges"
    )
    assert [solve(found.problem(k)).cost for k in (1, 2)] == [10, None]
    assert "weights from column 3; edges are one-way" in found.notes[0]


def by_scipy(arcs, count, sources):
    least = {}
    for a, b, weight in arcs:
        least[a, b] = min(weight, least.get((a, b), weight))
    return dijkstra(
        csr_array((list(least.values()), tuple(zip(*least, strict=True))), (count, count)), indices=sources
    )


@pytest.mark.parametrize("name", ["rome99.gr", "USA-road-d.NY.gr.gz", "london.connections.csv"])
def test_routes_agree_with_scipy(name, data):
    path, london = data / "graphs" / name, name.startswith("london")
    lines = (
        gzip.decompress(path.read_bytes()).decode() if name.endswith("gz") else path.read_text()
    ).splitlines()
    if london:
        arcs = [(int(row[k]), int(row[1 - k]), int(row[3])) for row in csv.reader(lines[1:]) for k in (0, 1)]
    else:
        arcs = [tuple(map(int, line.split()[1:])) for line in lines if line.startswith("a")]
    places = {"U": "USA-road-d.NY.co.gz", "l": "london.stations.csv"}.get(name[0])
    graph, nodes = (
        read_graph(path, london, coordinates=places and path.with_name(places)),
        sorted({arc[0] for arc in arcs}),
    )
    starts, goals = random.Random(1).sample(nodes, 4), random.Random(2).sample(nodes, 5)
    expanded = dict.fromkeys(
        [("astar", None), ("dijkstra", None), ("bidirectional", None), ("astar", "differential:16")], 0
    )
    for start, row in zip(starts, by_scipy(arcs, nodes[-1] + 1, starts), strict=True):
        for goal in goals:
            for setup in expanded:
                result = solve(Route(graph, str(start), str(goal)), *setup, engine="compiled")
                assert (result.cost if result.solved else math.inf) == row[goal]
                expanded[setup] += result.stats.expanded
    if "NY" in name:
        assert 10 * expanded["astar", "differential:16"] <= expanded["dijkstra", None]


@pytest.mark.parametrize("name", ["network.graphml", "campolide_graph.graphml"])
def test_graphml_agrees_with_networkx(name, data):
    theirs, ours = (
        networkx.read_graphml(data / "graphs" / name, force_multigraph=True),
        read_graph(data / "graphs" / name),
    )
    start = next(iter(theirs))
    lengths = networkx.shortest_path_length(
        theirs, start, weight=lambda a, b, edges: min(float(e["length"]) for e in edges.values())
    )
    assert ours.places.scale > 0
    assert {goal: solve(Route(ours, start, goal)).cost for goal in lengths} == pytest.approx(lengths)


def test_the_matrix_and_the_road_table(data):
    assert (
        solve(Route(read_graph(data / "graphs" / "european_cities.csv"), "Berlin", "Hamburg")).cost == 254.51
    )
    roads = read_graph(
        data / "graphs" / "transport-relationships.csv",
        True,
        coordinates=data / "graphs" / "transport-nodes.csv",
    )
    assert solve(Route(roads, "Amsterdam", "London")).cost == 453


def test_a_list_in_place_of_a_goal_is_told_how_to_give_several():
    with pytest.raises(InputError, match=r"goals=\[\.\.\.\]"):
        Route({"A": {"B": 1, "C": 2}}, "A", ["B", "C"])
