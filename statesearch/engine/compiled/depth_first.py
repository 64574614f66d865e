"""Drives the compiled depth-first kernel."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

from statesearch.compiler.data import float_word
from statesearch.engine.compiled import blocks, paths
from statesearch.engine.compiled.blocks import FRAME, PATH_SLOTS, ROW
from statesearch.engine.compiled.program import Bound
from statesearch.engine.compiled.runner import Runner
from statesearch.engine.contract import estimate
from statesearch.engine.depth_first import slack
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Path
from statesearch.problem import Cost


class CompiledDepthFirst(Runner):
    BLOCK = blocks.DepthFirstBlock
    SIZES: ClassVar[dict[str, int]] = {"entries": 1 << 14, "nearest": 1 << 14, "slots": PATH_SLOTS}

    def __init__(self, bound: Bound, meter: Meter) -> None:
        super().__init__(bound, meter)
        self._start_g: Cost = 0

    def point(self) -> None:
        self.buffers["nearest"].grow(len(self.buffers["entries"].array), self.reserve)
        super().point()
        self.s.nearest_room = len(self.buffers["nearest"].array)

    def begin(self, path: Sequence[Any], g: Cost, bound: Cost) -> None:
        s, size = self.s, self.bound.entry_words
        if bound >= s.exact_below:
            self.inexact()
        self.buffers["entries"].grow((len(path) + 2) * (size + FRAME // 8) + 8, self.reserve)
        self.point()
        self.buffers["slots"].array.fill(0)
        stack = self.buffers["entries"].array
        stack[: FRAME // 8] = 0
        s.frame = s.depth = s.unchanged = 0
        s.root, s.bound, s.over, s.pause_at = len(path) - 1, slack(bound), math.inf, s.expanded + 1
        self._start_g = g
        for depth, state in enumerate(path):  # each state becomes the only successor of the one before
            last = depth == s.root
            at = s.frame + FRAME
            stack[s.frame // 8 + 2 : s.frame // 8 + 4] = at, at + 8 * size
            cost, h = (g, estimate(self.bound.space, state)) if last else (0, 0)
            stack[at // 8 : at // 8 + ROW + self.bound.width] = [
                float_word(cost),
                float_word(h),
                *self.bound.encode(state),
            ]
            if not last:
                self.run(blocks.START)

    def counters(self) -> tuple[int, int, int, int]:
        return self.s.expanded, self.s.generated, 0, self.s.stored

    def next_bound(self) -> Cost:
        return self.bound.number(self.s.over)

    def solution(self) -> Path:
        path = paths.checked_path(
            self.bound, self.traced(), self.s.trace_cost, self._start_g, self.meter.deadline
        )
        return paths.check_goal(self.bound, path)

    def closest(self) -> list[Any]:
        table = self.buffers["nearest"].view(self.s.nearest_size * self.bound.entry_words)
        return self.bound.states(table, ROW, self.bound.entry_words) or list(self.bound.space.starts)

    def close(self) -> None:
        if self.buffers:
            self.hand_on()
