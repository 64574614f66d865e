"""A clock that compiled loops can afford to read before every expansion.

Native code cannot be interrupted, and asking the system for the time costs as much as an expansion.
So a thread counts ticks in a word of memory, and a loop returns to Python when that word changes.
"""

import ctypes
import os
import threading
import time
from typing import Any

from statesearch.compiler.ir.builder import LAST_TICK, NO_LAST_TICK, SCRATCH_WORDS
from statesearch.engine.limits import Meter

TICK_SECONDS = 0.01
_IDLE_TICKS = 2  # the thread ends after so many, so that it stays for a batch of short searches
_GRACE_SECONDS = 0.1  # that a hook may go on past a time limit


class Ticker:
    """It ticks for as long as it has users."""

    def __init__(self) -> None:
        self.count = ctypes.c_int64()
        self.address = ctypes.addressof(self.count)
        self._reset()
        if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._users = self._idle = 0
        self._running = False

    def add_user(self) -> None:
        with self._lock:
            if not self._running:
                threading.Thread(target=self._tick, name="statesearch ticker", daemon=True).start()
            self._users, self._idle, self._running = self._users + 1, 0, True

    def remove_user(self) -> None:
        with self._lock:
            self._users -= 1

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            self.count.value += 1
            with self._lock:
                self._idle = 0 if self._users else self._idle + 1
                if self._idle > _IDLE_TICKS:
                    self._running = False
                    return


ticker = Ticker()


class TimedHooks:
    """Inside this block the ticker runs, and a hook faults if it goes on for longer than the meter allows."""

    def __init__(self, scratch: Any, meter: Meter) -> None:
        self._scratch, self._seconds = scratch, meter.longest_call
        if not meter.is_resumable:  # otherwise it is better to be late than to lose the search
            self._seconds = min(self._seconds, max(meter.time_left(), 0) + _GRACE_SECONDS)

    def __enter__(self) -> None:
        last = ticker.count.value + int(self._seconds / TICK_SECONDS) + 1
        self._scratch[LAST_TICK] = self._scratch[SCRATCH_WORDS + LAST_TICK] = last
        ticker.add_user()

    def __exit__(self, *exception: object) -> None:
        ticker.remove_user()
        self._scratch[LAST_TICK] = self._scratch[SCRATCH_WORDS + LAST_TICK] = NO_LAST_TICK
