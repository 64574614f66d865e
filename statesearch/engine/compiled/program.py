"""Finds or builds the machine code for a space, and binds it to the space's data."""

import ctypes
import importlib
import threading
from collections import OrderedDict
from functools import cache as remembered
from importlib import resources
from typing import Any

from attrs import frozen

from statesearch import cache
from statesearch.compiler import native
from statesearch.compiler.bindings import Image
from statesearch.compiler.rows import Layout, NotFixed
from statesearch.compiler.shapes import Number
from statesearch.engine.compiled.blocks import ROW
from statesearch.engine.compiled.hooks import SIGNATURES, translate_hooks, where_is
from statesearch.engine.loops import Fault, Space
from statesearch.errors import CannotCompile
from statesearch.problem import Cost

# About how long each stage takes, in seconds. `auto` waits as long before it pays for one.
LINK_SECONDS, KERNEL_SECONDS = 0.4, 3.0
_MOST_FAMILIES, _MOST_PROGRAMS = 32, 24
_FIRST_REPLAY_SECONDS = 0.05  # little, beside the time that it took to translate and load
_EXPORTS = ("expand_aside", "is_goal", "estimate")


class Program:
    """One translation of a space's hooks, linked into one kernel."""

    def __init__(self, space: Space, kernel: str, layout: Layout, fixed: bool) -> None:
        self.kernel_name, self.layout, self.fixed = kernel, layout, fixed
        self.hooks = translate_hooks(space, layout, fixed)
        self.key = cache.digest(_kernel_key(kernel), self.hooks.unit.text)
        self.verified, self._width = False, layout.words
        self.disproof = ""  # where a replay has shown that it differs from Python
        self.replay_seconds = _FIRST_REPLAY_SECONDS  # what Python may still spend on checking its paths
        self.functions: dict[str, Any] = {}
        cost = self.hooks.cost
        assert isinstance(cost, Number)
        self.whole_costs, self.real_costs = cost.whole, cost.real
        # Where a number may be of two types, only Python can tell which it is at each step of a path.
        self.types_are_known = not (cost.whole and cost.real) and self.hooks.state == layout.shape

    def seconds_to_load(self) -> float:
        if self.functions or cache.has("code", self.key):
            return 0
        return LINK_SECONDS + (0 if cache.has("code", _kernel_key(self.kernel_name)) else KERNEL_SECONDS)

    def load(self) -> None:
        with _compiling:  # loading twice would free code that another thread is running
            if not self.functions:
                self._load()

    def _load(self) -> None:
        exports = {"kernel": ("i64", ["ptr"])} | {f"hook_{name}": SIGNATURES[name] for name in _EXPORTS}
        self._library = native.Library(
            self.key, lambda: [_kernel_text(self.kernel_name), self.hooks.unit.text], exports
        )
        kinds: dict[str, Any] = {"i64": ctypes.c_int64, "double": ctypes.c_double, "ptr": ctypes.c_void_p}
        self.functions = {
            name: ctypes.CFUNCTYPE(*(kinds[each.split()[0]] for each in [result, *parameters]))(
                self._library.addresses[name]
            )
            for name, (result, parameters) in exports.items()
        }

    def bind(self, space: Space, layout: Layout) -> "Bound | None":
        if layout.shape != self.layout.shape or (self.fixed and layout.lengths != self.layout.lengths):
            return None
        bindings, width = self.hooks.bindings, self._width if self.fixed else layout.words
        starts: list[list[int]] = []
        image = bindings.bind(
            space,
            [width, *layout.lengths],
            lambda symbols: starts.extend(layout.encode(each, symbols) for each in space.starts),
            copying=space.lasting,
        )
        entry_words = ROW + width + (self.hooks.action.words if self.hooks.action else 0)
        return None if image is None else Bound(self, space, layout, image, starts, width, entry_words)


@frozen
class Bound:
    """A program with one space's data."""

    program: Program
    space: Space
    layout: Layout
    image: Image
    starts: list[list[int]]
    width: int
    entry_words: int

    def encode(self, state: object) -> list[int]:
        """The row of a state that enters compiled code from outside. Raises `Fault` if it does not fit."""
        if self.layout.holds(state):
            return self.layout.encode(state, self.image.symbols)
        fits_in_words = Layout.of(self.space.problem.initial, narrow=False).holds(state)
        raise Fault(
            f"{where_is(self.space.successors)}: a state of another shape than the initial one, {state!r}",
            self.space,
            mended=fits_in_words and family_of(self.space).give_up_bytes(),
        )

    def states(self, table: memoryview, start: int, stride: int) -> list[Any]:
        return Layout(self.program.hooks.state, self.layout.lengths).decode(
            table, start, stride, self.image.symbols
        )

    def actions(self, entries: memoryview) -> list[Any] | None:
        hooks = self.program.hooks
        if hooks.action is None:
            return None
        return Layout(hooks.action, ()).decode(
            entries, ROW + self.width, self.entry_words, self.image.symbols
        )

    def number(self, value: float) -> Cost:
        """A sum of costs and estimates, in the type that Python would have."""
        whole = self.program.whole_costs and value % 1 == 0
        return int(value) if whole else value


