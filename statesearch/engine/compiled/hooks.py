"""Translates a space's hooks into the native functions that the kernels call."""

import math
import os
from functools import partial

from attrs import frozen

from statesearch.batched import batched_form
from statesearch.compiler import operators, prelude
from statesearch.compiler.data.bindings import Bindings
from statesearch.compiler.guesses import Guesses
from statesearch.compiler.ir.builder import STATE_POOL
from statesearch.compiler.ir.module import Fact
from statesearch.compiler.needs import NoSharing, has_counters, has_effects
from statesearch.compiler.rows.layout import Layout, Spans
from statesearch.compiler.shapes import Shape, Value
from statesearch.compiler.types.absent import NEVER, Opaque
from statesearch.compiler.types.numbers import (
    EXACT,
    FLOAT,
    INT,
    Number,
    float_word,
    from_bit,
    from_double,
    integer,
    is_real,
    to_double,
)
from statesearch.compiler.types.text import TEXT
from statesearch.compiler.types.tuples import unpack
from statesearch.compiler.types.unions import widen
from statesearch.compiler.unit import Entry, Unit, translate
from statesearch.compiler.walk import counters
from statesearch.compiler.walk.translator import Translator
from statesearch.engine.compiled.kernels.context import COST, FAULTED, NO_NUMBER, NO_ROOM, PLACE, REFUSED, ROW
from statesearch.engine.compiled.states import GuessLayout, States
from statesearch.engine.loops import COST_LIMIT, Space
from statesearch.errors import CannotCompile
from statesearch.problem import Problem

_ON_ROW = "i64 %data, i64 %scratch, i64 %row"
# Each is described in `context`. Every argument and result is a word, whatever its bits stand for.
_PARAMETERS = {
    "expand": f"{_ON_ROW}, i64 %entries, i64 %end, ptr %machine",
    "is_goal": _ON_ROW,
    "estimate": _ON_ROW,
    "estimate_after": "i64 %data, i64 %scratch, i64 %h, i64 %row, i64 %entry",
    "fetch_ahead": _ON_ROW,
    "screen": _ON_ROW,
    "priority": "i64 %data, i64 %scratch, i64 %g, i64 %h, i64 %row",
    "ties": "i64 %data, i64 %scratch, i64 %g, i64 %h, i64 %row",
    "state_index": _ON_ROW,
    "key_words": "i64 %data, i64 %scratch",
    "are_equal": f"{_ON_ROW}, i64 %other",
    "intern": f"{_ON_ROW}, i64 %target",
    "release": "i64 %data, i64 %scratch, i64 %mark",
}
_GIVE_NUMBERS = ("estimate", "estimate_after", "screen", "priority", "ties")
_REPLAYED = Opaque("an action that is not made of numbers and strings; use a tuple of those")
_LONGEST_INLINED = 1200  # registers; a longer hook gains little from inlining, and takes long to compile


@frozen
class CompiledHooks:
    unit: Unit
    bindings: Bindings
    layout: Layout
    action_words: int
    action: Shape | None  # None if Python must replay a path to get its actions
    cost: Shape
    amount: type  # what costs and estimates are in memory: `int` or `float`
    has_effects: bool
    copies_states: bool  # by `deepcopy`
    starts_at_a_float: bool  # whether a start's cost is one


