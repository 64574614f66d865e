"""Names the slips in a first problem that break no rule, and so would pass in silence. It calls no hook."""

import difflib
import dis
import logging
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from statesearch.inspection.bytecode import with_nested

log = logging.getLogger("statesearch")
MOVE_ORDER = "a move is (action, next_state, cost), in that order"
STATES_TO_TELL = 100  # after so many, a search that has met no state twice may be unable to tell
_OTHER_NAMES = {"heuristic": ("h", "estimate"), "predecessors": (), "canonical": (), "reconstruct_path": ()}


def warn_once(problem: object, words: str) -> None:
    """For each class of problem."""
    cls: type = type(problem)
    _warn(cls, words)


@lru_cache(maxsize=64)
def _warn(cls: type, words: str) -> None:
    log.warning("%s: %s", cls.__name__, words)


@lru_cache(maxsize=64)
def warn_of_slips_in_class(cls: type) -> None:
    """Names a misspelt hook, and an `is_goal` whose answer cannot depend on the state.

    A method that some other method mentions is a helper, whatever its name.
    """
    own = {
        name: method
        for each in reversed(cls.__mro__)
        if not each.__module__.startswith("statesearch.")
        for name, method in vars(each).items()
    }
    codes = {name: method.__code__ for name, method in own.items() if hasattr(method, "__code__")}
    unused = set(codes).difference(*(each.co_names for code in codes.values() for each in with_nested(code)))
    for hook, other_names in _OTHER_NAMES.items():
        near = [*unused.intersection(other_names), *difflib.get_close_matches(hook, unused, cutoff=0.82)]
        if near and hook not in own:
            _warn(cls, f"the search never calls the method {near[0]}; did you mean to name it {hook}?")
    returned = _what_is_returned(codes["is_goal"]) if "is_goal" in codes else []
    if returned and all("CONST" in step.opname and step.argval is None for step in returned):
        _warn(cls, "is_goal always returns None, so no state is a goal; is a `return` missing?")
    if any(step.opname == "BUILD_TUPLE" for step in returned):
        _warn(cls, "is_goal returns a tuple, which always counts as true; did you mean `and` for the comma?")


def _what_is_returned(code: CodeType) -> list[dis.Instruction]:
    """The step that makes each value. A return that is jumped to has several, and stands for itself."""
    return [
        step if step.opname == "RETURN_CONST" or step.is_jump_target else before
        for before, step in pairwise(dis.get_instructions(code))
        if step.opname in ("RETURN_VALUE", "RETURN_CONST")
    ]


def swapped_move(start: object, action: object, child: object) -> str:
    """What to say if a move's action looks like a state, and its next state does not."""
    if type(action) is not type(start) or isinstance(child, type(start)):
        return ""
    return f"successors gave the action {action!r:.60} and the next state {child!r:.60}; {MOVE_ORDER}"


def warn_of_twins(problem: object, states: Sequence[Any]) -> None:
    """Of these states, no two are equal. If two are alike in every attribute, their class lacks `__eq__`."""
    parts = states[0] if isinstance(states[0], tuple) else states[:1]
    cls = next((type(part) for part in parts if _compares_by_identity(part)), None)
    if cls and len(set(map(_described, states))) < len(states):
        warn_once(
            problem,
            f"the class {cls.__name__} has no __eq__, so the search never knows a state again, and may not "
            "end. Write __eq__ and __hash__, or make it a @dataclass(frozen=True), with fields in place of "
            "__init__",
        )


def _compares_by_identity(value: object) -> bool:
    return type(value).__eq__ is object.__eq__ and bool(getattr(value, "__dict__", None))


def _described(state: object) -> tuple[Any, ...]:
    """An attribute that holds another state, such as its parent, is left out."""
    if isinstance(state, tuple):
        return tuple(map(_described, state))
    if not _compares_by_identity(state):
        return (state,)
    return tuple(repr(value) for value in vars(state).values() if type(value) is not type(state))
