"""Translates statements, and so completes the translator."""

import ast
import operator

from statesearch.compiler import prelude, sequences
from statesearch.compiler.builder import NO_VALUE, PathEnds, Value, integer
from statesearch.compiler.expressions import OPERATORS, Expressions
from statesearch.compiler.flow import Label
from statesearch.compiler.objects import CHANGES_DATA
from statesearch.compiler.operators import kind_of
from statesearch.compiler.shapes import Opaque

_MOST_ROUNDS = 1 << 26  # a `while` in native code cannot be interrupted, so Python must take over
_REMEDIES = {
    ast.Try: "try; test with `if` beforehand",
    ast.With: "with; move it out of the hook",
    ast.Match: "match; use if and elif",
    ast.Delete: "del; use pop()",
    ast.Import: "import; move it to the top of the file",
    ast.ImportFrom: "import; move it to the top of the file",
}


class Translator(Expressions):
    def execute(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.locate(node)
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Global(names=names):
                if any(map(self.holder, names)):
                    self.refuse(CHANGES_DATA)
            case ast.Expr(value=source):
                value = self.evaluate(source)
                if isinstance(value.shape, Opaque):  # it is there for an effect that we cannot see
                    self.present(value)
            case ast.Assign(targets=targets, value=source):
                value = self.evaluate(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as source):
                self._assign(target, self.evaluate(source))
            case ast.AugAssign():
                self._augment(node)
            case ast.If(test=test, body=yes, orelse=no):
                self.choose(self.test(test), lambda: self.execute(yes), lambda: self.execute(no))
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break():
                self.leave(self.frame.loops[-1][0])
            case ast.Continue():
                self.leave(self.frame.loops[-1][1])
            case ast.Return(value=result):
                value = self.evaluate(result) if result else NO_VALUE
                if self.frame.on_return:
                    self.frame.on_return(value)
                    value = NO_VALUE
                self.leave(self.frame.returns, value)
            case ast.Raise():
                self.fault("an exception")
            case ast.Assert(test=test, msg=message):
                ours = self.frame.function.owner.step < 0 and isinstance(message, ast.Constant)
                reason = ast.literal_eval(message) if ours and message else "a failed assertion"
                self.choose(self.test(test), lambda: None, lambda: self.fault(reason))
            case ast.FunctionDef(name=name, decorator_list=[]):
                self.bind(name, self.define(node))
            case _:
                self.refuse(_REMEDIES.get(type(node), "this statement; move it out of the hook"))

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each, item in zip(targets, self._unpack_to(targets, value), strict=True):
                    self._assign(each.value if isinstance(each, ast.Starred) else each, item)
            case ast.Subscript(value=owner, slice=ast.Slice(step=None) as part):
                items = self.present(self.evaluate(owner))
                self.mutable(items)
                first, count = sequences.bounds(self, self.length(items).word, *self.slice_bounds(part))
                self.use(prelude.assign_slice, items, integer(first), integer(count), value)
            case ast.Subscript(value=owner, slice=key):
                self.set_item(self.evaluate(owner), self.evaluate(key), value)
            case _:
                self.refuse(CHANGES_DATA)

    def _unpack_to(self, targets: list[ast.expr], value: Value) -> list[Value]:
        star = next((k for k, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is None:
            return self.unpack(value, len(targets))
        value, after = self.as_sequence(value), len(targets) - star - 1
        self.check(self.compare("sge", self.length(value).word, len(targets) - 1), "too few values to unpack")
        middle = self.collect(list, self.slice(value, str(star), str(-after) if after else None, 1))
        ends = [sequences.get(self, value, str(k)) for k in (*range(star), *range(-after, 0))]
        return [*ends[:star], middle, *ends[star:]]

    def _augment(self, node: ast.AugAssign) -> None:
        target, op = node.target, OPERATORS[type(node.op)]

        def updated(old: Value) -> Value:
            operand = self.evaluate(node.value)
            old = old if isinstance(old.shape, Opaque) else self.present(old)
            if kind_of(old.shape) is list and op is operator.add:
                self.mutable(old)
                self.call(self.attribute(old, "extend"), operand)
                return old
            in_place = f"__i{op.__name__.strip('_')}__"
            if kind_of(old.shape) is list or self.special(old, in_place):
                self.refuse("this change in place; assign a new value")
            return self.binary(op, old, operand)

        if isinstance(target, ast.Name):
            self.bind(target.id, updated(self.look_up(target.id)))
        elif isinstance(target, ast.Subscript):
            items, key = self.evaluate(target.value), self.evaluate(target.slice)
            self.set_item(items, key, updated(self.subscript(items, key)))
        else:
            self.refuse(CHANGES_DATA)

    def _loop(self, node: ast.For | ast.While) -> None:
        frame = self.frame
        done: Label = []

        def body(again: Label) -> None:
            frame.loops.append((done, again))
            self.follow(again, lambda: self.execute(node.body))
            frame.loops.pop()

        def for_loop(loop: ast.For) -> None:
            def visit(item: Value) -> None:
                again: Label = []
                self._assign(loop.target, item)
                body(again)
                self.land(again)

            self.iterate(self.only_read(loop.iter), visit, loop)

        def while_loop(loop: ast.While) -> None:
            ended: Label = []
            rounds = self.variable(0)

            def one_round(again: Label) -> None:
                if frame.function.owner.step >= 0:
                    self.set(rounds, self.raw("add", self.get(rounds), 1))
                    self.check(
                        self.compare("ult", self.get(rounds), _MOST_ROUNDS), "a loop that may never end"
                    )
                self.choose(self.test(loop.test), lambda: None, lambda: self.leave(ended))
                body(again)
                raise PathEnds

            self.repeat(loop, one_round)
            self.land(ended)

        def whole() -> None:
            for_loop(node) if isinstance(node, ast.For) else while_loop(node)
            self.execute(node.orelse)

        self.follow(done, whole)
        self.land(done)
