"""Writes one LLVM function. Every word is an i64, named by a register or spelt as a literal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from attrs import Factory, define, frozen

from statesearch.compiler.data import float_word
from statesearch.compiler.shapes import BOOL, FLOAT, INT, NONE, Opaque, Record, Shape
from statesearch.errors import CannotCompile

_LONGEST = 60_000  # instructions; beyond this, inlining has run away


@frozen
class Value:
    shape: Shape
    words: tuple[str, ...] = ()

    @property
    def word(self) -> str:
        return self.words[0]

    @property
    def items(self) -> list["Value"]:
        assert isinstance(self.shape, Record)
        parts, at = [], 0
        for item in self.shape.items:
            parts.append(Value(item, self.words[at : at + item.words]))
            at += item.words
        return parts


def literal(word: str) -> int | None:
    return None if word.startswith("%") else int(word)


def integer(word: str | int) -> Value:
    return Value(INT, (str(word),))


def boolean(truth: bool) -> Value:
    return Value(BOOL, (str(int(truth)),))


def real(number: float) -> Value:
    return Value(FLOAT, (str(float_word(number)),))


def record(items: Sequence[Value], cls: type = tuple, names: tuple[str, ...] = ()) -> Value:
    shape = Record(tuple(item.shape for item in items), cls, names)
    return Value(shape, tuple(word for item in items for word in item.words))


NO_VALUE = Value(NONE)


class PathEnds(Exception):
    """Control does not go on from here: it jumped, faulted or was refused."""


@define(eq=False)
class Block:
    name: str
    lines: list[str] = Factory(list)


class Builder:
    """The function takes `%data`, the packed data, and `%scratch`, memory to use during one call.

    On a fault it writes the fault's number to the first word of scratch and returns `failure`.
    """

    SCRATCH_BYTES = 32 << 20
    TOO_WIDE = "a number that does not fit the byte that was guessed for it"

    def __init__(self, faults: list[str], failure: str) -> None:
        self.faults = faults
        self.refusals: list[str] = []
        self.where = ""
        self._failure = failure
        self._registers = 0
        self._blocks: list[Block] = []
        self._fault_blocks: dict[str, Block] = {}
        self._entry = self.new_block()
        self.block = self._body = self.new_block()
        self._top = self.variable(self.op("add i64 %scratch, 16"))

    def text(self, signature: str) -> str:
        self._entry.lines.append(f"br label %{self._body.name}")
        body = "".join(
            f"{b.name}:\n  " + "\n  ".join(b.lines or ["unreachable"]) + "\n" for b in self._blocks
        )
        return f"define {signature} alwaysinline {{\n{body}}}\n"

    def new_block(self) -> Block:
        self._blocks.append(Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]

    def register(self) -> str:
        self._registers += 1
        if self._registers > _LONGEST:
            raise CannotCompile(f"{self.where}: too much code to inline; call big helpers from fewer places")
        return f"%r{self._registers}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def op(self, instruction: str) -> str:
        name = self.register()
        self.do(f"{name} = {instruction}")
        return name

    def raw(self, opcode: str, a: str | int, b: str | int) -> str:
        """Unchecked arithmetic, for addresses and lengths."""
        return self.op(f"{opcode} i64 {a}, {b}")

    def compare(self, predicate: str, a: str | int, b: str | int) -> str:
        return self.op(f"icmp {predicate} i64 {a}, {b}")

    def select(self, bit: str, a: str | int, b: str | int, kind: str = "i64") -> str:
        return self.op(f"select i1 {bit}, {kind} {a}, {kind} {b}")

    def from_bit(self, bit: str) -> Value:
        return Value(BOOL, (self.op(f"zext i1 {bit} to i64"),))

    def pointer(self, address: str, offset: str | int = 0, kind: str = "i64") -> str:
        return self.op(f"getelementptr {kind}, ptr {self.op(f'inttoptr i64 {address} to ptr')}, i64 {offset}")

    def load(self, address: str, offset: str | int = 0, kind: str = "i64", fixed: bool = False) -> str:
        """Read memory. LLVM may hoist a `fixed` read, of data that no search changes, out of loops."""
        pointer = self.pointer(address, offset, kind)
        return self.op(f"load {kind}, ptr {pointer}, align 1{', !invariant.load !{}' if fixed else ''}")

    def store(self, word: str | int, address: str, offset: str | int = 0, kind: str = "i64") -> None:
        self.do(f"store {kind} {word}, ptr {self.pointer(address, offset, kind)}, align 1")

    def declare(self) -> str:
        name = self.register()
        self._entry.lines.append(f"{name} = alloca i64")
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
        self.check(self.compare("ult", count, self.SCRATCH_BYTES), reason)
        start = self.get(self._top)
        top = self.raw("add", start, self.raw("and", self.raw("add", self.raw("mul", count, size), 31), -16))
        self.check(self.compare("ult", self.raw("sub", top, "%scratch"), self.SCRATCH_BYTES), reason)
        self.set(self._top, top)
        return start

    def jump(self, target: Block) -> None:
        self.do(f"br label %{target.name}")

    def fork(self, bit: str) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {bit}, label %{yes.name}, label %{no.name}")
        return yes, no

    @contextmanager
    def when(self, bit: str) -> Iterator[None]:
        self.block, after = self.fork(bit)
        yield
        self.jump(after)
        self.block = after

    @contextmanager
    def counting(self, stop: str, step: int = 1) -> Iterator[str]:
        """A plain loop that changes no Python variable."""
        counter, head = self.variable(0), self.new_block()
        self.jump(head)
        self.block = head
        index = self.get(counter)
        self.block, after = self.fork(self.compare("slt", index, stop))
        yield index
        self.set(counter, self.raw("add nsw", index, step))
        self.jump(head)
        self.block = after

    def check(self, bit: str, reason: str) -> None:
        """Fault unless the bit is set."""
        fine = self.new_block()
        likely = '!prof !{!"branch_weights", i32 100000, i32 1}'
        self.do(f"br i1 {bit}, label %{fine.name}, label %{self._fault_block(reason).name}, {likely}")
        self.block = fine

    def fault(self, reason: str) -> NoReturn:
        self.jump(self._fault_block(reason))
        raise PathEnds

    def opaque(self, what: str) -> Value:
        """A value that is refused, naming this line, only if something depends on it."""
        return Value(Opaque(what, self.where))

    def refuse(self, what: str, where: str = "") -> NoReturn:
        """Give up on this path. A later pass, knowing more, may get through; the last one must."""
        self.refusals.append(f"{where or self.where}: cannot compile {what}")
        self.do("unreachable")
        raise PathEnds

    def _fault_block(self, reason: str) -> Block:
        message = f"{self.where}: {reason}"
        if message not in self._fault_blocks:
            here, self.block = self.block, self.new_block()
            self.store(len(self.faults), "%scratch")
            self.do(f"ret {self._failure}")
            self.faults.append(message)
            self._fault_blocks[message], self.block = self.block, here
        return self._fault_blocks[message]
