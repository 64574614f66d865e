"""Where a graph's nodes lie."""

import math
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from statesearch import InputError
from statesearch.immutable import ImmutableArray


@frozen(eq=False)
class Places:
    """Each node as a point in space, and the least weight that any edge has for its length.

    No path is shorter than the straight line, so that length times the scale is admissible and
    consistent in whatever units the weights are. Latitude and longitude become points on a sphere.
    """

    points: ImmutableArray  # x, y and z of each node
    scale: float
    flat: Any  # x and y for drawing


def place(graph: Any, coordinates: Any, geographic: bool) -> Places:
    import numpy as np

    if isinstance(coordinates, Mapping):
        for name in graph.names:
            if name not in coordinates:
                raise InputError(f"the node {name!r} has no coordinates; every node needs them")
        coordinates = [coordinates[name] for name in graph.names]
    flat = np.array(coordinates, float)
    if flat.shape != (len(graph.names), 2) or not np.isfinite(flat).all():
        raise InputError("every node needs two coordinates, both numbers")
    points = np.c_[flat, np.zeros(len(flat))]
    if geographic:
        if (abs(flat[:, 0]) > 90).any():
            raise InputError("a latitude lies beyond 90 degrees; are latitude and longitude swapped?")
        latitude, longitude = np.radians(flat).T
        points = np.c_[
            np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)
        ]
        flat = np.c_[longitude * np.cos(latitude.mean()), latitude]
    lengths = np.linalg.norm(points[graph.sources] - points[graph.targets], axis=1)
    ratios = graph.weights.astype(float)[lengths > 0] / lengths[lengths > 0]
    scale = float(ratios.min(initial=math.inf)) * (1 - 1e-9)  # a little less, for rounding
    return Places(ImmutableArray("d", points.tobytes()), scale if scale < math.inf else 0.0, flat)
