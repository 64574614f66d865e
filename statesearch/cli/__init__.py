"""The `statesearch` command: parse, call the library, print."""

import gc
import os
import signal
import sys
import traceback
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import typer

from statesearch.cli.options import chosen, puzzle_command
from statesearch.cli.terminal import BAD_INPUT, INTERRUPTED, LIMIT, complain
from statesearch.errors import LimitReached, StateSearchError
from statesearch.plugins import has_run_foreign_code, loaded_files

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # at the default of 700, collecting takes a tenth of the start
_COMMANDS = ("solve", "distances", "check", "compile", "compare", "show", "generate", "experiment")


def build_app(arguments: list[str]) -> typer.Typer:
    """The commands, with the options of whichever puzzle the arguments name."""
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback(help="State-space search: solve puzzles, and test heuristics.")(lambda: None)
    for name in [each for each in _COMMANDS if each in arguments[:1]] or _COMMANDS:
        module = import_module(f"statesearch.cli.{name}")
        if name == "experiment":
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(puzzle_command(module.command, arguments[1:], generating=name == "generate"))
    return app


def main() -> NoReturn:
    """Exits with 0 if all is solved, 1 for no solution, 2 for bad input, 3 at a limit, 130 on Ctrl-C."""
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # we do no linear algebra, and its threads slow the start
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        try:
            status = _run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        complain(*getattr(interrupt, "__notes__", ["interrupted"]))
        status = INTERRUPTED
    except OSError as error:
        status = (
            141 if isinstance(error, BrokenPipeError) else BAD_INPUT
        )  # 141 is what a shell shows for a closed pipe
        if status == BAD_INPUT:
            complain(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
    if not has_run_foreign_code():  # which may count on the collections at exit, to close a file for instance
        gc.freeze()
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    try:
        if arguments == ["--version"]:
            from importlib.metadata import version

            print("statesearch", version("statesearch"))
            return 0
        try:
            build_app(arguments)(arguments, prog_name="statesearch")
        except SystemExit as stop:
            if stop.code or not chosen:
                return int(stop.code or 0)
        gc.freeze()  # what has been imported stays, so no collection need walk it, not even those at exit
        return chosen.pop()() or 0
    except StateSearchError as error:
        complain(f"error: {error}")
        return LIMIT if isinstance(error, LimitReached) else BAD_INPUT
    except MemoryError:
        complain("error: out of memory")
        return LIMIT
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = str(Path(__file__).parents[1])
        theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
        if isinstance(error, OSError) and not any(frame.filename in loaded_files() for frame in frames):
            raise
        # An exception in a user's file is shown as Python would show it, without our frames.
        shown = theirs if theirs or isinstance(error, SyntaxError) else frames
        complain(
            "".join(
                ["Traceback (most recent call last):\n"] * bool(shown)
                + traceback.format_list(shown)
                + traceback.format_exception_only(error)
            ).rstrip()
        )
        return BAD_INPUT
