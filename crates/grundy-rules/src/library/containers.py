"""The module `collections`. Each of its objects holds a list or a dict, and has those methods of a dict that are not here."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # These are native.
    _contents: Any = ...
    _kind: Any = ...
    _object: Any = ...
    _setting: Any = ...


def collections_deque(iterable: Any = (), maxlen: Any = None) -> Any:
    if maxlen is not None and maxlen & -1 < 0:
        raise ValueError("`maxlen` cannot be negative")
    made = _object("deque", [], maxlen)
    deque_extend(made, iterable)
    return made


def _is_overfull(queue: Any) -> bool:
    return _setting(queue) is not None and len(queue) > _setting(queue)


def deque_append(queue: Any, item: Any, /) -> None:
    _contents(queue).append(item)
    if _is_overfull(queue):
        _contents(queue).pop(0)


def deque_appendleft(queue: Any, item: Any, /) -> None:
    _contents(queue).insert(0, item)
    if _is_overfull(queue):
        _contents(queue).pop()


def deque_extend(queue: Any, more: Any, /) -> None:
    for item in list(more) if _kind(more) == "deque" else more:
        deque_append(queue, item)


def deque_extendleft(queue: Any, more: Any, /) -> None:
    for item in list(more) if _kind(more) == "deque" else more:
        deque_appendleft(queue, item)


def deque_insert(queue: Any, place: int, item: Any, /) -> None:
    if len(queue) == _setting(queue):
        raise IndexError("the deque is full")
    _contents(queue).insert(place, item)


def deque_pop(queue: Any) -> Any:
    return _contents(queue).pop()


def deque_popleft(queue: Any) -> Any:
    return _contents(queue).pop(0)


def deque_remove(queue: Any, item: Any, /) -> None:
    _contents(queue).remove(item)


def deque_clear(queue: Any) -> None:
    _contents(queue).clear()


def deque_reverse(queue: Any) -> None:
    _contents(queue).reverse()


def deque_rotate(queue: Any, steps: int = 1, /) -> None:
    items = _contents(queue)
    cut = -steps % max(len(items), 1)
    items[:] = items[cut:] + items[:cut]


def deque_copy(queue: Any) -> Any:
    return collections_deque(queue, _setting(queue))


def _deque_add(queue: Any, other: Any) -> Any:
    return collections_deque(_contents(queue) + _contents(other), _setting(queue))


def _deque_mul(queue: Any, times: int) -> Any:
    return collections_deque(_contents(queue) * times, _setting(queue))


def collections_defaultdict(factory: Any = None, given: Any = (), /, **named: Any) -> Any:
    if factory is not None and not callable(factory):
        raise TypeError("the first argument must be a function, or None")
    return _object("defaultdict", dict(given, **named), factory)


def defaultdict_copy(table: Any) -> Any:
    return collections_defaultdict(_setting(table), table)


def collections_OrderedDict(given: Any = (), /, **named: Any) -> Any:
    return _object("OrderedDict", dict(given, **named), None)


def OrderedDict_copy(table: Any) -> Any:
    return collections_OrderedDict(table)


def OrderedDict_popitem(table: Any, last: bool = True) -> Any:
    if not table:
        raise KeyError("the dict is empty")
    key = next(reversed(table) if last else iter(table))
    return key, table.pop(key)


def OrderedDict_move_to_end(table: Any, key: Any, last: bool = True) -> None:
    value = table.pop(key)
    others = [] if last else list(table.items())
    table[key] = value
    for other, _ in others:
        table[other] = table.pop(other)


def collections_Counter(given: Any = None, /, **named: Any) -> Any:
    made = _object("Counter", {}, None)
    Counter_update(made, given, **named)
    return made


def _tally(counts: Any, given: Any, sign: int) -> None:
    for item, count in list(given.items()) if isinstance(given, dict) else ((item, 1) for item in given or ()):
        counts[item] += sign * count


def Counter_update(counts: Any, given: Any = None, /, **named: Any) -> None:
    _tally(counts, given, 1)
    _tally(counts, named, 1)


def Counter_subtract(counts: Any, given: Any = None, /, **named: Any) -> None:
    _tally(counts, given, -1)
    _tally(counts, named, -1)


def Counter_copy(counts: Any) -> Any:
    return _object("Counter", dict(counts), None)


def Counter_elements(counts: Any) -> Any:
    return (item for item, count in counts.items() for _ in range(count))


def Counter_most_common(counts: Any, n: Any = None) -> Any:
    return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)[: n if n is None else max(n, 0)]


def Counter_total(counts: Any) -> Any:
    return sum(counts.values())


def _positive(a: Any, b: Any, join: Any) -> Any:
    joined = {item: join(a[item], b[item]) for item in [*a, *b]}
    return _object("Counter", {item: count for item, count in joined.items() if count > 0}, None)


def _Counter_add(a: Any, b: Any) -> Any:
    return _positive(a, b, lambda x, y: x + y)


def _Counter_sub(a: Any, b: Any) -> Any:
    return _positive(a, b, lambda x, y: x - y)


def _Counter_or(a: Any, b: Any) -> Any:
    return _positive(a, b, max)


def _Counter_and(a: Any, b: Any) -> Any:
    return _positive(a, b, min)


def _Counter_equal(a: Any, b: Any) -> bool:
    return all(a[item] == b[item] for item in [*a, *b])
