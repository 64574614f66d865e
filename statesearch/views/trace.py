"""The textbook's step table: each state expanded, then the open and closed lists."""

from typing import Any

from attrs import evolve

from statesearch.problem import state_label
from statesearch.result import Event, Kind
from statesearch.views.sheet import Sheet, number_text

MOST_STEPS, _MOST_LISTED = 200, 12


class Trace:
    """An observer. It keeps the first `MOST_STEPS` steps."""

    def __init__(self, problem: object) -> None:
        self.problem = problem
        self.cut = False
        self._rows: list[list[Any]] = []
        self._open: dict[tuple[Any, bool], Event] = {}
        self._closed: dict[tuple[Any, bool], None] = {}
        self._unfinished = False

    def __call__(self, event: Event) -> None:
        if self.cut:
            return
        key = event.state, event.backward
        if event.kind in (Kind.START, Kind.EXPAND, Kind.GOAL):
            self._finish_row()
        if event.kind is Kind.START and self._rows:  # another iteration of IDA*
            self._open, self._closed = {}, {}
        if event.kind in (Kind.EXPAND, Kind.GOAL):
            self.cut = len(self._rows) == MOST_STEPS
            if not self.cut:
                self._open.pop(key, None)
                self._closed[key] = None
                name = self._name(key) + " (goal)" * (event.kind is Kind.GOAL)
                self._rows.append([len(self._rows) + 1, name, *map(number_text, (event.g, event.h, event.f))])
                self._unfinished = True
        elif event.new or (event.kind is Kind.IMPROVE and event.rank):
            # A state that is on the frontier twice leaves it at the earlier of its two places.
            earlier = self._open.get(key, event)
            self._open[key] = evolve(event, rank=min(event.rank, earlier.rank))
            self._closed.pop(key, None)

    def sheet(self) -> Sheet:
        self._finish_row()
        return Sheet(["step", "expanded", "g", "h", "f", "open (f)", "closed"], self._rows)

    def _name(self, key: tuple[Any, bool]) -> str:
        return state_label(self.problem, key[0]) + " (back)" * key[1]

    def _finish_row(self) -> None:
        if self._unfinished:
            waiting = sorted(self._open.items(), key=lambda pair: pair[1].rank)
            listed = [
                self._name(key) + ("" if event.f is None else f" ({number_text(event.f)})")
                for key, event in waiting[:_MOST_LISTED]
            ]
            closed = list(map(self._name, list(self._closed)[-_MOST_LISTED:]))
            self._rows[-1] += [_joined(listed, len(waiting)), _joined(closed, len(self._closed))]
            self._unfinished = False


def _joined(names: list[str], total: int) -> str:
    joint = "; " if any("," in name for name in names) else ", "
    return joint.join(names) + (f" and {total - len(names)} more" if total > len(names) else "")
