"""Reads an iterable ahead of time, as `zip` needs, where that gives the items that Python would get later."""

from statesearch.compiler import operators, prelude
from statesearch.compiler.shapes import Shape, Value
from statesearch.compiler.types import sequences
from statesearch.compiler.types.arrays import Array
from statesearch.compiler.types.ranges import RangeShape
from statesearch.compiler.types.text import TEXT
from statesearch.compiler.types.tuples import as_sequence
from statesearch.compiler.walk.frames import Function, Generator, Walker


def indexable(t: Walker, source: Value) -> Value:
    def one(source: Value) -> Value:
        source = operators.start_iterating(t, source)
        if isinstance(source.shape, Array | RangeShape) or source.shape is TEXT:
            return source
        if not sequences.is_sequence(source.shape) and not _is_settled(t, source.shape):
            if any(hasattr(cls, "item_") for cls in source.shape.owners):
                return t.use(prelude.sequences.watched, source)
            if source.shape.family is not set:  # a set that changes meanwhile is an error in Python
                t.refuse(f"a {source.shape.name} here that depends on what changes; wrap it in list()")
        with t.handling(()):  # Python might never have come to the item that raises
            return as_sequence(t, source)

    return operators.for_each_kind(t, source, one)


def _is_settled(t: Walker, shape: Shape) -> bool:
    """Whether it gives the same items however late it is read, and reading it changes nothing."""
    waiting, seen = [shape], set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if part.may_change:
            return False
        if isinstance(part, Generator):
            waiting += [part.function, *(each.shape for each in part.arguments.values())]
        elif isinstance(part, Function):
            held = [t.variables.get(variable) for variable in part.free_variables()]
            if not all(held) or part.sees_reassigned_variable:
                return False
            waiting += [each.shape for each in held if each] + [each.shape for _, each in part.defaults]
        else:
            waiting += part.parts
    return True
