"""Calls that are inlined. A generator's body is translated around the loop that reads it."""

from __future__ import annotations

import ast
import os
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NoReturn, cast

from attrs import Factory, define, field, frozen

from statesearch.compiler import operators, prelude
from statesearch.compiler.data.bindings import Bindings, Slot
from statesearch.compiler.data.equality import only_sums_hashes
from statesearch.compiler.data.source import Definition, survey
from statesearch.compiler.flow import Flow, Handler
from statesearch.compiler.guesses import Guesses
from statesearch.compiler.ir import native
from statesearch.compiler.ir.builder import literal
from statesearch.compiler.ir.module import Module
from statesearch.compiler.prelude.stubs import ROUTINES, UNCHECKED
from statesearch.compiler.shapes import Body, Context, Keywords, Label, Shape, Value, Variable
from statesearch.compiler.types.absent import NO_VALUE, UNSET, UNSETTLED, Postponed
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.methods import special
from statesearch.compiler.types.numbers import boolean
from statesearch.compiler.types.records import Record
from statesearch.compiler.walk.arguments import match_arguments

_CONSUMED = Value(UNSET)
_RETURN = ast.Return(None)
_file_name = lru_cache(maxsize=64)(os.path.basename)  # it is asked for at every node of a syntax tree
_DEEPEST = 40
MOST_COPIED = 600  # registers; up to here, a copy that knows its item is worth its size


@frozen
class Function(Shape):
    """A function's syntax tree, with what its names mean."""

    node: Definition
    owner: Known  # the Python function whose globals and closure it sees
    parent: Frame | None = field(default=None, eq=lambda frame: frame and frame.number)
    defaults: tuple[tuple[str | int, Value], ...] = ()  # by name, or by place from the end

    @property
    def name(self) -> str:
        return "function"

    @property
    def is_ours(self) -> bool:
        return self.owner.is_built_in

    @property
    def has_plain_defaults(self) -> bool:
        values = [value for _, value in self.defaults]
        return all(each.shape.is_storable and None not in map(literal, each.words) for each in values)

    @property
    def is_storable(self) -> bool:
        """Not if it sees the variables of a call that may be made again while it is kept."""
        frames = (holder(self.parent, name) for name in survey(self.node).free)
        return self.has_plain_defaults and not any(frame and frame.is_in_loop for frame in frames)

    def free_variables(self) -> list[Variable]:
        holders = ((holder(self.parent, name), name) for name in sorted(survey(self.node).free))
        return [(frame.number, name) for frame, name in holders if frame]

    @property
    def sees_reassigned_variable(self) -> bool:
        holders = ((holder(self.parent, name), name) for name in survey(self.node).free)
        return any(frame and name in survey(frame.function.node).reassigned for frame, name in holders)

    def truth(self, t: Context, value: Value) -> Value | None:
        return boolean(True)

    def call(self, t: Context, value: Value, arguments: Sequence[Value], keywords: Keywords) -> Value | None:
        return enter(cast(Walker, t), self, arguments, keywords)


@define(eq=False)
class Generator(Shape):
    function: Function
    arguments: dict[str, Value]
    caller: Frame | None
    loops: list[int]
    used: bool = False
    is_read_to_the_end: bool = False

    @property
    def name(self) -> str:
        return "generator"

    @property
    def is_storable(self) -> bool:
        return False

    def truth(self, t: Context, value: Value) -> Value | None:
        return boolean(True)

    def iterate(self, t: Context, value: Value, body: Body, node: Hashable) -> Value | None:
        """Translate it, with a copy of the body at each `yield`; or, if those grow big, with one for all."""
        walker = cast(Walker, t)
        if self.used or not set(walker.loops) <= set(self.loops):
            t.refuse("an iterator that may be read twice; put its items in a list, and index that")
        self.used = True
        reader, where, handlers, place = walker.current, t.where, walker.handlers, t.place(Generator)
        one_body, copies = t.guesses.want((place, "one body")), t.guesses.want((place, "copies"))
        sizes: list[int] = []

        def consume(item: Value) -> None:
            with walker.running(reader), t.handling(handlers), t.inside(node):
                t.where = t.where if reader is None or reader.function.is_ours else where
                body(item)

        def consume_here(item: Value) -> None:
            if sum(sizes) > MOST_COPIED and not copies.is_wanted:
                one_body.demand()  # so another pass follows
                return
            before = t.size
            try:
                consume(item)
            finally:
                sizes.append(t.size - before)

        def consume_any(item: Value) -> None:
            """Items that have no one shape may be refused together, though each could be used alone."""
            earlier = len(t.refusals)
            try:
                consume(item)
            finally:
                if any(note.reason != UNSETTLED for note in t.refusals[earlier:]):
                    copies.demand()

        def produce(on_yield: Body) -> None:
            with t.handling((Handler((StopIteration,), None), *handlers)):  # Python makes that a RuntimeError
                frame = Frame(self.function, self.arguments, self.caller, on_yield)
                frame.is_read_to_the_end = self.is_read_to_the_end
                run(walker, frame)

        if one_body.is_wanted and not copies.is_wanted:
            walker.share(node, produce, consume_any)
        else:
            produce(consume_here)
        return NO_VALUE


