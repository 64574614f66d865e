"""How much memory this process has, and how much more it can get."""

import contextlib
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from statesearch.locking import imported

_MEMBERSHIPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class _Names(NamedTuple):
    """What one version of Linux's control groups calls things."""

    mount: str
    limit: str
    usage: str
    cached: tuple[str, ...]  # the lines of memory.stat that count files, which the system can drop


_VERSION_1 = _Names(
    "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
)
_VERSION_2 = _Names("", "memory.max", "memory.current", ("active_file", "inactive_file"))


def memory_used() -> int:
    return int(imported("psutil").Process().memory_info().rss)


def memory_free() -> int:
    """The least that the machine, or any control group that this process lies in, can still give."""
    machine = imported("psutil").virtual_memory()
    free = int(machine.available)
    for folder, names in _own_groups():
        with contextlib.suppress(OSError, ValueError):  # a group with no limit has no file, or says "max"
            limit = int((folder / names.limit).read_text())
            if limit < machine.total:
                free = min(free, limit - _used_by_group(folder, names))
    return free


def addresses_free() -> float:
    """What `ulimit -v` leaves."""
    if sys.platform != "linux":
        return math.inf
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return math.inf
    return limit - int(imported("psutil").Process().memory_info().vms)


def _own_groups() -> Iterator[tuple[Path, _Names]]:
    """The folder of this process's group, and of each group above it. A scheduler may limit any of them."""
    try:
        memberships = _MEMBERSHIPS.read_text().splitlines()
    except OSError:
        return
    for line in memberships:
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        names = _VERSION_1 if controllers else _VERSION_2
        top, parts = _GROUPS / names.mount, path.split("/")[1:]
        while parts and not top.joinpath(*parts).is_dir():  # a container sees only the lower part of the tree
            del parts[0]
        for depth in range(len(parts) + 1):
            yield top.joinpath(*parts[:depth]), names


def _used_by_group(folder: Path, names: _Names) -> int:
    """What all of the group's processes hold, this one's siblings included."""
    used = memory_used()
    with contextlib.suppress(OSError):
        used = int((folder / names.usage).read_text())
        statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
        used -= sum(int(statistics.get(name, 0)) for name in names.cached)
    return used
