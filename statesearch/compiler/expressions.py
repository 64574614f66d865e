"""Translates expressions."""

import ast
import operator
from functools import reduce
from typing import Any

from statesearch.compiler import arithmetic, prelude
from statesearch.compiler.arithmetic import Operator
from statesearch.compiler.bindings import Known
from statesearch.compiler.builder import NO_VALUE, Value, boolean, literal, record
from statesearch.compiler.calls import Calls
from statesearch.compiler.objects import BUILDS_TEXT
from statesearch.compiler.shapes import BOOL, NONE, TEXT, Maybe, Number, Record, Seq, Symbol, describe
from statesearch.compiler.source import as_generator

OPERATORS: dict[type, Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _unwrapped(value: Value) -> Value:
    return Value(value.shape.inner, value.words[1:]) if isinstance(value.shape, Maybe) else value


class Expressions(Calls):
    def evaluate(self, node: ast.expr) -> Value:
        self.locate(node)
        match node:
            case ast.Constant(value=constant):
                return self.constant(constant)
            case ast.Name(id=name):
                return self.look_up(name)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.evaluate(owner), self._mangled(name))
            case ast.NamedExpr(target=target, value=source):
                value = self.evaluate(source)
                self.bind(target.id, value)
                return value
            case ast.BinOp(left=left, op=op, right=right):
                return self.binary(OPERATORS[type(op)], self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self.negate(self.test(operand))
            case ast.UnaryOp(op=unary, operand=operand):
                return self._unary(OPERATORS[type(unary)], self.present(self.evaluate(operand)))
            case ast.BoolOp(op=logic, values=operands):
                return self._short_circuit(isinstance(logic, ast.And), operands, as_truth=False)
            case ast.Compare(left=left, ops=ops, comparators=rights):
                return self._chain(self.evaluate(left), list(zip(ops, rights, strict=True)))
            case ast.IfExp(test=test, body=yes, orelse=no):
                return self.choose(self.test(test), lambda: self.evaluate(yes), lambda: self.evaluate(no))
            case ast.Subscript(value=owner, slice=ast.Slice() as span):
                return self.slice(self.evaluate(owner), *self.slice_bounds(span))
            case ast.Subscript(value=owner, slice=key):
                return self.subscript(self.evaluate(owner), self.evaluate(key))
            case ast.Tuple(elts=items):
                return self._display(items)
            case ast.List(elts=items):
                return self.collect(list, self._display(items))
            case ast.Set(elts=items):
                return self.use(set, self._display(items))
            case ast.Dict():
                return self._dict(node)
            case ast.JoinedStr(values=parts):
                for part in parts:
                    if isinstance(part, ast.FormattedValue):
                        self.evaluate(part.value)
                return self.opaque(BUILDS_TEXT)
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                items_ = self.call(self.define(as_generator(node)), self.evaluate(node.generators[0].iter))
                collector = {ast.ListComp: prelude.gather, ast.SetComp: prelude.set_}.get(type(node))
                return self.use(collector, items_) if collector else items_
            case ast.Lambda():
                return self.define(node)
            case ast.Call():
                return self._call(node)
            case ast.Yield(value=item):
                self._yield(self.evaluate(item) if item else NO_VALUE)
                return NO_VALUE
            case ast.YieldFrom(value=source):
                self.iterate(self.evaluate(source), self._yield, node)
                return NO_VALUE
        self.refuse(
            f"`{ast.unparse(node):.40}`; use lists, tuples and loops, or work it out before the search"
        )

    def test(self, node: ast.expr) -> Value:
        """An expression of which only the truth matters, so its parts may differ in shape."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(isinstance(node.op, ast.And), node.values, as_truth=True)
        return self.truth(self.evaluate(node))

    def bind(self, name: str, value: Value) -> None:
        holder = self.holder(name)
        if holder is None:
            self.refuse(f"a change to {name}, which outlives the call; keep what changes in the state")
        self.variables[holder.number, name] = value

    def slice_bounds(self, node: ast.Slice) -> tuple[str | None, str | None, int]:
        start, stop, step = (
            self.evaluate(each) if each else NO_VALUE for each in (node.lower, node.upper, node.step)
        )
        stride = 1 if step.shape == NONE else self.literal_of(step)
        if not isinstance(stride, int) or not 0 < abs(stride) < 2**31:
            self.refuse("a slice whose step varies; loop over a range")
        first, last = (None if each.shape == NONE else self.index(each) for each in (start, stop))
        return first, last, stride

    def only_read(self, node: ast.expr) -> Value:
        """The list in `for x in [...]` is never changed, so a tuple will do."""
        return self._display(node.elts) if isinstance(node, ast.List) else self.evaluate(node)

    def _yield(self, item: Value) -> None:
        assert self.frame.on_yield
        self.frame.on_yield(item)

    def _mangled(self, name: str) -> str:
        if not name.startswith("__") or name.endswith("__"):
            return name
        scopes = self.frame.function.owner.value.__code__.co_qualname.split(".")
        return f"_{scopes[-2].lstrip('_')}{name}" if len(scopes) > 1 else name

    def _unary(self, op: Operator, value: Value) -> Value:
        if isinstance(value.shape, Number):
            return arithmetic.unary(self, op, value)
        return self.call(self.attribute(value, f"__{op.__name__}__"))

    def _short_circuit(self, conjunction: bool, operands: list[ast.expr], as_truth: bool) -> Value:
        first = self.test(operands[0]) if as_truth else self.evaluate(operands[0])
        if len(operands) == 1:
            return first
        truth = self.truth(first)
        return self.choose(
            truth if conjunction else self.negate(truth),
            lambda: self._short_circuit(conjunction, operands[1:], as_truth),
            lambda: boolean(not conjunction) if first.shape == BOOL else first,
        )

    def _chain(self, left: Value, links: list[tuple[ast.cmpop, ast.expr]]) -> Value:
        (op, node), *rest = links
        if isinstance(op, ast.In | ast.NotIn):
            right = self._display(node.elts) if isinstance(node, ast.Set) else self.only_read(node)
            result = self.contains(right, left)
        else:
            right = self.evaluate(node)
            if isinstance(op, ast.NotEq) and any(
                self.special(_unwrapped(each), "__ne__") for each in (left, right)
            ):
                self.refuse("!= on a class with its own __ne__; write `not ... == ...`")
            if isinstance(op, ast.Eq | ast.NotEq):
                result = self.equal(left, right)
            elif isinstance(op, ast.Is | ast.IsNot):
                result = self._identical(left, right)
            else:
                result = self.order(OPERATORS[type(op)], left, right)
        if isinstance(op, ast.NotEq | ast.NotIn | ast.IsNot):
            result = Value(result.shape, self.negate(result).words)
        return (
            self.choose(self.truth(result), lambda: self._chain(right, rest), lambda: result)
            if rest
            else result
        )

    def _identical(self, left: Value, right: Value) -> Value:
        if NONE in (left.shape, right.shape):
            return self.is_none(right if left.shape == NONE else left)
        a, b = _unwrapped(left).shape, _unwrapped(right).shape
        if a == b and (
            a == BOOL or (isinstance(a, Symbol) and a != TEXT) or (isinstance(a, Number) and a.enum)
        ):
            return self.equal(left, right)
        self.refuse(f"`is` on a {describe(left.shape)}; write ==")

    def _display(self, nodes: list[ast.expr]) -> Value:
        parts = [
            self.use(tuple, self.evaluate(node.value))
            if isinstance(node, ast.Starred)
            else record([self.evaluate(node)])
            for node in nodes
        ]
        return reduce(lambda a, b: self.binary(operator.add, a, b), parts, record([]))

    def _dict(self, node: ast.Dict) -> Value:
        try:
            table = ast.literal_eval(node)
        except (ValueError, TypeError):
            for part in (*node.keys, *node.values):
                if part:
                    self.evaluate(part)
            return self.opaque("a dict made in a hook; use a list, or make the dict before the search")
        return self.reach(self.bindings.root, node, lambda _: table)

    def _call(self, node: ast.Call) -> Value:
        function = self.evaluate(node.func)
        if isinstance(function.shape, Known) and function.shape.value is super and not node.args:
            return self._super()
        arguments: list[Value] = []
        for each in node.args:
            if isinstance(each, ast.Starred):
                arguments += self._spread(self.present(self.evaluate(each.value)))
            else:
                arguments.append(self.evaluate(each))
        if any(each.arg is None for each in node.keywords):
            self.refuse("** in a call; name each argument")
        keywords = {str(each.arg): self.evaluate(each.value) for each in node.keywords}
        self.locate(node)
        return self.call(function, *arguments, keywords=keywords)

    def _spread(self, value: Value) -> list[Value]:
        if isinstance(value.shape, Seq) and literal(value.words[1]) is not None:
            return self.unpack(value, int(value.words[1]))
        if not (isinstance(value.shape, Record) and issubclass(value.shape.cls, tuple)):
            self.refuse("* on a sequence whose length may vary; unpack it into names first")
        return value.items

    def _super(self) -> Value:
        cls, receiver = self.look_up("__class__").shape, next(iter(self.frame.arguments.values())).shape
        if not (isinstance(cls, Known) and isinstance(receiver, Known)):
            self.refuse("super() here; call the method by its class's name")
        base: Any = cls.value
        return self.reach(receiver, (super, base), lambda each: super(base, each))
