"""Lists and bytearrays that a hook makes."""

from collections.abc import Callable
from typing import Any

from attrs import define

from statesearch.compiler import operators, prelude
from statesearch.compiler.ir import nibbles, vectors
from statesearch.compiler.shapes import (
    Context,
    Shape,
    Value,
    dummy,
)
from statesearch.compiler.types.absent import NEVER, NO_VALUE
from statesearch.compiler.types.indexing import position
from statesearch.compiler.types.numbers import integers
from statesearch.compiler.types.sequences import Items, can_be_narrow, is_in_nibbles, require_storable
from statesearch.compiler.types.unions import join


@define(eq=False)
class List(Items):
    """The lists that are made at one place in the code. Each pass learns more about them.

    One that grows is the address of its (address, length, capacity); any other lies as a `Seq` does.
    """

    _on_change: Callable[[], None]
    kind: Any
    item: Shape = NEVER
    narrow: bool = False
    written: bool = False
    grows: bool = False
    is_taken_for_data: bool = False
    keeps_nibbles: bool = True  # whether every change to it can be made in a word of `nibbles`

    __hash__ = object.__hash__

    @property
    def words(self) -> int:
        return 2

    @property
    def owners(self) -> tuple[type, ...]:
        return (prelude.sequences.List,)

    @property
    def is_settled(self) -> bool:
        return False

    @property
    def may_change(self) -> bool:
        return self.written

    def learn(
        self,
        item: Shape = NEVER,
        narrow: bool = True,
        written: bool = False,
        grows: bool = False,
        in_nibbles_too: bool = False,
    ) -> None:
        item = join(self.item, item)
        facts = (
            item,
            self.narrow and narrow and (item is NEVER or can_be_narrow(item)),
            self.written or written,
            self.grows or grows,
            self.keeps_nibbles and (in_nibbles_too or not written),
        )
        if facts != (self.item, self.narrow, self.written, self.grows, self.keeps_nibbles):
            self.item, self.narrow, self.written, self.grows, self.keeps_nibbles = facts
            self._on_change()

    def admit(self, t: Context, item: Shape, grows: bool = False) -> None:
        """The code writes such an item to it."""
        require_storable(t, item)
        self.learn(item, written=True, grows=grows)

    def note_taken_for_data(self) -> None:
        self.is_taken_for_data = True

    def frozen(self) -> Shape:
        holds_itself = any(part is self for part in self.item.within())
        return self if holds_itself else super().frozen()

    def join(self, other: Shape) -> Shape | None:
        """Both places then make their lists alike."""
        if not isinstance(other, List) or other.kind is not self.kind:
            return None
        for one, source in (self, other), (other, self):
            one.learn(source.item, source.narrow, source.written, source.grows, source.keeps_nibbles)
        return self

    def convert(self, t: Context, value: Value) -> Value:
        return Value(self, value.words) if isinstance(value.shape, List) else dummy(self)

    def extent(self, t: Context, value: Value) -> tuple[str, str]:
        if self.grows and self.item is not NEVER:
            return t.load(value.word), t.load(value.word, 1)
        return super().extent(t, value)

    def create(self, t: Context, count: str) -> tuple[Value, str]:
        if not self.grows:
            return super().create(t, count)
        capacity = t.raw("add", count, 16)
        header = t.allocate(t.raw("add", t.raw("mul", capacity, self.item_bytes), 32), 1)
        address = t.raw("add", header, 32)
        for k, word in enumerate((address, count, capacity)):
            t.store(word, header, k)
        return Value(self, (header, "0")), address

    def resize(self, t: Context, value: Value, count: str) -> None:
        """Set the length. New items are left for the caller to write."""
        self.learn(written=True, grows=True)
        with t.when(t.unlikely(t.compare("ugt", count, t.load(value.word, 2)))):
            capacity = t.raw("mul", count, 2)
            moved = t.allocate(capacity, self.item_bytes)
            t.use(prelude.sequences.move, *integers(value.word, moved, capacity, self.item_bytes))
        t.store(count, value.word, 1)

    def append(self, t: Context, value: Value, item: Value) -> None:
        self.admit(t, item.shape, grows=True)
        end = t.load(value.word, 1)
        self.resize(t, value, t.raw("add", end, 1))
        self.write(t, t.load(value.word), end, item)

    def set_item(self, t: Context, value: Value, key: Value, item: Value) -> Value | None:
        in_nibbles = is_in_nibbles(t, value) and can_be_narrow(item.shape)
        require_storable(t, item.shape)
        self.learn(item.shape, written=True, in_nibbles_too=in_nibbles)
        address, count = self.extent(t, value)
        index = position(t, operators.index(t, key), count)
        if in_nibbles:
            nibbles.set_item(t, value.word, index, item.word)
        elif self.narrow and self.kind is list:
            vectors.set_byte(t, address, count, index, item.word)
        else:
            self.write(t, address, index, item)
        return NO_VALUE


def new_list(t: Context, kind: type, item: Shape, narrow: bool) -> List:
    shape: List = t.guesses.site(t.place(list), lambda: List(t.guesses.changed, kind, item, narrow))
    shape.learn(item, narrow)
    return shape
