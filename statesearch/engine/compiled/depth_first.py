"""Runs the compiled depth-first loop: gives it memory, and reads its results."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from statesearch.engine.compiled import paths
from statesearch.engine.compiled.bound import Bound
from statesearch.engine.compiled.context import ROW
from statesearch.engine.compiled.depth_first_kernel import FRAME_BYTES, MARKS, DepthFirstMachine, Frame
from statesearch.engine.compiled.runner import Runner
from statesearch.engine.contract import estimate
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Counters, Path, slack
from statesearch.problem import Cost

_WORDS_FOR_A_SLOT = 8  # of the stack; every state on the path takes more than that, so chains stay short


class CompiledDepthFirst(Runner):
    SIZES: ClassVar[dict[str, int]] = {
        "entries": 1 << 14,
        "nearest": 1 << 14,
        "slots": 1 << 11,
        "marks": MARKS // 8,
    }

    def __init__(self, bound: Bound, meter: Meter) -> None:
        self._machine: Any = DepthFirstMachine()
        super().__init__(self._machine, bound.with_own_pools(), meter)
        self._machine.least_h = bound.word(math.inf)

        self.buffers["marks"].array.fill(0)
        self._start_g: Cost = 0

    def point(self) -> None:
        machine, buffers, stack_words = self._machine, self.buffers, self.buffers["entries"].words
        buffers["nearest"].grow(stack_words, lambda _: None)
        is_outgrown = buffers["slots"].words * _WORDS_FOR_A_SLOT < stack_words
        if is_outgrown:
            self.replace("slots", 1 << (stack_words // _WORDS_FOR_A_SLOT).bit_length())
        super().point()
        machine.nearest, machine.slots = buffers["nearest"].address, buffers["slots"].address
        machine.mask, machine.marks = buffers["slots"].words - 1, buffers["marks"].address
        if is_outgrown:
            self.call("link_again")

    def make_room(self, code: int) -> None:
        """The other buffers grow with the stack, and a memory limit must leave all of them as they are."""
        self.reserve(24 * self.buffers["entries"].words)
        super().make_room(code)

    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        machine, word, stack = self._machine, self.bound.word, self.buffers["entries"]
        if bound >= self.context.exact_below:
            self.inexact()
        machine.top = machine.depth = machine.unchanged = 0
        stack.grow((len(path) + 2) * (self.bound.entry_words + FRAME_BYTES // 8) + 8, self.reserve)
        self.point()
        self.buffers["slots"].array.fill(0)
        stack.array[: FRAME_BYTES // 8] = 0
        machine.root, machine.bound, machine.over = len(path) - 1, word(slack(bound)), word(math.inf)
        self._start_g = g
        for depth, state in enumerate(path):  # each state becomes the only child of the one before
            is_last = depth == machine.root
            frame: Any = Frame.from_address(stack.address + machine.top)  # type: ignore[attr-defined]
            frame.next = machine.top + FRAME_BYTES
            frame.end = frame.next + 8 * self.bound.entry_words
            cost, h = (g, estimate(self.space, state)) if is_last else (0, 0)
            entry = [word(cost), 0, word(h), *self.row_of(state)]
            stack.array[frame.next // 8 : frame.next // 8 + len(entry)] = entry
            if not is_last:
                self.call("enter")
        if pool := self.bound.shared.pool:
            machine.pinned = pool.top

    @property
    def met_dead_end(self) -> bool:
        return bool(self._machine.met_dead_end)

    def counters(self) -> Counters:
        return Counters(self.budget.expanded, self._machine.generated, 0, self._machine.stored)

    def least_distinct(self) -> int:
        if self.bound.shared.pool:  # a state gets another row each time that its parts are interned anew
            return self._machine.stored  # type: ignore[no-any-return]
        return int(np.count_nonzero(self.buffers["marks"].array.view(np.uint8)))

    def next_bound(self) -> Cost:
        return self.bound.number(self.bound.amount(self._machine.over))

    def solution(self) -> Path:
        entries = self.traced()
        cost = self.bound.amount(self._machine.g)
        path = paths.checked_path(self.bound, entries, cost, self._start_g, self.meter.deadline)
        return paths.check_goal(self.bound, path)

    def closest(self) -> list[Any]:
        table = self.buffers["nearest"].view(self._machine.nearest_size * self.bound.entry_words)
        return self.bound.states(table, ROW, self.bound.entry_words) or list(self.space.starts[:1])

    def close(self) -> None:
        if self.buffers:
            self.hand_on()
