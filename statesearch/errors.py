"""Every error that statesearch raises."""

import difflib
from collections.abc import Iterable


class StateSearchError(Exception):
    """The base of all our errors. An exception in a user's hook keeps its own type."""


class InputError(StateSearchError, ValueError):
    """A file, a board, a name or an option makes no sense."""


class ProblemError(StateSearchError):
    """A `Problem` breaks its contract: a missing hook, an unhashable state, a negative cost.

    A traceback may name a subclass, such as `ChangedState` or `FalseClaim`.
    """


class ChangedState(ProblemError):
    """A hook has changed a state that the search holds."""


class FalseClaim(ProblemError):
    """`goals`, `predecessors` or `reversible` is false at a state that a search can reach."""


class FalsePath(ProblemError):
    """A path that was found with the help of optional hooks cannot be played forward."""


class GivesWay(StateSearchError):
    """A problem's own algorithm leaves this search to A*. Any message goes into the result's `reason`."""


class CannotCompile(StateSearchError):
    """The compiled engine cannot promise Python's answer. The message has file, line and remedy."""


class LimitReached(StateSearchError):
    """Work that has no partial answer, such as building a table, met a limit."""

    def __init__(self, limit: str, message: str = "") -> None:
        super().__init__(message or f"stopped by the {limit} limit")
        self.limit = limit


def unknown(what: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a misspelt name, with the nearest names that exist."""
    named = {str(each): each for each in known}
    names = list(named)
    nearest = difflib.get_close_matches(str(name), names[:100_000], n=3, cutoff=0.5)
    message = f"unknown {what} {name!r}"
    if nearest:
        message += f"; did you mean {' or '.join(repr(named[each]) for each in nearest)}?"
    if names and (len(names) <= 15 or not nearest):
        message += f" (there are: {', '.join(names[:15])}{', ...' if len(names) > 15 else ''})"
    return InputError(message)


def changed_state(hook: str, state: object, which: str = "the state that it was given") -> ChangedState:
    return ChangedState(
        f"{hook} changed {which}, which is now {state!r:.200}; a state must stay as it is. "
        "Change a copy instead, and copy the lists and dicts inside it too, as copy.deepcopy does"
    )


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(f'{purpose} needs the "{extra}" extra: in the clone, run pip install ".[{extra}]"')


class CallsALibrary(CannotCompile):
    """A hook calls a library that stays in Python, such as `re`. Only an edit will change that."""


class TooSlowToPrepare(Exception):
    """Getting compiled code ready would take about so many seconds, which is more than it may. Internal."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
