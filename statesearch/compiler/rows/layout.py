"""How a problem's states lie in rows, and the guess at that from a sample of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from attrs import evolve, frozen

from statesearch.compiler.data.packing import Packer
from statesearch.compiler.rows.parts import Fields, Lengths, Part, Run
from statesearch.compiler.shapes import Misfit, Shape
from statesearch.compiler.types.catalogue import common_shape
from statesearch.compiler.types.numbers import BOOL, INT, Number
from statesearch.compiler.types.records import Record, columns_of
from statesearch.compiler.types.sequences import Seq, all_parts
from statesearch.compiler.types.tuples import Tuple
from statesearch.compiler.types.unions import join

Path: TypeAlias = tuple[int, ...]  # the way to a part: a field's place, or 0 for the items of a run
Spans: TypeAlias = tuple[range, ...]  # for each run, the lengths that it may have
_MOST_FIELDS = 8  # a longer tuple is a run, even if its items are not alike
_SMALL = 100  # numbers below this are guessed always to fit a byte


@frozen
class Layout:
    shape: Shape
    runs: tuple[Path, ...] = ()
    is_guessed: bool = False  # whether a state may turn up that does not fit

    @cached_property
    def root(self) -> Part:
        return self._part(self.shape, ())

    def _part(self, shape: Shape, path: Path) -> Part:
        if isinstance(shape, Seq) and path in self.runs:
            return Run(shape, self._part(shape.item, (*path, 0)), self.runs.index(path))
        if _is_plain_record(shape) and isinstance(shape, Record):
            return Fields(shape, tuple(self._part(item, (*path, k)) for k, item in enumerate(shape.items)))
        return Part(shape)

    @cached_property
    def _parts(self) -> list[Part]:
        parts = [self.root]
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
        return self.shape.is_exact and not has_floats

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

    def spans_like(self, lengths: Lengths) -> Spans:
        """The lengths that take as many words as these. A word holds eight narrow items."""
        spans = list(exact_spans(lengths))
        for run in self._parts:
            if isinstance(run, Run) and run.shape.narrow:
                most = 8 * run.words(lengths)
                spans[run.number] = range(most - 7, most + 1)
        return tuple(spans)


def exact_spans(lengths: Lengths) -> Spans:
    return tuple(range(length, length + 1) for length in lengths)


def guess_layout(states: Sequence[Any], keeps_shape: bool, narrow: bool) -> Layout:
    """With `keeps_shape`, guess that tuples keep their lengths; with `narrow`, that small numbers stay so."""
    if not keeps_shape:
        return Layout(common_shape(states).frozen())
    runs: list[Path] = []
    return Layout(_guessed(states, (), runs, narrow), tuple(runs), is_guessed=True)


def _guessed(values: Collection[Any], path: Path, runs: list[Path], narrow: bool) -> Shape:
    kinds = set(map(type, values))
    if kinds in ({tuple}, {bytes}, {list}) and len(lengths := set(map(len, values))) == 1 and min(lengths):
        return _of_one_length(values, path, runs, narrow)
    shape = common_shape(values)
    if not (_is_plain_record(shape) and isinstance(shape, Record) and shape.items):
        return shape.frozen()
    try:
        columns = columns_of(shape.read_fields(Packer(), values))
    except Misfit:
        return shape.frozen()
    return evolve(
        shape, items=tuple(_guessed(each, (*path, k), runs, narrow) for k, each in enumerate(columns))
    )


def _of_one_length(values: Collection[Any], path: Path, runs: list[Path], narrow: bool) -> Shape:
    columns = list(columns_of(values))
    kind = type(next(iter(values)))
    if kind is tuple and not _is_run(columns, is_in_run=any(path[: len(run)] == run for run in runs)):
        return Tuple(tuple(_guessed(each, (*path, k), runs, narrow) for k, each in enumerate(columns)))
    runs.append(path)
    items = all_parts(values)
    item = _guessed(items, (*path, 0), runs, narrow)
    is_small = item in (INT, BOOL) and len(columns) > 4 and max(map(abs, items)) < _SMALL
    return Seq(item, kind, narrow and is_small)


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
    return are_stacks or (len(lengths) == 1 and len({common_shape(column) for column in columns}) == 1)


def _is_plain_record(shape: Shape) -> bool:
    return type(shape) in (Record, Tuple)
