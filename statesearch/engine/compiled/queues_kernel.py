"""The two queues behind the compiled frontier: buckets for small whole keys, and a heap for the rest."""

from statesearch.compiler.kernels.structs import (
    Int32,
    Pointer,
    address_of,
    bits_of,
    float_with_bits,
    precedes,
    struct,
    trailing_zeros,
    view,
)
from statesearch.engine.loops import NONE

TIE_BITS = 8
BUCKET_KEYS, BUCKET_TIES = 4096, 1 << TIE_BITS
PLACES = 1 << 16
ITEM_BYTES = 24
_SIGN = -(2**63)
_NODE_BITS = 0xFFFFFFFF


@struct
class Link:
    node: Int32
    next: Int32


@struct
class Buckets:
    """There is one for each key and tie. It is a ring of links, and points at the last of them."""

    last_links: Pointer[Int32]
    occupied: Pointer[int]  # a bit for each bucket
    first_word: int  # no bit is set outside these words
    last_word: int
    links: Pointer[Link]
    used: int
    room: int
    free_link: int

    def fits(self, key: float, tie: float) -> bool:
        return 0 <= key < BUCKET_KEYS and 0 <= tie < BUCKET_TIES and int(key) == key and int(tie) == tie

    def add(self, node: int, bucket: int, goes_first: int) -> None:
        link = self.free_link
        if link != NONE:
            self.free_link = self.links[link].next
        else:
            link = self.used
            self.used += 1
        self.links[link].node = node
        word, bit = bucket >> 6, 1 << (bucket & 63)
        if self.occupied[word] & bit:
            last = self.links[self.last_links[bucket]]
            self.links[link].next, last.next = last.next, link
            if not goes_first:
                self.last_links[bucket] = link
        else:
            self.occupied[word] |= bit
            self.first_word, self.last_word = min(word, self.first_word), max(word, self.last_word)
            self.links[link].next = self.last_links[bucket] = link

    def first_bucket(self) -> int:
        while self.first_word <= self.last_word:
            bits = self.occupied[self.first_word]
            if bits:
                return self.first_word * 64 + trailing_zeros(bits)
            self.first_word += 1
        return NONE

    def first_node(self, bucket: int) -> int:
        return self.links[self.links[self.last_links[bucket]].next].node

    def pop(self, bucket: int) -> None:
        last = self.last_links[bucket]
        link = self.links[last].next
        if link == last:
            self.occupied[bucket >> 6] &= ~(1 << (bucket & 63))
        self.links[last].next = self.links[link].next
        self.links[link].next, self.free_link = self.free_link, link


def sortable(number: float) -> int:
    """Bits that sort, unsigned, as the floats do."""
    bits = bits_of(number + 0.0)  # which makes -0.0 into 0.0
    return bits ^ (bits >> 63 | _SIGN)


def unsorted(bits: int) -> float:
    return float_with_bits(bits ^ (~bits >> 63 | _SIGN))


@struct
class Item:
    key: int
    tie: int
    rank: int  # its age, and below that its node

    def order(self) -> tuple[int, int, int]:
        return self.key, self.tie, self.rank

    def node(self) -> int:
        return self.rank & _NODE_BITS


@struct
class Heap:
    """A small table remembers where each node was last put, by the low bits of its number.

    So a node that improves can mostly move up, and need not have a second entry.
    """

    items: Pointer[Item]
    size: int
    room: int
    places: Pointer[Int32]
    added: int

    def add(self, node: int, key: float, tie: float, goes_first: int, may_move_up: bool) -> None:
        self.added += 1
        order = sortable(key), sortable(tie), ((-self.added if goes_first else self.added) << 32) + node
        at = self.places[node & (PLACES - 1)]
        if not (may_move_up and at < self.size and self.items[at].node() == node):
            at = self.size
            self.size += 1
        elif not precedes(order, self.items[at].order()):
            return
        self._rise(at, order)

    def pop(self) -> None:
        """Move the hole down to a leaf and let the last entry rise from there: one comparison a level."""
        self.size -= 1
        # Each level waits for the one before, so `left` counts in bytes, which spares a multiplication.
        first, size, at, left = address_of(self.items), self.size, 0, ITEM_BYTES
        while left < ITEM_BYTES * size:
            step = precedes(view(Item, first + ITEM_BYTES + left).order(), view(Item, first + left).order())
            self._put(at, view(Item, first + left + (-step & ITEM_BYTES)).order())
            at, left = 2 * at + 1 + step, 2 * left + ITEM_BYTES + (-step & 2 * ITEM_BYTES)
        self._rise(at, self.items[size].order())

    def _rise(self, at: int, order: tuple[int, int, int]) -> None:
        while at > 0:
            parent = self.items[(at - 1) >> 1].order()
            if not precedes(order, parent):
                break
            self._put(at, parent)
            at = (at - 1) >> 1
        self._put(at, order)

    def _put(self, at: int, order: tuple[int, int, int]) -> None:
        item = self.items[at]
        item.key, item.tie, item.rank = order
        self.places[order[2] & (PLACES - 1)] = at
