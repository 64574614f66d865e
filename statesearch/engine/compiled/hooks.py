"""Translates a space's hooks into the native functions that the kernels call."""

import operator
import os
from functools import partial

from attrs import frozen

from statesearch.compiler import arithmetic
from statesearch.compiler.bindings import Bindings
from statesearch.compiler.builder import Value, integer, real
from statesearch.compiler.flow import Guesses
from statesearch.compiler.primitives import number
from statesearch.compiler.rows import Layout, Rows, can_decode, learnt
from statesearch.compiler.sequences import widen
from statesearch.compiler.shapes import INT, NEVER, Number, Opaque, Shape
from statesearch.compiler.statements import Translator
from statesearch.compiler.unit import Entry, Unit, translate
from statesearch.engine.compiled.blocks import COST, FAULTED, NO_ROOM, ROW
from statesearch.engine.loops import Space
from statesearch.problem import Problem

_ON_ROW = ["i64 %data", "i64 %scratch", "i64 %row"]
SIGNATURES = {
    "row_words": ("i64", ["i64 %data"]),
    "entry_words": ("i64", ["i64 %data"]),
    "expand": ("i64", [*_ON_ROW, "i64 %entries", "i64 %end"]),
    "expand_aside": ("i64", [*_ON_ROW, "i64 %entries", "i64 %end"]),  # the same, off the hot path
    "is_goal": ("i64", _ON_ROW),
    "estimate": ("double", _ON_ROW),
    "estimate_after": ("double", ["i64 %data", "i64 %scratch", "double %h", "i64 %row", "i64 %entry"]),
    "state_index": ("i64", _ON_ROW),
}
_NAN = "0x7FF8000000000000"
_REPLAYED = Opaque("an action that is not made of numbers and strings; use a tuple of those")


@frozen
class Hooks:
    unit: Unit
    bindings: Bindings
    state: Shape
    action: Shape | None  # None if Python must replay a path to get its actions
    cost: Shape


def translate_hooks(space: Space, layout: Layout, fixed: bool) -> Hooks:
    """With `fixed`, the lengths of the state's tuples are built in; otherwise they are data."""
    bindings, guesses = Bindings(space, 1 + len(layout.lengths), Problem), Guesses()
    writer = _Writer(space, layout, fixed, guesses)
    entries = [
        Entry(
            _signature(name),
            f"double {_NAN}" if "estimate" in name else f"i64 {FAULTED}",
            partial(writer.write, name),
        )
        for name in ("expand", "is_goal", "estimate", "estimate_after", "state_index")
    ]
    unit = translate(bindings, guesses, entries)
    bindings.release()
    action = writer.action()
    width = f"add i64 0, {layout.words}" if fixed else "load i64, ptr %p, !invariant.load !{}"
    text = unit.text + "".join(
        f"define {_signature(name)} alwaysinline {{\n  %p = inttoptr i64 %data to ptr\n  %width = {width}\n"
        f"  %words = add i64 %width, {extra}\n  ret i64 %words\n}}\n"
        for name, extra in (("row_words", 0), ("entry_words", ROW + action.words))
    )
    text += (
        f"define {_signature('expand_aside')} noinline {{\n"
        f"  %count = call i64 @hook_expand({', '.join(SIGNATURES['expand'][1])})\n  ret i64 %count\n}}\n"
    )
    cost = guesses.shapes.get("cost", INT)
    return Hooks(
        Unit(text, unit.faults),
        bindings,
        learnt(guesses, layout.shape),
        None if action is _REPLAYED else action,
        cost,
    )


def _signature(name: str) -> str:
    return f"{SIGNATURES[name][0]} @hook_{name}({', '.join(SIGNATURES[name][1])})"


