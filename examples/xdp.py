"""A priority of your own: statesearch solve tiles "8 6 7 2 5 4 3 0 1" --algorithm examples/xdp.py:xdp

XDP, the convex downward parabola (Chen and Sturtevant, 2019), is nearly A* close to the start and
greedier towards the goal. Its solutions cost at most WEIGHT times the least.
"""

import math

from statesearch import BestFirst

WEIGHT = 2


def parabola(g, h):
    return (g + (2 * WEIGHT - 1) * h + math.sqrt((g - h) * (g - h) + 4 * WEIGHT * g * h)) / (2 * WEIGHT)


# With a heuristic that is proven consistent the factor also holds with reopen=False.
xdp = BestFirst(priority=parabola, factor=WEIGHT)
