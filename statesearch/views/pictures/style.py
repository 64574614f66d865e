"""The colours and the font of every picture. They are the page's light ones."""

import io
import re
from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any, TypeAlias

from PIL import Image, ImageFont

from statesearch.views.page import asset

FINE = 2  # drawn this much larger and then shrunk, for smooth edges
Painter: TypeAlias = Callable[[float], tuple[Image.Image, str]]  # from a step to a panel and its caption


@cache
def colours() -> dict[str, str]:
    return dict(re.findall(r"--(\w+): (#\w+)", asset("page.css").partition("@media")[0]))


@cache
def font_of(size: int) -> Any:
    """DejaVu Sans has the Latin, Greek and Cyrillic letters, which Pillow's own font lacks."""
    file = resources.files("statesearch.views") / "assets" / "DejaVuSans.ttf"
    return ImageFont.truetype(io.BytesIO(file.read_bytes()), size)
