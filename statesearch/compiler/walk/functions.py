"""Calls that are not inlined: the prelude's routines, and a user's recursive functions.

Such a function takes the top of scratch, and returns the new top, or zero after a fault. It writes its
results through a pointer.
"""

from collections.abc import Callable, Hashable, Iterable

from attrs import frozen

from statesearch.compiler import prelude
from statesearch.compiler.data.source import survey
from statesearch.compiler.guesses import Guesses
from statesearch.compiler.ir.builder import PathEnds, Refused
from statesearch.compiler.ir.module import Note
from statesearch.compiler.shapes import Shape, Value, Variable
from statesearch.compiler.types.absent import NEVER
from statesearch.compiler.types.records import fields_of
from statesearch.compiler.types.tuples import Tuple, tuple_of
from statesearch.compiler.types.unions import widen
from statesearch.compiler.walk.frames import Frame, Function, Generator, Walker, identity, run

FAILURE = "i64 0"
_DEEPEST = 900  # calls; Python's own limit is 1,000
_MOST_PASSES = 20
_ARGUMENT = -2  # in place of a frame's number


@frozen
class _Routine:
    result: Shape  # NEVER if it does not return
    refusals: tuple[Note, ...]
    version: int  # of the caller's guesses


def call_routine(t: Walker, function: Function, arguments: dict[str, Value]) -> Value:
    shapes = tuple(each.shape for each in arguments.values())
    key = function.node, tuple(arguments), shapes
    is_settled = all(part.is_settled for shape in shapes for part in shape.within())
    known: _Routine | None = t.module.routines.get(key)
    if known is None or not (is_settled or known.version == t.guesses.version):
        known = t.module.routines[key] = _translate_routine(t, function, arguments, t.module.name(key))
    t.refusals += [Note(where or t.where, reason) for where, reason in known.refusals]
    return _call(t, t.module.name(key), arguments.values(), known.result, frees_scratch=is_settled)


def _translate_routine(t: Walker, function: Function, arguments: dict[str, Value], name: str) -> _Routine:
    guesses, outer_version, shapes = Guesses(), t.guesses.version, [each.shape for each in arguments.values()]

    def body(inner: Walker, values: list[Value]) -> Value:
        return run(inner, Frame(function, dict(zip(arguments, values, strict=True)), None))

    for _ in range(_MOST_PASSES):
        version, inner = guesses.version, t.for_callee(guesses)
        result = _define(inner, name, shapes, body)
        if guesses.version == version:
            return _Routine(result, tuple(inner.refusals), outer_version)
    t.refuse("a value that nests deeper in every round")


def call_recursive(t: Walker, function: Function, arguments: dict[str, Value]) -> Value:
    """The outermost call translates the body, and the calls inside that body only widen its shapes.

    The variables that it sees in enclosing functions go in after its arguments, and those that it sets come
    back after its result. Both are sorted, so that every call passes them in the same order.
    """
    given = {(_ARGUMENT, name): arguments[name] for name in sorted(arguments)}
    seen, changed = _enclosing_variables(t, [function, *(each.shape for each in given.values())])
    given |= seen
    _require_passable(t, function, given.values())
    key = identity(function, arguments)
    is_outermost = key not in t.recursions
    place = t.place(function.node) if is_outermost else t.recursions[key]
    shapes = {variable: t.guesses.learn((place, variable), value.shape) for variable, value in given.items()}
    name = t.module.name((t.guesses, place))
    if is_outermost:
        inner = t.for_callee(t.guesses)
        inner.recursions, inner.current_place = {**t.recursions, key: place}, place
        _define(inner, name, list(shapes.values()), _recursive_body(function, list(given), changed, place))
        t.refusals += [Note(where or t.where, reason) for where, reason in inner.refusals]
    result = t.guesses.shapes.get((place, "result"), NEVER)
    outputs = NEVER if result is NEVER else Tuple((result, *(shapes[each] for each in changed)))
    t.check(t.compare("slt", t.depth, _DEEPEST), "recursion that goes too deep")
    t.look_at_the_clock()
    words = [widen(t, value, shapes[variable]) for variable, value in given.items()]
    value, *others = fields_of(_call(t, name, words, outputs, frees_scratch=False))
    t.variables.update(zip(changed, others, strict=True))
    return t.use(prelude.sequences.items, value) if survey(function.node).yields else value


