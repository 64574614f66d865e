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
from statesearch.engine.compiled.blocks import ROW, SPARE
from statesearch.engine.compiled.hooks import SIGNATURES, translate_hooks, where_is
from statesearch.engine.contract import checked_moves
from statesearch.engine.loops import Fault, Path, Space
from statesearch.errors import CannotCompile
from statesearch.problem import Cost

# About how long each stage takes, in seconds. `auto` waits as long before it pays for one.
LINK_SECONDS, KERNEL_SECONDS = 0.4, 3.0
_MOST_FAMILIES, _MOST_PROGRAMS = 32, 24
_EXPORTS = ("expand_aside", "is_goal", "estimate")


class Program:
    """One translation of a space's hooks, linked into one kernel."""

    def __init__(self, space: Space, kernel: str, layout: Layout, fixed: bool) -> None:
        self.kernel_name, self.layout, self.fixed = kernel, layout, fixed
        self.hooks = translate_hooks(space, layout, fixed)
        self.key = cache.digest(_kernel_key(kernel), self.hooks.unit.text)
        self.verified, self._width = False, layout.words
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
        return self.layout.encode(state, self.image.symbols)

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

    def path(self, entries: memoryview, cost: float, start_g: Cost = 0) -> Path:
        """Build a path from the entries of its steps. The first has only its state."""
        states, steps = self.states(entries, ROW, self.entry_words), entries[8 * self.entry_words :]
        actions = self.actions(steps)
        if actions is not None and self.program.types_are_known:
            return Path(states, actions, self.number(cost) if actions else start_g)
        actions, total = [], start_g
        states[0] = self.space.starts[0] if states[0] == self.space.starts[0] else states[0]
        for k, place in enumerate(steps.cast("q")[SPARE :: self.entry_words].tolist()):
            moves = checked_moves(self.space, states[k])
            if place >= len(moves) or moves[place][1] != states[k + 1]:
                raise Fault(
                    f"{where_is(self.space.successors)}: successors that change between calls", self.space
                )
            action, states[k + 1], step = moves[place]
            actions.append(action)
            total += step
        return Path(states, actions, total)


class Family:
    """The programs made so far for one class of problem and one kernel."""

    def __init__(self, kernel: str) -> None:
        self.kernel = kernel
        self.programs: list[Program] = []
        self.narrow = True

    def find(self, space: Space) -> Bound | None:
        return self._bind(space, self._layout(space))

    def make(self, space: Space) -> Bound:
        """Translate, unless a program fits. Nothing is compiled until the program is loaded."""
        layout = self._layout(space)
        bound = self._bind(space, layout)
        if bound is None:
            # Known lengths give faster code, but a batch of many sizes should not compile for each.
            sizes = {each.layout.lengths for each in self.programs if each.layout.shape == layout.shape}
            program = Program(space, self.kernel, layout, fixed=len(sizes - {layout.lengths}) < 2)
            bound = program.bind(space, layout)
            if bound is None:
                where = where_is(space.successors)
                raise CannotCompile(
                    f"{where}: cannot compile data that changes as it is read, or huge integers"
                )
            self.programs = [program, *self.programs[: _MOST_PROGRAMS - 1]]
        return bound

    def _bind(self, space: Space, layout: Layout) -> Bound | None:
        for program in self.programs:
            if bound := program.bind(space, layout):
                return bound
        return None

    def _layout(self, space: Space) -> Layout:
        initial = space.problem.initial
        try:
            layout = Layout.of(initial, self.narrow)
            if all(state is initial or layout.holds(state) for state in space.starts):
                return layout
            if not self.narrow:
                raise NotFixed("another shape than the initial state's; keep to one shape")
        except NotFixed as error:
            raise CannotCompile(
                f"{where_is(space.successors)}: cannot compile a state with {error}"
            ) from None
        self.narrow = False
        return self._layout(space)


_families: OrderedDict[tuple[type, str, bool], Family] = OrderedDict()
_lock, _compiling = threading.Lock(), threading.Lock()


def family_of(space: Space, kernel: str) -> Family:
    key = type(space.problem), kernel, space.backward
    with _lock:
        if key not in _families:
            _families[key] = Family(kernel)
            if len(_families) > _MOST_FAMILIES:
                _families.popitem(last=False)
        _families.move_to_end(key)
        return _families[key]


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
