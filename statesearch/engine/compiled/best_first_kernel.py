"""The best-first loop for numba. It follows `engine.best_first` step for step.

Nodes lie in one array in the order they were met. An open-addressing table of 32-bit slots finds
them: a slot holds the node's number plus one, and bits of its hash in the room that is left.
"""

import math
from typing import Any

import numpy as np

from statesearch.engine.compiled import blocks
from statesearch.engine.compiled import machine as hook
from statesearch.engine.compiled.blocks import COST, NODE_HEADER, ROW, SPARE
from statesearch.engine.compiled.frontier_kernel import peek, pop, push
from statesearch.engine.compiled.machine import copy_words, doubles, inlined, unsigned_halves, view, words
from statesearch.engine.loops import CLOSED, NOISE, OPEN, SET_ASIDE, Revisit, Stop

BLOCK = blocks.BestFirstBlock
PAUSED, GOAL, EMPTY, CEILING, LIMIT = map(int, Stop)
REOPEN, IMPROVE, KEEP, DEEPEN = map(int, Revisit)

# `link` is the status in two bits, and above them which of its parent's successors the node is.
_header = view([("g", np.float64), ("parent", np.int32), ("link", np.int32)])
_block = view(BLOCK)


@inlined
def _address(s: Any, node: int, width: int) -> Any:
    return s.nodes + 8 * (NODE_HEADER + width) * node


@inlined
def _hash(s: Any, row: int, width: int) -> Any:
    index = hook.state_index(s.data, s.scratch, row)
    return index if index >= 0 and s.dense else hook.hash_row(row, width)


@inlined
def _find(s: Any, row: int, code: int, width: int) -> tuple[int, int]:
    """The node with this row, or -1; and the slot where the probing ended."""
    slot, tag = code & s.mask, (code >> 32) & 0xFFFFFFFF & ~s.mask
    while True:
        found = np.int64(unsigned_halves(s.table)[slot])
        node: Any = (found & s.mask) - 1
        if not found or (found & ~s.mask == tag and hook.same_row(_address(s, node, width) + 16, row, width)):
            return node, slot
        slot = (slot + 1) & s.mask


@inlined
def _index(s: Any, slot: int, code: int) -> None:
    s.indexed += 1
    unsigned_halves(s.table)[slot] = ((code >> 32) & 0xFFFFFFFF & ~s.mask) | s.indexed


@inlined
def _reindex(s: Any, width: int) -> None:
    """Fill a new table. A big one takes several calls, so that limits are still checked."""
    for node in range(s.indexed, min(s.stored, s.indexed + 1_000_000)):
        if node + 16 < s.stored:
            hook.prefetch(s.table + 4 * (_hash(s, _address(s, node + 16, width) + 16, width) & s.mask))
        code = _hash(s, _address(s, node, width) + 16, width)
        slot = code & s.mask
        while unsigned_halves(s.table)[slot]:
            slot = (slot + 1) & s.mask
        _index(s, slot, code)


@inlined
def _takes(s: Any, known: Any, parent: int, g: float) -> Any:
    if known.link & 3 == CLOSED:
        whole = np.floor(g) == g and np.floor(known.g) == known.g
        return s.revisit == REOPEN and (whole or known.g - g > NOISE * known.g)
    return g < known.g if known.parent == parent else s.revisit != KEEP


@inlined
def _relax(s: Any, count: int, parent: int, parent_row: int, g: float, parent_h: float) -> int:
    """Take in the entries that `expand` has listed. A start is an entry with no parent."""
    width, stride = hook.row_words(s.data), 8 * hook.entry_words(s.data)
    for k in range(count):
        entry = s.entries + k * stride
        code = words(entry)[SPARE] = _hash(s, entry + 8 * ROW, width)
        hook.prefetch(s.table + 4 * (code & s.mask))
    for k in range(count):
        entry = s.entries + k * stride
        if doubles(entry)[COST] == math.inf:
            continue
        row, code, child_g = entry + 8 * ROW, words(entry)[SPARE], g + doubles(entry)[COST]
        number, slot = _find(s, row, code, width)
        if number < 0:
            number = s.stored
            s.stored += 1
            _index(s, slot, code)
            copy_words(_address(s, number, width) + 16, row, width)
        else:
            known = _header(_address(s, number, width))
            if (child_g >= known.g and s.revisit != DEEPEN) or not _takes(s, known, parent, child_g):
                if child_g >= s.exact_below:
                    return blocks.INEXACT
                continue
            s.reopened += known.link & 3 == CLOSED
        h = hook.estimate_after(s.data, s.scratch, parent_h, parent_row, entry)
        if h != h:
            return blocks.FAULT
        h = 0.0 if h < s.floor else h
        if h < s.least_h:
            s.least_h, s.nearest = h, number
        child = _header(_address(s, number, width))
        child.g, child.parent, child.link = child_g, parent, 4 * k + OPEN
        if child_g + h >= s.to_beat:
            child.link = 4 * k + SET_ASIDE
            s.dead_ends += h == math.inf
            continue
        key = s.g_weight * child_g + s.h_weight * h - (s.expanded if s.revisit == DEEPEN else 0)
        if not (abs(key) < s.exact_below and child_g + h < s.exact_below):
            return blocks.INEXACT
        push(s, key, s.tie * h, number)
    return PAUSED


