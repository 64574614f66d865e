"""One iteration of IDA* for numba. It follows `engine.depth_first` step for step.

The stack holds a frame for each state on the path, followed by the entries of its successors.
Frames are also chained by their state's hash, to tell quickly whether a state is on the path.
Places are offsets into the stack, which moves when it grows.
"""

import math
from typing import Any

import numpy as np

from statesearch.engine.compiled import blocks
from statesearch.engine.compiled import machine as hook
from statesearch.engine.compiled.blocks import COST, FRAME, ROW, SPARE
from statesearch.engine.compiled.machine import copy_words, doubles, inlined, view, words
from statesearch.engine.loops import Stop

BLOCK = blocks.DepthFirstBlock
PAUSED, GOAL, EMPTY, _, LIMIT = map(int, Stop)

# `entry` is the frame's own state; the successors from `next` to `end` are still to be tried.
_frame = view(
    [(name, np.int64) for name in ("below", "entry", "next", "end", "slot", "chain")] + [("g", np.float64)]
)


@inlined
def _trace(s: Any, frame: int, target: int, count: int) -> None:
    """Write the entries of the last states on the path, each with its place among its siblings."""
    size = hook.entry_words(s.data)
    for step in range(count - 1, -1, -1):
        here = _frame(s.entries + frame)
        copy_words(target + 8 * size * step, s.entries + here.entry, size)
        words(target + 8 * size * step)[SPARE] = (here.entry - here.below - FRAME) // (8 * size)
        frame = here.below


@inlined
def _sift(s: Any, first: int, count: int, row: int, parent_row: int, g: float, h: float) -> Any:
    """Give each successor within the bound its estimate, and the others -1. Returns where those end."""
    width, stride, end = hook.row_words(s.data), 8 * hook.entry_words(s.data), first
    for k in range(count):
        entry = first + k * stride
        cost, doubles(entry)[SPARE] = doubles(entry)[COST], -1.0
        if (parent_row and hook.same_row(entry + 8 * ROW, parent_row, width)) or cost == math.inf:
            continue
        s.generated += 1
        child_h = hook.estimate_after(s.data, s.scratch, h, row, entry)
        if child_h != child_h:
            return -1
        if child_h == math.inf:
            s.dead_ends += 1
        child_h = child_h if child_h > 0 else 0.0
        f = g + cost + child_h
        within = f <= s.bound
        doubles(entry)[SPARE] = child_h if within else -1.0
        end = entry + stride if within else end
        s.over = f if (f < s.over) & (not within) else s.over
    return end


@inlined
def _advance(s: Any) -> Any:
    """With the task START, put one state on the path unsearched: the one after the top frame."""
    width, stride, stack = hook.row_words(s.data), 8 * hook.entry_words(s.data), s.entries
    while True:
        top = _frame(stack + s.frame)
        while top.next < top.end and doubles(stack + top.next)[SPARE] < 0:
            top.next += stride
        if top.next >= top.end:
            if s.depth <= s.root:
                return EMPTY
            words(s.slots)[top.slot] = top.chain
            s.frame, s.depth = top.below, s.depth - 1
            s.unchanged = s.depth if s.depth < s.unchanged else s.unchanged
            continue
        if s.expanded >= s.pause_at or (hook.has_ticked(s) and s.task != blocks.START):
            return PAUSED
        entry = stack + top.next
        row, h, g = entry + 8 * ROW, doubles(entry)[SPARE], top.g + doubles(entry)[COST]
        slot = hook.hash_row(row, width) & (blocks.PATH_SLOTS - 1)
        twin = words(s.slots)[slot]
        while twin and not hook.same_row(stack + _frame(stack + twin).entry + 8 * ROW, row, width):
            twin = _frame(stack + twin).chain
        if twin:
            top.next += stride
            continue
        s.culprit, first, count, found = row, stack + top.end + FRAME, 0, 1
        if s.task != blocks.START:
            found = hook.is_goal(s.data, s.scratch, row)
        if found < 0:
            return blocks.FAULT
        if first > s.entries_end or (h < s.least_h and (s.depth + 1) * stride > 8 * s.nearest_room):
            return blocks.NEEDS_ENTRIES
        end = first
        if not found:
            if s.expanded >= s.limit:
                return LIMIT
            count = hook.expand(s.data, s.scratch, row, first, s.entries_end)
            if count < 0:
                return blocks.NEEDS_ENTRIES if count == blocks.NO_ROOM else blocks.FAULT
            end = _sift(s, first, count, row, stack + top.entry + 8 * ROW if s.depth else 0, g, h)
            if end < 0:
                return blocks.FAULT
            s.expanded += 1
        s.stored = s.depth + 1 if s.depth >= s.stored else s.stored
        top.next += stride
        if end == first and not found and h >= s.least_h:
            continue  # most states are leaves, and need no frame
        new = _frame(stack + top.end)
        new.below, new.entry, new.next, new.end, new.g = s.frame, entry - stack, first - stack, end - stack, g
        new.slot, new.chain = slot, words(s.slots)[slot]
        s.frame = words(s.slots)[slot] = top.end
        s.depth += 1
        if found:
            s.trace_cost = g
            return GOAL
        if h < s.least_h:
            s.least_h, s.nearest_size = h, s.depth
            _trace(s, s.frame, s.nearest + s.unchanged * stride, s.depth - s.unchanged)
            s.unchanged = s.depth


def kernel(s: Any) -> Any:
    if s.task == blocks.TRACE:
        s.traced = s.depth - s.root
        if s.traced * hook.entry_words(s.data) > s.trace_room:
            return blocks.NEEDS_ROOM
        _trace(s, s.frame, s.trace, s.traced)
        return PAUSED
    return _advance(s)
