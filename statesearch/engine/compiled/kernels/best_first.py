"""The best-first loop over compiled parts, and the other functions that Python calls on them."""

import math
from collections.abc import Iterator

from statesearch.compiler.kernels.structs import (
    Feature,
    Pointer,
    Shared,
    exit_with,
    float_with_bits,
    pointer,
    struct,
    unoptimised,
)
from statesearch.engine.best_first import best_first, first_open, is_past_meeting, narrow
from statesearch.engine.compiled.kernels.context import (
    COST,
    PLACE,
    ROW,
    Budget,
    Context,
    Exit,
    copy_words,
    expand,
    fetch_ahead,
    has_real_costs,
    list_moves,
    state_index,
)
from statesearch.engine.compiled.kernels.frontier import Frontier
from statesearch.engine.compiled.kernels.nodes import Nodes
from statesearch.engine.loops import CLOSED, NONE, OPEN, Stop


@struct
class Meeting:
    is_sought: int
    other: Pointer[Nodes]
    other_lowest: float
    cost: float
    node: int
    twin: int


@struct
class PackedSpace:
    """The hooks, as the loop calls them, on states that are rows."""

    context: Shared[Context]
    nodes: Shared[Nodes]
    frontier: Shared[Frontier]
    meeting: Shared[Meeting]
    may_be_confined: Feature
    is_confined: int  # to the states of the region
    region: Pointer[Nodes]
    wanted: int  # the room that is needed, in nodes, when there is too little
    dearest: float  # of all the moves so far

    def is_goal(self, row: int) -> int:
        is_goal, meeting = self.context.is_goal(row), self.meeting
        if meeting.is_sought:
            return int(is_past_meeting(meeting, self.frontier.top, is_goal, self.nodes, meeting.other[0]))
        return is_goal

    def successors(self, row: int) -> Iterator[tuple[int, int, float]]:
        """The moves are all listed before anything changes, so that it can be done again with more room."""
        context = self.context
        count = expand(context.data, context.scratch, row, context.entries, context.entries_end, self)
        context.require_moves(count)
        if self.nodes.stored + count > self.nodes.room or not self.frontier.has_room(count):
            self.wanted = count
            exit_with(Exit.NEEDS_ROOM)
        self.nodes.parent_g = self.nodes.g(self.frontier.top)
        if not self.nodes.can_hold(count, self.nodes.parent_g + self.dearest):
            exit_with(Exit.NEEDS_LONG_HEADERS)
        return self._moves(count)

    def heuristic(self, row: int) -> float:
        parent_h = self.frontier.top_estimate()
        return self.context.estimate(parent_h, row - 8 * ROW, Exit.FAULT)  # type: ignore[no-any-return]

    def _moves(self, count: int) -> Iterator[tuple[int, int, float]]:
        """A move's place stands for its action."""
        for place in range(count):
            entry = self.context.entries + place * self.context.stride()
            cost = pointer(float, entry)[COST]
            if self.may_be_confined and self.is_confined and not self.region[0].has_expected(entry + 8 * ROW):
                cost = math.inf
            yield place, entry + 8 * ROW, cost


