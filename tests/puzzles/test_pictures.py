"""Pictures as maps, and the marks of a typed maze."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from puzzles.grid import load, read_map
from statesearch import InputError, solve

MAZE = np.array([[255, 0, 255], [255, 100, 255], [255, 205, 254]], np.uint8)
YAML = (
    "image: {}\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: {}\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
)


def saved(picture, kind):
    file = io.BytesIO()
    picture.save(file, kind)
    return file.getvalue()


def walls(ground):
    return [(x, y) for y in range(3) for x in range(3) if ground.cost((x, y)) > 1]


@pytest.mark.parametrize(
    "data",
    [
        *(saved(Image.fromarray(MAZE).convert(mode), "PNG") for mode in ("L", "P", "RGB", "RGBA", "LA")),
        *(saved(Image.fromarray(MAZE), kind) for kind in ("PPM", "BMP", "GIF", "TIFF")),
        saved(Image.fromarray(MAZE > 127), "PNG"),
        saved(Image.fromarray(MAZE.astype(np.uint16) * 257), "PNG"),
        saved(Image.fromarray(np.dstack([0 * MAZE, 255 - MAZE])), "PNG"),  # black on nothing
        b"P2\n# typed\n3 3\n9\n9 0 9\n9 3 9\n9 7 9\n",
        b"P1\n3 3\n0 1 0\n0 1 0\n0 0 0\n",
    ],
    ids=lambda data: str(len(data)),
)
def test_dark_is_a_wall(data, write):
    path = write("maze", data)
    assert walls(read_map(path)) == [(1, 0), (1, 1)]
    assert solve(load(path, start="0,0", goal=["2,0"], moves=4).problem(1)).cost == 6


@pytest.mark.parametrize("negate", [0, 1])
def test_a_ros_map_is_read_by_its_thresholds(negate, write):
    picture = write("map.pgm", saved(Image.fromarray(255 - MAZE if negate else MAZE), "PPM"))
    settings = write("map.yaml", YAML.format("/home/robot/map.pgm", negate))
    for path in picture, settings:
        assert walls(read_map(path)) == [(1, 0), (1, 1), (1, 2)]
        assert walls(read_map(path, floor="unknown")) == [(1, 0)]


def png_header(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
        + chunk(b"IDAT")
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (png_header(9000), "8192x8192"),
        (png_header(90000), "8192x8192"),
        (png_header(9), "damaged"),
        (YAML.format("gone.pgm", 0), "gone.pgm is not there"),
        ("image: a.pgm\nresolution: 1", "needs a number for occupied_thresh"),
        ('<?xml version="1.0"?><map><layer/></map>', "Tiled"),
        (b"\x93NUMPY\x01", "NumPy"),
    ],
)
def test_what_cannot_be_read_is_refused(data, message, write):
    with pytest.raises(InputError, match=message):
        read_map(write("map", data))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A#B\n.#.\n...", {"start_mark": "A", "goal_mark": "B"}),
        ("A#B\n.#.\n...", {"start": "0,0", "goal": ["2,0"]}),
        ("@#X\n.#.\n...", {"start_mark": "@", "goal_mark": "X"}),
        ("G#S\n.#.\n..E", {"start_mark": "G", "goal_mark": "S"}),
        ("2,1,3\n0,1,0\n0,0,0", {"start_mark": "2", "goal_mark": "3", "walls": "1"}),
    ],
)
def test_the_ends_may_have_other_marks(text, options, write):
    result = solve(load(write("maze", text), moves=4, **options).problem(1))
    assert (result.cost, result.states[0]) == (6, (0, 0))


def test_an_unknown_mark_that_stands_elsewhere_too_is_asked_about(write):
    with pytest.raises(InputError, match="'A' is not a cell"):
        load(write("maze", "A#.\n.#A\n..."), start="0,0", goal=["2,0"])


def test_unknown_space_is_a_wall_under_the_threshold_that_ros_2_writes(write):
    write("map.pgm", saved(Image.fromarray(MAZE), "PPM"))
    settings = write("map.yaml", YAML.format("map.pgm", 0).replace("0.196", "0.25"))
    assert walls(read_map(settings)) == [(1, 0), (1, 1), (1, 2)]


def test_white_is_free_in_scale_mode(write):
    write("map.pgm", saved(Image.fromarray(MAZE), "PPM"))
    settings = write("map.yaml", YAML.format("map.pgm", 0).replace("0.196", "0") + "mode: scale\n")
    assert walls(read_map(settings)) == [(1, 0), (1, 1), (1, 2), (2, 2)]
