"""`itertools`. Where the length of its tuples is a small constant, they stay in registers."""

import itertools
from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from statesearch.compiler.prelude.stubs import equal_items, indexable, is_constant, is_fixed, unset

_LONGEST_UNROLLED = 4


def pairwise(source: Iterable[Any], /) -> Iterator[Any]:
    before, started = unset(), False
    for item in source:
        if started:
            yield before, item
        before, started = item, True


def chain(*sources: Any) -> Any:
    return _chain_of_few(sources) if is_fixed(sources) else chain_from_iterable(sources)


def _chain_of_few(sources: Any) -> Iterator[Any]:
    if sources:
        yield from sources[0]
        yield from _chain_of_few(sources[1:])


def chain_from_iterable(sources: Iterable[Any], /) -> Iterator[Any]:
    for source in sources:
        yield from source


def _is_small(length: Any) -> Any:
    return is_constant(length) and 0 <= length <= _LONGEST_UNROLLED


def product(*sources: Any, repeat: int = 1) -> Any:
    assert repeat >= 0, "a negative repeat"
    if is_fixed(sources) and _is_small(repeat) and len(sources) * repeat <= 2 * _LONGEST_UNROLLED:
        return _nested_loops(_copies(_pools(sources), repeat))
    return _odometer(tuple(tuple(source) for source in sources) * repeat)


def _pools(sources: Any) -> Any:
    return (tuple(sources[0]), *_pools(sources[1:])) if sources else ()


def _copies(pools: Any, times: int) -> Any:
    return pools + _copies(pools, times - 1) if times else ()


def _nested_loops(pools: Any) -> Iterator[Any]:
    if not pools:
        yield ()
        return
    for item in pools[0]:
        for rest in _nested_loops(pools[1:]):
            yield (item, *rest)


def _odometer(pools: Any) -> Iterator[Any]:
    places, turning = [0] * len(pools), 0 if all(pools) else -1
    while turning >= 0:
        yield tuple(pools[k][places[k]] for k in range(len(pools)))
        turning = len(pools) - 1
        while turning >= 0 and places[turning] == len(pools[turning]) - 1:
            places[turning] = 0
            turning -= 1
        if turning >= 0:
            places[turning] += 1


def combinations(iterable: Any, r: Any) -> Any:
    pool = tuple(iterable)
    assert r >= 0, "a negative length"
    return _few_ascending(pool, 0, r, 1) if _is_small(r) else _ascending(pool, index(r), 1)


def combinations_with_replacement(iterable: Any, r: Any) -> Any:
    pool = tuple(iterable)
    assert r >= 0, "a negative length"
    return _few_ascending(pool, 0, r, 0) if _is_small(r) else _ascending(pool, index(r), 0)


def _few_ascending(pool: Any, first: int, r: int, gap: int) -> Iterator[Any]:
    if not r:
        yield ()
        return
    for i in range(first, len(pool)):
        for rest in _few_ascending(pool, i + gap, r - 1, gap):
            yield (pool[i], *rest)


def _ascending(pool: Any, r: int, gap: int) -> Iterator[Any]:
    """Each place is at least `gap` after the one before."""
    places = [k * gap for k in range(r)]
    turning = 0 if not r or places[-1] < len(pool) else -1
    while turning >= 0:
        yield tuple(pool[place] for place in places)
        turning = r - 1
        while turning >= 0 and places[turning] == len(pool) - 1 - (r - 1 - turning) * gap:
            turning -= 1
        if turning >= 0:
            places[turning] += 1
            for k in range(turning + 1, r):
                places[k] = places[k - 1] + gap


def permutations(iterable: Any, r: Any = None) -> Any:
    pool = tuple(iterable)
    length = len(pool) if r is None else index(r)
    assert length >= 0, "a negative length"
    return _few_arranged(pool, (), length) if _is_small(length) else _arranged(pool, length)


def _few_arranged(pool: Any, taken: Any, r: int) -> Iterator[Any]:
    if not r:
        yield ()
        return
    for i in range(len(pool)):
        if i not in taken:
            for rest in _few_arranged(pool, (*taken, i), r - 1):
                yield (pool[i], *rest)


