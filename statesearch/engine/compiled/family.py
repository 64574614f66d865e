"""The programs that have been made for one class of problem, and the layout that its states are given."""

import math
from collections.abc import Sequence
from typing import Any

from statesearch.compiler.ir.vectors import TOO_WIDE
from statesearch.compiler.rows.layout import Layout, Spans, exact_spans, guess_layout
from statesearch.compiler.rows.parts import CHANGES_SHAPE
from statesearch.engine.compiled.best_first_kernel import BestFirstMachine
from statesearch.engine.compiled.bound import Bound, SharedPool
from statesearch.engine.compiled.depth_first_kernel import DepthFirstMachine
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.program import Kernel, Program
from statesearch.engine.compiled.sampling import sample_states
from statesearch.engine.loops import Space
from statesearch.errors import CannotCompile

_BEST_FIRST = (
    "advance",
    "start",
    "index_more",
    "clear_table",
    "find",
    "settle",
    "trace",
    "retrace",
    "list_indices",
)
_KERNELS = {
    "best-first": Kernel(BestFirstMachine, _BEST_FIRST, takes_integers=False),
    "beam": Kernel(BestFirstMachine, (*_BEST_FIRST, "narrow"), takes_integers=False),
    "depth-first": Kernel(
        DepthFirstMachine, ("advance", "enter", "link_again", "file_again", "trace"), takes_integers=True
    ),
}
_MOST_PROGRAMS = 24


class Family:
    def __init__(self) -> None:
        self.programs: dict[tuple[str, bool], list[Program]] = {}  # by kernel and direction
        self._guesses = {TOO_WIDE, CHANGES_SHAPE}  # the faults that a layout may still risk
        self._sizes: dict[tuple[str, Layout], set[tuple[int, ...]]] = {}

    def mend(self, reason: str) -> bool:
        """Give up the guess that has led to this fault. False if it is not the fault of a guess."""
        if reason not in self._guesses:
            return False
        self._guesses.remove(reason)
        self.programs = {}
        return True

    def find(self, spaces: list[Space], kernel: str, seconds: float) -> list[Bound]:
        """Bind programs that are loaded and verified, if there is one for each space.

        This and `make` raise `TooDear` if packing the data would take more than so many seconds.
        """
        bounds = self._bind(spaces, kernel, seconds)
        for bound in bounds:
            if not bound.program.verified:
                return []
        return bounds

    def make(self, spaces: list[Space], kernel: str, seen: Sequence[Any], seconds: float) -> list[Bound]:
        """Translate, unless programs fit. Nothing is compiled until a program is loaded."""
        if bounds := self._bind(spaces, kernel, seconds):
            return bounds
        states = [*(state for space in spaces for state in space.starts), *seen]
        programs = self._translate(spaces, kernel, states, seconds)
        # Only now is it known that the hooks change nothing, and so may be called for a better sample.
        states += [state for space in spaces for state in sample_states(space)]
        if programs[0].hooks.layout.is_guessed and not programs[0].hooks.layout.holds_all(states):
            programs = self._translate(spaces, kernel, states, seconds)
        for space, program in zip(spaces, programs, strict=True):
            earlier = self.programs.get((kernel, space.backward), [])
            self.programs[kernel, space.backward] = [program, *earlier[: _MOST_PROGRAMS - 1]]
        if bounds := self._bind(spaces, kernel, math.inf):
            return bounds
        where = where_is(spaces[0].successors)
        raise CannotCompile(f"{where}: cannot compile data that changes as it is read, or huge integers")

    def _translate(
        self, spaces: list[Space], kernel: str, states: Sequence[Any], seconds: float
    ) -> list[Program]:
        """All get one layout, since searches that meet compare their rows."""
        layout = guess_layout(states, CHANGES_SHAPE in self._guesses, TOO_WIDE in self._guesses)
        spans = self._spans_to_serve(kernel, layout, layout.lengths_in(states[0]))
        programs: dict[int, Program] = {}
        while stale := [
            k for k in range(len(spaces)) if k not in programs or programs[k].hooks.layout != layout
        ]:
            programs[stale[0]] = program = Program(spaces[stale[0]], _KERNELS[kernel], layout, spans, seconds)
            layout = program.hooks.layout
        return [programs[k] for k in range(len(spaces))]

    def _spans_to_serve(self, kernel: str, layout: Layout, lengths: tuple[int, ...]) -> Spans | None:
        """The more it knows of the lengths, the faster the code. But a batch should not compile for each."""
        seen = self._sizes.setdefault((kernel, layout), set())
        seen.add(lengths)
        if len(seen) <= 2:
            return exact_spans(lengths)
        alike = set(map(layout.spans_like, seen))
        return alike.pop() if len(alike) == 1 else None

    def _bind(self, spaces: list[Space], kernel: str, seconds: float) -> list[Bound]:
        shared, bounds = SharedPool(), []  # type: ignore[var-annotated]
        for space in spaces:
            for program in self.programs.get((kernel, space.backward), ()):
                bound = program.bind(space, self, shared, seconds)
                if bound and (not bounds or _have_one_layout(bound, bounds[0])):
                    bounds.append(bound)
                    break
            else:
                return []
        return bounds


def _have_one_layout(one: Bound, other: Bound) -> bool:
    return (one.program.hooks.layout, one.lengths) == (other.program.hooks.layout, other.lengths)
