"""Runs the compiled best-first loop, and reads its results."""

import ctypes
import math
import random
from array import array
from collections.abc import Collection, Iterator
from itertools import compress
from typing import Any

import numpy as np
from attrs import evolve

from statesearch.compiler.types.numbers import float_word
from statesearch.engine.batches import Batches
from statesearch.engine.compiled import paths
from statesearch.engine.compiled.best_first_memory import BestFirstMemory
from statesearch.engine.compiled.kernels.context import ROW
from statesearch.engine.compiled.kernels.queues import (
    ITEM_BYTES,
    SPARE_ITEMS,
)
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.compiled.ticker import TimedHooks
from statesearch.engine.faults import Fault
from statesearch.engine.limits import Meter
from statesearch.engine.loops import CLOSED, FINAL, NONE, Counters, Order, Path, Space, Stop
from statesearch.errors import ProblemError
from statesearch.inspection.detaching import detached
from statesearch.problem import Cost

_RETRACED_AT_ONCE = 64  # steps
_RANDOM = random.Random(0)


class CompiledBestFirst(BestFirstMemory):
    _most_stored = 0  # before any narrowing
    _sampled = 0  # how many nodes there were at the last sample
    _batches: Batches | None = None
    _detached: Space | None = None  # what replays a path once the search is over

    def __init__(self, compiled: CompiledSpace, order: Order, meter: Meter) -> None:
        super().__init__(compiled, order, meter)
        space = compiled.space
        if space.lasting and compiled.program.hooks.action is None:
            self._detached = evolve(space, successors=detached(space.successors))
        if space.batched:
            self._batches, self._frontier.batch = Batches(space.batched), 1
        rows = dict(zip(space.starts, compiled.starts, strict=True))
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

    def _put_entry(self, row: list[int]) -> None:
        self.buffers["entries"].memory[8 * ROW : 8 * (ROW + len(row))] = array("q", row)

    def step(self) -> int:
        if self._nodes.indexed < self._nodes.stored:
            self._fill_table()
            return Stop.PAUSED
        return self._step_in_batches(self._batches) if self._batches else super().step()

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

    def g_at_fault(self) -> Cost:
        node = max(self._frontier.top, 0)
        return self._columns(node, node + 1)[0].item()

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
        assert "may_be_confined" in self.compiled.program.kernel.features, "the order must be layered"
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
        self.reserve(16 * self._nodes.stored)
        rows = np.empty((2, self._nodes.stored), np.int64)
        self.call("list_closed", rows.ctypes.data)
        indices, bits = rows[:, : self._machine.answer]
        g = bits.view(np.float64)
        return indices, g if self.compiled.program.real_costs else g.astype(np.int64)
