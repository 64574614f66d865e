"""Shares an iteration of IDA* among threads. Compiled loops let go of Python's lock while they run."""

import threading
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import Any

from statesearch.engine.compiled.depth_first import CompiledDepthFirst
from statesearch.engine.limits import NO_LIMIT
from statesearch.engine.loops import Budget, Counters, Path, Space, Stop
from statesearch.engine.subtrees import SplitDepthFirst
from statesearch.errors import LimitReached
from statesearch.locking import ctrl_c_put_off

_LEAST_SHARE = 1000  # expansions; with fewer left for each thread, one does them all


class ThreadedDepthFirst(SplitDepthFirst):
    """Each thread has a loop of its own. The threads end with the slice, so a waiting search has none."""

    engine = "compiled"

    def __init__(self, space: Space, loops: list[CompiledDepthFirst]) -> None:
        super().__init__(space, len(loops))
        self._loops = loops
        self._subtrees: list[Path | None] = [None] * len(loops)  # the one that each loop is in
        self._winner: int | None = None
        self._lock = threading.Lock()

    def search_subtrees(self, pause_at: int, limit: int, seconds: float) -> Stop:
        began, before = perf_counter(), self.expanded
        deadline, left = began + seconds, min(pause_at, limit) - before
        busy = [k for k, subtree in enumerate(self._subtrees) if subtree]
        if left >= _LEAST_SHARE * self.workers:
            share = left // self.workers
            with ctrl_c_put_off(), ThreadPoolExecutor(self.workers - 1, "statesearch") as pool:
                others = [pool.submit(self._work, k, share, deadline) for k in range(1, self.workers)]
                self._work(0, share, deadline)
            for other in others:
                other.result()
        elif self._work(busy[0] if busy else 0, left, deadline) is Stop.LIMIT and self.expanded >= limit:
            return Stop.LIMIT
        checked = next((k for k, subtree in enumerate(self._subtrees) if subtree), None)
        if checked is not None:
            self._loops[checked].spot_check(perf_counter() - began, self.expanded - before)
        if self._winner is not None:
            return Stop.GOAL
        return Stop.PAUSED if self.waiting or any(self._subtrees) else Stop.EMPTY

    def _work(self, k: int, expansions: int, deadline: float) -> Stop:
        loop, stop = self._loops[k], Stop.PAUSED
        limit = loop.expanded + expansions
        while self._winner is None and stop is not Stop.LIMIT and perf_counter() < deadline:
            if self._subtrees[k] is None:
                try:
                    subtree = self.waiting.popleft()
                except IndexError:
                    break
                try:
                    loop.begin(subtree.states, subtree.cost, self.bound)
                except LimitReached:
                    self.waiting.appendleft(subtree)
                    raise
                self._subtrees[k] = subtree
            stop = loop.search(Budget(deadline - perf_counter(), limit - loop.expanded, NO_LIMIT))
            if stop is Stop.GOAL:
                self._winner = k
            elif stop is Stop.EMPTY:
                self._subtrees[k] = None
                with self._lock:
                    self.over = min(self.over, loop.next_bound())
        return stop

    @property
    def met_dead_end(self) -> bool:
        return self.found_dead_end or any(loop.met_dead_end for loop in self._loops)

    def counters(self) -> Counters:
        return self.own.then(Counters.total(loop.counters() for loop in self._loops))

    def has_forgotten(self) -> bool:
        return any(loop.has_forgotten() for loop in self._loops)

    def solution(self) -> Path:
        assert self._winner is not None
        subtree = self._subtrees[self._winner]
        assert subtree
        return self.joined(subtree, self._loops[self._winner].solution())

    def closest(self) -> list[Any]:
        return self._loops[0].closest()

    def close(self) -> None:
        for loop in self._loops:
            loop.close()
