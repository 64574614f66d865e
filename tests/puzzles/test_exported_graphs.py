"""Layouts that particular programs export: OSMnx, Gephi, igraph, graphology, GMNS and others."""

import io
import json

import pandas
import pytest

from puzzles.graph import Graph, load, read_graph
from statesearch import InputError, solve


def cost(path, start="A", goal="C", **options):
    return solve(load(path, start=start, goal=[goal], **options).problem(1)).cost


def gexf(edges, attributes="", version="http://gexf.net/1.3"):
    nodes = "".join(f'<node id="{name}"/>' for name in "ABC")
    return (
        f'<gexf xmlns="{version}"><graph defaultedgetype="directed">'
        f'<attributes class="edge">{attributes}</attributes>'
        f"<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"
    )


def edge(values="", weight='weight="7"'):
    return f'<edge source="A" target="C" {weight}><attvalues>{values}</attvalues></edge>'


def node_link(nodes, links, **rest):
    links = [{"source": source, "target": target, "weight": weight} for source, target, weight in links]
    return json.dumps({"nodes": [{"id": each} for each in nodes], "links": links, **rest})


STREETS = "u,v,oneway,length\nA,B,False,9\nB,A,False,2\nB,C,False,8\nC,B,False,3\n"


def test_a_street_with_a_row_for_each_direction_is_not_mirrored(write):
    assert cost(write("g.csv", STREETS)) == 17
    assert cost(write("g.csv", STREETS), "C", "A") == 5
    for graph in (
        read_graph(write("g.csv", STREETS)),
        Graph.from_edges(pandas.read_csv(io.StringIO(STREETS))),
    ):
        assert len(graph.sources) == 4


def test_a_street_with_one_row_runs_both_ways(write):
    assert cost(write("g.csv", "u,v,oneway,length\nB,A,False,2\nC,B,False,3\nC,A,True,1")) == 5


@pytest.mark.parametrize(
    "text",
    [
        gexf(
            edge('<attvalue for="0" value="[a, b]"/>'), '<attribute id="0" title="tags" type="liststring"/>'
        ),
        gexf(edge('<attvalue for="0" value="9"/>'), '<attribute id="0" title="lanes" type="biginteger"/>'),
        gexf(edge('<attvalue for="never_declared" value="?"/>')),
        gexf(edge('<attvalue for="colour" value="red" end="1"/><attvalue for="colour" value="blue"/>')),
        gexf(edge(), version="http://www.gephi.org/gexf"),
        node_link("CBA", [(2, 0, 7)]),
        json.dumps(
            {
                "options": {"type": "mixed"},
                "nodes": [{"key": "A"}, {"key": "C"}],
                "edges": [
                    {"source": "C", "target": "A", "attributes": {"weight": 1}},
                    {"source": "C", "target": "A", "undirected": True, "attributes": {"weight": 7}},
                ],
            }
        ),
        'graph [ node [ id 0 name "A" ] node [ id 1 name "C" ] edge [ source 0 target 1 weight 7 ] ]',
        'graph [ Creator Gephi node [ id 0 label "A" ] node [ id 1 label "C" ] '
        "edge [ source 0 target 1 weight 7 ] ]",
        '{"nodes": [{"key": "A"}, {"key": "C"}], "edges": [{"source": "C", "target": "A", "weight": 1},'
        '{"source": "A", "target": "C", "weight": 7}]}',
        "from_node_id,to_node_id,dir_flag,length\nC,A,0,7\nC,A,1,2",
        "link_id,from_node_,to_node_id,length\n1,A,B,3\n2,B,C,4",
    ],
)
def test_what_is_odd_but_clear_is_read(text, write):
    assert cost(write("g", text)) == 7


def test_old_networkx_gives_places_even_where_the_ids_are_numbers(write):
    nodes, links = [2, 0, 1], [(0, 1, 3), (1, 2, 10)]
    assert cost(write("old.json", node_link(nodes, links, graph=[])), "2", "0") == 3
    assert cost(write("new.json", node_link(nodes, links, graph={})), "2", "0") == 13


def test_unsigned_integers_in_matrix_market(write):
    text = "%%MatrixMarket matrix coordinate unsigned-integer general\n2 2 1\n1 2 6\n"
    assert cost(write("g.mtx", text), "1", "2") == 6


def test_gmns_coordinates(write):
    links = write("link.csv", "link_id,from_node_id,to_node_id,directed,length\n9,A,C,1,2.5")
    nodes = write("node.csv", "node_id,zone_id,x_coord,y_coord\nA,4,0,0\nC,4,1,1")
    assert cost(links, coordinates=str(nodes)) == 2.5


TIMED = gexf(
    edge('<attvalue for="weight" value="1" end="5"/><attvalue for="weight" value="4" start="5"/>', "")
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.gexf", TIMED, "changes with time"),
        ("g.csv", STREETS + "C,D,False,1\n", "A to B has another weight than B to A"),
        ("g.graph", "3 2\n2\n1 3\n2\n", "METIS"),
        ("g.csv", "from,to,seats,stops\nA,C,100,2", "--unweighted"),
    ],
)
def test_what_is_unclear_is_refused(name, text, message, write):
    with pytest.raises(InputError, match=message):
        read_graph(write(name, text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("from,to,seats,year\nA,B,100,1999\nB,C,50,2001", {}),
        ("XY,17,A,1,B,2\nXY,17,B,2,C,3", {"from_column": "3", "to_column": "5"}),
        (",A,B,C\nA,0,5,0\nB,0,0,6\nC,0,0,0", {}),
        (node_link("ABC", [("A", "B", 5), ("B", "C", "heavy")]), {}),
        (
            "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 -5\n2 3 6",
            {"start": "1", "goal": "3"},
        ),
        ("p sp 3 2\na 1 2 5\na 2 3 6", {"start": "1", "goal": "3"}),
    ],
)
def test_unweighted_counts_the_edges(text, options, write):
    assert cost(write("g", text), unweighted=True, **options) == 2


def test_a_pandas_node_is_not_both_a_number_and_text():
    table = pandas.read_csv(io.StringIO("from,to,weight\n1,2,1\n2,end,1"))
    with pytest.raises(InputError, match="text in one place and a number in another"):
        Graph.from_edges(table)
