"""Writes one LLVM function. Every word is an i64, named by a register or spelt as a literal."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from statesearch.compiler.ir.blocks import Block, keep_in_memory
from statesearch.compiler.ir.module import PLACE_SHIFT, Cause, Fact, Module, Note
from statesearch.errors import CannotCompile

# Scratch memory begins with these words. The rest is for the values that one call makes.
FAULT_NUMBER, STATE_POOL, MEMO_POOL = range(3)
ROOM = 3  # the bytes of scratch that a call may use
CLOCK, LAST_TICK = 4, 5  # the address of a word that another thread counts up, and how far it may get
LAST_IDENTITY = 6  # the number of the last object that a hook has made; it counts down
COUNTERS = 7  # the address of the user's counters
SCRATCH_HEADER_BYTES, SCRATCH_BYTES = 64, 96 << 20
SCRATCH_WORDS = SCRATCH_BYTES // 8 + 8
NO_LAST_TICK = 2**63 - 1

_ROUNDS_BETWEEN_LOOKS = 1024  # at that clock
_LONGEST = 60_000  # instructions; beyond this, inlining has run away
_FOLDED: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
}
_NEUTRAL = {"add": "0", "sub": "0", "or": "0", "mul": "1", "sdiv": "1"}
_LIKELY = '!prof !{!"branch_weights", i32 100000, i32 1}'


def literal(word: str) -> int | None:
    return None if word.startswith("%") else int(word)


def is_word(value: object) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


class PathEnds(Exception):
    """Control does not go on from here: it jumped, faulted or was refused."""


class Refused(PathEnds):
    pass


class Held(NamedTuple):
    """A sequence that is held in one word. See `nibbles`."""

    word: str  # this and the next are variables
    address: str
    is_in_memory: str  # a bit, which is known once the whole function is written


class Builder:
    """The function takes `%data`, the packed data, and `%scratch`, memory to use during one call.

    On a fault it writes the fault's number to scratch, and returns `failure`.
    """

    def __init__(self, module: Module, failure: str) -> None:
        self.module, self.failure = module, failure
        self.refusals: list[Note] = []
        self.where = ""
        self.long_texts: dict[str, str] = {}  # the constant string that a register points to
        self.narrow_words: set[str] = set()  # the registers that were read from a narrow sequence
        self.nibbles: dict[str, Held] = {}  # by the register with the address of each
        self.size = 0  # in registers
        self._offsets: dict[str, tuple[str, int]] = {}  # the registers that are another plus a constant
        self._blocks: list[Block] = []
        self._reentered: list[Block] = []  # a jump may come into the middle of these
        self._fault_blocks: dict[Note, Block] = {}
        self.entry = self.new_block()
        self.block = self._body = self.new_block()
        self.top = self.variable(self.raw("add", "%scratch", SCRATCH_HEADER_BYTES))  # of scratch in use
        self._rounds = self.variable(0)  # of the loops that may be long

    def text(self, signature: str) -> str:
        if self.nibbles:
            self._note_addresses_in_use()
        keep_in_memory(self._reentered, self._blocks, self.entry)
        self.entry.lines.append(f"br label %{self._body.name}")
        body = "".join(
            f"{b.name}:\n  " + "\n  ".join(b.lines or ["unreachable"]) + "\n" for b in self._blocks
        )
        return f"define {signature} {{\n{body}}}\n"

    def _note_addresses_in_use(self) -> None:
        """A register that nothing uses is named only once."""
        named = Counter(re.findall(r"%r\d+", " ".join(line for b in self._blocks for line in b.lines)))
        for address, held in self.nibbles.items():
            self.entry.lines.append(f"{held.is_in_memory} = icmp ne i64 {named[address]}, 1")

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    @contextmanager
    def reentered(self) -> Iterator[None]:
        """The code that is written within the block may be left, and come back to, at several points."""
        first = len(self._blocks)
        yield
        self._reentered += self._blocks[first:]

    def register(self) -> str:
        self.size += 1
        if self.size > _LONGEST:
            raise CannotCompile(f"{self.where}: too much code to inline; call big helpers from fewer places")
        return f"%r{self.size}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        name = self.register()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def raw(self, opcode: str, a: str | int, b: str | int) -> str:
        """Unchecked arithmetic, for addresses and lengths."""
        a, b = str(a), str(b)
        if _NEUTRAL.get(opcode) == b:
            return a
        if opcode in _FOLDED and a[0] != "%" != b[0] and is_word(folded := _FOLDED[opcode](int(a), int(b))):
            return str(folded)
        result = self.op(f"{opcode} i64 {a}, {b}")
        if opcode == "add" and b[0] != "%":
            base, offset = self._offsets.get(a, (a, 0))
            self._offsets[result] = base, offset + int(b)
        return result

    def compare(self, predicate: str, a: str | int, b: str | int) -> str:
        return self.op(f"icmp {predicate} i64 {a}, {b}")

    def select(self, bit: str, a: str | int, b: str | int, kind: str = "i64") -> str:
        return self.op(f"select i1 {bit}, {kind} {a}, {kind} {b}")

    def unlikely(self, bit: str) -> str:
        return self.op(f"call i1 @llvm.expect.i1(i1 {bit}, i1 false)")

    def pointer(self, address: str, offset: str | int = 0, kind: str = "i64") -> str:
        """Addresses a fixed distance apart get one base, so that LLVM can tell that they do not overlap."""
        base, distance = self._offsets.get(address, (address, 0))
        start = self.op(f"inttoptr i64 {base} to ptr")
        if distance:
            start = self.op(f"getelementptr i8, ptr {start}, i64 {distance}")
        return start if str(offset) == "0" else self.op(f"getelementptr {kind}, ptr {start}, i64 {offset}")

    def load(self, address: str, offset: str | int = 0, kind: str = "i64", fixed: bool = False) -> str:
        """Read memory. LLVM may hoist a `fixed` read, of data that no search changes, out of loops."""
        pointer = self.pointer(address, offset, kind)
        return self.op(f"load {kind}, ptr {pointer}, align 1{', !invariant.load !{}' if fixed else ''}")

    def load_within(self, address: str, offset: int, span: range) -> str:
        """A fixed word that is known to lie in a span, which lets LLVM leave out loops and checks."""
        if len(span) == 1:
            return str(span[0])
        promise = f"!invariant.load !{{}}, !range !{{i64 {span.start}, i64 {span.stop}}}"
        return self.op(f"load i64, ptr {self.pointer(address, offset, 'i64')}, {promise}")

    def store(self, word: str | int, address: str, offset: str | int = 0, kind: str = "i64") -> None:
        self.do(f"store {kind} {word}, ptr {self.pointer(address, offset, kind)}, align 1")

    def declare(self, count: int = 1, kind: str = "i64") -> str:
        """Room on the machine's stack, which LLVM turns into registers where it can."""
        name = self.register()
        self.entry.lines.append(f"{name} = alloca {kind}, i32 {count}")
        return name

    def variable(self, word: str | int) -> str:
        name = self.declare()
        self.set(name, word)
        return name

    def set(self, variable: str, word: str | int) -> None:
        self.do(f"store i64 {word}, ptr {variable}")

    def get(self, variable: str) -> str:
        return self.op(f"load i64, ptr {variable}")

    def allocate(self, count: str, size: int) -> str:
        """Scratch memory for `count` items, with room after it for a copy to overshoot."""
        reason = "more temporary memory than one call may use"
        if literal(count) is None or not 0 <= int(count) < SCRATCH_BYTES:
            self.check(self.compare("ult", count, SCRATCH_BYTES), reason)
        start = self.get(self.top)
        top = self.raw("add", start, self.raw("and", self.raw("add", self.raw("mul", count, size), 31), -16))
        room = self.load("%scratch", ROOM, fixed=True)
        self.check(self.compare("ult", self.raw("sub", top, "%scratch"), room), reason)
        self.set(self.top, top)
        return start

    def look_at_the_clock(self) -> None:
        """Fault if this call has gone on for too long."""
        self.module.facts.add(Fact.LOOKS_AT_THE_CLOCK)
        now = self.op(f"load volatile i64, ptr {self.pointer(self.load('%scratch', CLOCK))}")
        self.check(self.compare("sle", now, self.load("%scratch", LAST_TICK)), Cause.OVERRUN)

    def count_round(self) -> None:
        """End a round of a loop that may be long. Now and then, that looks at the clock."""
        rounds = self.raw("add", self.get(self._rounds), 1)
        self.set(self._rounds, rounds)
        with self.when(
            self.unlikely(self.compare("eq", self.raw("and", rounds, _ROUNDS_BETWEEN_LOOKS - 1), 0))
        ):
            self.look_at_the_clock()

    def copy(self, target: str, source: str, size: str) -> None:
        """Copy bytes 16 at a time, so it may read and write up to 15 too many."""
        with self.counting(size, 16) as at:
            chunk = self.load(self.raw("add", source, at), 0, "<16 x i8>")
            self.store(chunk, self.raw("add", target, at), 0, "<16 x i8>")

    def jump(self, target: Block) -> None:
        self.do(f"br label %{target.name}")

    def fork(self, bit: str) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {bit}, label %{yes.name}, label %{no.name}")
        return yes, no

    @contextmanager
    def when(self, bit: str) -> Iterator[None]:
        """A plain branch that changes no Python variable."""
        self.block, after = self.fork(bit)
        try:
            yield
            self.jump(after)
        except PathEnds:
            pass
        self.block = after

    @contextmanager
    def counting(self, stop: str, step: int = 1) -> Iterator[str]:
        """A plain loop that changes no Python variable."""
        counter, head = self.variable(0), self.new_block()
        self.jump(head)
        self.block = head
        index = self.get(counter)
        with self.when(self.compare("slt", index, stop)):
            yield index
            self.set(counter, self.raw("add nsw", index, step))
            self.jump(head)
            raise PathEnds

    def check(self, bit: str, reason: str, error: type | None = None) -> None:
        """Fault unless the bit is set. `error` is the exception that Python raises there, if it is known."""
        fine = self.new_block()
        self.do(f"br i1 {bit}, label %{fine.name}, label %{self._fault_block(reason).name}, {_LIKELY}")
        fine.first, self.block = self.block.first or self.block, fine

    def fault(self, reason: str, error: type | None = None) -> NoReturn:
        self.jump(self._fault_block(reason))
        raise PathEnds

    def refuse(self, what: str, where: str = "") -> NoReturn:
        """Give up on this path. A later pass, knowing more, may get through; the last one must.

        Where a value is of several kinds and only some are refused, this becomes a fault.
        """
        self.refusals.append(Note(where or self.where, what))
        self.jump(self._fault_block(what.partition(";")[0] or "a refusal"))
        raise Refused

    def pass_on_fault(self, is_fine: str) -> None:
        """After a call. If the callee faulted and does not know the user's line, it is this one."""
        note = Note(self.where, "")
        if note not in self._fault_blocks:
            here, self.block = self.block, self.new_block()
            self._fault_blocks[note] = self.block
            if self.where:
                number = self.load("%scratch", FAULT_NUMBER)
                placed = self.raw("or", number, self.module.faults.place(self.where))
                self.store(
                    self.select(self.compare("ult", number, 1 << PLACE_SHIFT), placed, number),
                    "%scratch",
                    FAULT_NUMBER,
                )
            self.do(f"ret {self.failure}")
            self.block = here
        self.check(is_fine, "")

    def _fault_block(self, reason: str) -> Block:
        note = Note(self.where, reason)
        if note not in self._fault_blocks:
            here, self.block = self.block, self.new_block()
            self.store(self.module.faults.number(note), "%scratch", FAULT_NUMBER)
            self.do(f"ret {self.failure}")
            self._fault_blocks[note], self.block = self.block, here
        return self._fault_blocks[note]
