"""Tuples, lists and arrays in memory, and moving a value into a wider shape."""

import numpy as np

from statesearch.compiler import arithmetic
from statesearch.compiler.builder import Builder, Value, literal
from statesearch.compiler.shapes import (
    NEVER,
    UNSET,
    Absent,
    Array,
    List,
    Maybe,
    Number,
    Opaque,
    Record,
    Seq,
    Shape,
    join_all,
)

OUT_OF_RANGE = "an index out of range"
_LANES = f"<{', '.join(f'i8 {lane}' for lane in range(16))}>"


def widen(b: Builder, value: Value, shape: Shape) -> Value:
    """The same value in a shape that `join` has made from its own."""
    old = value.shape
    if old == shape or isinstance(shape, Opaque):
        return Value(shape, value.words[: shape.words])
    match old, shape:
        case Absent(), Maybe():
            return Value(shape, ("2" if old == UNSET else "1", *["0"] * shape.inner.words))
        case Maybe(), Maybe():
            words = [b.variable(0) for _ in range(shape.inner.words)]
            with b.when(b.compare("eq", value.word, 0)):
                inner = widen(b, Value(old.inner, value.words[1:]), shape.inner)
                for variable, word in zip(words, inner.words, strict=True):
                    b.set(variable, word)
            return Value(shape, (value.word, *map(b.get, words)))
        case _, Maybe():
            return Value(shape, ("0", *widen(b, value, shape.inner).words))
        case Number(), Number() if shape.real and not old.real:
            return arithmetic.from_double(b, arithmetic.to_double(b, value), shape)
        case (Number(), Number()) | (List(), List()):
            return Value(shape, value.words)
        case Record(), Record():
            parts = [widen(b, *pair) for pair in zip(value.items, shape.items, strict=True)]
            return Value(shape, tuple(word for part in parts for word in part.words))
        case Seq(), Seq() if (old.item, old.narrow) == (shape.item, shape.narrow):
            return Value(shape, value.words)
        case Record() | Seq() | List(), Seq():
            return concatenate(b, shape, value)
    # An empty list's item, or a pass that has not yet learnt the final shape.
    return Value(shape, ("0",) * shape.words)


def item_shape(shape: Shape) -> Shape:
    if isinstance(shape, Record):
        return join_all(shape.items)
    assert isinstance(shape, Seq | List)
    return shape.item


def item_bytes(shape: Seq | List) -> int:
    return 1 if shape.narrow else 8 * shape.item.words


def extent(b: Builder, value: Value) -> tuple[str, str]:
    """The address and the length."""
    if isinstance(value.shape, List) and value.shape.grows:
        return b.load(value.word), b.load(value.word, 1)
    return value.words[0], value.words[1]


def length(b: Builder, value: Value) -> str:
    return str(len(value.shape.items)) if isinstance(value.shape, Record) else extent(b, value)[1]


def position(b: Builder, index: str, size: str) -> str:
    """Count a negative index from the end, and fault if it is out of range."""
    place = b.variable(index)
    with b.when(b.op(f"call i1 @llvm.expect.i1(i1 {b.compare('uge', index, size)}, i1 false)")):
        wrapped = b.raw("add", index, size)
        b.check(b.compare("ult", wrapped, index), OUT_OF_RANGE)  # true only if the sum carried
        b.set(place, wrapped)
    return b.get(place)


def read(b: Builder, shape: Seq | List, address: str, index: str) -> Value:
    if shape.narrow:
        return Value(shape.item, (b.op(f"sext i8 {b.load(address, index, 'i8')} to i64"),))
    start = b.raw("mul", index, shape.item.words)
    return Value(shape.item, tuple(b.load(address, b.raw("add", start, k)) for k in range(shape.item.words)))


def write(b: Builder, shape: Seq | List, address: str, index: str, item: Value) -> None:
    item = widen(b, item, shape.item)
    if shape.narrow:
        b.check(b.compare("ult", b.raw("add", item.word, 128), 256), b.TOO_WIDE)
        b.store(b.op(f"trunc i64 {item.word} to i8"), address, index, "i8")
        return
    start = b.raw("mul", index, shape.item.words)
    for k, word in enumerate(item.words):
        b.store(word, address, b.raw("add", start, k))


