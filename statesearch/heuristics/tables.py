"""Tables that are built once, kept in the cache as raw arrays with a checksum, and mapped into memory."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

from statesearch import cache
from statesearch.engine.limits import setting_up, setup_progress
from statesearch.errors import InputError
from statesearch.heuristics import recent_tables
from statesearch.heuristics.building import Building, finish, meter, resumed
from statesearch.inspection.footprint import footprint, key_of_data
from statesearch.locking import imported

Report = Callable[[int, int], None]  # told how much of how much is done; raises at a limit


def reporter(name: str) -> Report:
    show, limits = setup_progress.get(), meter()

    def report(done: int, total: int) -> None:
        limits.check()
        show(name, done, total)

    return report


def require_room(name: str, size: int) -> None:
    room = meter().room()
    if size > room:
        raise InputError(
            f"{name} needs {size / 2**30:,.2f} GB to build, and {max(room, 0) / 2**30:,.2f} GB is to be had; "
            "allow more memory, or choose a smaller table or another method"
        )


@lru_cache(maxsize=32)
def native(function: Callable[..., int | None]) -> Callable[..., int]:
    """A compiled form of a function that fills a table.

    It takes integers and flat NumPy arrays, which it may write to, and returns an integer or nothing.
    An index out of range, or a number that does not fit, raises `ProblemError`.
    """
    compiled: Callable[..., int] = imported("statesearch.compiler.kernels.array_code").NativeFunction(
        function
    )
    return compiled


def has_table(*depends_on: object) -> bool:
    start = key_of_data(*depends_on)
    if start is None:
        return False
    return any(
        isinstance(key, str) and key.startswith(start) for key, _ in recent_tables.latest_first()
    ) or cache.has_any("tables", start)


def cached_table(
    name: str, build: Callable[[Report], Any], peak_bytes: int, *depends_on: object
) -> memoryview:
    """The bytes of the array that `build` returns. `depends_on` is all the data that they depend on.

    The code of `build`, and of what it calls, is part of the key as well. A table that is missing or
    damaged is built, by one process at a time. One that would need more memory than there is,
    `peak_bytes`, is refused first. If no key can cover the data, as for an open file, nothing is kept.
    """

    def building() -> Building[Any]:
        require_room(name, peak_bytes)
        return (yield from resumed(lambda: build(reporter(name))))

    return finish(cached_building(name, building(), build, depends_on))


def cached_building(
    name: str, building: Building[Any], code: object, depends_on: Sequence[object]
) -> Building[memoryview]:
    """The same for a table that is built in steps. `code` is a function that leads to all of their code."""
    start = key_of_data(*depends_on)
    key = start and f"{start}-{footprint(code, data=False).digest[:16]}"
    table = (recent_tables.recall(key) or cache.load("tables", key)) if key else None
    while table is None:
        imported("numpy")  # a builder may import it, and a Ctrl-C there would leave it broken
        # No lock is held while the search waits at a limit, so another process may finish the table first.
        with setting_up(name), cache.building("tables", key) if key else nullcontext():
            table = cache.load("tables", key) if key else None
            try:
                limit = next(building) if table is None else None
            except StopIteration as end:
                table, limit = _stored(key, memoryview(end.value).cast("B")), None
        if limit:
            yield limit
    if key:
        recent_tables.remember(key, table)
    return table


def _stored(key: str | None, table: memoryview) -> memoryview:
    """The copy on disk, which processes share, or else the table as it is."""
    if key is None:
        return table
    cache.store("tables", key, table)
    return cache.load("tables", key) or table
