"""The textbook's step table: a row for each state that is expanded."""

import html
from typing import Any

from attrs import evolve

from statesearch.problem import on_one_line
from statesearch.result import Event, Kind, Result, number_text
from statesearch.views.labels import state_texts
from statesearch.views.sheet import Sheet

MOST_STEPS, _MOST_LISTED = 200, 12
_WIDEST = 56  # characters in a list of states


class Trace:
    """An observer that keeps the first `MOST_STEPS` steps. Print it, or read its `headings` and `rows`."""

    def __init__(self, problem: object) -> None:
        self.problem = problem
        self.result: Result[Any, Any] | None = None
        self._events: list[Event] = []
        self._steps = 0

    def __call__(self, event: Event) -> None:
        self._steps += event.kind in (Kind.EXPAND, Kind.GOAL)
        if not self.cut:
            self._events.append(event)

    @property
    def cut(self) -> bool:
        return self._steps > MOST_STEPS

    @property
    def headings(self) -> list[str]:
        return list(self._sheet().headings)

    @property
    def rows(self) -> list[list[Any]]:
        return list(map(list, self._sheet().rows))

    def _sheet(self) -> Sheet:
        """States are named only now, since a name leaves out what they all have in common."""
        states = list(dict.fromkeys(event.state for event in self._events))
        names = dict(zip(states, map(on_one_line, state_texts(self.problem, states)), strict=True))
        table: _Lists | _Iterations = _Lists(names)
        for event in self._events:
            if event.bound is not None and isinstance(table, _Lists):
                table = _Iterations(names)
            table.note(event)
        table.finish_row()
        return Sheet(table.HEADINGS, table.rows)

    def __repr__(self) -> str:
        return "\n".join([self._sheet().text(), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{html.escape(each)}</p>" for each in self._remarks())
        return self._sheet().html() + remarks

    def _remarks(self) -> list[str]:
        return [f"(cut after {MOST_STEPS} steps)"] if self.cut else []


class _Lists:
    """For a best-first search, which has an open and a closed list."""

    HEADINGS = ("step", "expanded", "g", "h", "f", "open (f)", "closed")

    def __init__(self, names: dict[Any, str]) -> None:
        self.rows: list[list[Any]] = []
        self._names = names
        self._open: dict[tuple[Any, bool], Event] = {}
        self._closed: dict[tuple[Any, bool], Event] = {}

    def note(self, event: Event) -> None:
        key = event.state, event.backward
        if event.kind is Kind.START and self.rows:  # the search has begun again
            self.finish_row()
            self._open, self._closed = {}, {}
        if event.kind in (Kind.EXPAND, Kind.GOAL):
            self.finish_row()
            self._open.pop(key, None)
            self._closed[key] = event
            self.rows.append([len(self.rows) + 1, *_cells(self._names, event)])
        elif event.new or (event.kind is Kind.IMPROVE and event.rank):
            # A state that is on the frontier twice leaves it at the earlier of its two places.
            earlier = self._open.get(key, event)
            self._open[key] = evolve(event, rank=min(event.rank, earlier.rank))
            self._closed.pop(key, None)

    def finish_row(self) -> None:
        if self.rows and len(self.rows[-1]) < len(self.HEADINGS):
            waiting = sorted(self._open.values(), key=lambda event: event.rank)
            first = [_with_f(self._names, event) for event in waiting[:_MOST_LISTED]]
            last = [_name(self._names, event) for event in list(self._closed.values())[-_MOST_LISTED:]]
            while len(last) > 1 and len(", ".join(last)) > _WIDEST:
                del last[0]
            self.rows[-1] += [_joined(first, len(waiting)), _joined(last, len(self._closed))]


class _Iterations:
    """For IDA* and its like, which keep only a path, and drop what is over a bound."""

    HEADINGS = ("step", "iteration", "bound", "expanded", "g", "h", "f", "path", "dropped (f)")

    def __init__(self, names: dict[Any, str]) -> None:
        self.rows: list[list[Any]] = []
        self._names = names
        self._bounds: list[Any] = []
        self._path: list[Event] = []
        self._over: list[Event] = []

    def note(self, event: Event) -> None:
        if event.kind is Kind.START:
            self.finish_row()
            self._path = []
            if event.bound is not None and event.bound not in self._bounds[-1:]:
                self._bounds.append(event.bound)
        elif event.kind in (Kind.EXPAND, Kind.GOAL):
            self.finish_row()
            while self._path and self._path[-1].state != event.parent:
                self._path.pop()
            self._path.append(event)
            place = len(self.rows) + 1, len(self._bounds), number_text(self._bounds[-1])
            self.rows.append([*place, *_cells(self._names, event)])
        elif not event.new:  # it is over the bound, or was met before
            self._over.append(event)

    def finish_row(self) -> None:
        if self.rows and len(self.rows[-1]) < len(self.HEADINGS):
            names = [_name(self._names, event) for event in self._path[-_MOST_LISTED:]]
            while len(names) > 1 and len(" > ".join(names)) > _WIDEST:
                del names[0]
            path = " > ".join(["...", *names] if len(names) < len(self._path) else names)
            over = [
                _with_f(self._names, event)
                if event.f > self._bounds[-1]
                else f"{_name(self._names, event)} (seen)"
                for event in self._over[:_MOST_LISTED]
            ]
            self.rows[-1] += [path, _joined(over, len(self._over))]
            self._over = []


def _name(names: dict[Any, str], event: Event) -> str:
    return names[event.state] + (" (back)" if event.backward else "")


def _with_f(names: dict[Any, str], event: Event) -> str:
    return _name(names, event) + ("" if event.f is None else f" ({number_text(event.f)})")


def _cells(names: dict[Any, str], event: Event) -> list[str]:
    name = _name(names, event) + (" (goal)" if event.kind is Kind.GOAL else "")
    return [name, *map(number_text, (event.g, event.h, event.f))]


def _joined(names: list[str], total: int) -> str:
    """As many as fit a column, and at least one."""
    joint = "; " if any("," in name for name in names) else ", "
    while len(names) > 1 and len(joint.join(names)) > _WIDEST:
        names = names[:-1]
    return joint.join(names) + (f" and {total - len(names)} more" if total > len(names) else "")
