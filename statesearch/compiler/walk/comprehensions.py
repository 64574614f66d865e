"""Collects a comprehension whose length is known beforehand, such as `tuple(cube[i] for i in turn)`."""

import ast
from typing import cast

from statesearch.compiler.shapes import Value
from statesearch.compiler.types import sequences
from statesearch.compiler.types.absent import NEVER
from statesearch.compiler.types.lists import List
from statesearch.compiler.walk.frames import Generator, Walker


def gathered(t: Walker, source: Value) -> Value | None:
    """As a tuple; or None for any other iterable. Items that all come from narrow sequences stay narrow."""
    items = _mapped_sequence(source)
    if items is None:
        return None
    with t.inside(gathered):
        shape = cast(List, t.new_list(list, NEVER, narrow=True))
    result, address = shape.create(t, sequences.count_of(t, items))
    place = t.variable(0)

    def put(item: Value) -> None:
        sequences.require_storable(t, item.shape)
        shape.learn(item.shape, narrow=not t.narrow_words.isdisjoint(item.words))
        shape.write(t, address, t.get(place), item)
        t.set(place, t.raw("add", t.get(place), 1))

    source.shape.iterate(t, source, put, gathered)
    return sequences.view(t, result)


def _mapped_sequence(source: Value) -> Value | None:
    """The sequence of which this generator gives one item for each, if it is such a one."""
    generator = source.shape
    if not isinstance(generator, Generator) or ".0" not in generator.arguments:
        return None
    items = generator.arguments[".0"]
    match generator.function.node.body:
        case [ast.For(body=[ast.Expr()])] if isinstance(items.shape, sequences.Seq):
            return items
    return None
