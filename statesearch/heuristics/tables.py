"""Tables that are built once, kept in the cache, and mapped into memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache
from time import perf_counter
from typing import Any

from statesearch import cache
from statesearch.engine.driver import Driver, Progress
from statesearch.engine.limits import Limits, Meter, current_meter, setting_up, setup_progress
from statesearch.errors import InputError
from statesearch.inspection.footprint import footprint, key_of_data

Report = Callable[[int, int], None]  # told how much of how much is done; raises at a limit
_MOST_MAPPED = 16
_mapped: OrderedDict[str, memoryview] = OrderedDict()
_lock = threading.Lock()


def meter() -> Meter:
    """The limits of the search that the table is for."""
    return current_meter.get() or Meter(Limits())


def reporter(name: str) -> Report:
    show, limits = setup_progress.get(), meter()

    def report(done: int, total: int) -> None:
        limits.check()
        show(name, done, total)

    return report


def table_driver(size_is_known: bool, report: Callable[[Progress], object] | None = None) -> Driver:
    """Runs a search that fills a table.

    A table of known size is built before the caller's clock starts. Any other may have no end, so it
    starts that clock, and keeps to the limit on expansions too.
    """
    outer = meter()
    if not size_is_known:
        outer.start()
    left = None if outer.deadline == float("inf") else max(0.0, outer.deadline - perf_counter())
    expansions = None if size_is_known else outer.limits.expansions
    return Driver("auto", Limits(left, expansions, outer.limits.memory), progress=report, jobs=outer.jobs)


def require_room(name: str, size: int) -> None:
    room = meter().room()
    if size > room:
        raise InputError(
            f"{name} needs {size / 2**30:,.2f} GB to build, and {max(room, 0) / 2**30:,.2f} GB is to be had; "
            "choose a smaller one"
        )


@lru_cache(maxsize=32)
def native(function: Callable[..., int | None]) -> Callable[..., int]:
    """A compiled form of a function that fills a table.

    It takes integers and flat NumPy arrays, which it may write to, and returns an integer or nothing.
    An index out of range, or a number that does not fit, raises `ProblemError`.
    """
    from statesearch.compiler.kernels.table_builders import NativeFunction

    return NativeFunction(function)


def has_table(*depends_on: object) -> bool:
    start = key_of_data(*depends_on)
    if start is None:
        return False
    return any(key.startswith(start) for key in list(_mapped)) or cache.has_any("tables", start)


def cached_table(
    name: str, build: Callable[[Report], Any], peak_bytes: int, *depends_on: object
) -> memoryview:
    """The bytes of the array that `build` returns. `depends_on` is all the data that they depend on.

    The code of `build`, and of what it calls, is part of the key as well. A table that is missing or
    damaged is built, by one process at a time. One that would need more memory than there is,
    `peak_bytes`, is refused first. If no key can cover the data, as for an open file, nothing is kept.
    """

    def built() -> memoryview:
        require_room(name, peak_bytes)
        return memoryview(build(reporter(name))).cast("B")

    start = key_of_data(*depends_on)
    if start is None:
        with setting_up(name):
            return built()
    key = f"{start}-{footprint(build, data=False).digest[:16]}"
    table = _mapped.get(key) or cache.load("tables", key)
    if table is None:
        with setting_up(name), cache.building("tables", key):
            table = cache.load("tables", key)
            if table is None:
                table = built()
                cache.store("tables", key, table)
                table = cache.load("tables", key) or table
    with _lock:
        _mapped[key] = table
        _mapped.move_to_end(key)
        if len(_mapped) > _MOST_MAPPED:
            _mapped.popitem(last=False)
    return table
