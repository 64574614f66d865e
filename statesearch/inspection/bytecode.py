"""What a function's code mentions, and whose code it is."""

import dis
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_STANDARD = sysconfig.get_path("stdlib")
_INSTALLED = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))


class Mentions(NamedTuple):
    """The names that a function and those nested in it read."""

    globals: tuple[str, ...]
    attributes: frozenset[str]  # with each string that could be given to getattr(), or follows a dot
    imports: tuple[str, ...]  # a relative one starts with its dots


@lru_cache(maxsize=1024)
def mentions(code: CodeType) -> Mentions:
    names, attributes, imports = set(), set(), set()
    for part in with_nested(code):
        steps = [step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG"]
        for place, step in enumerate(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                names.add(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM"):
                attributes.add(step.argval)
            elif step.opname == "LOAD_CONST":
                constants = step.argval if isinstance(step.argval, tuple) else [step.argval]
                for text in filter(lambda each: isinstance(each, str), constants):
                    attributes.update([text, *re.findall(r"\.(\w+)", text)])
            elif step.opname == "MATCH_CLASS" and step.arg:  # a pattern such as Point(x, y)
                attributes.add("__match_args__")
            elif step.opname == "IMPORT_NAME":
                imports.add("." * steps[place - 2].argval + step.argval)
    return Mentions(tuple(sorted(names)), frozenset(attributes), tuple(sorted(imports)))


def with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)


def package_of(module: object) -> str:
    return str(module).partition(".")[0]


def is_library(package: str) -> bool:
    """Whether it is this package, part of Python, or installed. Users do not edit those."""
    module = sys.modules.get(package)
    file = getattr(module, "__file__", None)
    if file is None:
        return package in sys.stdlib_module_names
    return package == "statesearch" or file.startswith((_STANDARD, *_INSTALLED))
