"""The memory of a compiled best-first loop: its nodes, their table and its queues, and how those grow."""

import math
import sys
from typing import Any, ClassVar

import numpy as np

from statesearch.engine.compiled.buffers import Buffer
from statesearch.engine.compiled.kernels.best_first import BestFirstMachine
from statesearch.engine.compiled.kernels.context import Exit
from statesearch.engine.compiled.kernels.nodes import G_SHIFT, PLACE_AND_STATUS, STATUS_MASK
from statesearch.engine.compiled.kernels.queues import (
    BUCKET_KEYS,
    BUCKET_TIES,
    ITEM_BYTES,
    PLACES,
    SPARE_ITEMS,
)
from statesearch.engine.compiled.loop import CompiledLoop
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.limits import Meter
from statesearch.engine.loops import NONE, Order
from statesearch.errors import LimitReached
from statesearch.problem import state_count

_MOST_DENSE = 1 << 28
_MOST_NODES = 3 << 29  # numbers and ages are 32-bit
_ROOM_AT_FIRST = 1000  # new queues hold at least so many nodes
_SMALL_TABLE = 1 << 11  # words, of two slots each
_BIG_TABLE = 1 << 18
_TABLES_SHARE = 1 / 32  # of the memory that is left; a table that would take more grows less
_BUCKETS = BUCKET_KEYS * BUCKET_TIES
_TOUCHED_AT_ONCE = 1 << 15  # words
_INDEXED_AT_ONCE = 4096  # nodes; a new table is filled in steps, so that a slice can end on time


