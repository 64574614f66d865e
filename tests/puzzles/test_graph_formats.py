"""Graphs as other programs write them and as other libraries hold them."""

import json
import math
import subprocess
import sys

import networkx
import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import io, sparse

from puzzles.graph import Graph, Route, distance_matrix, load, read_graph
from statesearch import InputError, solve
from tests.graphs import bellman_ford, problems

EDGES = [("p", "q", 2), ("q", "Łódź", 3.5), ("p", "Łódź", 40), ("p", "q", 1), ("z", "p", 0)]
WRITERS = {
    "gexf": networkx.write_gexf,
    "gml": networkx.write_gml,
    "graphml": networkx.write_graphml,
    "json": lambda graph, path: path.write_text(json.dumps(networkx.node_link_data(graph, edges="edges"))),
    "d3": lambda graph, path: path.write_text(json.dumps(networkx.node_link_data(graph, edges="links"))),
    "edgelist": networkx.write_edgelist,
    "commas": lambda graph, path: networkx.write_edgelist(graph, path, delimiter=","),
    "multiline": networkx.write_multiline_adjlist,
}


def arcs(graph):
    return sorted(graph.edge(k) for k in range(len(graph.sources)))


@pytest.mark.parametrize(
    "kind", [networkx.MultiGraph, networkx.MultiDiGraph, networkx.Graph, networkx.DiGraph]
)
@pytest.mark.parametrize("writer", WRITERS)
def test_what_networkx_writes_is_the_same_graph(writer, kind, tmp_path):
    original = kind()
    original.add_weighted_edges_from(EDGES)
    WRITERS[writer](original, tmp_path / "graph")
    must_be_told = writer in ("edgelist", "commas", "multiline") and not original.is_directed()
    assert arcs(read_graph(tmp_path / "graph", must_be_told)) == arcs(Graph.from_networkx(original))


def test_an_adjacency_list_is_known_by_its_header_its_ending_or_an_option(tmp_path, write):
    original = networkx.DiGraph([("a", "b"), ("a", "c"), ("c", "d")])
    networkx.write_adjlist(original, tmp_path / "graph")
    lines = "a b c\n\nc d # the last\n"
    found = read_graph(tmp_path / "graph"), read_graph(write("g.adjlist", lines))
    for graph in *found, read_graph(write("g.txt", lines), layout="adjacency"):
        assert arcs(graph) == arcs(Graph.from_networkx(original))


