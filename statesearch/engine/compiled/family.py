"""The programs that have been made for one class of problem, and the layout that its states are given."""

import math

from statesearch.compiler.rows import Layout, NotFixed
from statesearch.engine.compiled.best_first_kernel import BestFirstMachine
from statesearch.engine.compiled.depth_first_kernel import DepthFirstMachine
from statesearch.engine.compiled.hooks import where_is
from statesearch.engine.compiled.program import Bound, Kernel, Program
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
        DepthFirstMachine, ("advance", "enter", "link_again", "trace"), takes_integers=True
    ),
}
_MOST_PROGRAMS = 24


class Family:
    def __init__(self) -> None:
        self.programs: dict[tuple[str, bool], list[Program]] = {}  # by kernel and direction
        self._narrow = True

    def give_up_bytes(self) -> bool:
        """Hold numbers in whole words from now on. False if that was so already."""
        was_narrow, self._narrow = self._narrow, False
        return was_narrow

    def find(self, spaces: list[Space], kernel: str, seconds: float) -> list[Bound]:
        """Bind programs that are loaded and verified, if there is one for each space.

        This and `make` raise `TooDear` if packing the data would take more than so many seconds.
        """
        layout = self._layout(spaces)
        bounds = [self._bind(space, kernel, layout, seconds) for space in spaces]
        ready = [bound for bound in bounds if bound and bound.program.verified]
        return ready if len(ready) == len(spaces) else []

    def make(self, spaces: list[Space], kernel: str, seconds: float) -> list[Bound]:
        """Translate, unless a program fits. Nothing is compiled until the program is loaded."""
        layout = self._layout(spaces)
        return [
            self._bind(space, kernel, layout, seconds) or self._translate(space, kernel, layout, seconds)
            for space in spaces
        ]

    def _translate(self, space: Space, kernel: str, layout: Layout, seconds: float) -> Bound:
        programs = self.programs.get((kernel, space.backward), [])
        # Known lengths give faster code, but a batch of many sizes should not compile for each.
        sizes = {each.layout.lengths for each in programs if each.layout.shape == layout.shape}
        program = Program(space, _KERNELS[kernel], layout, len(sizes - {layout.lengths}) < 2, seconds)
        bound = program.bind(space, layout, self, math.inf)
        if bound is None:
            where = where_is(space.successors)
            raise CannotCompile(f"{where}: cannot compile data that changes as it is read, or huge integers")
        self.programs[kernel, space.backward] = [program, *programs[: _MOST_PROGRAMS - 1]]
        return bound

    def _bind(self, space: Space, kernel: str, layout: Layout, seconds: float) -> Bound | None:
        for program in self.programs.get((kernel, space.backward), ()):
            if bound := program.bind(space, layout, self, seconds):
                return bound
        return None

    def _layout(self, spaces: list[Space]) -> Layout:
        """One layout for all the spaces, since searches that meet compare their rows."""
        initial = spaces[0].starts[0]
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
