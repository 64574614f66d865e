"""Finds or builds the machine code for a space, and binds it to the space's data."""

import ctypes
import math
import struct
import threading
from functools import cache as remembered
from pathlib import Path
from typing import Any, Protocol

from attrs import frozen

from statesearch import cache
from statesearch.compiler import native
from statesearch.compiler.bindings import Image
from statesearch.compiler.data import float_word
from statesearch.compiler.rows import Layout
from statesearch.compiler.shapes import Number
from statesearch.engine.compiled.context import COST, ROW
from statesearch.engine.compiled.hooks import translate_hooks, where_is
from statesearch.engine.loops import Fault, Space
from statesearch.problem import Cost

# About how long each stage takes, in seconds. `auto` waits as long before it pays for one.
_LINK_SECONDS, _KERNEL_SECONDS = 0.3, 0.2
_FIRST_REPLAY_SECONDS = 0.01  # little, beside the time that it took to translate and load
_HOOKS = {"list_moves": 5, "is_goal": 3, "estimate": 3}  # those that `verify` calls, and their arguments
_ENDLESS = 2**62  # stands for infinity where amounts are integers


@frozen
class Kernel:
    machine: Any  # the struct that it works on
    exports: tuple[str, ...]  # the methods that Python calls; each adds to the time to compile
    takes_integers: bool  # otherwise whole costs are doubles too, which hold them exactly up to 2**53


class Guesser(Protocol):
    def give_up_bytes(self) -> bool: ...


class Program:
    """One translation of a space's hooks, linked into one kernel."""

    def __init__(self, space: Space, kernel: Kernel, layout: Layout, fixed: bool, seconds: float) -> None:
        self.kernel, self.layout, self.fixed = kernel, layout, fixed
        self.hooks = translate_hooks(space, layout, fixed, kernel.takes_integers, seconds)
        self._kernel_key = _kernel_key(kernel, self.hooks.amount)
        self.key = cache.digest(self._kernel_key, self.hooks.unit.text)
        self._loading = threading.Lock()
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
        return _LINK_SECONDS + (0 if cache.has("code", self._kernel_key) else _KERNEL_SECONDS)

    def load(self) -> None:
        with self._loading:  # loading twice would free code that another thread is running
            if not self.functions:
                self._load()

    def _load(self) -> None:
        def texts() -> list[str]:
            return [_kernel_text(self.kernel, self.hooks.amount), self.hooks.unit.text]

        counts = {f"kernel_{name}": 2 for name in self.kernel.exports}
        counts |= {f"hook_{name}": count for name, count in _HOOKS.items()}
        self._library = native.Library(self.key, texts, counts)
        self.functions = {
            name.removeprefix("kernel_"): ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + count))(
                self._library.addresses[name]
            )
            for name, count in counts.items()
        }

    def bind(self, space: Space, layout: Layout, family: Guesser, seconds: float) -> "Bound | None":
        if layout.shape != self.layout.shape or (self.fixed and layout.lengths != self.layout.lengths):
            return None
        bindings, width = self.hooks.bindings, self._width if self.fixed else layout.words
        starts: list[list[int]] = []
        image = bindings.bind(
            space,
            [width, *layout.lengths],
            lambda symbols: starts.extend(layout.encode(each, symbols) for each in space.starts),
            copying=space.lasting or space.pauses,
            seconds=seconds,
        )
        entry_words = ROW + width + (self.hooks.action.words if self.hooks.action else 0)
        return (
            None if image is None else Bound(self, family, space, layout, image, starts, width, entry_words)
        )


@frozen
class Bound:
    """A program with one space's data."""

    program: Program
    family: Guesser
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
        fits_in_words = Layout.of(self.space.starts[0], narrow=False).holds(state)
        raise Fault(
            f"{where_is(self.space.successors)}: a state of another shape than the initial one, {state!r}",
            self.space,
            mended=fits_in_words and self.family.give_up_bytes(),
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

    def costs(self, entries: memoryview) -> list[Any]:
        words = entries.cast("q" if self.program.hooks.amount is int else "d")
        return words[COST :: self.entry_words].tolist()

    def word(self, amount: Cost) -> int:
        """A cost or an estimate as the kernel holds it."""
        return int(min(amount, _ENDLESS)) if self.program.hooks.amount is int else float_word(amount)

    def amount(self, word: int) -> Cost:
        if self.program.hooks.amount is int:
            return math.inf if word == _ENDLESS else word
        return struct.unpack("d", struct.pack("q", word))[0]

    def number(self, value: float) -> Cost:
        """A sum of costs and estimates, in the type that Python would have."""
        whole = self.program.whole_costs and value % 1 == 0
        return int(value) if whole else value


@remembered
def _source_key() -> str:
    """A kernel's code depends on the kernel, the loop that it inlines, and the compiler."""
    package = Path(__file__).parents[2]
    files = [
        *package.glob("compiler/**/*.py"),
        *package.glob("engine/*.py"),
        *package.glob("engine/compiled/*.py"),
    ]
    return cache.digest(native.machine_key(), *(file.read_bytes() for file in sorted(files)))


def _kernel_key(kernel: Kernel, amount: type) -> str:
    return cache.digest(_source_key(), kernel.machine.__name__, kernel.exports, amount.__name__)


@remembered
def _kernel_text(kernel: Kernel, amount: type) -> str:
    key = _kernel_key(kernel, amount)
    stored = cache.load("code", key)
    if stored is not None:
        return str(stored, "utf-8")
    from statesearch.compiler.systems import kernel_text

    text = kernel_text(kernel.machine, ["take", *kernel.exports], amount)
    cache.store("code", key, text.encode())
    return text
