"""The steps from a root object to all that a translation used, each with a test of what it must find.

They are taken before every search. So they are written out once as a Python function with no loop in it,
which is several times as quick as going through a list of them.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from types import BuiltinFunctionType
from typing import Any, NamedTuple, TypeAlias

Walk: TypeAlias = Callable[[object, Any, Any], bool]  # from a root; its other arguments are for `Slot.fill`


class Test(Enum):
    """Each value is the test in Python."""

    # A builtin's method, such as dict.fromkeys, is made anew each time.
    SAME = "{found} is {wanted} or (isinstance({found}, BuiltinFunctionType) and {found} == {wanted})"
    EQUAL = "{found} is {wanted} or repr({found}) == repr({wanted})"
    CODE = "{found}.__code__ is {wanted}"
    TYPE = "type({found}) is {wanted}"
    ALIAS = "{found} is {earlier}"
    DATA = "{found} is {wanted}.constant or {wanted}.fill({found}, copying, budget)"


class Step(NamedTuple):
    parent: int  # the number of the step that it starts from; the root's is 0
    take: Callable[[Any], Any]
    test: Test
    wanted: Any = None
    earlier: int = 0  # the step whose find an alias must be


def walk_of(steps: Sequence[Step]) -> Walk:
    """A function that takes the steps, and says whether all pass. None of the user's text goes into it."""
    names: dict[str, Any] = {"BuiltinFunctionType": BuiltinFunctionType}
    lines = ["def walk(found_0, copying, budget):"]
    for number, step in enumerate(steps, start=1):
        take, found, wanted = f"take_{number}", f"found_{number}", f"wanted_{number}"
        names[take], names[wanted] = step.take, step.wanted
        test = step.test.value.format(found=found, wanted=wanted, earlier=f"found_{step.earlier}")
        lines += [f"    {found} = {take}(found_{step.parent})", f"    if not ({test}): return False"]
    exec("\n".join([*lines, "    return True"]), names)
    return names.pop("walk")  # type: ignore[no-any-return]
