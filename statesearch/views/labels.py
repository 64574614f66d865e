"""Short labels for the states and numbers of a search, which still tell them apart."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any

from statesearch.hooks import optional_hook
from statesearch.problem import state_text
from statesearch.records import shown_fields, stable_str
from statesearch.result import number_text

_WIDTH, _MOST_LINES = 26, 8


def state_labels(problem: object, states: Sequence[Any]) -> list[list[str]]:
    """The lines of each state's label."""
    texts = state_texts(problem, states)
    if any(len(text) > _WIDTH * _MOST_LINES for text in texts):
        texts = _without_common_start(texts)
    labels = list(map(_lines, texts))
    # Labels that have come out the same get a number.
    seen: dict[tuple[str, ...], dict[Any, int]] = {}
    for state, label in zip(states, labels, strict=True):
        alike = seen.setdefault(tuple(label), {})
        alike.setdefault(state, len(alike) + 1)
    return [
        [*label, f"#{seen[tuple(label)][state]}"] if len(seen[tuple(label)]) > 1 else label
        for state, label in zip(states, labels, strict=True)
    ]


def state_texts(problem: object, states: Sequence[Any]) -> list[str]:
    """Each state as text. Records with no `render` get a line for each field that varies among them."""
    records = list(map(shown_fields, states))
    if optional_hook(problem, "render") or len(set(map(type, states))) != 1 or not records[0]:
        return [state_text(problem, state) for state in states]
    columns = {name: [stable_str(record[name]) for record in records] for name in records[0]}
    varying = [name for name, column in columns.items() if len(set(column)) > 1] or list(columns)
    return ["\n".join(f"{name}={columns[name][k]}" for name in varying) for k in range(len(states))]


def _without_common_start(texts: list[str]) -> list[str]:
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    common = len(list(same)) - _WIDTH // 2
    return [f"\u2026{text[common:]}" for text in texts] if common > 0 and len(set(texts)) > 1 else texts


def _lines(text: str) -> list[str]:
    lines = []
    for line in text.splitlines() or [""]:
        lines += [line] if len(line) <= _WIDTH else textwrap.wrap(line[: 2 * _WIDTH * _MOST_LINES], _WIDTH)
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "\u2026"]


def number_labels(values: Iterable[Any]) -> Callable[[Any], str]:
    """Writes floats with two decimals, or as many more as tell these values apart."""
    distinct = {float(number_text(value)) for value in values if isinstance(value, float)}
    distinct.add(0.0)  # so that a small number is not written as 0
    places = next(
        (n for n in range(2, 10) if len({round(each, n) for each in distinct}) == len(distinct)), None
    )

    def label(value: Any) -> str:
        return number_text(round(value, places) if places and isinstance(value, float) else value)

    return label
