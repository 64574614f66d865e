"""Where a graph's nodes lie."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from statesearch import InputError
from statesearch.immutable import ImmutableArray

_EARTH_RADIUS = 6_371_008.8  # the mean, in metres
_NEIGHBOURS = 500


@frozen(eq=False, slots=False)
class Places:
    """Each node as a point in space, and the least weight that any edge has for its length.

    No path is shorter than the straight line, so that length times the scale is admissible and
    consistent in whatever units the weights are. Latitude and longitude become points on a sphere.
    """

    points: ImmutableArray  # x, y and z of each node
    scale: float
    flat: Any  # x and y for drawing
    coordinates: Any  # as they were given
    is_geographic: bool

    def nearest(self, where: Any) -> int:
        """The nodes that are next to it along one axis give a distance, and so a slab to look in."""
        point, (axis, order, points) = self._point(where), self._in_order
        along = points[axis]
        middle = along.searchsorted(point[axis])
        near = points[:, max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
        reach = np.linalg.norm(near - point[:, None], axis=0).min() * (1 + 1e-9)
        first, last = (
            along.searchsorted(point[axis] - reach),
            along.searchsorted(point[axis] + reach, "right"),
        )
        squares = ((points[:, first:last] - point[:, None]) ** 2).sum(axis=0)
        return int(order[first:last][squares == squares.min()].min())

    def distance(self, where: Any, node: int) -> float:
        """On a geographic graph, it is in metres over the ground."""
        straight = math.dist(self._point(where), self.points[3 * node : 3 * node + 3])
        return 2 * _EARTH_RADIUS * math.asin(min(straight / 2, 1)) if self.is_geographic else straight

    def line_string(self, nodes: list[int]) -> dict[str, Any]:
        """A GeoJSON geometry. That puts longitude first, and needs two positions at least."""
        positions = self.coordinates[nodes * 2 if len(nodes) == 1 else nodes, ::-1]
        return {"type": "LineString", "coordinates": positions.tolist()}

    @cached_property
    def _in_order(self) -> tuple[int, Any, Any]:
        """The axis along which the nodes spread most, their order along it, and a row for each axis."""
        points = np.frombuffer(self.points).reshape(-1, 3)
        axis = int(points.std(axis=0).argmax())
        order = points[:, axis].argsort(kind="stable")
        return axis, order, np.ascontiguousarray(points[order].T)

    def _point(self, where: Any) -> Any:
        try:
            pair = np.array([where], float)
        except (TypeError, ValueError):
            pair = np.empty(0)
        if pair.shape != (1, 2) or not (abs(pair) < 1e150).all():
            form = "(latitude, longitude)" if self.is_geographic else "(x, y)"
            raise InputError(f"a place is {form}, two numbers, not {where!r:.60}")
        return _points(pair, self.is_geographic)[0]


def place(graph: Any, coordinates: Any, geographic: bool) -> Places:
    if isinstance(coordinates, Mapping):
        for name in graph.names:
            if name not in coordinates:
                raise InputError(f"the node {name!r} has no coordinates; every node needs them")
        coordinates = [coordinates[name] for name in graph.names]
    given = flat = np.array(coordinates, float)
    if given.shape != (len(graph.names), 2) or not np.isfinite(given).all():
        raise InputError("every node needs two coordinates, both numbers")
    points = _points(given, geographic)
    if geographic:
        latitude, longitude = np.radians(given).T
        flat = np.c_[longitude * np.cos(latitude.mean()), latitude]
    lengths = np.linalg.norm(points[graph.sources] - points[graph.targets], axis=1)
    ratios = graph.weights.astype(float)[lengths > 0] / lengths[lengths > 0]
    scale = float(ratios.min(initial=math.inf)) * (1 - 1e-9)  # a little less, for rounding
    return Places(
        ImmutableArray("d", points.tobytes()), scale if scale < math.inf else 0.0, flat, given, geographic
    )


def _points(pairs: Any, geographic: bool) -> Any:
    if not geographic:
        return np.c_[pairs, np.zeros(len(pairs))]
    if (abs(pairs[:, 0]) > 90).any():
        raise InputError("a latitude lies beyond 90 degrees; are latitude and longitude swapped?")
    latitude, longitude = np.radians(pairs).T
    return np.c_[np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
