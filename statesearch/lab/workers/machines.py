"""Describes the machine and the software that a run is done with."""

import os
import platform
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from statesearch.cache import digest

Machine = dict[str, Any]
_PACKAGES = ("statesearch", "llvmlite", "numpy")


@cache
def this_machine() -> Machine:
    import psutil

    return {
        "host": platform.node(),
        "platform": platform.platform(),
        "cores": os.cpu_count(),
        "memory": psutil.virtual_memory().total,
        "python": platform.python_version(),
        "versions": {name: metadata.version(name) for name in _PACKAGES},
        "code": _code_digest(),
    }


def _code_digest() -> str:
    """Two checkouts may have one version number and still differ."""
    root = Path(__file__).parents[3]
    files = [*root.glob("statesearch/**/*.py"), *root.glob("puzzles/**/*.py")]
    return digest(*sorted(file.read_text("utf-8") for file in files))


def differences(theirs: Machine, ours: Machine) -> list[str]:
    """Each version that is not the same, in words."""
    there, here = ({"Python": each["python"], **each["versions"]} for each in (theirs, ours))
    return [f"{name} {there[name]}, not {here[name]}" for name in here if there[name] != here[name]]
