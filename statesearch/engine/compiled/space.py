"""A program with one space's data, and the way between Python's values and its rows."""

import array
import math
import struct
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from operator import contains
from typing import Any, NoReturn

from attrs import define, evolve

from statesearch.compiler.data.bindings import Image
from statesearch.compiler.data.counters import Counters
from statesearch.compiler.data.identities import holds_a_container_twice
from statesearch.compiler.data.packing import Copying, Packer
from statesearch.compiler.data.undoing import Undoing
from statesearch.compiler.ir.builder import (
    COUNTERS,
    FAULT_NUMBER,
    MEMO_POOL,
    SCRATCH_BYTES,
    SCRATCH_WORDS,
    STATE_POOL,
)
from statesearch.compiler.ir.memory import address_of, write_header
from statesearch.compiler.ir.module import Cause, Fact
from statesearch.compiler.pools import Pool
from statesearch.compiler.shapes import Misfit
from statesearch.compiler.types.numbers import float_word
from statesearch.engine.compiled.hooks import starts_at_a_float, where_is
from statesearch.engine.compiled.kernels.context import COST, ROW
from statesearch.engine.compiled.program import Program
from statesearch.engine.compiled.ticker import ticker
from statesearch.engine.faults import Fault, WrongGuess
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Space
from statesearch.engine.memory import addresses_free
from statesearch.errors import CannotCompile
from statesearch.problem import Cost

_ENDLESS = 2**62  # stands for infinity where amounts are integers
_NOTHING_TO_UNDO = nullcontext()
_LEAST_SCRATCH = 1 << 20
_MOST_MEMO_BYTES = 64 << 20  # for caches that have a maxsize; beyond this they start afresh


@define
class SharedPool:
    """Two loops that meet intern their states in one pool, so that equal states have equal rows."""

    pool: Pool | None = None


