"""Branches and loops: where paths meet, each variable takes a shape that holds all its values."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeAlias

from attrs import Factory, define

from statesearch.compiler.builder import NO_VALUE, Block, Builder, PathEnds, Value, literal
from statesearch.compiler.sequences import widen
from statesearch.compiler.shapes import NEVER, List, Shape, join, join_all

Variable: TypeAlias = tuple[int, str]  # the frame and the name
Label: TypeAlias = list[tuple[Block, dict[Variable, Value]]]  # the paths that have jumped to it
_RESULT = (-1, "")


@define
class Guesses:
    """What earlier passes learnt. The code is translated again until a pass learns nothing."""

    places: dict[Hashable, int] = Factory(dict)
    shapes: dict[Hashable, Shape] = Factory(dict)
    lists: dict[int, List] = Factory(dict)

    def snapshot(self) -> object:
        return dict(self.shapes), [each.facts() for each in self.lists.values()]

    def learn(self, key: Hashable, shape: Shape) -> Shape:
        self.shapes[key] = join(self.shapes.get(key, NEVER), shape)
        return self.shapes[key]


class Flow(Builder):
    def __init__(self, guesses: Guesses, faults: list[str], failure: str) -> None:
        super().__init__(faults, failure)
        self.guesses = guesses
        self.variables: dict[Variable, Value] = {}
        self.loops: list[int] = []
        self._place = -1
        self._visits: dict[Hashable, int] = {}

    def place(self, node: Hashable) -> int:
        """A number for this point in the inlined code, the same in every pass."""
        key = (self._place, node)
        self._visits[key] = self._visits.get(key, 0) + 1
        return self.guesses.places.setdefault((key, self._visits[key]), len(self.guesses.places))

    @contextmanager
    def inside(self, node: Hashable) -> Iterator[int]:
        outer, self._place = self._place, self.place(node)
        try:
            yield self._place
        finally:
            self._place = outer

    def new_list(self, node: Hashable, item: Shape, narrow: bool = False) -> List:
        shape = self.guesses.lists.setdefault(self.place(node), List(item, narrow))
        shape.narrow = shape.narrow and narrow
        shape.admit(item)
        return shape

    def leave(self, label: Label, result: Value = NO_VALUE) -> NoReturn:
        label.append((self.block, {**self.variables, _RESULT: result}))
        raise PathEnds

    def follow(self, label: Label, path: Callable[[], Value | None]) -> None:
        """Translate a path; if it runs to its end, it goes on at the label."""
        try:
            self.leave(label, path() or NO_VALUE)
        except PathEnds:
            return

    def land(self, label: Label) -> Value:
        """Go on from where the label's paths meet, with the result that they bring."""
        if not label:
            raise PathEnds
        self.block, merged = label[0][0], dict(label[0][1])
        if len(label) > 1:
            slots = {}
            for name, first in label[0][1].items():
                values = [variables.get(name) for _, variables in label]
                if any(value is None for value in values):
                    del merged[name]
                elif any(value is not first and value != first for value in values):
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

    def repeat(self, node: Hashable, body: Callable[[Label], None]) -> None:
        """Run the body until it jumps out. The label that it is given starts the next round."""
        with self.inside(node) as place:
            slots = {
                name: self._slot(self.guesses.learn((place, name), value.shape))
                for name, value in self.variables.items()
                if (place, name) in self.guesses.shapes
            }
            head, start = self.new_block(), dict(self.variables)
            self._meet([(self.block, self.variables)], slots, head, start)
            self.variables = dict(start)
            again: Label = []
            self.loops.append(place)
            self.follow(again, lambda: body(again))
            self.loops.pop()
            for _, variables in again:
                for name, value in start.items():
                    if name in variables and variables[name] != value:
                        self.guesses.learn((place, name), join(value.shape, variables[name].shape))
            self._send(again, slots, head)

    def _slot(self, shape: Shape) -> Value:
        return Value(shape, tuple(self.declare() for _ in range(shape.words)))

    def _send(self, label: Label, slots: dict[Variable, Value], target: Block) -> None:
        for self.block, variables in label:
            for name, slot in slots.items():
                value = variables[name]
                if join(slot.shape, value.shape) == slot.shape:  # or else another pass follows
                    for variable, word in zip(slot.words, widen(self, value, slot.shape).words, strict=True):
                        self.set(variable, word)
            self.jump(target)

    def _meet(
        self, label: Label, slots: dict[Variable, Value], at: Block, into: dict[Variable, Value]
    ) -> None:
        self._send(label, slots, at)
        self.block = at
        for name, slot in slots.items():
            into[name] = Value(slot.shape, tuple(map(self.get, slot.words)))