@inlined
def _meet(s: Any, node: int, row: int, g: float, width: int) -> None:
    other = _block(s.other)
    twin = _find(other, row, _hash(s, row, width), width)[0]
    if twin >= 0 and g + _header(_address(other, twin, width)).g < s.best_meeting:
        s.best_meeting, s.met, s.twin = g + _header(_address(other, twin, width)).g, node, twin


@inlined
def _advance(s: Any) -> Any:
    width = hook.row_words(s.data)
    if s.indexed < s.stored:
        _reindex(s, width)
        return PAUSED
    while True:
        node, row, g, h, count = -1, 0, 0.0, 0.0, 1
        if s.task != blocks.START:
            key, tie, node, where = peek(s)
            if node < 0:
                s.lowest = math.inf
                return EMPTY
            if s.expanded >= s.pause_at or hook.has_ticked(s):
                return PAUSED
            state, row = _header(_address(s, node, width)), _address(s, node, width) + 16
            g, h, s.culprit = state.g, tie if s.tie == 1 else 0.0, row
            count = found = 0
            if state.link & 3 == OPEN:
                s.lowest = key
                if key > s.ceiling or s.task == blocks.PEEK or key + s.other_lowest >= s.best_meeting:
                    return CEILING
                if s.other:
                    _meet(s, node, row, g, width)
                if g + tie >= s.to_beat:
                    state.link += SET_ASIDE
                else:
                    found = hook.is_goal(s.data, s.scratch, row)
                    if found < 0:
                        return blocks.FAULT
                    if not found:
                        if s.expanded >= s.limit:
                            return LIMIT
                        count = hook.expand(s.data, s.scratch, row, s.entries, s.entries_end)
                        if count < 0:
                            return blocks.NEEDS_ENTRIES if count == blocks.NO_ROOM else blocks.FAULT
                        full = s.heap_size + count > s.heap_room or s.links_used + count > s.links_room
                        if full or s.stored + count > s.node_room:
                            s.node = count
                            return blocks.NEEDS_ROOM
                        s.expanded += 1
                        s.generated += count
                    state.link += CLOSED
            pop(s, where)
            if found:
                s.goal = node
                return GOAL
        stop = _relax(s, count, node, row, g, h)
        if stop != PAUSED or s.task == blocks.START:
            return stop


@inlined
def _trace(s: Any) -> Any:
    """Write an entry for each step on the way to a node: its state, and its place among its siblings."""
    width, size = hook.row_words(s.data), hook.entry_words(s.data)
    node, s.traced = s.node, 0
    while node >= 0:
        node = _header(_address(s, node, width)).parent
        s.traced += 1
    if s.traced * size > s.trace_room:
        return blocks.NEEDS_ROOM
    node = s.node
    for step in range(s.traced - 1, -1, -1):
        state, target = _header(_address(s, node, width)), s.trace + 8 * size * step
        copy_words(target + 8 * ROW, _address(s, node, width) + 16, width)
        words(target)[SPARE] = state.link >> 2
        node = state.parent
    s.retraced, s.trace_cost = 1, 0.0
    return PAUSED


@inlined
def _retrace(s: Any) -> Any:
    """Nodes hold no actions or costs of moves, so find those by expanding each traced state again."""
    size = hook.entry_words(s.data)
    while s.retraced < s.traced and not hook.has_ticked(s):
        target = s.trace + 8 * size * s.retraced
        place, s.culprit = words(target)[SPARE], target - 8 * size + 8 * ROW
        if hook.expand_aside(s.data, s.scratch, s.culprit, s.entries, s.entries_end) < 0:
            return blocks.FAULT
        copy_words(target, s.entries + 8 * size * place, size)
        words(target)[SPARE] = place
        s.trace_cost += doubles(target)[COST]
        s.retraced += 1
    return PAUSED


@inlined
def _visit_all(s: Any) -> Any:
    """Empty the table, in time that depends on the search alone; or list each node's index."""
    width = hook.row_words(s.data)
    for node in range(s.stored):
        row = _address(s, node, width) + 16
        if s.task == blocks.SPREAD:
            words(s.trace)[node] = hook.state_index(s.data, s.scratch, row)
        else:
            slot = _hash(s, row, width) & s.mask
            while unsigned_halves(s.table)[slot]:
                unsigned_halves(s.table)[slot] = 0
                slot = (slot + 1) & s.mask
    return PAUSED


def kernel(s: Any) -> Any:
    if s.task == blocks.TRACE:
        return _trace(s)
    if s.task == blocks.RETRACE:
        return _retrace(s)
    if s.task == blocks.FIND:
        width = hook.row_words(s.data)
        node = _find(s, s.entries, _hash(s, s.entries, width), width)[0]
        s.node = node if node >= 0 and _header(_address(s, node, width)).link & 3 == CLOSED else -1
        return PAUSED
    if s.task == blocks.CLEAR or s.task == blocks.SPREAD:
        return _visit_all(s)
    return _advance(s)