class Family:
    """The programs made so far for one class of problem."""

    def __init__(self) -> None:
        self.programs: dict[tuple[str, bool], list[Program]] = {}  # by kernel and direction
        self._narrow = True

    def give_up_bytes(self) -> bool:
        """Hold numbers in whole words from now on. False if that was so already."""
        was_narrow, self._narrow = self._narrow, False
        return was_narrow

    def find(self, spaces: list[Space], kernel: str) -> list[Bound] | None:
        """Bind programs that are loaded and verified, if there is one for each space."""
        layout = self._layout(spaces)
        bounds = [self._bind(space, kernel, layout) for space in spaces]
        ready = [bound for bound in bounds if bound and bound.program.verified]
        return ready if len(ready) == len(spaces) else None

    def make(self, spaces: list[Space], kernel: str) -> list[Bound]:
        """Translate, unless a program fits. Nothing is compiled until the program is loaded."""
        layout = self._layout(spaces)
        return [
            self._bind(space, kernel, layout) or self._translate(space, kernel, layout) for space in spaces
        ]

    def _translate(self, space: Space, kernel: str, layout: Layout) -> Bound:
        programs = self.programs.get((kernel, space.backward), [])
        # Known lengths give faster code, but a batch of many sizes should not compile for each.
        sizes = {each.layout.lengths for each in programs if each.layout.shape == layout.shape}
        program = Program(space, kernel, layout, fixed=len(sizes - {layout.lengths}) < 2)
        bound = program.bind(space, layout)
        if bound is None:
            where = where_is(space.successors)
            raise CannotCompile(f"{where}: cannot compile data that changes as it is read, or huge integers")
        self.programs[kernel, space.backward] = [program, *programs[: _MOST_PROGRAMS - 1]]
        return bound

    def _bind(self, space: Space, kernel: str, layout: Layout) -> Bound | None:
        for program in self.programs.get((kernel, space.backward), ()):
            if bound := program.bind(space, layout):
                return bound
        return None

    def _layout(self, spaces: list[Space]) -> Layout:
        """One layout for all the spaces, since searches that meet compare their rows."""
        initial = spaces[0].problem.initial
        others = [state for space in spaces for state in space.starts if state is not initial]
        try:
            layout = Layout.of(initial, self._narrow)
            if not all(map(layout.holds, others)):
                layout = Layout.of(initial, narrow=False)
                if not all(map(layout.holds, others)):
                    raise NotFixed("another shape than the initial state's; keep to one shape")
                self.give_up_bytes()
            if len(spaces) > 1 and layout.has_symbols:  # each program numbers them in its own way
                raise NotFixed("strings or enums, in a search from both ends; use numbers")
        except NotFixed as error:
            where = where_is(spaces[0].successors)
            raise CannotCompile(f"{where}: cannot compile a state with {error}") from None
        return layout


_families: OrderedDict[type, Family] = OrderedDict()
_lock, _compiling = threading.Lock(), threading.Lock()


def family_of(space: Space) -> Family:
    kind = type(space.problem)
    with _lock:
        if kind not in _families:
            _families[kind] = Family()
            if len(_families) > _MOST_FAMILIES:
                _families.popitem(last=False)
        _families.move_to_end(kind)
        return _families[kind]


@remembered
def _kernel_key(kernel: str) -> str:
    package = resources.files("statesearch.engine")
    files = [
        "loops",
        *(f"compiled/{name}" for name in ("blocks", "hooks", "machine", "frontier_kernel", kernel)),
    ]
    return cache.digest(native.machine_key(), *((package / f"{name}.py").read_bytes() for name in files))


@remembered
def _kernel_text(kernel: str) -> str:
    key = _kernel_key(kernel)
    with cache.building("code", key):
        stored = cache.load("code", key)
        if stored is not None:
            return str(stored, "utf-8")
        from statesearch.engine.compiled.machine import as_llvm

        module = importlib.import_module(f"statesearch.engine.compiled.{kernel}")
        text = as_llvm(module.kernel, module.BLOCK)
        cache.store("code", key, text.encode())
        return text