@frozen
class ContextManager(Shape):
    """What a function under `contextlib.contextmanager` returns."""

    generator: Generator

    @property
    def name(self) -> str:
        return "context manager"

    @property
    def is_storable(self) -> bool:
        return False


@define(eq=False)
class Frame:
    function: Function
    arguments: dict[str, Value]
    caller: Frame | None
    on_yield: Body | None = None
    on_return: Body | None = None
    number: int = 0
    is_in_loop: bool = False
    is_bookkeeping: bool = False  # whether its current statement may read counters
    has_asked_a_memo: bool = False
    is_read_to_the_end: bool = False  # whether it is a generator that is sure not to be left at a `yield`
    returns: Label = Factory(list)
    loops: list[tuple[Label, Label]] = Factory(list)  # where `break` and `continue` go


class Walker(Flow):
    """Where the walk is, and the ways in to its parts, which call one another."""

    def __init__(self, module: Module, guesses: Guesses, bindings: Bindings, failure: str) -> None:
        super().__init__(module, guesses, failure)
        self.bindings = bindings
        self.current: Frame | None = None
        self.consumer: Body | None = None  # of the next call's result
        self.recursions: dict[Hashable, Any] = {}  # the real functions whose bodies this one is in
        self.depth = "0"  # of those functions, while running
        self.goes_past_refusals = False
        self.has_memo_pool = True
        self.is_behind_a_cache = self.is_hashing_a_key = False
        self.sources: dict[Value, int] = {}  # the `id` of the data that each was read from
        self.has_dict_display = False

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, body: list[ast.stmt]) -> None: ...

    @abstractmethod
    def call_real(self, function: Function, arguments: dict[str, Value]) -> Value:
        """Call a routine or a recursive function, which is not inlined."""

    @abstractmethod
    def for_callee(self, guesses: Guesses) -> Walker:
        """Another like this one, for the body of a real function."""

    @property
    def frame(self) -> Frame:
        assert self.current
        return self.current

    @property
    def is_unchecked(self) -> bool:
        return self.current is not None and self.current.function.owner.value in UNCHECKED

    @property
    def is_summing_hashes(self) -> bool:
        return self.is_hashing_a_key and only_sums_hashes(self.frame.function.node)

    @property
    def is_after_a_memo(self) -> bool:
        """Whether this code may be skipped if a memo or a cache has the answer."""
        return self.is_behind_a_cache or any(frame.has_asked_a_memo for frame in self._callers())

    def is_within(self, functions: tuple[str, ...]) -> bool:
        return any(getattr(frame.function.node, "name", "") in functions for frame in self._callers())

    def _callers(self) -> Iterator[Frame]:
        frame = self.current
        while frame:
            yield frame
            frame = frame.caller

    def note_memo(self) -> None:
        frame = self.frame.caller if self.frame.function.is_ours else self.frame
        assert frame
        frame.has_asked_a_memo = True

    @contextmanager
    def behind_a_cache(self) -> Iterator[None]:
        outer, self.is_behind_a_cache = self.is_behind_a_cache, True
        try:
            yield
        finally:
            self.is_behind_a_cache = outer

    def packed(self, slot: Slot) -> Value:
        words = tuple(self.load("%data", slot.offset + k, fixed=True) for k in range(slot.shape.words))
        self.sources[Value(slot.shape, words)] = slot.source
        return Value(slot.shape, words)

    def symbol(self, name: str, address: int) -> str:
        """An address in this process. The code has only its name, and so can be cached."""
        native.provide(name, address)
        holder = self.module.name(name)
        self.module.define(
            holder, f"@{name} = external constant i64\n{holder} = private constant ptr @{name}\n"
        )
        return self.op(f"ptrtoint ptr {self.op(f'load ptr, ptr {holder}')} to i64")

    def locate(self, node: ast.stmt | ast.expr | ast.pattern | Definition) -> None:
        """Messages name the user's line, never one of the prelude."""
        owner = self.frame.function.owner
        if not owner.is_built_in and node is not _RETURN:
            self.where = f"{_file_name(owner.value.__code__.co_filename)}:{node.lineno}"

    @contextmanager
    def running(self, frame: Frame | None) -> Iterator[None]:
        outer, self.current, where = self.current, frame, self.where
        try:
            yield
        finally:
            self.current, self.where = outer, where

    def call_into(self, call: Callable[[], Value], consume: Body) -> None:
        """Use a call's result at each `return`, so that one may give a list and another a generator."""
        self.consumer = consume
        result = call()
        self.consumer = None
        if result is not _CONSUMED:
            consume(result)


