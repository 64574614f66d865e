"""Fills a table over a `state_index` by iterative deepening, so that no state has to be stored.

While it is filled, an entry has two bytes: one for the cost, and a tag for the parent that brought it.
Each pass follows a move only if it lowers the cost or comes from that parent, and so meets a state about
once. Doing a step twice changes nothing, so the search may start again or change its engine.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from attrs import frozen

from statesearch.compiler.data.shared_arrays import fetch, read, replace, shared_array
from statesearch.engine.driver import Driver
from statesearch.engine.iteration import filling
from statesearch.engine.loops import Budget, Space, Stop
from statesearch.engine.runs import Run
from statesearch.heuristics.building import Building, searched
from statesearch.heuristics.costs import Costs
from statesearch.heuristics.tables import Report
from statesearch.locking import imported
from statesearch.problem import Cost

BYTES_FOR_AN_ENTRY = 4  # with the finished table, and a copy of that
HIGHEST = 254
_UNREACHED = 0
_TAGS = 251  # a prime that fits a byte

_Node: TypeAlias = tuple[Any, tuple[int, int]]  # a state, its index, and the entry for this way to it


def _entry(cost: int, tag: int) -> int:
    return (cost + 1) << 8 | tag


def _cost_in(entry: Any) -> Any:
    return (entry >> 8) - 1


@frozen(eq=False)
class _Filler:
    moves: Callable[[Any], Any]
    index: Callable[[Any], int]
    entries: Any

    def successors(self, node: _Node) -> Iterator[tuple[None, _Node, int]]:
        """Costs are rounded down and capped, which only lowers an estimate."""
        state, (index, entry) = node
        g, met = _cost_in(entry), []
        for _, child, cost in self.moves(state):
            if cost != math.inf:
                step = min(math.floor(cost), HIGHEST - g)
                label = self.index(child), _entry(g + step, index % _TAGS)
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
            if old != _UNREACHED and _cost_in(old) <= _cost_in(entry):
                return 0 if old == entry else math.inf
            if replace(self.entries, index, old, entry):
                return 0


class _FillingRun(Run):
    def __init__(self, nodes: Space, entries: Any, report: Report, driver: Driver) -> None:
        self._nodes, self._entries, self._report = nodes, entries, report
        self._loop = driver.depth_first(nodes, remembered=0)
        self._pass = filling(self._loop, nodes, 0)

    def advance(self, budget: Budget) -> Stop:
        stop = self._pass.advance(budget)
        if stop is not Stop.EMPTY:
            return stop
        entries, bound = self._entries, self._pass.next_bound
        self._report(int(imported("numpy").count_nonzero(entries)), len(entries))
        # Once every entry is within the bound, no later pass could lower any.
        if bound == math.inf or (entries.min() != _UNREACHED and _cost_in(int(entries.max())) <= bound):
            return Stop.EMPTY
        self._pass = filling(self._loop, self._nodes, bound)
        return Stop.PAUSED


def filled(space: Space, count: int, size_is_known: bool, report: Report) -> Building[Costs]:
    np = imported("numpy")
    assert space.state_index
    filler = _Filler(space.successors, space.state_index, shared_array("H", count))
    goals = [(goal, (space.state_index(goal), _entry(0, 0))) for goal in space.starts]
    nodes = Space(
        space.problem,
        goals,
        filler.successors,
        None,
        filler.claim,
        backward=True,
        fetch_ahead=filler.fetch_ahead,
    )
    entries = np.asarray(filler.entries)
    yield from searched(partial(_FillingRun, nodes, entries, report), size_is_known)
    costs = np.empty(count, np.uint8)
    np.right_shift(entries, 8, out=costs, casting="unsafe")
    costs -= 1  # an unreached entry wraps round to 255, which stands for infinity
    return Costs.viewing(memoryview(costs.tobytes()))
