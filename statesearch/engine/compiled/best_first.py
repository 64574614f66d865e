"""Drives the compiled best-first kernel: gives it memory, and reads its results."""

import ctypes
import math
from collections.abc import Iterator
from itertools import compress
from typing import Any, ClassVar

import numpy as np
from attrs import evolve

from statesearch.engine.compiled import blocks, paths
from statesearch.engine.compiled.blocks import BUCKET_KEYS, BUCKET_TIES, NODE_HEADER
from statesearch.engine.compiled.program import Bound
from statesearch.engine.compiled.runner import Buffer, Runner
from statesearch.engine.compiled.ticker import ticker
from statesearch.engine.limits import Meter
from statesearch.engine.loops import CLOSED, Fault, Order, Path, Space, Stop
from statesearch.errors import LimitReached, ProblemError
from statesearch.inspection.detaching import detached
from statesearch.problem import Cost, state_count

_MOST_DENSE = 1 << 28
_MOST_NODES = 3 << 29  # numbers and ages are 32-bit
_SMALL_TABLE = 1 << 11  # words, of two slots each


class CompiledBestFirst(Runner):
    BLOCK = blocks.BestFirstBlock
    SIZES: ClassVar[dict[str, int]] = {
        "entries": 1 << 12,
        "nodes": 1 << 14,
        "table": _SMALL_TABLE,
        "heap": 1 << 13,
        "places": blocks.PLACES // 2,
        "links": 1 << 12,
        "buckets": BUCKET_KEYS * BUCKET_TIES // 2,
        "occupied": BUCKET_KEYS * BUCKET_TIES // 64,
    }

    def __init__(self, bound: Bound, order: Order, meter: Meter) -> None:
        super().__init__(bound, meter)
        s, space = self.s, bound.space
        self._detached: Space | None = None  # what replays a path once the search is over
        if space.lasting and bound.program.hooks.action is None:
            self._detached = evolve(space, successors=detached(space.successors))
        self._node_words = NODE_HEADER + bound.width
        s.g_weight, s.h_weight, s.tie, s.floor = order.g_weight, order.h_weight, order.tie, order.floor
        s.newest, s.revisit, s.bucketed = order.newest, order.revisit, bound.program.whole_costs
        s.ceiling = s.to_beat = s.best_meeting = math.inf
        s.free_link = s.last_word = s.met = -1
        s.first_word = BUCKET_KEYS * BUCKET_TIES
        # A dense index is a perfect hash, given a slot for every state.
        count = state_count(space.problem) if space.state_index else 0
        s.dense = 0 < count <= _MOST_DENSE
        if s.dense and 3 * len(self.buffers["table"].array) // 2 < count:
            self.buffers["table"] = Buffer(1 << (2 * count // 3).bit_length())
        elif not s.dense and len(self.buffers["table"].array) > 1 << 16:  # left by a big map
            self.buffers["table"] = Buffer(_SMALL_TABLE)
        self.buffers["entries"].grow(2 * bound.entry_words + 8, self.reserve)
        self._fit(len(bound.starts))
        for row in bound.starts:
            self.buffers["entries"].array[: blocks.ROW + bound.width] = [0, 0, *row]
            s.culprit = s.entries + 8 * blocks.ROW
            self.run(blocks.START)

    def point(self) -> None:
        super().point()
        s, buffers = self.s, self.buffers
        slots = 2 * len(buffers["table"].array)
        s.mask = slots - 1
        s.node_room = min((len(buffers["nodes"].array) - 4) // self._node_words, 3 * slots // 4)
        s.heap_room, s.links_room = len(buffers["heap"].array) // 3 - 1, len(buffers["links"].array)

    def make_room(self, code: int) -> None:
        if code == blocks.NEEDS_ROOM:
            self._fit(self.s.node)
        else:
            super().make_room(code)

    def _fit(self, more: int) -> None:
        s, buffers = self.s, self.buffers
        if max(s.stored, s.stamp) + more > _MOST_NODES:
            raise LimitReached("memory")
        try:
            buffers["nodes"].grow((s.stored + more) * self._node_words + 4, self.reserve)
            buffers["heap"].grow(3 * (s.heap_size + more + 1), self.reserve)
            buffers["links"].grow(s.links_used + more, self.reserve)
            words = old = len(buffers["table"].array)
            while s.stored + more > 3 * words // 2:
                words *= 4 if words < 1 << 18 else 2
            if words > old:
                self.reserve(8 * (words - old))
                buffers["table"], s.indexed = Buffer(words), 0  # the kernel fills it from the nodes
        finally:
            self.point()

    def counters(self) -> tuple[int, int, int, int]:
        s = self.s
        return s.expanded, s.generated, s.reopened, s.stored

    def restrict(self, ceiling: Cost = math.inf, to_beat: Cost = math.inf) -> None:
        self.s.ceiling, self.s.to_beat = ceiling, to_beat

    def face(self, other: "CompiledBestFirst", to_beat: Cost) -> None:
        s = self.s
        s.other, s.other_lowest, s.best_meeting, s.met = (
            ctypes.addressof(other.s),
            other.lowest(),
            to_beat,
            -1,
        )

    def meeting(self) -> tuple[Cost, int, int] | None:
        s = self.s
        return (self.bound.number(s.best_meeting), s.met, s.twin) if s.met >= 0 else None

    def lowest(self) -> Cost:
        self.s.pause_at = self.s.expanded + 1
        while self.run(blocks.PEEK) == Stop.PAUSED:
            pass
        return self.bound.number(self.s.lowest)

    def path(self, node: int) -> Path:
        s, bound = self.s, self.bound
        s.node = node
        entries = self.traced()
        with ticker:
            while s.retraced < s.traced:
                self.run(blocks.RETRACE)
        if not bound.space.lasting:
            return paths.checked_path(bound, entries, s.trace_cost, 0, self.meter.deadline)
        path = paths.decoded_path(bound, entries, s.trace_cost)
        if self._detached is None:
            return path
        try:
            return paths.replayed_path(bound, self._detached, entries, path, 0, math.inf)
        except Fault:
            raise ProblemError("the moves have changed since these distances were found") from None

    def can_find(self, state: object) -> bool:
        return self.bound.layout.holds(state)

    def find(self, state: object) -> tuple[int, Cost] | None:
        s = self.s
        self.buffers["entries"].array[: self.bound.width] = self.bound.encode(state)
        self.run(blocks.FIND)
        return None if s.node < 0 else (s.node, self._columns(s.node, s.node + 1)[0].item())

    def solution(self) -> Path:
        return paths.check_goal(self.bound, self.path(self.s.goal))

    def closest(self) -> list[Any]:
        self.s.node = self.s.nearest
        return self.bound.states(self.traced(), blocks.ROW, self.bound.entry_words)

    def _columns(self, first: int, last: int) -> tuple[Any, Any]:
        nodes = (
            self.buffers["nodes"]
            .array[first * self._node_words : last * self._node_words]
            .reshape(-1, self._node_words)
        )
        g = nodes[:, 0].view(np.float64)
        return g if self.bound.program.real_costs else g.astype(np.int64), nodes[:, 1] >> 32 & 3

    def closed(self, nodes: range) -> Iterator[tuple[int, Any, Cost]]:
        rows = self.buffers["nodes"].view(nodes.stop * self._node_words)[8 * nodes.start * self._node_words :]
        states = self.bound.states(rows, NODE_HEADER, self._node_words)
        g, status = self._columns(nodes.start, nodes.stop)
        return compress(zip(nodes, states, g.tolist(), strict=True), (status == CLOSED).tolist())

    def closed_costs(self, nodes: range) -> dict[Cost, int]:
        g, status = self._columns(nodes.start, nodes.stop)
        costs, counts = np.unique(g[status == CLOSED], return_counts=True)
        return dict(zip(costs.tolist(), counts.tolist(), strict=True))

    def spread(self) -> tuple[Any, Any]:
        self.buffers["trace"].grow(self.s.stored, self.reserve)
        self.point()
        self.run(blocks.SPREAD)
        g, status = self._columns(0, self.s.stored)
        closed = status == CLOSED
        return self.buffers["trace"].array[: self.s.stored][closed], g[closed]

    def close(self) -> None:
        s, buffers = self.s, self.buffers
        if not buffers:
            return
        if s.last_word >= 0:
            buffers["occupied"].array[s.first_word : s.last_word + 1] = 0
        if s.stored * 64 < s.mask:
            self.run(blocks.CLEAR)
        elif s.mask < 1 << (21 if s.dense else 17):
            buffers["table"].array.fill(0)
        else:
            buffers["table"] = Buffer(_SMALL_TABLE)
        self.hand_on()
