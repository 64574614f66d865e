"""The programs that have been made for one class of problem, and the layout that its states are given."""

import math
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from attrs import evolve

from statesearch.compiler.ir.module import Cause
from statesearch.compiler.rows.layout import Layout, Spans, exact_spans, guess_layout
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.kernels.best_first import BestFirstMachine
from statesearch.engine.compiled.kernels.depth_first import DepthFirstMachine
from statesearch.engine.compiled.program import Kernel, Program
from statesearch.engine.compiled.space import CompiledSpace, SharedPool, bind
from statesearch.engine.loops import Space
from statesearch.engine.sampling import sample_states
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
    "list_closed",
)
_FOR_BEAMS = "may_shuffle", "may_be_confined"  # the methods of `anytime` all share that kernel
_KERNELS = {
    "best-first": Kernel(BestFirstMachine, _BEST_FIRST, takes_integers=False),
    "beam": Kernel(BestFirstMachine, (*_BEST_FIRST, "narrow"), takes_integers=False, features=_FOR_BEAMS),
    "batched": Kernel(
        BestFirstMachine,
        (*_BEST_FIRST, "narrow", "file_waiting"),
        takes_integers=False,
        features=(*_FOR_BEAMS, "is_batched"),
    ),
    "depth-first": Kernel(
        DepthFirstMachine, ("advance", "enter", "link_again", "file_again", "trace"), takes_integers=True
    ),
}
_GUESSES = Cause.OVER_A_NIBBLE, Cause.TOO_WIDE, Cause.OTHER_SHAPE  # the faults that a layout may risk
_MOST_PROGRAMS = 24
_SAMPLED_MOVES, _SECONDS_TO_SAMPLE = 200, 0.03


class Programs:
    def __init__(self) -> None:
        self.programs: dict[tuple[str, bool], list[Program]] = {}  # by kernel and direction
        self._guesses = set(_GUESSES)
        self._sizes: dict[tuple[str, Layout], set[tuple[int, ...]]] = {}

    def give_up(self, guess: Cause) -> bool:
        """Forget the programs that were made with a guess. False if it had been given up before."""
        if guess not in self._guesses:
            return False
        self._guesses.remove(guess)
        self.programs = {}
        return True

    def make(
        self, spaces: Sequence[Space], kernel: str, seen: Sequence[Any], seconds: float
    ) -> list[CompiledSpace]:
        """Translate, unless programs fit. Nothing is compiled until a program is loaded."""
        if found := self.find(spaces, kernel, seconds):
            return found
        states = [*(state for space in spaces for state in space.starts), *seen]
        programs = self._translate(spaces, kernel, states, seconds)
        # Only now is it known what the hooks change, so that they may be called for a better sample.
        for space, program in zip(spaces, programs, strict=True):
            compiled = bind(program, space, SharedPool(), math.inf) if program.hooks.has_effects else None
            if compiled or not program.hooks.has_effects:
                with compiled.as_a_check if compiled else nullcontext():
                    states += sample_states(space, _SAMPLED_MOVES, _SECONDS_TO_SAMPLE)
        if programs[0].hooks.layout.is_guessed and not programs[0].hooks.layout.holds_all(states):
            with suppress(CannotCompile):  # the search may never meet the state that is to blame
                programs = self._translate(spaces, kernel, states, seconds)
        for space, program in zip(spaces, programs, strict=True):
            earlier = self.programs.get((kernel, space.backward), [])
            self.programs[kernel, space.backward] = [program, *earlier[: _MOST_PROGRAMS - 1]]
        if found := self.find(spaces, kernel, math.inf):
            return found
        where = where_is(spaces[0].successors)
        raise CannotCompile(f"{where}: cannot compile data that changes as it is read, or huge integers")

    def _translate(
        self, spaces: Sequence[Space], kernel: str, states: Sequence[Any], seconds: float
    ) -> list[Program]:
        """All get one layout, since searches that meet compare their rows."""
        guess = partial(guess_layout, states, frozenset(self._guesses), spaces[0].is_keyed)
        layout = guess(())
        spans = self._spans_to_serve(kernel, layout, layout.lengths_in(states[0]))
        programs: dict[int, Program] = {}
        while stale := [
            k for k in range(len(spaces)) if k not in programs or programs[k].hooks.layout != layout
        ]:
            programs[stale[0]] = program = Program(
                spaces[stale[0]], _KERNELS[kernel], layout, guess, spans, seconds
            )
            layout = program.hooks.layout
        return [programs[k] for k in range(len(spaces))]

    def _spans_to_serve(self, kernel: str, layout: Layout, lengths: tuple[int, ...]) -> Spans | None:
        """The more it knows of the lengths, the faster the code. But a batch should not compile for each."""
        seen = self._sizes.setdefault((kernel, evolve(layout, nibble_runs=())), set())
        seen.add(lengths)
        if len(seen) <= 2:
            return exact_spans(lengths)
        alike = set(map(layout.spans_like, seen))
        return alike.pop() if len(alike) == 1 else None

    def find(self, spaces: Sequence[Space], kernel: str, seconds: float) -> list[CompiledSpace]:
        """Programs that fit these spaces, with their data; or none.

        This and `make` raise `TooSlowToPrepare` if they would take more than so many seconds.
        """
        shared, found = SharedPool(), []  # type: ignore[var-annotated]
        for space in spaces:
            for program in self.programs.get((kernel, space.backward), ()):
                compiled = bind(program, space, shared, seconds)
                if compiled and (not found or _have_one_layout(compiled, found[0])):
                    found.append(compiled)
                    break
            else:
                return []
        return found


def _have_one_layout(one: CompiledSpace, other: CompiledSpace) -> bool:
    return (one.program.hooks.layout, one.lengths) == (other.program.hooks.layout, other.lengths)
