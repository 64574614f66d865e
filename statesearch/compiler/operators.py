"""Operators, indexing and iteration: picks the meaning that Python would, from the shapes."""

import enum
import inspect
import operator
from collections.abc import Callable, Hashable
from functools import reduce
from typing import Any

from statesearch.compiler import arithmetic, prelude, sequences
from statesearch.compiler.arithmetic import Operator
from statesearch.compiler.bindings import Known, built_in
from statesearch.compiler.builder import Value, boolean, integer, literal, record
from statesearch.compiler.frames import Generator
from statesearch.compiler.objects import BUILDS_TEXT, CHANGES_DATA, Objects
from statesearch.compiler.records import compares_by_fields
from statesearch.compiler.shapes import (
    BOOL,
    INT,
    NONE,
    TEXT,
    Array,
    List,
    Maybe,
    Number,
    Opaque,
    Record,
    Seq,
    Shape,
    Static,
    Symbol,
    describe,
    join,
)

_MIRRORED = {
    operator.lt: operator.gt,
    operator.le: operator.ge,
    operator.gt: operator.lt,
    operator.ge: operator.le,
}


def kind_of(shape: Shape) -> type | None:
    """`tuple` or `list`, if it is one."""
    if isinstance(shape, Record):
        return tuple if issubclass(shape.cls, tuple) else None
    return shape.kind if isinstance(shape, Seq) else list if isinstance(shape, List) else None


def _is_text(shape: Shape) -> bool:
    return shape == TEXT or (isinstance(shape, Opaque) and shape.why == BUILDS_TEXT)


def _class_of(shape: Shape) -> type:
    match shape:
        case Record(cls=cls) | Seq(kind=cls):
            return cls
        case Known(value=value):
            return type(value)
    return type(shape)


def _code_points(text: str) -> tuple[int, ...]:
    return tuple(map(ord, text))