def holder(frame: Frame | None, name: str) -> Frame | None:
    """The frame in which a name is local."""
    while frame and name not in survey(frame.function.node).names:
        frame = frame.function.parent
    return frame


def enter(t: Walker, function: Function, arguments: Sequence[Value], keywords: Keywords) -> Value:
    consumer, t.consumer = t.consumer, None
    named = match_arguments(t, function.node, arguments, keywords, lambda which: _default(t, function, which))
    is_routine = function.parent is None and function.owner.value in ROUTINES
    if is_routine or (not function.is_ours and t.guesses.want(function.node).is_wanted):
        return t.call_real(function, named)
    if survey(function.node).yields:
        for name in _read_at_once(function):
            named[name] = _watched(t, operators.start_iterating(t, named[name]))
        return Value(Generator(function, named, t.current, list(t.loops)))
    if consumer is None or isinstance(function.node, ast.Lambda):
        return run(t, Frame(function, named, t.current))
    run(t, Frame(function, named, t.current, on_return=consumer))
    return _CONSUMED


def _read_at_once(function: Function) -> list[str]:
    """The parameters of a generator function that stands for an iterator, on which Python calls `iter` now.

    Those are a comprehension's first iterable, and any that the prelude annotates as `Iterable`.
    """
    spec = function.node.args
    return [
        each.arg
        for each in spec.posonlyargs + spec.args
        if each.arg == ".0"
        or (function.is_ours and each.annotation and ast.unparse(each.annotation) == "Iterable[Any]")
    ]


def _watched(t: Walker, source: Value) -> Value:
    """Python raises if a dict, a set or a deque changes its size once an iterator over it has been made."""
    is_watched = special(t, source, "__iter__", ours=True) and isinstance(source.shape, Record)
    if is_watched and any(part.may_change for part in source.shape.within()):
        return t.use(prelude.sequences.unless_resized, source, operators.length(t, source))
    return source


def _default(t: Walker, function: Function, which: str | int) -> Value:
    if function.parent:
        return dict(function.defaults)[which]
    holder_name = "__kwdefaults__" if isinstance(which, str) else "__defaults__"
    return t.reach(
        function.owner, ("default", which), lambda f: getattr(f, holder_name)[which], constant=True
    )


def run(t: Walker, frame: Frame) -> Value:
    """Translate a function's body.

    A local that may be unset would need a flag in every loop. Few are ever read so, and so they are
    postponed: it is only when one is, that this function's get their flags.
    """
    node = frame.function.node
    _notice_recursion(t, frame)
    frame.is_in_loop = bool(t.loops or t.recursions)
    with t.inside(node) as frame.number, t.running(frame):
        names, flags = survey(node).names, t.guesses.want(frame.number)
        # Setting it in a loop would make it `is_shared`, and learning that would take another pass.
        unset = Value(UNSET if flags.is_wanted else Postponed(frozenset([flags]), is_shared=True))
        for name in names:
            t.variables[frame.number, name] = frame.arguments.get(name, unset)
        t.locate(node)
        if isinstance(node, ast.Lambda):
            result = t.evaluate(node.body)
        else:
            t.follow(frame.returns, lambda: t.execute([*node.body, _RETURN]))
            result = t.land(frame.returns)
    if not any(isinstance(each, Function | Generator) for each in result.shape.within()):
        for name in names:
            t.variables.pop((frame.number, name), None)
    return result


def return_(t: Walker, value: Value) -> NoReturn:
    if t.frame.on_return:
        with t.handling(()):
            t.frame.on_return(value)
        value = NO_VALUE
    t.leave(t.frame.returns, value)


def identity(function: Function, arguments: dict[str, Value]) -> Hashable:
    """A helper that is called again with another function or object is not recursive."""
    known = [each.shape for each in arguments.values() if isinstance(each.shape, Known | Function)]
    return function, tuple(known)


def _notice_recursion(t: Walker, frame: Frame) -> None:
    caller, depth = frame.caller, 0
    while caller:
        is_repeated = caller.function.node is frame.function.node and not frame.function.is_ours
        if is_repeated and identity(caller.function, caller.arguments) == identity(
            frame.function, frame.arguments
        ):
            t.guesses.want(frame.function.node).demand()
            t.refuse("this recursion; use a loop, with a list as the stack")
        if depth > _DEEPEST:
            t.refuse("calls that nest this deeply; use a loop, with a list as the stack")
        caller, depth = caller.caller, depth + 1


def define_function(t: Walker, node: Definition) -> Value:
    """A lambda, a nested function or a comprehension."""
    spec = node.args
    defaults: list[tuple[str | int, Value]] = list(
        enumerate(map(t.evaluate, spec.defaults), -len(spec.defaults))
    )
    for each, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
        if default:
            defaults.append((each.arg, t.evaluate(default)))
    return Value(Function(node, t.frame.function.owner, t.frame, tuple(defaults)))