@pytest.mark.parametrize("form", [np.array, sparse.coo_array])
@pytest.mark.parametrize("rows", [[[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[0, 2.5, 0], [0, 7, 3], [1, 0, 0]]])
def test_what_scipy_writes_is_the_same_graph(form, rows, tmp_path):
    io.mmwrite(tmp_path / "graph.mtx", form(np.array(rows)))
    assert arcs(read_graph(tmp_path / "graph.mtx")) == arcs(Graph.from_matrix(rows, [1, 2, 3]))


def gexf(edges, default="directed"):
    nodes = '<nodes><node id="0" label="S"/><node id="1" label="M"/><node id="2" label="G"/></nodes>'
    graph = f'<graph defaultedgetype="{default}">{nodes}<edges>{edges}</edges></graph>'
    return f'<gexf xmlns="http://gexf.net/1.3">{graph}</gexf>'


def market(kind, body):
    return f"%%MatrixMarket matrix coordinate {kind}\n% a remark\n{body}"


LATIN = """<?xml version="1.0" encoding="ISO-8859-2"?>
<graphml><graph><edge source="Łuk" target="G"/></graph></graphml>"""
NUMBERED = {"start": "1", "goal": ["3"]}


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [
        (gexf('<edge source="0" target="1"/><edge source="1" target="2" weight="4"/>'), {}, 5),
        (gexf('<edge source="1" target="0" type="undirected"/><edge source="1" target="2"/>'), {}, 2),
        (gexf('<edge source="2" target="0" type="directed"/>', "undirected"), {}, None),
        (
            gexf('<edge id="e" source="0" target="2"/><edge id="e" source="0" target="2" weight="9"/>'),
            {},
            1,
        ),
        (
            'Creator "x"\ngraph\n[\nnode [ id 1 ] node [ id 3 ]\n'
            "edge [ source 3 target 1 ] edge [ source 3 target 1 ] ]",
            NUMBERED,
            1,
        ),
        (
            'graph [ node [ id 3 label "1" ] node [ id 1 label "3" ] directed 1 edge [ source 3 target 1 ] ]',
            NUMBERED,
            1,
        ),
        (
            '{"nodes": [{"name": "S"}, {"name": "G"}], "links": [{"source": 1, "target": 0, "value": 7}]}',
            {"weight": "value"},
            7,
        ),
        (
            "# graph [\ngraph [ node [ id 1 x NaN ] node [ id 3 ] edge [ source 1 target 3 weight 1e+06 ] ]",
            NUMBERED,
            1e6,
        ),
        (
            '{"nodes": [{"name": "S"}, {"name": "G"}], '
            '"edges": [{"source": "S", "target": "G", "data": {"km": 8}}]}',
            {},
            8,
        ),
        ("from,to,weight,tags\nS,M,1,{}\nM,G,2,{}", {}, 3),
        ("# by a script\n# GMT Thu\n# x\n1 2 5\n2 3 7\n1 3 20", NUMBERED | {"layout": "edges"}, 12),
        ("P1 2 3\n2 G 4", {"start": "P1"}, 7),
        ("S M {'weight': np.float64(2.0)}\nM G {'weight': 3, 'colour': '#f00'}", {}, 5),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", {"start": "(0, 0)", "goal": ["(1, 1)"]}, 2),
        (market("pattern general", "3 3 3\n1 2\n2 3\n2 3"), NUMBERED, 2),
        (market("integer symmetric", "3 3 3\n2 1 2\n\n3 2 2.5\n1 2 2"), NUMBERED, 4.5),
        (market("real general", "3 3 1\n1 3 0"), NUMBERED, 0),
        (LATIN.encode("iso-8859-2"), {"start": "Łuk"}, 1),
        ("road,p,q,km\nA1,M,S,4\nA1,G,M,2", {"from_column": "q", "to_column": "p"}, 6),
        ("7 M S\n3 G M", {"from_column": "3", "to_column": "2"}, 10),
    ],
)
def test_a_file_is_read_as_it_is_meant(text, options, cost, write):
    assert solve(load(write("g", text), **{"start": "S", "goal": ["G"], **options}).problem(1)).cost == cost


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (market("real general", "3 3 1\n1 2 2,5"), ":4: expected a row, a column, a weight"),
        (market("real general", "3 3 1\n1 2 1e"), ":4: expected"),
        (market("pattern general", "3 3 1\n1 2 7"), ":4: expected"),
        (market("real general", "3 3 2\n1 2 1"), "cut short"),
        (market("real general", "3 3 2\n1 2 1\n1 2 1"), "listed twice"),
        (market("real general", "3 4 1\n1 2 1"), "as many rows as columns"),
        (market("real general", "3 3 1\n0 2 1"), "out of bounds"),
        (market("real general", "3 3 1\n1 2 -1"), "zero or more"),
        (market("complex general", "3 3 1\n1 2 1 1"), "real, integer or pattern"),
        (market("real general", "40000000 40000000 1\n1 2 1"), "the limits are"),
        ('{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 2}]}', "a link ends at"),
        ('{"nodes": [{"id": 1}, {"id": "1"}], "links": []}', "the same name"),
        ('{"a": {"b": 1}}', "not node-link"),
        ('{"type": "FeatureCollection", "features": []}', "GeoJSON"),
        ("a b {'weight': 2}\nc\n", ":2: expected two nodes"),
        ("New York Boston {'weight': 2}", ":1: expected two nodes"),
        ("a b {'weight': 2}\nb c {}", "weight of the edge b -> c is missing"),
        ("#x\n# GMT y\n#\na: b c", "a node and its neighbours"),
        ("graph [ node [ id 1 ] edge [ source 1 target 1 directed 1 ] ]", "a direction of its own"),
        ("graph [ directed 1 ]", "no nodes"),
        ("<osm><node/></osm>", "OpenStreetMap"),
        (b"PK\x03\x04....xl/workbook.xml", "Excel"),
        (b"\x89PNG\r\n", "PNG picture"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(text, message, write):
    with pytest.raises(InputError, match=message):
        read_graph(write("g", text))


@pytest.mark.parametrize(
    ("module", "text"),
    [("networkx", "graph [ node [ id 1 ] ]"), ("scipy.io", market("pattern general", "1 1 0"))],
)
def test_without_the_extra_it_says_what_to_install(module, text, write, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r'pip install "\.\[graphs\]"'):
        read_graph(write("g", text))


def test_dimacs_queries(write):
    roads = write("g.gr", "p sp 3 2\na 1 2 4\na 2 3 1")
    found = load(roads, queries=write("q.p2p", "c mine\np aux sp p2p 3\nq 1 3\nc\nq 1 9\nq 2 3"))
    assert [solve(problem).cost for _, problem in found.sound([1, 2, 3])] == [5, 1]
    with pytest.raises(InputError, match=":5: unknown node '9'"):
        found.problem(2)
    uneven = load(roads, queries=write("q.csv", "start,goal\n1,3\n2\n1,2"))
    assert [number for number, _ in uneven.sound([1, 2, 3])] == [1, 3]
    with pytest.raises(InputError, match="only p2p"):
        load(roads, queries=write("q.p2p", "p aux sp p2p-zero 1\nq 1 2"))


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"weight": [4, 2], "target": ["M", "G"], "source": ["S", "M"]}, {}),
        ({0: ["S", "M"], 1: ["M", "G"], 2: [4, 2]}, {}),
        ({"u": ["S", "M"], "v": ["M", "G"], "key": [0, 0], "length": [4.0, 2.0]}, {}),
        ({"from": ["M", "M"], "to": ["S", "G"], "oneway": [False, True], "km": [4, 2]}, {}),
        (
            {"b": ["M", "G"], "a": ["S", "M"], "km": [1, 1], "time": [4, 2]},
            {"source": "a", "target": "b", "weight": "time"},
        ),
    ],
)
def test_a_pandas_table_of_edges(columns, options):
    table = pandas.DataFrame(columns)
    assert solve(Route(Graph.from_edges(table, **options) if options else table, "S", "G")).cost == 6


