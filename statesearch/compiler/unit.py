"""Runs the translator over a group of functions until their shapes settle."""

from collections.abc import Callable, Sequence

from attrs import frozen

from statesearch.compiler.bindings import Bindings
from statesearch.compiler.builder import PathEnds
from statesearch.compiler.flow import Guesses
from statesearch.compiler.statements import Translator
from statesearch.errors import CannotCompile

_MOST_PASSES = 24


@frozen
class Entry:
    """A native function: its LLVM signature, what it returns on a fault, and what writes its body."""

    signature: str
    failure: str
    write: Callable[[Translator], str]  # returns the operand of the final `ret`


@frozen
class Unit:
    text: str
    faults: list[str]


def translate(
    bindings: Bindings,
    guesses: Guesses,
    entries: Sequence[Entry],
    translator: Callable[..., Translator] = Translator,
) -> Unit:
    for _ in range(_MOST_PASSES):
        before = guesses.snapshot()
        faults: list[str] = []
        texts, refusals = [], []
        for entry in entries:
            t = translator(bindings, guesses, faults, entry.failure)
            try:
                with t.inside(entry.signature):
                    t.do(f"ret {entry.write(t)}")
            except PathEnds:
                pass
            except RecursionError:
                raise CannotCompile(f"{t.where}: cannot compile code or data nested this deeply") from None
            texts.append(t.text(entry.signature))
            refusals += t.refusals
        if guesses.snapshot() == before:
            if refusals:
                raise CannotCompile(refusals[0])
            return Unit("".join(texts) + "declare double @hypot(double, double)\n", faults)
    raise CannotCompile(
        refusals[0] if refusals else "cannot compile a value that nests deeper in every round"
    )
