"""Reads a picture as a map with a cell for each pixel, by itself or as a ROS map."""

import io
import math
import os
import re
import warnings
from typing import Any, NamedTuple

from attrs import frozen

from puzzles.grid.frames import Frame
from puzzles.grid.terrain import GridMap, check_size
from statesearch import InputError
from statesearch.reading import Text, exists, picture_format, read_text, read_unpacked

_PILLOW_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_UNKNOWN = 205  # the grey in which ROS saves unknown space


@frozen
class _RosMap:
    """The settings of ROS's map_server. A pixel's darkness, from 0 to 1, is its chance of being occupied."""

    image: str
    resolution: float
    occupied_thresh: float
    free_thresh: float
    negate: bool
    mode: str  # in "raw", a pixel's value is that chance in per cent
    origin: Any  # it is read only for metres


class Robot(NamedTuple):
    """What a map is read for."""

    metres: bool = False
    radius: float = 0


def is_ros_map(text: Text) -> bool:
    head = text.content[:5000]
    keys = re.findall(r"(?m)(?:^|[{,]) *(image|resolution|origin|occupied_thresh|free_thresh) *:", head)
    return len(set(keys)) > 1


def read_picture(path: str, data: bytes, floor: str | None, robot: Robot) -> tuple[GridMap, str]:
    """The map, and how it was read. The settings of a ROS map are looked for beside it."""
    stem = os.path.splitext(path.removesuffix(".gz"))[0]
    for beside in filter(exists, [f"{stem}.yaml", f"{stem}.yml"]):
        text = read_text(beside)
        if is_ros_map(text) and os.path.basename((settings := _settings(text)).image) == os.path.basename(
            path
        ):
            return _ros_map(path, data, settings, beside, floor, robot)
    if floor:
        raise InputError(f"{path}: in a picture dark is a wall and light is floor, so --floor has no use")
    picture = _opened(path, data)
    brightness, alpha = _channels(picture, "L")
    on_white = 255 - (255 - brightness.astype("uint16")) * alpha // 255
    if on_white.max() < 128:
        raise InputError(
            f"{path}: every pixel is dark, and so a wall; open ground needs a value of 128 or more"
        )
    ground = GridMap.from_array(on_white >= 128)
    return ground, f"{path}: {ground.width}x{ground.height} cells, one for each pixel; dark is a wall"


def read_ros_map(text: Text, floor: str | None, robot: Robot) -> tuple[GridMap, str]:
    settings, folder = _settings(text), os.path.dirname(text.name)
    # A map that was saved on a robot names a folder of that robot's.
    paths = [os.path.join(folder, name) for name in (settings.image, os.path.basename(settings.image))]
    path = next(filter(exists, paths), None)
    if path is None:
        raise text.error(None, f"its image {settings.image} is not there; put it beside this file")
    return _ros_map(path, read_unpacked(path), settings, text.name, floor, robot)


def _settings(text: Text) -> _RosMap:
    import yaml

    try:
        found = yaml.safe_load(text.content)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise text.error(None, f"cannot read this as YAML: {' '.join(str(error).split())[:200]}") from None
    if not isinstance(found, dict) or not isinstance(found.get("image"), str):
        raise text.error(None, "a ROS map names its picture, as in `image: map.pgm`")
    numbers = []
    for key in "resolution", "occupied_thresh", "free_thresh":
        try:
            numbers.append(float(found[key]))
        except (KeyError, TypeError, ValueError, OverflowError):
            raise text.error(None, f"a ROS map needs a number for {key}") from None
    resolution, occupied, free = numbers
    if not 0 <= free <= occupied <= 1:
        raise text.error(None, "free_thresh and occupied_thresh lie between 0 and 1, in that order")
    negate, mode = found.get("negate", 0), found.get("mode", "trinary")
    if str(negate) in ("0", "1"):
        negate = int(negate)
    if negate not in (0, 1) or mode not in ("trinary", "scale", "raw"):
        raise text.error(None, "negate is 0 or 1, and mode is trinary, scale or raw")
    return _RosMap(found["image"], resolution, occupied, free, bool(negate), mode, found.get("origin"))