def overwrite(b: Builder, shape: List, address: str, count: str, index: str, item: Value) -> None:
    """Change one item. Bytes go 16 at a time: a processor stalls on reading many after writing one."""
    if not shape.narrow:
        write(b, shape, address, index, item)
        return
    b.check(b.compare("ult", b.raw("add", item.word, 128), 256), b.TOO_WIDE)
    is_one_chunk = (literal(count) or 17) <= 16  # at a fixed address, LLVM keeps it in a register
    chunk = address if is_one_chunk else b.raw("add", address, b.raw("and", index, -16))
    here = b.op(f"icmp eq <16 x i8> {_splat(b, b.raw('and', index, 15))}, {_LANES}")
    old = b.load(chunk, 0, "<16 x i8>")
    b.store(
        b.op(f"select <16 x i1> {here}, <16 x i8> {_splat(b, item.word)}, <16 x i8> {old}"),
        chunk,
        0,
        "<16 x i8>",
    )


def _splat(b: Builder, word: str) -> str:
    byte = b.op(f"insertelement <16 x i8> poison, i8 {b.op(f'trunc i64 {word} to i8')}, i64 0")
    return b.op(f"shufflevector <16 x i8> {byte}, <16 x i8> poison, <16 x i32> zeroinitializer")


def get(b: Builder, value: Value, index: str) -> Value:
    shape = value.shape
    if isinstance(shape, Array):
        return _get_from_array(b, shape, value, position(b, index, value.words[1]))
    if isinstance(shape, Record) and literal(index) in range(-len(shape.items), len(shape.items)):
        return value.items[int(index)]
    common = item_shape(shape)
    if common == NEVER:
        b.fault(OUT_OF_RANGE)
    place = position(b, index, length(b, value))
    if isinstance(shape, Seq | List):
        return read(b, shape, extent(b, value)[0], place)
    words, *others = (widen(b, item, common).words for item in value.items)
    for k, other in enumerate(others, 1):
        chosen = b.compare("eq", place, k)
        words = tuple(b.select(chosen, *pair) for pair in zip(other, words, strict=True))
    return Value(common, words)


def _get_from_array(b: Builder, shape: Array, value: Value, place: str) -> Value:
    dtype = np.dtype(shape.dtype)
    if shape.dimensions > 1:
        for size in (*value.words[2:], str(dtype.itemsize)):
            place = b.raw("mul", place, size)
        row = Array(shape.dtype, shape.dimensions - 1, shape.item)
        return Value(row, (b.raw("add", value.word, place), *value.words[2:]))
    kind = "float" if dtype == np.float32 else f"i{8 * dtype.itemsize}"
    word = b.load(value.word, place, kind, fixed=True)
    if kind == "float":
        return arithmetic.from_double(b, b.op(f"fpext float {word} to double"), shape.item)
    if dtype.kind == "b":
        word = b.from_bit(b.op(f"icmp ne i8 {word}, 0")).word
    elif kind != "i64":
        word = b.op(f"{'sext' if dtype.kind == 'i' else 'zext'} {kind} {word} to i64")
    elif dtype.kind == "u":
        b.check(b.compare("sge", word, 0), arithmetic.OVERFLOW)
    return Value(shape.item, (word,))


def copy_items(b: Builder, shape: Seq | List, address: str, source: Value) -> None:
    """Write all of a sequence's items at an address. May overshoot by 15 bytes."""
    if isinstance(source.shape, Record):
        for place, item in enumerate(source.items):
            write(b, shape, address, str(place), item)
        return
    assert isinstance(source.shape, Seq | List)
    start, count = extent(b, source)
    if (source.shape.item, source.shape.narrow) == (shape.item, shape.narrow):
        _copy_bytes(b, address, start, b.raw("mul", count, item_bytes(shape)))
    else:
        with b.counting(count) as k:
            write(b, shape, address, k, read(b, source.shape, start, k))


def _copy_bytes(b: Builder, target: str, source: str, size: str) -> None:
    with b.counting(size, 16) as at:
        chunk = b.load(b.raw("add", source, at), 0, "<16 x i8>")
        b.store(chunk, b.raw("add", target, at), 0, "<16 x i8>")


