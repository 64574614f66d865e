"""One iteration of IDA*, compiled. It takes the same steps as `python.depth_first`.

Its body is `take`, which is inlined at the user's `yield`: each child is estimated while it is still in
registers, and only those within the bound are kept. The stack is our own, so that the search can pause
at any depth. It holds a frame for each state on the path, followed by the entries of the kept children.
Frames are also chained by their state's hash, to tell quickly whether a state is on the path. Places
are offsets into the stack, which moves when it grows.

Where the table of transpositions is in use, all the children are kept at first, and then *sifted*. So they
are if the heuristic reads a big table: `take` then only fetches each child's part of it, so that the waits
for memory overlap, and the sifting does the estimating.
"""

import math

from statesearch.compiler.kernels.structs import (
    Amount,
    Pointer,
    bits_of,
    either,
    exit_with,
    pointer,
    struct,
    view,
)
from statesearch.engine.compiled.kernels.context import (
    COST,
    NO_NUMBER,
    NO_ROOM,
    REFUSED,
    ROW,
    SPARE,
    Budget,
    Context,
    Exit,
    copy_words,
    expand,
    fetch_ahead,
    fetches_ahead,
    has_pool,
    release,
    screen,
)
from statesearch.engine.compiled.kernels.transpositions import Transpositions
from statesearch.engine.loops import Stop

FRAME_BYTES = 64


@struct
class Frame:
    below: int
    entry: int  # its own state's, whose spare word has the estimate
    next: int  # the children from here to `end` are still to be tried
    end: int
    slot: int
    chain: int
    g: Amount
    mark: int  # the top of the pool, with its children's parts in it


