"""The builtin functions, and some of `math` and `itertools`."""

import itertools
import math
from collections.abc import Callable, Iterator
from operator import index
from typing import Any

from statesearch.compiler.prelude.containers import Binary, LocalSet, Range
from statesearch.compiler.prelude.stubs import (
    indexable,
    is_constant,
    is_iterator,
    refuse,
    reverses_itself,
)
from statesearch.compiler.prelude.sums import sum_


def set_(source: Any = ()) -> LocalSet:
    result = LocalSet([])
    for item in source:
        result.add(item)
    return result


def range_(first: Any, stop: Any = None, step: Any = 1, /) -> Range:
    assert step != 0, "a range with step 0"
    return Range(0, index(first), 1) if stop is None else Range(index(first), index(stop), index(step))


def enumerate_(source: Any, start: int = 0) -> Iterator[Any]:
    i = index(start)
    for item in source:
        yield i, item
        i += 1


def zip_(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    if not others:
        for item in first:
            yield (item,)
        return
    second, i = indexable(others[0]), 0
    third = indexable(zip_(*others[1:], strict=strict)) if len(others) > 1 else None
    for item in first:
        if i >= len(second) or (third is not None and i >= len(third)):
            assert not strict, "zip() of different lengths"
            return
        yield (item, second[i]) if third is None else (item, second[i], *third[i])
        i += 1
    assert not strict or (i == len(second) and (third is None or i == len(third))), (
        "zip() of different lengths"
    )


def reversed_(source: Any) -> Any:
    if is_iterator(source):
        refuse("reversed() of an iterator; wrap it in list()")
    if reverses_itself(source):
        refuse("reversed() of an object of your own class; reverse a list of its items")
    sequence = indexable(source)
    return _backwards(sequence, len(sequence) - 1)


def _backwards(sequence: Any, i: int) -> Iterator[Any]:
    while 0 <= i < len(sequence):
        yield sequence[i]
        i -= 1


def map_(function: Any, source: Any, *others: Any) -> Iterator[Any]:
    for arguments in zip_(source, *others):
        yield function(*arguments)


def filter_(function: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if item if function is None else function(item):
            yield item


def prod(source: Any, /, *, start: Any = 1) -> Any:
    for item in source:
        start = start * item
    return start


def any_(source: Any, /) -> bool:
    for item in source:  # noqa: SIM110
        if item:
            return True
    return False


def all_(source: Any, /) -> bool:
    return not any(not item for item in source)


def next_(source: Any, /, *default: Any) -> Any:
    assert is_iterator(source), "next() of something that is no iterator"
    for item in source:
        return item
    return default[0]


def _extreme(arguments: Any, key: Any, default: Any, greatest: bool) -> Any:
    if len(arguments) == 2 and key is None:
        a, b = arguments
        return b if (b > a if greatest else b < a) else a
    best, best_rank, empty = None, None, True
    for item in arguments[0] if len(arguments) == 1 else arguments:
        rank = item if key is None else key(item)
        if empty or (rank > best_rank if greatest else rank < best_rank):
            best, best_rank, empty = item, rank, False
    assert not empty or default is not None, "min() or max() of nothing"
    return default if empty else best


def min_(*arguments: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(arguments, key, default, False)


def max_(*arguments: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(arguments, key, default, True)


def sorted_(source: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = list(source)
    result.sort(key=key, reverse=reverse)
    return result


def bin_(number: Any, /) -> Binary:
    return Binary(index(number))


def divmod_(a: Any, b: Any, /) -> Any:
    return a // b, a % b


def pow_(base: Any, exponent: Any, /) -> Any:
    return base**exponent


def gcd(a: Any, b: Any, /) -> int:
    a, b = abs(index(a)), abs(index(b))
    while b:
        a, b = b, a % b
    return int(a)


def lcm(a: Any, b: Any, /) -> int:
    return int(abs(index(a) // gcd(a, b) * index(b))) if a and b else 0


def isqrt(number: Any, /) -> Any:
    root = int(math.sqrt(index(number)))
    return root - (root * root > number)


def dist(p: Any, q: Any, /) -> float:
    if len(p) == len(q) == 2:
        return math.hypot(float(p[0]) - float(q[0]), float(p[1]) - float(q[1]))
    return math.sqrt(sum((float(a) - float(b)) ** 2 for a, b in zip(p, q, strict=True)))


def isinf(number: Any, /) -> bool:
    return abs(float(number)) >= math.inf


def isfinite(number: Any, /) -> bool:
    return abs(float(number)) < math.inf


def isnan(number: Any, /) -> bool:
    return not abs(float(number)) <= math.inf


def radians(degrees: Any, /) -> float:
    return float(degrees) * (math.pi / 180)


def pairwise(source: Any, /) -> Iterator[Any]:
    before, started = None, False
    for item in source:
        if started:
            yield before, item
        before, started = item, True


def chain(first: Any, *others: Any) -> Iterator[Any]:
    yield from first
    if others:
        yield from chain(*others)


def product(first: Any, *others: Any, repeat: int = 1) -> Any:
    if not is_constant(repeat) or repeat < 1:
        refuse("product() with a repeat that varies; work it out before the search")
    if repeat != 1:
        return product(first, *others, *_copies((first, *others), repeat - 1))
    pool, rest = tuple(first), tuple(product(*others)) if others else ((),)
    return ((item, *tail) for item in pool for tail in rest)


def _copies(parts: Any, times: int) -> Any:
    return parts if times == 1 else parts + _copies(parts, times - 1)


def combinations(source: Any, r: int) -> Any:
    if r != 2:
        refuse("combinations of other than two; work them out before the search")
    pool = tuple(source)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(i + 1, len(pool)))


def permutations(source: Any, r: int) -> Any:
    if r != 2:
        refuse("permutations of other than two; work them out before the search")
    pool = tuple(source)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(len(pool)) if i != j)


STAND_INS: dict[Any, Callable[..., Any]] = {
    all: all_,
    any: any_,
    bin: bin_,
    divmod: divmod_,
    enumerate: enumerate_,
    filter: filter_,
    frozenset: set_,
    map: map_,
    max: max_,
    min: min_,
    next: next_,
    pow: pow_,
    range: range_,
    reversed: reversed_,
    set: set_,
    sorted: sorted_,
    sum: sum_,
    zip: zip_,
    **{
        getattr(math, each.__name__): each
        for each in (dist, gcd, isfinite, isinf, isnan, isqrt, lcm, prod, radians)
    },
    **{
        getattr(itertools, each.__name__): each
        for each in (chain, combinations, pairwise, permutations, product)
    },
}
