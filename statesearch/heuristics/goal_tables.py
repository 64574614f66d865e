"""Builds the table of every state's cost to the goals of a small problem, and keeps it in the cache."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any, TypeAlias

from attrs import evolve

from statesearch.compiler.data.fingerprints import fingerprint, is_readable
from statesearch.engine.limits import setup_progress
from statesearch.engine.loops import Space
from statesearch.heuristics import deepening
from statesearch.heuristics.building import Building, listed, meter, searched, swept
from statesearch.heuristics.bundles import bundled, unbundled
from statesearch.heuristics.costs import ByFingerprint, ByIndex, ByState, Costs
from statesearch.heuristics.nearest import BUSHY, Nearest, NearestRun, fingerprinted
from statesearch.heuristics.tables import cached_building, require_room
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


def costs_to_goals(
    name: str, space: Space, count: int, key: object, most_memory: int | None = None
) -> Building[Table]:
    """For a backward space. Without a `key`, the table is not kept.

    `count` goes with the space's `state_index`. In a keyed space, the index and the table are of its keys.
    """
    if not space.starts:
        return ByState({}, math.inf)
    if key is None:
        return (yield from _build(name, space, count, False, most_memory))

    def as_bytes() -> Building[bytes]:
        table = yield from _build(name, space, count, True, most_memory)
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
        return read(
            (yield from cached_building(name, as_bytes(), as_bytes, ["abstraction", _FORMAT, key, count]))
        )
    except _NotKept as unkept:
        return unkept.table


def _build(name: str, space: Space, count: int, is_kept: bool, most_memory: int | None) -> Building[Table]:
    show = setup_progress.get()
    options = {"progress": lambda now: show(name, now.stats.expanded, count), "most_memory": most_memory}
    index = space.state_index
    if index is None:
        return (yield from _by_fingerprint(space, False, options))
    numbered = evolve(space, state_index=lambda pair: index(pair[0])) if space.is_keyed else space
    if count * _BYTES_FOR_A_NODE > min(_MOST_SWEPT_BYTES, meter().room()):
        if is_kept:
            require_room(name, deepening.BYTES_FOR_AN_ENTRY * count)
        probe = (yield from searched(partial(NearestRun, space, _PROBED), size_is_known=True)).found
        if probe.beyond == math.inf:  # the index leaves most of its numbers unused
            return (yield from _by_fingerprint(space, True, options))
        require_room(name, deepening.BYTES_FOR_AN_ENTRY * count)
        if _suits_deepening(probe):
            return ByIndex(
                index, (yield from deepening.filled(numbered, count, is_kept, partial(show, name)))
            )
    found = yield from swept(numbered, is_kept, **options)
    return ByIndex(index, Costs.placed(count, *found.by_index()))


def _suits_deepening(probe: Nearest) -> bool:
    are_whole = probe.costs.dtype.kind in "if" and not (probe.costs % 1).any()
    return probe.growth >= BUSHY and are_whole and probe.beyond < deepening.HIGHEST / 4


def _by_fingerprint(space: Space, size_is_known: bool, options: dict[str, Any]) -> Building[Table]:
    found = yield from swept(fingerprinted(space), size_is_known, **options)
    if found.engine == "python":
        pairs = yield from listed(found)
        return table_of(
            {state[0]: cost for state, cost in pairs} if space.is_keyed else dict(pairs), math.inf
        )
    fingerprints, costs = found.by_index()
    del found  # its memory is needed now
    return ByFingerprint.of(fingerprints, costs, math.inf)