def create(b: Builder, shape: Seq | List, count: str) -> tuple[Value, str]:
    """A new sequence, and the address at which to write its items."""
    if not (isinstance(shape, List) and shape.grows):
        address = b.allocate(count, item_bytes(shape))
        return Value(shape, (address, count)), address
    header, capacity = b.allocate("3", 8), b.raw("add", count, 16)
    address = b.allocate(capacity, item_bytes(shape))
    for k, word in enumerate((address, count, capacity)):
        b.store(word, header, k)
    return Value(shape, (header, "0")), address


def concatenate(b: Builder, shape: Seq | List, *parts: Value) -> Value:
    counts = [length(b, part) for part in parts]
    result, address = create(b, shape, counts[0] if len(parts) == 1 else b.raw("add", *counts))
    for part, count in zip(parts, counts, strict=True):
        copy_items(b, shape, address, part)
        address = b.raw("add", address, b.raw("mul", count, item_bytes(shape)))
    return result


def resize(b: Builder, value: Value, count: str) -> None:
    """Set the length of a list that grows. New items are left for the caller to write."""
    assert isinstance(value.shape, List)
    address, old = extent(b, value)
    with b.when(b.compare("ugt", count, b.load(value.word, 2))):
        capacity = b.raw("mul", count, 2)
        moved = b.allocate(capacity, item_bytes(value.shape))
        _copy_bytes(b, moved, address, b.raw("mul", old, item_bytes(value.shape)))
        b.store(moved, value.word)
        b.store(capacity, value.word, 2)
    b.store(count, value.word, 1)


def bounds(b: Builder, size: str, start: str | None, stop: str | None, step: int) -> tuple[str, str]:
    """Where a slice begins and how many items it has, by the rules of `slice.indices`."""
    low, high = ("0", size) if step > 0 else ("-1", b.raw("sub", size, 1))

    def clamp(index: str | None, default: str) -> str:
        if index is None:
            return default
        index = b.select(b.compare("slt", index, 0), b.raw("add", index, size), index)
        return b.select(
            b.compare("slt", index, low), low, b.select(b.compare("sgt", index, high), high, index)
        )

    first = clamp(start, low if step > 0 else high)
    last = clamp(stop, high if step > 0 else low)
    span = b.raw("sub", last, first) if step > 0 else b.raw("sub", first, last)
    count = b.raw("sdiv", b.raw("add", span, abs(step) - 1), abs(step))
    return first, b.select(b.compare("sgt", count, 0), count, 0)


def take(b: Builder, source: Value, shape: Seq | List, first: str, count: str, step: int) -> Value:
    assert isinstance(source.shape, Seq | List)
    start = extent(b, source)[0]
    if step == 1 and source.shape == shape and isinstance(shape, Seq):
        return Value(shape, (b.raw("add", start, b.raw("mul", first, item_bytes(shape))), count))
    result, address = create(b, shape, count)
    with b.counting(count) as k:
        write(b, shape, address, k, read(b, source.shape, start, b.raw("add", first, b.raw("mul", k, step))))
    return result


def find_byte(b: Builder, source: Value, wanted: str) -> str:
    """Where a number first stands in a narrow sequence, or a place past its end. Tests 16 at a time."""
    address, count = extent(b, source)
    pattern = _splat(b, wanted)
    found = b.variable(count)
    with b.counting(count, 16) as at:
        equal = b.op(f"icmp eq <16 x i8> {b.load(b.raw('add', address, at), 0, '<16 x i8>')}, {pattern}")
        places = b.op(f"select <16 x i1> {equal}, <16 x i8> {_LANES}, <16 x i8> splat (i8 -1)")
        lane = b.op(f"zext i8 {b.op(f'call i8 @llvm.vector.reduce.umin.v16i8(<16 x i8> {places})')} to i64")
        here, before = b.select(b.compare("ult", lane, 16), b.raw("add", at, lane), count), b.get(found)
        b.set(found, b.select(b.compare("ult", here, before), here, before))
    return b.select(b.compare("ult", b.raw("add", wanted, 128), 256), b.get(found), count)
