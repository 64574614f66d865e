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
    """Whether it gives the same items however late it is read."""
    if isinstance(shape, Generator):
        arguments = [each.shape for each in shape.arguments.values()]
        return all(_is_settled(t, each) for each in (shape.function, *arguments))
    if isinstance(shape, Function):
        return shape.is_ours or _only_reads_constants(t, shape)
    return not shape.may_change and all(_is_settled(t, part) for part in shape.parts)


def _only_reads_constants(t: Walker, function: Function) -> bool:
    """Whether the variables that it sees are set once, and hold nothing that changes."""
    held = [t.variables.get(variable) for variable in function.free_variables()]
    are_plain = all(each and not isinstance(each.shape, Function | Generator) for each in held)
    return (
        are_plain
        and not function.sees_reassigned_variable
        and all(_is_settled(t, each.shape) for each in held if each)
    )
