"""Finds or builds the machine code for a space, and binds it to the space's data."""

import ctypes
import threading
from functools import cache as remembered
from functools import lru_cache
from operator import contains
from pathlib import Path
from typing import Any

from attrs import frozen

from statesearch import cache
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.ir import native
from statesearch.compiler.ir.module import Fact
from statesearch.compiler.rows.layout import Layout, Spans
from statesearch.compiler.shapes import Misfit
from statesearch.compiler.types.numbers import Number
from statesearch.engine.compiled.bound import Bound, Guesser, SharedPool
from statesearch.engine.compiled.context import ROW
from statesearch.engine.compiled.hooks import translate_hooks
from statesearch.engine.loops import Space

# About how long each stage takes, in seconds. `auto` waits as long before it pays for one.
_LINK_SECONDS, _KERNEL_SECONDS = 0.15, 0.25
_CHARACTERS_A_SECOND = 180_000  # of the hooks' text, as LLVM compiles it
# Those that Python calls, and how many arguments each takes.
_HOOKS = {"list_moves": 5, "is_goal": 3, "estimate": 3, "intern": 4}


@frozen
class Kernel:
    machine: Any  # the struct that it works on
    exports: tuple[str, ...]  # the methods that Python calls; each adds to the time to compile
    takes_integers: bool  # otherwise whole costs are doubles too, which hold them exactly up to 2**53


class Program:
    """One translation of a space's hooks, linked into one kernel."""

    def __init__(
        self, space: Space, kernel: Kernel, layout: Layout, spans: Spans | None, seconds: float
    ) -> None:
        """With `spans`, it serves only states whose runs have lengths within those."""
        self.kernel, self._spans = kernel, spans or ()
        self.hooks = translate_hooks(space, layout, spans, kernel.takes_integers, seconds)
        self._sizes = lru_cache(maxsize=8)(self.hooks.layout.sizes)
        self._kernel_key = _kernel_key(kernel, self.hooks.amount)
        self.key = cache.digest(self._kernel_key, self.hooks.unit.text)
        self._loading = threading.Lock()
        self.verified = False
        self.disproof = ""  # where a check has shown that it differs from Python
        self.checking_seconds = 0.0  # what Python may still spend on checking it
        self.functions: dict[str, Any] = {}
        cost = self.hooks.cost
        assert isinstance(cost, Number)
        self.whole_costs, self.real_costs = cost.whole, cost.real
        # Where a number may be of two types, only Python can tell which it is at each step of a path.
        self.types_are_known = not (cost.whole and cost.real) and self.hooks.layout.is_exact
        self.keeps_order = Fact.LOOPS_OVER_A_SET not in self.hooks.unit.facts  # of a state's successors
        self.has_pools = self.hooks.layout.is_pooled or Fact.REMEMBERS in self.hooks.unit.facts

    def seconds_to_load(self) -> float:
        if self.functions or cache.has("code", self.key):
            return 0
        hooks = len(self.hooks.unit.text) / _CHARACTERS_A_SECOND
        return hooks + _LINK_SECONDS + (0 if cache.has("code", self._kernel_key) else _KERNEL_SECONDS)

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

    def bind(self, space: Space, family: Guesser, shared: SharedPool, seconds: float) -> Bound | None:
        hooks, packer = self.hooks, Packer()
        try:
            lengths = hooks.layout.lengths_in(space.starts[0]) if hooks.layout.runs else ()
            if not all(map(contains, self._spans, lengths)):
                return None
            starts = [hooks.layout.root.encode(packer, each, lengths) for each in space.starts]
        except Misfit:
            return None
        sizes = self._sizes(lengths)
        image = hooks.bindings.bind(space, sizes, space.lasting or space.pauses, seconds)
        if image is None:
            return None
        entry_words = ROW + sizes[0] + hooks.action_words
        return Bound(self, family, space, image, lengths, sizes[0], entry_words, shared, starts, packer)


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
    from statesearch.compiler.kernels.systems import kernel_text

    text = kernel_text(kernel.machine, ["take", *kernel.exports], amount)
    cache.store("code", key, text.encode())
    return text
