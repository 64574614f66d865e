"""Finds a problem's optional hooks, and knows which of them still hold and which are proven.

A hook makes a claim about the moves or the goals: a parity test for sliding tiles says nothing about
a subclass with other moves. So an inherited hook *lapses* once what it rests on has been changed.
"""

import dis
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter, is_
from types import CodeType, MethodType
from typing import Any, NamedTuple

# What each hook makes a claim about.
_RESTS_ON = {
    "heuristic": ("successors", "is_goal"),
    "named_heuristics": ("successors", "is_goal"),
    "predecessors": ("successors",),
    "reversible": ("successors",),
    "canonical": ("successors", "is_goal"),
    "goals": ("is_goal",),
    "why_unsolvable": ("successors", "is_goal"),
    "closest_by": ("successors", "is_goal"),
    "heuristic_after": ("heuristic", "successors"),
    "named_algorithms": ("successors", "is_goal"),
    "default_plan": ("successors", "is_goal", "heuristic"),
    "as_state": ("successors",),
    "space_key": ("successors",),
    "describe_path": ("successors",),
    "state_index": ("successors",),
    "states_touched_by": ("successors", "is_goal", "heuristic"),
}
_HOOKS = frozenset([*_RESTS_ON, "successors", "is_goal"])
_NO_HOOKS: frozenset[str] = frozenset()
_PLEDGE = "_statesearch_pledge"


class _OwnHooks:
    """The hooks that a class defines itself, as they were when it was first looked at."""

    def __init__(self, cls: type) -> None:
        is_patched = any(_is_patched(cls, name) for name in _HOOKS)
        self.names = frozenset() if is_patched else _HOOKS.intersection(vars(cls))
        self.read = attrgetter(*self.names, "successors", "is_goal", "heuristic")
        self.functions = self.read(cls)


_own_hooks: Callable[[type], _OwnHooks] = lru_cache(maxsize=64)(_OwnHooks)


class _Pledge(NamedTuple):
    cls: type
    names: tuple[str, ...]  # of the attributes
    values: tuple[object, ...]


def vouch(problem: object, cls: type, *attributes: str) -> None:
    """State that the heuristics and optional hooks that `cls` defines are proven right.

    Call it at the end of `cls.__init__`, and name the attributes that the hooks read, whose values
    must be immutable. Results then assume nothing about those hooks. They lapse, the default
    heuristic included, if a subclass changes the moves or the goals, or if one of the attributes
    is replaced.
    """
    vars(problem)[_PLEDGE] = _Pledge(cls, attributes, tuple(getattr(problem, name) for name in attributes))


def optional_hook(problem: object, name: str) -> Callable[..., Any] | None:
    """The optional hook of this name, if the problem has it and it has not lapsed."""
    hook = getattr(problem, name, None)
    if not callable(hook):
        return None
    holds = name not in _RESTS_ON or name in untouched_hooks(problem) or not _has_lapsed(problem, name)
    return hook if holds else None


def function_of(hook: object) -> object:
    """A bound method has its function's attributes, but is slow to say that it lacks one."""
    return hook.__func__ if type(hook) is MethodType else hook


def is_reversible(problem: object) -> bool:
    """Whether the problem says that each move can be undone at the same cost, and that has not lapsed."""
    return getattr(problem, "reversible", None) is True and not _has_lapsed(problem, "reversible")


def has_lapsed_hook(problem: object, name: str) -> bool:
    return bool(getattr(problem, name, None)) and _has_lapsed(problem, name)


def has_vouched(problem: object) -> bool:
    return hasattr(problem, _PLEDGE)


def is_vouched_for(problem: object, name: str) -> bool:
    """Whether the hook comes from a class that vouches for it, whether or not that still holds."""
    pledge = _pledge_of(problem)
    return pledge is not None and _owner(problem, name) is pledge.cls and not _is_patched(pledge.cls, name)


def is_proven(problem: object, name: str) -> bool:
    return has_vouched(problem) and (
        name in untouched_hooks(problem) or (is_vouched_for(problem, name) and not _has_lapsed(problem, name))
    )


def untouched_hooks(problem: object) -> frozenset[str]:
    """The hooks that are vouched for, if there is no subclass, no patch and no other data. It is quick."""
    pledge = _pledge_of(problem)
    if pledge is None or type(problem) is not pledge.cls:
        return _NO_HOOKS
    own, hooks = vars(problem), _own_hooks(pledge.cls)
    try:
        is_untouched = (
            hooks.read(pledge.cls) == hooks.functions
            and _HOOKS.isdisjoint(own)
            and all(map(is_, map(own.get, pledge.names), pledge.values))
        )
    except AttributeError:  # a hook has been deleted
        return _NO_HOOKS
    return hooks.names if is_untouched else _NO_HOOKS


def _pledge_of(problem: object) -> _Pledge | None:
    return getattr(problem, "__dict__", {}).get(_PLEDGE)


def _owner(problem: object, name: str) -> object:
    """The class that defines the hook, or the problem itself if the hook was set on it."""
    for owner in (problem, *type(problem).__mro__):
        if name in getattr(owner, "__dict__", ()):
            return owner
    return None


def _is_patched(cls: type, name: str) -> bool:
    """Whether a function from elsewhere has been put on the class in place of its own."""
    hook = vars(cls).get(name, True)
    return not isinstance(hook, bool) and getattr(hook, "__module__", None) != cls.__module__


def _has_lapsed(problem: object, name: str) -> bool:
    pledge = _pledge_of(problem)
    replaced: set[str] = set()
    for owner in (problem, *type(problem).__mro__):
        defined = getattr(owner, "__dict__", ())
        if name in defined:
            if not all(_is_placeholder(getattr(owner, other, None)) for other in replaced):
                return True
            if pledge is None or owner is not pledge.cls or _is_patched(pledge.cls, name):
                return False
            patched = any(_is_patched(pledge.cls, other) for other in _RESTS_ON[name])
            return patched or not _is_kept(pledge, problem)
        replaced.update(other for other in _RESTS_ON[name] if other in defined)
    return bool(replaced)


def _is_placeholder(hook: object) -> bool:
    """Whether a base class leaves this hook to its subclasses, so that they replace nothing."""
    if hook is None or getattr(hook, "__module__", None) == "statesearch.problem":
        return True
    code = getattr(hook, "__code__", None)
    return getattr(hook, "__isabstractmethod__", False) or (code is not None and _gives_nothing(code))


@lru_cache(maxsize=64)
def _gives_nothing(code: CodeType) -> bool:
    """Whether its body is empty, or can only raise."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in ("RESUME", "NOP")]
    is_empty = all(step.argval is None for step in steps) and len(steps) <= 2
    return is_empty or not any(step.opname.startswith("RETURN") for step in steps)


def _is_kept(pledge: _Pledge, problem: object) -> bool:
    """Whether the data and the private helpers are still those that were vouched for."""
    for name, then in zip(pledge.names, pledge.values, strict=True):
        now = getattr(problem, name, None)
        # A copy made by pickle has equal integers, but not the very same ones.
        if now is not then and not (type(now) is type(then) is int and now == then):
            return False
    for subclass in type(problem).__mro__:
        if subclass is pledge.cls:
            break
        for name in vars(subclass):
            is_helper = name.startswith("_") and not name.endswith("__") and name in vars(pledge.cls)
            if is_helper or name in pledge.names:
                return False
    return True
