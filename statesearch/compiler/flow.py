"""Branches, loops and exceptions: where paths meet, each variable takes a shape that holds all its values."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, NoReturn

from statesearch.compiler.guesses import Guesses
from statesearch.compiler.ir.blocks import Block
from statesearch.compiler.ir.builder import PathEnds, Refused, literal
from statesearch.compiler.ir.module import Module
from statesearch.compiler.shapes import Body, Context, Label, Shape, Value, Variable
from statesearch.compiler.types.absent import NO_VALUE, UNSETTLED, Opaque, Postponed
from statesearch.compiler.types.unions import join, join_all, widen

_RESULT = (-1, "")


class Handler(NamedTuple):
    """An `except` clause. With no label, these errors go no further and are faults."""

    errors: tuple[type, ...]
    label: Label | None


class Flow(Context):
    guesses: Guesses
    nothing = NO_VALUE

    def __init__(self, module: Module, guesses: Guesses, failure: str) -> None:
        super().__init__(module, failure)
        self.guesses = guesses
        self.variables: dict[Variable, Value] = {}
        self.loops: list[int] = []
        self.handlers: tuple[Handler, ...] = ()  # the innermost first
        self.current_place = -1
        self._visits: dict[Hashable, int] = {}
        self._loop_count = 0

    def opaque(self, what: str, is_text: bool = False) -> Value:
        return Value(Opaque(what, self.where, is_text))

    def place(self, node: Hashable) -> int:
        key = (self.current_place, node)
        self._visits[key] = visit = self._visits.get(key, 0) + 1
        return self.guesses.places.setdefault((key, visit), len(self.guesses.places))

    @contextmanager
    def inside(self, node: Hashable) -> Iterator[int]:
        outer, self.current_place = self.current_place, self.place(node)
        try:
            yield self.current_place
        finally:
            self.current_place = outer

    def forgive(self, count: int) -> None:
        self.refusals[count:] = [note for note in self.refusals[count:] if note.reason == UNSETTLED]

    def leave(self, label: Label, result: Value = NO_VALUE) -> NoReturn:
        label.append((self.block, {**self.variables, _RESULT: result}))
        raise PathEnds

    def leave_unless(self, test: Value, label: Label, result: Value = NO_VALUE) -> None:
        if test.word == "0":
            self.leave(label, result)
        if literal(test.word) is None:
            self.block, otherwise = self.fork(self.compare("ne", test.word, 0))
            label.append((otherwise, {**self.variables, _RESULT: result}))

    def follow(self, label: Label, path: Callable[[], Value | None]) -> None:
        try:
            result = path() or NO_VALUE
        except PathEnds:
            return
        label.append((self.block, {**self.variables, _RESULT: result}))

    def land(self, label: Label) -> Value:
        if not label:
            raise Refused if self.refusals else PathEnds
        self.block, merged = label[0][0], dict(label[0][1])
        if len(label) > 1:
            unlike: dict[Variable, None] = {}
            for _, variables in label[1:]:
                unlike |= {name: None for name, value in merged.items() if variables.get(name) is not value}
            slots = {}
            for name in unlike:
                values = [variables.get(name) for _, variables in label]
                if None in values:
                    del merged[name]
                elif any(value != values[0] for value in values):
                    slots[name] = self._slot(join_all(value.shape for value in values if value))
            self._meet(label, slots, self.new_block(), merged)
        self.variables = merged
        return merged.pop(_RESULT)

    def choose(self, test: Value, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        if literal(test.word) is not None:
            return (no() if test.word == "0" else yes()) or NO_VALUE
        label: Label = []
        variables = self.variables
        for block, path in zip(self.fork(self.compare("ne", test.word, 0)), (yes, no), strict=True):
            self.block, self.variables = block, dict(variables)
            self.follow(label, path)
        return self.land(label)

    def repeat(self, node: Hashable, body: Callable[[Label], None], is_short: bool = False) -> None:
        """Run the body until it jumps out. The label that it is given starts the next round.

        A loop may have to be stopped, unless it is short, as one over data is, and has no loop inside.
        """
        loops_before = self._loop_count = self._loop_count + 1
        with self.inside(node) as place:
            for name in self.expected_to_change(node):
                self.guesses.shapes.setdefault((place, name), self.variables[name].shape)
            slots = self._slots_at(place)
            head, start = self.new_block(), dict(self.variables)
            self._meet([(self.block, self.variables)], slots, head, start)
            self.variables = dict(start)
            again: Label = []
            self.loops.append(place)
            self.follow(again, lambda: body(again))
            self.loops.pop()
            self._learn_changes(place, start, again)
            if self.is_unchecked or (is_short and self._loop_count == loops_before):
                self._send(again, slots, head)
            else:
                end_of_round = self.new_block()
                self._send(again, slots, end_of_round)
                self.block = end_of_round
                self.count_round()
                self.jump(head)

    def expected_to_change(self, loop: Hashable) -> list[Variable]:
        """Variables that a loop need not learn about, which would take another pass."""
        return []

    def share(self, node: Hashable, produce: Callable[[Body], None], consume: Body) -> None:
        """Write the code that consumes items only once, however many places produce them.

        Each of those jumps to it, and it jumps back to the one that it came from.
        """
        with self.inside(node) as place:
            slots, outer, origin = self._slots_at(place), list(self.variables), self.variable(0)
            produced: Label = []
            returns: list[Block] = []

            def hand_over(item: Value) -> None:
                self.set(origin, len(returns))
                seen = {name: self.variables[name] for name in outer if name in self.variables}
                produced.append((self.block, {**seen, _RESULT: item}))
                returns.append(self.new_block())
                self._meet([], slots, returns[-1], self.variables)

            done: Label = []
            with self.reentered():
                self.follow(done, lambda: produce(hand_over))
            consumed: Label = []
            with suppress(PathEnds):
                item = self.land(produced)
                start = dict(self.variables)
                self.loops.append(place)
                self.follow(consumed, lambda: consume(item))
                self.loops.pop()
                self._learn_changes(place, start, consumed, also=slots)
                self._meet(consumed, slots, self.new_block(), {})
                self.count_round()
                cases = " ".join(f"i64 {k}, label %{block.name}" for k, block in enumerate(returns))
                self.do(f"switch i64 {self.get(origin)}, label %{returns[0].name} [{cases}]")
            self.land(done)

    def _slots_at(self, place: int) -> dict[Variable, Value]:
        """For the variables that earlier passes have seen to change from round to round."""
        return {
            name: self._slot(self.guesses.learn((place, name), value.shape))
            for name, value in self.variables.items()
            if (place, name) in self.guesses.shapes
        }

    def _learn_changes(
        self, place: int, start: dict[Variable, Value], ends: Label, also: Container[Variable] = ()
    ) -> None:
        for _, variables in ends:
            for name, value in start.items():
                later = variables.get(name, value)
                if name in also or (later is not value and later != value):
                    shape = join(value.shape, later.shape)
                    if shape.words or shape != value.shape:
                        self.guesses.learn((place, name), shape)
                    if shape != value.shape and isinstance(shape, Postponed):
                        for outer in self.loops:  # or else each would learn it one pass later
                            self.guesses.learn((outer, name), shape)

    def count(
        self,
        node: Hashable,
        first: str,
        step: int,
        goes_on: Callable[[str], str],
        body: Callable[[str], None],
        is_short: bool = True,
    ) -> Value:
        counter = self.variable(first)
        done: Label = []

        def one_round(again: Label) -> None:
            index = self.get(counter)
            self.block, after = self.fork(goes_on(index))
            done.append((after, {**self.variables, _RESULT: NO_VALUE}))
            self.set(counter, self.raw("add nsw", index, step))
            body(index)

        self.repeat(node, one_round, is_short)
        return self.land(done)

    def check(self, bit: str, reason: str, error: type | None = None) -> None:
        label = self._handler_for(error)
        if label is None:
            super().check(bit, reason)
        else:
            self.block, failed = self.fork(bit)
            label.append((failed, {**self.variables, _RESULT: NO_VALUE}))

    def fault(self, reason: str, error: type | None = None) -> NoReturn:
        label = self._handler_for(error)
        if label is None:
            super().fault(reason)
        self.leave(label)

    @contextmanager
    def handling(self, handlers: tuple[Handler, ...]) -> Iterator[None]:
        outer, self.handlers = self.handlers, handlers
        try:
            yield
        finally:
            self.handlers = outer

    @property
    def is_catching(self) -> bool:
        return any(each.label is not None for each in self.handlers)

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """For finding out a shape. The code that is written within the block is never reached."""
        block, variables, refusals = self.block, self.variables, len(self.refusals)
        self.block, self.variables = self.new_block(), dict(variables)
        with suppress(PathEnds), self.handling(()):
            try:
                yield
            finally:
                self.block.lines.append("unreachable")
                self.block, self.variables = block, variables
                del self.refusals[refusals:]

    def _handler_for(self, error: type | None) -> Label | None:
        if error is None:
            return None
        return next((each.label for each in self.handlers if issubclass(error, each.errors)), None)

    def _slot(self, shape: Shape) -> Value:
        return Value(shape, tuple(self.declare(kind=shape.register) for _ in range(shape.words)))

    def _send(self, label: Label, slots: dict[Variable, Value], target: Block) -> None:
        for self.block, variables in label:
            for name, slot in slots.items():
                value = variables.get(name)
                if value and join(slot.shape, value.shape) == slot.shape:  # or else another pass follows
                    words = widen(self, value, slot.shape).words
                    for variable, word in zip(slot.words, words, strict=True):
                        kind = slot.shape.register
                        self.do(f"store {kind} {self._cast(word, 'i64', kind)}, ptr {variable}")
            self.jump(target)

    def _meet(
        self, label: Label, slots: dict[Variable, Value], at: Block, into: dict[Variable, Value]
    ) -> None:
        self._send(label, slots, at)
        self.block = at
        for name, slot in slots.items():
            kind = slot.shape.register
            held = [self.op(f"load {kind}, ptr {variable}") for variable in slot.words]
            into[name] = Value(slot.shape, tuple(self._cast(each, kind, "i64") for each in held))

    def _cast(self, bits: str, old: str, new: str) -> str:
        return bits if old == new else self.op(f"bitcast {old} {bits} to {new}")
