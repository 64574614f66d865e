"""Keeps threads, `fork` and Ctrl-C from landing in the middle of work that must not be left half done."""

import gc
import importlib
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

shared_data = threading.RLock()  # held for a moment, around anything that all searches share
libraries = threading.RLock()  # held while a library is imported, or LLVM is at work

# A forked process has none of its parent's other threads, so a fork waits until they hold neither lock.
if hasattr(os, "register_at_fork"):
    for _lock in shared_data, libraries:
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@contextmanager
def ctrl_c_put_off() -> Iterator[None]:
    """A Ctrl-C that comes inside the block takes effect at its end."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[Any] = []
    signal.signal(signal.SIGINT, lambda *details: received.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            handler(*received[0])


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For native libraries, which crash or stay broken if they are stopped halfway."""
    with libraries, ctrl_c_put_off():
        yield


@contextmanager
def without_collecting() -> Iterator[None]:
    """Importing and translating keep most of what they make, so looking for garbage would only slow them."""
    was_collecting = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_collecting:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """What is imported stays, so it is spared the next look for garbage too."""
    with without_collecting():
        try:
            yield
        finally:
            is_due = gc.get_count()[0] > gc.get_threshold()[0]
            if is_due and not gc.get_freeze_count():  # these two put all objects in the oldest generation
                gc.freeze()
                gc.unfreeze()


@cache
def imported(module: str) -> Any:
    """A module that is slow to import, and that a short search should not wait for."""
    with uninterrupted(), importing():
        return importlib.import_module(module)
