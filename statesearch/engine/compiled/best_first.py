"""Runs the compiled best-first loop: gives it memory, and reads its results."""

import ctypes
import math
import random
import sys
from array import array
from collections.abc import Collection, Iterator
from itertools import compress
from typing import Any, ClassVar

import numpy as np
from attrs import evolve

from statesearch.compiler.types.numbers import float_word
from statesearch.engine.batches import Batches
from statesearch.engine.compiled import paths
from statesearch.engine.compiled.buffers import Buffer
from statesearch.engine.compiled.kernels.best_first import BestFirstMachine
from statesearch.engine.compiled.kernels.context import ROW, Exit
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
from statesearch.engine.compiled.ticker import TimedHooks
from statesearch.engine.faults import Fault
from statesearch.engine.limits import Meter
from statesearch.engine.loops import CLOSED, FINAL, NONE, Counters, Order, Path, Space, Stop
from statesearch.errors import LimitReached, ProblemError
from statesearch.inspection.detaching import detached
from statesearch.problem import Cost, state_count

_MOST_DENSE = 1 << 28
_MOST_NODES = 3 << 29  # numbers and ages are 32-bit
_ROOM_AT_FIRST = 1000  # new queues hold at least so many nodes
_SMALL_TABLE = 1 << 11  # words, of two slots each
_BIG_TABLE = 1 << 18
_TABLES_SHARE = 1 / 32  # of the memory that is left; a table that would take more grows less
_RETRACED_AT_ONCE = 64  # steps
_BUCKETS = BUCKET_KEYS * BUCKET_TIES
_TOUCHED_AT_ONCE = 1 << 15  # words
_INDEXED_AT_ONCE = 4096  # nodes; a new table is filled in steps, so that a slice can end on time
_RANDOM = random.Random(0)


