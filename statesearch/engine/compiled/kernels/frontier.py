"""The compiled frontier. It behaves as `python.frontier` does."""

import math

from statesearch.compiler.kernels.structs import Feature, Pointer, Shared, exit_with, precedes, struct
from statesearch.engine.best_first import shuffled_tie
from statesearch.engine.compiled.kernels.context import (
    Budget,
    Context,
    Exit,
    has_priority,
    has_ties,
    priority,
    ties,
)
from statesearch.engine.compiled.kernels.nodes import Nodes
from statesearch.engine.compiled.kernels.queues import (
    BUCKET_TIES,
    TIE_BITS,
    Buckets,
    Heap,
    sortable,
    unsorted,
)
from statesearch.engine.loops import NONE, OPEN, SET_ASIDE, Revisit


@struct
class Frontier:
    """A key always goes to the same one of the two queues, so the lesser of their tops comes first."""

    context: Shared[Context]
    nodes: Shared[Nodes]
    budget: Shared[Budget]
    buckets: Buckets
    heap: Heap
    uses_buckets: int
    g_weight: float
    h_weight: float
    tie_sign: float  # a node's tie is this times its estimate
    counts_steps: int  # then the tie is its number of steps, and the sign is 0
    newest: int
    may_shuffle: Feature
    seed: int
    floor: float
    ceiling: float
    cutoff: float
    key: float  # this and the next three are those of the node that `first` last gave
    tie: float
    top: int
    bucket: int
    least_h: float
    nearest: int
    met_dead_end: int
    is_batched: Feature  # then new nodes wait for their estimates
    batch: int  # the loop pauses when so many do
    waiting: Pointer[int]
    waiting_count: int

    def first(self) -> int:
        bucket = self.buckets.first_bucket()
        key, tie, node = math.inf, 0.0, NONE
        if bucket != NONE:
            key, tie = float(bucket >> TIE_BITS), float(bucket & (BUCKET_TIES - 1))
            node = self.buckets.first_node(bucket)
        if self.heap.size:
            item = self.heap.items[0]
            if bucket == NONE or not precedes((sortable(key), sortable(tie), 0), item.order()):
                key, tie, node, bucket = unsorted(item.key), unsorted(item.tie), item.node(), NONE
        self.key, self.tie, self.top, self.bucket = key, tie, node, bucket
        if node == NONE or key > self.ceiling:
            return NONE
        if self.nodes.g(node) + self.tie_sign * tie >= self.cutoff and self.nodes.status[node] == OPEN:
            self.nodes.status[node] = SET_ASIDE
        return node

    def pop(self) -> int:
        if self.bucket == NONE:
            self.heap.pop()
        else:
            self.buckets.pop(self.bucket)
        return self.top

    def push(self, node: int, h: float) -> None:
        """For the node that `start` or `reach` has just given."""
        if self.is_batched:
            self.nodes.status[node] = SET_ASIDE
            self.waiting[self.waiting_count] = node
            self.waiting_count += 1
            if self.waiting_count >= self.batch:
                self.budget.pause_at = 0
        else:
            self.file(node, self.nodes.latest_g, h)

    def file(self, node: int, g: float, h: float) -> None:
        h = 0.0 if h < self.floor else h
        if h < self.least_h:
            self.least_h, self.nearest = h, node
        if g + h >= self.cutoff:
            self.met_dead_end |= h == math.inf
            self.nodes.status[node] = SET_ASIDE
        elif g + h < self.context.exact_below:
            self.add(node, self._priority(node, g, h), self._tie(node, g, h))
        else:
            exit_with(Exit.INEXACT)

    def add(self, node: int, key: float, tie: float) -> None:
        if self.uses_buckets and self.buckets.fits(key, tie):
            self.buckets.add(node, int(key) * BUCKET_TIES + int(tie), self.newest)
        else:
            # A user's order may get worse as g gets better, and then a node's older entries matter.
            is_ours = not (has_priority(self.context.data) or has_ties(self.context.data))
            self.heap.add(node, key, tie, self.newest, is_ours)

    def clear(self) -> None:
        self.buckets.clear()
        self.heap.size = 0

    def has_room(self, count: int) -> bool:
        more = count + self.waiting_count if self.is_batched else count
        return self.heap.size + more <= self.heap.room and self.buckets.used + more <= self.buckets.room

    def top_estimate(self) -> float:
        """That of the node which `first` last gave, where its rank shows it; otherwise zero."""
        if self.tie_sign == 1:
            return self.tie
        is_a_star = self.g_weight == 1 and self.h_weight == 1 and not has_priority(self.context.data)
        if has_ties(self.context.data) and is_a_star and self.uses_buckets and int(self.key) == self.key:
            return self.key - self.nodes.g(self.top)
        return 0.0

    def _priority(self, node: int, g: float, h: float) -> float:
        context = self.context
        if has_priority(context.data):
            key = priority(context.data, context.second_scratch(), g, h, self.nodes.row(node))
            return context.number(key, Exit.FAULT)  # type: ignore[no-any-return]
        key = self.g_weight * g + self.h_weight * h
        if self.may_shuffle and self.seed:
            key += shuffled_tie(self.budget.expanded * self.newest, node, self.seed)
        elif self.nodes.revisit == Revisit.DEEPEN:
            key -= self.budget.expanded
        if not abs(key) < context.exact_below:
            exit_with(Exit.INEXACT)
        return key

    def _tie(self, node: int, g: float, h: float) -> float:
        context = self.context
        if has_ties(context.data):
            tie = ties(context.data, context.second_scratch(), g, h, self.nodes.row(node))
            return context.number(tie, Exit.FAULT)  # type: ignore[no-any-return]
        return self.tie + 1 if self.counts_steps else self.tie_sign * h
