"""Model-written problems in everyday Python. They measure the compiler, so never change one to suit it.

Each has `small()` and `large()`, whose optimal costs are in expected.json.
"""

import importlib
import json
from pathlib import Path

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text())
NEED_NUMPY = {"lightsout"}
COMPILE = sorted(EXPECTED.keys() - NEED_NUMPY)


def sample(name, size):
    return getattr(importlib.import_module(f"{__name__}.{name}"), size)()
