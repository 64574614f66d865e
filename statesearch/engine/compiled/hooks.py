"""Translates a space's hooks into the native functions that the kernels call."""

import os
from functools import partial

from attrs import frozen

from statesearch.compiler import arithmetic
from statesearch.compiler.bindings import Bindings
from statesearch.compiler.builder import Value, integer
from statesearch.compiler.flow import Guesses
from statesearch.compiler.primitives import number
from statesearch.compiler.rows import Layout, Rows, can_decode, learnt
from statesearch.compiler.sequences import widen
from statesearch.compiler.shapes import FLOAT, INT, NEVER, Number, Opaque, Shape
from statesearch.compiler.statements import Translator
from statesearch.compiler.unit import Entry, Unit, translate
from statesearch.engine.compiled.context import COST, FAULTED, NO_NUMBER, NO_ROOM, PLACE, REFUSED, ROW
from statesearch.engine.loops import Space
from statesearch.problem import Problem

_ON_ROW = "i64 %data, i64 %scratch, i64 %row"
# Each is described in `context`. Every argument and result is a word, whatever its bits stand for.
_PARAMETERS = {
    "expand": f"{_ON_ROW}, i64 %entries, i64 %end, ptr %machine",
    "is_goal": _ON_ROW,
    "estimate": _ON_ROW,
    "estimate_after": "i64 %data, i64 %scratch, i64 %h, i64 %row, i64 %entry",
    "priority": "i64 %data, i64 %scratch, i64 %g, i64 %h",
    "state_index": _ON_ROW,
}
_GIVE_NUMBERS = ("estimate", "estimate_after", "priority")
_REPLAYED = Opaque("an action that is not made of numbers and strings; use a tuple of those")


@frozen
class Hooks:
    unit: Unit
    bindings: Bindings
    state: Shape
    action: Shape | None  # None if Python must replay a path to get its actions
    cost: Shape
    amount: type  # what costs and estimates are in memory: `int` or `float`


def translate_hooks(space: Space, layout: Layout, fixed: bool, may_be_whole: bool, seconds: float) -> Hooks:
    """With `fixed`, the lengths of the state's tuples are built in; otherwise they are data.

    With `may_be_whole`, costs and estimates stay integers if none can be a float.
    """
    bindings, guesses = Bindings(space, 1 + len(layout.lengths), Problem, seconds), Guesses()
    writer = _Writer(space, layout, fixed, may_be_whole, guesses)
    entries = [
        Entry(
            f"i64 @hook_{name}({parameters})",
            f"i64 {NO_NUMBER if name in _GIVE_NUMBERS else FAULTED}",
            partial(writer.write, name),
        )
        for name, parameters in _PARAMETERS.items()
    ]
    unit = translate(bindings, guesses, entries)
    bindings.release()
    action = writer.action()
    width = f"add i64 0, {layout.words}" if fixed else "load i64, ptr %p, !invariant.load !{}"
    text = unit.text + "".join(
        f"define i64 @hook_{name}(i64 %data) alwaysinline {{\n  %p = inttoptr i64 %data to ptr\n"
        f"  %width = {width}\n  %words = add i64 %width, {extra}\n  ret i64 %words\n}}\n"
        for name, extra in (("row_words", 0), ("entry_words", ROW + action.words))
    )
    listing = f"{_ON_ROW}, i64 %entries, i64 %end"
    text += (
        f"define i64 @hook_list_moves({listing}) noinline {{\n"
        f"  %count = call i64 @hook_expand({listing}, ptr null)\n  ret i64 %count\n}}\n"
        f"define i64 @hook_has_priority(i64 %data) alwaysinline {{\n"
        f"  ret i64 {int(space.priority is not None)}\n}}\n"
        "declare i64 @kernel_take(ptr, i64)\n"
    )
    state, cost = learnt(guesses, layout.shape), guesses.shapes.get("cost", INT)
    amount = int if writer.is_whole() else float
    return Hooks(
        Unit(text, unit.faults), bindings, state, None if action is _REPLAYED else action, cost, amount
    )


