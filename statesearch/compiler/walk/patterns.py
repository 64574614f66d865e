"""Translates `match`. A pattern that fits falls through, and one that does not jumps to a label."""

import ast
import operator
from collections.abc import Sequence
from functools import partial

from statesearch.compiler import operators
from statesearch.compiler.shapes import Label, Value
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.numbers import integer
from statesearch.compiler.types.unions import split
from statesearch.compiler.walk import names, reflection
from statesearch.compiler.walk.assignments import unpack_around
from statesearch.compiler.walk.expressions import test
from statesearch.compiler.walk.frames import Walker

_MATCH_THEMSELVES = (bool, bytes, dict, float, frozenset, int, list, set, str, tuple)


def match(t: Walker, node: ast.Match) -> None:
    subject = t.evaluate(node.subject)
    done: Label = []

    def try_case(case: ast.match_case, failed: Label) -> None:
        t.locate(case.pattern)
        _fit(t, case.pattern, subject, failed)
        if case.guard:
            t.leave_unless(test(t, case.guard), failed)
        t.execute(case.body)

    def try_all() -> None:
        for case in node.cases:
            failed: Label = []
            t.follow(done, partial(try_case, case, failed))
            t.land(failed)

    t.follow(done, try_all)
    t.land(done)


def _fit(t: Walker, pattern: ast.pattern, value: Value, failed: Label) -> None:
    match pattern:
        case ast.MatchValue(value=wanted):
            t.leave_unless(operators.equal(t, value, t.evaluate(wanted)), failed)
        case ast.MatchSingleton(value=constant):
            t.leave_unless(operators.identical(t, value, t.constant(constant)), failed)
        case ast.MatchAs(name=name) | ast.MatchStar(name=name):
            if inner := getattr(pattern, "pattern", None):
                _fit(t, inner, value, failed)
            if name:
                names.bind(t, name, value)
        case ast.MatchOr(patterns=choices):
            _fit_any(t, choices, value, failed)
        case ast.MatchSequence(patterns=parts):
            split(t, operators.computed(t, value), lambda each: _fit_sequence(t, parts, each, failed))
        case ast.MatchClass():
            split(t, operators.computed(t, value), lambda each: _fit_class(t, pattern, each, failed))
        case _:
            t.refuse("a mapping pattern; look the keys up with `if`")


def _fit_any(t: Walker, choices: list[ast.pattern], value: Value, failed: Label) -> None:
    fitted: Label = []

    def try_all() -> None:
        for choice in choices:
            otherwise: Label = []
            t.follow(fitted, partial(_fit, t, choice, value, otherwise))
            t.land(otherwise)

    t.follow(failed, try_all)
    t.land(fitted)


def _fit_sequence(t: Walker, parts: list[ast.pattern], value: Value, failed: Label) -> None:
    classes = value.shape.classes
    if not classes:
        t.refuse(f"a sequence pattern on a {value.shape.name}; match on a tuple of it")
    if not any(issubclass(cls, Sequence) and not issubclass(cls, str | bytes | bytearray) for cls in classes):
        t.leave(failed)
    star = next((k for k, each in enumerate(parts) if isinstance(each, ast.MatchStar)), None)
    length = operators.length(t, value)
    if star is None:
        t.leave_unless(operators.equal(t, length, integer(len(parts))), failed)
    else:
        t.leave_unless(operators.order(t, operator.ge, length, integer(len(parts) - 1)), failed)
    for part, item in zip(parts, unpack_around(t, value, len(parts), star), strict=True):
        _fit(t, part, item, failed)


def _fit_class(t: Walker, pattern: ast.MatchClass, value: Value, failed: Label) -> None:
    cls = t.evaluate(pattern.cls)
    t.leave_unless(reflection.is_instance(t, value, cls), failed)
    assert isinstance(cls.shape, Known)
    if cls.shape.value in _MATCH_THEMSELVES and len(pattern.patterns) == 1 and not pattern.kwd_patterns:
        return _fit(t, pattern.patterns[0], value, failed)
    fields = [*getattr(cls.shape.value, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
    parts = pattern.patterns + pattern.kwd_patterns
    if len(fields) != len(parts):
        t.refuse("this class pattern; name each field")
    for part, item in zip(parts, [operators.attribute(t, value, name) for name in fields], strict=True):
        _fit(t, part, item, failed)
    return None