class Operators(Objects):
    def use(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Call a function of the prelude."""
        return self.call(Value(built_in(function)), *arguments)

    def negate(self, truth: Value) -> Value:
        known = literal(truth.word) is not None
        return boolean(truth.word == "0") if known else self.from_bit(self.compare("eq", truth.word, 0))

    def is_none(self, value: Value) -> Value:
        if isinstance(value.shape, Opaque):
            self.present(value)
        if isinstance(value.shape, Maybe):
            return self.from_bit(self.compare("ne", value.word, 0))
        return boolean(value.shape == NONE)

    def truth(self, value: Value) -> Value:
        if isinstance(value.shape, Maybe) or value.shape == NONE:
            return self.choose(
                self.is_none(value), lambda: boolean(False), lambda: self.truth(self.present(value))
            )
        shape = self.present(value).shape
        if isinstance(shape, Number):
            return arithmetic.is_nonzero(self, value)
        if method := self.special(value, "__bool__"):
            return self.truth(self.call(method))
        if shape == TEXT or kind_of(shape) or self.special(value, "__len__"):
            return arithmetic.is_nonzero(self, self.length(value))
        if isinstance(shape, Array) or (isinstance(shape, Known) and not inspect.isroutine(shape.value)):
            self.refuse(f"the truth of an {describe(shape)}; compare with None or test its length")
        return boolean(True)

    def index(self, value: Value) -> str:
        value = self.present(value)
        if not isinstance(value.shape, Number) or value.shape.real:
            self.refuse(f"a {describe(value.shape)} where an integer is needed; convert it with int()")
        if any(kind.__module__ == "numpy" and "bool" in kind.__name__ for kind in value.shape.types):
            self.refuse("a NumPy boolean where an integer is needed; convert it with int()")
        return value.word

    def length(self, value: Value) -> Value:
        value = self.present(value)
        if method := self.special(value, "__len__"):
            return self.call(method)
        if value.shape == TEXT:
            return self.length(self.characters(value))
        if not (kind_of(value.shape) or isinstance(value.shape, Array)):
            self.refuse(f"the length of a {describe(value.shape)}")
        return integer(sequences.length(self, value))

    def binary(self, op: Operator, left: Value, right: Value) -> Value:
        if _is_text(left.shape) and (op in (operator.mod, operator.mul) or _is_text(right.shape)):
            return self.opaque(BUILDS_TEXT)
        left, right = self.present(left), self.present(right)
        if isinstance(left.shape, Number) and isinstance(right.shape, Number):
            return arithmetic.binary(self, op, left, right)
        name = op.__name__.strip("_")
        self._refuse_subclass_first(left, right, f"__r{name}__")
        if method := self.special(left, f"__{name}__"):
            return self.call(method, right)
        if method := self.special(right, f"__r{name}__"):
            return self.call(method, left)
        kinds = kind_of(left.shape), kind_of(right.shape)
        if op is operator.add and kinds[0] and kinds[0] is kinds[1]:
            if isinstance(left.shape, Record) and isinstance(right.shape, Record):
                return record(left.items + right.items)
            return self.collect(kinds[0], left, right)
        if op is operator.mul and any(kinds) and not all(kinds):
            items, times = (left, right) if kinds[0] else (right, left)
            repeated = self.use(prelude.repeated, items, integer(self.index(times)))
            return repeated if list in kinds else self.collect(tuple, repeated)
        what = f"{name} on {describe(left.shape)} and {describe(right.shape)}"
        self.refuse(f"{what}; work on one number at a time, or hold a set as the bits of an integer")

    def collect(self, kind: type, *parts: Value) -> Value:
        """A new tuple or list, with the items of one or two others."""
        item = reduce(join, (sequences.item_shape(part.shape) for part in parts))
        narrow = all(isinstance(part.shape, Seq | List) and part.shape.narrow for part in parts)
        return sequences.concatenate(self, self._sequence_shape(kind, item, narrow), *parts)

    def _sequence_shape(self, kind: type, item: Shape, narrow: bool) -> Seq | List:
        if isinstance(item, Static):
            self.refuse("a list of functions or objects; call each by name")
        return Seq(item, tuple, narrow) if kind is tuple else self.new_list("list", item, narrow)

    def equal(self, left: Value, right: Value) -> Value:
        if any(isinstance(each.shape, Maybe) or each.shape == NONE for each in (left, right)):
            missing = self.is_none(right)
            return self.choose(
                self.is_none(left),
                lambda: missing,
                lambda: self.choose(
                    missing,
                    lambda: boolean(False),
                    lambda: self.equal(self.present(left), self.present(right)),
                ),
            )
        a, b = self.present(left).shape, self.present(right).shape
        self._refuse_subclass_first(left, right, "__eq__")
        for one, other in (left, right), (right, left):
            if method := self.special(one, "__eq__"):
                answer = self.present(self.call(method, other))
                if answer.shape != BOOL:
                    self.refuse("an __eq__ that may give other than True or False; wrap its result in bool()")
                return answer
            if isinstance(one.shape, Array | Static) or (
                isinstance(one.shape, Record) and not compares_by_fields(one.shape.cls, one.shape.names)
            ):
                self.refuse(f"== on a whole {describe(one.shape)}; compare numbers or tuples")
        match a, b:
            case Number(), Number():
                return arithmetic.compare(self, operator.eq, left, right)
            case Symbol(), Symbol():
                return arithmetic.compare(self, operator.eq, integer(left.word), integer(right.word))
            case Record(), Record() if a.cls is b.cls or (kind_of(a) and kind_of(b)):
                return (
                    self._all_equal(left.items, right.items)
                    if len(a.items) == len(b.items)
                    else boolean(False)
                )
        if kind_of(a) and kind_of(a) is kind_of(b):
            return self.use(prelude.same_items, left, right)
        if any(isinstance(each, Number) and each.from_numpy for each in (a, b)):
            self.refuse("== between a NumPy number and something else; convert it with int()")
        return boolean(False)

    def _all_equal(self, these: list[Value], those: list[Value]) -> Value:
        if not these:
            return boolean(True)
        first = self.equal(these[0], those[0])
        return self.choose(first, lambda: self._all_equal(these[1:], those[1:]), lambda: boolean(False))

    def order(self, op: Operator, left: Value, right: Value) -> Value:
        left, right = self.present(left), self.present(right)
        a, b = left.shape, right.shape
        if isinstance(a, Number) and isinstance(b, Number):
            return arithmetic.compare(self, op, left, right)
        mirrored = f"__{_MIRRORED[op].__name__}__"
        self._refuse_subclass_first(left, right, mirrored)
        if method := self.special(left, f"__{op.__name__}__"):
            return self.call(method, right)
        if a == b == TEXT:
            points = [self.tabulated(each, _code_points, Seq(INT)) for each in (left, right)]
            return self.order(op, *points)
        if not kind_of(a) or kind_of(a) is not kind_of(b):
            self.refuse(f"ordering {describe(a)} and {describe(b)}; compare numbers or tuples")
        if isinstance(a, Record) and isinstance(b, Record):
            if not (a.items and b.items):
                return boolean(op(len(a.items), len(b.items)))
            (x, *xs), (y, *ys) = left.items, right.items
            rest = record(xs), record(ys)
            return self.choose(self.equal(x, y), lambda: self.order(op, *rest), lambda: self.order(op, x, y))
        place = self.use(prelude.first_difference, left, right)
        return self.choose(
            self.order(operator.ge, place, integer(0)),
            lambda: self.order(
                op, sequences.get(self, left, place.word), sequences.get(self, right, place.word)
            ),
            lambda: self.order(op, self.length(left), self.length(right)),
        )

    def _refuse_subclass_first(self, left: Value, right: Value, method: str) -> None:
        """Python asks the right operand first if its class is a subclass of the left one's."""
        first, second = _class_of(left.shape), _class_of(right.shape)
        if first is not second and issubclass(second, first) and self.special(right, method):
            self.refuse(f"an operator between a {first.__name__} and its subclass {second.__name__}")

    def contains(self, container: Value, item: Value) -> Value:
        container = self.present(container)
        if method := self.special(container, "__contains__"):
            return self.truth(self.call(method, item))
        if container.shape == TEXT:
            self.use(ord, item)  # faults on a longer substring
        if isinstance(container.shape, Record) and kind_of(container.shape):
            found = [self.equal(each, item).word for each in container.items]
            return Value(BOOL, (reduce(lambda a, b: self.raw("or", a, b), found, "0"),))
        return self.order(operator.ge, self.use(prelude.find, container, item), integer(0))

    def subscript(self, value: Value, key: Value) -> Value:
        value = self.present(value)
        if method := self.special(value, "__getitem__"):
            return self.call(method, key)
        if value.shape == TEXT:
            value = self.characters(value)
        if isinstance(value.shape, Array):
            key = self.present(key)
            if isinstance(key.shape, Seq) and key.shape.kind is tuple:
                key = record(self.unpack(key, value.shape.dimensions))
            keys = key.items if isinstance(key.shape, Record) and kind_of(key.shape) else [key]
            if len(keys) > value.shape.dimensions or any(bool in getattr(k.shape, "types", ()) for k in keys):
                self.refuse("this index into an array; give an integer for each dimension")
            return reduce(lambda row, each: sequences.get(self, row, self.index(each)), keys, value)
        if not kind_of(value.shape):
            self.refuse(f"indexing a {describe(value.shape)}; use a tuple, a list, a dict or an array")
        return sequences.get(self, value, self.index(key))

    def slice(self, value: Value, start: str | None, stop: str | None, step: int) -> Value:
        if _is_text(value.shape):
            return self.opaque(BUILDS_TEXT)
        value = self.present(value)
        kind = kind_of(value.shape)
        if kind is None:
            self.refuse(f"a slice of an {describe(value.shape)}; loop over a range of indices")
        if isinstance(value.shape, Record):
            if all(each is None or literal(each) is not None for each in (start, stop)):
                first_place, last_place = (None if each is None else int(each) for each in (start, stop))
                return record(value.items[first_place:last_place:step])
            value = self.collect(tuple, value)
        assert isinstance(value.shape, Seq | List)
        first, count = sequences.bounds(self, sequences.length(self, value), start, stop, step)
        shape = self._sequence_shape(kind, value.shape.item, value.shape.narrow)
        return sequences.take(self, value, shape, first, count, step)

    def mutable(self, value: Value) -> List:
        if not isinstance(value.shape, List):
            self.refuse(CHANGES_DATA)
        value.shape.written = True
        return value.shape

    def set_item(self, target: Value, key: Value, item: Value) -> None:
        target = self.present(target)
        shape = self.mutable(target)
        self._sequence_shape(tuple, item.shape, False)
        shape.admit(item.shape)
        address, count = sequences.extent(self, target)
        sequences.overwrite(
            self, shape, address, count, sequences.position(self, self.index(key), count), item
        )

    def as_sequence(self, value: Value) -> Value:
        """Any iterable, as something with a length and integer indices."""
        value = self.present(value)
        if value.shape == TEXT:
            return self.characters(value)
        return value if kind_of(value.shape) else self.use(prelude.gather, value)

    def unpack(self, value: Value, count: int) -> list[Value]:
        value = self.as_sequence(value)
        if isinstance(value.shape, Record) and len(value.shape.items) != count:
            self.fault(f"{len(value.shape.items)} values where {count} are needed")
        self.check(self.compare("eq", sequences.length(self, value), count), "the wrong number of values")
        return [sequences.get(self, value, str(k)) for k in range(count)]

    def iterate(self, value: Value, body: Callable[[Value], None], node: Hashable = "items") -> None:
        value = self.present(value)
        shape = value.shape
        if isinstance(shape, Generator):

            def visit(item: Value) -> None:
                with self.inside(node):
                    body(item)

            self.drain(shape, visit)
        elif isinstance(shape, Known) and isinstance(shape.value, enum.EnumType):
            self.iterate(self.reach(shape, tuple, tuple), body, node)
        elif method := self.special(value, "__iter__"):
            self.iterate(self.call(method), body, node)
        elif shape == TEXT or kind_of(shape) or isinstance(shape, Array):
            self.iterate(
                self.use(prelude.items, self.characters(value) if shape == TEXT else value), body, node
            )
        else:
            self.refuse(f"a loop over a {describe(shape)}; use a tuple, a list, a dict or a set")