class _Writer:
    def __init__(
        self, space: Space, layout: Layout, fixed: bool, may_be_whole: bool, guesses: Guesses
    ) -> None:
        self._space, self._layout, self._fixed, self._guesses = space, layout, fixed, guesses
        self._may_be_whole = may_be_whole

    def _learnt(self, what: str) -> Number:
        """The types of the costs, or of the estimates, as far as they are known."""
        shape = self._guesses.shapes.get(what, INT)
        assert isinstance(shape, Number)
        return shape

    def is_whole(self) -> bool:
        return self._may_be_whole and not (self._learnt("cost").real or self._learnt("estimate").real)

    def _amount(self, t: Translator, value: Value, what: str) -> tuple[str, str]:
        """A cost or an estimate, as a double and as the word that the kernel takes."""
        value = number(t, value)
        self._guesses.learn(what, value.shape)
        double = arithmetic.to_double(t, value)
        return double, value.word if self.is_whole() else arithmetic.from_double(t, double).word

    def _as_in_python(self, t: Translator, word: str, what: str) -> Value:
        """Python hands over its own kind of number, whatever NumPy type the hook returned."""
        if self._learnt(what).real:
            return Value(FLOAT, (word,))
        return integer(word if self.is_whole() else t.op(f"fptosi double {_double(t, word)} to i64"))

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

        def leave_if(bit: str, code: int) -> None:
            taken, t.block = t.fork(t.op(f"call i1 @llvm.expect.i1(i1 {bit}, i1 false)"))
            taken.lines.append(f"ret i64 {code}")

        def emit(move: Value) -> None:
            action, child, cost = t.unpack(move, 3)
            self._guesses.learn("action", action.shape)
            action = widen(t, action, self.action())
            double, amount = self._amount(t, cost, "cost")
            t.check(t.op(f"fcmp oge double {double}, 0.0"), "a cost that is negative or not a number")
            entry = t.get(cursor)
            row = t.raw("add", entry, 8 * ROW)
            extras = t.raw("add", row, t.raw("mul", self._width, 8))
            t.set(cursor, t.raw("add", extras, 8 * len(action.words)))
            leave_if(t.compare("ugt", t.get(cursor), "%end"), NO_ROOM)
            self._rows.write(row, child)
            for k, word in enumerate(action.words):
                t.store(word, extras, k)
            t.store(t.get(count), entry, PLACE)
            t.store(amount, entry, COST)
            t.set(count, t.raw("add", t.get(count), 1))
            with t.when(t.op("icmp ne ptr %machine, null")):
                answer = t.op(f"call i64 @kernel_take(ptr %machine, i64 {entry})")
                leave_if(t.compare("eq", answer, REFUSED), REFUSED)

        successors = self._hook(t, "successors")
        assert successors
        t.call_into(successors, self._rows.read("%row"), lambda moves: t.iterate(moves, emit))
        return f"i64 {t.get(count)}"

    def _is_goal(self, t: Translator) -> str:
        hook = self._hook(t, "is_goal")
        return f"i64 {t.truth(t.call(hook, self._rows.read('%row'))).word if hook else 0}"

    def _as_estimate(self, t: Translator, value: Value) -> Value:
        double, word = self._amount(t, value, "estimate")
        t.check(t.op(f"fcmp ord double {double}, 0.0"), "an estimate that is not a number")
        return integer(word)

    def _plain_estimate(self, t: Translator, row: str) -> Value:
        hook = self._hook(t, "heuristic")
        return self._as_estimate(t, t.call(hook, self._rows.read(row)) if hook else integer(0))

    def _estimate(self, t: Translator) -> str:
        return f"i64 {self._plain_estimate(t, '%row').word}"

    def _estimate_after(self, t: Translator) -> str:
        child = t.raw("add", "%entry", 8 * ROW)
        hook = self._hook(t, "heuristic_after")
        if hook is None:
            return f"i64 {self._plain_estimate(t, child).word}"

        def incremental() -> Value:
            before = self._as_in_python(t, "%h", "estimate")
            if self._learnt("estimate").real and self._learnt("estimate").whole:
                before = Value(Number(frozenset([float, int])), before.words)
            extras = t.raw("add", child, t.raw("mul", self._width, 8))
            action = Value(self.action(), tuple(t.load(extras, k) for k in range(self.action().words)))
            states = self._rows.read("%row"), self._rows.read(child)
            return self._as_estimate(t, t.call(hook, before, states[0], action, states[1]))

        def plain() -> Value:
            return integer(t.op(f"call i64 @hook_estimate(i64 %data, i64 %scratch, i64 {child}) noinline"))

        # The bits of a float are above zero just when the float is.
        return f"i64 {t.choose(t.from_bit(t.compare('sgt', '%h', 0)), incremental, plain).word}"

    def _priority(self, t: Translator) -> str:
        hook = self._hook(t, "priority")
        if hook is None:
            return "i64 0"
        g, h = self._as_in_python(t, "%g", "cost"), self._as_in_python(t, "%h", "estimate")
        double = arithmetic.to_double(t, number(t, t.call(hook, g, h)))
        t.check(t.op(f"fcmp ord double {double}, 0.0"), "a priority that is not a number")
        return f"i64 {arithmetic.from_double(t, double).word}"

    def _state_index(self, t: Translator) -> str:
        hook = self._hook(t, "state_index")
        return f"i64 {t.index(t.call(hook, self._rows.read('%row'))) if hook else -1}"


def _double(t: Translator, word: str) -> str:
    return t.op(f"bitcast i64 {word} to double")


def where_is(hook: object) -> str:
    """The file and line of a hook, for messages that concern no one line of it."""
    code = getattr(hook, "__code__", None) or getattr(getattr(type(hook), "__call__", None), "__code__", None)  # noqa: B004
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}" if code else "a hook"
