"""Places in metres or by latitude, a robot's radius, and goals on walls."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from puzzles.graph import Graph, Route, places
from puzzles.grid import Grid, GridMap, load, read_map
from puzzles.grid.frames import Frame
from statesearch import InputError, solve


def ros_map(folder, rows, resolution=0.5, origin="[-1, -0.5, 0]"):
    pixels = [[0 if mark == "#" else 254 for mark in row] for row in rows.split("/")]
    Image.fromarray(np.array(pixels, np.uint8)).save(folder / "map.pgm")
    settings = f"image: map.pgm\nresolution: {resolution}\norigin: {origin}\n"
    (folder / "map.yaml").write_text(settings + "occupied_thresh: 0.65\nfree_thresh: 0.196\n")
    return folder / "map.yaml"


def test_a_ros_map_takes_and_gives_metres(tmp_path, cli):
    path = ros_map(tmp_path, "..../.#..")
    found = json.loads(
        cli("solve", "grid", path, "--metres", "--start", "-0.9,-0.4", "--goal", "0.1,-0.1", "--json").stdout
    )
    assert (found["cost"], found["path"][0], found["path"][-1]) == (2, [-0.75, -0.25], [0.25, -0.25])
    frame = read_map(path, metres=True).frame
    assert (frame.cell_at((-0.9, -0.4)), frame.cell_at((0.1, -0.1))) == ((0, 1), (2, 1))
    with pytest.raises(InputError, match="off the map"):
        frame.cell_at((-1.1, 0.1))


def test_a_turned_map_and_the_lines_between_cells(tmp_path):
    turned = read_map(ros_map(tmp_path, "..../....", 1, f"[10, 0, {math.pi / 2}]"), metres=True).frame
    assert (turned.place_of((3, 0)), turned.cell_at((8.5, 3.5))) == ((8.5, 3.5), (3, 0))
    assert read_map(ros_map(tmp_path, "....", 0.1, "[0, 0, 0]"), metres=True).frame.cell_at((0.3, 0)) == (
        3,
        0,
    )


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"origin": "here"}, {"metres": True}, "origin"),
        ({"resolution": 0}, {"metres": True}, "resolution"),
        ({}, {"radius": 0.2}, "add --metres"),
        ({}, {"radius": -1}, "zero or more"),
    ],
)
def test_what_cannot_be_in_metres_is_refused(changes, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_map(ros_map(tmp_path, "..", **changes), **options)
    with pytest.raises(InputError, match="needs a ROS map"):
        load("S.G", metres=True)


def test_a_radius_is_not_rounded_up(tmp_path):
    ground = read_map(ros_map(tmp_path, "..#../...../...../...../..#..", 0.05), metres=True, radius=0.06)
    assert ground.kinds.count(0) == 8
    assert len(solve(Grid(ground, (0, 2), (4, 2))).actions) == 4


@given(
    arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9))),
    st.sampled_from([0, 1, 1.4, 1.5, 2, 2.3, 5, 99]),
)
def test_a_radius_blocks_the_cells_near_walls(is_wall, radius):
    ground, walls = GridMap.from_array(~is_wall).inflated(radius), np.argwhere(is_wall)
    for y, x in np.ndindex(is_wall.shape):
        assert (ground.cost((x, y)) == math.inf) == any(math.dist((y, x), wall) <= radius for wall in walls)


@pytest.mark.parametrize(
    ("moves", "goal", "end"),
    [(8, (3, 1), (2, 0)), (4, (3, 1), (2, 1)), (4, (5, 1), (2, 1)), (4, (1, 1), (1, 1))],
)
def test_a_unit_walks_up_to_a_wall(moves, goal, end):
    cells = np.ones((3, 6), bool)
    cells[:, 3:] = False
    assert solve(Grid(cells, (0, 0), goal, moves, walk_up=True)).path[-1] == end
    with pytest.raises(InputError, match="walk_up"):
        Grid(cells, (0, 0), (3, 1))


@given(
    st.lists(st.tuples(st.integers(-90, 90), st.integers(-180, 180)), min_size=2, max_size=30), st.booleans()
)
def test_the_nearest_node_is_the_nearest(points, geographic):
    where, *nodes = points
    graph = Graph(range(len(nodes)), [], [], []).locate(nodes, geographic)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(places, "_NEIGHBOURS", 1)
        found = graph.nearest(where)
    assert graph.distance(where, found) == pytest.approx(
        min(graph.distance(where, k) for k in graph.names), abs=1
    )


@pytest.fixture
def fjord(tmp_path):
    (tmp_path / "edges.csv").write_text("from,to,cost\nA,B,4\nC,A,1\n")
    (tmp_path / "nodes.csv").write_text("node,lat,lon\nA,60,10.03\nB,60.02,10\nC,61,10\n")
    return "solve", "graph", tmp_path / "edges.csv", "--coordinates", tmp_path / "nodes.csv"


def test_ends_may_be_places(fjord, cli):
    done = cli(*fjord, "--start", "60,10", "--goal", "(60.03, 10)", "--json")
    assert json.loads(done.stdout)["path"] == ["A", "B"]
    assert "the nearest node to 60,10 is A, 1.7 km away" in done.stderr
    assert (
        "km away; are latitude and longitude swapped?"
        in cli(*fjord, "--start", "10,60", "--goal", "B").stderr
    )
    assert "need --coordinates" in cli(*fjord[:3], "--start", "60,10", "--goal", "B", status=2).stderr


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.long)])
def test_routes_are_written_as_geojson(fjord, cli, tmp_path, jobs):
    out = tmp_path / "routes.geojson"
    (tmp_path / "queries.csv").write_text("from,to\nA,B\nB,A\nC,C\n")
    cli(*fjord, "--queries", tmp_path / "queries.csv", "--geojson", out, "--jobs", jobs, status=1)
    assert [each["geometry"] for each in json.loads(out.read_text())["features"]] == [
        {"type": "LineString", "coordinates": [[10.03, 60], [10, 60.02]]},
        None,
        {"type": "LineString", "coordinates": [[10, 61], [10, 61]]},
    ]
    assert "latitudes" in cli(*fjord[:3], "--start", "A", "--goal", "B", "--geojson", out, status=2).stderr


def test_a_route_gives_its_own_feature():
    graph = Graph.from_edges([("A", "B", 4)])
    with pytest.raises(InputError, match="no coordinates"):
        graph.nearest((0, 0))
    route = Route(graph.locate({"A": (60, 10), "B": (61, 11)}, geographic=True), "A", "B")
    feature = route.geojson(solve(route))
    assert (feature["geometry"]["coordinates"], feature["properties"]["cost"]) == ([[10, 60], [11, 61]], 4)


def test_on_a_map_in_metres_open_ground_costs_one_for_each_metre():
    floor = GridMap.from_array(np.array([[True, False, True, True]])).in_frame(Frame(4, 1, 0.05))
    floor.set_cost((1, 0), 1)
    assert solve(Grid(floor, (0, 0), (3, 0)), "any-angle").cost == pytest.approx(0.15)
    floor.set_cost((1, 0), 3)
    assert [floor.cost((x, 0)) for x in range(3)] == [1, 3, 1]
    assert solve(Grid(floor, (0, 0), (3, 0))).cost == pytest.approx(0.25)


def test_slips_are_named(tmp_path):
    (tmp_path / "map.yaml").write_text("image: map.pgm\norigin: [0, 0, 0]\n")
    with pytest.raises(InputError, match="needs a number for resolution"):
        read_map(tmp_path / "map.yaml")
    with pytest.raises(InputError, match=r"of shape \(2, 3\), not \(3, 2\)"):
        GridMap.from_array(np.ones((2, 3), bool)).set_cost(np.ones((3, 2), bool), 2)
    graph = Graph.from_edges([(1, 5, 1)]).locate([(0, 0), (1, 1)], False)
    with pytest.raises(InputError, match=r"graph.nearest\(\(1, 1\)\)"):
        Route(graph, (1, 1), 5)
    with pytest.raises(InputError, match=r"did you mean 1\?"):
        Route(graph, "1", 5)
