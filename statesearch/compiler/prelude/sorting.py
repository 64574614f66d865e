"""Sorting, heaps and bisection."""

from typing import Any

from statesearch.compiler.prelude.stubs import changing, routine, unchecked

_RUN = 16  # so many are sorted by insertion, which is quickest for few


def itself(item: Any) -> Any:
    return item


def first(pair: Any) -> Any:
    return pair[0]


@routine
@unchecked
def sort(items: Any, rank: Any) -> None:
    """A view, in place. It is stable."""
    for i in range(1, len(items)):
        item, place = items[i], i
        while place & (_RUN - 1) and rank(item) < rank(items[place - 1]):
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    if len(items) > _RUN:
        _merge_runs(items, rank)


@routine
@unchecked
def _merge_runs(items: Any, rank: Any) -> None:
    spare, width = changing(list(items)), _RUN
    while width < len(items):
        start = 0
        while start + width < len(items):
            left, right, end = 0, start + width, min(start + 2 * width, len(items))
            for i in range(width):
                spare[i] = items[start + i]
            while left < width:
                place = left + right - width
                if right < end and rank(items[right]) < rank(spare[left]):
                    items[place], right = items[right], right + 1
                else:
                    items[place], left = spare[left], left + 1
            start += 2 * width
        width *= 2


@routine
@unchecked
def _rise(heap: Any, top: int, place: int) -> None:
    item = heap[place]
    while place > top and item < heap[(place - 1) >> 1]:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = item


@routine
@unchecked
def _sink(heap: Any, top: int) -> None:
    """The hole goes down to a leaf and the item rises from there, so that ties fall as in `heapq`."""
    item, place = heap[top], top
    while 2 * place + 1 < len(heap):
        child = 2 * place + 1
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], place = heap[child], child
    heap[place] = item
    _rise(heap, top, place)


def heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _rise(changing(heap), 0, len(heap) - 1)


def heapreplace(heap: Any, item: Any, /) -> Any:
    least, heap[0] = heap[0], item
    _sink(changing(heap), 0)
    return least


def heappop(heap: Any, /) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap: Any, item: Any, /) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: Any, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(changing(heap), top)


def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


def _bisect(items: Any, wanted: Any, low: Any, high: Any, key: Any, goes_right: bool) -> Any:
    end = len(items) if high is None else high
    assert low >= 0 <= end, "a negative bound to bisect"
    while low < end:
        middle = (low + end) // 2
        rank = items[middle] if key is None else key(items[middle])
        if not wanted < rank if goes_right else rank < wanted:
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> Any:
    return _bisect(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> Any:
    return _bisect(a, x, lo, hi, key, True)


def insort_right(a: Any, x: Any, /) -> None:
    a.insert(bisect_right(a, x), x)