def _arranged(pool: Any, r: int) -> Iterator[Any]:
    """Each round makes the next permutation of the places that differs within the first `r`."""
    places, turning = list(range(len(pool))), 0 if r <= len(pool) else -1
    while turning >= 0:
        yield tuple(pool[places[k]] for k in range(r))
        _reverse_from(places, r)
        turning = len(places) - 2
        while turning >= 0 and places[turning] > places[turning + 1]:
            turning -= 1
        if turning >= 0:
            other = len(places) - 1
            while places[other] < places[turning]:
                other -= 1
            places[turning], places[other] = places[other], places[turning]
            _reverse_from(places, turning + 1)


def _reverse_from(places: Any, first: int) -> None:
    for k in range((len(places) - first) // 2):
        places[first + k], places[-1 - k] = places[-1 - k], places[first + k]


def groupby(iterable: Any, key: Any = None) -> Any:
    return _groups(indexable(iterable), key)


def _groups(items: Any, key: Any) -> Iterator[Any]:
    """As in Python, an item is read and ranked only when it is needed."""
    read: list[Any] = []
    cursor = [0, 0]  # the place of the next item, and the number of the group
    while _reaches(items, key, read, cursor[0]):
        rank = read[cursor[0]][0]
        yield rank, _group(items, key, read, cursor, rank, cursor[1])
        cursor[1] += 1
        while _reaches(items, key, read, cursor[0]) and equal_items(rank, read[cursor[0]][0]):
            cursor[0] += 1


def _reaches(items: Any, key: Any, read: Any, place: int) -> bool:
    if place == len(read) < len(items):
        item = items[place]
        read.append((item if key is None else key(item), item))
    return place < len(read)


def _group(items: Any, key: Any, read: Any, cursor: Any, rank: Any, number: int) -> Iterator[Any]:
    while (
        cursor[1] == number
        and _reaches(items, key, read, cursor[0])
        and equal_items(rank, read[cursor[0]][0])
    ):
        cursor[0] += 1
        yield read[cursor[0] - 1][1]


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, empty = unset(), True
    if initial is not None:
        total, empty = initial, False
        yield total
    for item in iterable:
        total, empty = item if empty else total + item if func is None else func(total, item), False
        yield total


def islice(iterable: Any, *bounds: Any) -> Any:
    start = 0 if len(bounds) == 1 or bounds[0] is None else bounds[0]
    stop = bounds[0] if len(bounds) == 1 else bounds[1]
    step = bounds[2] if len(bounds) == 3 and bounds[2] is not None else 1
    assert start >= 0 and step > 0 and (stop is None or stop >= start), "these bounds for islice()"
    return _sliced(iterable, start, stop, step)


def _sliced(iterable: Iterable[Any], start: int, stop: Any, step: int) -> Iterator[Any]:
    if stop == 0:
        return
    for i, item in enumerate(iterable):
        if i >= start and (i - start) % step == 0:
            yield item
        if i + 1 == stop:
            return


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat(item: Any, times: Any = None) -> Iterator[Any]:
    for _ in itertools.count() if times is None else range(times):
        yield item


def cycle(iterable: Iterable[Any], /) -> Iterator[Any]:
    saved = []
    for item in iterable:
        saved.append(item)
        yield item
    if saved:
        for i in itertools.count():
            yield saved[i % len(saved)]


def takewhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def filterfalse(predicate: Any, iterable: Any, /) -> Any:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def starmap(function: Any, iterable: Any, /) -> Any:
    return (function(*arguments) for arguments in iterable)


def compress(data: Any, selectors: Any) -> Any:
    return (item for item, is_kept in zip(data, selectors, strict=False) if is_kept)


def zip_longest(first: Any, second: Any, /, *, fillvalue: Any = None) -> Any:
    return _zipped_longest(indexable(first), indexable(second), fillvalue)


def _zipped_longest(a: Any, b: Any, fillvalue: Any) -> Iterator[Any]:
    i, has_a, has_b = 0, len(a) > 0, len(b) > 0
    while has_a or has_b:
        yield a[i] if has_a else fillvalue, b[i] if has_b else fillvalue
        i += 1
        has_a, has_b = has_a and i < len(a), has_b and i < len(b)
