"""Tables that are built once, kept in the cache, and mapped into memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from time import perf_counter
from typing import Any

from statesearch import cache
from statesearch.engine.driver import Driver, Progress
from statesearch.engine.limits import Limits, Meter, current_meter, setting_up, setup_progress
from statesearch.errors import InputError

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


def table_driver(report: Callable[[Progress], object] | None = None) -> Driver:
    """Runs a search that fills a table."""
    outer = meter()
    left = None if outer.deadline == float("inf") else max(0.0, outer.deadline - perf_counter())
    return Driver("auto", Limits(left, None, outer.limits.memory), progress=report)


def require_room(name: str, size: int) -> None:
    room = meter().room()
    if size > room:
        raise InputError(
            f"{name} needs {size / 2**30:,.2f} GB to build, and {max(room, 0) / 2**30:,.2f} GB is to be had; "
            "choose a smaller one"
        )


def has_table(*depends_on: object) -> bool:
    key = cache.digest(*depends_on)
    return key in _mapped or cache.has("tables", key)


def cached_table(
    name: str, build: Callable[[Report], Any], peak_bytes: int, *depends_on: object
) -> memoryview:
    """The bytes of the array that `build` returns. `depends_on` is all that they depend on.

    A table that is missing or damaged is built, by one process at a time. One that would need
    more memory than there is, `peak_bytes`, is refused first.
    """
    key = cache.digest(*depends_on)
    table = _mapped.get(key) or cache.load("tables", key)
    if table is None:
        require_room(name, peak_bytes)
        with setting_up(name), cache.building("tables", key):
            table = cache.load("tables", key)
            if table is None:
                built = memoryview(build(reporter(name))).cast("B")
                cache.store("tables", key, built)
                table = cache.load("tables", key) or built
    with _lock:
        _mapped[key] = table
        _mapped.move_to_end(key)
        if len(_mapped) > _MOST_MAPPED:
            _mapped.popitem(last=False)
    return table
