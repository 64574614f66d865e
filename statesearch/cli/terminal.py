"""Printing, and the progress that only a terminal shows."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from time import perf_counter
from typing import Any, TextIO

from statesearch.engine.driver import Progress
from statesearch.engine.limits import setup_progress
from statesearch.engine.memory import memory_used
from statesearch.result import number_text
from statesearch.views.escaping import printable

SOLVED, NO_SOLUTION, BAD_INPUT, LIMIT, INTERRUPTED = 0, 1, 2, 3, 130
_QUIET_SECONDS = 0.5


def complain(*lines: str) -> None:
    print(printable("\n".join(lines)), file=sys.stderr)


class Terminal:
    """Standard output for results, and bars on standard error for work that takes a while."""

    def __init__(self, out: TextIO) -> None:
        self._out, self._began = out, perf_counter()
        self._live = sys.stderr.isatty()
        self._bars: Any = None
        self._tasks: dict[str, Any] = {}

    def say(self, *lines: str) -> None:
        self.write(printable("\n".join(lines)) + "\n")

    def write(self, text: str) -> None:
        if self._bars and self._out.isatty():
            self._bars.console.out(text, end="", highlight=False)
        else:
            self._out.write(text)
            self._out.flush()

    def searching(self, progress: Progress) -> None:
        if self._live:
            stats = progress.stats
            bound = "" if progress.bound is None else f", bound {number_text(round(progress.bound, 2))}"
            rate = f"{stats.expanded / max(stats.seconds, 1e-9):,.0f}/s"
            self.bar(
                "search", f"{stats.expanded:,} expanded, {rate}{bound}, {memory_used() >> 20:,} MB", 0, None
            )

    def building(self, what: str, done: int, total: int) -> None:
        if done == total > 0:
            self.remove("setup")
        else:
            self.bar("setup", f"building {what}", done, total or None)

    def counting(self, done: int, total: int) -> None:
        self.remove("search")
        self.bar("count", f"{done:,} of {total:,}", done, total)

    def bar(self, key: str, text: str, done: int, total: int | None) -> None:
        if not self._live or (perf_counter() - self._began < _QUIET_SECONDS and key != "setup"):
            return
        if self._bars is None:
            from rich import console, progress

            columns = (
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(20),
                progress.TimeElapsedColumn(),
            )
            self._bars = progress.Progress(
                *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bars.start()
        if key not in self._tasks:
            self._tasks[key] = self._bars.add_task("", total=total)
        self._bars.update(self._tasks[key], description=printable(text), completed=done, total=total)

    def remove(self, key: str) -> None:
        if key in self._tasks:
            self._bars.remove_task(self._tasks.pop(key))

    def clear(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars, self._tasks = None, {}


@contextmanager
def terminal() -> Iterator[Terminal]:
    """Whatever a user's hooks print goes to standard error, so that it cannot spoil the results."""
    screen = Terminal(sys.stdout)
    token = setup_progress.set(screen.building)
    try:
        with redirect_stdout(sys.stderr):
            yield screen
    finally:
        setup_progress.reset(token)
        screen.clear()
