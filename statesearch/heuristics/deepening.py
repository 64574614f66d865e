"""Fills a table over a `state_index` by iterative deepening, so that no state has to be stored.

While it is filled, an entry has two bytes: 255 less the cost, and a tag for the parent that brought it.
Each pass follows a move only if it lowers the cost or comes from that parent, and so meets a state about
once. Doing a step twice changes nothing, so the search may start again or change its engine.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from attrs import frozen

from statesearch.algorithms.ida import iteration
from statesearch.compiler.data.shared_arrays import fetch, read, replace, shared_array
from statesearch.engine.driver import Driver, Slices
from statesearch.engine.loops import Space
from statesearch.heuristics.costs import Costs
from statesearch.heuristics.tables import Report
from statesearch.problem import Cost

BYTES_FOR_AN_ENTRY = 4  # with the finished table, and a copy of that
HIGHEST = 254
_AT_GOAL = 255 << 8

_Node: TypeAlias = tuple[Any, tuple[int, int]]  # a state, its index, and the entry for this way to it


@frozen(eq=False)
class _Filler:
    moves: Callable[[Any], Any]
    index: Callable[[Any], int]
    entries: Any

    def successors(self, node: _Node) -> Iterator[tuple[None, _Node, int]]:
        """Costs are rounded down and capped, which only lowers an estimate."""
        state, (index, entry) = node
        tag, met = index % 251, []
        for _, child, cost in self.moves(state):
            if cost != math.inf:
                step = min(math.floor(cost), (entry >> 8) - 1)
                label = self.index(child), ((entry >> 8) - step) << 8 | tag
                if label not in met:
                    met.append(label)
                    yield None, (child, label), step

    def fetch_ahead(self, node: _Node) -> None:
        fetch(self.entries, node[1][0])

    def claim(self, node: _Node) -> Cost:
        """It stands in the heuristic's place: zero to go on this way, and infinity not to."""
        index, entry = node[1]
        while True:
            old = read(self.entries, index)
            if old >> 8 >= entry >> 8:
                return 0 if old == entry else math.inf
            if replace(self.entries, index, old, entry):
                return 0


def filled_by_deepening(space: Space, count: int, driver: Driver, report: Report) -> Costs:
    import numpy as np

    assert space.state_index
    filler = _Filler(space.successors, space.state_index, shared_array("H", count))
    goals = [(goal, (space.state_index(goal), _AT_GOAL)) for goal in space.starts]
    nodes = Space(
        space.problem,
        goals,
        filler.successors,
        None,
        filler.claim,
        backward=True,
        fetch_ahead=filler.fetch_ahead,
    )
    entries, bound = np.asarray(filler.entries), 0

    def search() -> Slices[None]:
        nonlocal bound
        loop = driver.depth_first(nodes, remembered=0)
        # Once every entry is within the bound, no later pass could lower any.
        while bound != math.inf and not 0 < 255 - bound <= entries.min() >> 8:
            bound = yield from iteration(loop, nodes, bound, driver)
            report(int(np.count_nonzero(entries)), count)

    driver.complete(search)
    costs = np.empty(count, np.uint8)
    np.right_shift(entries, 8, out=costs, casting="unsafe")
    return Costs.viewing(memoryview(np.invert(costs, out=costs).tobytes()))