class BestFirstMemory(CompiledLoop):
    SIZES: ClassVar[dict[str, int]] = {
        "entries": 1 << 12,
        "nodes": 1 << 14,
        "table": _SMALL_TABLE,
        "heap": 1 << 13,
        "waiting": 1 << 12,
        "places": PLACES // 2,
        "links": 1 << 12,
        "buckets": _BUCKETS // 2,
        "occupied": _BUCKETS // 64,
    }

    _touched = 0  # how far a new table's pages have been
    _old_tables: tuple[Buffer, ...] = ()  # freeing one takes too long for a short slice

    @staticmethod
    def new_machine() -> tuple[Any, ...]:
        machine: Any = BestFirstMachine()
        return machine, machine.nodes, machine.frontier, machine.frontier.heap, machine.frontier.buckets

    def __init__(self, compiled: CompiledSpace, order: Order, meter: Meter) -> None:
        """It has room for the space's starts. A machine that was set up for the same before is used again."""
        super().__init__(compiled, meter)
        space, workspace, program = compiled.space, self.workspace, compiled.program
        self._machine, self._nodes, self._frontier, self._heap, self._buckets = workspace.parts
        self._header_words = 2 if program.real_costs or space.start_costs else 1
        self._node_words = self._header_words + compiled.width
        count = state_count(space.problem) if space.state_index and space.is_index_dense else 0
        setting = order, count, self._header_words, compiled.width, compiled.entry_words, program.whole_costs
        if workspace.blank_for == setting:
            workspace.machine[:] = workspace.blank
            self.context.data = compiled.image.address
        else:
            self.clear_machine()
            self._set_up(order, count)
            workspace.blank, workspace.blank_for = bytes(workspace.machine), setting
        if space.batched or len(space.starts) > min(self._nodes.room, _ROOM_AT_FIRST):
            self._fit(len(space.starts))

    def _set_up(self, order: Order, count: int) -> None:
        frontier = self._frontier
        frontier.g_weight, frontier.h_weight, frontier.tie_sign = order.g_weight, order.h_weight, order.tie
        frontier.newest, frontier.counts_steps = order.newest, order.counts_steps
        frontier.floor, frontier.seed = order.floor(), order.seed
        frontier.uses_buckets = self.compiled.program.whole_costs
        frontier.ceiling = frontier.cutoff = frontier.least_h = math.inf
        self._nodes.revisit = order.revisit
        self._buckets.free_link, self._buckets.first_word, self._buckets.last_word = NONE, _BUCKETS, NONE
        self._choose_table(count)
        self.buffers["entries"].grow(2 * self.compiled.entry_words + 8, self.reserve)
        self.point()

    def _choose_table(self, count: int) -> None:
        """A dense index is a perfect hash, given a slot for every state."""
        self._nodes.is_dense = is_dense = 0 < count <= _MOST_DENSE
        words = self.buffers["table"].words
        if is_dense and 3 * words // 2 < count:
            self.replace("table", 1 << (2 * count // 3).bit_length())
        elif not is_dense and words > 1 << 16:  # left by a big map
            self.replace("table", _SMALL_TABLE)

    def point(self) -> None:
        super().point()
        nodes, heap, buckets, buffers = self._nodes, self._heap, self._buckets, self.buffers
        slots = 2 * buffers["table"].words
        nodes.rows, nodes.table, nodes.mask = buffers["nodes"].address, buffers["table"].address, slots - 1
        nodes.header_words = self._header_words
        nodes.room = min((buffers["nodes"].words - 4) // self._node_words, 3 * slots // 4)
        heap.items, heap.places = buffers["heap"].address, buffers["places"].address
        self._frontier.waiting = buffers["waiting"].address
        heap.room = 8 * buffers["heap"].words // ITEM_BYTES - SPARE_ITEMS
        buckets.last_links, buckets.occupied = buffers["buckets"].address, buffers["occupied"].address
        buckets.links, buckets.room = buffers["links"].address, buffers["links"].words

    def _fill_table(self) -> None:
        """Do a small part of filing the nodes in a table that has grown."""
        table = self.buffers["table"]
        if self.space.pauses and self._touched < table.words:
            # Filing nodes touches pages all over the table, and the first touch of each is slow.
            table.array[self._touched : self._touched + _TOUCHED_AT_ONCE] |= 0
            self._touched += _TOUCHED_AT_ONCE
        else:
            self.call("index_more", _INDEXED_AT_ONCE)

    def _finish_table(self) -> None:
        if self._nodes.indexed < self._nodes.stored:
            self.call("index_more", self._nodes.stored)

    def make_room(self, code: int) -> None:
        if code == Exit.NEEDS_ROOM:
            self._fit(self._machine.space.wanted)
        elif code == Exit.NEEDS_LONG_HEADERS:
            self._lengthen_headers()
        else:
            super().make_room(code)

    def _lengthen_headers(self) -> None:
        stored, words = self._nodes.stored, self._node_words
        longer = Buffer(max(stored * (words + 1) + 4, self.SIZES["nodes"]), self.space.pauses)
        self.reserve(8 * longer.words)
        old = self.buffers["nodes"].array[: stored * words].reshape(stored, words)
        new = longer.array[: stored * (words + 1)].reshape(stored, words + 1)
        new[:, 0], new[:, 2:] = old[:, 0] & (PLACE_AND_STATUS << 32 | 0xFFFFFFFF), old[:, 1:]
        new[:, 1].view(np.float64)[:] = self._columns(0, stored)[0]
        self.buffers["nodes"], self._header_words, self._node_words = longer, 2, words + 1
        self.point()

    def _fit(self, more: int) -> None:
        stored, buffers = self._nodes.stored, self.buffers
        if max(stored, self._heap.added) + more > _MOST_NODES:
            raise LimitReached("memory")
        try:
            buffers["nodes"].grow((stored + more) * self._node_words + 4, self.reserve)
            queued = more + self._frontier.waiting_count
            buffers["heap"].grow((self._heap.size + queued + SPARE_ITEMS) * ITEM_BYTES // 8, self.reserve)
            buffers["links"].grow(self._buckets.used + queued, self.reserve)
            if self.space.batched:  # the kernel checks only the room for links
                buffers["waiting"].grow(buffers["links"].words, lambda _: None)
            words = old = buffers["table"].words
            while stored + more > 3 * words // 2:
                words *= self._growth_of_table(words)
            if words > old:
                self.reserve(8 * (words - old))
                if self.space.pauses:
                    self._old_tables += (buffers["table"],)
                self.replace("table", words)
                self._nodes.indexed = self._touched = 0
        finally:
            self.point()

    def _growth_of_table(self, words: int) -> int:
        """Filing the nodes again is slow, so it is done half as often for as long as memory is plentiful."""
        return 4 if words < _BIG_TABLE or 8 * 4 * words < _TABLES_SHARE * self.meter.room() else 2

    def _columns(self, first: int, last: int) -> tuple[Any, Any]:
        """The g and the status of these nodes."""
        words = self.buffers["nodes"].array[first * self._node_words : last * self._node_words]
        nodes = words.reshape(-1, self._node_words)
        links = nodes[:, 0] >> 32 & 0xFFFFFFFF
        g = links >> G_SHIFT if self._header_words == 1 else nodes[:, 1].view(np.float64)
        return g if self.compiled.program.real_costs else g.astype(np.int64), links & STATUS_MASK

    def close(self) -> None:
        if not self.buffers or sys.is_finalizing():
            return
        nodes, buckets, buffers = self._nodes, self._buckets, self.buffers
        self._old_tables = ()
        if buckets.last_word != NONE:
            start, end = 8 * buckets.first_word, 8 * buckets.last_word + 8
            buffers["occupied"].memory[start:end] = bytes(max(end - start, 0))
        if self.space.pauses:  # the garbage collector may be closing it, and have freed the code already
            self.replace("table", _SMALL_TABLE)
        elif nodes.stored * 16 < nodes.mask:
            self.call("clear_table")
        elif nodes.mask < 1 << (21 if nodes.is_dense else 17):
            buffers["table"].array.fill(0)
        else:
            self.replace("table", _SMALL_TABLE)
        self.hand_on(buffers["table"].words)
        del self._machine, self._nodes, self._frontier, self._heap, self._buckets  # the next loop has them
