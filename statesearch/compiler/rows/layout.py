"""How a problem's states lie in rows, and the guess at that from a sample of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, TypeAlias, cast

from attrs import evolve, frozen

from statesearch.compiler.data.classes import is_generated
from statesearch.compiler.data.packing import Packer
from statesearch.compiler.ir import nibbles
from statesearch.compiler.ir.module import Cause
from statesearch.compiler.lasting import unhashable_part
from statesearch.compiler.needs import Attribute, Identity, Need, Needs, Reading, Writing
from statesearch.compiler.rows.objects import Shared, Unread, guess_object
from statesearch.compiler.rows.parts import Fields, Hashed, Lengths, NibbleRun, Part, Run
from statesearch.compiler.shapes import Columns, Misfit, Shape
from statesearch.compiler.types.absent import Opaque
from statesearch.compiler.types.catalogue import common_shape
from statesearch.compiler.types.numbers import Number
from statesearch.compiler.types.records import Record, columns_of, with_identities
from statesearch.compiler.types.sequences import Seq, all_parts, can_be_narrow
from statesearch.compiler.types.tables import DictShape
from statesearch.compiler.types.tuples import Tuple
from statesearch.compiler.types.unions import is_mixed, join
from statesearch.compiler.walk.objects import class_of

Path: TypeAlias = tuple[int, ...]  # the way to a part: a field's place, or 0 for the items of a run
Spans: TypeAlias = tuple[range, ...]  # for each run, the lengths that it may have
_MOST_FIELDS = 8  # a longer tuple is a run, even if its items are not alike
_SMALL = 100  # numbers below this are guessed always to fit a byte
_SMALL_NIBBLE = 4


@frozen
class Layout:
    shape: Shape
    runs: tuple[Path, ...] = ()
    is_guessed: bool = False  # whether a state may turn up that does not fit
    key_fields: int = 0  # how many of a record's first fields tell states apart; 0 if all of the state does
    is_object: bool = False  # whether `rows.objects` made its shape
    needs: tuple[Need, ...] = ()  # those that it has been made to meet
    nibble_runs: tuple[Path, ...] = ()

    @cached_property
    def key(self) -> tuple[Shape, ...]:
        return self.shape.parts[: self.key_fields] or (self.shape,)

    @cached_property
    def is_hashed(self) -> bool:
        """Whether words cannot tell states apart, and the user's `__hash__` and `__eq__` can."""
        has_own_rule = any(
            class_of(part) or isinstance(part, DictShape) for key in self.key for part in key.within()
        )
        return has_own_rule and bool(self.unhashable_part)

    @cached_property
    def unhashable_part(self) -> str:
        """What keeps keys from being told apart by their words. A hand-written `__hash__` can take lists."""
        is_hashed = not self.is_object or is_generated(cast(Record, self.shape).cls.__hash__)
        return next(filter(None, (unhashable_part(key, is_hashed=is_hashed) for key in self.key)), "")

    @cached_property
    def has_load(self) -> bool:
        """Whether equal states may differ."""
        return self.is_hashed or (self.is_object and self.key_fields < len(self.shape.parts))

    @cached_property
    def is_whole(self) -> bool:
        """Whether decoding gives every attribute."""
        return not any(isinstance(part, Unread | Opaque) for part in self.shape.within())

    @cached_property
    def root(self) -> Part:
        return Hashed(self.shape, self.state) if self.is_hashed else self.state

    @cached_property
    def state(self) -> Part:
        return self._part(self.shape, ())

    def _part(self, shape: Shape, path: Path) -> Part:
        if isinstance(shape, Seq) and path in self.runs:
            kind = NibbleRun if shape.narrow and path in self.nibble_runs else Run
            return kind(shape, self._part(shape.item, (*path, 0)), self.runs.index(path))
        if _is_plain_record(shape) and isinstance(shape, Record):
            return Fields(shape, tuple(self._part(item, (*path, k)) for k, item in enumerate(shape.items)))
        return Part(shape)

    @cached_property
    def _parts(self) -> list[Part]:
        parts = [self.state]
        for part in parts:
            parts += part.parts if isinstance(part, Fields) else [part.item] if isinstance(part, Run) else []
        return parts

    @cached_property
    def is_pooled(self) -> bool:
        return any(
            each.has_address for part in self._parts if type(part) is Part for each in part.shape.within()
        )

    @cached_property
    def is_exact(self) -> bool:
        """Whether decoding gives the very states that Python would have. A row forgets the sign of a zero."""
        has_floats = any(isinstance(each, Number) and each.real for each in self.shape.within())
        return self.shape.is_exact and not has_floats and not self.has_load

    def widened(self, written: Shape) -> Layout:
        """So that values of this shape can be written."""
        return evolve(
            self, shape=self.root.fit(written) if self.is_guessed else join(self.shape, written.frozen())
        )

    def lengths_in(self, state: object) -> tuple[int, ...]:
        """Raises `Misfit` if the state has no such runs."""
        lengths = [0] * len(self.runs)
        self.root.measure(state, lengths)
        return tuple(lengths)

    def decode(self, columns: Columns, count: int, lengths: Lengths, first_state: object) -> list[Any]:
        states = self.root.decode(columns, count, lengths)
        for name in self._shared_names:
            for state in states:
                object.__setattr__(state, name, getattr(first_state, name))
        return states

    @cached_property
    def _shared_names(self) -> list[str]:
        fields = (
            zip(self.shape.names, self.shape.items, strict=False) if isinstance(self.shape, Record) else ()
        )
        return [name for name, item in fields if isinstance(item, Shared)]

    def holds_all(self, states: Sequence[Any]) -> bool:
        try:
            lengths = self.lengths_in(states[0])
            for state in states:
                self.root.encode(Packer(), state, lengths)
        except Misfit:
            return False
        return True

    def sizes(self, lengths: Lengths) -> list[int]:
        """What compiled code needs to know of these lengths: the row's words, and then its `Sizes`."""
        sizes = [self.root.words(lengths), *[0] * (3 * len(self.runs))]
        for run in self._parts:
            if isinstance(run, Run):
                first = 1 + 3 * run.number
                sizes[first : first + 3] = lengths[run.number], run.item.words(lengths), run.words(lengths)
        return sizes

    def size_spans(self, spans: Spans) -> list[range]:
        """What each of `sizes` may be."""
        least, most = (self.sizes(tuple(span[end] for span in spans)) for end in (0, -1))
        return [range(low, high + 1) for low, high in zip(least, most, strict=True)]

    def spans_in_use(self, spans: Spans) -> Spans:
        """Widening may have done away with a run, whose length then counts as zero."""
        numbers = {run.number for run in self._parts if isinstance(run, Run)}
        return tuple(span if number in numbers else range(1) for number, span in enumerate(spans))

    def spans_like(self, lengths: Lengths) -> Spans:
        """The lengths that take as many words as these. A word holds eight narrow items."""
        spans = list(exact_spans(lengths))
        for run in self._parts:
            if isinstance(run, Run) and run.shape.narrow:
                most = 8 * Run.words(run, lengths)
                spans[run.number] = range(most - 7, most + 1)
        return tuple(spans)


