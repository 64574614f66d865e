"""What the code turns out to need of the data or the states, such that they have to be held another way.

Shapes only ever widen from one pass to the next. These change them otherwise, so translating starts again.
"""

from collections.abc import Collection
from typing import TypeAlias

from attrs import frozen


@frozen
class Need:
    pass


@frozen
class Identity(Need):
    """Objects of this class are told apart by `is`, so each carries a number of its own."""

    cls: type


@frozen
class Attribute(Need):
    """Some states have this attribute, though the sampled ones may not."""

    name: str


@frozen
class Reading(Need):
    """An attribute of the state is read, and so has to be stored. `state.parent.x` is ("parent", "x")."""

    path: tuple[str, ...]


@frozen
class Writing(Need):
    """A hook sets this attribute of a state that it is given, as in `state.h = 3`. No other may read it."""

    name: str


@frozen
class Keeping(Need):
    """Objects of this class keep a value once it is worked out, and so a copy could have a stale one."""

    cls: type


class NoSharing(Need):
    """States are copied by `deepcopy`, which would notice if one held the same list twice."""


class DefaultKeys(Need):
    """Some code looks at which keys a defaultdict in the data has."""


class RealDicts(Need):
    """Some code may do more with a dict that serves as a record than read and set its items."""


@frozen
class Counted(Need):
    """A hook sets a number of this name that outlives it: an attribute, a global or a closure's variable."""

    name: str


@frozen
class Changed(Need):
    """A hook sets items of this dict or list of the data, which is a memo or else holds counters."""

    container: int  # its `id`
    is_memo: bool


Needs: TypeAlias = Collection[Need]


def has_counters(needs: Needs) -> bool:
    return any(
        isinstance(need, Counted) or (isinstance(need, Changed) and not need.is_memo) for need in needs
    )


def has_effects(needs: Needs) -> bool:
    """Whether a call of the hooks in Python may leave something changed."""
    return any(isinstance(need, Counted | Changed | DefaultKeys) for need in needs)