@struct
class DepthFirstMachine:
    """Only the kernel touches this while it runs. Python calls its public methods."""

    context: Context
    budget: Budget
    transpositions: Transpositions
    top: int
    depth: int
    root: int
    slots: Pointer[int]
    mask: int
    bound: Amount
    endless: Amount  # infinity, or what stands for it
    over: Amount  # the least f above the bound
    g: Amount  # this and the next four are for `take`
    h: Amount
    parent_row: int
    kept_end: int
    kept_up_to: Amount  # the greatest f of a child that is kept
    generated: int
    stored: int
    met_dead_end: int
    least_h: Amount
    nearest: int  # the entries on the way to the state with that estimate
    nearest_size: int
    unchanged: int  # how many of those are still on the path
    pinned: int  # the pool keeps what lies below this, for `nearest`, the table and the first states

    def take(self, entry: int) -> int:
        """Weigh a child. Unless it is kept, the next one is written over it."""
        cost, stride = pointer(Amount, entry)[COST], self.context.stride()
        is_way_back = self.depth > 0 and self.context.same_row(entry + 8 * ROW, self.parent_row, REFUSED)
        if is_way_back or cost == math.inf:
            return entry
        self.generated += 1
        if fetches_ahead(self.context.data):
            fetch_ahead(self.context.data, self.context.second_scratch(), entry + 8 * ROW)
        else:
            h = self._estimate(entry, REFUSED)
            f = self.g + cost + h
            if f > self.kept_up_to:
                self.over = either(f < self.over, f, self.over)
                return entry
            pointer(Amount, entry)[SPARE] = h
        self.kept_end = entry + stride
        return entry + stride

    def advance(self) -> int:
        stack = self.context.entries
        while True:
            top = view(Frame, stack + self.top)
            if top.next >= top.end:
                if self.depth <= self.root:
                    self._release(0)
                    return Stop.EMPTY
                self._leave(top)
                continue
            entry = stack + top.next
            row, h = entry + 8 * ROW, pointer(Amount, entry)[SPARE]
            slot = self.context.hash_row(row) & self.mask
            if self._is_on_path(row, slot):
                top.next += self.context.stride()
                continue
            if self.budget.must_pause():
                return Stop.PAUSED
            is_goal = self.context.is_goal(row)
            first = end = stack + top.end + FRAME_BYTES
            if first > self.context.entries_end:
                return Exit.NEEDS_ENTRIES
            if not is_goal:
                if self.budget.expanded >= self.budget.limit:
                    return Stop.LIMIT
                if self.transpositions.count >= self.transpositions.capacity:
                    return Exit.NEEDS_ROOM
                self._release(top.mark)
                self.g, self.h = top.g + pointer(Amount, entry)[COST], h
                end = self._expand(row, stack + top.entry + 8 * ROW, first)
            self.stored = max(self.stored, self.depth + 1)
            if end == first and not is_goal and h >= self.least_h:  # it would be left again at once
                top.next += self.context.stride()
                continue
            self._push(slot, end - first)
            if is_goal:
                return Stop.GOAL
            if h < self.least_h:
                self._note_nearest(h)

    def enter(self) -> None:
        """Put the top frame's next child on the path, without searching it."""
        stack = self.context.entries
        self._push(self.context.hash_row(stack + view(Frame, stack + self.top).next + 8 * ROW) & self.mask, 0)

    def link_again(self) -> None:
        """Chain the frames into new slots, so that in each chain the deepest comes first."""
        stack, place = self.context.entries, self.top
        while place:
            frame = view(Frame, stack + place)
            frame.slot, frame.chain = self.context.hash_row(stack + frame.entry + 8 * ROW) & self.mask, 0
            deeper = self.slots[frame.slot]
            if deeper:
                while view(Frame, stack + deeper).chain:
                    deeper = view(Frame, stack + deeper).chain
                view(Frame, stack + deeper).chain = place
            else:
                self.slots[frame.slot] = place
            place = frame.below

    def file_again(self) -> None:
        self.transpositions.file_all()

    def trace(self) -> None:
        context = self.context
        context.traced = self.depth - self.root
        if context.traced * context.stride() > context.trace_room:
            exit_with(Exit.NEEDS_ROOM)
        self._copy_path(context.trace, context.traced)
        self.g = view(Frame, context.entries + self.top).g

    def _expand(self, row: int, parent_row: int, first: int) -> int:
        """Where the kept children end."""
        context, generated = self.context, self.generated
        self.parent_row, self.kept_end = parent_row, first
        will_sift = fetches_ahead(context.data) or self.g < self.transpositions.horizon
        self.kept_up_to = self.endless if will_sift else self.bound
        count = expand(context.data, context.scratch, row, first, context.entries_end, self)
        if count == NO_ROOM:
            self.generated = generated  # these will come again
        context.require_moves(count)
        self.budget.expanded += 1
        return self._sift(first) if will_sift else self.kept_end

    def _estimate(self, entry: int, code_on_fault: int) -> Amount:
        h = self.context.estimate(self.h, entry, code_on_fault)
        self.met_dead_end |= h == math.inf
        return h if h > 0 else 0

    def _screened_estimate(self, entry: int, g: Amount) -> Amount:
        """The screen's will do for a child that it shows to be no better than the next bound."""
        h = screen(self.context.data, self.context.second_scratch(), entry + 8 * ROW)
        is_enough = bits_of(h) != NO_NUMBER and 0 < h < math.inf and g + h >= self.over
        return h if is_enough else self._estimate(entry, Exit.FAULT)

    def _sift(self, first: int) -> int:
        """Move the children that are to be searched to the front. Returns where they end."""
        table, stride, count = self.transpositions, self.context.stride(), self.transpositions.count
        entry = end = first
        while entry < self.kept_end:
            g = self.g + pointer(Amount, entry)[COST]
            if fetches_ahead(self.context.data):
                pointer(Amount, entry)[SPARE] = self._screened_estimate(entry, g)
            f = g + pointer(Amount, entry)[SPARE]
            matters = f <= self.bound or f < self.over
            if matters and not (g < table.horizon and table.is_repeat(entry + 8 * ROW, g, f <= self.bound)):
                if f <= self.bound:
                    copy_words(end, entry, stride >> 3)
                    end += stride
                else:
                    self.over = f
            entry += stride
        if has_pool(self.context.data) and table.count > count:
            self.pinned = self.context.pool_top()
        return end

    def _is_on_path(self, row: int, slot: int) -> bool:
        stack, place = self.context.entries, self.slots[slot]
        while place:
            frame = view(Frame, stack + place)
            if self.context.same_row(stack + frame.entry + 8 * ROW, row, Exit.FAULT):
                return True
            place = frame.chain
        return False

    def _push(self, slot: int, children_bytes: int) -> None:
        stack = self.context.entries
        top = view(Frame, stack + self.top)
        place, frame = top.end, view(Frame, stack + top.end)
        frame.below, frame.entry, frame.g = (
            self.top,
            top.next,
            top.g + pointer(Amount, stack + top.next)[COST],
        )
        frame.next, frame.end = place + FRAME_BYTES, place + FRAME_BYTES + children_bytes
        frame.slot, frame.chain = slot, self.slots[slot]
        if has_pool(self.context.data):
            frame.mark = self.context.pool_top()
        top.next += self.context.stride()
        self.top = self.slots[slot] = place
        self.depth += 1

    def _release(self, mark: int) -> None:
        """The parts above a frame's mark belong to subtrees that are done."""
        if has_pool(self.context.data):
            release(self.context.data, self.context.scratch, max(mark, self.pinned))

    def _leave(self, top: Frame) -> None:
        self.slots[top.slot] = top.chain
        self.top = top.below
        self.depth -= 1
        self.unchanged = min(self.unchanged, self.depth)

    def _note_nearest(self, h: Amount) -> None:
        self._copy_path(self.nearest + self.unchanged * self.context.stride(), self.depth - self.unchanged)
        self.least_h, self.nearest_size, self.unchanged = h, self.depth, self.depth
        if has_pool(self.context.data):
            self.pinned = self.context.pool_top()

    def _copy_path(self, target: int, count: int) -> None:
        """Write the entries of the last states on the path."""
        stack, stride, place = self.context.entries, self.context.stride(), self.top
        for step in range(count - 1, -1, -1):
            frame = view(Frame, stack + place)
            copy_words(target + step * stride, stack + frame.entry, stride >> 3)
            place = frame.below
