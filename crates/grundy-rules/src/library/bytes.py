"""`bytearray` and `bytes`, which hold a list and a tuple of numbers from 0 to 255."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # These are native.
    _contents: Any = ...
    _object: Any = ...


def _octets(given: Any) -> Any:
    if isinstance(given, int):
        if given < 0:
            raise ValueError("a count cannot be negative")
        return [0] * given
    if isinstance(given, str):
        raise TypeError("bytes are not made from a string; write `bytes(map(ord, text))`")
    items = [(item & -1) + 0 for item in given]
    if items and not 0 <= min(items) <= max(items) < 256:
        raise ValueError("a byte must be from 0 to 255")
    return items


def bytearray(source: Any = 0) -> Any:
    return _object("bytearray", _octets(source), None)


def bytes(source: Any = 0) -> Any:
    return _object("bytes", tuple(_octets(source)), None)


def bytearray_append(array: Any, item: int, /) -> None:
    bytearray_extend(array, [item])


def bytearray_extend(array: Any, more: Any, /) -> None:
    _contents(array).extend(_octets(iter(more)))


def bytearray_insert(array: Any, place: int, item: int, /) -> None:
    array[place:place] = [item]


def bytearray_pop(array: Any, place: int = -1, /) -> Any:
    return _contents(array).pop(place)


def bytearray_remove(array: Any, item: int, /) -> None:
    _contents(array).remove(_octets([item])[0])


def bytearray_clear(array: Any) -> None:
    _contents(array).clear()


def bytearray_reverse(array: Any) -> None:
    _contents(array).reverse()


def bytearray_copy(array: Any) -> Any:
    return array[:]


def bytes_count(array: Any, item: int, start: Any = None, end: Any = None, /) -> Any:
    return _contents(array)[start:end].count(_octets([item])[0])


def bytes_index(array: Any, item: int, /, *bounds: Any) -> Any:
    return _contents(array).index(_octets([item])[0], *bounds)


def bytes_find(array: Any, item: int, start: Any = None, end: Any = None, /) -> Any:
    return bytes_index(array, item, start, end) if bytes_count(array, item, start, end) else -1


def _bytearray_add(array: Any, other: Any) -> Any:
    return _object("bytearray", [*array, *other], None)


def _bytes_add(array: Any, other: Any) -> Any:
    return _object("bytes", (*array, *other), None)


def _bytearray_mul(array: Any, times: int) -> Any:
    return _object("bytearray", _contents(array) * times, None)


def _bytes_mul(array: Any, times: int) -> Any:
    return _object("bytes", _contents(array) * times, None)
