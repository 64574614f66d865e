"""Up to 16 items from 0 to 15, as the nibbles of one word. The first item is the lowest.

A processor takes many cycles to change a byte and read the whole back. So a short tuple or list that comes
from such a word is read from the word, and changed there. It still has an address, for all other code, but
its bytes are written only if such code turns up.
"""

from statesearch.compiler.ir.builder import Builder, Held
from statesearch.compiler.ir.module import Cause

MOST_ITEMS = BOUND = 16
_ONES = 0x1111111111111111
_HIGH_BITS = 8 * _ONES - 2**64  # as a signed word


def hold(b: Builder, word: str) -> str:
    """The address of a new sequence with these items."""
    held = Held(b.variable(word), b.variable(0), b.register())
    with b.when(held.is_in_memory):
        b.set(held.address, b.allocate(str(MOST_ITEMS), 1))
    _write_bytes(b, held)
    address = b.get(held.address)
    b.nibbles[address] = held
    return address


def word_at(b: Builder, address: str) -> str:
    return b.get(b.nibbles[address].word)


def item(b: Builder, address: str, index: str) -> str:
    return b.raw("and", b.raw("lshr", word_at(b, address), b.raw("mul", index, 4)), 15)


def set_item(b: Builder, address: str, index: str, new: str) -> None:
    b.check(b.compare("ult", new, BOUND), Cause.OVER_A_NIBBLE)
    shift = b.raw("mul", index, 4)
    cleared = b.raw("and", word_at(b, address), b.raw("xor", b.raw("shl", 15, shift), -1))
    b.set(b.nibbles[address].word, b.raw("or", cleared, b.raw("shl", new, shift)))
    _write_bytes(b, b.nibbles[address])


def first_items(b: Builder, address: str, count: str) -> str:
    """With zeros in place of the others. There is one at least."""
    return b.raw("and", word_at(b, address), b.raw("lshr", -1, b.raw("sub", 64, b.raw("mul", count, 4))))


def find(b: Builder, address: str, wanted: str) -> str:
    """Where a number first stands, or 16. Subtracting one borrows first at the lowest nibble that is zero."""
    differences = b.raw("xor", word_at(b, address), b.raw("mul", wanted, _ONES))
    borrows = b.raw("and", b.raw("sub", differences, _ONES), b.raw("xor", differences, -1))
    first = b.op(f"call i64 @llvm.cttz.i64(i64 {b.raw('and', borrows, _HIGH_BITS)}, i1 false)")
    return b.select(b.compare("ult", wanted, BOUND), b.raw("lshr", first, 2), MOST_ITEMS)


def _write_bytes(b: Builder, held: Held) -> None:
    with b.when(held.is_in_memory):
        pairs = b.op(f"zext <8 x i8> {b.op(f'bitcast i64 {b.get(held.word)} to <8 x i8>')} to <8 x i16>")
        both = b.op(f"or <8 x i16> {pairs}, {b.op(f'shl <8 x i16> {pairs}, splat (i16 4)')}")
        b.store(b.op(f"and <8 x i16> {both}, splat (i16 {0x0F0F})"), b.get(held.address), 0, "<8 x i16>")


def gathered(b: Builder, address: str) -> str:
    """The word for 16 bytes."""
    pairs = b.load(address, 0, "<8 x i16>")
    all_bits = b.op(f"call i16 @llvm.vector.reduce.or.v8i16(<8 x i16> {pairs})")
    b.check(b.op(f"icmp eq i16 {b.op(f'and i16 {all_bits}, {0xF0F0 - 2**16}')}, 0"), Cause.OVER_A_NIBBLE)
    both = b.op(f"or <8 x i16> {pairs}, {b.op(f'lshr <8 x i16> {pairs}, splat (i16 4)')}")
    return b.op(f"bitcast <8 x i8> {b.op(f'trunc <8 x i16> {both} to <8 x i8>')} to i64")