def _ros_map(
    path: str, data: bytes, settings: _RosMap, source: str, floor: str | None, robot: Robot
) -> tuple[GridMap, str]:
    import numpy as np

    if floor not in (None, "unknown"):
        raise InputError(f"{source}: the only other floor of a ROS map is --floor unknown")
    colours, alpha = _channels(_opened(path, data), "RGB")
    value = np.arange(3 * 255 + 1) / 3  # for each sum of the three channels
    if settings.mode == "raw":
        chance = np.where(value <= 100, value / 100, np.nan)
    else:
        chance = (value if settings.negate else 255 - value) / 255
    sums = colours.sum(axis=2, dtype="uint16")
    is_free = (chance < settings.free_thresh) | (chance == 0)
    grey = ""
    if settings.mode == "trinary" and not settings.negate and is_free[3 * _UNKNOWN]:
        # ROS 2 wrote a threshold under which its own mark for unknown space would pass for free.
        is_free[3 * _UNKNOWN], grey = False, f", grey {_UNKNOWN} included,"
    if floor:
        is_open = ~(chance > settings.occupied_thresh)[sums] | (alpha < 255)
    else:
        is_open = is_free[sums] & (alpha == 255)
    ground = GridMap.from_array(is_open)
    if robot.metres:
        ground = ground.in_frame(_frame(ground, settings, source))
    elif 0 < robot.radius < 1:
        raise InputError(
            f"{source}: a radius of {robot.radius:g} is less than a cell; add --metres if it is in metres"
        )
    partly = "" if settings.mode == "trinary" else " or partly occupied"
    unknown = "open" if floor else "a wall (--floor unknown opens it)"
    return ground, (
        f"{source}: a ROS map of {ground.width}x{ground.height} cells of {settings.resolution:g} m; "
        f"places and costs are in {'metres' if robot.metres else 'cells'}; "
        f"what is unknown{partly}{grey} is {unknown}"
    )


def _frame(ground: GridMap, settings: _RosMap, source: str) -> Frame:
    try:
        origin = list(map(float, settings.origin)) if isinstance(settings.origin, list) else []
    except (TypeError, ValueError, OverflowError):
        origin = []
    if len(origin) not in (2, 3) or not all(map(math.isfinite, origin)):
        raise InputError(f"{source}: for metres, a ROS map needs its `origin: [x, y, yaw]`")
    if not 1e-6 <= settings.resolution <= 1e6:
        raise InputError(
            f"{source}: the resolution is the size of a cell in metres, not {settings.resolution:g}"
        )
    return Frame(ground.width, ground.height, settings.resolution, *origin)


def _opened(path: str, data: bytes) -> Any:
    """Its size is checked before it is unpacked."""
    from PIL import Image, ImageOps

    if not picture_format(data):
        raise InputError(f"{path}: this is no picture; save it as PNG or PGM")
    try:
        with warnings.catch_warnings(action="ignore"):  # about its size
            picture = Image.open(io.BytesIO(data), formats=_PILLOW_FORMATS)
            check_size(*picture.size)
            return ImageOps.exif_transpose(picture)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: too big; a map has as many cells as 8192x8192 at most") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(f"{path}: the picture is damaged ({error})") from None


def _channels(picture: Any, mode: str) -> tuple[Any, Any]:
    """The pixels in this mode of Pillow's, and how opaque each is, from 0 to 255."""
    import numpy as np
    from PIL import Image

    if picture.mode == "F":
        raise InputError("this picture holds floats; save it with 8 or 16 bits for each channel")
    if picture.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
        picture = Image.fromarray((np.asarray(picture) >> 8).clip(0, 255).astype("uint8"))
    if not picture.has_transparency_data:
        return np.asarray(picture.convert(mode)), np.uint8(255)
    picture = picture.convert("RGBA")
    return np.asarray(picture.convert(mode)), np.asarray(picture.getchannel("A"))