def _recursive_body(
    function: Function, variables: list[Variable], changed: list[Variable], place: int
) -> Callable[[Walker, list[Value]], Value]:
    def body(t: Walker, values: list[Value]) -> Value:
        given = dict(zip(variables, values, strict=True))
        t.variables = {variable: value for variable, value in given.items() if variable[0] != _ARGUMENT}
        arguments = {name: value for (frame, name), value in given.items() if frame == _ARGUMENT}
        if survey(function.node).yields:
            result = t.use(prelude.sequences.gather, Value(Generator(function, arguments, None, [])))
            _require_unchanging(t, result.shape.within())
        else:
            result = run(t, Frame(function, arguments, None))
        if not result.shape.is_storable:
            t.refuse(f"a recursive function that returns a {result.shape.name}; return a list")
        outputs: list[tuple[Hashable, Value]] = [
            ("result", result),
            *((each, t.variables[each]) for each in changed),
        ]
        return tuple_of(
            [widen(t, value, t.guesses.learn((place, key), value.shape)) for key, value in outputs]
        )

    return body


def _enclosing_variables(t: Walker, shapes: list[Shape]) -> tuple[dict[Variable, Value], list[Variable]]:
    """Those that the functions among these shapes see, and which of those they set."""
    seen: dict[Variable, Value] = {}
    changed: list[Variable] = []
    for shape in shapes:
        for function in (each for each in shape.within() if isinstance(each, Function)):
            for variable in function.free_variables():
                if variable[1] in survey(function.node).sets_outside and variable not in changed:
                    changed.append(variable)
                if variable not in seen and variable in t.variables:
                    seen[variable] = t.variables[variable]
                    shapes.append(seen[variable].shape)
    return seen, [each for each in changed if each in seen]


def _require_passable(t: Walker, function: Function, values: Iterable[Value]) -> None:
    parts = [part for value in values for part in value.shape.within()]
    for part in parts:
        if isinstance(part, Generator) or (isinstance(part, Function) and not part.has_plain_defaults):
            t.refuse(f"a {part.name} that a recursive function can see; make it a list or a plain function")
    if survey(function.node).yields:
        _require_unchanging(t, [function, *parts])


def _require_unchanging(t: Walker, shapes: Iterable[Shape]) -> None:
    """A recursive generator's items are all listed at once, so the time of reading them must not matter."""
    if any(
        each.may_change or (isinstance(each, Function) and each.sees_reassigned_variable) for each in shapes
    ):
        t.refuse("a recursive generator that shares a list or a variable that changes; return a list instead")


def _define(t: Walker, name: str, shapes: list[Shape], body: Callable[[Walker, list[Value]], Value]) -> Shape:
    """The shape of its result."""
    values = [Value(shape, tuple(f"%a{k}.{n}" for n in range(shape.words))) for k, shape in enumerate(shapes)]
    t.set(t.top, "%top")
    t.depth, result = "%depth", NEVER
    try:
        value = body(t, values)
        for k, word in enumerate(value.words):
            t.set(t.op(f"getelementptr i64, ptr %results, i64 {k}"), word)
        t.do(f"ret i64 {t.get(t.top)}")
        result = value.shape  # type: ignore[assignment]
    except PathEnds:
        pass
    parameters = "".join(f", i64 {word}" for value in values for word in value.words)
    start = "i64 %data, i64 %scratch, i64 %top, i64 %depth, ptr noalias %results"
    t.module.define(name, t.text(f"internal i64 {name}({start}{parameters})"))
    return result


def _call(t: Walker, name: str, arguments: Iterable[Value], result: Shape, frees_scratch: bool) -> Value:
    results, depth = t.declare(result.words), t.raw("add", t.depth, 1)
    words = "".join(f", i64 {word}" for value in arguments for word in value.words)
    start = f"i64 %data, i64 %scratch, i64 {t.get(t.top)}, i64 {depth}, ptr {results}"
    top = t.op(f"call i64 {name}({start}{words})")
    t.pass_on_fault(t.compare("ne", top, 0))
    if result is NEVER:
        t.do("unreachable")
        raise Refused if t.refusals else PathEnds
    if not frees_scratch or any(part.has_address for part in result.within()):
        t.set(t.top, top)
    places = (t.op(f"getelementptr i64, ptr {results}, i64 {k}") for k in range(result.words))
    return Value(result, tuple(map(t.get, places)))