class _Writer:
    def __init__(self, space: Space, layout: Layout, fixed: bool, guesses: Guesses) -> None:
        self._space, self._layout, self._fixed, self._guesses = space, layout, fixed, guesses

    def action(self) -> Shape:
        shape = self._guesses.shapes.get("action", NEVER)
        return shape if can_decode(shape) else _REPLAYED

    def write(self, name: str, t: Translator) -> str:
        sizes = [self._layout.words, *self._layout.lengths]
        self._width, *lengths = (
            str(size) if self._fixed else t.load("%data", k, fixed=True) for k, size in enumerate(sizes)
        )
        self._rows = Rows(t, self._layout.shape, lengths)
        return str(getattr(self, f"_{name}")(t))

    def _hook(self, t: Translator, name: str) -> Value | None:
        hook = t.attribute(Value(t.bindings.root), name)
        t.where = where_is(getattr(self._space, name))
        return None if getattr(self._space, name) is None else hook

    def _expand(self, t: Translator) -> str:
        cursor, count = t.variable("%entries"), t.variable(0)

        def emit(move: Value) -> None:
            action, child, cost = t.unpack(move, 3)
            self._guesses.learn("action", action.shape)
            action = widen(t, action, self.action())
            cost = number(t, cost)
            self._guesses.learn("cost", cost.shape)
            amount = arithmetic.to_double(t, cost)
            t.check(t.op(f"fcmp oge double {amount}, 0.0"), "a cost that is negative or not a number")
            entry = t.get(cursor)
            row = t.raw("add", entry, 8 * ROW)
            extras = t.raw("add", row, t.raw("mul", self._width, 8))
            t.set(cursor, t.raw("add", extras, 8 * len(action.words)))
            full, t.block = t.fork(t.compare("ugt", t.get(cursor), "%end"))
            full.lines.append(f"ret i64 {NO_ROOM}")
            t.store(amount, entry, COST, "double")
            self._rows.write(row, child)
            for k, word in enumerate(action.words):
                t.store(word, extras, k)
            t.set(count, t.raw("add", t.get(count), 1))

        successors = self._hook(t, "successors")
        assert successors
        t.call_into(successors, self._rows.read("%row"), lambda moves: t.iterate(moves, emit))
        return f"i64 {t.get(count)}"

    def _is_goal(self, t: Translator) -> str:
        hook = self._hook(t, "is_goal")
        return f"i64 {t.truth(t.call(hook, self._rows.read('%row'))).word if hook else 0}"

    def _as_estimate(self, t: Translator, value: Value) -> Value:
        value = number(t, value)
        self._guesses.learn("estimate", value.shape)
        double = arithmetic.to_double(t, value)
        t.check(t.op(f"fcmp ord double {double}, 0.0"), "an estimate that is not a number")
        return arithmetic.from_double(t, double)

    def _plain_estimate(self, t: Translator, row: str) -> Value:
        hook = self._hook(t, "heuristic")
        return self._as_estimate(t, t.call(hook, self._rows.read(row)) if hook else integer(0))

    def _estimate(self, t: Translator) -> str:
        return f"double {arithmetic.to_double(t, self._plain_estimate(t, '%row'))}"

    def _estimate_after(self, t: Translator) -> str:
        child = t.raw("add", "%entry", 8 * ROW)
        hook = self._hook(t, "heuristic_after")
        if hook is None:
            return f"double {arithmetic.to_double(t, self._plain_estimate(t, child))}"
        h, learnt = arithmetic.from_double(t, "%h"), self._guesses.shapes.get("estimate", INT)

        def incremental() -> Value:
            assert isinstance(learnt, Number)
            # The engines hand over a Python number, whatever NumPy type the heuristic returned.
            if learnt.real:
                before = Value(Number(frozenset([float, int] if learnt.whole else [float])), h.words)
            else:
                before = integer(t.op("fptosi double %h to i64"))
            extras = t.raw("add", child, t.raw("mul", self._width, 8))
            action = Value(self.action(), tuple(t.load(extras, k) for k in range(self.action().words)))
            return self._as_estimate(
                t, t.call(hook, before, self._rows.read("%row"), action, self._rows.read(child))
            )

        def plain() -> Value:
            double = t.op(f"call double @hook_estimate(i64 %data, i64 %scratch, i64 {child}) noinline")
            return arithmetic.from_double(t, double)

        result = t.choose(arithmetic.compare(t, operator.gt, h, real(0)), incremental, plain)
        return f"double {arithmetic.to_double(t, result)}"

    def _state_index(self, t: Translator) -> str:
        hook = self._hook(t, "state_index")
        return f"i64 {t.index(t.call(hook, self._rows.read('%row'))) if hook else -1}"


def where_is(hook: object) -> str:
    """The file and line of a hook, for messages that concern no one line of it."""
    code = getattr(hook, "__code__", None) or getattr(getattr(type(hook), "__call__", None), "__code__", None)  # noqa: B004
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}" if code else "a hook"