def translate_hooks(
    space: Space, layout: Layout, guess: GuessLayout, spans: Spans | None, may_be_whole: bool, seconds: float
) -> CompiledHooks:
    """The layout is widened to hold every successor. Without `spans`, its runs may have any length.

    With `may_be_whole`, costs and estimates stay integers if none can be a float.
    """
    if batched := batched_form(space.heuristic):
        raise CannotCompile(f"this search asks the Batched heuristic {batched} for one state at a time")
    bindings = Bindings(space, 1 + 3 * len(layout.runs), Problem, seconds)
    bindings.needs = dict.fromkeys(layout.needs)
    states = States(layout, guess, spans, space.is_keyed)
    writer = _Writer(space, states, may_be_whole)
    entries = [
        Entry(
            f"i64 @hook_{name}({parameters})",
            f"i64 {NO_NUMBER if name in _GIVE_NUMBERS else FAULTED}",
            partial(writer.write, name),
        )
        for name, parameters in _PARAMETERS.items()
    ]
    unit = translate(
        bindings,
        entries,
        attributes=lambda size: "noinline" if size > _LONGEST_INLINED else "alwaysinline",
    )
    bindings.release()
    action, layout = writer.action(), states.layout
    widths = () if spans is None else layout.size_spans(spans)[0]
    width = f"add i64 0, {widths[0]}" if len(widths) == 1 else "load i64, ptr %p, !invariant.load !{}"
    text = unit.text + "".join(
        f"define i64 @hook_{name}(i64 %data) alwaysinline {{\n  %p = inttoptr i64 %data to ptr\n"
        f"  %width = {width}\n  %words = add i64 %width, {extra}\n  ret i64 %words\n}}\n"
        for name, extra in (("row_words", 0), ("entry_words", ROW + action.words))
    )
    facts = {
        "has_priority": space.priority is not None,
        "has_ties": space.ties is not None,
        "fetches_ahead": space.fetch_ahead is not None,
        "has_pool": layout.is_pooled,
        "has_real_costs": writer.learnt("cost").real,
    }
    text += "".join(
        f"define i64 @hook_{name}(i64 %data) alwaysinline {{\n  ret i64 {int(answer)}\n}}\n"
        for name, answer in facts.items()
    )
    listing = f"{_ON_ROW}, i64 %entries, i64 %end"
    text += (
        f"define i64 @hook_list_moves({listing}) noinline {{\n"
        f"  %count = call i64 @hook_expand({listing}, ptr null)\n  ret i64 %count\n}}\n"
        "declare i64 @kernel_take(ptr, i64)\n"
    )
    is_fleeting = Fact.BUILDS_TEXT in unit.facts and TEXT in action.within()  # it may have lain in scratch
    return CompiledHooks(
        Unit(text, unit.faults, unit.facts),
        bindings,
        layout,
        action.words,
        None if action is _REPLAYED or is_fleeting else action,
        writer.learnt("cost"),
        int if writer.is_whole() else float,
        has_effects(bindings.needs),
        NoSharing() in bindings.needs,
        starts_at_a_float(space),
    )


def starts_at_a_float(space: Space) -> bool:
    kinds = set(map(type, space.start_costs.values()))
    if not kinds <= {int, float} or max(space.start_costs.values(), default=0) > EXACT:
        raise CannotCompile("cannot compile a start's cost unless it is an integer or a float, up to 2**53")
    return float in kinds


