"""Works on 16 narrow items at a time."""

from statesearch.compiler.ir.builder import Builder, literal
from statesearch.compiler.ir.module import Cause

_LANES = f"<{', '.join(f'i8 {lane}' for lane in range(16))}>"


def _fits_byte(b: Builder, word: str) -> str:
    return b.compare("ult", b.raw("add", word, 128), 256)


def as_byte(b: Builder, word: str) -> str:
    b.check(_fits_byte(b, word), Cause.TOO_WIDE)
    return b.op(f"trunc i64 {word} to i8")


def _splat(b: Builder, word: str) -> str:
    byte = b.op(f"insertelement <16 x i8> poison, i8 {b.op(f'trunc i64 {word} to i8')}, i64 0")
    return b.op(f"shufflevector <16 x i8> {byte}, <16 x i8> poison, <16 x i32> zeroinitializer")


def set_byte(b: Builder, address: str, count: str, index: str, word: str) -> None:
    """It writes all 16, because a processor stalls on reading many bytes after writing one."""
    b.check(_fits_byte(b, word), Cause.TOO_WIDE)
    is_one_chunk = (literal(count) or 17) <= 16  # at a fixed address, LLVM keeps it in a register
    chunk = address if is_one_chunk else b.raw("add", address, b.raw("and", index, -16))
    here = b.op(f"icmp eq <16 x i8> {_splat(b, b.raw('and', index, 15))}, {_LANES}")
    old = b.load(chunk, 0, "<16 x i8>")
    new = b.op(f"select <16 x i1> {here}, <16 x i8> {_splat(b, word)}, <16 x i8> {old}")
    b.store(new, chunk, 0, "<16 x i8>")


def clear_after(b: Builder, address: str, count: str) -> None:
    """Write zeros from the last of one or more items to the end of its 16. This too writes all 16."""
    last = b.raw("sub", count, 1)
    chunk = b.raw("add", address, b.raw("and", last, -16))
    is_item = b.op(f"icmp uge <16 x i8> {_splat(b, b.raw('and', last, 15))}, {_LANES}")
    old = b.load(chunk, 0, "<16 x i8>")
    new = b.op(f"select <16 x i1> {is_item}, <16 x i8> {old}, <16 x i8> zeroinitializer")
    b.store(new, chunk, 0, "<16 x i8>")


def find_byte(b: Builder, address: str, count: str, wanted: str) -> str:
    """Where a number first stands, or a place past the end."""
    pattern, found = _splat(b, wanted), b.variable(count)
    with b.counting(count, 16) as at:
        equal = b.op(f"icmp eq <16 x i8> {b.load(b.raw('add', address, at), 0, '<16 x i8>')}, {pattern}")
        places = b.op(f"select <16 x i1> {equal}, <16 x i8> {_LANES}, <16 x i8> splat (i8 -1)")
        lane = b.op(f"zext i8 {b.op(f'call i8 @llvm.vector.reduce.umin.v16i8(<16 x i8> {places})')} to i64")
        here, before = b.select(b.compare("ult", lane, 16), b.raw("add", at, lane), count), b.get(found)
        b.set(found, b.select(b.compare("ult", here, before), here, before))
    return b.select(_fits_byte(b, wanted), b.get(found), count)
