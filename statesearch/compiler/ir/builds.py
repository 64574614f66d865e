"""Gets object code for some IR: from the cache, from LLVM in this process, or from a helper process."""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Collection
from pathlib import Path
from typing import IO, Any

from statesearch import cache
from statesearch.compiler.ir import llvm
from statesearch.locking import uninterrupted

# How much IR LLVM gets through, on a slow machine. It decides whether a caller has time to wait for a build.
_QUICK_CHARACTERS_A_SECOND, _CHARACTERS_A_SECOND = 700_000, 200_000


class Build:
    """`texts` gives the IR, in the seconds that it is told of. It is called only if the cache has no code."""

    def __init__(
        self, key: str, texts: Callable[[float], list[str]], exports: Collection[str], is_quick: bool
    ) -> None:
        self._key, self._texts, self._exports, self._is_quick = key, texts, list(exports), is_quick
        self._code: bytes | None = None
        self._helper: _Helper | None = None
        self._may_have_a_helper = True
        self._was_stopped = False

    def is_cached(self) -> bool:
        return cache.has("code", self._key)

    def wait(self) -> bytes:
        """The code, built in this process if need be."""
        self._stop_helper()
        return self._found() or self._build_here(self._texts(math.inf))

    def poll(self, seconds_to_spare: float, longest_wait: float = math.inf) -> bytes | None:
        """The code if it is there. Otherwise, see to it that it is being built.

        LLVM works in this process only if that should take less than `longest_wait` too.
        """
        if self._helper and self._helper.is_running():
            return None
        if code := self._found():
            return code
        texts = self._texts(seconds_to_spare)
        rate = _QUICK_CHARACTERS_A_SECOND if self._is_quick else _CHARACTERS_A_SECOND
        can_wait = sum(map(len, texts)) / rate <= min(seconds_to_spare, longest_wait)
        # On one core a helper takes its time from the search, so it serves only to keep to a limit.
        if self._may_have_a_helper and (_cores() > 1 or (self._is_quick and not can_wait)):
            try:
                self._helper = _Helper([texts, self._exports, self._is_quick])
                return None
            except OSError:
                self._may_have_a_helper = False
        return self._build_here(texts) if can_wait else None

    def stop(self) -> None:
        """A search that wanted the code has ended. If that happens twice, more will come, so it goes on."""
        if self._helper and not self._was_stopped:
            self._was_stopped = True
            self._stop_helper()
            self._found()  # it may have finished, and then its code is kept

    def _found(self) -> bytes | None:
        helper, self._helper = self._helper, None
        if helper and helper.is_ours():
            code = helper.answer()
            self._may_have_a_helper = code is not None
            self._keep(code)
        if self._code is None and (stored := cache.load("code", self._key)):
            self._code = bytes(stored)
        return self._code

    def _build_here(self, texts: list[str]) -> bytes:
        with uninterrupted():
            code = llvm.object_code(texts, self._exports, self._is_quick)
            self._keep(code)
        return code

    def _keep(self, code: bytes | None) -> None:
        if code:
            self._code = code
            cache.store("code", self._key, code)

    def _stop_helper(self) -> None:
        if self._helper and self._helper.is_running():
            self._helper.stop()
            self._helper = None


class _Helper:
    """A Python process that makes one build and ends. It never runs the user's script."""

    def __init__(self, arguments: list[Any]) -> None:
        if getattr(sys, "frozen", False) or not Path(sys.executable or "").name.lower().startswith("python"):
            raise OSError("this program is not a Python interpreter")
        self._parent, self._file = os.getpid(), tempfile.TemporaryFile()  # noqa: SIM115
        self._file.write(json.dumps(arguments).encode())
        self._file.seek(0)
        with uninterrupted():
            self._process = subprocess.Popen(
                [sys.executable, "-P", llvm.__file__],
                stdin=self._file,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            # The thread takes its exit status, so that it leaves no trace even if nobody asks for it again.
            self._waiter = threading.Thread(target=self._process.wait, name="statesearch build", daemon=True)
            self._waiter.start()
            self.stop = weakref.finalize(self, _end, self._process, self._waiter, self._file, self._parent)

    def is_ours(self) -> bool:
        """A forked process has a copy of this object, but the helper is still its parent's."""
        return os.getpid() == self._parent

    def is_running(self) -> bool:
        return self.is_ours() and self._waiter.is_alive()

    def answer(self) -> bytes | None:
        """None if it has failed, as when it cannot import llvmlite."""
        self._file.seek(0)
        code = self._file.read() if self._process.returncode == 0 else None
        self.stop()
        return code


def _end(process: "subprocess.Popen[bytes]", waiter: threading.Thread, file: IO[bytes], parent: int) -> None:
    if os.getpid() == parent:
        process.kill()
        waiter.join()
    file.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
