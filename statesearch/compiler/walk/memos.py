"""Calls through `functools.cache` and `lru_cache`.

The arguments are interned in a pool of their own. Their part has spare words for the result, which is
interned there too, so that it outlives the call.
"""

from collections.abc import Hashable, Sequence
from operator import attrgetter

from statesearch.compiler import operators, prelude
from statesearch.compiler.ir.builder import MEMO_POOL
from statesearch.compiler.ir.module import Fact
from statesearch.compiler.lasting import interned, is_internable, require_hashable
from statesearch.compiler.shapes import Keywords, Value
from statesearch.compiler.types import sequences
from statesearch.compiler.types.absent import NEVER
from statesearch.compiler.types.known import Known
from statesearch.compiler.types.numbers import from_bit, integer, integers
from statesearch.compiler.types.records import Record
from statesearch.compiler.types.tuples import tuple_of
from statesearch.compiler.types.unions import widen
from statesearch.compiler.walk.arguments import DOUBLE_STAR, spread
from statesearch.compiler.walk.frames import Walker

_MOST_WORDS = 250  # a part's header counts its spare words in a byte


def call_cached(t: Walker, known: Known, arguments: Sequence[Value], keywords: Keywords) -> Value:
    t.consumer = None
    if DOUBLE_STAR in keywords:
        t.refuse("** in a call of a cached function; name each argument")
    function = t.reach(known, "__wrapped__", attrgetter("__wrapped__"))
    arguments = spread(
        t, arguments, getattr(getattr(known.value.__wrapped__, "__code__", 0), "co_argcount", 0)
    )
    arguments = [_as_a_key(t, (known, place), each) for place, each in enumerate(arguments)]
    keywords = {name: _as_a_key(t, (known, name), each) for name, each in keywords.items()}
    given = tuple_of([*arguments, *keywords.values()])

    def call() -> Value:
        return operators.call(t, function, *arguments, keywords=keywords)

    require_hashable(t, given.shape, "an argument of a cached function", by_value=False)
    if any(part.may_change for part in given.shape.frozen().within()):
        t.refuse("a cached function of an object that a hook makes; pass it the object's fields")
    place = t.place(known)
    shape = t.guesses.shapes.get(place, NEVER)
    if not (t.has_memo_pool and is_internable(given.shape)) or shape.words > _MOST_WORDS:
        return _lasting(t, call())
    _note_memo(t, known)
    pool = t.load("%scratch", MEMO_POOL)
    key = interned(t, given, given.shape.frozen(), pool)
    key = tuple_of([integer(t.module.number((known, key.shape, tuple(keywords), shape))), key])
    address = sequences.view(t, tuple_of([key])).word
    entry = t.use(prelude.pool.intern, *integers(pool, address, 8 * len(key.words), 1 + shape.words)).word
    spare = t.raw("add", entry, 8 * len(key.words))

    def recalled() -> Value:
        if shape is NEVER:
            t.fault("a result that is not known yet")
        return Value(shape, tuple(t.load(spare, 1 + k) for k in range(shape.words)))

    def worked_out() -> Value:
        result = _lasting(t, call())
        wide = widen(t, result, t.guesses.learn(place, result.shape))
        result = wide.shape.interned(t, wide, pool)
        for k, word in enumerate(("1", *result.words)):
            t.store(word, spare, k)
        return result

    return t.choose(from_bit(t, t.compare("ne", t.load(spare), 0)), recalled, worked_out)


def _as_a_key(t: Walker, parameter: Hashable, argument: Value) -> Value:
    """A cache takes equal arguments, such as 1 and 1.0, for one. So they must have one shape in all calls."""
    shape = argument.shape
    for part in shape.within():
        if isinstance(part, Record) and part.family is None and part.cls.__hash__ is not object.__hash__:
            t.refuse(f"a cached function of a {part.name} that == does not compare in full; pass its fields")
    if shape.family is None or not is_internable(shape):
        return argument
    return widen(t, argument, t.guesses.learn((parameter, shape.family), shape))


def _lasting(t: Walker, result: Value) -> Value:
    """Python hands the same object to later callers, so nothing may change it."""
    shape = result.shape.frozen()
    if not shape.is_storable or any(part.may_change for part in shape.within()):
        t.refuse(f"a cached function that returns a {shape.name}; return a tuple, a list, a set or a dict")
    return widen(t, result, shape)


def _note_memo(t: Walker, known: Known) -> None:
    t.module.facts.add(Fact.REMEMBERS)
    is_bounded = t.reach(
        known, "bounded", lambda f: f.cache_parameters()["maxsize"] is not None, constant=True
    )
    if is_bounded.word == "0":
        t.module.facts.add(Fact.REMEMBERS_WITHOUT_BOUND)
