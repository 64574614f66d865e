"""Python's rules for an index and for a slice, whatever is being indexed."""

from functools import partial

from statesearch.compiler.ir.builder import literal
from statesearch.compiler.shapes import Context, Span

OUT_OF_RANGE = "an index out of range"


def position(t: Context, index: str, size: str) -> str:
    """Count a negative index from the end, and fault if it is out of range."""
    if t.is_unchecked:
        return index
    if (known := literal(index)) is not None:
        place = index if known >= 0 else t.raw("add", size, index)
        t.check(t.compare("ult", place, size), OUT_OF_RANGE, IndexError)
        return place
    counted = t.variable(index)
    with t.when(t.unlikely(t.compare("uge", index, size))):
        wrapped = t.raw("add", index, size)
        t.check(t.compare("ult", wrapped, index), OUT_OF_RANGE, IndexError)  # true only if the sum carried
        t.set(counted, wrapped)
    return t.get(counted)


def ends(t: Context, size: str, span: Span) -> tuple[str, str]:
    """Where a slice begins and where it stops, as `slice.indices` has them."""
    start, stop, step = span
    by_direction = partial(_by_direction, t, step)
    low, high = by_direction("0", "-1"), by_direction(size, t.raw("sub", size, 1))

    def clamped(index: str | None, default: str) -> str:
        if index is None:
            return default
        index = t.select(t.compare("slt", index, 0), t.raw("add", index, size), index)
        return _limited(t, "max", _limited(t, "min", index, high), low)

    return clamped(start, by_direction(low, high)), clamped(stop, by_direction(high, low))


def bounds(t: Context, size: str, span: Span) -> tuple[str, str]:
    """Where a slice begins and how many items it has."""
    first, last = ends(t, size, span)
    distance = _by_direction(t, span.step, t.raw("sub", last, first), t.raw("sub", first, last))
    stride = _by_direction(t, span.step, span.step, t.raw("sub", 0, span.step))
    count = t.raw("sdiv", t.raw("add", distance, t.raw("sub", stride, 1)), stride)
    return first, _limited(t, "max", count, "0")


def _by_direction(t: Context, step: str, forward: str, backward: str) -> str:
    if (known := literal(step)) is None:
        return t.select(t.compare("sgt", step, 0), forward, backward)
    return forward if known > 0 else backward


def _limited(t: Context, which: str, one: str, other: str) -> str:
    return t.op(f"call i64 @llvm.s{which}.i64(i64 {one}, i64 {other})")
