"""What the prelude calls and Python cannot express. `primitives` gives each its code."""

from typing import Any, NoReturn


def refuse(what: str) -> NoReturn:
    raise NotImplementedError


def resize(items: Any, length: int) -> None:
    """Make a list longer or shorter."""


def bucket_of(key: Any, keys: Any) -> Any:
    """The hash that `data` would give this key, were it one of these."""


def indexable(items: Any) -> Any:
    """The items as a sequence, provided that reading them early changes nothing."""


def find_number(items: Any, wanted: Any) -> Any:
    """A quick `find` for tuples held as bytes; None for anything else."""


def is_iterator(value: Any) -> Any:
    """Whether it can be read only once."""


def is_constant(value: Any) -> Any:
    """Whether it is known while translating."""


def count_bits(number: int) -> Any:
    """How many bits are set."""


def replace(record: Any, /, **changes: Any) -> Any:
    """A named tuple's `_replace`."""


def may_be(value: Any, kind: str) -> Any:
    """Whether it may be a Python "int", a Python "float", or some "other" kind of number."""


def reverses_itself(value: Any) -> Any:
    """Whether it is an object of the user's own, which `reversed` does not simply loop over."""


def require_key(value: Any) -> None:
    """Refuse a value that Python would not hash, or whose own `==` may disagree with its hash."""