class CompiledBestFirst(CompiledLoop):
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
    _most_stored = 0  # before any narrowing
    _sampled = 0  # how many nodes there were at the last sample
    _old_tables: tuple[Buffer, ...] = ()  # freeing one takes too long for a short slice
    _batches: Batches | None = None
    _detached: Space | None = None  # what replays a path once the search is over

    @staticmethod
    def new_machine() -> tuple[Any, ...]:
        machine: Any = BestFirstMachine()
        return machine, machine.nodes, machine.frontier, machine.frontier.heap, machine.frontier.buckets

    def __init__(self, compiled: CompiledSpace, order: Order, meter: Meter) -> None:
        super().__init__(compiled, meter)
        space, workspace = compiled.space, self.workspace
        self._machine, self._nodes, self._frontier, self._heap, self._buckets = workspace.parts
        self._header_words = 2 if compiled.program.real_costs or space.start_costs else 1
        self._node_words = self._header_words + compiled.width
        if space.lasting and compiled.program.hooks.action is None:
            self._detached = evolve(space, successors=detached(space.successors))
        count = state_count(space.problem) if space.state_index and space.is_index_dense else 0
        setting = (
            order,
            count,
            self._header_words,
            compiled.width,
            compiled.entry_words,
            compiled.program.whole_costs,
        )
        if workspace.blank_for == setting:
            workspace.machine[:] = workspace.blank
            self.context.data = compiled.image.address
        else:
            self.clear_machine()
            self._set_up(order, count)
            workspace.blank, workspace.blank_for = bytes(workspace.machine), setting
        if space.batched:
            self._batches, self._frontier.batch = Batches(space.batched), 1
            self._fit(0)
        rows = dict(zip(space.starts, compiled.starts, strict=True))
        if len(rows) > min(self._nodes.room, _ROOM_AT_FIRST):
            self._fit(len(rows))
        if compiled.program.looks_at_the_clock:
            with TimedHooks(self._scratch, meter):
                self._start_at(rows)
        else:
            self._start_at(rows)

    def _start_at(self, rows: dict[Any, list[int]]) -> None:
        costs = self.space.start_costs
        for start, row in rows.items():
            self._put_entry(self.compiled.interned(row, self._scratch))
            self.call_and_count("start", float_word(costs.get(start, 0)) if costs else 0)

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

    def _put_entry(self, row: list[int]) -> None:
        self.buffers["entries"].memory[8 * ROW : 8 * (ROW + len(row))] = array("q", row)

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

    def step(self) -> int:
        if self._nodes.indexed == self._nodes.stored:
            return self._step_in_batches(self._batches) if self._batches else super().step()
        table = self.buffers["table"]
        if self.space.pauses and self._touched < table.words:
            # Filing nodes touches pages all over the table, and the first touch of each is slow.
            table.array[self._touched : self._touched + _TOUCHED_AT_ONCE] |= 0
            self._touched += _TOUCHED_AT_ONCE
        else:
            self.call("index_more", _INDEXED_AT_ONCE)
        return Stop.PAUSED

    def _step_in_batches(self, batches: Batches) -> int:
        frontier, code = self._frontier, super().step()
        if frontier.waiting_count and (code in FINAL or frontier.waiting_count >= batches.due_at):
            self._file_waiting(batches)
            return Stop.PAUSED
        return code

    def _file_waiting(self, batches: Batches) -> None:
        waiting = self.buffers["waiting"].array[: self._frontier.waiting_count]
        words = self.buffers["nodes"].array[: self._nodes.stored * self._node_words]
        rows = memoryview(words.reshape(-1, self._node_words)[waiting].tobytes())
        del waiting, words  # a buffer cannot grow while it is viewed
        estimates = array(
            "d", batches.estimates(self.compiled.states(rows, self._header_words, self._node_words))
        )
        with TimedHooks(self._scratch, self.meter):
            self.call_and_count("file_waiting", estimates.buffer_info()[0])
        self._frontier.batch, batches.lowest = batches.due_at, self.lowest()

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
            if self._batches:  # the kernel checks only the room for links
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

    def g_at_fault(self) -> Cost:
        node = max(self._frontier.top, 0)
        return self._columns(node, node + 1)[0].item()

    def _finish_table(self) -> None:
        if self._nodes.indexed < self._nodes.stored:
            self.call("index_more", self._nodes.stored)

    @property
    def met_dead_end(self) -> bool:
        return bool(self._frontier.met_dead_end)

    def counters(self) -> Counters:
        nodes = self._nodes
        return Counters(
            self.budget.expanded, nodes.generated, nodes.reopened, max(nodes.stored, self._most_stored)
        )

    def restrict(self, ceiling: Cost = None, cutoff: Cost = None) -> None:
        self._frontier.ceiling = math.inf if ceiling is None else ceiling
        self._frontier.cutoff = math.inf if cutoff is None else cutoff

    def look_for(self, other: "CompiledBestFirst", cost: Cost) -> None:
        other._finish_table()
        meeting = self._machine.meeting
        meeting.is_sought, meeting.other = True, ctypes.addressof(other._nodes)
        meeting.other_lowest, meeting.cost, meeting.node = other.lowest(), cost, NONE

    def meeting(self) -> tuple[Cost, int, int] | None:
        met = self._machine.meeting
        return (
            (self.compiled.number(met.cost), met.node, met.twin)
            if met.is_sought and met.node != NONE
            else None
        )

    def lowest(self) -> Cost:
        if self._batches and self._frontier.waiting_count:
            return self._batches.lowest
        self.call("settle")
        return self._frontier.key if self._batches else self.compiled.number(self._frontier.key)

    def keep_within(self, other: "CompiledBestFirst") -> None:
        other._finish_table()
        self._machine.space.is_confined, self._machine.space.region = True, ctypes.addressof(other._nodes)

    def narrow(self, width: int) -> Cost:
        if self._batches and self._frontier.waiting_count:  # the starts
            self._file_waiting(self._batches)
        stored = self._nodes.stored
        width, self._most_stored = min(width, stored), max(self._most_stored, stored)
        self.buffers["trace"].grow(2 * (width + 1) + stored - self._machine.settled, self.reserve)
        self.buffers["heap"].grow((width + SPARE_ITEMS) * ITEM_BYTES // 8, self.reserve)
        self.point()
        self.call("narrow", width)
        return self.compiled.number(self._machine.least_dropped)

    def least_estimate(self) -> Cost:
        return self._frontier.least_h

    def path(self, node: int) -> Path:
        machine, compiled = self._machine, self.compiled
        entries, start_g = self._moves_to(node), 0
        if self.space.start_costs:
            (start,) = compiled.states(entries[: 8 * compiled.entry_words], ROW, compiled.entry_words)
            start_g = self.space.start_cost(start)
        if not compiled.space.lasting:
            return paths.checked_path(compiled, entries, machine.path_cost, start_g, self.meter)
        if self._detached is None:
            return paths.decoded_path(compiled, entries, machine.path_cost, start_g)
        try:
            return paths.replayed_path(compiled, self._detached, entries, start_g, math.inf)
        except Fault:
            raise ProblemError("the moves have changed since these distances were found") from None

    def _moves_to(self, node: int) -> memoryview:
        """Its trace, with the actions and costs. Control returns to Python often enough to hear Ctrl-C."""
        entries = self.traced(node)
        while self._machine.retraced < self.context.traced:
            self.call("retrace", _RETRACED_AT_ONCE)
        return entries

    def solution(self) -> Path:
        return paths.check_goal(self.compiled, self.path(self._machine.goal))

    def states_to_goal(self) -> list[Any]:
        return self._states_to(self._machine.goal)

    def reopen(self, states: Collection[Any]) -> None:
        self._fit(len(states))
        self._finish_table()
        for state in states:
            self._put_entry(self.row_of(state))
            self.call("start")

    def closest(self) -> list[Any]:
        return self._states_to(self._frontier.nearest)

    def _states_to(self, node: int) -> list[Any]:
        compiled, entries = self.compiled, self.traced(node)
        return paths.real_states(compiled, compiled.states(entries, ROW, compiled.entry_words))

    def sample(self) -> Iterator[Any]:
        """Those stored since the last sample, or else any, at random."""
        stored, rows = self._nodes.stored, self.buffers["nodes"].array
        fresh = range(self._sampled if self._sampled < stored else 0, stored)
        self._sampled = stored
        for _ in fresh:
            start = _RANDOM.choice(fresh) * self._node_words
            row = memoryview(rows[start : start + self._node_words].tobytes())
            yield from self.compiled.states(row, self._header_words, self._node_words)

    def can_find(self, state: object) -> bool:
        return self.compiled.holds(state)

    def find(self, state: object) -> tuple[int, Cost] | None:
        self._finish_table()
        self._put_entry(self.row_of(state))
        self.call("find")
        node = self._machine.answer
        return None if node == NONE else (node, self._columns(node, node + 1)[0].item())

    def _columns(self, first: int, last: int) -> tuple[Any, Any]:
        """The g and the status of these nodes."""
        words = self.buffers["nodes"].array[first * self._node_words : last * self._node_words]
        nodes = words.reshape(-1, self._node_words)
        links = nodes[:, 0] >> 32 & 0xFFFFFFFF
        g = links >> G_SHIFT if self._header_words == 1 else nodes[:, 1].view(np.float64)
        return g if self.compiled.program.real_costs else g.astype(np.int64), links & STATUS_MASK

    def closed(self, nodes: range) -> Iterator[tuple[int, Any, Cost]]:
        rows = self.buffers["nodes"].view(nodes.stop * self._node_words)[8 * nodes.start * self._node_words :]
        states = self.compiled.states(rows, self._header_words, self._node_words)
        g, status = self._columns(nodes.start, nodes.stop)
        return compress(zip(nodes, states, g.tolist(), strict=True), (status == CLOSED).tolist())

    def closed_between(self, nodes: range, least: Cost, most: Cost) -> list[Any]:
        g, status = self._columns(nodes.start, nodes.stop)
        words = self.buffers["nodes"].array[nodes.start * self._node_words : nodes.stop * self._node_words]
        chosen = words.reshape(-1, self._node_words)[(status == CLOSED) & (least <= g) & (g <= most)]
        return self.compiled.states(memoryview(chosen.tobytes()), self._header_words, self._node_words)

    def closed_costs(self, nodes: range) -> dict[Cost, int]:
        g, status = self._columns(nodes.start, nodes.stop)
        costs, counts = np.unique(g[status == CLOSED], return_counts=True)
        return dict(zip(costs.tolist(), counts.tolist(), strict=True))

    def by_index(self) -> tuple[Any, Any]:
        stored = self._nodes.stored
        self.buffers["trace"].grow(2 * stored, self.reserve)
        self.point()
        self.call("list_closed")
        words, count = self.buffers["trace"].array, self._machine.answer
        g = words[stored : stored + count].view(np.float64)
        return words[:count].copy(), g.astype(np.float64 if self.compiled.program.real_costs else np.int64)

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