class _Writer:
    shared: Guesses

    def __init__(self, space: Space, states: States, may_be_whole: bool) -> None:
        self._space, self._states, self._may_be_whole = space, states, may_be_whole

    def learnt(self, what: str) -> Number:
        """The types of the costs, or of the estimates, as far as they are known."""
        shape = self.shared.shapes.get(what, INT)
        assert isinstance(shape, Number)
        return shape

    def is_whole(self) -> bool:
        return self._may_be_whole and not (self.learnt("cost").real or self.learnt("estimate").real)

    def _amount(self, t: Translator, value: Value, what: str) -> tuple[str, str]:
        """A cost or an estimate, as a double and as the word that the kernel takes."""
        value = operators.number(t, value)
        if value.shape == INT:  # as `learnt` has taken it to be so far, so no pass has to be made again
            self.shared.shapes.setdefault(what, INT)
        self.shared.learn(what, value.shape)
        double = to_double(t, value)
        return double, value.word if self.is_whole() else from_double(t, double).word

    def _as_in_python(self, t: Translator, word: str, what: str) -> Value:
        """Python hands over its own kind of number, whatever NumPy type the hook returned."""
        if self.learnt(what).real:
            return Value(FLOAT, (word,))
        return integer(
            word if self.is_whole() else t.op(f"fptosi double {to_double(t, Value(FLOAT, (word,)))} to i64")
        )

    def action(self) -> Shape:
        shape = self.shared.shapes.get("action", NEVER)
        return shape if _fits_an_entry(shape) else _REPLAYED

    def write(self, name: str, t: Translator) -> str:
        self.shared = t.bindings.guesses
        self._states.begin(t)
        return str(getattr(self, f"_{name}")(t))

    def _hook(self, t: Translator, name: str) -> Value | None:
        hook = operators.attribute(t, Value(t.bindings.root), name)
        t.where = where_is(getattr(self._space, name))
        return None if getattr(self._space, name) is None else hook

    def _expand(self, t: Translator) -> str:
        cursor, count = t.variable("%entries"), t.variable(0)
        if starts_at_a_float(self._space):
            self.shared.learn("cost", FLOAT)

        def leave_if(bit: str, code: int) -> None:
            taken, t.block = t.fork(t.unlikely(bit))
            taken.lines.append(f"ret i64 {code}")

        def emit(move: Value) -> None:
            with t.handling(()):
                action, child, cost = unpack(t, move, 3)
            self.shared.learn("action", action.shape if _fits_an_entry(action.shape) else _REPLAYED)
            action = widen(t, action, self.action())
            double, amount = self._amount(t, cost, "cost")
            if self.learnt("cost").real:
                # The bits of nearly every float cost are below those of the limit, so one test will do.
                with t.when(t.unlikely(t.compare("uge", amount, float_word(COST_LIMIT)))):
                    _require_not_negative(t, double)
                    is_free = t.op(f"fcmp oeq double {double}, 0.0")  # as -0.0 is
                    is_endless = t.compare("eq", amount, float_word(math.inf))
                    t.check(t.op(f"or i1 {is_free}, {is_endless}"), "a cost that is too big")
            else:
                _require_not_negative(t, double)
            entry = t.get(cursor)
            row = t.raw("add", entry, 8 * ROW)
            extras = t.raw("add", row, t.raw("mul", self._states.width, 8))
            t.set(cursor, t.raw("add", extras, 8 * len(action.words)))
            leave_if(t.compare("ugt", t.get(cursor), "%end"), NO_ROOM)
            self._states.write(t, row, child)
            for k, word in enumerate(action.words):
                t.store(word, extras, k)
            t.store(t.get(count), entry, PLACE)
            t.store(amount, entry, COST)
            t.set(count, t.raw("add", t.get(count), 1))
            with t.when(t.op("icmp ne ptr %machine, null")):
                answer = t.op(f"call i64 @kernel_take(ptr %machine, i64 {entry})")
                leave_if(t.compare("eq", answer, REFUSED), REFUSED)
                t.set(cursor, answer)

        successors = self._hook(t, "successors")
        assert successors
        self._states.refuse_if_unhashable(t)
        state = self._states.read(t, "%row")
        t.call_into(
            lambda: operators.call(t, successors, state), lambda moves: operators.iterate(t, moves, emit)
        )
        return f"i64 {t.get(count)}"

    def _is_goal(self, t: Translator) -> str:
        if has_counters(t.bindings.needs):  # an expansion begins here
            counters.keep_a_copy(t)
        hook = self._hook(t, "is_goal")
        if hook is None:
            return "i64 0"
        return f"i64 {operators.truth(t, self._call_on_row(t, hook)).word}"

    def _call_on_row(self, t: Translator, hook: Value) -> Value:
        return operators.call(t, hook, self._states.read(t, "%row"))

    def _as_estimate(self, t: Translator, value: Value) -> Value:
        double, word = self._amount(t, value, "estimate")
        t.check(t.op(f"fcmp ord double {double}, 0.0"), "an estimate that is not a number")
        return integer(word)

    def _estimate(self, t: Translator) -> str:
        hook = self._hook(t, "heuristic")
        estimate = self._call_on_row(t, hook) if hook else integer(0)
        return f"i64 {self._as_estimate(t, estimate).word}"

    def _estimate_after(self, t: Translator) -> str:
        child = t.raw("add", "%entry", 8 * ROW)
        plain = f"call i64 @hook_estimate(i64 %data, i64 %scratch, i64 {child})"
        hook = self._hook(t, "heuristic_after")
        if hook is None:
            return f"i64 {t.op(plain)}"

        def incremental() -> Value:
            before = self._as_in_python(t, "%h", "estimate")
            if self.learnt("estimate").real and self.learnt("estimate").whole:
                before = Value(Number(frozenset([float, int])), before.words)
            extras = t.raw("add", child, t.raw("mul", self._states.width, 8))
            action = Value(self.action(), tuple(t.load(extras, k) for k in range(self.action().words)))
            states = self._states.read(t, "%row"), self._states.read(t, child)
            return self._as_estimate(t, operators.call(t, hook, before, states[0], action, states[1]))

        # The bits of a float are above zero just when the float is.
        has_estimate = from_bit(t, t.compare("sgt", "%h", 0))
        return f"i64 {t.choose(has_estimate, incremental, lambda: integer(t.op(f'{plain} noinline'))).word}"

    def _fetch_ahead(self, t: Translator) -> str:
        if hook := self._hook(t, "fetch_ahead"):
            self._call_on_row(t, hook)
        return "i64 0"

    def _screen(self, t: Translator) -> str:
        hook = None if has_counters(t.bindings.needs) else self._hook(t, "screen")  # Python screens nothing
        return f"i64 {self._as_estimate(t, self._call_on_row(t, hook)).word if hook else 0}"

    def _priority(self, t: Translator) -> str:
        hook = self._hook(t, "priority")
        return _as_rank(t, to_double(t, self._ranked(t, hook))) if hook else "i64 0"

    def _ties(self, t: Translator) -> str:
        hook = self._hook(t, "ties")
        if hook is None:
            return "i64 0"
        tie = self._ranked(t, hook)
        return _as_rank(t, to_double(t, tie) if is_real(tie) else t.op(f"sitofp i64 {tie.word} to double"))

    def _ranked(self, t: Translator, hook: Value) -> Value:
        g, h = self._as_in_python(t, "%g", "cost"), self._as_in_python(t, "%h", "estimate")
        if self._hook(t, "batched"):  # whose estimates are floats
            h = Value(FLOAT, ("%h",))
        return operators.number(t, operators.call(t, hook, g, h, self._states.read(t, "%row")))

    def _state_index(self, t: Translator) -> str:
        hook = self._hook(t, "state_index")
        return f"i64 {operators.index(t, self._call_on_row(t, hook)) if hook else -1}"

    def _key_words(self, t: Translator) -> str:
        t.where = where_is(self._space.successors)
        return f"i64 {self._states.key_words(t)}"

    def _are_equal(self, t: Translator) -> str:
        t.where = where_is(self._space.successors)
        answer = self._states.are_equal(t, "%row", "%other")
        if t.sources and self._space.backward:  # each half of a search would get the other's data
            t.refuse("an __eq__ that reads more than the states, in a backward search")
        return f"i64 {answer}"

    def _intern(self, t: Translator) -> str:
        t.where = where_is(self._space.successors)
        self._states.intern(t, "%row", "%target")
        return "i64 0"

    def _release(self, t: Translator) -> str:
        if self._states.layout.is_pooled:
            t.use(prelude.pool.release, integer(t.load("%scratch", STATE_POOL)), integer("%mark"))
        return "i64 0"


def _require_not_negative(t: Translator, cost: str) -> None:
    t.check(t.op(f"fcmp oge double {cost}, 0.0"), "a cost that is negative or not a number")


def _as_rank(t: Translator, double: str) -> str:
    t.check(t.op(f"fcmp ord double {double}, 0.0"), "a priority or a tie that is not a number")
    return f"i64 {from_double(t, double).word}"


def _fits_an_entry(action: Shape) -> bool:
    return action.is_exact and all(part is TEXT or not part.has_address for part in action.within())


def where_is(hook: object) -> str:
    """The file and line of a hook, for messages that concern no one line of it."""
    code = getattr(hook, "__code__", None) or getattr(getattr(type(hook), "__call__", None), "__code__", None)  # noqa: B004
    return f"{os.path.basename(code.co_filename)}:{code.co_firstlineno}" if code else "a hook"
