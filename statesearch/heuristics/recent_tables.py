"""The tables that this process has used last, so that a batch of searches finds them in memory."""

import weakref
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

from statesearch.locking import shared_data

_MOST = 32
_tables: OrderedDict[Hashable, Any] = OrderedDict()  # the latest last


def recall(key: Hashable) -> Any:
    """The table with this key, or None."""
    with shared_data:
        table = _tables.get(key)
        if table is not None:
            _tables.move_to_end(key)
        return table


def remember(key: Hashable, table: object) -> None:
    with shared_data:
        _tables[key] = table
        _tables.move_to_end(key)
        if len(_tables) > _MOST:
            _tables.popitem(last=False)


def forget(key: Hashable) -> None:
    with shared_data:
        _tables.pop(key, None)


def key_of(owner: object) -> Hashable:
    """A key whose table is forgotten when its owner is."""
    return weakref.ref(owner, forget)


def latest_first() -> list[tuple[Hashable, Any]]:
    with shared_data:
        return list(_tables.copy().items())[::-1]