def exact_spans(lengths: Lengths) -> Spans:
    return tuple(range(length, length + 1) for length in lengths)


def guess_layout(
    states: Sequence[Any], risks: Collection[Cause], is_keyed: bool = False, needs: Needs = ()
) -> Layout:
    """Each of the `risks` allows a guess: that tuples keep their lengths, or that small numbers stay so.

    If it `is_keyed`, each state is a pair whose first part is the key.
    """
    guesser = _Guesser(risks)
    found = guess_object(states, needs, guesser.guess)
    shape, key_fields = found or (guesser.guess(states), int(is_keyed))
    needs = tuple(need for need in needs if isinstance(need, Attribute | Identity | Reading | Writing))
    shape, is_guessed = with_identities(shape, needs), Cause.OTHER_SHAPE in risks
    return Layout(
        shape, tuple(guesser.runs), is_guessed, key_fields, bool(found), needs, tuple(guesser.nibble_runs)
    )


class _Guesser:
    def __init__(self, risks: Collection[Cause]) -> None:
        self._risks = risks
        self.runs: list[Path] = []
        self.nibble_runs: list[Path] = []

    def guess(self, values: Collection[Any], *path: int) -> Shape:
        if Cause.OTHER_SHAPE not in self._risks:
            return common_shape(values).frozen()
        kinds = set(map(type, values))
        if (
            kinds in ({tuple}, {bytes}, {list})
            and len(lengths := set(map(len, values))) == 1
            and min(lengths)
        ):
            return self._of_one_length(values, path)
        shape = common_shape(values)
        if not (_is_plain_record(shape) and isinstance(shape, Record) and shape.items):
            return shape.frozen()
        try:
            columns = columns_of(shape.read_fields(Packer(), values))
        except Misfit:
            return shape.frozen()
        return evolve(shape, items=tuple(self.guess(each, *path, k) for k, each in enumerate(columns)))

    def _of_one_length(self, values: Collection[Any], path: Path) -> Shape:
        columns, kind = list(columns_of(values)), type(next(iter(values)))
        is_in_run = any(path[: len(run)] == run for run in self.runs)
        if kind is tuple and not _is_run(columns, is_in_run):
            return Tuple(tuple(self.guess(each, *path, k) for k, each in enumerate(columns)))
        self.runs.append(path)
        items = all_parts(values)
        item = self.guess(items, *path, 0)
        is_small = (
            can_be_narrow(item) and (len(columns) > 4 or kind is list) and max(map(abs, items)) < _SMALL
        )
        if is_small and Cause.OVER_A_NIBBLE in self._risks and not is_in_run and _suits_nibbles(values):
            self.nibble_runs.append(path)
        return Seq(item, kind, is_small and Cause.TOO_WIDE in self._risks)


def _suits_nibbles(tuples: Collection[Any]) -> bool:
    """Whether bytes would take two words and nibbles one. Items that may be counts must be far below 16."""
    return all(
        8 < len(each) <= nibbles.MOST_ITEMS
        and 0 <= min(each) <= max(each) < (nibbles.BOUND if len(set(each)) == len(each) else _SMALL_NIBBLE)
        for each in tuples
    )


def _is_run(columns: list[list[Any]], is_in_run: bool) -> bool:
    """Whether the places of a tuple look like more of the same, and not like fields."""
    if len(columns) > _MOST_FIELDS:
        return True
    if len(columns) == 2:
        return False
    if any(type(each) is not tuple for column in columns for each in column):
        is_alike = len({frozenset(map(type, column)) for column in columns}) == 1
        return is_alike and (len(columns) > 4 or not is_in_run)
    lengths = {frozenset(map(len, column)) for column in columns}
    are_stacks = any(len(each) > 1 or 0 in each for each in lengths)  # then the others may well vary too
    if are_stacks:
        items = common_shape([item for column in columns for each in column for item in each])
        return not any(map(is_mixed, items.within()))
    return len(lengths) == 1 and len({common_shape(column) for column in columns}) == 1


def _is_plain_record(shape: Shape) -> bool:
    return type(shape) in (Record, Tuple)