@define
class CompiledSpace:
    program: Program
    space: Space
    image: Image
    lengths: tuple[int, ...]
    width: int
    entry_words: int
    shared: SharedPool
    starts: list[list[int]]  # encoded, but not yet interned
    kept: object  # what those point to
    counters: Counters | None
    as_a_check: AbstractContextManager[None]  # Python's calls of the hooks inside it leave no trace
    memos: Pool | None = None

    def with_own_pools(self) -> "CompiledSpace":
        return evolve(
            self, shared=SharedPool(), counters=self.counters and Counters(self.counters.cells), memos=None
        )

    def rebind(self) -> bool:
        """Take the data as it is after an edit. Returns False if the program does not fit it."""
        program = self.program
        image = program.hooks.bindings.bind(self.space, program.sizes(self.lengths), _copying_for(self.space))
        if image is None or program.hooks.has_effects:
            return False
        self.image.words[:] = image.words  # the loop and its verifier have this address
        self.image = image._replace(words=self.image.words)
        return True

    def prepare_scratch(self, scratch: Any, meter: Meter) -> None:
        """Tell both areas of scratch how much a hook may use, and where the clock and the pools are."""
        room = SCRATCH_BYTES
        if meter.limits.memory is not None:
            room = max(_LEAST_SCRATCH, min(room, int(meter.room() / 4)))
        write_header(scratch, 0, room, ticker.address)
        write_header(scratch, 8 * SCRATCH_WORDS, room, ticker.address)
        if self.counters:
            scratch[COUNTERS] = scratch[SCRATCH_WORDS + COUNTERS] = self.counters.address
        if self.program.has_pools:
            self.lend_pools(scratch, meter)

    def lend_pools(self, scratch: Any, meter: Meter) -> None:
        """A hook that fills a pool faults."""
        hooks = self.program.hooks
        if hooks.layout.is_pooled and not self.shared.pool:
            self.shared.pool = Pool(addresses_free() / 8)
        is_bounded = Fact.REMEMBERS_WITHOUT_BOUND not in hooks.unit.facts
        is_full = is_bounded and self.memos and self.memos.size > _MOST_MEMO_BYTES
        if Fact.REMEMBERS in hooks.unit.facts and (is_full or not self.memos):
            self.memos = None  # so that its memory counts as room
            # Python would keep only a few results in a bounded cache, and so takes over before the limit.
            self.memos = Pool(min(addresses_free() / 8, meter.room() * (0.5 if is_bounded else 2)))
        for place, pool in (STATE_POOL, self.shared.pool), (MEMO_POOL, self.memos):
            if pool:
                scratch[place] = scratch[SCRATCH_WORDS + place] = pool.address

    def differs(self, hook: object, state: object) -> NoReturn:
        """Raise the `Fault` for a hook whose compiled form has been caught giving another answer."""
        message = f"{where_is(hook)}: a hook whose compiled form differs from Python at {state!r}"
        if not (self.space.lasting or self.space.pauses):  # there, the data may have changed since
            self.program.is_verified, self.program.disproof = False, message
        raise Fault(message, self.space)

    def holds(self, state: object) -> bool:
        try:
            self.program.hooks.layout.root.encode(Packer(), state, self.lengths)
        except Misfit:
            return False
        return True

    def row_of(self, state: object, scratch: Any) -> list[int]:
        """For a state that enters compiled code from outside. Raises `Fault` if it does not fit."""
        packer = Packer()
        try:
            return self.interned(self.program.hooks.layout.root.encode(packer, state, self.lengths), scratch)
        except Misfit:
            message = (
                f"{where_is(self.space.successors)}: a state of another shape than the initial one, {state!r}"
            )
            raise WrongGuess(message, self.space, Cause.OTHER_SHAPE) from None

    def interned(self, row: list[int], scratch: Any) -> list[int]:
        layout = self.program.hooks.layout
        if layout.is_exact and not layout.is_pooled:
            return row
        source, target = (array.array("q", [*row, 0, 0]) for _ in range(2))
        addresses = address_of(scratch), source.buffer_info()[0], target.buffer_info()[0]
        if self.program.functions["hook_intern"](self.image.address, *addresses):
            raise Fault(str(self.program.hooks.unit.faults[int(scratch[FAULT_NUMBER])]), self.space)
        return target.tolist()[: len(row)]

    def states(self, table: memoryview, start: int, stride: int) -> list[Any]:
        """Those whose rows begin at word `start` of the table, and every `stride` words on."""
        columns = _columns(table, start, self.width, stride)
        count = len(table) // (8 * stride)
        return self.program.hooks.layout.decode(columns, count, self.lengths, self.space.starts[0])

    def actions(self, entries: memoryview) -> list[Any] | None:
        action = self.program.hooks.action
        if action is None:
            return None
        columns = _columns(entries, ROW + self.width, action.words, self.entry_words)
        return action.unpack(columns, len(entries) // (8 * self.entry_words))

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


def bind(program: Program, space: Space, shared: SharedPool, seconds: float) -> CompiledSpace | None:
    """Give a program the data of a space. It gives None if the program does not fit that space."""
    hooks, packer = program.hooks, Packer()
    if hooks.starts_at_a_float != (starts_at_a_float(space) if space.start_costs else False):
        return None
    try:
        lengths = hooks.layout.lengths_in(space.starts[0]) if hooks.layout.runs else ()
        if not all(map(contains, program.spans, lengths)):
            return None
        starts = [hooks.layout.root.encode(packer, each, lengths) for each in space.starts]
    except Misfit:
        return None
    if space.lists_states and not hooks.layout.is_whole:
        _refuse(space, "a search that hands states to Python, if no hook reads an attribute such as parent")
    if hooks.copies_states and any(map(holds_a_container_twice, space.starts)):
        _refuse(space, "deepcopy() of a start that holds the same list twice; give each place its own")
    sizes = program.sizes(lengths)
    image = hooks.bindings.bind(space, sizes, _copying_for(space), seconds)
    if image is None:
        return None
    entry_words = ROW + sizes[0] + hooks.action_words
    counters = Counters(image.counters) if image.counters else None
    as_a_check = Undoing(counters, image.tables) if hooks.has_effects else _NOTHING_TO_UNDO
    return CompiledSpace(
        program, space, image, lengths, sizes[0], entry_words, shared, starts, packer, counters, as_a_check
    )


def _copying_for(space: Space) -> Copying:
    return Copying.MUTABLE if space.lasting else Copying.RESIZABLE if space.pauses else Copying.NOTHING


def _refuse(space: Space, what: str) -> NoReturn:
    raise CannotCompile(f"{where_is(space.successors)}: cannot compile {what}")


def _columns(table: memoryview, start: int, count: int, stride: int) -> list[Sequence[int]]:
    words = table.cast("q")
    return [words[place::stride].tolist() for place in range(start, start + count)]
