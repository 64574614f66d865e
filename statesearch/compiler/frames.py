"""Function calls. Each is inlined: a generator's body is translated around the loop that reads it."""

from __future__ import annotations

import ast
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from attrs import Factory, define, frozen

from statesearch.compiler.bindings import Bindings, Known
from statesearch.compiler.builder import NO_VALUE, Value, record
from statesearch.compiler.flow import Flow, Guesses, Label
from statesearch.compiler.shapes import UNSET, Record, Shape, Static
from statesearch.compiler.source import Definition, survey

Keywords = Mapping[str, Value]
_CONSUMED = Value(UNSET)
_RETURN = ast.Return(None)


@frozen(eq=False)
class Function(Static):
    node: Definition
    owner: Known  # the Python function whose globals and closure it sees
    defaults: Callable[[str | int], Value]  # by name, or by place from the end
    parent: Frame | None = None


@frozen
class Method(Static):
    function: Value
    receiver: Value


@define(eq=False)
class Generator(Static):
    function: Function
    arguments: dict[str, Value]
    caller: Frame | None
    loops: list[int]
    used: bool = False


@define(eq=False)
class Frame:
    number: int
    function: Function
    arguments: dict[str, Value]
    caller: Frame | None
    on_yield: Callable[[Value], None] | None = None
    on_return: Callable[[Value], None] | None = None
    returns: Label = Factory(list)
    loops: list[tuple[Label, Label]] = Factory(list)  # where `break` and `continue` go


class Frames(Flow, ABC):
    def __init__(self, bindings: Bindings, guesses: Guesses, faults: list[str], failure: str) -> None:
        super().__init__(guesses, faults, failure)
        self.bindings = bindings
        self._frame: Frame | None = None
        self._consumer: Callable[[Value], None] | None = None

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, body: list[ast.stmt]) -> None: ...

    @abstractmethod
    def call(self, function: Value, *arguments: Value, keywords: Keywords | None = None) -> Value: ...

    @property
    def frame(self) -> Frame:
        assert self._frame
        return self._frame

    def locate(self, node: ast.stmt | ast.expr | Definition) -> None:
        """Messages name the user's line, never one of the prelude."""
        owner = self.frame.function.owner
        if owner.step >= 0 and node is not _RETURN:
            self.where = f"{os.path.basename(owner.value.__code__.co_filename)}:{node.lineno}"

    @contextmanager
    def running(self, frame: Frame | None) -> Iterator[None]:
        outer, self._frame, where = self._frame, frame, self.where
        try:
            yield
        finally:
            self._frame, self.where = outer, where

    def holder(self, name: str) -> Frame | None:
        """The frame in which a name is local."""
        frame = self._frame
        while frame and name not in survey(frame.function.node)[0]:
            frame = frame.function.parent
        return frame

    def inline(self, function: Function, arguments: tuple[Value, ...], keywords: Keywords) -> Value:
        consumer, self._consumer = self._consumer, None
        named = self._match(function, arguments, keywords)
        if survey(function.node)[1]:
            return Value(Generator(function, named, self._frame, list(self.loops)))
        if consumer is None or isinstance(function.node, ast.Lambda):
            return self._run(Frame(0, function, named, self._frame))
        self._run(Frame(0, function, named, self._frame, on_return=consumer))
        return _CONSUMED

    def call_into(self, function: Value, argument: Value, consume: Callable[[Value], None]) -> None:
        """Use a call's result at each `return`, so that one may give a list and another a generator."""
        self._consumer = consume
        result = self.call(function, argument)
        self._consumer = None
        if result is not _CONSUMED:
            consume(result)

    def drain(self, generator: Generator, body: Callable[[Value], None]) -> None:
        """Translate a generator, with the body in place of each `yield`."""
        if generator.used or not set(self.loops) <= set(generator.loops):
            self.refuse("a generator that may be read twice; put its items in a list first")
        generator.used = True
        reader, where = self._frame, self.where

        def on_yield(item: Value) -> None:
            with self.running(reader):
                self.where = self.where if reader is None or reader.function.owner.step < 0 else where
                body(item)

        self._run(Frame(0, generator.function, generator.arguments, generator.caller, on_yield))

    def _run(self, frame: Frame) -> Value:
        node = frame.function.node
        self._refuse_recursion(frame)
        with self.inside(node) as frame.number, self.running(frame):
            names = survey(node)[0]
            for name in sorted(names):
                self.variables[frame.number, name] = frame.arguments.get(name, Value(UNSET))
            self.locate(node)
            if isinstance(node, ast.Lambda):
                result = self.evaluate(node.body)
            else:
                self.follow(frame.returns, lambda: self.execute([*node.body, _RETURN]))
                result = self.land(frame.returns)
        if not _captures(result.shape):
            for name in names:
                del self.variables[frame.number, name]
        return result

    def _refuse_recursion(self, frame: Frame) -> None:
        def identity(each: Frame) -> object:
            return each.function.node, [v for v in each.arguments.values() if isinstance(v.shape, Known)]

        caller, depth = frame.caller, 0
        while caller:
            if depth > 40 or (frame.function.owner.step >= 0 and identity(caller) == identity(frame)):
                self.refuse("recursion; use a loop, with a list as the stack")
            caller, depth = caller.caller, depth + 1

    def _match(
        self, function: Function, arguments: tuple[Value, ...], keywords: Keywords
    ) -> dict[str, Value]:
        """Give each parameter its argument or its default."""
        spec = function.node.args
        positional = [each.arg for each in spec.posonlyargs + spec.args]
        named = dict(zip(positional, arguments, strict=False))
        allowed = {each.arg for each in spec.args + spec.kwonlyargs} - named.keys()
        if spec.kwarg or keywords.keys() - allowed or (len(arguments) > len(positional) and not spec.vararg):
            self.refuse(f"these arguments to {getattr(function.node, 'name', 'a lambda').strip('_')}()")
        if spec.vararg:
            named[spec.vararg.arg] = record(arguments[len(positional) :])
        named.update(keywords)
        for place, name in enumerate(positional, -len(positional)):
            if name not in named:
                if -place > len(spec.defaults):
                    self.refuse(f"a call that lacks the argument {name}")
                named[name] = function.defaults(place)
        for each, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
            if each.arg not in named:
                if default is None:
                    self.refuse(f"a call that lacks the argument {each.arg}")
                named[each.arg] = function.defaults(each.arg)
        return named

    def define(self, node: Definition) -> Value:
        """A lambda, a nested function or a comprehension."""
        spec = node.args
        defaults: dict[str | int, Value] = dict(
            enumerate(map(self.evaluate, spec.defaults), -len(spec.defaults))
        )
        for each, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
            defaults[each.arg] = self.evaluate(default) if default else NO_VALUE
        return Value(Function(node, self.frame.function.owner, defaults.__getitem__, self.frame))


def _captures(shape: Shape) -> bool:
    """Whether a result may still refer to the variables of the call that made it."""
    if isinstance(shape, Record):
        return any(map(_captures, shape.items))
    return isinstance(shape, Function | Generator | Method)
