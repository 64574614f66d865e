"""Shares an iteration of IDA* among threads. Compiled loops let go of Python's lock while they run."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from time import perf_counter
from typing import Any

from statesearch.engine.loops import Counters, DepthFirstLoop, Path, Space, Stop
from statesearch.engine.subtrees import SplitDepthFirst
from statesearch.errors import LimitReached

_LEAST_SHARE = 1000  # expansions; with fewer left for each thread, one does them all


class ThreadedDepthFirst(SplitDepthFirst):
    """Each thread has a loop of its own. All of them stop at the end of a slice, and go on in the next."""

    engine = "compiled"

    def __init__(self, space: Space, loops: list[DepthFirstLoop]) -> None:
        super().__init__(space, len(loops))
        self._loops = loops
        self._subtrees: list[Path | None] = [None] * len(loops)  # the one that each loop is in
        self._winner: int | None = None
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(len(loops) - 1, "statesearch")

    def search_subtrees(self, pause_at: int, limit: int, seconds: float) -> Stop:
        deadline, left = perf_counter() + seconds, min(pause_at, limit) - self.expanded
        busy = [k for k, subtree in enumerate(self._subtrees) if subtree]
        if left >= _LEAST_SHARE * self.workers:
            share = left // self.workers
            others = [self._pool.submit(self._work, k, share, deadline) for k in range(1, self.workers)]
            try:
                self._work(0, share, deadline)
            finally:
                wait(others)
            for other in others:
                other.result()
        elif self._work(busy[0] if busy else 0, left, deadline) is Stop.LIMIT and self.expanded >= limit:
            return Stop.LIMIT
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
            stop = loop.advance(limit + 1, limit, deadline - perf_counter())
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

    def sample(self) -> Iterable[Any]:
        busy = [loop for loop, subtree in zip(self._loops, self._subtrees, strict=True) if subtree]
        return busy[0].sample() if busy else ()

    def close(self) -> None:
        self._pool.shutdown()
        for loop in self._loops:
            loop.close()
