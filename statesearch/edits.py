"""For data that problems share and that may change, as a map does when a door opens."""

from collections import deque
from collections.abc import Callable, Hashable, Sized
from itertools import islice
from typing import Any, NamedTuple

from statesearch.errors import ProblemError
from statesearch.hooks import optional_hook

_MOST_REMEMBERED = 100_000  # items, in all the changes together


class Edit(NamedTuple):
    """What has changed while a search was waiting."""

    touched: set[Any]  # the states whose moves may differ
    gained: set[Any]  # those of them that may have a new move, or a cheaper one


class Outdated(Exception):
    """An edit has spoilt what a waiting search has found, so it has to start again."""


class _Moment(NamedTuple):
    edits: int = 0
    expansions: int = 0


class _Kept(NamedTuple):
    table: Any
    price: int
    edits: int


class Edits:
    """Counts the changes to one space, and keeps the tables that were worked out from it.

    A problem holds it in an attribute named `edits`, and the owner of the data calls `note` after each
    change. A waiting `Search` then starts again, unless the problem's `states_touched_by(change)` lets
    it go on.
    """

    def __init__(self) -> None:
        self.count = 0
        self.searches = self.expansions = 0  # so far
        self.searches_to_come = 0  # where a batch has said so
        self._last_edit = self.last_saving = _Moment()
        self._kept: dict[Hashable, _Kept] = {}
        self._latest: deque[tuple[Sized, bool]] = deque()  # each change, and whether it is a saving
        self._size_of_latest = 0

    def __getstate__(self) -> dict[str, Any]:
        """A copy builds its own tables, since some cannot be pickled."""
        return vars(self) | {"_kept": {}}

    def note(self, is_saving: bool = True, change: Sized = ()) -> None:
        """A change is no saving if it only took moves away or made them dearer.

        `change` lists what has changed, such as cells, for the hook `states_touched_by`. Leave it out if
        an estimate that was made before could now be too high.
        """
        self.count += 1
        self._last_edit = _Moment(self.count, self.expansions)
        if is_saving:
            self.last_saving = self._last_edit
        self._latest.append((change, is_saving))
        self._size_of_latest += len(change)
        while self._latest and (not change or self._size_of_latest > _MOST_REMEMBERED):
            self._size_of_latest -= len(self._latest.popleft()[0])

    def since(self, count: int) -> list[tuple[Sized, bool]] | None:
        """The changes after the first `count`, each with whether it is a saving. None if one is unknown."""
        if self.count - count > len(self._latest):
            return None
        return list(islice(reversed(self._latest), self.count - count))

    def expected_expansions(self) -> float:
        """In the searches to come. Unless more is known, as many are expected as there have been."""
        return self.expansions * max(1.0, self.searches_to_come / max(self.searches, 3))

    def table(
        self, key: Hashable, build: Callable[[], tuple[Any, int]], is_lower_bound: bool = False
    ) -> tuple[Any, bool]:
        """A table, and whether it is up to date. One of lower bounds stays so until there is a saving.

        `build` gives the table and its price. One that is out of date is built again once searches
        have made that many expansions with no edit that would have spoilt it.
        """
        is_up_to_date = self.would_be_up_to_date(key, is_lower_bound)
        if is_up_to_date and (
            key not in self._kept or self._kept[key].edits < self._spoilt(is_lower_bound).edits
        ):
            count = self.count
            table, price = build()
            self._kept[key] = _Kept(table, price, count)
        return self._kept[key].table, is_up_to_date

    def has_table(self, key: Hashable) -> bool:
        return key in self._kept

    def would_be_up_to_date(self, key: Hashable, is_lower_bound: bool = False) -> bool:
        """What `table` would say, without building anything."""
        kept, spoilt = self._kept.get(key), self._spoilt(is_lower_bound)
        return not kept or kept.edits >= spoilt.edits or self.expansions - spoilt.expansions >= kept.price

    def _spoilt(self, is_lower_bound: bool) -> _Moment:
        return self.last_saving if is_lower_bound else self._last_edit

    def keep(self, key: Hashable, table: Any, price: int) -> None:
        """For a table that is up to date, and came from elsewhere."""
        self._kept[key] = _Kept(table, price, self.count)


def edits_of(problem: object) -> Edits | None:
    edits = getattr(problem, "edits", None)
    return edits if isinstance(edits, Edits) else None


def expect_searches(problem: object, count: int) -> None:
    """Say how many searches are to come on this problem's data, which may make a table worth building."""
    if edits := edits_of(problem):
        edits.searches_to_come = count


class Watch:
    """Tells whether some data has changed since the watch was made."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._count = edits, edits.count

    def has_changed(self) -> bool:
        return self._edits.count != self._count

    def catch_up(self, problem: object) -> Edit | None:
        """Watch from now on. Returns what has changed so far; or None if that could be anything."""
        changes, self._count = self._edits.since(self._count), self._edits.count
        states_touched_by = optional_hook(problem, "states_touched_by")
        if changes is None or states_touched_by is None:
            return None
        edit = Edit(set(), set())
        for change, is_saving in changes:
            if (states := states_touched_by(change)) is None:
                return None
            (edit.gained if is_saving else edit.touched).update(states)
        edit.touched.update(edit.gained)
        return edit

    def has_saving(self) -> bool:
        """Whether a move may have been added, or made cheaper."""
        return self._edits.last_saving.edits > self._count

    def end_search(self, expansions: int) -> None:
        """A search's answer stands only if the data is as it was."""
        self.require_unchanged()
        self._edits.searches += 1
        self._edits.expansions += expansions

    def require_unchanged(self) -> None:
        if self._edits.count != self._count:
            raise ProblemError(
                "the problem's data was edited in the middle of the search; search again, "
                "or search a copy that is left alone, such as a map's copy()"
            )


_OF_FIXED_DATA = Watch(Edits())


def watch_on(problem: object) -> Watch:
    edits = getattr(problem, "edits", None)
    return Watch(edits) if isinstance(edits, Edits) else _OF_FIXED_DATA
