"""Builds the table of every state's cost to the goals of a small problem, and keeps it in the cache."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

from attrs import evolve

from statesearch.algorithms.sweep import sweep
from statesearch.compiler.data.fingerprints import fingerprint, is_readable
from statesearch.engine.driver import Driver
from statesearch.engine.loops import Space
from statesearch.heuristics import deepening
from statesearch.heuristics.bundles import bundled, unbundled
from statesearch.heuristics.costs import ByFingerprint, ByIndex, ByState, Costs
from statesearch.heuristics.nearest import BUSHY, Nearest, fingerprinted, nearest
from statesearch.heuristics.tables import Report, cached_table, meter, reporter, require_room, table_driver
from statesearch.problem import Cost

Table: TypeAlias = ByIndex | ByFingerprint | ByState

_FORMAT = 2
_MOST_IN_A_DICT = 20_000  # Python reads a dict faster, and a small one is soon packed for compiled code
_MOST_SWEPT_BYTES = 1 << 30
_BYTES_FOR_A_NODE = 100  # about what a compiled search takes for a state
_PROBED = 20_000  # expansions


class _NotKept(Exception):
    """The table that was built cannot go on disk."""

    def __init__(self, table: Table) -> None:
        self.table = table


def table_of(costs: Mapping[Any, Cost], otherwise: Cost) -> Table:
    if len(costs) <= _MOST_IN_A_DICT or not all(map(is_readable, costs)):
        return ByState(dict(costs), otherwise)
    return ByFingerprint.of(list(map(fingerprint, costs)), list(costs.values()), otherwise)


def costs_to_goals(name: str, space: Space, count: int, key: object) -> Table:
    """For a backward space. Without a `key`, the table is not kept.

    `count` goes with the space's `state_index`. In a keyed space, the index and the table are of its keys.
    """
    if not space.starts:
        return ByState({}, math.inf)
    if key is None:
        return _build(name, space, count, False, reporter(name))

    def build(report: Report) -> bytes:
        table = _build(name, space, count, True, report)
        if isinstance(table, ByState) or not table.costs.is_compact:
            raise _NotKept(table)
        if isinstance(table, ByIndex):
            return b"".join(bundled(None, [table.costs.items]))
        return b"".join(bundled(table.spread, [table.costs.items, table.keys]))

    def read(content: memoryview) -> Table:
        spread, (costs, *keys) = unbundled(content)
        if keys:
            return ByFingerprint(keys[0], Costs.viewing(costs), spread, math.inf)
        assert space.state_index
        return ByIndex(space.state_index, Costs.viewing(costs))

    try:
        return read(cached_table(name, build, 0, "abstraction", _FORMAT, key, count))
    except _NotKept as unkept:
        return unkept.table


def _build(name: str, space: Space, count: int, is_kept: bool, report: Report) -> Table:
    def driver(size_is_known: bool) -> Driver:
        return table_driver(size_is_known, lambda progress: report(progress.stats.expanded, count))

    index = space.state_index
    if index is None:
        return _swept(space, driver(size_is_known=False))
    numbered = evolve(space, state_index=lambda pair: index(pair[0])) if space.is_keyed else space
    if count * _BYTES_FOR_A_NODE > min(_MOST_SWEPT_BYTES, meter().room()):
        if is_kept:
            require_room(name, deepening.BYTES_FOR_AN_ENTRY * count)
        prober = table_driver(size_is_known=True)
        probe = prober.complete(lambda: nearest(space, prober, _PROBED))
        if probe.beyond == math.inf:  # the index leaves most of its numbers unused
            return _swept(space, driver(size_is_known=True))
        require_room(name, deepening.BYTES_FOR_AN_ENTRY * count)
        if _suits_deepening(probe):
            return ByIndex(
                index, deepening.filled_by_deepening(numbered, count, table_driver(is_kept), report)
            )
    return ByIndex(index, Costs.placed(count, *sweep(numbered, driver(is_kept)).by_index()))


def _suits_deepening(probe: Nearest) -> bool:
    are_whole = probe.costs.dtype.kind in "if" and not (probe.costs % 1).any()
    return probe.growth >= BUSHY and are_whole and probe.beyond < deepening.HIGHEST / 4


def _swept(space: Space, driver: Driver) -> Table:
    found = sweep(fingerprinted(space), driver)
    if found.engine == "python":
        pairs = found.pairs(meter())
        return table_of(
            {state[0]: cost for state, cost in pairs} if space.is_keyed else dict(pairs), math.inf
        )
    fingerprints, costs = found.by_index()
    del found  # its memory is needed now
    return ByFingerprint.of(fingerprints, costs, math.inf)
