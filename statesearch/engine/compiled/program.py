"""The machine code for one translation of a space's hooks.

The quick build has the hooks and the kernel in two object files, of which the kernel's serves every problem.
The best build has them inlined. Both work on the same memory, so a running search can change over.
"""

import ctypes
import re
from functools import cache as remembered
from functools import lru_cache
from pathlib import Path
from typing import Any

from attrs import frozen

from statesearch import cache
from statesearch.compiler.ir import native
from statesearch.compiler.ir.builds import Build
from statesearch.compiler.ir.module import Fact
from statesearch.compiler.rows.layout import Layout, Spans
from statesearch.compiler.types.numbers import Number
from statesearch.engine.compiled.hooks import translate_hooks
from statesearch.engine.compiled.states import GuessLayout
from statesearch.engine.limits import setting_up
from statesearch.engine.loops import Space
from statesearch.locking import imported, libraries, uninterrupted

_KERNEL_TRANSLATOR = "statesearch.compiler.kernels.systems"  # a machine needs it only once
_SECONDS_ON_THE_QUICK_BUILD = 0.1  # before the best one is begun
_GRANTED = 0.5  # a build may hold a search up for so many seconds, and as many more as the program has run
# The hooks that Python calls, and how many arguments each takes.
_HOOKS = {"list_moves": 5, "is_goal": 3, "estimate": 3, "intern": 4}


@frozen
class Kernel:
    machine: Any  # the struct that it works on
    exports: tuple[str, ...]  # the methods that Python calls; each adds to the time to compile
    takes_integers: bool  # otherwise whole costs are doubles too, which hold them exactly up to 2**53
    features: tuple[str, ...] = ()  # those of its `Feature` fields that are true


class Program:
    """One translation of a space's hooks, linked into one kernel."""

    def __init__(
        self,
        space: Space,
        kernel: Kernel,
        layout: Layout,
        guess: GuessLayout,
        spans: Spans | None,
        seconds: float,
    ) -> None:
        """With `spans`, it serves only states whose runs have lengths within those."""
        self.hooks = translate_hooks(space, layout, guess, spans, kernel.takes_integers, seconds)
        self.kernel, self.spans = kernel, self.hooks.layout.spans_in_use(spans or ())
        self.sizes = lru_cache(maxsize=8)(self.hooks.layout.sizes)
        self.functions: dict[str, Any] = {}  # until a build is loaded; a better one replaces them in place
        self.is_best = self.is_verified = False
        self.is_slow = False  # whether a comparison has shown it to be far slower than Python
        self.disproof = ""  # where a check has shown that it differs from Python
        self.seconds_run = self.seconds_checked = 0.0  # by it, and by Python to check it
        self._libraries: list[native.Library] = []  # a thread may still be running an earlier one
        self._plan_builds()
        cost = self.hooks.cost
        assert isinstance(cost, Number)
        self.whole_costs, self.real_costs = cost.whole, cost.real
        # Where a number may be of two types, only Python can tell which it is at each step of a path.
        self.types_are_known = not (cost.whole and cost.real) and self.hooks.layout.is_exact
        self.keeps_order = Fact.LOOPS_OVER_A_SET not in self.hooks.unit.facts  # of a state's successors
        self.looks_at_the_clock = Fact.LOOKS_AT_THE_CLOCK in self.hooks.unit.facts
        self.has_pools = self.hooks.layout.is_pooled or Fact.REMEMBERS in self.hooks.unit.facts

    def wait_for_build(self, is_quick: bool) -> None:
        """Load the quick build or the best one, unless as good a one is loaded."""
        if not (self.is_best or (is_quick and self.functions)):
            with setting_up("native code"), uninterrupted():
                wanted = self._quick if is_quick else [self._best]
                self._load([build.wait() for build in wanted], is_best=not is_quick)

    def build_on(self, seconds_to_spare: float) -> None:
        """Load the next build if it is there, or else see to it that it is being made."""
        if self.is_best or (self.functions and self.seconds_run < _SECONDS_ON_THE_QUICK_BUILD):
            return
        with libraries:
            wants_best = bool(self.functions) or self._best.is_cached()
            wanted = [self._best] if wants_best else self._quick
            codes = [build.poll(seconds_to_spare, _GRANTED + self.seconds_run) for build in wanted]
            if all(codes):
                self._load([code for code in codes if code], wants_best)

    def stop_building(self) -> None:
        if not self.is_best:
            with libraries:
                for build in *self._quick, self._best:
                    build.stop()

    def _plan_builds(self) -> None:
        kernel, amount, text = self.kernel, self.hooks.amount, self.hooks.unit.text
        kernel_key = _kernel_key(kernel, amount)
        self._argument_counts = {f"kernel_{name}": 2 for name in kernel.exports}
        self._argument_counts |= {f"hook_{name}": count for name, count in _HOOKS.items()}

        def both(seconds: float) -> list[str]:
            return [_kernel_text(kernel, amount, seconds), text]

        hook_names = re.findall(r"^define i64 @(hook_\w+)", text, re.MULTILINE)
        kernel_names = [f"kernel_{name}" for name in ("take", *kernel.exports)]
        self._best = Build(cache.digest(kernel_key, text), both, self._argument_counts, is_quick=False)
        self._quick = [
            Build(cache.digest(_source_key(), "quick", text), lambda _: [text], hook_names, is_quick=True),
            Build(
                cache.digest(kernel_key, "quick"),
                lambda seconds: both(seconds)[:1],
                kernel_names,
                is_quick=True,
            ),
        ]

    def _load(self, objects: list[bytes], is_best: bool) -> None:
        if self.is_best:  # another thread came first
            return
        library = native.Library(objects, self._argument_counts)
        self._libraries.append(library)
        functions = {}
        for name, count in self._argument_counts.items():
            kind = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * count)  # the quickest type to pass
            functions[name.removeprefix("kernel_")] = kind(library.addresses[name])
        self.functions.update(functions)
        self.is_best = is_best


@remembered
def _source_key() -> str:
    """A kernel's code depends on the kernel, the loop that it inlines, and the compiler."""
    package = Path(__file__).parents[2]
    files = [
        *package.glob("compiler/**/*.py"),
        *package.glob("engine/**/*.py"),
    ]
    return cache.digest(native.machine_key(), *(file.read_bytes() for file in sorted(files)))


def _kernel_key(kernel: Kernel, amount: type) -> str:
    return cache.digest(
        _source_key(), kernel.machine.__name__, kernel.exports, kernel.features, amount.__name__
    )


_kernel_texts: dict[str, str] = {}


def _kernel_text(kernel: Kernel, amount: type, seconds: float) -> str:
    key = _kernel_key(kernel, amount)
    if key not in _kernel_texts:
        stored = cache.load("code", key)
        if stored is None:
            translate = imported(_KERNEL_TRANSLATOR).kernel_text
            text = translate(kernel.machine, ["take", *kernel.exports], kernel.features, amount, seconds)
            stored = memoryview(text.encode())
            cache.store("code", key, stored)
        _kernel_texts[key] = str(stored, "utf-8")
    return _kernel_texts[key]
