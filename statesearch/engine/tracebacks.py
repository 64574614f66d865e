"""Shortens the traceback of an error in a search to the part that its user can act on."""

from contextlib import suppress
from types import FrameType

from statesearch.errors import StateSearchError
from statesearch.inspection.bytecode import is_library

_CALLED = "the search had called "


def shorten(error: Exception) -> None:
    """It then starts in the user's hook, and says what that was given. A fault of ours keeps every frame."""
    entry = error.__traceback__
    while entry and is_library(str(entry.tb_frame.f_globals.get("__name__")).partition(".")[0]):
        entry = entry.tb_next
    if entry or isinstance(error, StateSearchError):
        error.__traceback__ = entry
    if entry and not any(note.startswith(_CALLED) for note in getattr(error, "__notes__", ())):
        with suppress(Exception):  # a state's own `__repr__` may fail too
            error.add_note(_CALLED + _call_in(entry.tb_frame))


def _call_in(frame: FrameType) -> str:
    code = frame.f_code
    names = [name for name in code.co_varnames[: code.co_argcount] if name not in ("self", ".0")]
    return f"{code.co_name}({', '.join(f'{name}={frame.f_locals[name]!r:.200}' for name in names)})"
