"""The fields of a state that is a record, and text for a state that is the same in every run."""

import dataclasses
from contextlib import suppress
from typing import Any

import attrs


def shown_fields(value: Any) -> dict[str, Any]:
    """The fields in the `repr` of a dataclass, an attrs class or a named tuple. Other values have none."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.repr]
    elif attrs.has(type(value)):
        names = [field.name for field in attrs.fields(type(value)) if field.repr]
    else:
        names = list(getattr(value, "_fields", ()))
    return {name: getattr(value, name) for name in names}


def stable_repr(value: Any) -> str:
    """`repr`, with each frozenset sorted. Python's own order changes from run to run.

    >>> stable_repr((1, frozenset("bca")))
    "(1, frozenset({'a', 'b', 'c'}))"
    """
    text = repr(value)
    if "frozenset({" not in text:
        return text
    if type(value) is frozenset:
        members = sorted(value, key=stable_repr)
        with suppress(TypeError):  # where they have an order of their own, 9 goes before 10
            members = sorted(members)
        return f"frozenset({{{', '.join(map(stable_repr, members))}}})"
    for part in value if isinstance(value, tuple) else shown_fields(value).values():
        text = text.replace(repr(part), stable_repr(part))
    return text


def stable_str(value: Any) -> str:
    """`str`, with each frozenset sorted, unless the value has words of its own."""
    text = str(value)
    return stable_repr(value) if "frozenset({" in text and text == repr(value) else text