@struct
class BestFirstMachine:
    """Only the kernel touches this while it runs. Python calls its public methods."""

    context: Context
    budget: Budget
    nodes: Nodes
    frontier: Frontier
    space: PackedSpace
    meeting: Meeting
    answer: int  # what a method gives, since what it returns is a `Stop` or an `Exit`
    retraced: int
    path_cost: float
    goal: int
    settled: int  # how many nodes there were after the last narrowing
    least_dropped: float

    def take(self, entry: int) -> int:
        self.nodes.expect(entry + 8 * ROW)
        if not has_real_costs(self.context.data) and pointer(float, entry)[COST] > self.space.dearest:
            self.space.dearest = pointer(float, entry)[COST]
        fetch_ahead(self.context.data, self.context.second_scratch(), entry + 8 * ROW)
        return entry + self.context.stride()

    def advance(self) -> int:
        if has_real_costs(self.context.data):
            self.nodes.header_words = 2  # it is so already, but now LLVM knows
        stop = best_first(self.space, self.nodes, self.frontier, self.budget)
        if stop == Stop.GOAL and not self.frontier.waiting_count:
            self.goal = self.frontier.top
            self.nodes.status[self.goal] = CLOSED
        return stop

    @unoptimised
    def start(self, cost_bits: int) -> None:
        """Put the state in the first entry on the frontier."""
        entry = self.context.entries
        self.context.expanding = entry + 8 * ROW
        node = self.nodes.start(entry + 8 * ROW, float_with_bits(cost_bits))
        self.frontier.push(node, self.context.estimate(0.0, entry, Exit.FAULT))

    def file_waiting(self, estimates: int) -> None:
        """It is given the address of a float for each waiting node."""
        frontier, count = self.frontier, self.frontier.waiting_count
        frontier.waiting_count = 0
        for place in range(count):
            node = frontier.waiting[place]
            if self.nodes.status[node] != OPEN:  # one may be there twice
                self.nodes.status[node] = OPEN
                self.context.expanding = self.nodes.row(node)
                frontier.file(node, self.nodes.g(node), pointer(float, estimates)[place])

    def index_more(self, count: int) -> None:
        self.nodes.index_more(count)

    def clear_table(self) -> None:
        self.nodes.clear_table()

    @unoptimised
    def find(self) -> None:
        """The answer is the closed node with the state in the first entry, or NONE."""
        node = self.nodes.find(self.context.entries + 8 * ROW)
        self.answer = node if node != NONE and self.nodes.status[node] == CLOSED else NONE

    @unoptimised
    def settle(self) -> None:
        """Bring the frontier's key up to date."""
        first_open(self.nodes, self.frontier)

    def narrow(self, width: int) -> None:
        """Its three lists lie where a trace would go."""
        nodes, trace, size = self.nodes, self.context.trace, 8 * (width + 1)
        kept, ties, numbers = (
            pointer(int, trace),
            pointer(float, trace + size),
            pointer(int, trace + 2 * size),
        )
        self.least_dropped = narrow(
            nodes, self.frontier, width, self.settled, nodes.stored, kept, ties, numbers
        )
        self.settled = nodes.stored

    def trace(self, last: int) -> None:
        """Write an entry for each step on the way to a node, with its state and its place."""
        context, count, node = self.context, 0, last
        while node != NONE:
            count, node = count + 1, self.nodes.header(node).parent
        context.traced = count
        if count * context.stride() > context.trace_room:
            exit_with(Exit.NEEDS_ROOM)
        node = last
        for step in range(count - 1, -1, -1):
            entry = context.trace + step * context.stride()
            copy_words(entry + 8 * ROW, self.nodes.state[node], context.width())
            pointer(int, entry)[PLACE] = self.nodes.place(node)
            self.path_cost = self.nodes.g(node)  # in the end, the start's
            node = self.nodes.header(node).parent
        self.retraced = 1

    def retrace(self, count: int) -> None:
        """Nodes hold no actions or costs of moves, so find those by expanding each traced state again."""
        context, stride = self.context, self.context.stride()
        for _ in range(min(count, context.traced - self.retraced)):
            entry = context.trace + self.retraced * stride
            context.expanding = row = entry - stride + 8 * ROW
            context.require_moves(
                list_moves(context.data, context.scratch, row, context.entries, context.entries_end)
            )
            copy_words(entry, context.entries + pointer(int, entry)[PLACE] * stride, stride >> 3)
            self.path_cost += pointer(float, entry)[COST]
            self.retraced += 1

    def list_closed(self, target: int) -> None:
        """Fill a row of `state_index` and a row of g, each with room for all nodes. The answer is a count."""
        context, nodes, self.answer = self.context, self.nodes, 0
        for node in range(nodes.stored):
            if nodes.status[node] == CLOSED:
                pointer(int, target)[self.answer] = state_index(
                    context.data, context.scratch, nodes.state[node]
                )
                pointer(float, target)[nodes.stored + self.answer] = nodes.g(node)
                self.answer += 1