def test_a_pandas_table_keeps_its_names_and_asks_where_it_is_unclear():
    assert solve(Route(pandas.DataFrame({"from": [7], "to": [8], "cost": [0.5]}), 7, 8)).path == [7, 8]
    indexed = pandas.DataFrame({"u": [1], "v": [2], "osmid": [7], "lanes": [3], "length": [5]})
    assert arcs(Graph.from_edges(indexed.set_index(["u", "v"]))) == [(1, 2, 5)]
    matrix = pandas.DataFrame([[0, 0], [0, 3]], ["b", "a"], ["a", "b"])
    assert arcs(Route(matrix, "a").graph) == [("a", "b", 3)]
    with pytest.raises(InputError, match=r"km or time; .* weight="):
        Graph.from_edges(pandas.DataFrame({"from": [1], "to": [2], "km": [1], "time": [2]}))
    for gap in None, math.nan, pandas.NA:
        with pytest.raises(InputError, match=r"row 1 .* has no 'to'"):
            Graph.from_edges(pandas.DataFrame({"from": ["a", "b"], "to": ["b", gap]}))


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("form", [np.matrix, sparse.lil_array, sparse.lil_matrix, sparse.dok_matrix])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.int64])
def test_other_matrices(form, dtype):
    assert solve(Route(form(np.array([[0, 200, 0], [0, 0, 200], [0, 0, 0]], dtype)), 0, 2)).cost == 400


@pytest.mark.parametrize("kind", [networkx.Graph, networkx.DiGraph])
@pytest.mark.parametrize(
    "weight", ["weight", None, lambda a, b, data: None if data["weight"] == 1 else data["weight"] + (a < b)]
)
def test_a_networkx_weight_means_what_it_does_there(kind, weight):
    original = kind()
    original.add_weighted_edges_from(EDGES)
    graph = Graph.from_networkx(original, weight)
    for start, lengths in networkx.all_pairs_dijkstra_path_length(original, weight=weight):
        expected = [lengths.get(node, math.inf) for node in original]
        assert distance_matrix(graph, [start], original).tolist() == [expected]


def test_no_library_is_imported_to_find_out_what_a_graph_is():
    code = (
        "import sys; from puzzles.graph import Route; Route({1: [2]}, 1, 2); "
        "sys.exit(bool({'pandas', 'scipy', 'networkx'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@given(problems(), st.data(), st.sampled_from(["python", "compiled"]), st.sampled_from([None, 2]))
def test_a_distance_matrix_equals_bellman_ford(problem, data, engine, jobs):
    count = len(problem.estimates)
    starts, goals = (data.draw(st.lists(st.integers(0, count - 1), max_size=4)) for _ in range(2))
    graph = Graph.from_edges(problem.edges, nodes=reversed(range(count)))
    found = distance_matrix(graph, starts, goals, engine=engine, jobs=jobs)
    expected = [bellman_ford(count, problem.edges, [start])[goal] for start in starts for goal in goals]
    assert (found.shape, found.ravel().tolist()) == ((len(starts), len(goals)), pytest.approx(expected))
