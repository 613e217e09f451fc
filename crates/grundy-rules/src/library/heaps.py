"""The module `heapq`. A rule can see the order of the list, so each item comes to rest where CPython puts it."""

from typing import Any


def _rise(heap: Any, place: int, top: int) -> None:
    item = heap[place]
    while place > top and item < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = item


def _sink(heap: Any, top: int) -> None:
    """The item goes down to a leaf by the smaller children, the right one on a tie, and then rises."""
    item, place = heap[top], top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    heap[place] = item
    _rise(heap, place, top)


def heapq_heapify(heap: Any, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def heapq_heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heapq_heapreplace(heap: Any, item: Any, /) -> Any:
    least = heap[0]
    heap[0] = item
    _sink(heap, 0)
    return least


def heapq_heappop(heap: Any, /) -> Any:
    last = heap.pop()
    return heapq_heapreplace(heap, last) if heap else last


def heapq_heappushpop(heap: Any, item: Any, /) -> Any:
    return heapq_heapreplace(heap, item) if heap and heap[0] < item else item


def heapq_nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def heapq_nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


def heapq_merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    """Each head is the rank of an item, the item, and the rest of its source. The first source wins a tie."""
    heads: Any = []
    for source in map(iter, iterables):
        heads += [(item if key is None else key(item), item, source) for _, item in zip([0], source)]
    while heads:
        place = (max if reverse else min)(range(len(heads)), key=lambda place: heads[place][0])
        _, least, source = heads[place]
        yield least
        heads[place : place + 1] = [(item if key is None else key(item), item, source) for _, item in zip([0], source)]
